"""Asking Discord who can read a place, the bot included.

Without a privileged intent it tells of no arrival or departure, so an answer is kept only for
one action.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord

from bot.chat import permissions
from bot.chat.bot import Bot
from bot.render.markup import listing
from bot.store import actions, places
from bot.store.files import StoreError

_UNKNOWN_PERSON = (10007, 10013)  # Discord's codes for no such member, and no such user
_UNANSWERED = (discord.HTTPException, aiohttp.ClientError, OSError)  # the last covers a timeout
_PATIENCE = 25  # seconds for an answer, with discord.py's waits for rate limits
_GLANCE = 0.5  # seconds, for what would only add a warning
HIDDEN = "___hidden___"  # the name of a channel that the bot cannot view. Its overwrites are false

T = TypeVar("T")
Answers = dict[str, bool | None]  # by person. None if Discord would not say
Granted = tuple[discord.ChannelType | None, discord.Permissions]

NOT_IN_THREAD = (
    "⚠ I am not in this private thread, so boards freeze and I cannot post reminders here. "
    "Mention me in it once to add me."
)
_MOST_NAMED = 5


@dataclass
class Members:
    bot: Bot
    channel: object = None  # an interaction's own, which the bot may not have cached
    # By scene, its kind and what the bot may do there, as an interaction has just said.
    granted: dict[str, Granted] = field(default_factory=dict)
    # If no answer has come by this time on the loop's clock, call that, and go on waiting.
    if_slow: tuple[float, Callable[[], Awaitable[None]]] | None = None
    _answers: dict[tuple[str, str], bool | None] = field(default_factory=dict)
    _idle: dict[str, object] = field(default_factory=dict)
    _refusing: set[str] = field(default_factory=set)  # threads that would not say who is in them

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
        if scene in self._refusing:
            return True
        if self.bot.get_channel(int(scene)) or not self.is_private_thread(scene, ""):
            return False
        try:
            async with asyncio.timeout(_GLANCE):
                await self.bot.fetch_channel(int(scene))
        except _UNANSWERED as error:
            return isinstance(error, discord.Forbidden)
        return False

    def _channel(self, scene: str) -> object:
        is_own = isinstance(self.channel, discord.Thread) and str(self.channel.id) == scene
        return self.channel if is_own else self.bot.get_channel(int(scene)) or self._idle.get(scene)

    async def _fetch_if_idle(self, scene: str) -> None:
        """An idle thread leaves the cache, and may be private though it is no room."""
        if str(getattr(self.channel, "id", "")) != scene:
            with suppress(*_UNANSWERED):
                await self.fetch(scene)

    async def fetch(self, scene: str) -> object:
        """Return a scene's channel, asking Discord for it once if it is not cached."""
        if self._channel(scene) is None:
            self._idle[scene] = await self._wait_for(self.bot.fetch_channel(int(scene)))
        return self._channel(scene)

    async def plays_at(self, scene: str, table: int) -> bool:
        """A thread goes with its parent. We keep no parents, and an idle thread is not cached."""
        channel = await self.fetch(scene)
        parent = str(channel.parent_id) if isinstance(channel, discord.Thread) else None
        return await self.bot.store.read(places.table_for, scene, parent) == table

    async def _wait_for(self, request: Coroutine[Any, Any, T]) -> T:
        answer = asyncio.create_task(asyncio.wait_for(request, _PATIENCE))
        if self.if_slow:
            await asyncio.wait([answer], timeout=self.if_slow[0] - self.bot.loop.time())
        if self.if_slow and not answer.done():
            (_, say_so), self.if_slow = self.if_slow, None
            with suppress(*_UNANSWERED):
                await say_so()
        return await answer

    def is_private_thread(self, scene: str, room: str) -> bool:
        channel = self._channel(scene)
        if channel is None:  # a private thread is its own room, unless it is the table's
            return room == scene and str(getattr(self.channel, "id", "")) != scene
        return isinstance(channel, discord.Thread) and channel.is_private()

    async def can_read(self, scene: str, room: str, people: Collection[str]) -> Answers:
        """Return whether each person can read a scene. Only a private thread leaves doubt."""
        if self.is_private_thread(scene, room):
            return await self._ask_once(scene, people, partial(self._is_in_thread, scene, room))
        await self._fetch_if_idle(room or scene)
        answers = await self.can_view(room or scene, people)
        # No mention opens a channel, so it does no harm to count someone in.
        return {person: can is not False for person, can in answers.items()}

    async def can_view(self, scene: str, people: Collection[str]) -> Answers:
        """Return whether each person can view a channel, or a thread's."""
        channel = self._channel(scene)
        if isinstance(channel, discord.Thread):  # its answers must not pass for being in the thread
            return await self.can_view(str(channel.parent_id), people)
        return await self._ask_once(scene, people, partial(self._may_view, channel))

    async def viewers(self, channel: object, people: Collection[str]) -> Answers:
        """Return whether each person can view a channel as it is given, which may be as it was."""
        return {person: await self._may_view(channel, person) for person in people}

    async def _ask_once(
        self, scene: str, people: Collection[str], ask: Callable[[str], Awaitable[bool | None]]
    ) -> Answers:
        new = [person for person in people if (scene, person) not in self._answers]
        found = await asyncio.gather(*map(ask, new))
        self._answers |= {(scene, person): each for person, each in zip(new, found, strict=True)}
        return {person: self._answers[scene, person] for person in people}

    async def _is_in_thread(self, scene: str, room: str, person: str) -> bool | None:
        try:
            await self._wait_for(self.bot.http.get_thread_member(scene, person))
        except _UNANSWERED as error:
            if _is_nobody(error):
                return False
            if isinstance(error, discord.Forbidden):
                self._refusing.add(scene)
        else:
            return True
        if not room:  # a table's own thread is no secret from its players
            return True
        with suppress(StoreError):
            return await self.bot.store.read(actions.any_by, person, scene) or None
        return None

    async def _may_view(self, channel: object, person: str) -> bool | None:
        if not isinstance(channel, discord.abc.GuildChannel) or channel.name == HIDDEN:
            return None
        if _lets_in_whatever_their_roles(channel, person):
            return True
        try:
            member = await self._wait_for(channel.guild.fetch_member(int(person)))
        except _UNANSWERED as error:
            return False if _is_nobody(error) else None
        return permissions.of(member, channel).view_channel

    async def is_out_of_reach(self, guild: str, scene: str, person: str) -> bool:
        """Return whether Discord says that a person has left a server, or cannot view a scene."""
        try:
            await self._wait_for(self.bot.http.get_member(guild, person))
        except _UNANSWERED as error:
            return _is_nobody(error)
        await self._fetch_if_idle(scene)
        return (await self.can_view(scene, [person]))[person] is False

    async def outside_thread(self, scene: str, room: str, people: Collection[str]) -> set[str]:
        """Return those whom a mention might add to a private thread."""
        if not people:
            return set()
        await self._fetch_if_idle(scene)
        if not self.is_private_thread(scene, room):
            return set()
        answers = await self.can_read(scene, room, people)
        return {person for person, is_inside in answers.items() if not is_inside}


