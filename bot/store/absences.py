"""Servers that removed the bot and channels that were deleted, and since when."""

from bot.store import erasure, offstage, servers
from bot.store.database import Session
from bot.store.servers import Standing


async def guilds(db: Session) -> set[str]:
    return {row[0] for row in await db.run("SELECT DISTINCT guild FROM tables WHERE guild != ''")}


async def set_removed(db: Session, guild: str, time: int | None) -> None:
    """Note the first time that the bot was found removed, or with None that it is back."""
    await db.run(
        "UPDATE tables SET removed = ?1 WHERE guild = ?2 AND (removed IS NULL) != (?1 IS NULL)",
        *(time, guild),
    )


async def note_member(db: Session, guild: str, time: int) -> None:
    was = await servers.standing(db, guild)
    await set_removed(db, guild, None)
    if was in (Standing.OUTSIDE, Standing.REMOVED):
        # Its channels refused reminders only because the bot was not there.
        ids = await db.run("SELECT id FROM tables WHERE guild = ?", guild)
        await db.run_many("DELETE FROM refusals WHERE table_id = ?", ids)
        await db.run("UPDATE tables SET wake = ? WHERE guild = ?", time, guild)
    if was is not Standing.MEMBER:
        await servers.set_standing(db, guild, Standing.MEMBER)


async def note_removed(db: Session, guild: str, time: int) -> None:
    await set_removed(db, guild, time)
    await servers.set_standing(db, guild, Standing.REMOVED)
    await _review(db, guild)


async def note_absent(db: Session, guild: str, time: int) -> None:
    """The bot is not in this server. That is a removal only if it was seen there before."""
    if await servers.standing(db, guild) is Standing.MEMBER:
        await note_removed(db, guild, time)
    else:
        await _review(db, guild)


async def _review(db: Session, guild: str) -> None:
    """Lift a server's marks, unless the bot was seen to be removed and nobody has played since.

    The first release also marked servers that the bot was never in, so a mark alone proves nothing.
    """
    tables = await db.run(
        "SELECT removed, (SELECT time FROM actions WHERE table_id = t.id AND interaction NOT NULL"
        " ORDER BY counter DESC LIMIT 1) FROM tables t WHERE guild = ?",
        guild,
    )
    in_use = any(removed is None or (played or 0) > removed for removed, played in tables)
    standing = await servers.standing(db, guild)
    if not tables:
        await servers.set_standing(db, guild, Standing.UNKNOWN)
    elif in_use or standing is not Standing.REMOVED:
        await set_removed(db, guild, None)
        if standing in (Standing.UNKNOWN, Standing.REMOVED):
            await servers.set_standing(db, guild, Standing.OUTSIDE)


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
    """Erase these places. Discard tables left with none, and servers gone since `time`."""
    marked = "SELECT DISTINCT guild FROM tables WHERE removed <= ?"
    for (guild,) in await db.run(marked, time):
        await _review(db, guild)  # in this transaction, so that no move can slip in between
    gone = await db.run(marked, time)
    for (guild,) in gone:
        await servers.set_standing(db, guild, Standing.UNKNOWN)
    await db.run_many("DELETE FROM away WHERE guild = ?", gone)
    await db.run_many("DELETE FROM places WHERE channel = ?", [(each,) for each in channels])
    if gone or channels:
        for (id,) in await db.run(
            "SELECT id FROM tables WHERE guild != ''"
            " AND (removed <= ? OR id NOT IN (SELECT table_id FROM places))",
            time,
        ):
            await offstage.discard(db, id)
        await erasure.mark(db)
