"""Answering one interaction, which Discord allows once, in 3 seconds, and in one of four ways."""

import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import discord

from bot.chat import sending
from bot.chat.bot import Bot
from bot.chat.members import Granted, Members
from bot.render.message import Message

log = logging.getLogger(__name__)

Interaction = discord.Interaction[Bot]
T = TypeVar("T")

# Pictures are dropped with more interactions than this unanswered, or this many seconds into one.
CROWDED, LATE = 50, 1.0
_SLOW = 1.5  # seconds. Asking who can see a place may take longer, and then we defer in private
_DONE = "-# Done."
_NOT_DONE = "-# That did not go through."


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
        self.here = str(interaction.channel_id)
        # They end each reply and are not kept, so the first edit that works takes them off.
        self.warnings: Sequence[str] = ()
        self._thinking_in_public: bool | None = None  # set while a defer waits to be written over
        self._receipt_lost = False  # Discord has a first answer that discord.py does not know of

    @cached_property
    def members(self) -> Members:
        """Who can read each private place, as far as this interaction has asked."""
        interaction, if_slow = self.interaction, (self._began + _SLOW, self.defer)
        members = Members(self.bot, interaction.channel, dict(_granted(interaction)), if_slow)
        members.admit(self.here, str(interaction.user.id))
        return members

    @property
    def is_answered(self) -> bool:
        """Whether Discord has had the first answer."""
        return self.interaction.response.is_done() or self._receipt_lost

    async def reply(self, content: Message, *, in_place: bool = False) -> int | None:
        """Answer an interaction, and return the message's id if Discord gives it.

        With `in_place`, the reply replaces the message whose button was pressed.
        """
        if self.warnings:
            content = replace(content, ending=[*self.warnings, *content.ending])
        content = await sending.as_sent(content, self.members)
        if content.picture and self._is_short_of_time():
            content = replace(content, picture=None)
        # The first message after a defer has its privacy, whatever its own flag, so spend that one.
        if self._thinking_in_public and not content.public:
            await self._answer(Message([_NOT_DONE], public=True))
        elif self._thinking_in_public is False and content.public:
            await self.confirm(Message([_DONE]))
            self._thinking_in_public = None
            if in_place and (pressed := self.interaction.message):
                await sending.edit(self.members, self.here, pressed.id, content)
                return pressed.id
        if in_place or not content.public:
            return await self._answer(content, in_place=in_place)
        return await self._answer_or_post(content)

    async def _answer_or_post(self, content: Message) -> int | None:
        """A public first answer that fails is posted. So is any later one, where the bot may.

        A follow-up comes last: it has no nonce, and may show as a reply to a deleted message.
        """
        if not self.is_answered or self._thinking_in_public:
            try:
                return await self._answer(content)
            except sending.UNDELIVERED as error:
                log.warning("An answer failed, so it is posted: %s", sending.cause(error))
            return await sending.post(self.members, self.here, content)
        if not self.members.lacks(self.here):
            with suppress(discord.Forbidden, discord.NotFound):
                return await sending.post(self.members, self.here, content)
        return await self._answer(content)

    async def _answer(self, content: Message, *, in_place: bool = False) -> int | None:
        """Make whichever of Discord's four requests fits, and return the message's id."""
        interaction, response = self.interaction, self.interaction.response
        editing, private = in_place or self._thinking_in_public is not None, not content.public

        async def request(extras: bool) -> int | None:
            parts = (sending.replacement if editing else sending.message)(content, extras=extras)
            if editing and self.is_answered:
                return (await interaction.edit_original_response(**parts)).id
            if editing:
                await response.edit_message(**parts)
                return interaction.message.id if interaction.message else None
            if not self.is_answered:
                return (await response.send_message(**parts, ephemeral=private)).message_id
            sent: discord.WebhookMessage = await interaction.followup.send(
                **parts, ephemeral=private, wait=True
            )
            return sent.id

        is_follow_up = self.is_answered and not editing
        id = await self._respond(request, content, once=is_follow_up and content.public)
        self._thinking_in_public = None
        return id

    async def _respond(
        self,
        request: Callable[[bool], Awaitable[T]],
        content: Message | None = None,
        *,
        once: bool = False,
    ) -> T | int | None:
        """A first answer may have arrived though it failed, here or in discord.py's own repeats."""
        self.bot.unanswered.discard(self.interaction.id)
        try:
            return await sending.with_second_try(request, content, once=once)
        except sending.UNDELIVERED as error:
            had_arrived, id = getattr(error, "code", 0) == sending.ALREADY_ANSWERED, None
            if self.is_answered or not (had_arrived or sending.may_pass(error)):
                raise
            with suppress(*sending.UNDELIVERED):
                if content:
                    fetch = self.interaction.original_response
                    id = (await sending.with_second_try(lambda _: fetch())).id
            if not had_arrived and not id:
                raise
            self._receipt_lost = True
            return id

    async def confirm(self, content: Message, *, in_place: bool = False) -> bool:
        """Report what is already done, and return whether Discord took that.

        It never raises, or people would be told that it failed.
        """
        try:
            await self.reply(content, in_place=in_place)
        except sending.UNDELIVERED as error:
            log.warning("Discord did not take a confirmation: %s", sending.cause(error))
            return False
        return True

    async def open_form(self, form: discord.ui.Modal) -> None:
        await self._respond(lambda _: self.interaction.response.send_modal(form))

    async def defer(self, *, public: bool = False) -> None:
        """Show "thinking". This fixes who sees the reply, which cannot then ping."""
        if not self.is_answered:
            response = self.interaction.response
            await self._respond(lambda _: response.defer(ephemeral=not public, thinking=True))
            self._thinking_in_public = public

    async def defer_if_late(self) -> None:
        """Defer in private if work that is usually quick has taken long."""
        if self._is_late():
            await self.defer()

    def _is_late(self) -> bool:
        return self.bot.loop.time() - self._began > LATE

    def _is_short_of_time(self) -> bool:
        if self.is_answered:  # deferred, so there is no deadline to miss
            return False
        return self._is_late() or len(self.bot.unanswered) > CROWDED
