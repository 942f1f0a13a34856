"""Which servers the bot is in, and erasing the tables of servers and channels that have gone.

Its commands can be in a server without it.
"""

from collections.abc import Awaitable, Callable, Collection
from enum import StrEnum

from bot.store import database, erasure, staging, waits
from bot.store.database import Database, Session

_KEY_PREFIX = "server "

GRACE = 30 * 86400


class Membership(StrEnum):
    UNKNOWN = ""
    MEMBER = "member"
    OUTSIDE = "outside"  # not a member, but the server has tables that may still be in use
    REMOVED = "removed"  # it was a member and was removed, and nobody has played since


async def membership(db: Session, guild: str) -> Membership:
    return Membership(await database.get_meta(db, _KEY_PREFIX + guild))


async def set_membership(db: Session, guild: str, membership: Membership) -> None:
    if membership is Membership.UNKNOWN:
        await database.remove_meta(db, _KEY_PREFIX + guild)
    else:
        await database.put_meta(db, _KEY_PREFIX + guild, membership)


async def known(db: Session) -> set[str]:
    """Return the servers for which a membership is recorded."""
    return {key.removeprefix(_KEY_PREFIX) for key in await database.meta_keys(db, _KEY_PREFIX)}


async def set_removed(db: Session, guild: str, time: int | None) -> None:
    """Record when the bot was first found removed from a server. None clears the mark."""
    await db.run(
        "UPDATE tables SET removed = ?1 WHERE guild = ?2 AND (removed IS NULL) != (?1 IS NULL)",
        *(time, guild),
    )


async def record_member(db: Session, guild: str, time: int) -> None:
    """Record that the bot is in a server, and retry its reminders if it has just come back."""
    was = await membership(db, guild)
    await set_removed(db, guild, None)
    if was in (Membership.OUTSIDE, Membership.REMOVED):
        # Its channels refused reminders only because the bot was not there.
        await waits.retry_refused(db, guild, time)
    if was is not Membership.MEMBER:
        await set_membership(db, guild, Membership.MEMBER)


async def record_removed(db: Session, guild: str, time: int) -> None:
    await set_removed(db, guild, time)
    await set_membership(db, guild, Membership.REMOVED)
    await _clear_unproven_removal(db, guild)


async def record_absent(db: Session, guild: str, time: int) -> None:
    """Record that the bot is not in a server. It counts as removed only if it was a member."""
    if await membership(db, guild) is Membership.MEMBER:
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
    was = await membership(db, guild)
    if not tables:
        await set_membership(db, guild, Membership.UNKNOWN)
    elif in_use or was is not Membership.REMOVED:
        await set_removed(db, guild, None)
        if was in (Membership.UNKNOWN, Membership.REMOVED):
            await set_membership(db, guild, Membership.OUTSIDE)


async def _channels_in_use(db: Session, guild: str) -> set[str]:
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
        await set_membership(db, guild, Membership.UNKNOWN)
    await db.run_many("DELETE FROM away WHERE guild = ?", gone)
    await db.run_many("DELETE FROM orders WHERE guild = ?", gone)
    await db.run_many("DELETE FROM plays_at_once WHERE guild = ?", gone)
    await db.run_many("DELETE FROM places WHERE channel = ?", [(channel,) for channel in channels])
    if gone or channels:
        for (id,) in await db.run(
            "SELECT id FROM tables WHERE guild != ''"
            " AND (removed <= ? OR id NOT IN (SELECT table_id FROM places))",
            time,
        ):
            await staging.discard(db, id)
        await erasure.mark(db)


async def guilds(db: Session) -> set[str]:
    """Return the servers that have tables, or that the bot was last seen in."""
    rows = await db.run("SELECT DISTINCT guild FROM tables WHERE guild != ''")
    return {guild for (guild,) in rows} | await known(db)


async def record_present(
    db: Session, guild: str, channels: Collection[str] | None, now: int
) -> bool:
    """Record that the bot is in this server, which has these channels (None in an outage).

    Return whether the server is new: the bot was not in it, and nobody had played there.
    """
    was = await membership(db, guild)
    await record_member(db, guild, now)
    if channels is not None:
        for channel in await _channels_in_use(db, guild) - set(channels):
            await set_deleted(db, channel, now)
    return was is Membership.UNKNOWN


async def sweep(database: Database, now: int, exists: Callable[[str], Awaitable[bool]]) -> None:
    """Erase what has been gone for `GRACE`. That is final, so check each channel first."""
    async with database.session() as db:
        marked = await deleted_before(db, now - GRACE)
    gone = [channel for channel in marked if not await exists(channel)]
    async with database.session() as db:
        for channel in set(marked) - set(gone):
            await set_found(db, channel)
        await erase_before(db, now - GRACE, gone)
    await staging.purge(database)  # every time, since a backup may have blocked an earlier attempt
