"""The buttons on a refusal that run its command or form again, each with one fix made."""

import re
from collections.abc import Mapping
from dataclasses import replace

from discord import ButtonStyle

from bot.rules.errors import Mend, RuleError
from bot.store import drafts
from bot.store.drafts import Draft, Fix
from bot.store.files import StoreError
from cogs.ui import buttons
from cogs.ui.buttons import Button, verbs
from cogs.ui.context import Context

MOST = 12
Options = Mapping[str, object]


def draft_of(command: str, options: Options, interaction: str) -> Draft | None:
    """Return a request as it can be stored, or None if it holds a person, a channel or a file."""
    if all(isinstance(value, str | int | list | None) for value in options.values()):
        return Draft(command, options, interaction)
    return None


async def offer(ctx: Context, request: Draft, error: RuleError) -> list[Button]:
    """Store the refused request with each of its fixes, and return their buttons.

    Each fix keeps the answers that were given to earlier questions about it.
    """
    tried = ((mend, _with_fix(request.options, mend)) for mend in error.mends[:MOST])
    usable = [(mend, options) for mend, options in tried if options is not None]
    is_form = buttons.parse(request.command) is not None
    if not usable and not is_form:
        return []
    fixes = tuple(
        Fix(m.label, options, m.table, m.outsiders, {**ctx.answers, **m.answers})
        for m, options in usable
    )
    try:
        id = await ctx.store.run(
            drafts.keep, ctx.origin, ctx.interaction.id, replace(request, mends=fixes)
        )
    except StoreError:  # the refusal still says what to type
        return []
    offered = [_button(mend, verbs.Retry(id, place)) for place, (mend, _) in enumerate(usable)]
    return [*offered, verbs.Reopen(id).button("Back to my form")] if is_form else offered


def _button(mend: Mend, verb: verbs.Retry) -> Button:
    style = ButtonStyle.danger if mend.dangerous else ButtonStyle.secondary
    return verb.button(mend.label, style=style)


def _with_fix(options: Options, mend: Mend) -> Options | None:
    """Return the options with the fix made, or None if it is about none of them."""
    if not mend.options.keys() <= options.keys():
        return None
    if mend.typed:
        return _with_text_replaced(options, mend.typed.strip(), mend.meant)
    return {**options, **mend.options}


def _with_text_replaced(options: Options, typed: str, meant: str) -> Options | None:
    """An option that is just this text is preferred to one that has it among other words."""
    texts = {name: v for name, v in options.items() if isinstance(v, str) and name != "note"}
    for pattern in (rf"^\s*{re.escape(typed)}\s*$", rf"(?<![\w=]){re.escape(typed)}(?!\w)"):
        for name, text in texts.items():
            if found := list(re.finditer(pattern, text)):
                start, end = found[-1].span()
                return {**options, name: text[:start] + meant + text[end:]}
    return None
