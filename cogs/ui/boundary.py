"""The one error boundary. Every command, button and form runs inside it."""

import logging
from collections.abc import Awaitable, Callable

from bot.parse.entrances import MaskedError
from bot.rules.errors import RuleError, StaleError
from bot.service import records, their_tables
from bot.service.origin import NoTableError, RepeatError
from bot.store.files import DamageError, StoreError
from bot.store.tables import UnreadableError
from bot.text import hands, markup, replies
from cogs.ui import reply, retry
from cogs.ui.buttons import Button, offers
from cogs.ui.context import Context
from cogs.ui.present import disguises
from cogs.ui.reply import Reply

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
            refusal = await _attempt(ctx, handle)
        finally:
            ctx.bot.unanswered.discard(ctx.interaction.id)
        try:
            if refusal:
                await ctx.reply(refusal)
        except reply.UNDELIVERED as error:
            log.warning("Discord did not take a refusal: %s", reply.cause(error))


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
            raise await their_tables.no_table_here(ctx.store.database, ctx.origin) from None
    except RepeatError:
        if ctx.is_retry:  # another fix of the same refusal was pressed first
            return Reply(["That has been done already, so nothing changed."])
    except RuleError as error:
        return Reply([error.word(markup.escape)], await _fixes(ctx, error))
    except StoreError as error:
        return Reply([database_failed(error)])
    except reply.UNDELIVERED as error:
        log.warning("A request to Discord failed: %s", reply.cause(error))
        if getattr(error, "code", 0) not in (reply.ALREADY_ANSWERED, reply.EXPIRED):
            return Reply(["A request to Discord failed. `/status` shows where things stand."])
    except Exception:
        log.exception("An interaction failed")
        return Reply(["Something went wrong on my side. `/status` shows where things stand."])
    return None


async def _fixes(ctx: Context, error: RuleError) -> list[Button]:
    if ctx.request is None:
        return []
    fixes = await retry.offer(ctx, ctx.request, error)
    masked = error.foes if isinstance(error, MaskedError) else ()
    return [*fixes, *disguises.to_unmask(0, masked, enters=True)]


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
    view, test = await records.test_now(ctx.store, ctx.origin, error.test, error.who)
    if test is None:
        return Reply([f"{reason} Nothing changed. `/status` shows what is live now."])
    offered = offers.for_test(view, test)
    if test.room != view.room or ctx.scene != str(ctx.interaction.channel_id):
        offered = [button.at(test.scene, test.room) for button in offered]
    lines = [f"{reason} Nothing changed. Here is the test now:", *hands.test(view, test)]
    return Reply(lines, offered, replies.footer(view, [test.who]))
