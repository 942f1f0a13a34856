"""Whether a player looks at a hand before playing it. Undo cannot reach it."""

from bot.store.database import Session
from bot.store.origin import Origin


async def is_on(db: Session, origin: Origin) -> bool:
    off = "SELECT 1 FROM plays_at_once WHERE guild = ? AND person = ?"
    return not await db.run(off, origin.guild, origin.person)


async def switch(db: Session, origin: Origin, *, on: bool) -> None:
    """Set it for all the server's tables."""
    remove, add = (
        "DELETE FROM plays_at_once WHERE guild = ? AND person = ?",
        "REPLACE INTO plays_at_once VALUES (?, ?)",
    )
    await db.run(remove if on else add, origin.guild, origin.person)


async def erase_person(db: Session, person: str) -> bool:
    """Forget a person's choice. Return whether one was stored."""
    had = await db.run("SELECT 1 FROM plays_at_once WHERE person = ?", person)
    await db.run("DELETE FROM plays_at_once WHERE person = ?", person)
    return bool(had)
