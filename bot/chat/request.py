"""What was asked, by whom and where, as an interaction tells it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.chat import forms
from bot.chat.bot import now
from bot.chat.responder import Interaction, Responder
from bot.render import reply, verbs
from bot.render.reply import Button, Press, Reply
from bot.rules import tokens
from bot.rules.turn import Move
from bot.store.drafts import Draft
from bot.store.origin import Origin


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


class Request(Responder):
    """One command, press or form: who made it, where, and with what."""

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

    def as_agreed(self, move: Move) -> Move:
        """Return the move, held to what its button said."""
        return tokens.unless_doom_falls(move) if self.unwarned else move

    async def ask(self, question: Sequence[str], *choices: Button) -> None:
        """Ask in private. Each choice is a button that carries the request out."""
        await self.reply(Reply(question, choices))

    async def show_form(self, title: str, press: Press, *fields: discord.ui.Item[Any]) -> None:
        """Open a form. It acts where its button would have, and is filled in if it is reopened."""
        press = replace(press, at=self.press.at) if self.press else press
        draft = self._replayed.values if self._replayed else {}
        await self.open_form(forms.build(title, press, fields, draft))
