"""Sending reminders."""

import asyncio
import logging
from dataclasses import replace

import discord
from discord.ext import tasks

from bot.client import Bot
from bot.rules.hands import Stage
from bot.service.reminders import MESSAGES_A_ROUND, Reminder
from bot.store.files import DamageError, StoreError
from bot.text import boards, hands, markup
from cogs.ui import offers, reply
from cogs.ui.context import now
from cogs.ui.declare import Cog
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)
RETRY = 15 * 60
SKIP = 6 * 3600  # before another look at a table that could not be read
PATIENCE = 40  # seconds for one reminder, waits for rate limits included


def _reply(reminder: Reminder) -> Reply:
    rooms = [*(w.test.room for w in reminder.overdue), *(w.round.room for w in reminder.rounds)]
    kept = replace(reminder.kept, room=max(rooms))
    table, tests = kept.view(), [each.test for each in reminder.overdue]
    lines = ["**The story is waiting.**"]
    lines += (
        f"• {hands.awaiting(table, each.test)} · [jump](<{each.link}>)" for each in reminder.overdue
    )
    offered = []
    for each in reminder.rounds:
        round = each.round
        state = "is done" if round.finished else "is not done"
        lines += [
            f"**Round {round.number}** {state} · [jump](<{each.link}>)",
            *boards.results(table, round),
        ]
        offered += offers.for_round(kept, round)
        offered += offers.to_move_on(kept, round) if round.finished or each.wait.sent else []
        tests += (t for t in table.tests_in(round) if t.awaited and t.stage is Stage.OPEN)
    ending = [" ".join(map(markup.mention, reminder.people))]
    if any(wait.sent for wait in reminder.waits):
        ending[0] += " A narrator can act for them with these buttons, or `/cancel` the test."
    offered += offers.for_tests(kept, tests)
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
        """They are sent side by side, so that one which hangs holds up no other."""
        await self.service.play.save_posted()
        await self.service.drafts.erase_old(now())
        sending: list[asyncio.Task[None]] = []
        with self.bot.working():
            try:
                for table in await self.service.reminders.awake(now()):
                    if len(sending) >= MESSAGES_A_ROUND or self.bot.stopping:
                        break
                    sending += (asyncio.create_task(self._send(r)) for r in await self._due(table))
            finally:
                ends = await asyncio.gather(*sending, return_exceptions=True)
        for error in filter(None, ends):
            log.error("A reminder failed", exc_info=error)

    async def _due(self, table: int) -> list[Reminder]:
        try:
            return await self.service.reminders.take_due(table, now())
        except DamageError as error:
            log.error("Table %d gets no reminders: %s", table, error)
        except StoreError:
            raise
        except Exception:
            log.exception("Table %d gets no reminders", table)
        await self.service.reminders.postpone(table, now() + SKIP)
        return []

    async def _send(self, reminder: Reminder) -> None:
        channel = self.bot.get_partial_messageable(int(reminder.channel))
        try:
            async with asyncio.timeout(PATIENCE):
                if await self._is_linked(reminder):
                    await channel.send(**reply.message(_reply(reminder), extras=False))
        except reply.UNDELIVERED as error:
            log.warning("Channel %s did not take a reminder: %s", channel.id, reply.cause(error))
            if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404):
                await self.service.reminders.refused(reminder)
            else:
                await self.service.reminders.put_back(reminder, now() + RETRY)

    async def _is_linked(self, reminder: Reminder) -> bool:
        """A thread goes with its parent. We keep no parents, and an idle thread is not cached."""
        table, id = reminder.kept.id, int(reminder.channel)
        linked = await self.service.reminders.plays_at(table, reminder.channel)
        if linked is None:
            try:
                channel = self.bot.get_channel(id) or await self.bot.fetch_channel(id)
            except (discord.Forbidden, discord.NotFound):
                return True  # it cannot be written to either, which the send finds and records
            if isinstance(channel, discord.Thread):
                linked = await self.service.reminders.plays_at(table, str(channel.parent_id))
        return bool(linked)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Reminders(bot))
