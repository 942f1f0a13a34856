"""Players' standing orders, and how many times in a row they have been carried out."""

from dataclasses import astuple, dataclass

from bot.store.database import Session


@dataclass(frozen=True)
class Run:
    """How many `times` in a row someone's orders were carried out, the last in this `action`."""

    times: int = 0
    action: int = 0


async def on_server(db: Session, guild: str) -> dict[str, str]:
    """Return the orders of each person who has given any."""
    return dict(await db.run("SELECT person, late FROM orders WHERE guild = ?", guild))


async def put(db: Session, guild: str, person: str, late: str | None) -> None:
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


async def erase_person(db: Session, person: str) -> bool:
    """Forget a person's orders. Return whether they had any."""
    had = await db.run(
        "SELECT 1 FROM orders WHERE person = ?1 UNION SELECT 1 FROM order_runs WHERE person = ?1",
        person,
    )
    await db.run("DELETE FROM orders WHERE person = ?", person)
    await db.run("DELETE FROM order_runs WHERE person = ?", person)
    return bool(had)
