"""The log of actions, and the states that undo returns to."""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec

from bot.rules import events as e
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.store import codec
from bot.store.database import Session
from bot.store.files import DamageError

NEWEST = 2**62
# So that no long log holds up play: the actions that are decoded or written at one go,
PIECE = 100
# and those that one query may search.
REACH = 1000
_COLUMNS = (
    "counter, actor, guild, channel, message, time, note, undone, events, room, report, note_at"
)
_SELECT = f"SELECT {_COLUMNS} FROM actions WHERE table_id = ?1"
_INSERT = (
    f"INSERT INTO actions (table_id, {_COLUMNS}, secret, involved, interaction, before)"
    f" VALUES ({'?, ' * 16} (SELECT state FROM tables WHERE id = ?1 AND ?))"
)
# An action with an event that meets a condition. The event is `value`.
_HAS = "EXISTS (SELECT 1 FROM json_each(events) WHERE {})".format
Row = tuple[object, ...]


def pieces(first: int, last: int) -> Iterator[tuple[int, int]]:
    """The first and last id of each piece of a stretch of log."""
    return ((start, min(start + PIECE - 1, last)) for start in range(first, last + 1, PIECE))


def entry_of(row: Any) -> Entry:
    id, actor, guild, channel, message, time, note, undone, events, *later = row
    try:
        happened = codec.load_events(events)
    except msgspec.DecodeError as error:
        raise DamageError(f"action {id} cannot be read") from error
    return Entry(id, actor, guild, channel, message, time, note, bool(undone), happened, *later)


def row_of(entry: Entry) -> Row:
    return (
        *(entry.id, entry.actor, entry.guild, entry.channel, entry.message, entry.time),
        *(entry.note, entry.undone, codec.dump_events(entry.events)),
        *(entry.room, entry.report, entry.note_at, e.is_secret(entry.events)),
        "".join(f" {who} " for who in e.protagonists_in(entry.events)),
    )


def append(db: Session, table: int, entry: Entry, interaction: str, *, undoable: bool) -> None:
    """Call it before saving the table: the state now in its row is kept as the state before."""
    db.queue(_INSERT, table, *row_of(entry), interaction or None, undoable)


async def append_rows(db: Session, table: int, rows: list[Row]) -> None:
    await db.run_many(_INSERT, [(table, *row, None, False) for row in rows])


async def set_messages(db: Session, posted: list[tuple[str, int, int]]) -> None:
    await db.run_many("UPDATE actions SET message = ? WHERE table_id = ? AND counter = ?", posted)


async def set_reports(db: Session, posted: list[tuple[str, int, int]]) -> None:
    await db.run_many("UPDATE actions SET report = ? WHERE table_id = ? AND counter = ?", posted)


async def get(db: Session, table: int, ids: Collection[int]) -> dict[int, Entry]:
    if not ids:
        return {}
    rows = await db.run(f"{_SELECT} AND counter IN ({', '.join('?' for _ in ids)})", table, *ids)
    return {row[0]: entry_of(row) for row in rows}


async def was_played_here(db: Session, table: int, id: int) -> bool:
    """An imported action's message belongs to the table that it was exported from."""
    return bool(
        await db.run(
            "SELECT 1 FROM actions WHERE table_id = ? AND counter = ? AND interaction NOT NULL",
            *(table, id),
        )
    )


async def newest(
    db: Session,
    table: int,
    count: int,
    before: int = NEWEST,
    who: int = 0,
    *,
    secrets: bool = False,
    after: int = 0,
) -> list[Entry]:
    rows = await db.run(
        f"{_SELECT} AND counter > ? AND counter < ? AND secret <= ? AND instr(involved, ?)"
        " AND events != '[]'"
        " ORDER BY counter DESC LIMIT ?",
        *(table, after, before, secrets, f" {who} " if who else "", count),
    )
    return [entry_of(row) for row in rows]


async def rows_between(db: Session, table: int, first: int, last: int) -> list[Row]:
    """Undecoded, so that a long log can be decoded outside the lock."""
    return await db.run(
        f"{_SELECT} AND counter BETWEEN ? AND ? ORDER BY counter", table, first, last
    )


async def oldest_test(db: Session, table: int, first: int, last: int) -> int:
    """The id of the oldest test in a stretch of log, or `NEWEST` if it has none."""
    ((id,),) = await db.run(
        "SELECT min(json_extract(value, '$.Tested.test.id')) FROM actions, json_each(events)"
        " WHERE table_id = ? AND counter BETWEEN ? AND ?",
        *(table, first, last),
    )
    return NEWEST if id is None else int(id)


