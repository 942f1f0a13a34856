"""Sending reminders as they fall due, and carrying out standing orders in their place."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import compress
from typing import Any, TypeVar

import discord
from discord.ext import tasks

from bot.chat import publishing, sending
from bot.chat.bot import now
from bot.chat.commands import Cog
from bot.chat.members import Members
from bot.chat.sending import PATIENCE
from bot.render import live_messages
from bot.store import drafts, places, schedule, standing_orders, waits
from bot.store.files import DamageError, StoreError
from bot.store.schedule import Reminder
from bot.store.standing_orders import DueOrders
from bot.store.store import Store
from cogs.waiting import text

log = logging.getLogger(__name__)
T = TypeVar("T")
# The most that one periodic check handles.
TABLES_PER_CHECK = 500
MESSAGES_PER_CHECK = 30  # so that a long outage ends in a trickle
SKIP = 6 * 3600  # before another look at a table that could not be read


class Place(Enum):
    """How a scene stands in which something waits."""

    OPEN = auto()
    CLOSED = auto()  # it is locked, or the bot cannot reach it
    UNLINKED = auto()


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
        await self.store.save_posted()
        self.store.live_messages.drop_idle()
        await self.store.run(drafts.erase_old, now())
        if any(shard.is_closed() for shard in self.bot.shards.values()):
            return  # nobody can play, so this counts as being off
        await self.store.run(schedule.note_running, now())
        sending: list[asyncio.Task[None]] = []
        with self.bot.working():
            untold = asyncio.create_task(publishing.catch_up(self.bot))
            try:
                for table_id in await self.store.run(waits.awake, now(), TABLES_PER_CHECK):
                    if len(sending) >= MESSAGES_PER_CHECK or self.bot.stopping:
                        break
                    if late := await self._due(standing_orders.due, table_id):
                        sending.append(asyncio.create_task(self._follow_orders(table_id, late)))
                    else:
                        due = await self._due(schedule.due, table_id)
                        sending += (asyncio.create_task(self._send(reminder)) for reminder in due)
            finally:
                results = await asyncio.gather(untold, *sending, return_exceptions=True)
        for error in filter(None, results):
            log.error("A reminder or a late post failed", exc_info=error)

    async def _follow_orders(self, table_id: int, late: list[DueOrders]) -> None:
        """Carry out the orders that are due, and then remind whoever is still waited on."""
        try:
            for due in late:
                with suppress(*sending.UNDELIVERED):
                    await self._carry_out(due)
        finally:
            for reminder in await self._due(schedule.due, table_id):
                await self._send(reminder)

    async def _carry_out(self, late: DueOrders) -> None:
        members = Members(self.bot)
        async with asyncio.timeout(PATIENCE):
            place = await self._place(members, late.table_id, late.scene)
            is_gone = await members.is_out_of_reach(late.guild, late.scene, late.person)
            if is_gone or place is Place.UNLINKED:
                return
        if place is Place.CLOSED or members.lacks(late.scene):  # nobody would be told
            await self.store.run(waits.add_refusal, late.table_id, late.scene)
            return
        made = await standing_orders.carry_out(self.store, late, now())
        async with asyncio.timeout(PATIENCE):
            for committed in filter(None, (*made.turns, made.marked_away)):
                await publishing.tell(members, committed)

    async def _due(
        self, find: Callable[[Store, int, int], Awaitable[list[T]]], table_id: int
    ) -> list[T]:
        """Return what is due at a table. One that cannot be read is put off, and has nothing."""
        try:
            return await find(self.store, table_id, now())
        except DamageError as error:
            log.error("Table %d gets no reminders: %s", table_id, error)
        except StoreError:
            raise
        except Exception:
            log.exception("Table %d gets no reminders", table_id)
        await self.store.run(waits.set_wake, table_id, now() + SKIP)
        return []

    async def _send(self, reminder: Reminder) -> None:
        """One that fails for now is sent at the next check, while Discord still knows its nonce."""
        members, table_id, channel = Members(self.bot), reminder.view.id, reminder.channel
        try:
            async with asyncio.timeout(PATIENCE):
                place = await self._place(members, table_id, channel)
                if place is Place.OPEN:
                    reminder = await self._without_leavers(members, reminder)
            mark_sent = partial(self.store.run, schedule.mark_sent, reminder, now())
            if place is Place.OPEN:
                content = live_messages.post(reminder.view, text.reminder(reminder), channel)
                content = replace(content, key=f"{table_id} {reminder.key}")
                await publishing.send(members, content, when_sent=mark_sent)
            elif place is Place.UNLINKED:
                await mark_sent()
        except sending.UNDELIVERED as error:
            log.warning("Channel %s did not take a reminder: %s", channel, sending.cause(error))
            place = Place.OPEN if sending.may_pass(error) else Place.CLOSED
        if place is Place.CLOSED:
            await self.store.run(waits.add_refusal, table_id, channel)

    async def _without_leavers(self, members: Members, reminder: Reminder) -> Reminder:
        players = reminder.view.players.intersection(reminder.people)
        is_gone = partial(members.is_out_of_reach, reminder.guild, reminder.channel)
        left = await asyncio.gather(*map(is_gone, players))
        return schedule.passing_over(reminder, frozenset(compress(players, left)))

    async def _place(self, members: Members, table_id: int, scene: str) -> Place:
        try:
            channel = await members.fetch(scene)
        except (discord.Forbidden, discord.NotFound):
            return Place.CLOSED
        if not await members.plays_at(scene, table_id):
            return Place.UNLINKED
        is_locked = isinstance(channel, discord.Thread) and channel.locked
        return Place.CLOSED if is_locked else Place.OPEN

    @Cog.listener()
    async def on_ready(self) -> None:
        """Post what a crash held back. Whatever refused a reminder may have been put right too."""
        with suppress(StoreError), self.bot.working():
            await self.store.run(schedule.note_running, now())
            for guild in self.bot.guilds:
                await self.store.run(waits.retry_refused, str(guild.id), now())
            await publishing.catch_up(self.bot)

    @Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        thread = str(event.thread_id)
        with suppress(StoreError):
            if not event.data["thread_metadata"].get("locked"):
                await self.store.run(waits.retry_refused, str(event.guild_id), now())
            elif table_id := await self.store.run(places.table_for, thread, str(event.parent_id)):
                await self.store.run(waits.add_refusal, table_id, thread)

    @Cog.listener("on_guild_channel_update")
    @Cog.listener("on_guild_role_update")
    @Cog.listener("on_member_update")
    @Cog.listener("on_thread_join")
    async def on_access_change(self, changed: Any, *_: object) -> None:
        """Any of these may be what lets the bot post where it was refused."""
        with suppress(StoreError):  # the next start tries again
            await self.store.run(waits.retry_refused, str(changed.guild.id), now())
