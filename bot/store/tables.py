"""Each table's row, and the states that were used last."""

import logging
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from bot.rules.errors import RuleError
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import View, Viewer, view
from bot.store import actions, bounds, codec, erasure, places, staging
from bot.store.database import Session
from bot.store.files import DamageError
from bot.store.threads import in_thread

_MOST_TABLES = 128
_MOST_BYTES = 2**15  # of one state's JSON; decoded, it takes about five times as much
# Each table's last two states, since a read can be answered just ahead of a write.
_cache: dict[int, dict[bytes, Table]] = {}
# The last larger one, so that many requests at once for it share one copy.
_large: list[tuple[bytes, Table]] = []
_decoding = threading.Lock()

log = logging.getLogger(__name__)

_COLUMNS = "t.id, t.guild, t.channel, t.counter, CAST(t.state AS BLOB)"
_ABANDONED = "NOT EXISTS (SELECT 1 FROM places WHERE table_id = t.id AND deleted IS NULL)"


async def _load_state(id: int, state: bytes) -> Table:
    """Return the decoded state, from the cache if it is there."""
    if len(state) > _MOST_BYTES:  # on another thread, so that other tables play on
        return await in_thread(_load_large, state)
    table = _cache.get(id, {}).get(state)
    if table is None:
        table = codec.load_table(state)
        _remember(id, state, table)
    return table


def _load_large(state: bytes) -> Table:
    with _decoding:
        table = next((table for text, table in _large if text == state), None)
        if table is None:
            table = codec.load_table(state)
            _large[:] = [(state, table)]
        return table


def _dump_state(id: int, table: Table) -> bytes:
    """Return the state as JSON, and cache what loading that would give."""
    state = codec.encode_table(table)
    _remember(id, state, codec.filled_in(table))
    return state


def _remember(id: int, state: bytes, table: Table) -> None:
    previous = list(_cache.pop(id, {}).items())[-1:]
    if len(state) <= _MOST_BYTES:
        _cache[id] = dict([*previous, (state, table)])
    else:
        _large[:] = [(state, table)]
    if len(_cache) > _MOST_TABLES:
        del _cache[next(iter(_cache))]  # the one stored longest ago


@dataclass(frozen=True)
class StoredTable:
    """A table's row, and the room from which it was asked for."""

    id: int
    guild: str
    channel: str
    counter: int
    table: Table
    room: str = ""

    def viewer(self, person: str = "") -> Viewer:
        return Viewer(person, self.room)

    def view(self, person: str = "", scene: str = "") -> View:
        """Return the table as this person knows it here, or with no person as anyone here does."""
        viewer = Viewer(person, self.room, scene)
        return view(self.table, viewer, self.id, self.channel, self.counter)


class UnreadableError(DamageError):
    """A table's state cannot be read. `stored` is its row, with an empty table in place of that."""

    def __init__(self, stored: StoredTable, cause: Exception) -> None:
        super().__init__(f"table {stored.id}, of channel {stored.channel}, cannot be read: {cause}")
        self.stored = stored


async def _decode_row(row: Any) -> StoredTable:
    id, guild, channel, counter, state = row[:5]
    try:
        return StoredTable(id, guild, channel, counter, await _load_state(id, state))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UnreadableError(StoredTable(id, guild, channel, counter, Table()), error) from None


async def find(
    db: Session,
    guild: str,
    id: int | None,
    channel: str,
    parent: str | None,
    interaction: str,
    *,
    private: bool = False,
) -> tuple[StoredTable | None, bool]:
    """Return the table with this id or else at this place, and whether the interaction is a repeat.

    `private` says that the channel is a private thread.
    """
    rows = await db.run(
        f"SELECT {_COLUMNS}, EXISTS (SELECT 1 FROM actions WHERE interaction = ?5),"
        " p.channel, p.parent, p.private, p.cleared FROM tables t"
        " LEFT JOIN places p ON p.channel IN (?3, ?4) AND p.table_id = t.id"
        " AND (p.private OR p.channel != t.channel)"
        " WHERE t.guild = ?1 AND t.id = coalesce(?2,"
        " (SELECT table_id FROM places WHERE channel = ?3),"
        " (SELECT table_id FROM places WHERE channel = ?4))",
        *(guild, id, channel, parent, interaction),
    )
    if not rows:
        return None, False
    stored, repeat = await _decode_row(rows[0]), rows[0][5]
    links = (places.link_of(*row[6:]) for row in rows if row[6])
    closed = (link.channel for link in links if not link.is_open_to(stored.table.players))
    # A table's own thread holds all its players, so it is no secret from any of them.
    room = channel if private and channel != stored.channel else next(closed, "")
    return replace(stored, room=room) if room else stored, bool(repeat)


async def get(db: Session, id: int) -> StoredTable | None:
    rows = await db.run(f"SELECT {_COLUMNS} FROM tables t WHERE id = ? AND guild != ''", id)
    return await _decode_row(rows[0]) if rows else None


async def require(db: Session, id: int) -> StoredTable:
    if stored := await get(db, id):
        return stored
    raise RuleError("That table has just been deleted or replaced.")


async def exists(db: Session, id: int) -> bool:
    return bool(await db.run("SELECT 1 FROM tables WHERE id = ? AND guild != ''", id))


async def count_on(db: Session, guild: str) -> int:
    """Return how many tables a server has."""
    ((count,),) = await db.run("SELECT count(*) FROM tables WHERE guild = ?", guild)
    return int(count)


