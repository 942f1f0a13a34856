"""The one error boundary. Every command, button and form runs inside it."""

import logging
from collections.abc import Awaitable, Callable

from bot.rules.errors import RuleError, StaleError
from bot.service.origin import RepeatError
from bot.store.files import StoreError
from bot.text import hands, markup, replies
from cogs.ui import offers, reply
from cogs.ui.context import Interaction, origin
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)


def require_running(interaction: Interaction) -> None:
    if interaction.client.stopping:
        raise RuleError("I am restarting, so nothing changed. Try again in a minute.")


async def guard(interaction: Interaction, handle: Callable[[], Awaitable[None]]) -> None:
    interaction.extras["began"] = interaction.client.loop.time()
    with interaction.client.working():
        if refusal := await _attempt(interaction, handle):
            try:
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
        pass
    except RuleError as error:
        return Reply([error.word(markup.escape)])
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
    return (
        f"My database could not be used ({error}), so nothing changed. "
        "Try again, and tell the bot's host if it goes on."
    )


async def _as_it_stands(interaction: Interaction, error: StaleError) -> Reply:
    play = interaction.client.service.play
    kept, test = await play.test_now(origin(interaction), error.test, error.who)
    if test is None:
        return Reply([f"{error} Nothing changed. `/status` shows what is live now."])
    lines = [f"{error} Nothing changed. This is how it stands:", *hands.test(kept.table, test)]
    return Reply(lines, offers.for_test(kept, test), replies.footer(kept.table, [test.who]))
