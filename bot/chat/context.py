"""What a handler is given: it can view the table, act on it, reply and ask."""

from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.chat import delivery, forms, link_privacy, members, sending
from bot.chat.bot import now
from bot.chat.delivery import Answering
from bot.chat.queues import JobQueue
from bot.chat.responder import Interaction, Responder
from bot.parse import typed_secrets
from bot.render import live_messages, markup, reply, verbs
from bot.render.actions import Presentation, present
from bot.render.live_messages import Post
from bot.render.reply import Button, Press, Reply
from bot.rules import tokens
from bot.rules.turn import Move, narrator_only
from bot.rules.views import View
from bot.store.drafts import Draft
from bot.store.files import StoreError
from bot.store.origin import Origin
from bot.store.store import CommittedAction
from bot.store.viewed_actions import action_views

_APART = "-# What you typed holds a secret, so I post the result apart from your command."


@dataclass(frozen=True)
class ReplayedForm:
    """A refused form that a button submits or opens again, in place of its own verb."""

    custom_id: str
    values: Mapping[str, Any]


def _is_post(thread: discord.Thread) -> bool:
    """Return whether a thread may be a forum's post. With no bot member, no parent is known.

    A guess of "post" gives one thread a table, and the other guess would give it a whole forum.
    """
    return not thread.is_private() and not isinstance(thread.parent, discord.TextChannel)


def _inputs(components: Any) -> Iterator[Any]:
    for part in components:
        inner = [part["component"]] if "component" in part else part.get("components")
        yield from _inputs(inner) if inner else [part]