async def ever_joined_by(
    db: Session, guild: str, person: str, *, abandoned: bool = False
) -> list[int]:
    """Return the ids of a server's tables where a person has ever played or narrated.

    With `abandoned`, only those whose channels are all deleted; without it, only the others.
    """
    rows = await db.run(
        "SELECT t.id FROM people JOIN tables t ON t.id = table_id"
        f" WHERE person = ? AND guild = ? AND ({_ABANDONED}) = ? ORDER BY table_id",
        *(person, guild, abandoned),
    )
    return [id for (id,) in rows]


async def get_if_readable(db: Session, id: int) -> StoredTable | None:
    try:
        return await get(db, id)
    except UnreadableError as error:
        log.error("A table was skipped: %s", error)
        return None


async def imported_by(db: Session, person: str) -> set[int]:
    """Return the ids of the tables, on any server, that a person imported."""
    return {id for (id,) in await db.run("SELECT table_id FROM imports WHERE person = ?", person)}


async def note_import(db: Session, id: int, person: str) -> None:
    await db.run("INSERT INTO imports VALUES (?, ?)", id, person)


async def touched_by(db: Session, person: str) -> list[int]:
    """Return the ids of the tables, on any server, that hold anything of a person's."""
    # One step through the index for each table, and not one for each action.
    rows = await db.run(
        "WITH RECURSIVE acted(id) AS (SELECT 0 UNION ALL"
        " SELECT (SELECT min(table_id) FROM actions WHERE actor = ?1 AND table_id > id)"
        " FROM acted WHERE id NOT NULL)"
        " SELECT id FROM tables WHERE guild != '' AND (id IN"
        " (SELECT id FROM acted UNION SELECT table_id FROM people WHERE person = ?1)"
        " OR instr(state, ?2))",
        person,
        f'"caller":"{person}"',  # all that an erasure by version 1.1.0 could leave
    )
    return [id for (id,) in rows]


async def people_of(db: Session, id: int) -> set[str]:
    """Return everyone who has ever played or narrated at a table."""
    return {each for (each,) in await db.run("SELECT person FROM people WHERE table_id = ?", id)}


def add_people(db: Session, id: int, people: Iterable[str]) -> None:
    listed = codec.encoder.encode(list(people)).decode()
    db.queue("INSERT OR IGNORE INTO people SELECT value, ? FROM json_each(?)", id, listed)


async def remove_person(db: Session, id: int, person: str) -> None:
    for listed in ("people", "imports"):
        await db.run(f"DELETE FROM {listed} WHERE person = ? AND table_id = ?", person, id)
    await places.erase_person(db, id, person)


async def remove_mentions(db: Session, id: int, person: str) -> None:
    """Remove a person's id from the titles and names in a table's state."""
    # Two names that differ only in whom they mention must stay distinct.
    scrubbed = erasure.sql_without_mentions(
        "state", "?2", "'@someone-' || lower(hex(randomblob(2)))"
    )
    await db.run(f"UPDATE tables SET state = {scrubbed} WHERE id = ?1", id, person)


async def create(
    db: Session, guild: str, channel: str, parent: str | None, id: int = 0
) -> StoredTable:
    """Create a table in a channel, or with an `id` activate that staged table there."""
    id = id or await staging.create(db, 0)
    await staging.activate(db, id, guild, channel)
    await places.add(db, id, channel, parent)
    return StoredTable(id, guild, channel, 0, Table())


def _state_values(id: int, table: Table, state: bytes, counter: int, now: int) -> list[object]:
    """Return the values for `state`, `counter`, `wake` and `id`."""
    wake = now if (table.awaited or table.rounds) and table.settings.remind_after else None
    return [state.decode(), counter, wake, id]


def save(db: Session, id: int, table: Table, counter: int, now: int) -> None:
    db.queue(
        "UPDATE tables SET state = ?, counter = ?, wake = ? WHERE id = ?",
        *_state_values(id, table, _dump_state(id, table), counter, now),
    )


def record(
    db: Session,
    before: Table,
    after: StoredTable,
    entry: Entry,
    interaction: str,
    *,
    undoable: bool,
) -> None:
    """Log an action and save the table that it led to, in one statement."""
    state = _dump_state(after.id, after.table)
    bounds.require_room(before, after.table, state, entry.events)
    fillers = list(range(entry.id + 1, after.counter + 1))
    db.queue(
        f"INSERT INTO moves VALUES (?{', ?' * 21})",
        *_state_values(after.id, after.table, state, after.counter, entry.time),
        *(*actions.row_of(entry), interaction or None, undoable),
        *(codec.encoder.encode(x).decode() for x in (fillers, after.table.people - before.people)),
    )


async def succeed(db: Session, old: StoredTable, id: int = 0) -> StoredTable:
    """Discard a table, and return a new one in all its places. `id` names a staged one to use."""
    columns = "channel, parent, deleted, private"
    rows = await db.run(f"SELECT {columns} FROM places WHERE table_id = ?", old.id)
    await staging.discard(db, old.id)
    new = await create(db, old.guild, old.channel, None, id)
    await db.run_many(
        f"REPLACE INTO places ({columns}, table_id) VALUES (?, ?, ?, ?, ?)",
        [(*place, new.id) for place in rows],
    )
    return replace(new, room=old.room)
