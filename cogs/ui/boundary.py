"""The one error boundary. Every command, button and form runs inside it."""

import logging
from collections.abc import Awaitable, Callable

from bot.rules.errors import RuleError, StaleError
from bot.service.origin import RepeatError
from bot.store.files import DamageError, StoreError
from bot.store.tables import UnreadableError
from bot.text import hands, markup, replies
from cogs.ui import mending, offers, reply
from cogs.ui.context import Interaction, origin
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)


def require_running(interaction: Interaction) -> None:
    if interaction.client.stopping:
        raise RuleError("I am restarting, so nothing changed. Try again in a minute.")


async def guard(interaction: Interaction, handle: Callable[[], Awaitable[None]]) -> None:
    interaction.extras.setdefault("began", interaction.client.loop.time())
    interaction.client.unanswered.add(interaction.id)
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
    try:
        try:
            await handle()
        except StaleError as error:
            return await _as_it_stands(interaction, error)
    except RepeatError:
        if "once" in interaction.extras:  # a mend, which shares its id with the others
            return Reply(["That has been done already, so nothing changed."])
    except RuleError as error:
        return Reply([error.word(markup.escape)], await mending.offer(interaction, error))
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


def database_failed(error: StoreError) -> str:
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
    here, reason = origin(interaction), error.word(markup.escape)
    kept, test = await interaction.client.service.play.test_now(here, error.test, error.who)
    if test is None:
        return Reply([f"{reason} Nothing changed. `/status` shows what is live now."])
    table, offered = kept.view(), offers.for_test(kept, test)
    if test.room != kept.room or here.channel != str(interaction.channel_id):
        offered = [button.at(test.scene, test.room) for button in offered]
    lines = [f"{reason} Nothing changed. This is how it stands:", *hands.test(table, test)]
    return Reply(lines, offered, replies.footer(table, [test.who]))
