"""Erasing a person, in pieces, so that play goes on meanwhile.

What finds their traces (their sheets, their place in `people`, their id on their actions) goes
last. So if it is cut short, asking again finishes it.
"""

import logging
from dataclasses import dataclass

from bot.rules.moves import cast
from bot.service.origin import Origin
from bot.service.play import Play
from bot.store import actions, drafts, erasure, reminders, tables
from bot.store.files import DamageError
from bot.store.tables import Kept

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Forgotten:
    tables: int
    unreadable: int  # those that had to be skipped


async def forget(play: Play, origin: Origin) -> Forgotten:
    person, unreadable = origin.person, 0
    async with play.database.session() as db:
        ids = await tables.touched_by(db, person)
    for id in ids:
        try:
            await _forget_at(play, id, origin)
        except DamageError as error:
            unreadable += 1
            log.error("Someone could not be forgotten at table %d: %s", id, error)
    async with play.database.session() as db:
        await reminders.erase_person(db, person)
        if erased := await drafts.erase_person(db, person) or bool(ids):
            await erasure.mark(db)
    if erased:
        await erasure.shred(play.database)
    return Forgotten(len(ids) - unreadable, unreadable)


def _played(kept: Kept, person: str) -> set[int]:
    return {each.id for each in kept.table.protagonists if each.player == person}


async def _forget_at(play: Play, id: int, origin: Origin) -> None:
    while not await _take_out(play, id, origin):
        pass
    await play.save_posted()  # or their messages' ids would be written back afterwards
    more = True
    while more:
        async with play.database.session() as db:
            more = await actions.disown(db, id, origin.person)
            await erasure.mark(db)


async def _take_out(play: Play, id: int, origin: Origin) -> bool:
    """Out of the state and the events. False if they gained a protagonist meanwhile."""
    person = origin.person
    async with play.database.reading() as db:
        was = await tables.get(db, id)
        if was is None:
            return True
        played = _played(was, person)
        others = {each.id for each in was.table.protagonists} - played
        theirs = played | (await actions.made_by(db, id, person) - others)
    for piece in actions.pieces(1, was.counter):
        async with play.database.session() as db:
            await actions.anonymise(db, id, person, theirs, *piece)
    async with play.database.session() as db:
        kept = await tables.get(db, id)
        if kept is None:
            return True
        played = _played(kept, person)
        if not played <= theirs:
            return False
        if played or person in kept.table.narrators:
            there = Origin(kept.guild, kept.channel, person, origin.time)
            await play.commit(db, kept, there, cast.forget, undoable=False)
        await actions.anonymise(db, id, person, theirs, was.counter + 1, actions.NEWEST)
        await actions.drop_undo(db, id)
        await tables.remove_person(db, id, person)
        await erasure.mark(db)
    return True
