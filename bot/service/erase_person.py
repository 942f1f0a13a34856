"""Erasing a person, in pieces, so that play goes on meanwhile.

What we find their data by (their sheets, their row in `people`, their id on their actions) is
removed last. So if an erasure is interrupted, asking again finishes it.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from bot.rules.moves import cast
from bot.service.origin import Origin
from bot.service.play import Done, Play
from bot.store import actions, drafts, erasure, reminders, tables
from bot.store.files import DamageError
from bot.store.tables import Kept

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ErasureResult:
    tables: int
    unreadable: int  # those that had to be skipped
    departures: Sequence[Done] = ()  # the actions in which they left, which may finish a round


async def erase(play: Play, origin: Origin) -> ErasureResult:
    person, unreadable, departures = origin.person, 0, list[Done]()
    async with play.database.session() as db:
        ids = await tables.touched_by(db, person)
    for id in ids:
        try:
            await _erase_at_table(play, id, origin, departures)
        except DamageError as error:
            unreadable += 1
            log.error("Someone could not be forgotten at table %d: %s", id, error)
    async with play.database.session() as db:
        await reminders.erase_person(db, person)
        if erased := await drafts.erase_person(db, person) or bool(ids):
            await erasure.mark(db)
    if erased:
        await erasure.shred(play.database)
    return ErasureResult(len(ids) - unreadable, unreadable, departures)


def _protagonists_of(kept: Kept, person: str) -> set[int]:
    return {each.id for each in kept.table.protagonists if each.player == person}


async def _erase_at_table(play: Play, id: int, origin: Origin, departures: list[Done]) -> None:
    while not await _remove_from_state_and_events(play, id, origin, departures):
        pass
    await play.live_messages.erase_words(id)
    await play.save_posted()  # or their messages' ids would be written back afterwards
    more = True
    while more:
        async with play.database.session() as db:
            more = await actions.remove_actor(db, id, origin.person)
            await erasure.mark(db)


async def _remove_from_state_and_events(
    play: Play, id: int, origin: Origin, departures: list[Done]
) -> bool:
    """Return False if they gained a protagonist meanwhile, so that it must be done again."""
    person = origin.person
    async with play.database.snapshot() as db:
        snapshot = await tables.get(db, id)
        if snapshot is None:
            return True
        played = _protagonists_of(snapshot, person)
        others = {each.id for each in snapshot.table.protagonists} - played
        theirs = played | (await actions.protagonists_made_by(db, id, person) - others)
    for piece in actions.pieces(1, snapshot.counter):
        async with play.database.session() as db:
            await actions.anonymise(db, id, person, theirs, *piece)
    async with play.database.session() as db:
        kept = await tables.get(db, id)
        if kept is None:
            return True
        played = _protagonists_of(kept, person)
        if not played <= theirs:
            return False
        if played or person in kept.table.narrators:
            at_table = Origin(kept.guild, kept.channel, person, origin.time)
            departures.append(await play.commit(db, kept, at_table, cast.forget, undoable=False))
        await actions.anonymise(db, id, person, theirs, snapshot.counter + 1, actions.NEWEST)
        await actions.drop_undo(db, id)
        await tables.remove_person(db, id, person)
        await erasure.mark(db)
    return True
