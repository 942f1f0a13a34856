"""Erasing a person, in pieces, so that play goes on meanwhile.

What we find their data by (their sheets, their row in `people`, their id on their actions) is
removed last. So if an erasure is interrupted, asking again finishes it.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.rules.events import protagonists_in
from bot.rules.moves import cast
from bot.service.live_messages import Kind
from bot.service.origin import Origin
from bot.service.play import Done, Play
from bot.store import actions, drafts, erasure, orders, reminders, staging, tables
from bot.store.files import DamageError, StoreError
from bot.store.tables import Kept
from bot.text import markup

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ErasureResult:
    tables: int
    unreadable: int  # those that had to be skipped
    departures: Sequence[Done] = ()  # the actions in which they left, which may finish a round
    failure: StoreError | None = None  # what cut it short


async def erase(play: Play, origin: Origin) -> ErasureResult:
    """A failure of the database is returned and not raised, since part may be done by then."""
    erased, unreadable, departures, failure = 0, 0, list[Done](), None
    try:
        await staging.delete_leftovers(play.database)  # nothing says who is in those logs
        async with play.database.session() as db:
            ids = await tables.touched_by(db, origin.person)
        for id in ids:
            try:
                await _erase_at_table(play, id, origin, departures)
                erased += 1
            except DamageError as error:
                unreadable += 1
                log.error("Someone could not be forgotten at table %d: %s", id, error)
        await _erase_beside_tables(play, origin.person)
    except StoreError as error:
        failure = error
        log.error("An erasure was cut short: %s", error)
    return ErasureResult(erased, unreadable, departures, failure)


async def _erase_beside_tables(play: Play, person: str) -> None:
    async with play.database.session() as db:
        if any([await each.erase_person(db, person) for each in (reminders, orders, drafts)]):
            await erasure.mark(db)
        is_due = await erasure.is_due(db)
    if is_due:
        await erasure.shred(play.database)


def _protagonists_of(kept: Kept, person: str) -> set[int]:
    return {each.id for each in kept.table.protagonists if each.player == person}


async def _erase_at_table(play: Play, id: int, origin: Origin, departures: list[Done]) -> None:
    async with play.database.session() as db:
        kept = await tables.get(db, id)
    await _erase_live_messages(play, kept, origin.person)
    while not await _remove_from_state_and_events(play, id, origin, departures):
        pass
    await _erase_live_messages(play, kept, origin.person)  # play went on meanwhile
    await play.save_posted()  # or their messages' ids would be written back afterwards
    more = True
    while more:
        async with play.database.session() as db:
            more = await actions.remove_actor(db, id, origin.person)
            await erasure.mark(db)


async def _erase_live_messages(play: Play, kept: Kept | None, person: str) -> None:
    """Stop storing the words of messages about a person. A narrator's notes may be on any."""
    if kept is None:
        return
    theirs = _protagonists_of(kept, person)
    traces = [person, *(markup.name(kept.table, who) for who in theirs)]
    async with play.live_messages.at(kept.id) as messages:
        async with play.database.session() as db:
            entries = await actions.get(db, kept.id, {each.action for each in messages.values()})
        for id, message in messages.items():
            entry, words = entries.get(message.action), " ".join(message.words)
            is_unrelated = (
                message.kind is Kind.TEXT
                and entry is not None
                and entry.actor != person
                and not theirs.intersection(protagonists_in(entry.events))
                and not any(trace in words for trace in traces)
            )
            if not is_unrelated or not theirs or person in kept.table.narrators:
                messages[id] = replace(message, erased=True)
    await play.live_messages.save()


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
        await tables.remove_mentions(db, id, person)
        kept = await tables.get(db, id)
        if kept is None:
            return True
        played = _protagonists_of(kept, person)
        if not played <= theirs:
            return False
        if person in {*kept.table.people, *kept.table.callers}:
            at_table = Origin(kept.guild, kept.channel, person, origin.time)
            departures.append(await play.commit(db, kept, at_table, cast.forget, undoable=False))
        await actions.anonymise(db, id, person, theirs, snapshot.counter + 1, actions.NEWEST)
        await actions.drop_undo(db, id)
        await tables.remove_person(db, id, person)
        await erasure.mark(db)
    return True
