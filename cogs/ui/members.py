"""Asking Discord who can read a private place, the bot included.

Without a privileged intent it tells of no arrival or departure, so an answer is kept only for
one action.
"""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
import discord

from bot import permissions
from bot.client import Bot
from bot.store.files import StoreError

_UNKNOWN_PERSON = (10007, 10013)  # Discord's codes for no such member, and no such user
_UNANSWERED = (discord.HTTPException, aiohttp.ClientError, OSError)  # the last covers a timeout
Answers = dict[str, bool | None]  # by person. None if Discord would not say
Granted = tuple[discord.ChannelType | None, discord.Permissions]


@dataclass
class Members:
    bot: Bot
    channel: object = None  # an interaction's own, which the bot may not have cached
    patience: float = 10  # seconds to wait for an answer
    # By scene, its kind and what the bot may do there, as an interaction has just said.
    granted: dict[str, Granted] = field(default_factory=dict)
    _answers: dict[tuple[str, str], bool | None] = field(default_factory=dict)
    _idle: dict[str, object] = field(default_factory=dict)

    def admit(self, scene: str, person: str) -> None:
        """Count a person as there without asking: they are acting there, or are to be invited."""
        self._answers[scene, person] = True

    def lacks(self, scene: str) -> list[str]:
        """Return the permissions that the bot is known to lack for posting in a scene."""
        if not (granted := self._granted(scene)):
            return []
        kind, given = granted
        # Without View Channel, Discord's answer hides the rest.
        known = given if given.view_channel else discord.Permissions.none()
        return permissions.missing(permissions.to_post_in(kind), known)

    def cannot_see(self, scene: str) -> bool:
        granted = self._granted(scene)
        return granted is not None and not granted[1].view_channel

    def _granted(self, scene: str) -> Granted | None:
        """Go by what the interaction said, or else by the cache."""
        if scene in self.granted:
            return self.granted[scene]
        channel = self.bot.get_channel(int(scene))
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return None
        holder = channel.parent if isinstance(channel, discord.Thread) else channel
        me = channel.guild.me
        return (channel.type, permissions.of(me, holder)) if holder and me else None

    async def is_shut_out(self, scene: str) -> bool:
        """Return whether a scene is a private thread that the bot has not been added to."""
        if self.bot.get_channel(int(scene)) or not self.is_private_thread(scene, ""):
            return False
        try:
            async with asyncio.timeout(self.patience / 2):
                await self.bot.fetch_channel(int(scene))
        except _UNANSWERED as error:
            return isinstance(error, discord.Forbidden)
        return False

    def _channel(self, scene: str) -> object:
        is_own = isinstance(self.channel, discord.Thread) and str(self.channel.id) == scene
        return self.channel if is_own else self.bot.get_channel(int(scene)) or self._idle.get(scene)

    async def _fetch_if_idle(self, scene: str) -> None:
        """An idle thread leaves the cache, and may be private though it is no room."""
        if self._channel(scene) is None and str(getattr(self.channel, "id", "")) != scene:
            with suppress(*_UNANSWERED):
                async with asyncio.timeout(self.patience):
                    self._idle[scene] = await self.bot.fetch_channel(int(scene))

    def is_private_thread(self, scene: str, room: str) -> bool:
        channel = self._channel(scene)
        if channel is None:  # a private thread is its own room, unless it is the table's
            return room == scene and str(getattr(self.channel, "id", "")) != scene
        return isinstance(channel, discord.Thread) and channel.is_private()

    async def can_read(self, scene: str, room: str, people: Collection[str]) -> Answers:
        """Return whether each person can read a scene. In the open, all are taken to."""
        if not room and not self.is_private_thread(scene, room):
            return dict.fromkeys(people, True)
        new = [person for person in people if (scene, person) not in self._answers]
        found = await asyncio.gather(*(self._ask(scene, room, person) for person in new))
        self._answers |= {(scene, person): each for person, each in zip(new, found, strict=True)}
        return {person: self._answers[scene, person] for person in people}

    async def _ask(self, scene: str, room: str, person: str) -> bool | None:
        is_thread = self.is_private_thread(scene, room)
        try:
            async with asyncio.timeout(self.patience):
                if not is_thread:
                    return await self._may_view(room, person)
                await self.bot.http.get_thread_member(scene, person)
                return True
        except _UNANSWERED as error:
            if getattr(error, "code", 0) in _UNKNOWN_PERSON:
                return False
        # No mention opens a channel, and a table's own thread is no secret from its players.
        if not is_thread or not room:
            return True
        with suppress(StoreError):
            return await self.bot.service.records.has_acted_in(scene, person) or None
        return None

    async def _may_view(self, channel_id: str, person: str) -> bool:
        channel = self.bot.get_channel(int(channel_id))
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return True
        return channel.permissions_for(await channel.guild.fetch_member(int(person))).view_channel

    async def outside_thread(self, scene: str, room: str, people: Collection[str]) -> set[str]:
        """Return those whom a mention might add to a private thread."""
        if people:
            await self._fetch_if_idle(scene)
        if not self.is_private_thread(scene, room):
            return set()
        answers = await self.can_read(scene, room, people)
        return {person for person, is_inside in answers.items() if not is_inside}
