"""Servers that removed the bot and channels that were deleted, and since when."""

from bot.store import erasure
from bot.store.database import Session


async def guilds(db: Session) -> set[str]:
    return {row[0] for row in await db.run("SELECT DISTINCT guild FROM tables")}


async def set_removed(db: Session, guild: str, time: int | None) -> None:
    """Note the first time that the bot was found removed, or with None that it is back."""
    await db.run(
        "UPDATE tables SET removed = ?1 WHERE guild = ?2 AND (removed IS NULL) != (?1 IS NULL)",
        *(time, guild),
    )


async def channels(db: Session, guild: str) -> set[str]:
    """The channels that a server's tables stand on. A thread stands on its parent."""
    rows = await db.run(
        "SELECT coalesce(p.parent, p.channel) FROM tables t JOIN places p ON p.table_id = t.id"
        " WHERE t.guild = ? AND p.deleted IS NULL",
        guild,
    )
    return {row[0] for row in rows}


async def set_deleted(db: Session, channel: str, time: int) -> None:
    where = "WHERE ?1 IN (channel, parent) AND deleted IS NULL"
    if not await db.run(f"SELECT 1 FROM places {where}", channel):
        return
    await db.run(f"UPDATE places SET deleted = ?2 {where}", channel, time)
    # A table that is still played somewhere else moves there.
    await db.run(
        "UPDATE tables SET channel = coalesce("
        " (SELECT channel FROM places WHERE table_id = tables.id AND deleted IS NULL), channel)"
        " WHERE channel IN (SELECT channel FROM places WHERE ?1 IN (channel, parent))",
        channel,
    )


async def set_found(db: Session, channel: str) -> None:
    await db.run("UPDATE places SET deleted = NULL WHERE channel = ?", channel)


async def deleted_before(db: Session, time: int) -> list[str]:
    return [row[0] for row in await db.run("SELECT channel FROM places WHERE deleted <= ?", time)]


async def erase_before(db: Session, time: int, channels: list[str]) -> None:
    """Erase these places, tables left with none, and servers gone since `time`."""
    gone = await db.run("SELECT DISTINCT guild FROM tables WHERE removed <= ?", time)
    await db.run_many("DELETE FROM away WHERE guild = ?", gone)
    await db.run_many("DELETE FROM places WHERE channel = ?", [(each,) for each in channels])
    if gone or channels:
        await db.run(
            "DELETE FROM tables WHERE removed <= ? OR id NOT IN (SELECT table_id FROM places)", time
        )
        await erasure.mark(db)
