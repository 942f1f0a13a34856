"""The one error boundary. A refusal is private, with buttons that run the request again, fixed."""

import logging
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from bot.chat import sending
from bot.chat.context import Context
from bot.render import hand_offs, hands, markup, offers, reply, verbs
from bot.render.reply import Button, Reply, Style
from bot.rules.errors import Choice, RuleError, StaleError
from bot.store import drafts, history, origin
from bot.store.drafts import Draft, Fix
from bot.store.files import DamageError, StoreError
from bot.store.origin import NoTableError, RepeatError
from bot.store.tables import UnreadableError

log = logging.getLogger(__name__)


_NO_CHANNEL = (
    "Discord did not say which channel this is, so nothing changed. Try again, or elsewhere."
)

_MOST_CHOICES = 12
Options = Mapping[str, object]


def require_running(ctx: Context) -> None:
    if ctx.bot.stopping:
        raise RuleError("I am restarting, so nothing changed. Try again in a minute.")


async def guard(ctx: Context, handle: Callable[[], Awaitable[None]]) -> None:
    """Run a handler, and turn whatever it raises into a private reply."""
    ctx.bot.unanswered.add(ctx.interaction.id)
    with ctx.bot.working():
        try:
            refused = await _attempt(ctx, handle)
        finally:
            ctx.bot.unanswered.discard(ctx.interaction.id)
        try:
            if refused:
                await ctx.reply(refused)
        except sending.UNDELIVERED as error:
            log.warning("Discord did not take a refusal: %s", sending.cause(error))


async def _attempt(ctx: Context, handle: Callable[[], Awaitable[None]]) -> Reply | None:
    """Return the refusal to send, or None if there is nothing more to say."""
    try:
        try:
            if ctx.interaction.channel_id is None:
                raise RuleError(_NO_CHANNEL)
            await handle()
        except StaleError as error:
            return await _as_it_stands(ctx, error)
        except NoTableError:
            raise await origin.no_table_here(ctx.store.database, ctx.origin) from None
    except RepeatError:
        if ctx.is_retry:  # another fix of the same refusal was pressed first
            return Reply(["That has been done already, so nothing changed."])
    except RuleError as error:
        return await refusal(ctx, error)
    except StoreError as error:
        return Reply([database_failed(error)])
    except sending.UNDELIVERED as error:
        log.warning("A request to Discord failed: %s", sending.cause(error))
        if getattr(error, "code", 0) not in (sending.ALREADY_ANSWERED, sending.EXPIRED):
            return Reply(["A request to Discord failed. `/status` shows where things stand."])
    except Exception:
        log.exception("An interaction failed")
        return Reply(["Something went wrong on my side. `/status` shows where things stand."])
    return None


async def refusal(ctx: Context, error: RuleError, *more: Button) -> Reply:
    """Return a refusal with the buttons that would let the request through, and any `more`."""
    choices = await _offer_choices(ctx, ctx.request, error) if ctx.request else []
    return Reply([error.word(markup.escape)], [*choices, *more])


def database_failed(error: StoreError) -> str:
    """Log the error, and return what to tell the person."""
    log.error("The database failed: %s", error)
    if isinstance(error, UnreadableError):
        return (
            "This table's record is damaged and I cannot read it, so nothing changed. The bot's "
            "host can restore a backup. Or someone with Manage Channels can replace it with "
            "`/table import`, or erase it with `/table delete`."
        )
    if isinstance(error, DamageError):
        return (
            "Part of this table's record is damaged and I cannot read it, so nothing changed. "
            "The bot's host can restore a backup. Or a narrator can replace the table with "
            "`/table import`, or erase it with `/table delete`."
        )
    return (
        f"My database could not be used ({error}), so nothing changed. "
        "Try again, and tell the bot's host if it goes on."
    )


async def _as_it_stands(ctx: Context, error: StaleError) -> Reply:
    """Return a refusal that shows a stale button's test as it is now."""
    reason = error.word(markup.escape)
    view, test = await history.test_now(ctx.store, ctx.origin, error.test, error.who)
    if test is None:
        return Reply([f"{reason} Nothing changed. `/status` shows what is live now."])
    offered = offers.for_test(view, test)
    if test.room != view.room or ctx.scene != str(ctx.interaction.channel_id):
        offered = [button.at(test.scene, test.room) for button in offered]
    lines = [f"{reason} Nothing changed. Here is the test now:", *hands.test(view, test)]
    return Reply(lines, offered, hand_offs.footer(view, [test.who]))


def draft_of(command: str, options: Options, interaction: str) -> Draft | None:
    """Return a request as it can be stored, or None if it holds a person, a channel or a file."""
    if all(isinstance(value, str | int | list | None) for value in options.values()):
        return Draft(command, options, interaction)
    return None


async def _offer_choices(ctx: Context, request: Draft, error: RuleError) -> list[Button]:
    """Store the refused request with each of its fixes, and return their buttons.

    Each fix keeps the answers that were given to earlier questions about it.
    """
    tried = (
        (choice, _with_fix(request.options, choice)) for choice in error.choices[:_MOST_CHOICES]
    )
    usable = [(choice, options) for choice, options in tried if options is not None]
    is_form = reply.parse_press(request.command) is not None
    if not usable and not is_form:
        return []
    fixes = tuple(
        Fix(
            choice.label, options, choice.table, choice.outsiders, {**ctx.answers, **choice.answers}
        )
        for choice, options in usable
    )
    try:
        id = await ctx.store.run(
            drafts.keep, ctx.origin, ctx.interaction.id, replace(request, mends=fixes)
        )
    except StoreError:  # the refusal still says what to type
        return []
    offered = [
        _choice_button(choice, verbs.Retry(id, place)) for place, (choice, _) in enumerate(usable)
    ]
    return [*offered, verbs.ReopenForm(id).button("Back to my form")] if is_form else offered


def _choice_button(choice: Choice, verb: verbs.Retry) -> Button:
    style = Style.DANGER if choice.dangerous else Style.PLAIN
    return verb.button(choice.label, style=style)


def _with_fix(options: Options, choice: Choice) -> Options | None:
    """Return the options with the fix made, or None if it is about none of them."""
    if not choice.options.keys() <= options.keys():
        return None
    if choice.typed:
        return _with_text_replaced(options, choice.typed.strip(), choice.meant)
    return {**options, **choice.options}


def _with_text_replaced(options: Options, typed: str, meant: str) -> Options | None:
    """An option that is just this text is preferred to one that has it among other words."""
    texts = {name: v for name, v in options.items() if isinstance(v, str) and name != "note"}
    for pattern in (rf"^\s*{re.escape(typed)}\s*$", rf"(?<![\w=]){re.escape(typed)}(?!\w)"):
        for name, text in texts.items():
            if found := list(re.finditer(pattern, text)):
                start, end = found[-1].span()
                return {**options, name: text[:start] + meant + text[end:]}
    return None
