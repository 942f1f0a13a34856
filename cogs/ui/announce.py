"""From a handler's move to its messages: commit it, present it, deliver it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.client import Bot
from bot.parse import typed_secrets
from bot.rules import tokens
from bot.rules.turn import Move, Turn
from bot.service.play import Done
from bot.service.views import action_views, newly_seated, table_view, view_before
from bot.store.files import StoreError
from bot.text import markup
from cogs.ui import access, answering, delivery, links, reply
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, members, origin, typed_options
from cogs.ui.members import Members
from cogs.ui.present import live_messages
from cogs.ui.present.actions import Presentation, present
from cogs.ui.present.live_messages import Post
from cogs.ui.reply import Reply
from cogs.ui.state import state_of

Send = Callable[[Interaction, Reply], Awaitable[int | None]]
_APART = "-# What you typed holds a secret, so I post the result apart from your command."


async def act(interaction: Interaction, move: Move, note: str | None = None) -> None:
    """Make a move at this channel's table, and announce it."""
    if state_of(interaction).unwarned:
        move = tokens.unless_doom_falls(move)
    done = await interaction.client.service.play.act(origin(interaction), move, note or "")
    await announce(interaction, done)


async def narrate(interaction: Interaction, move: Move, note: str | None = None) -> None:
    """Like `act`, for a move that only a narrator may make."""
    await act(interaction, narrator_only(move), note)


def narrator_only(move: Move) -> Move:
    """Check the role before the move reads its options, so that an error cannot leak a secret."""

    def checked(turn: Turn) -> None:
        turn.require_narrator()
        move(turn)

    return checked


async def announce(
    interaction: Interaction,
    done: Done,
    more: Sequence[str] = (),
    offered: Sequence[Button] = (),
    *,
    in_private: bool = False,
    aside: Reply | None = None,
    checking: Sequence[str] = (),
) -> None:
    """Tell of a committed action, adding `more` lines and `offered` buttons to its reply.

    An `aside` is for the actor alone, who is then answered in private. The reply warns of any
    scene in `checking` that the bot cannot keep up to date.
    """
    if newcomers := newly_seated(done):
        with suppress(StoreError):  # the links stay private until the hourly review
            more = [*more, *await links.review(members(interaction), done.kept, newcomers)]
    presentation = present(action_views(done, in_private=in_private), more, offered)
    if aside is None and _typed_a_secret(interaction, done, presentation):
        aside = Reply([_APART])
    warnings = await access.warnings(interaction, checking) if checking else ()
    await answering.Answering(
        members(interaction), done, presentation, interaction, aside, warnings
    ).run()


def _typed_a_secret(interaction: Interaction, done: Done, presentation: Presentation) -> bool:
    """Anyone can read a command's options by clicking its name above a public reply."""
    options, answer, person = typed_options(interaction), presentation.answer, done.entry.actor
    if not options or not (isinstance(answer, Post) or presentation.reports):
        return False
    text = markup.plain("\n".join(answer.reply.lines)) if isinstance(answer, Post) else ""
    before, after = view_before(done, person), done.kept.view(person)
    return typed_secrets.hold_a_secret(options, before, after, person, text)


async def announce_late(interaction: Interaction, done: Done) -> None:
    """Post an action that could not be posted when it was made. Older messages had their edits."""
    presentation = replace(present(action_views(done)), rewrites=())
    await answering.Answering(members(interaction), done, presentation, interaction).run()


async def announce_unasked(
    bot: Bot, done: Done, more: Sequence[str] = (), *, only_reports: bool = False
) -> None:
    """Tell of an action with no interaction to answer. Live messages follow it either way."""
    presentation = present(action_views(done, in_private=only_reports), more)
    if only_reports:
        presentation = replace(presentation, rewrites=())
    await delivery.Delivery(Members(bot), done, presentation).run()


async def share(interaction: Interaction, content: Reply, send: Send = reply.send) -> None:
    """Answer in public with what is no action. In a round, that message is now the newest."""
    here, kept = origin(interaction), None
    with suppress(StoreError):
        kept = await interaction.client.service.play.find(replace(here, interaction="", table=None))
    if kept is None:
        await send(interaction, replace(content, public=True))
        return
    post = live_messages.post(table_view(kept), content, here.channel, kept.counter)
    if id := await send(interaction, post.reply):
        await delivery.adopt(members(interaction), post, id)
