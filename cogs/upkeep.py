"""Hourly chores: noticing what has gone, erasing it after a month, and the daily backup."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord.ext import tasks

from bot.client import Bot
from bot.store.files import StoreError
from cogs.ui import attendance, links
from cogs.ui.context import now
from cogs.ui.declare import Cog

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
        upkeep, servers = self.service.upkeep, {guild.id for guild in self.bot.guilds}
        with _chore("Deciding which links are private"):
            async for kept in links.review_all(self.bot):
                await attendance.release_the_shut_out(self.bot, kept.guild, kept.id)
        with _chore("Upkeep"):
            servers |= set(map(int, await upkeep.guilds()))
            for id in servers:
                with _chore(f"Upkeep of server {id}"):
                    await self._look_at(id)
            await upkeep.sweep(now(), self._exists)
        with _chore("The daily backup"):
            if self.bot.backups and (copy := await upkeep.back_up(self.bot.backups, now())):
                log.info("Backed up to %s", copy)
        with _chore("Withdrawing old commands"):
            await self.bot.command_sync.remove_from_other_scopes(servers)

    async def _look_at(self, server: int) -> None:
        if guild := self.bot.get_guild(server):
            await self._note_presence(guild)
        else:
            await self.service.upkeep.absent_from(str(server), now())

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
        channels = None if guild.unavailable else [str(each.id) for each in guild.channels]
        return await self.service.upkeep.present_in(str(guild.id), channels, now())

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if await self._note_presence(guild):  # Discord can tell of one joining again
            self.bot.dispatch("new_server", guild)

    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """A server that added the bot while it was off shows itself only here."""
        is_new = await self.service.upkeep.present_in(str(guild.id), None, now())
        joined = guild.me.joined_at if guild.me else None
        if is_new and joined and now() - joined.timestamp() < JUST_JOINED:
            self.bot.dispatch("new_server", guild)

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from %s. Invite it back within 30 days to keep its tables", guild)
        await self.service.upkeep.removed_from(str(guild.id), now())

    @Cog.listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        if before.overwrites == after.overwrites:
            return
        await links.review_edit(self.bot, before, after)
        if table := await self.service.reminders.table_at(str(after.id)):
            await attendance.release_the_shut_out(self.bot, str(after.guild.id), table)

    @Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.service.upkeep.channel_deleted(str(channel.id), now())

    @Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.service.upkeep.channel_deleted(str(event.thread_id), now())


async def setup(bot: Bot) -> None:
    await bot.add_cog(Upkeep(bot))
