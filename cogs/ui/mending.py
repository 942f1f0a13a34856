"""The buttons on a refusal that carry its command or form out again, mended."""

import re
from collections.abc import Mapping
from dataclasses import replace

from discord import ButtonStyle

from bot.rules.errors import Mend, RuleError
from bot.store.drafts import Draft
from bot.store.files import StoreError
from cogs.ui import buttons, verbs
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, once, origin

MOST = 12


def remember(interaction: Interaction, command: str, options: Mapping[str, object]) -> None:
    """Note what was asked, in case it is refused. A person, channel or file cannot be kept."""
    if all(isinstance(value, str | int | list | None) for value in options.values()):
        interaction.extras["asked"] = Draft(command, options, once(interaction))


def asked(interaction: Interaction) -> Draft:
    """The command being carried out, whether it was typed or came from a mend."""
    draft: Draft = interaction.extras["asked"]
    return draft


def mended(options: Mapping[str, object], mend: Mend) -> Mapping[str, object] | None:
    """The options with a mend made, or None if it is not about any of them."""
    if not mend.options.keys() <= options.keys():
        return None
    if not mend.typed:
        return {**options, **mend.options}
    texts = {name: v for name, v in options.items() if isinstance(v, str) and name != "note"}
    typed = mend.typed.strip()
    for pattern in (rf"^\s*{re.escape(typed)}\s*$", rf"(?<![\w=]){re.escape(typed)}(?!\w)"):
        for name, text in texts.items():
            if found := list(re.finditer(pattern, text)):
                start, end = found[-1].span()
                return {**options, name: text[:start] + mend.meant + text[end:]}
    return None


async def offer(interaction: Interaction, error: RuleError) -> list[Button]:
    asked: Draft | None = interaction.extras.get("asked")
    if asked is None:
        return []
    mends = [
        Mend(mend.label, options, table=mend.table)
        for mend in error.mends[:MOST]
        if (options := mended(asked.options, mend)) is not None
    ]
    is_form = buttons.parse(asked.command) is not None
    if not mends and not is_form:
        return []
    try:
        draft = replace(asked, mends=tuple(mends))
        id = await interaction.client.service.drafts.keep(
            origin(interaction), interaction.id, draft
        )
    except StoreError:  # the refusal still says what to type
        return []
    found = [
        verbs.Retry(id, place).button(mend.label, style=_style(mend))
        for place, mend in enumerate(mends)
    ]
    return [*found, verbs.Reopen(id).button("Back to my form")] if is_form else found


def _style(mend: Mend) -> ButtonStyle:
    return ButtonStyle.danger if mend.label.startswith("⚠") else ButtonStyle.secondary
