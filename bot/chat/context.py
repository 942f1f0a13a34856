"""What a handler is given: it can view the table, act on it and reply."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from bot.chat import link_privacy, members, panels, publishing, sending
from bot.chat.queues import JobQueue
from bot.chat.request import Request
from bot.parse import typed_secrets
from bot.render import actions, live_messages, markup, spends
from bot.render.message import Button, Message
from bot.rules import views
from bot.rules.events import DoomSpent
from bot.rules.turn import Move, narrator_only
from bot.rules.views import NO_TABLE, View
from bot.store.files import StoreError
from bot.store.store import CommittedAction
from bot.store.viewed_actions import action_views

_APART = "-# What you typed holds a secret, so I post the result apart from your command."


class Context(Request):
    """One command, press or form. It hands out views, and never a whole table."""

    # Viewing

    async def view(self, *, public: bool = False) -> View:
        """Return the table as this person knows it here, or as anyone here does; or refuse."""
        stored = await self.store.look(self.origin)
        return stored.view("" if public else self.person, self.scene)

    async def narrator_view(self) -> View:
        view = await self.view()
        view.require_narrator(self.person)
        return view

    async def find_view(self, *, public: bool = False) -> View | None:
        """For commands that also work with no table."""
        stored = await self.store.find(self.origin)
        return stored.view("" if public else self.person, self.scene) if stored else None

    # Acting

    async def act(self, move: Move, note: str | None = None) -> None:
        """Make a move at this table, and publish it."""
        await self.publish(await self.commit(move, note))

    async def narrate(self, move: Move, note: str | None = None) -> None:
        """Make a move that only a narrator may, and publish it."""
        await self.act(narrator_only(move), note)

    async def commit(
        self, move: Move, note: str | None = None, counter: int | None = None
    ) -> CommittedAction:
        """Make a move, to `publish` next. With a `counter`, only if nobody has acted since."""
        return await self.store.act(self.origin, self.as_agreed(move), note or "", counter)

    async def publish(
        self,
        committed: CommittedAction,
        more: Sequence[str] = (),
        offered: Sequence[Button] = (),
        *,
        in_private: bool = False,
        aside: Message | None = None,
        checking: Sequence[str] = (),
    ) -> None:
        """Tell of a committed action, adding `more` lines and `offered` buttons to its reply.

        An `aside` is for the actor alone, who is then answered in private. The reply warns of any
        scene in `checking` that the bot cannot keep up to date.
        """
        if newcomers := committed.stored.table.players - committed.before.players:
            with suppress(StoreError):  # the links stay private until the hourly review
                more = [
                    *more,
                    *await link_privacy.review(self.members, committed.view(), newcomers),
                ]
        if aside is None and self._typed_a_secret(committed, more, in_private=in_private):
            aside = Message([_APART])
        self.warnings = await self.access_warnings(checking) if checking else ()
        dark_gifts = self._dark_gifts_used(committed)
        panel = None if aside else await panels.after(self, committed, dark_gifts)
        await publishing.tell(
            self.members,
            committed,
            more,
            offered,
            asker=self,
            aside=aside,
            panel=panel,
            in_private=in_private,
        )
        if dark_gifts and not panel:
            await self.confirm(Message(dark_gifts))

    def _dark_gifts_used(self, committed: CommittedAction) -> list[str]:
        """Return the descriptions that the narrator alone is shown."""
        if not any(isinstance(event, DoomSpent) for event in committed.entry.events):
            return []
        view = committed.view()
        entry = views.seen(committed.stored.table, committed.entry, view.viewer)
        return spends.described(view, entry) if entry else []

    def _typed_a_secret(
        self, committed: CommittedAction, more: Sequence[str], *, in_private: bool
    ) -> bool:
        """Anyone can read a command's options by clicking its name above a public reply.

        A player's are never secret, or how they were answered would tell them what is.
        """
        if self.person not in committed.stored.table.narrators or not self.typed_options:
            return False
        answer, *reports = actions.messages(action_views(committed, in_private=in_private), more)
        if not answer.public and not reports:
            return False
        options = self.typed_options
        text = markup.plain("\n".join(answer.lines)) if answer.public else ""
        return typed_secrets.hold_a_secret(options, committed.view_before(), committed.view(), text)

    async def access_warnings(self, scenes: Collection[str]) -> list[str]:
        """Return what the bot lacks in these scenes, with the fix."""
        guild = self.interaction.guild_id or 0
        return await members.access_warnings(self.members, guild, self.here, scenes)

    # Replying

    async def share(self, content: Message, *, apart: bool = False) -> bool:
        """Answer in public with what is no action. In a round, that message is now the newest.

        With `apart` it is an ordinary message, which shows no options. Return whether it was sent.
        """
        view = NO_TABLE
        with suppress(StoreError):
            if stored := await self.store.find(replace(self.origin, interaction="", table=None)):
                view = stored.view()
        content = live_messages.post(view, content, self.here)
        try:
            await publishing.send(self.members, content, None if apart else self)
        except sending.UNDELIVERED:
            if apart:
                return False
            raise
        return True

    @asynccontextmanager
    async def queued(self, queue: JobQueue, *, public: bool = False) -> AsyncIterator[None]:
        """Reserve a place in a queue, then defer. Take the queue's `lock` inside to run the job.

        A full queue refuses before the defer, so that the refusal is private.
        """
        with queue.reserve(self.person):
            await self.defer(public=public)
            yield
