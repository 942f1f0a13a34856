"""Servers that removed the bot and channels that were deleted, and since when."""

from bot.store import erasure, reminders, servers, staging
from bot.store.database import Session
from bot.store.servers import Membership


async def set_removed(db: Session, guild: str, time: int | None) -> None:
    """Record when the bot was first found removed from a server. None clears the mark."""
    await db.run(
        "UPDATE tables SET removed = ?1 WHERE guild = ?2 AND (removed IS NULL) != (?1 IS NULL)",
        *(time, guild),
    )


async def record_member(db: Session, guild: str, time: int) -> None:
    """Record that the bot is in a server, and retry its reminders if it has just come back."""
    was = await servers.membership(db, guild)
    await set_removed(db, guild, None)
    if was in (Membership.OUTSIDE, Membership.REMOVED):
        # Its channels refused reminders only because the bot was not there.
        await reminders.retry_refused(db, guild, time)
    if was is not Membership.MEMBER:
        await servers.set_membership(db, guild, Membership.MEMBER)


async def record_removed(db: Session, guild: str, time: int) -> None:
    await set_removed(db, guild, time)
    await servers.set_membership(db, guild, Membership.REMOVED)
    await _clear_unproven_removal(db, guild)


async def record_absent(db: Session, guild: str, time: int) -> None:
    """Record that the bot is not in a server. It counts as removed only if it was a member."""
    if await servers.membership(db, guild) is Membership.MEMBER:
        await record_removed(db, guild, time)
    else:
        await _clear_unproven_removal(db, guild)


async def _clear_unproven_removal(db: Session, guild: str) -> None:
    """Clear a server's removal marks, unless we saw the removal and nobody has played since.

    The first release also marked servers that the bot was never in, so a mark alone proves nothing.
    """
    tables = await db.run(
        "SELECT removed, (SELECT time FROM actions WHERE table_id = t.id AND interaction NOT NULL"
        " ORDER BY counter DESC LIMIT 1) FROM tables t WHERE guild = ?",
        guild,
    )
    in_use = any(removed is None or (played or 0) > removed for removed, played in tables)
    membership = await servers.membership(db, guild)
    if not tables:
        await servers.set_membership(db, guild, Membership.UNKNOWN)
    elif in_use or membership is not Membership.REMOVED:
        await set_removed(db, guild, None)
        if membership in (Membership.UNKNOWN, Membership.REMOVED):
            await servers.set_membership(db, guild, Membership.OUTSIDE)


async def channels(db: Session, guild: str) -> set[str]:
    """Return the channels that a server's tables depend on. For a thread, that is its parent."""
    rows = await db.run(
        "SELECT coalesce(p.parent, p.channel) FROM tables t JOIN places p ON p.table_id = t.id"
        " WHERE t.guild = ? AND p.deleted IS NULL",
        guild,
    )
    return {row[0] for row in rows}


async def set_deleted(db: Session, channel: str, time: int) -> None:
    """Mark a channel and its threads as deleted."""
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
    """Clear the mark on a channel that was thought to be deleted."""
    await db.run("UPDATE places SET deleted = NULL WHERE channel = ?", channel)


async def deleted_before(db: Session, time: int) -> list[str]:
    """Return the channels that were marked as deleted by this time."""
    return [row[0] for row in await db.run("SELECT channel FROM places WHERE deleted <= ?", time)]


async def erase_before(db: Session, time: int, channels: list[str]) -> None:
    """Erase these channels. Discard tables left with none, and those of servers left by `time`."""
    marked = "SELECT DISTINCT guild FROM tables WHERE removed <= ?"
    for (guild,) in await db.run(marked, time):
        # In this transaction, so that no move can slip in between.
        await _clear_unproven_removal(db, guild)
    gone = await db.run(marked, time)
    for (guild,) in gone:
        await servers.set_membership(db, guild, Membership.UNKNOWN)
    await db.run_many("DELETE FROM away WHERE guild = ?", gone)
    await db.run_many("DELETE FROM orders WHERE guild = ?", gone)
    await db.run_many("DELETE FROM places WHERE channel = ?", [(each,) for each in channels])
    if gone or channels:
        for (id,) in await db.run(
            "SELECT id FROM tables WHERE guild != ''"
            " AND (removed <= ? OR id NOT IN (SELECT table_id FROM places))",
            time,
        ):
            await staging.discard(db, id)
        await erasure.mark(db)
