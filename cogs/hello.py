"""Saying hello on joining a server."""

import logging

import discord
from discord import ButtonStyle

from bot import permissions
from bot.client import Bot
from bot.text import help
from cogs.ui import reply
from cogs.ui.buttons import verbs
from cogs.ui.declare import Cog
from cogs.ui.members import Members
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)


def _where(guild: discord.Guild) -> discord.TextChannel | None:
    """Return the channel for arrivals, or else the first that the bot may write in."""
    needed = permissions.to_post_in(discord.ChannelType.text)
    channels = (guild.system_channel, *guild.text_channels) if guild.me else ()
    for_talk = (each for each in channels if each and not each.is_news())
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
        start = verbs.StartStory().button("Start a story here", style=ButtonStyle.primary)
        hello = Reply([help.HELLO], [start, verbs.OpenHelp().button("Help")])
        try:
            with self.bot.working():
                await reply.post(Members(self.bot), str(channel.id), hello)
        except reply.UNDELIVERED as error:
            log.warning("Server %d did not take a hello: %s", guild.id, reply.cause(error))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Hello(bot))
