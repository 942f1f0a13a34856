"""Tables, and the places where each is played."""

from dataclasses import dataclass
from typing import Any

from bot.rules.table import Table
from bot.store import codec, erasure
from bot.store.database import Session

_COLUMNS = "t.id, t.guild, t.channel, t.counter, t.state"
_ABANDONED = "NOT EXISTS (SELECT 1 FROM places WHERE table_id = t.id AND deleted IS NULL)"


@dataclass(frozen=True)
class Kept:
    """A table's row."""

    id: int
    guild: str
    channel: str
    counter: int
    table: Table


def _kept(row: Any) -> Kept:
    return Kept(row[0], row[1], row[2], row[3], codec.load_table(row[4]))


async def find(
    db: Session, guild: str, id: int | None, channel: str, parent: str | None, interaction: str
) -> tuple[Kept | None, bool]:
    """The table with this id or else at this place, and whether the interaction was applied."""
    rows = await db.run(
        f"SELECT {_COLUMNS}, EXISTS (SELECT 1 FROM actions WHERE interaction = ?5)"
        " FROM tables t WHERE t.guild = ?1 AND t.id = coalesce(?2,"
        " (SELECT table_id FROM places WHERE channel = ?3),"
        " (SELECT table_id FROM places WHERE channel = ?4))",
        *(guild, id, channel, parent, interaction),
    )
    return (_kept(rows[0]), bool(rows[0][5])) if rows else (None, False)


async def get(db: Session, id: int) -> Kept | None:
    rows = await db.run(f"SELECT {_COLUMNS} FROM tables t WHERE id = ?", id)
    return _kept(rows[0]) if rows else None


async def of_person(db: Session, guild: str, person: str, *, abandoned: bool = False) -> list[Kept]:
    """A server's tables where someone plays or narrates; or those whose channels are gone."""
    rows = await db.run(
        f"SELECT {_COLUMNS} FROM tables t WHERE guild = ? AND instr(state, ?)"
        f" AND ({_ABANDONED}) = ?",
        *(guild, f'"{person}"', abandoned),
    )
    found = map(_kept, rows)
    return [
        kept for kept in found if person in kept.table.narrators or kept.table.played_by(person)
    ]


async def touched_by(db: Session, person: str) -> list[int]:
    rows = await db.run(
        "SELECT id FROM tables WHERE instr(state, ?2) UNION"
        " SELECT table_id FROM actions WHERE actor = ?1 OR instr(events, ?2)",
        *(person, f'"{person}"'),
    )
    return [id for (id,) in rows]


async def create(db: Session, guild: str, channel: str, parent: str | None) -> Kept:
    state = codec.dump_table(Table())
    await db.run(
        "INSERT INTO tables (guild, channel, state) VALUES (?, ?, ?)", guild, channel, state
    )
    ((id,),) = await db.run("SELECT last_insert_rowid()")
    await link(db, id, channel, parent)
    return Kept(id, guild, channel, 0, Table())


def save(db: Session, id: int, table: Table, counter: int, now: int) -> None:
    wake = now if table.awaited and table.settings.remind_after else None
    db.queue(
        "UPDATE tables SET state = ?, counter = ?, wake = ? WHERE id = ?",
        *(codec.dump_table(table), counter, wake, id),
    )


async def delete(db: Session, id: int) -> None:
    await db.run("DELETE FROM tables WHERE id = ?", id)
    await erasure.mark(db)


async def succeed(db: Session, old: Kept) -> Kept:
    """A new, empty table in all the places of an old one, which is deleted."""
    places = await db.run("SELECT channel, parent, deleted FROM places WHERE table_id = ?", old.id)
    await delete(db, old.id)
    new = await create(db, old.guild, old.channel, None)
    await db.run_many(
        "REPLACE INTO places (channel, parent, deleted, table_id) VALUES (?, ?, ?, ?)",
        [(*place, new.id) for place in places],
    )
    return new


async def table_at(db: Session, channel: str) -> int | None:
    rows = await db.run("SELECT table_id FROM places WHERE channel = ?", channel)
    return rows[0][0] if rows else None


async def link(db: Session, id: int, channel: str, parent: str | None) -> None:
    await db.run(
        "INSERT INTO places (channel, parent, table_id) VALUES (?, ?, ?)", channel, parent, id
    )


async def unlink(db: Session, channel: str) -> None:
    await db.run("DELETE FROM places WHERE channel = ?", channel)