async def last_about(db: Session, table: int, test: int, who: int) -> Entry | None:
    """It is looked for among the newest actions, and then among those just after the test began."""
    about = _HAS(
        "json_extract(value, '$.Tested.test.id', '$.Tested.test.who') = json_array(?2, ?3)"
    )
    for stretch in (
        "counter >= max(?2, (SELECT counter FROM tables WHERE id = ?1) - ?4)",
        "counter BETWEEN ?2 AND ?2 + ?4",
    ):
        if rows := await db.run(
            f"{_SELECT} AND {stretch} AND NOT undone AND instr(involved, ' ' || ?3 || ' ')"
            f" AND {about} ORDER BY counter DESC LIMIT 1",
            *(table, test, who, REACH),
        ):
            return entry_of(rows[0])
    return None


async def last_in(db: Session, table: int, channel: str, first: int, last: int) -> Entry | None:
    """The last that players saw happen in a channel, between two actions, if it is recent."""
    rows = await db.run(
        f"{_SELECT} AND counter BETWEEN ? AND ? AND channel = ? AND NOT secret"
        " ORDER BY counter DESC LIMIT 1",
        *(table, max(first, last - REACH), last, channel),
    )
    return entry_of(rows[0]) if rows else None


async def last_by(db: Session, table: int, person: str) -> int:
    ((last,),) = await db.run(
        "SELECT max(counter) FROM actions WHERE actor = ? AND table_id = ?", person, table
    )
    return int(last or 0)


async def was_revealed(db: Session, table: int, id: int) -> bool:
    return bool(
        await db.run(
            "SELECT 1 FROM actions INDEXED BY actions_revealing"
            " WHERE table_id = ?1 AND counter > ?2 AND NOT undone AND CASE WHEN json_valid(events)"
            " THEN json_extract(events, '$[0].Revealed.action') END IS NOT NULL"
            " AND json_extract(events, '$[0].Revealed.action') = ?2",
            *(table, id),
        )
    )


async def last_undoable(
    db: Session, table: int, *, secrets: bool = True
) -> tuple[Entry, Table] | None:
    rows = await db.run(
        f"SELECT {_COLUMNS}, before FROM actions INDEXED BY actions_to_undo"
        " WHERE table_id = ? AND before IS NOT NULL AND secret <= ? ORDER BY counter DESC LIMIT 1",
        *(table, secrets),
    )
    try:
        return (entry_of(rows[0][:-1]), codec.load_table(rows[0][-1])) if rows else None
    except msgspec.DecodeError as error:
        raise DamageError(f"the state before action {rows[0][0]} cannot be read") from error


async def mark_undone(db: Session, table: int, id: int) -> None:
    await db.run(
        "UPDATE actions SET undone = 1, before = NULL WHERE table_id = ? AND counter = ?", table, id
    )


async def made_by(db: Session, table: int, person: str) -> set[int]:
    """A join that was undone made a protagonist who is in the log and nowhere else."""
    joining = _HAS("json_type(value, '$.Joined') IS NOT NULL")
    joins = await db.run(f"{_SELECT} AND actor = ? AND {joining}", table, person)
    events = (event for row in joins for event in entry_of(row).events)
    return {event.who for event in events if isinstance(event, e.Joined)}


async def anonymise(
    db: Session, table: int, person: str, theirs: set[int], first: int, last: int
) -> None:
    """Take a person and their protagonists out of the events of a stretch of log."""
    about = "".join(f"instr(involved, ' {who:d} ') OR " for who in theirs)
    naming = _HAS(
        "?2 IN (json_extract(value, '$.NarratorChanged.person'),"
        " json_extract(value, '$.PlayerChanged.person'))"
    )
    rows = await db.run(
        f"{_SELECT} AND counter BETWEEN ?3 AND ?4 AND ({about}{naming})", table, person, first, last
    )
    changed = []
    for entry in map(entry_of, rows):
        events = tuple(e.anonymous(event, person, theirs) for event in entry.events)
        changed.append((codec.dump_events(events), table, entry.id))
    await db.run_many("UPDATE actions SET events = ? WHERE table_id = ? AND counter = ?", changed)


async def disown(db: Session, table: int, person: str) -> bool:
    """Take a person's id and notes off a piece of their actions. Say whether any are left."""
    theirs = "SELECT rowid FROM actions WHERE actor = ? AND table_id = ? LIMIT ?"
    await db.run(
        f"UPDATE actions SET actor = '', note = '', message = '' WHERE rowid IN ({theirs})",
        *(person, table, PIECE),
    )
    return bool(await db.run(theirs, person, table, 1))


async def drop_undo(db: Session, table: int) -> None:
    await db.run(
        "UPDATE actions INDEXED BY actions_to_undo SET before = NULL"
        " WHERE table_id = ? AND before IS NOT NULL",
        table,
    )


async def erase_person(db: Session, table: int, person: str, protagonists: set[int]) -> None:
    """Take a person out of a whole log at one go, and drop the undo history with their sheets."""
    await anonymise(db, table, person, protagonists | await made_by(db, table, person), 1, NEWEST)
    while await disown(db, table, person):
        pass
    await drop_undo(db, table)
