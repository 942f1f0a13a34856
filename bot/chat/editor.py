"""Keeping live messages true: compare each with the table, and edit those that differ.

So no action need say which boards or calls it changes. A table's edits are made by one task at a
time, always from its latest state.
"""

import asyncio
import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from zlib import crc32

import discord

from bot.chat import sending
from bot.chat.bot import Bot
from bot.chat.members import Members
from bot.render import live_messages
from bot.render.reply import Reply
from bot.rules.views import View
from bot.store.files import StoreError
from bot.store.live_messages import LiveMessage
from bot.store.viewed_actions import room_of_round, rooms_in_use, view_entries

log = logging.getLogger(__name__)

PAUSES = (0.2, 1, 3)  # seconds before each further try. After the last, the next action tries
Messages = dict[int, LiveMessage]


def checksum(content: Reply) -> int:
    """It is stored, so it is made of what Discord is sent, and not of how our classes print."""
    buttons = (f"{button.label} {button.press} {button.style:d}" for button in content.buttons)
    return crc32("\n".join([*content.lines, *content.ending, *buttons]).encode())


def is_newest(messages: Mapping[int, LiveMessage], message: LiveMessage) -> bool:
    rivals = (
        other for other in messages.values() if other.scene == message.scene and not other.deleted
    )
    return all(other.id <= message.id for other in rivals)


def _is_passing(error: Exception) -> bool:
    return (
        not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429
    )


async def edit(members: Members, message: LiveMessage, content: Reply) -> None:
    """Edit a message through its channel. If its words were erased, only its buttons change."""
    parts = sending.edit(await sending.as_sent(content, members))
    posted = members.bot.get_partial_messageable(int(message.scene)).get_partial_message(message.id)
    await posted.edit(**(parts if message.lines else {"view": parts["view"]}))


@dataclass
class Editor:
    """Brings one table's live messages up to date. It needs no interaction."""

    members: Members
    table: int
    forbidden: set[str] = field(default_factory=set)  # the scenes that refused an edit

    @property
    def bot(self) -> Bot:
        return self.members.bot

    async def run(self) -> None:
        try:
            await self.bot.edits.run(self.table, self._edit_until_true)
        except StoreError as error:
            log.warning("Table %d's messages were not brought up to date: %s", self.table, error)

    async def fresh(self, messages: Messages) -> dict[int, Reply]:
        """Bring each message's record up to date, and return those that must be edited."""
        stored, entries = await self.bot.store.with_live_entries(self.table)
        if stored is None:
            return {}

        @cache
        def as_seen_in(room: str) -> tuple[View, live_messages.Entries]:
            there = replace(stored, room=room)
            return there.view(), view_entries(there, entries.values())

        for room in rooms_in_use(stored):
            await self._adopt(messages, live_messages.in_the_log(*as_seen_in(room)))
        wanted = {}
        # One that a later action posted is left to that action.
        for message in [
            message for message in messages.values() if message.action <= stored.counter
        ]:
            message = replace(message, room=message.room or room_of_round(stored, message.scene))
            (view, seen), newest = as_seen_in(message.room), is_newest(messages, message)
            message = messages[message.id] = live_messages.fresh(view, message, seen)
            content = live_messages.as_reply(view, message, newest=newest)
            if checksum(content) != message.shown and not message.deleted:
                wanted[message.id] = replace(content, keeps_files=not message.bare)
            elif not live_messages.can_change(view, message, newest=newest):
                del messages[message.id]
        return wanted

    async def _adopt(self, messages: Messages, logged: Iterable[LiveMessage]) -> None:
        for found in logged:
            if found.id not in messages:
                ours = await self.bot.store.editable_entry(self.table, found.action)
                messages.setdefault(found.id, replace(found, deleted=not ours))

    async def _edit_until_true(self) -> None:
        pauses = list(PAUSES)
        async with self.bot.store.live_messages.at(self.table) as messages:
            while wanted := await self._not_busy(messages):
                edits = (self._edit(messages, id, content) for id, content in wanted.items())
                if not (errors := list(filter(None, await asyncio.gather(*edits)))):
                    continue
                if not pauses or self.bot.stopping:
                    self._give_up(errors[0])
                    return
                await asyncio.sleep(pauses.pop(0))

    async def _not_busy(self, messages: Messages) -> dict[int, Reply]:
        """Whoever is writing a message runs the editor again afterwards."""
        wanted = await self.fresh(messages)
        return {id: content for id, content in wanted.items() if not self.bot.edits.is_busy(id)}

    async def _edit(self, messages: Messages, id: int, content: Reply) -> Exception | None:
        """Return the error, if it is one that may pass."""
        message, deleted = messages[id], False
        if self.bot.edits.is_busy(id):
            return None
        try:
            with self.bot.edits.holding(id):
                if not self.members.cannot_see(message.scene):
                    await edit(self.members, message, content)
        except sending.UNDELIVERED as error:
            if _is_passing(error):
                messages[id] = replace(messages[id], shown=0)  # it may have arrived
                return error
            self._give_up(error)
            deleted = isinstance(error, discord.NotFound)
            if isinstance(error, discord.Forbidden):
                self.forbidden.add(message.scene)
        # A refused edit counts as made, since many refusals get a bot blocked.
        bare = messages[id].bare and content.keeps_files  # it was rewritten meanwhile
        messages[id] = replace(messages[id], shown=checksum(content), deleted=deleted, bare=bare)
        return None

    def _give_up(self, error: Exception) -> None:
        log.warning("An edit at table %d was given up: %s", self.table, sending.cause(error))