def _is_nobody(error: Exception) -> bool:
    return getattr(error, "code", 0) in _UNKNOWN_PERSON


def _lets_in_whatever_their_roles(channel: discord.abc.GuildChannel, person: str) -> bool:
    """Roles cost a request for each person, which most channels do not need."""
    if channel.overwrites_for(discord.Object(int(person))).view_channel:
        return True
    shuts_any_out = any(each.view_channel is False for each in channel.overwrites.values())
    return channel.guild.default_role.permissions.view_channel and not shuts_any_out


async def access_warnings(
    asking: Members, guild: int, here: str, scenes: Collection[str]
) -> list[str]:
    """Return what the bot lacks in these scenes, with the fix. It was asked `here`."""
    bot = asking.bot
    if not bot.is_member(guild):
        return [
            "⚠ I am not a member of this server, so boards freeze and I cannot post reminders. "
            f"Play works. To fix it, [invite me](<{bot.invite}>)."
        ]
    lacking = sorted(filter(asking.lacks, set(scenes)))
    is_shut_out = here in scenes and here not in lacking and await asking.is_shut_out(here)
    warnings = [_word_lacking(asking, lacking)] if lacking else []
    return [*warnings, NOT_IN_THREAD] if is_shut_out else warnings


def _word_lacking(asking: Members, scenes: list[str]) -> str:
    where = listing(f"<#{scene}>" for scene in scenes[:_MOST_NAMED])
    needed = listing(dict.fromkeys(name for scene in scenes for name in asking.lacks(scene)))
    harm = f"I cannot post reminders in {where}"
    if all(map(asking.cannot_see, scenes)):
        harm = f"I cannot see {where}, so boards there freeze and I cannot post reminders"
    whose = " (for a thread, its channel's)" if "Threads" in needed else ""
    return (
        f"⚠ {harm}. To fix it, add me under Edit Channel › Permissions{whose}, and allow {needed}."
    )
