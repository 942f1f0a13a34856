"""A key-value store for the bot's own state."""

from bot.store.database import Session


async def get(db: Session, key: str) -> str:
    rows = await db.run("SELECT value FROM meta WHERE key = ?", key)
    return str(rows[0][0]) if rows else ""


async def put(db: Session, key: str, value: str) -> None:
    await db.run("REPLACE INTO meta VALUES (?, ?)", key, value)


async def remove(db: Session, key: str) -> None:
    await db.run("DELETE FROM meta WHERE key = ?", key)


async def keys(db: Session, prefix: str) -> list[str]:
    return [key for (key,) in await db.run("SELECT key FROM meta WHERE instr(key, ?) = 1", prefix)]
