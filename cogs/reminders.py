"""Sending reminders, carrying out standing orders in their place, and the buttons that skip."""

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

from bot.client import Bot
from bot.rules.moves import waits
from bot.service.orders import Late
from bot.service.reminders import MESSAGES_PER_CHECK, Reminder
from bot.service.views import table_view
from bot.store.files import DamageError, StoreError
from bot.text import events
from cogs.ui import delivery, reply
from cogs.ui.announce import announce, announce_unasked, narrate
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, now, origin
from cogs.ui.declare import Cog, handles
from cogs.ui.members import Members
from cogs.ui.present import live_messages, reminders
from cogs.ui.present.live_messages import Post

log = logging.getLogger(__name__)
T = TypeVar("T")
RETRY = 15 * 60
SKIP = 6 * 3600  # before another look at a table that could not be read
PATIENCE = 40  # seconds for one reminder, waits for rate limits included


class Place(Enum):
    """How a scene stands in which something waits."""

    OPEN = auto()
    CLOSED = auto()  # it is locked, or the bot cannot reach it
    UNLINKED = auto()


def _post(reminder: Reminder) -> Post:
    """One channel's waits are in the open, in its own private room, or in both."""
    rooms = [*(w.test.room for w in reminder.overdue), *(w.round.room for w in reminder.rounds)]
    view = table_view(replace(reminder.kept, room=max(rooms)))
    content = reminders.present(
        view, reminder.overdue, reminder.rounds, reminder.people, reminder.gone
    )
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
        if any(shard.is_closed() for shard in self.bot.shards.values()):
            return  # nobody can play, so this counts as being off
        await self.service.reminders.note_running(now())
        sending: list[asyncio.Task[None]] = []
        with self.bot.working():
            try:
                for table in await self.service.reminders.awake(now()):
                    if len(sending) >= MESSAGES_PER_CHECK or self.bot.stopping:
                        break
                    if late := await self._due(self.service.orders.due, table):
                        sending.append(asyncio.create_task(self._follow_orders(table, late)))
                    else:
                        due = await self._due(self.service.reminders.take_due, table)
                        sending += (asyncio.create_task(self._send(each)) for each in due)
            finally:
                results = await asyncio.gather(*sending, return_exceptions=True)
        for error in filter(None, results):
            log.error("A reminder failed", exc_info=error)

    async def _follow_orders(self, table: int, late: list[Late]) -> None:
        """Carry out the orders that are due, and then remind whoever is still waited on."""
        try:
            for each in late:
                with suppress(*reply.UNDELIVERED):
                    await self._carry_out(each)
        finally:
            for reminder in await self._due(self.service.reminders.take_due, table):
                await self._send(reminder)

    async def _carry_out(self, late: Late) -> None:
        members = Members(self.bot)
        async with asyncio.timeout(PATIENCE):
            place = await self._place(members, late.table, late.scene)
            is_gone = await members.is_out_of_reach(late.guild, late.scene, late.person)
            if is_gone or place is Place.UNLINKED:
                return
        if place is Place.CLOSED or members.lacks(late.scene):  # nobody would be told
            await self.service.reminders.closed(late.table, late.scene)
            return
        made = await self.service.orders.carry_out(late, now())
        away = made.marked_away
        # Being marked away is told on the last turn's message, which pings them already.
        notice = (
            events.word(away.kept.view(), events.in_brief(away.entry.events)[:1]) if away else []
        )
        async with asyncio.timeout(PATIENCE):
            for done in made.turns:
                await announce_unasked(self.bot, done, notice if done is made.turns[-1] else ())
            if away:
                await announce_unasked(self.bot, away, only_reports=True)

    async def _due(self, find: Callable[[int, int], Awaitable[list[T]]], table: int) -> list[T]:
        """Return what is due at a table. One that cannot be read is put off, and has nothing."""
        try:
            return await find(table, now())
        except DamageError as error:
            log.error("Table %d gets no reminders: %s", table, error)
        except StoreError:
            raise
        except Exception:
            log.exception("Table %d gets no reminders", table)
        await self.service.reminders.postpone(table, now() + SKIP)
        return []

    async def _send(self, reminder: Reminder) -> None:
        members, channel = Members(self.bot), reminder.channel
        try:
            async with asyncio.timeout(PATIENCE):
                place = await self._place(members, reminder.kept.id, channel)
                if place is Place.CLOSED:
                    await self.service.reminders.refused(reminder)
                if place is not Place.OPEN:
                    return
                post = _post(await self._without_leavers(members, reminder))
                sent = await reply.post(members, channel, post.reply, extras=False)
        except reply.UNDELIVERED as error:
            log.warning("Channel %s did not take a reminder: %s", channel, reply.cause(error))
            if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404):
                await self.service.reminders.refused(reminder)
            else:
                await self.service.reminders.put_back(reminder, now() + RETRY)
        else:
            await delivery.adopt(members, post, sent)

    async def _without_leavers(self, members: Members, reminder: Reminder) -> Reminder:
        players = reminder.kept.view().players.intersection(reminder.people)
        is_gone = partial(members.is_out_of_reach, reminder.kept.guild, reminder.channel)
        left = await asyncio.gather(*map(is_gone, players))
        gone = set(compress(players, left))
        return (
            await self.service.reminders.passing_over(reminder, gone, now()) if gone else reminder
        )

    async def _place(self, members: Members, table: int, scene: str) -> Place:
        """A thread goes with its parent. We keep no parents, and an idle thread is not cached."""
        try:
            channel = await members.fetch(scene)
        except (discord.Forbidden, discord.NotFound):
            return Place.CLOSED
        thread = channel if isinstance(channel, discord.Thread) else None
        parent = str(thread.parent_id) if thread else None
        if await self.service.reminders.table_at(scene, parent) != table:
            return Place.UNLINKED
        return Place.CLOSED if thread and thread.locked else Place.OPEN

    @Cog.listener()
    async def on_ready(self) -> None:
        """Whatever refused a reminder may have been put right while the bot was off."""
        with suppress(StoreError):
            await self.service.reminders.note_running(now())
            for guild in self.bot.guilds:
                await self.service.reminders.retry_refused(str(guild.id), now())

    @Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        reminders, thread = self.service.reminders, str(event.thread_id)
        with suppress(StoreError):
            if not event.data["thread_metadata"].get("locked"):
                await reminders.retry_refused(str(event.guild_id), now())
            elif table := await reminders.table_at(thread, str(event.parent_id)):
                await reminders.closed(table, thread)

    @Cog.listener("on_guild_channel_update")
    @Cog.listener("on_guild_role_update")
    @Cog.listener("on_member_update")
    @Cog.listener("on_thread_join")
    async def on_access_change(self, changed: Any, *_: object) -> None:
        """Any of these may be what lets the bot post where it was refused."""
        with suppress(StoreError):  # the next start tries again
            await self.service.reminders.retry_refused(str(changed.guild.id), now())

    @handles(verbs.Skip)
    async def press_skip(self, interaction: Interaction, verb: verbs.Skip) -> None:
        await narrate(interaction, lambda turn: waits.skip(turn, verb.who, verb.newest))

    @handles(verbs.MarkAway)
    async def press_mark_away(self, interaction: Interaction, verb: verbs.MarkAway) -> None:
        done = await self.service.play.change_player(
            origin(interaction), lambda turn: waits.mark_away(turn, verb.who, verb.newest)
        )
        await announce(interaction, done)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Reminders(bot))
