"""Answering one interaction, which Discord allows once, in 3 seconds, and in one of four ways."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any

import discord

from bot.chat import sending
from bot.chat.bot import Bot
from bot.chat.members import Granted, Members
from bot.render.reply import Reply

log = logging.getLogger(__name__)

Interaction = discord.Interaction[Bot]

# Pictures are dropped with more interactions than this unanswered, or this many seconds into one.
CROWDED, LATE = 50, 1.0
_SLOW = 1.5  # seconds. Asking who can see a place may take longer, and then we defer in private
_DONE = "-# Done."
_NOT_DONE = "-# That did not go through."


class Deferral(Enum):
    """Who sees the "thinking" message that still waits to be replaced."""

    PRIVATE = auto()
    PUBLIC = auto()


def _dropped(error: Exception) -> bool:
    """Return whether Discord gave no answer, so that the request may or may not have arrived."""
    return not isinstance(error, discord.HTTPException)


def _deferral(*, public: bool) -> Deferral:
    return Deferral.PUBLIC if public else Deferral.PRIVATE


def _granted(interaction: Interaction) -> Iterator[tuple[str, Granted]]:
    """Yield what the bot may do where it was asked, and in any channel picked as an option."""
    for id, picked in (
        dict[str, Any](interaction.data or {}).get("resolved", {}).get("channels", {}).items()
    ):
        if may := picked.get("app_permissions"):  # discord.py does not read it
            kind = discord.enums.try_enum(discord.ChannelType, picked["type"])
            yield id, (kind, discord.Permissions(int(may)))
    kind_here = interaction.channel.type if interaction.channel else None
    yield str(interaction.channel_id), (kind_here, interaction.app_permissions)


class Responder:
    """A move is never deferred in public, which would lose its ping and its private refusal."""

    def __init__(self, interaction: Interaction) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self._began = self.bot.loop.time()
        self._deferral: Deferral | None = None
        self._receipt_lost = False  # Discord has a first answer that discord.py does not know of

    @cached_property
    def members(self) -> Members:
        """Who can read each private place, as far as this interaction has asked."""
        interaction, if_slow = self.interaction, (self._began + _SLOW, self.defer)
        members = Members(self.bot, interaction.channel, dict(_granted(interaction)), if_slow)
        members.admit(str(interaction.channel_id), str(interaction.user.id))
        return members

    @property
    def is_answered(self) -> bool:
        """Whether Discord has had the first answer."""
        return self.interaction.response.is_done() or self._receipt_lost

    async def reply(self, content: Reply, *, in_place: bool = False) -> int | None:
        """Answer an interaction, and return the message's id.

        With `in_place`, the reply replaces the message whose button was pressed.
        """
        content = await sending.as_sent(content, self.members)
        if content.picture and self._is_short_of_time():
            content = replace(content, picture=None)
        self.bot.unanswered.discard(self.interaction.id)
        if self._deferral is Deferral.PRIVATE and content.public:
            return await self._send_beside_private_defer(content, in_place=in_place)
        if self._deferral is Deferral.PUBLIC and not content.public:
            # The first message after a public defer is public whatever its flag, so spend that one.
            await self.reply(Reply([_NOT_DONE], public=True))
            editing = in_place
        else:
            editing = in_place or self._deferral is _deferral(public=content.public)
        id = await self._send_or_send_text(content, editing=editing)
        self._deferral = None
        return id

    async def _send_beside_private_defer(self, content: Reply, *, in_place: bool) -> int | None:
        """A private "thinking" cannot turn public, so the reply goes through the channel."""
        await self.reply(Reply([_DONE]))
        if in_place and self.interaction.message:
            return (await self.interaction.message.edit(**sending.edit(content))).id
        try:
            return await sending.post(self.members, str(self.interaction.channel_id), content)
        except discord.Forbidden:
            return await self._send_or_send_text(content, editing=False)  # which needs no leave

    async def _send_or_send_text(self, content: Reply, *, editing: bool) -> int | None:
        """Send a reply. If an upload or the connection fails it, send its text alone."""
        prepare = sending.edit if editing else sending.message
        request = partial(self._request, editing=editing, public=content.public)
        parts = prepare(content)
        try:
            return await request(parts)
        except sending.InDoubtError:
            raise
        except sending.UNDELIVERED as error:
            has_extras = len(parts.get("attachments" if editing else "files", ())) > len(
                content.files
            )
            worth_it = has_extras or _dropped(error)
            if (
                getattr(error, "code", 0) in (sending.ALREADY_ANSWERED, sending.EXPIRED)
                or not worth_it
            ):
                raise
            log.warning("A reply failed, so its text is sent again: %s", sending.cause(error))
        return await self._retry(request(prepare(content, extras=False)))

    async def _request(self, parts: dict[str, Any], *, editing: bool, public: bool) -> int | None:
        """Make whichever of Discord's four requests fits, and return the message's id."""
        response = self.interaction.response
        if editing and self.is_answered:
            return (await self.interaction.edit_original_response(**parts)).id
        if editing:
            await response.edit_message(**parts)
            return self.interaction.message.id if self.interaction.message else None
        if not self.is_answered:
            return (await response.send_message(**parts, ephemeral=not public)).message_id
        with sending.unrepeatable():
            sent: discord.WebhookMessage = await self.interaction.followup.send(
                **parts, ephemeral=not public, wait=True
            )
        return sent.id

    async def _retry(self, request: Awaitable[int | None]) -> int | None:
        """Make a request a second time, and return the message's id."""
        with self._if_it_had_arrived():
            return await request
        with suppress(*sending.UNDELIVERED):
            return (await self.interaction.original_response()).id
        return None

    @contextmanager
    def _if_it_had_arrived(self) -> Iterator[None]:
        """Discord takes one first answer only, so it refuses a repeat of one that did arrive."""
        try:
            yield
        except discord.HTTPException as error:
            if error.code != sending.ALREADY_ANSWERED:
                raise
            self._receipt_lost = True

    async def confirm(self, content: Reply) -> int | None:
        """Report what is already done. It never raises, or people would be told that it failed."""
        for _ in range(2):
            try:
                return await self.reply(content)
            except sending.UNDELIVERED as error:
                log.warning("Discord did not take a confirmation: %s", sending.cause(error))
                if getattr(error, "code", 0) == sending.ALREADY_ANSWERED or isinstance(
                    error, sending.InDoubtError
                ):
                    return None
        if content.public:
            with suppress(*sending.UNDELIVERED):
                return await sending.post(
                    self.members, str(self.interaction.channel_id), content, extras=False
                )
        return None

    async def open_form(self, form: discord.ui.Modal) -> None:
        await self._first_answer(partial(self.interaction.response.send_modal, form))

    async def defer(self, *, public: bool = False) -> None:
        """Show "thinking". This fixes who sees the reply, which cannot then ping."""
        if not self.is_answered:
            thinking = partial(self.interaction.response.defer, ephemeral=not public, thinking=True)
            await self._first_answer(thinking)
            self._deferral = _deferral(public=public)

    async def defer_if_late(self) -> None:
        """Defer in private if work that is usually quick has taken long."""
        if self._is_late():
            await self.defer()

    async def _first_answer(self, answer: Callable[[], Awaitable[object]]) -> None:
        """Give a first answer that is no message, and again if its connection drops."""
        self.bot.unanswered.discard(self.interaction.id)
        try:
            await answer()
        except sending.UNDELIVERED as error:
            if not _dropped(error):
                raise
            with self._if_it_had_arrived():
                await answer()

    def _is_late(self) -> bool:
        return self.bot.loop.time() - self._began > LATE

    def _is_short_of_time(self) -> bool:
        if self.is_answered:  # deferred, so there is no deadline to miss
            return False
        return self._is_late() or len(self.bot.unanswered) > CROWDED
