"""Exporting and importing a table, one piece of its log at a time."""

import asyncio
import codecs
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from bot.rules import ledger, moving, views
from bot.rules.errors import RuleError
from bot.rules.events import people_in
from bot.rules.moves import running
from bot.rules.moving import is_open
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import Seen, View, Viewer
from bot.service import their_tables
from bot.service.origin import (
    Origin,
    create_table,
    find_removable,
    home_for,
    require_removable,
    require_room_on_server,
    require_server,
)
from bot.service.play import Store
from bot.store import actions, exports, places, reminders, staging, tables
from bot.store.database import Session
from bot.store.export_writer import ExportWriter, Write
from bot.store.exports import Export
from bot.store.files import StoreError
from bot.store.reminders import Wait
from bot.store.tables import Kept

IMPORTS_A_PERSON = 20  # that stand at once, on all servers


class Transcript(Protocol):
    """What words a table's open play."""

    def add(self, entry: Seen, pools: ledger.Pools | None, *, with_note: bool) -> None: ...
    def take(self, oldest: int) -> str: ...
    def text(self) -> str: ...


NewTranscript = Callable[[View], Transcript]


class Transcriber:
    """Feeds a table's whole log to a transcript, as a player in no private room may read it."""

    def __init__(
        self, table: Table, home: str, new: NewTranscript, private: Collection[str] = ()
    ) -> None:
        """`home` is the table's own channel. The `private` ones keep even their earlier notes."""
        self.transcript = new(views.view(table, Viewer()))
        self._table, self._home, self._private = table, home, private
        self._pools: ledger.Pools | None = None

    def add(self, entries: Iterable[Entry]) -> None:
        for each in entries:
            if not each.undone:
                self._pools = ledger.after(self._pools, each.events)
            if seen := views.seen(self._table, each, Viewer()):
                with_note = is_open(each, self._home) or bool(each.note_at)
                with_note = with_note and each.channel not in self._private
                self.transcript.add(seen, self._pools, with_note=with_note)


async def table_to_export(store: Store, origin: Origin) -> View:
    """Return the narrator's table here, or else one of theirs whose channel was deleted."""
    if origin.guild and not await store.find(origin):
        async for kept in their_tables.ever_joined(store.database, origin, abandoned=True):
            if origin.person in kept.table.narrators:
                return kept.view()
    view = (await store.look(origin)).view()
    view.require_narrator(origin.person)
    return view


async def export_table(
    store: Store, id: int, data: Write, transcript: Write, new_transcript: NewTranscript
) -> None:
    """Write the table's JSON to `data` and its transcript to `transcript`, on another thread."""
    with suppress(StoreError):  # a full disk is just when an export is wanted
        await store.save_posted()
    async with store.database.snapshot() as db:
        kept = await tables.get(db, id)
        if kept is None:
            raise RuleError("That table has just been deleted or replaced.")
        await asyncio.to_thread(exports.require_importable, kept.table, kept.counter)
        writer = await asyncio.to_thread(ExportWriter, data, kept.table, kept.counter, kept.channel)
        links = (await places.links(db, id)).values()
        private = {each.channel for each in links if not each.is_open_to(kept.table.players)}
        transcriber = Transcriber(kept.table, kept.channel, new_transcript, private)

        def add(rows: list[actions.Row], oldest_to_come: int) -> None:
            entries = [store.linked(id, actions.entry_of(row)) for row in rows]
            writer.add(entries)
            writer.settle(oldest_to_come)
            transcriber.add(entries)
            transcript(transcriber.transcript.take(oldest_to_come).encode())

        # Both files show each test as it last stood, so it is held until it will not come up again.
        pieces = list(actions.pieces(1, kept.counter))
        oldest = [await actions.oldest_test(db, id, *piece) for piece in pieces]
        transcript(codecs.BOM_UTF8)
        for done, piece in enumerate(pieces, 1):
            rows = await actions.rows_between(db, id, *piece)
            await asyncio.to_thread(add, rows, min(oldest[done:], default=actions.NEWEST))

    def finish() -> None:
        writer.finish()
        transcript(transcriber.transcript.text().encode())

    await asyncio.to_thread(finish)


async def require_may_import(db: Session, origin: Origin) -> None:
    require_server(origin)
    await _require_room(db, origin, await find_removable(db, origin))


async def import_table(
    store: Store, origin: Origin, export: Export, replacing: int | None = None
) -> Kept:
    """Import a table, whole or not at all. It replaces one only if `replacing` is its counter."""
    id = 0
    try:
        async with store.database.session() as db:
            old = await _table_to_replace(db, origin, replacing)
            id = await staging.create(db, export.counter)
            store.database.importing.add(id)
        return await _fill_and_activate(store, origin, export, replacing, id, old)
    finally:
        store.database.importing.discard(id)
        await staging.clear(store.database)  # what it replaced, or else what it had written


async def _fill_and_activate(
    store: Store, origin: Origin, export: Export, replacing: int | None, id: int, old: Kept | None
) -> Kept:
    home = old.channel if old else home_for(origin)
    scene = home if origin.private else origin.channel  # what was in the open stays so
    relocated = export.channel != home
    people = set(export.table.people)

    def encode_piece(first: int, last: int) -> list[actions.Row]:
        entries = export.log[first - 1 : last]
        if relocated:
            entries = moving.move_notes(entries, export.channel, scene)
        people.update(*(people_in(entry.events) for entry in entries))
        return [actions.row_of(entry) for entry in entries]

    for piece in actions.pieces(1, export.counter):
        rows = await asyncio.to_thread(encode_piece, *piece)
        async with store.database.session() as db:
            await actions.append_rows(db, id, rows)
    table = moving.move_table(export.table, scene) if relocated else export.table
    async with store.database.session() as db:
        old = await _table_to_replace(db, origin, replacing)  # play went on meanwhile
        kept = await (tables.succeed(db, old, id) if old else create_table(db, origin, id=id))
        kept = replace(kept, table=table, counter=export.counter)
        tables.save(db, id, table, export.counter, origin.time)
        tables.add_people(db, id, people)
        await tables.note_import(db, id, origin.person)
        await reminders.put_waits(db, id, _restarted_waits(table, origin.time))
        if origin.person not in table.narrators:
            kept = (await store.commit(db, kept, origin, running.adopt, undoable=False)).kept
    return kept


async def _require_room(db: Session, origin: Origin, old: Kept | None) -> None:
    """Refuse an import past a server's limit or a person's. A table that it replaces is spare."""
    if old is None:
        await require_room_on_server(db, origin)
    if len(await tables.imported_by(db, origin.person) - {old and old.id}) >= IMPORTS_A_PERSON:
        raise RuleError(
            f"One person can have {IMPORTS_A_PERSON} imported tables, and you have that many. "
            "`/table delete` one of them first, or ask someone else to import this."
        )


async def _table_to_replace(db: Session, origin: Origin, replacing: int | None) -> Kept | None:
    """Return the table here, if any. Raise MovedOnError unless `replacing` is its counter."""
    old = None
    if replacing is not None or await find_removable(db, origin):
        old = await require_removable(db, origin, -1 if replacing is None else replacing)
    await _require_room(db, origin, old)
    return old


def _restarted_waits(table: Table, now: int) -> list[Wait]:
    """Return every wait started afresh, since the old messages belong to another table."""
    return [
        *(Wait(test.since, test.who, test.scene, 0, now) for test in table.awaited),
        *(Wait(each.finished or each.id, 0, each.scene, 0, now) for each in table.rounds),
    ]