class Context(Responder):
    """One command, press or form. It hands out views, and never a whole table."""

    def __init__(self, interaction: Interaction) -> None:
        super().__init__(interaction)
        self.store = self.bot.store
        self.request: Draft | None = None  # what was asked for, to offer again if it is refused
        # These are set when it carries out a fix of an earlier refusal.
        self.answers: Mapping[str, int] = {}
        self.outsiders: Mapping[int, bool] = {}
        self.unwarned = False  # it borrows, and its button said nothing of a fall of Doom
        self._data: dict[str, Any] = dict(interaction.data or {})
        self._replayed: ReplayedForm | None = None
        self._request_id = str(interaction.id)
        self.origin = self._find_origin()

    # What was asked

    @property
    def person(self) -> str:
        return self.origin.person

    @property
    def scene(self) -> str:
        """Where it acts, which for a button may not be where it was pressed."""
        return self.origin.channel

    @property
    def table_id(self) -> int:
        """The table that its button or form names, or 0."""
        return self.origin.table or 0

    @property
    def custom_id(self) -> str:
        """The id of the button or form, or of the refused form that it replays; else ""."""
        return self._replayed.custom_id if self._replayed else self._data.get("custom_id", "")

    @property
    def press(self) -> Press | None:
        """Its button or form, unless this version does not know that."""
        press = reply.parse_press(self.custom_id)
        return press if press and verbs.read(press) else None

    @property
    def typed_options(self) -> dict[str, str]:
        """The text options of a command, which readers of a public reply can see."""
        if self.interaction.type is not discord.InteractionType.application_command:
            return {}
        return {name: value for name, value in self.interaction.namespace if isinstance(value, str)}

    @property
    def form_values(self) -> dict[str, Any]:
        """Each field's text, or the list of what was chosen, by the field's id."""
        if self._replayed:
            return dict(self._replayed.values)
        return {
            part["custom_id"]: part["values"] if "values" in part else part.get("value") or ""
            for part in _inputs(self._data.get("components", ()))
        }

    @property
    def form_fields(self) -> list[str]:
        """The text or the one choice of each of the five fields, with "" for one left out."""
        values = self.form_values
        given = (values.get(str(place)) or "" for place in range(5))
        return [value if isinstance(value, str) else value[0] for value in given]

    @property
    def is_retry(self) -> bool:
        return self._request_id != str(self.interaction.id)

    def apply_once_as(self, request_id: str) -> None:
        """Log its action under another id than the interaction's. Only one can have that id."""
        self._request_id = request_id
        self.origin = self._find_origin()

    def replay(self, custom_id: str, values: Mapping[str, Any]) -> None:
        """Go on as the button or form with this id, with these values in the form."""
        self._replayed = ReplayedForm(custom_id, values)
        self.origin = self._find_origin()

    def _find_origin(self) -> Origin:
        interaction, press = self.interaction, self.press
        thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
        here = Origin(
            guild=str(interaction.guild_id or ""),
            channel=str(interaction.channel_id),
            person=str(interaction.user.id),
            time=now(),
            interaction=self._request_id,
            parent=str(thread.parent_id) if thread else None,
            post=bool(thread and _is_post(thread)),
            manager=interaction.permissions.manage_channels,
            table=(press.table or None) if press else None,
            private=bool(thread and thread.is_private()),
        )
        if press and press.at:
            return replace(here, channel=press.at[0], parent=None, room=press.at[1])
        return here

    # Viewing

    async def view(self, *, public: bool = False, table_id: int = 0) -> View:
        """Return the table as this person knows it here, or as anyone here does; or refuse."""
        origin = replace(self.origin, table=table_id) if table_id else self.origin
        stored = await self.store.look(origin)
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
        """Make a move at this table, and announce it."""
        await self.announce(await self.commit(move, note))

    async def narrate(self, move: Move, note: str | None = None) -> None:
        """Make a move that only a narrator may, and announce it."""
        await self.act(narrator_only(move), note)

    async def commit(
        self, move: Move, note: str | None = None, counter: int | None = None
    ) -> CommittedAction:
        """Make a move, to `announce` next. With a `counter`, only if nobody has acted since."""
        if self.unwarned:
            move = tokens.unless_doom_falls(move)
        return await self.store.act(self.origin, move, note or "", counter)

    async def announce(
        self,
        committed: CommittedAction,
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
        if newcomers := committed.stored.table.players - committed.before.players:
            with suppress(StoreError):  # the links stay private until the hourly review
                more = [
                    *more,
                    *await link_privacy.review(self.members, committed.view(), newcomers),
                ]
        presentation = present(action_views(committed, in_private=in_private), more, offered)
        if aside is None and self._typed_a_secret(committed, presentation):
            aside = Reply([_APART])
        warnings = await self.access_warnings(checking) if checking else ()
        await Answering(self.members, committed, presentation, self, aside, warnings).run()

    def _typed_a_secret(self, committed: CommittedAction, presentation: Presentation) -> bool:
        """Anyone can read a command's options by clicking its name above a public reply.

        A player's are never secret, or how they were answered would tell them what is.
        """
        if self.person not in committed.stored.table.narrators:
            return False
        options, answer = self.typed_options, presentation.answer
        if not options or not (isinstance(answer, Post) or presentation.reports):
            return False
        text = markup.plain("\n".join(answer.reply.lines)) if isinstance(answer, Post) else ""
        return typed_secrets.hold_a_secret(options, committed.view_before(), committed.view(), text)

    async def access_warnings(self, scenes: Collection[str]) -> list[str]:
        """Return what the bot lacks in these scenes, with the fix."""
        guild, here = self.interaction.guild_id or 0, str(self.interaction.channel_id)
        return await members.access_warnings(self.members, guild, here, scenes)

    # Replying and asking

    async def share(self, content: Reply, *, apart: bool = False) -> bool:
        """Answer in public with what is no action. In a round, that message is now the newest.

        With `apart` it is an ordinary message, which shows no options. Return whether it was sent.
        """
        kept = None
        with suppress(StoreError):
            kept = await self.store.find(replace(self.origin, interaction="", table=None))
        post = kept and live_messages.post(kept.view(), content, self.scene)
        content = post.reply if post else replace(content, public=True)
        id = await (self._post_apart(content) if apart else self.reply(content))
        if post and id:
            await delivery.adopt(self.members, post, id)
        return bool(id)

    async def _post_apart(self, content: Reply) -> int | None:
        with suppress(*sending.UNDELIVERED):
            return await sending.post(self.members, str(self.interaction.channel_id), content)
        return None

    async def ask(self, question: Sequence[str], *choices: Button) -> None:
        """Ask in private. Each choice is a button that carries the request out."""
        await self.reply(Reply(question, choices))

    async def show_form(self, title: str, press: Press, *fields: discord.ui.Item[Any]) -> None:
        """Open a form. It acts where its button would have, and is filled in if it is reopened."""
        press = replace(press, at=self.press.at) if self.press else press
        draft = self._replayed.values if self._replayed else {}
        await self.open_form(forms.build(title, press, fields, draft))

    @asynccontextmanager
    async def queued(self, queue: JobQueue, *, public: bool = False) -> AsyncIterator[None]:
        """Reserve a place in a queue, then defer. Take the queue's `lock` inside to run the job.

        A full queue refuses before the defer, so that the refusal is private.
        """
        with queue.reserve(self.person):
            await self.defer(public=public)
            yield
