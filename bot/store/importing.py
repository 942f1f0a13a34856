"""Importing a table, one piece of its log at a time."""

from dataclasses import replace

from bot.rules import duties, moving
from bot.rules.errors import RuleError
from bot.rules.events import people_in
from bot.rules.moves import running
from bot.rules.table import Table
from bot.store import actions, journal, notes, staging, tables, untold, waits
from bot.store.database import Session
from bot.store.import_file import Export
from bot.store.origin import (
    Origin,
    create_table,
    find_removable,
    home_for,
    require_removable,
    require_room_on_server,
    require_server,
)
from bot.store.store import Store
from bot.store.tables import StoredTable
from bot.store.threads import in_thread
from bot.store.waits import Clock

IMPORTS_A_PERSON = 20  # that stand at once, on all servers


async def require_may_import(db: Session, origin: Origin) -> None:
    require_server(origin)
    await _require_room(db, origin, await find_removable(db, origin))


async def import_table(
    store: Store, origin: Origin, export: Export, replacing: int | None = None
) -> StoredTable:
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
    store: Store,
    origin: Origin,
    export: Export,
    replacing: int | None,
    id: int,
    old: StoredTable | None,
) -> StoredTable:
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
        rows = await in_thread(encode_piece, *piece)
        async with store.database.session() as db:
            await actions.append_rows(db, id, rows)
    for start in range(0, len(export.journal), actions.PIECE):
        await store.run(journal.put_imported, id, export.journal[start : start + actions.PIECE])
    for owner, kept in export.notes.items():
        await store.run(notes.put, id, owner, kept)
    table = moving.move_table(export.table, scene) if relocated else export.table
    async with store.database.session() as db:
        old = await _table_to_replace(db, origin, replacing)  # play went on meanwhile
        stored = await (tables.succeed(db, old, id) if old else create_table(db, origin, id=id))
        stored = replace(stored, table=table, counter=export.counter)
        tables.save(db, id, table, export.counter, origin.time)
        tables.add_people(db, id, people)
        await tables.note_import(db, id, origin.person)
        await waits.put_clocks(db, id, _restarted_clocks(table, origin.time))
        if origin.person not in table.narrators:
            stored = (await store.commit(db, stored, origin, running.adopt, undoable=False)).stored
            await untold.remove(db, [(id, stored.counter)])  # the table's status is posted instead
    return stored


async def _require_room(db: Session, origin: Origin, old: StoredTable | None) -> None:
    """Refuse an import past a server's limit or a person's. A table that it replaces is spare."""
    if old is None:
        await require_room_on_server(db, origin)
    if len(await tables.imported_by(db, origin.person) - {old and old.id}) >= IMPORTS_A_PERSON:
        raise RuleError(
            f"One person can have {IMPORTS_A_PERSON} imported tables, and you have that many. "
            "`/table delete` one of them first, or ask someone else to import this."
        )


async def _table_to_replace(
    db: Session, origin: Origin, replacing: int | None
) -> StoredTable | None:
    """Return the table here, if any. Raise MovedOnError unless `replacing` is its counter."""
    old = None
    if replacing is not None or await find_removable(db, origin):
        old = await require_removable(db, origin, -1 if replacing is None else replacing)
    await _require_room(db, origin, old)
    return old


def _restarted_clocks(table: Table, now: int) -> list[Clock]:
    """Return every clock started afresh, since the old messages belong to another table."""
    return [
        *(Clock(duty.since, duty.who, duty.scene, 0, now) for duty in duties.at_table(table)),
        *(Clock(round.id, 0, round.scene, 0, now) for round in table.rounds),
    ]
