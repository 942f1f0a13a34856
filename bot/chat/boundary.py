"""The one error boundary. Whatever a handler raises becomes a private reply."""

import logging
from collections.abc import Awaitable, Callable, Sequence

from bot.chat import questions, sending
from bot.chat.context import Context
from bot.chat.questions import Question
from bot.render import hand_offs, hands, markup, offers
from bot.render.message import Message
from bot.rules.errors import Choice, RuleError, StaleError
from bot.store import history, origin
from bot.store.files import DamageError, StoreError
from bot.store.origin import NoTableError, RepeatError
from bot.store.tables import UnreadableError

log = logging.getLogger(__name__)


_NO_CHANNEL = (
    "Discord did not say which channel this is, so nothing changed. Try again, or elsewhere."
)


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


async def _attempt(ctx: Context, handle: Callable[[], Awaitable[None]]) -> Message | None:
    """Return the refusal to send, or None if there is nothing more to say."""
    choices: Sequence[Choice] = ()
    try:
        try:
            if ctx.interaction.channel_id is None:
                raise RuleError(_NO_CHANNEL)
            await handle()
            return None
        except StaleError as error:
            refusal = await _as_it_stands(ctx, error)
        except NoTableError:
            raise await origin.no_table_here(ctx.store.database, ctx.origin) from None
    except RepeatError:  # another choice of the same question was pressed first
        return (
            Message(["That has been done already, so nothing changed."]) if ctx.is_retry else None
        )
    except RuleError as error:
        files = error.files if isinstance(error, Question) else ()
        refusal, choices = (
            Message(error.word(markup.escape).split("\n"), files=files),
            error.choices,
        )
    except StoreError as error:
        refusal = Message([_database_failed(error)])
    except sending.UNDELIVERED as error:
        log.warning("A request to Discord failed: %s", sending.cause(error))
        if getattr(error, "code", 0) in (sending.ALREADY_ANSWERED, sending.EXPIRED):
            return None
        refusal = Message(["A request to Discord failed. `/status` shows where things stand."])
    except Exception:
        log.exception("An interaction failed")
        refusal = Message(["Something went wrong on my side. `/status` shows where things stand."])
    return await questions.offer(ctx, refusal, choices)


def _database_failed(error: StoreError) -> str:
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


async def _as_it_stands(ctx: Context, error: StaleError) -> Message:
    """Return a refusal that shows a stale button's test as it is now."""
    reason = error.word(markup.escape)
    view, test = await history.test_now(ctx.store, ctx.origin, error.test, error.who)
    if test is None:
        return Message([f"{reason} Nothing changed. `/status` shows what is live now."])
    offered = offers.for_test(view, test)
    if test.room != view.room or ctx.scene != str(ctx.interaction.channel_id):
        offered = [button.at(test.scene, test.room) for button in offered]
    lines = [f"{reason} Nothing changed. Here is the test now:", *hands.test(view, test)]
    return Message(lines, offered, hand_offs.footer(view, [test.who]))
