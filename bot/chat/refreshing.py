"""The one way to refresh: compare each live message with the table, and edit those that differ.

So no action need say which boards or calls it changes, and an edit that fails is still owed. A
table's edits are made by one task at a time, always from its latest state.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from functools import cache
from zlib import crc32

import discord

from bot.chat import sending
from bot.chat.bot import Bot
from bot.chat.members import Members
from bot.chat.responder import Responder
from bot.render import live_messages
from bot.render.message import Message
from bot.rules.views import View
from bot.store.files import StoreError
from bot.store.live_messages import Kind, LiveMessage
from bot.store.store import CommittedAction
from bot.store.viewed_actions import room_of_round, rooms_in_use, view_entries

log = logging.getLogger(__name__)

PAUSES = (0.2, 1, 3)  # seconds before each further try. After the last, the next action tries
MOST_STUCK = 20  # messages kept for a last edit in closed places, which may never open
_CLOSED = (50001, 50013, 50083, 160005)  # no access, no permission, archived, locked
Messages = dict[int, LiveMessage]


def _checksum(content: Message) -> int:
    """It is stored, so it is made of what Discord is sent, and not of how our classes print."""
    buttons = (f"{button.label} {button.press} {button.style:d}" for button in content.buttons)
    return crc32("\n".join([*content.lines, *content.ending, *buttons]).encode())


def is_newest(messages: Messages, live: LiveMessage) -> bool:
    rivals = (each for each in messages.values() if each.scene == live.scene and not each.deleted)
    return all(other.id <= live.id for other in rivals)


async def remember(bot: Bot, content: Message, id: int, *, is_true: bool = True) -> None:
    """Record a message that was just sent. Unless it `is_true`, the next refresh edits it."""
    view, live = content.at.view, content.at.live
    bot.refusing.discard(live.scene)  # a post opens an archived thread again
    with suppress(StoreError):  # then it only goes without its edits
        async with bot.store.live_messages.at(view.id) as messages:
            if live_messages.can_change(view, live, newest=True):
                messages[id] = replace(live, id=id, shown=_checksum(content) if is_true else 0)
            else:
                messages.pop(id, None)
        if view.rounds or live_messages.hands_off(content):
            await bot.store.save_posted()  # the rest can wait for the next batch


async def refresh_after(members: Members, committed: CommittedAction) -> None:
    """Most actions leave nothing live, and are spared reading the table again."""
    stored = committed.stored
    async with members.bot.store.live_messages.at(stored.id) as messages:
        if messages or stored.table.rounds or stored.table.calls:
            await refresh(members, stored.id)


async def refresh(members: Members, table: int) -> None:
    """Bring a table's messages up to date. If that is under way, have it go round once more."""
    bot, pauses = members.bot, list(PAUSES)
    is_under_way, bot.to_refresh[table] = table in bot.to_refresh, True
    if is_under_way:
        return
    try:
        async with bot.store.live_messages.at(table) as messages:
            while bot.to_refresh[table]:
                bot.to_refresh[table], failure = False, None
                for content in (await outdated(members, table, messages)).values():
                    try:
                        if await _update(members, messages, content):
                            bot.to_refresh[table] = True
                    except sending.UNDELIVERED as error:
                        failure = error
                if failure and pauses and not bot.stopping:
                    bot.to_refresh[table] = True
                    await asyncio.sleep(pauses.pop(0))
                elif failure:
                    _log_failure(table, failure)
    except StoreError as error:
        log.warning("Table %d's messages were not brought up to date: %s", table, error)
    finally:
        del bot.to_refresh[table]


