"""Sending reminders."""

import asyncio
import logging
from dataclasses import replace
from typing import Any

import discord
from discord.ext import tasks

from bot.client import Bot
from bot.service.reminders import MESSAGES_PER_CHECK, Reminder
from bot.service.views import table_view
from bot.store.files import DamageError, StoreError
from cogs.ui import delivery, reply
from cogs.ui.context import now
from cogs.ui.declare import Cog
from cogs.ui.editor import Editor
from cogs.ui.members import Members
from cogs.ui.present import live_messages, reminders
from cogs.ui.present.live_messages import Post

log = logging.getLogger(__name__)
RETRY = 15 * 60
SKIP = 6 * 3600  # before another look at a table that could not be read
PATIENCE = 40  # seconds for one reminder, waits for rate limits included


def _post(reminder: Reminder) -> Post:
    """One channel's waits are in the open, in its own private room, or in both."""
    rooms = [*(w.test.room for w in reminder.overdue), *(w.round.room for w in reminder.rounds)]
    view = table_view(replace(reminder.kept, room=max(rooms)))
    content = reminders.present(view, reminder.overdue, reminder.rounds, reminder.people)
    return live_messages.post(view, content, reminder.channel, reminder.kept.counter)


class Reminders(Cog):
    async def cog_load(self) -> None:
        self.every_minute.start()

    async def cog_unload(self) -> None:
        self.every_minute.cancel()

    @tasks.loop(minutes=1)
    async def every_minute(self) -> None:
        # An error that left the loop would end reminders until the next restart.
        try:
            if self.bot.is_ready() and not self.bot.stopping:
                await self.remind()
        except StoreError as error:
            log.error("Reminders must wait for the database: %s", error)
        except Exception:
            log.exception("A check for reminders failed")

    async def remind(self) -> None:
        """Send what is due, side by side, so that one which hangs holds up no other."""
        await self.service.play.save_posted()
        self.service.play.live_messages.drop_idle()
        await self.service.drafts.erase_old(now())
        sending: list[asyncio.Task[None]] = []
        with self.bot.working():
            try:
                for table in await self.service.reminders.awake(now()):
                    if len(sending) >= MESSAGES_PER_CHECK or self.bot.stopping:
                        break
                    sending += (asyncio.create_task(self._send(r)) for r in await self._due(table))
            finally:
                results = await asyncio.gather(*sending, return_exceptions=True)
        for error in filter(None, results):
            log.error("A reminder failed", exc_info=error)

    async def _due(self, table: int) -> list[Reminder]:
        """Return a table's due reminders. One that cannot be read is put off, and has none."""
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
        post, members, channel = _post(reminder), Members(self.bot), reminder.channel
        try:
            async with asyncio.timeout(PATIENCE):
                if not await self._is_linked(reminder):
                    return
                sent = await reply.post(members, channel, post.reply, extras=False)
        except reply.UNDELIVERED as error:
            log.warning("Channel %s did not take a reminder: %s", channel, reply.cause(error))
            if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404):
                await self.service.reminders.refused(reminder)
            else:
                await self.service.reminders.put_back(reminder, now() + RETRY)
        else:
            await delivery.remember(self.bot, post, sent)
            await Editor(members, reminder.kept.id).run()

    async def _is_linked(self, reminder: Reminder) -> bool:
        """Return whether the channel still plays at its table.

        A thread goes with its parent. We keep no parents, and an idle thread is not cached.
        """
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

    # Kept only for code written against version 1.0.0.

    @property
    def rounds(self) -> "tasks.Loop[Any]":
        return self.every_minute


async def setup(bot: Bot) -> None:
    await bot.add_cog(Reminders(bot))
