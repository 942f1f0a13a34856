"""The table's present channels and threads, and which of them Discord says the asker can see.

What Discord does not confirm is left out. The log only suggests where to look.
"""

import asyncio
from collections.abc import Awaitable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

import discord

from bot.chat import permissions, sending
from bot.chat.context import Context
from bot.chat.members import HIDDEN
from bot.rules.views import View
from bot.store import places

T = TypeVar("T")

MOST_THREADS = 200  # archived in one channel since the story began
_PATIENCE = 180  # seconds for the whole search


@dataclass(frozen=True)
class Scene:
    name: str
    is_thread: bool
    is_private: bool
    has_posts: bool  # the asker may read its history, and it is no forum
    bot_reads: bool


@dataclass
class Scenes:
    seen: dict[str, Scene] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)  # Discord says that the asker cannot see these
    is_whole: bool = True  # Discord answered every question


async def find(ctx: Context, view: View, logged: Collection[str], since: datetime) -> Scenes:
    """`logged` are the scenes that the log names, and `since` is when the story began."""
    search = _Search(ctx, view)
    try:
        async with asyncio.timeout(_PATIENCE):
            await search.run(logged, since)
    except TimeoutError:
        search.found.is_whole = False
    return search.found


class _Search:
    def __init__(self, ctx: Context, view: View) -> None:
        self.ctx, self.view, self.found = ctx, view, Scenes()
        self.guild = ctx.bot.get_guild(int(ctx.origin.guild))
        self.private_links: set[str] = set()
        self.met: set[str] = set()

    async def run(self, logged: Collection[str], since: datetime) -> None:
        links = await self.ctx.store.read(places.links, self.view.id)
        self.private_links = {id for id in links if not links[id].is_open_to(self.view.players)}
        await self.consider(self.ctx.interaction.channel)
        if self.guild is None:  # its commands are in the server without it
            return
        for id in (self.view.home, *links):
            await self.consider(channel := await self.fetch(id))
            has_threads = isinstance(channel, discord.TextChannel | discord.ForumChannel)
            if has_threads and id in self.found.seen and self.found.seen[id].bot_reads:
                await self.ask(self.consider_archived(channel, since))
        for thread in await self.ask(self.guild.active_threads()) or ():
            if str(thread.parent_id) in (self.view.home, *links):
                await self.consider(thread)
        for id in logged:
            if id not in self.met:
                await self.consider(await self.fetch(id))

    async def ask(self, request: Awaitable[T]) -> T | None:
        """Return Discord's answer, or None if it refuses or fails."""
        try:
            return await request
        except sending.UNDELIVERED as error:
            self.found.is_whole &= not sending.may_pass(error)
            return None

    async def fetch(self, id: str) -> object:
        return await self.ask(self.ctx.members.fetch(id))

    async def consider_archived(self, channel: object, since: datetime) -> None:
        listings = []
        if isinstance(channel, discord.TextChannel | discord.ForumChannel):
            listings.append(channel.archived_threads(limit=MOST_THREADS))
        if isinstance(channel, discord.TextChannel) and not channel.is_news():
            listings.append(channel.archived_threads(limit=MOST_THREADS, private=True, joined=True))
        for listing in listings:
            recent = [thread async for thread in listing if thread.archive_timestamp >= since]
            self.found.is_whole &= len(recent) < MOST_THREADS
            for thread in recent:
                await self.consider(thread)

    async def consider(self, channel: object) -> None:
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return
        id, thread = str(channel.id), channel if isinstance(channel, discord.Thread) else None
        parent = str(thread.parent_id) if thread else None
        if id in self.met or str(channel.guild.id) != self.ctx.origin.guild:
            return
        self.met.add(id)
        if await self.ctx.store.read(places.table_for, id, parent) != self.view.id:
            return
        holder = self.guild.get_channel(int(parent or id)) if self.guild else None
        holder = holder if holder and holder.name != HIDDEN else None
        may = await self.permissions_in(id, holder, is_closed=bool(thread and thread.is_private()))
        if may is None:
            return
        if not may.view_channel:
            self.found.hidden.add(id)
            return
        ours = permissions.of(holder.guild.me, holder) if holder else discord.Permissions.none()
        is_room = bool(thread and thread.is_private()) and id != self.view.home
        self.found.seen[id] = Scene(
            name=channel.name if channel.name != HIDDEN else "",
            is_thread=thread is not None,
            is_private=is_room or not self.private_links.isdisjoint((id, parent)),
            has_posts=may.read_message_history and not isinstance(channel, discord.ForumChannel),
            bot_reads=ours.view_channel and ours.read_message_history,
        )

    async def permissions_in(
        self, id: str, holder: discord.abc.GuildChannel | None, *, is_closed: bool
    ) -> discord.Permissions | None:
        """Return what the asker may do in a scene, or None if that is not known.

        A private thread counts only for its members, though a moderator could look in.
        """
        asker = self.ctx.interaction.user
        if id == self.ctx.here and self.ctx.interaction.permissions.view_channel:
            return self.ctx.interaction.permissions
        if holder is None or not isinstance(asker, discord.Member):
            return None
        may = permissions.of(asker, holder)
        if is_closed and may.view_channel:
            is_in = await self.ask(self.ctx.bot.http.get_thread_member(id, asker.id))
            return may if is_in else None
        return may
