"""The one error boundary. Every command, button and form runs inside it."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from bot.parse.entrances import MaskedError
from bot.rules.errors import RuleError, StaleError
from bot.service import their_tables
from bot.service.origin import NoTableError, RepeatError
from bot.service.views import table_view
from bot.store.files import DamageError, StoreError
from bot.store.tables import UnreadableError
from bot.text import hands, markup, replies
from cogs.ui import reply
from cogs.ui.buttons import Button, offers, retry
from cogs.ui.context import Interaction, members, origin
from cogs.ui.present import disguises
from cogs.ui.reply import Reply
from cogs.ui.state import state_of

log = logging.getLogger(__name__)


_NO_CHANNEL = (
    "Discord did not say which channel this is, so nothing changed. Try again, or elsewhere."
)
_SLOW = 1.5  # of the 3 seconds for a first answer. Asking who can see a place may take longer


def require_running(interaction: Interaction) -> None:
    if interaction.client.stopping:
        raise RuleError("I am restarting, so nothing changed. Try again in a minute.")


async def guard(interaction: Interaction, handle: Callable[[], Awaitable[None]]) -> None:
    """Run a handler, and turn whatever it raises into a private reply."""
    interaction.client.unanswered.add(interaction.id)
    deadline = state_of(interaction).began + _SLOW
    members(interaction).if_slow = deadline, partial(reply.defer, interaction)
    with interaction.client.working():
        try:
            refusal = await _attempt(interaction, handle)
        finally:
            interaction.client.unanswered.discard(interaction.id)
        try:
            if refusal:
                await reply.send(interaction, refusal)
        except reply.UNDELIVERED as error:
            log.warning("Discord did not take a refusal: %s", reply.cause(error))


async def _attempt(interaction: Interaction, handle: Callable[[], Awaitable[None]]) -> Reply | None:
    """Return the refusal to send, or None if there is nothing more to say."""
    try:
        try:
            if interaction.channel_id is None:
                raise RuleError(_NO_CHANNEL)
            await handle()
        except StaleError as error:
            return await _as_it_stands(interaction, error)
        except NoTableError:
            database = interaction.client.service.database
            raise await their_tables.no_table_here(database, origin(interaction)) from None
    except RepeatError:
        if state_of(interaction).retry_of:  # another fix of the same refusal was pressed first
            return Reply(["That has been done already, so nothing changed."])
    except RuleError as error:
        return Reply([error.word(markup.escape)], await _fixes(interaction, error))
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


async def _fixes(interaction: Interaction, error: RuleError) -> list[Button]:
    state, drafts = state_of(interaction), interaction.client.service.drafts
    if state.request is None:
        return []
    here = origin(interaction)
    fixes = await retry.offer(drafts, here, interaction.id, state.request, error, state.answers)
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


async def _as_it_stands(interaction: Interaction, error: StaleError) -> Reply:
    """Return a refusal that shows a stale button's test as it is now."""
    here, reason = origin(interaction), error.word(markup.escape)
    kept, test = await interaction.client.service.play.test_now(here, error.test, error.who)
    if test is None:
        return Reply([f"{reason} Nothing changed. `/status` shows what is live now."])
    view = table_view(kept)
    table, offered = view.table, offers.for_test(view, test)
    if test.room != kept.room or here.channel != str(interaction.channel_id):
        offered = [button.at(test.scene, test.room) for button in offered]
    lines = [f"{reason} Nothing changed. Here is the test now:", *hands.test(table, test)]
    return Reply(lines, offered, replies.footer(table, [test.who]))
