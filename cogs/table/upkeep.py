"""Joining and leaving servers, and hourly chores: erasing what has gone, and the daily backup."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord.ext import tasks

from bot.chat import link_privacy, permissions, refreshing, sending
from bot.chat.bot import now
from bot.chat.commands import Cog
from bot.chat.members import Members
from bot.render import verbs
from bot.render.message import Message, Style
from bot.store import places, servers
from bot.store.files import StoreError
from bot.store.servers import guilds, sweep
from cogs.table import text

log = logging.getLogger(__name__)
UNKNOWN_CHANNEL = 10003
JUST_JOINED = 86400  # seconds. An older server is new only to a database that was replaced


@contextmanager
def _chore(name: str) -> Iterator[None]:
    """A chore that fails stops neither the others nor the next hour's."""
    try:
        yield
    except StoreError as error:
        log.error("%s failed, and will be tried again in an hour: %s", name, error)
    except Exception:
        log.exception("%s failed, and will be tried again in an hour", name)


class Upkeep(Cog):
    async def cog_load(self) -> None:
        self.every_hour.start()

    async def cog_unload(self) -> None:
        self.every_hour.cancel()

    @tasks.loop(hours=1)
    async def every_hour(self) -> None:
        if self.bot.is_ready():
            await self.sweep()

    @Cog.listener("on_ready")
    async def sweep(self) -> None:
        """Look at every server, since events are missed while the bot is down; then erase."""
        servers = {guild.id for guild in self.bot.guilds}
        with _chore("Deciding which links are private"):
            await link_privacy.review_all(self.bot)
        with _chore("Upkeep"):
            servers |= set(map(int, await self.store.run(guilds)))
            for id in servers:
                with _chore(f"Upkeep of server {id}"):
                    await self._look_at(id)
            await sweep(self.store.database, now(), self._exists)
        with _chore("The daily backup"):
            if self.bot.backups and (copy := await self.store.back_up(self.bot.backups, now())):
                log.info("Backed up to %s", copy)
        with _chore("Withdrawing old commands"):
            await self.bot.command_sync.remove_from_other_scopes(servers)

    async def _look_at(self, server: int) -> None:
        if guild := self.bot.get_guild(server):
            await self._note_presence(guild)
        else:
            await self.store.run(servers.record_absent, str(server), now())

    async def _exists(self, channel: str) -> bool:
        """Return False only if Discord itself says that the channel is unknown."""
        try:
            await self.bot.fetch_channel(int(channel))
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            return error.code != UNKNOWN_CHANNEL
        return True

    async def _note_presence(self, guild: discord.Guild) -> bool:
        channels = None if guild.unavailable else [str(channel.id) for channel in guild.channels]
        return await self.store.run(servers.record_present, str(guild.id), channels, now())

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if await self._note_presence(guild):  # Discord can tell of one joining again
            self.bot.dispatch("new_server", guild)

    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """A server that added the bot while it was off shows itself only here."""
        is_new = await self.store.run(servers.record_present, str(guild.id), None, now())
        joined = guild.me.joined_at if guild.me else None
        if is_new and joined and now() - joined.timestamp() < JUST_JOINED:
            self.bot.dispatch("new_server", guild)

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from %s. Invite it back within 30 days to keep its tables", guild)
        await self.store.run(servers.record_removed, str(guild.id), now())

    @Cog.listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        if before.overwrites == after.overwrites:
            return
        await link_privacy.review_edit(self.bot, before, after)
        if table_id := await self.store.run(places.table_for, str(after.id), None):
            await link_privacy.release_the_shut_out(self.bot, str(after.guild.id), table_id)

    @Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        """Make the edits that a thread refused while it was archived."""
        thread = str(event.thread_id)
        if thread in self.bot.refusing and not event.data["thread_metadata"].get("archived"):
            self.bot.refusing.discard(thread)
            if table_id := await self.store.run(places.table_for, thread, str(event.parent_id)):
                await refreshing.refresh(Members(self.bot), table_id)

    @Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.store.run(servers.set_deleted, str(channel.id), now())

    @Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.store.run(servers.set_deleted, str(event.thread_id), now())


def _where(guild: discord.Guild) -> discord.TextChannel | None:
    """Return the channel for arrivals, or else the first that the bot may write in."""
    needed = permissions.to_post_in(discord.ChannelType.text)
    channels = (guild.system_channel, *guild.text_channels) if guild.me else ()
    for_talk = (channel for channel in channels if channel and not channel.is_news())
    return next((each for each in for_talk if each.permissions_for(guild.me) >= needed), None)


class Hello(Cog):
    @Cog.listener()
    async def on_new_server(self, guild: discord.Guild) -> None:
        if self.bot.guild not in (None, guild.id):
            log.warning("Joined %s, where NEVERMORE_GUILD leaves it with no commands", guild)
            return
        log.info("Joined the server %s. Type /story start there to play", guild)
        if (channel := _where(guild)) is None:
            log.warning("No channel there lets it post its hello; /story start says what to allow")
            return
        start = verbs.StartStory().button("Start a story here", style=Style.MAIN)
        hello = Message([text.HELLO], [start, verbs.OpenHelp().button("Help")])
        try:
            with self.bot.working():
                await sending.post(Members(self.bot), str(channel.id), hello)
        except sending.UNDELIVERED as error:
            log.warning("Server %d did not take a hello: %s", guild.id, sending.cause(error))
