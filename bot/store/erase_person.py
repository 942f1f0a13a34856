"""Erasing a person, in pieces, so that play goes on meanwhile.

What we find their data by (their sheets, their row in `people`, their id on their actions) is
removed last. So if an erasure is interrupted, asking again finishes it.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.rules.events import protagonists_in
from bot.rules.moves import cast
from bot.store import actions, drafts, erasure, journal, look_first, notes, staging, tables, waits
from bot.store.files import DamageError, StoreError
from bot.store.live_messages import Kind
from bot.store.origin import Origin
from bot.store.store import CommittedAction, Store
from bot.store.tables import StoredTable

log = logging.getLogger(__name__)

Escape = Callable[[str], str]  # from a name to how messages spell it


@dataclass(frozen=True)
class ErasureResult:
    tables: int
    unreadable: int  # those that had to be skipped
    departures: Sequence[
        CommittedAction
    ] = ()  # the actions in which they left, which may finish a round
    failure: StoreError | None = None  # what cut it short


async def has_data_on(store: Store, person: str) -> bool:
    """Return whether any table, draft or journal may hold something of this person's."""
    async with store.database.session() as db:
        if await staging.leftovers(store.database, db):
            return True
        finders = (tables.touched_by, drafts.has_any, journal.tables_with)
        return any([await find(db, person) for find in finders])


async def erase(store: Store, origin: Origin, escape: Escape) -> ErasureResult:
    """Erase a person from every table of every server.

    A failure of the database is returned and not raised, since part may be done by then.
    """
    erased, unreadable, departures, failure = 0, 0, list[CommittedAction](), None
    try:
        await staging.delete_leftovers(store.database)  # nothing says who is in those logs
        async with store.database.session() as db:
            ids = await tables.touched_by(db, origin.person)
            only_quoted = await journal.tables_with(db, origin.person) - set(ids)
        for id in ids:
            try:
                await _erase_at_table(store, id, origin, departures, escape)
                erased += 1
            except DamageError as error:
                unreadable += 1
                log.error("Someone could not be forgotten at table %d: %s", id, error)
        await _erase_beside_tables(store, origin.person)
        erased += len(only_quoted)
    except StoreError as error:
        failure = error
        log.error("An erasure was cut short: %s", error)
    return ErasureResult(erased, unreadable, departures, failure)


async def _erase_beside_tables(store: Store, person: str) -> None:
    async with store.database.session() as db:
        erasers = (
            waits.erase_absences,
            waits.erase_orders,
            look_first.erase_person,
            drafts.erase_person,
            journal.erase_person,
        )
        if any([await erase_from(db, person) for erase_from in erasers]):
            await erasure.mark(db)
        is_due = await erasure.is_due(db)
    if is_due:
        await erasure.shred(store.database)


def _protagonists_of(stored: StoredTable, person: str) -> set[int]:
    return {
        protagonist.id for protagonist in stored.table.protagonists if protagonist.player == person
    }


async def _erase_at_table(
    store: Store, id: int, origin: Origin, departures: list[CommittedAction], escape: Escape
) -> None:
    async with store.database.session() as db:
        stored = await tables.get(db, id)
    await _erase_live_messages(store, stored, origin.person, escape)
    while not await _remove_from_state_and_events(store, id, origin, departures):
        pass
    await _erase_live_messages(store, stored, origin.person, escape)  # play went on meanwhile
    await store.save_posted()  # or their messages' ids would be written back afterwards
    more = True
    while more:
        async with store.database.session() as db:
            more = await actions.remove_actor(db, id, origin.person)
            await erasure.mark(db)


async def _erase_live_messages(
    store: Store, stored: StoredTable | None, person: str, escape: Escape
) -> None:
    """Stop storing the words of messages about a person. A narrator's notes may be on any."""
    if stored is None:
        return
    theirs = _protagonists_of(stored, person)
    traces = [
        person,
        *(escape(stored.table.protagonist(protagonist_id).name) for protagonist_id in theirs),
    ]
    async with store.live_messages.at(stored.id) as messages:
        async with store.database.session() as db:
            entries = await actions.get(
                db, stored.id, {message.action for message in messages.values()}
            )
        for id, message in messages.items():
            entry, words = entries.get(message.action), " ".join(message.words)
            is_unrelated = (
                message.kind is Kind.TEXT
                and entry is not None
                and entry.actor != person
                and not theirs.intersection(protagonists_in(entry.events))
                and not any(trace in words for trace in traces)
            )
            if not is_unrelated or not theirs or person in stored.table.narrators:
                messages[id] = replace(message, erased=True)
    await store.save_posted()


async def _remove_from_state_and_events(
    store: Store, id: int, origin: Origin, departures: list[CommittedAction]
) -> bool:
    """Return False if they gained a protagonist meanwhile, so that it must be done again."""
    person = origin.person
    async with store.database.snapshot() as db:
        snapshot = await tables.get(db, id)
        if snapshot is None:
            return True
        played = _protagonists_of(snapshot, person)
        others = {protagonist.id for protagonist in snapshot.table.protagonists} - played
        theirs = played | (await actions.protagonists_made_by(db, id, person) - others)
    for piece in actions.pieces(1, snapshot.counter):
        async with store.database.session() as db:
            await actions.anonymise(db, id, person, theirs, *piece)
    async with store.database.session() as db:
        await tables.remove_mentions(db, id, person)
        stored = await tables.get(db, id)
        if stored is None:
            return True
        played = _protagonists_of(stored, person)
        if not played <= theirs:
            return False
        if person in {*stored.table.people, *stored.table.callers}:
            at_table = Origin(stored.guild, stored.channel, person, origin.time)
            departures.append(await store.commit(db, stored, at_table, cast.forget, undoable=False))
        await actions.anonymise(db, id, person, theirs, snapshot.counter + 1, actions.NEWEST)
        await actions.drop_undo(db, id)
        await notes.erase_person(db, id, person, theirs)
        store.portraits.clear()
        await journal.remove_mentions(db, id, person)
        await tables.remove_person(db, id, person)
        await erasure.mark(db)
    return True
