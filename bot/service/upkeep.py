"""Housekeeping: erasing what has been gone for a month, daily backups, and the bot's own state."""

from collections.abc import Awaitable, Callable, Collection

from bot.store import absences, servers, staging
from bot.store.database import Database, Session

GRACE = 30 * 86400


async def guilds(db: Session) -> set[str]:
    """Return the servers that have tables, or that the bot was last seen in."""
    rows = await db.run("SELECT DISTINCT guild FROM tables WHERE guild != ''")
    return {guild for (guild,) in rows} | await servers.known(db)


async def record_present(
    db: Session, guild: str, channels: Collection[str] | None, now: int
) -> bool:
    """Record that the bot is in this server, which has these channels (None in an outage).

    Return whether the server is new: the bot was not in it, and nobody had played there.
    """
    was = await servers.membership(db, guild)
    await absences.record_member(db, guild, now)
    if channels is not None:
        for channel in await absences.channels(db, guild) - set(channels):
            await absences.set_deleted(db, channel, now)
    return was is servers.Membership.UNKNOWN


async def sweep(database: Database, now: int, exists: Callable[[str], Awaitable[bool]]) -> None:
    """Erase what has been gone for `GRACE`. That is final, so check each channel first."""
    async with database.session() as db:
        marked = await absences.deleted_before(db, now - GRACE)
    gone = [channel for channel in marked if not await exists(channel)]
    async with database.session() as db:
        for channel in set(marked) - set(gone):
            await absences.set_found(db, channel)
        await absences.erase_before(db, now - GRACE, gone)
    await staging.purge(database)  # every time, since a backup may have blocked an earlier attempt
