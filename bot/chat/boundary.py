"""The one error boundary. Whatever a handler raises becomes a private reply.

A press that is refused brings its presser's panel, so that no button is a dead end.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence

import discord

from bot.chat import panels, questions, sending
from bot.chat.context import Context
from bot.chat.questions import Question
from bot.render import markup, verbs
from bot.render.message import Message
from bot.rules.errors import Choice, OpenHandError, RuleError, StaleError
from bot.store import origin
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
                await panels.reply(ctx, refused)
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
        except NoTableError:
            raise await origin.no_table_here(ctx.store.database, ctx.origin) from None
    except RepeatError:  # another choice of the same question was pressed first
        done = ["That has been done already, so nothing changed."]
        return await panels.with_refusal(ctx, done) or Message(done) if ctx.is_retry else None
    except RuleError as error:
        files = error.files if isinstance(error, Question) else ()
        lines, choices = error.word(markup.escape).split("\n"), error.choices
        if isinstance(error, StaleError):
            lines[-1] += " Nothing changed."
        panel = await panels.with_refusal(ctx, lines) if _brings_a_panel(ctx, error) else None
        if panel and not isinstance(error, OpenHandError):  # its form would only be refused again
            return questions.with_text_returned(ctx, panel)
        refusal = panel or Message(lines, files=files)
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


def _brings_a_panel(ctx: Context, error: RuleError) -> bool:
    """A question has buttons of its own, and so has a form that can be put right."""
    is_press = ctx.interaction.type is discord.InteractionType.component
    is_dead_end = is_press and not error.choices and not isinstance(ctx.verb, verbs.Form)
    return is_dead_end or isinstance(error, StaleError)
