"""Noticing servers and channels that have gone, and erasing their tables after a month."""

import logging

import discord
from discord.ext import tasks

from bot.client import Bot
from cogs.ui.context import now
from cogs.ui.declare import Cog

log = logging.getLogger(__name__)
UNKNOWN_CHANNEL = 10003


class Upkeep(Cog):
    async def cog_load(self) -> None:
        self.rounds.start()

    async def cog_unload(self) -> None:
        self.rounds.cancel()

    @tasks.loop(hours=1)
    async def rounds(self) -> None:
        if self.bot.is_ready():
            await self.sweep()

    @Cog.listener("on_ready")
    async def sweep(self) -> None:
        """Look at every server, since events are missed while the bot is down; then erase."""
        try:
            for id in await self.service.upkeep.guilds():
                if guild := self.bot.get_guild(int(id)):
                    await self.on_guild_join(guild)
                else:
                    await self.service.upkeep.removed_from(id, now())
            await self.service.upkeep.sweep(now(), self._exists)
        except Exception:
            log.exception("Upkeep failed, and will be tried again in an hour")

    async def _exists(self, channel: str) -> bool:
        """Only Discord's own word that a channel is unknown counts as no."""
        try:
            await self.bot.fetch_channel(int(channel))
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            return error.code != UNKNOWN_CHANNEL
        return True

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        channels = None if guild.unavailable else [str(each.id) for each in guild.channels]
        await self.service.upkeep.present_in(str(guild.id), channels, now())

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.service.upkeep.removed_from(str(guild.id), now())

    @Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.service.upkeep.channel_deleted(str(channel.id), now())

    @Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.service.upkeep.channel_deleted(str(event.thread_id), now())


async def setup(bot: Bot) -> None:
    await bot.add_cog(Upkeep(bot))
