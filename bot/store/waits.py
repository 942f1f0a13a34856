"""What undo must not rewind: reminders sent, who is away, and standing orders."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from bot.store.database import Session


@dataclass(frozen=True)
class Clock:
    """How far the reminders have got for one duty, or for all that share a round's.

    `since` is the action from which it runs, and `who` is 0 for a round's. `sent` counts the
    reminders, and `time` is that of the last one, or else of the action.
    """

    since: int
    who: int
    channel: str
    sent: int
    time: int


async def awake(db: Session, now: int, most: int) -> list[int]:
    """Return the tables that are due to be checked for reminders, the most overdue first."""
    rows = await db.run(
        "SELECT id FROM tables WHERE wake <= ? AND removed IS NULL ORDER BY wake LIMIT ?", now, most
    )
    return [id for (id,) in rows]


async def set_wake(db: Session, table: int, time: int | None) -> None:
    """Set when a table is next checked for reminders. None means never."""
    await db.run("UPDATE tables SET wake = ? WHERE id = ?", time, table)


async def clocks(db: Session, table: int, since: set[int]) -> dict[tuple[int, int], Clock]:
    """Return the stored clocks that run from these actions, by `since` and `who`."""
    rows = await db.run(
        "SELECT since, who, channel, sent, time FROM reminders"
        f" WHERE table_id = ? AND since IN ({', '.join('?' for _ in since)})",
        *(table, *since),
    )
    return {(row[0], row[1]): Clock(*row) for row in rows}


async def put_clocks(db: Session, table: int, clocks: Iterable[Clock]) -> None:
    await db.run_many(
        "REPLACE INTO reminders (table_id, since, who, channel, sent, time)"
        " SELECT id, ?2, ?3, ?4, ?5, ?6 FROM tables WHERE id = ?1",
        [(table, *astuple(clock)) for clock in clocks],
    )


async def refusals(db: Session, table: int) -> set[str]:
    """Return the channels in which Discord refused a table's reminder."""
    return {
        row[0] for row in await db.run("SELECT channel FROM refusals WHERE table_id = ?", table)
    }


async def add_refusal(db: Session, table: int, channel: str) -> None:
    await db.run("REPLACE INTO refusals SELECT id, ? FROM tables WHERE id = ?", channel, table)


async def clear_refusals(db: Session, table: int) -> None:
    """Let a table's channels be tried again. The waits that they held up were interrupted."""
    await db.run(
        "REPLACE INTO interruptions SELECT id, r.channel, counter"
        " FROM refusals r JOIN tables ON id = table_id WHERE id = ?",
        table,
    )
    await db.run("DELETE FROM refusals WHERE table_id = ?", table)


async def retry_refused(db: Session, guild: str, time: int) -> None:
    """Let a server's refused reminders be tried once more."""
    ids = await db.run(
        "SELECT DISTINCT id FROM refusals JOIN tables ON id = table_id WHERE guild = ?", guild
    )
    for (id,) in ids:
        await clear_refusals(db, id)
        await set_wake(db, id, time)


async def interrupt(db: Session, table: int | None) -> None:
    """Record that the waits so far, at one table or at all, did not run their proper course."""
    await db.run(
        "REPLACE INTO interruptions SELECT id, '', counter FROM tables"
        " WHERE id = coalesce(?, id) AND guild != ''",
        table,
    )


async def last_interrupted(db: Session, table: int, channel: str) -> int:
    """Return the last action that can have begun an interrupted wait in a channel, or 0."""
    ((action,),) = await db.run(
        "SELECT max(action) FROM interruptions WHERE table_id = ? AND channel IN ('', ?)",
        *(table, channel),
    )
    return int(action or 0)


async def away(db: Session, guild: str, table: int | None = None) -> set[str]:
    """Return who is away from a server, or was marked away at this table of it."""
    rows = await db.run(
        "SELECT person FROM away WHERE guild = ?"
        " UNION SELECT person FROM absent WHERE table_id = ?",
        *(guild, table),
    )
    return {row[0] for row in rows}


async def set_absent(db: Session, table: int, person: str) -> None:
    """Mark a person as away at one table."""
    await db.run("REPLACE INTO absent VALUES (?, ?)", table, person)


async def clear_absent(db: Session, table: int, person: str) -> None:
    await db.run("DELETE FROM absent WHERE table_id = ? AND person = ?", table, person)


async def end_absences(db: Session, guild: str, person: str) -> bool:
    """Mark a person as back at a server and all its tables. Return whether they were away."""
    at_tables = "absent WHERE person = ?2 AND table_id IN (SELECT id FROM tables WHERE guild = ?1)"
    was = await db.run(
        f"SELECT 1 FROM {at_tables} UNION SELECT 1 FROM away WHERE guild = ?1 AND person = ?2",
        *(guild, person),
    )
    await db.run(f"DELETE FROM {at_tables}", guild, person)
    await set_away(db, guild, person, away=False)
    return bool(was)


async def set_away(db: Session, guild: str, person: str, *, away: bool) -> None:
    add, remove = (
        "REPLACE INTO away VALUES (?, ?)",
        "DELETE FROM away WHERE guild = ? AND person = ?",
    )
    await db.run(add if away else remove, guild, person)


async def erase_absences(db: Session, person: str) -> bool:
    """Forget that a person is away. Return whether they were."""
    was = await db.run(
        "SELECT 1 FROM away WHERE person = ?1 UNION SELECT 1 FROM absent WHERE person = ?1", person
    )
    await db.run("DELETE FROM away WHERE person = ?", person)
    await db.run("DELETE FROM absent WHERE person = ?", person)
    return bool(was)


@dataclass(frozen=True)
class Run:
    """How many `times` in a row someone's orders were carried out, the last in this `action`."""

    times: int = 0
    action: int = 0


async def orders_on(db: Session, guild: str) -> dict[str, str]:
    """Return the orders of each person who has given any."""
    return dict(await db.run("SELECT person, late FROM orders WHERE guild = ?", guild))


async def put_orders(db: Session, guild: str, person: str, late: str | None) -> None:
    """Store a person's orders, or with None remove them."""
    if late is None:
        await db.run("DELETE FROM orders WHERE guild = ? AND person = ?", guild, person)
    else:
        await db.run("REPLACE INTO orders VALUES (?, ?, ?)", guild, person, late)
    await end_runs(db, guild, person)


async def run_of(db: Session, table: int, person: str) -> Run:
    rows = await db.run(
        "SELECT times, action FROM order_runs WHERE table_id = ? AND person = ?", table, person
    )
    return Run(*rows[0]) if rows else Run()


async def put_run(db: Session, table: int, person: str, run: Run) -> None:
    await db.run("REPLACE INTO order_runs VALUES (?, ?, ?, ?)", table, person, *astuple(run))


async def end_runs(db: Session, guild: str, person: str) -> None:
    """Count afresh at all a server's tables, since the person has been heard from."""
    await db.run(
        "DELETE FROM order_runs WHERE person = ?"
        " AND table_id IN (SELECT id FROM tables WHERE guild = ?)",
        *(person, guild),
    )


async def erase_orders(db: Session, person: str) -> bool:
    """Forget a person's orders. Return whether they had any."""
    had = await db.run(
        "SELECT 1 FROM orders WHERE person = ?1 UNION SELECT 1 FROM order_runs WHERE person = ?1",
        person,
    )
    await db.run("DELETE FROM orders WHERE person = ?", person)
    await db.run("DELETE FROM order_runs WHERE person = ?", person)
    return bool(had)
