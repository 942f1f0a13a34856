"""The log of actions, and the states that undo returns to."""

from collections.abc import Collection
from typing import Any

from bot.rules import events as e
from bot.rules.table import Table
from bot.store import codec
from bot.store.database import Session
from bot.text.log import Entry

NEWEST = 2**62
_COLUMNS = "counter, actor, guild, channel, message, time, note, undone, events"
_SELECT = f"SELECT {_COLUMNS} FROM actions WHERE table_id = ?1"
_INSERT = (
    f"INSERT INTO actions (table_id, {_COLUMNS}, secret, involved, interaction, before)"
    " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,"
    " (SELECT state FROM tables WHERE id = ?1 AND ?14))"
)
Row = tuple[object, ...]


def entry_of(row: Any) -> Entry:
    id, actor, guild, channel, message, time, note, undone, events = row
    return Entry(
        id, actor, guild, channel, message, time, note, bool(undone), codec.load_events(events)
    )


def row_of(entry: Entry) -> Row:
    return (
        *(entry.id, entry.actor, entry.guild, entry.channel, entry.message, entry.time),
        *(entry.note, entry.undone, codec.dump_events(entry.events), e.is_secret(entry.events)),
        "".join(f" {who} " for who in e.protagonists_in(entry.events)),
    )


def append(db: Session, table: int, entry: Entry, interaction: str, *, undoable: bool) -> None:
    """Call it before saving the table: the state now in its row is kept as the state before."""
    db.queue(_INSERT, table, *row_of(entry), interaction or None, undoable)


async def append_rows(db: Session, table: int, rows: list[Row]) -> None:
    await db.run_many(_INSERT, [(table, *row, None, False) for row in rows])


async def set_messages(db: Session, posted: list[tuple[str, int, int]]) -> None:
    await db.run_many("UPDATE actions SET message = ? WHERE table_id = ? AND counter = ?", posted)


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
) -> list[Entry]:
    rows = await db.run(
        f"{_SELECT} AND counter < ? AND secret <= ? AND instr(involved, ?)"
        " ORDER BY counter DESC LIMIT ?",
        *(table, before, secrets, f" {who} " if who else "", count),
    )
    return [entry_of(row) for row in rows]


async def rows_between(db: Session, table: int, first: int, last: int) -> list[Row]:
    """Undecoded, so that a long log can be decoded outside the lock."""
    return await db.run(
        f"{_SELECT} AND counter BETWEEN ? AND ? ORDER BY counter", table, first, last
    )


async def last_about(db: Session, table: int, test: int, who: int) -> Entry | None:
    rows = await db.run(
        f"{_SELECT} AND counter >= ? AND NOT undone AND instr(events, ?)"
        " ORDER BY counter DESC LIMIT 1",
        *(table, test, f'"test":{{"id":{test},"who":{who},'),
    )
    return entry_of(rows[0]) if rows else None


async def last_undoable(db: Session, table: int) -> tuple[Entry, Table] | None:
    rows = await db.run(
        f"SELECT {_COLUMNS}, before FROM actions INDEXED BY actions_to_undo"
        " WHERE table_id = ? AND before IS NOT NULL ORDER BY counter DESC LIMIT 1",
        table,
    )
    return (entry_of(rows[0][:-1]), codec.load_table(rows[0][-1])) if rows else None


async def mark_undone(db: Session, table: int, id: int) -> None:
    await db.run(
        "UPDATE actions SET undone = 1, before = NULL WHERE table_id = ? AND counter = ?", table, id
    )


async def erase_person(db: Session, table: int, person: str, protagonists: set[int]) -> None:
    """Take a person out of the log. The undo history goes whole, since it holds their sheets."""
    # A join that was undone made a protagonist who is in the log and nowhere else.
    joins = await db.run(
        f"{_SELECT} AND actor = ? AND instr(events, '{{\"Joined\":')", table, person
    )
    joined = (event for row in joins for event in entry_of(row).events)
    theirs = protagonists | {event.who for event in joined if isinstance(event, e.Joined)}
    about = "".join(f" OR instr(involved, ' {who:d} ')" for who in theirs)
    rows = await db.run(f"{_SELECT} AND (instr(events, ?){about})", table, f'"{person}"')
    await db.run_many(
        "UPDATE actions SET events = ? WHERE table_id = ? AND counter = ?",
        [
            (
                codec.dump_events(tuple(e.anonymous(x, person, theirs) for x in each.events)),
                table,
                each.id,
            )
            for each in map(entry_of, rows)
        ],
    )
    await db.run(
        "UPDATE actions SET actor = '', note = '', message = '' WHERE table_id = ? AND actor = ?",
        *(table, person),
    )
    await db.run(
        "UPDATE actions SET before = NULL WHERE table_id = ? AND before IS NOT NULL", table
    )