async def outdated(members: Members, table: int, messages: Messages) -> dict[int, Message]:
    """Bring each message's record up to date, and return those that must be edited."""
    store = members.bot.store
    stored, entries = await store.with_live_entries(table)
    if stored is None:
        return {}

    @cache
    def as_seen_in(room: str) -> tuple[View, live_messages.Entries]:
        there = replace(stored, room=room)
        return there.view(), view_entries(there, entries.values())

    for room in rooms_in_use(stored):
        for found in live_messages.in_the_log(*as_seen_in(room)):
            if found.id not in messages:
                ours = await store.editable_entry(table, found.action)
                messages.setdefault(found.id, replace(found, deleted=not ours))
    wanted, stuck = {}, 0
    for id, live in sorted(messages.items(), reverse=True):
        if live.action > stored.counter:  # a later action posted it, and will see to it
            continue
        live = replace(live, room=live.room or room_of_round(stored, live.scene))
        (view, seen), newest = as_seen_in(live.room), is_newest(messages, live)
        live = messages[id] = live_messages.fresh(view, live, seen)
        content = live_messages.as_message(view, live, newest=newest)
        differs = _checksum(content) != live.shown and not live.deleted
        is_last = not live_messages.can_change(view, live, newest=newest)
        is_stuck = differs and is_last and _is_closed(members, live.scene)
        stuck += is_stuck
        if (is_last and not differs) or (is_stuck and stuck > MOST_STUCK):
            del messages[id]
        elif differs:
            wanted[id] = replace(content, keeps_files=not live.bare)
    return wanted


def _is_closed(members: Members, scene: str) -> bool:
    """Many refusals get a bot blocked, so a place that has refused is not asked again for now."""
    return scene in members.bot.refusing or members.cannot_see(scene)


async def write(
    members: Members, messages: Messages, content: Message, asker: Responder | None = None
) -> bool:
    """Edit a message, through its channel or as the answer to a press on it.

    Return False if it is being written already: an answer must not wait, and two edits could land
    in either order. Whoever is writing it refreshes afterwards.
    """
    bot, scene, id, shown = members.bot, content.at.scene, content.at.live.id, 0
    if id in bot.writing:
        return False
    try:
        with bot.holding(id):
            if asker:
                await asker.reply(content, in_place=True)
            else:
                await sending.edit(members, scene, id, content)
        shown = _checksum(content)
    finally:  # one that failed may have arrived all the same
        if live := messages.get(id):
            bare = live.bare and (content.keeps_files or not shown)
            messages[id] = replace(live, shown=shown, bare=bare)
    return True


async def _update(members: Members, messages: Messages, content: Message) -> bool:
    """Make one edit, and return whether it was tried. Only a fault that may pass is raised."""
    bot, view, live = members.bot, content.at.view, content.at.live
    if _is_closed(members, live.scene) or messages.get(live.id) != live:
        return False
    try:
        if not live.unwanted:
            return await write(members, messages, content)
        await sending.partial_message(members, live.scene, live.id).delete()
        live = replace(live, deleted=True)
    except discord.NotFound:
        if not await _replace_board(members, content):
            return False
        live = replace(live, deleted=True)
    except discord.HTTPException as error:
        if sending.may_pass(error):
            raise
        _log_failure(view.id, error)
        if error.code in _CLOSED:
            bot.refusing.add(live.scene)
            return True
        live = replace(live, shown=_checksum(content))  # Discord will never take this one
    if now := messages.get(live.id):
        messages[live.id] = replace(now, shown=live.shown, deleted=live.deleted)
    return True


async def _replace_board(members: Members, deleted: Message) -> bool:
    """Post a board again while its round lasts, with no ping. Return False if it is still owed."""
    view, live = deleted.at.view, deleted.at.live
    if live.kind is not Kind.BOARD or not view.round(live.subject):
        return True
    if members.lacks(live.scene):
        return False
    board = live_messages.as_message(view, live, newest=True)
    try:
        id = await sending.post(members, live.scene, replace(board, pings=(), key=f"{live.id}"))
    except sending.UNDELIVERED as error:
        if sending.may_pass(error):
            raise
        _log_failure(view.id, error)
        return False
    members.bot.store.posted(view.id, live.subject, message=id)
    await remember(members.bot, board, id)
    return True


def _log_failure(table: int, error: Exception) -> None:
    log.warning("An edit at table %d was given up for now: %s", table, sending.cause(error))
