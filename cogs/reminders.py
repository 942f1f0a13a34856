"""Sending reminders."""

import logging

import discord
from discord.ext import tasks

from bot.client import Bot
from bot.service.reminders import MESSAGES_A_ROUND, Reminder
from bot.store.files import StoreError
from bot.text import hands, markup, replies
from cogs.ui import offers, reply
from cogs.ui.context import now
from cogs.ui.declare import Cog
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)
RETRY = 15 * 60


def _reply(reminder: Reminder) -> Reply:
    table = reminder.kept.table
    lines = ["**The story is waiting.**"]
    lines += (
        f"• {hands.awaiting(table, each.test)} · [jump](<{each.link}>)" for each in reminder.overdue
    )
    ending = [" ".join(map(markup.mention, reminder.people)), *replies.footer(table)]
    if any(each.wait.sent for each in reminder.overdue):
        ending[0] += " A narrator can act for them with these buttons, or `/cancel` the test."
    offered = offers.for_tests(reminder.kept, (each.test for each in reminder.overdue))
    return Reply(lines, offered, ending, reminder.people)


class Reminders(Cog):
    async def cog_load(self) -> None:
        self.rounds.start()

    async def cog_unload(self) -> None:
        self.rounds.cancel()

    @tasks.loop(minutes=1)
    async def rounds(self) -> None:
        # An error that left the loop would end reminders until the next restart.
        try:
            if self.bot.is_ready() and not self.bot.stopping:
                await self.remind()
        except StoreError as error:
            log.error("Reminders must wait for the database: %s", error)
        except Exception:
            log.exception("A round of reminders failed")

    async def remind(self) -> None:
        await self.service.play.save_posted()
        sent = 0
        for table in await self.service.reminders.awake(now()):
            if sent >= MESSAGES_A_ROUND or self.bot.stopping:
                break
            with self.bot.working():
                for reminder in await self.service.reminders.take_due(table, now()):
                    sent += 1
                    await self._send(reminder)

    async def _send(self, reminder: Reminder) -> None:
        channel = self.bot.get_partial_messageable(int(reminder.channel))
        try:
            await channel.send(**reply.message(_reply(reminder), extras=False))
        except reply.UNDELIVERED as error:
            log.warning("Channel %s did not take a reminder: %s", channel.id, reply.cause(error))
            if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404):
                await self.service.reminders.refused(reminder)
            else:
                await self.service.reminders.put_back(reminder, now() + RETRY)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Reminders(bot))
