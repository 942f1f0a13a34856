"""What was asked, by whom and where, as an interaction tells it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import discord

from bot.chat import forms
from bot.chat.bot import now
from bot.chat.responder import Interaction, Responder
from bot.render import verbs
from bot.render.message import Press, parse_press
from bot.rules import tokens
from bot.rules.errors import RuleError
from bot.rules.turn import Move, unless_anothers
from bot.store.drafts import Draft
from bot.store.origin import Origin


def _is_post(thread: discord.Thread) -> bool:
    """Return whether a thread may be a forum's post. With no bot member, no parent is known.

    A guess of "post" gives one thread a table, and the other guess would give it a whole forum.
    """
    return not thread.is_private() and not isinstance(thread.parent, discord.TextChannel)


def _inputs(components: Any) -> Iterator[Any]:
    for part in components:
        inner = [part["component"]] if "component" in part else part.get("components")
        yield from _inputs(inner) if inner else [part]


def _value(part: dict[str, Any]) -> str | list[str]:
    if part["type"] == discord.ComponentType.text_input.value:
        return part.get("value") or ""
    return part.get("values") or ([part["value"]] if part.get("value") else [])


async def download(file: discord.Attachment, refusal: str) -> bytes:
    """Return an attachment, or refuse. Discord keeps a private one for no promised time."""
    try:
        return await file.read()
    except (discord.NotFound, discord.Forbidden):
        raise RuleError(refusal) from None


class Request(Responder):
    """One command, press or form: who made it, where, and with what."""

    def __init__(self, interaction: Interaction) -> None:
        super().__init__(interaction)
        self.store = self.bot.store
        self.draft: Draft | None = None  # what was asked, to keep if it is refused
        self.answers: Mapping[str, int] = {}  # to the questions that it has been asked
        self.reopened: verbs.Form | None = None  # the refused form that it opens again
        self._data: dict[str, Any] = dict(interaction.data or {})
        self._resumed: Draft | None = None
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
        """The id of its button or form, if it has one."""
        return self._resumed.command if self._resumed else self._data.get("custom_id", "")

    @property
    def press(self) -> Press | None:
        """Its button or form, unless this version does not know that."""
        press = parse_press(self.custom_id)
        return press if press and verbs.read(press) else None

    @property
    def verb(self) -> verbs.Verb | None:
        return verbs.read(press) if (press := self.press) else None

    @property
    def typed_options(self) -> dict[str, str]:
        """The text options of a command, which readers of a public reply can see."""
        if self.interaction.type is not discord.InteractionType.application_command:
            return {}
        return {name: value for name, value in self.interaction.namespace if isinstance(value, str)}

    @property
    def form_values(self) -> dict[str, Any]:
        """Each field's text, or the list of what was chosen, by the field's id."""
        if self._resumed:
            return dict(self._resumed.options) if parse_press(self.custom_id) else {}
        return {
            part["custom_id"]: _value(part) for part in _inputs(self._data.get("components", ()))
        }

    @property
    def form_fields(self) -> list[str]:
        """The text or the one choice of each of the five fields, with "" for one left out."""
        values = self.form_values
        given = (values.get(str(place)) or "" for place in range(5))
        return [value if isinstance(value, str) else value[0] for value in given]

    def upload(self, place: int) -> discord.Attachment | None:
        """Return the file that a form's field was given, if any."""
        sent = self._data.get("resolved", {}).get("attachments", {}).get(self.form_fields[place])
        return discord.Attachment(data=sent, state=self.interaction._state) if sent else None

    def redraft(self, form: verbs.Form) -> None:
        """If this form is refused, have it open again as that one."""
        self.draft = Draft(str(form.press(self.table_id)), self.form_values, self._request_id)

    @property
    def is_retry(self) -> bool:
        return self._request_id != str(self.interaction.id)

    def apply_once_as(self, request_id: str) -> None:
        """Log its action under another id than the interaction's. Only one can have that id."""
        self._request_id = request_id
        self.origin = self._find_origin()

    def resume(self, draft: Draft, answers: Mapping[str, int]) -> None:
        """Go on as a request that was refused, in place of the button that was pressed."""
        self._resumed, self.answers = draft, answers
        self.apply_once_as(draft.once)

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
        """Return the move, made to stop short of what its button did not show."""
        message = self.interaction.message
        if (
            message
            and not message.flags.ephemeral
            and isinstance(self.verb, verbs.OnHand | verbs.OnCall)
        ):
            move = unless_anothers(move)
        is_unwarned = self._resumed and not self.answers.get(tokens.FALL_AGREED)
        return tokens.unless_doom_falls(move) if is_unwarned else move

    async def show_form(self, title: str, press: Press, *fields: discord.ui.Item[Any]) -> None:
        """Open a form. It acts where its button would have, and is filled in if it is reopened."""
        press = replace(press, at=self.press.at) if self.press else press
        draft = self.form_values if self.reopened else {}
        await self.open_form(forms.build(title, press, fields, draft))
