"""Housekeeping: erasing what has been gone for a month, daily backups, and the bot's own state."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Collection
from datetime import UTC, datetime
from pathlib import Path

from bot.store import absences, backups, erasure, meta, servers, staging
from bot.store.database import Database

GRACE = 30 * 86400


class Upkeep:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._backup_lock = asyncio.Lock()
        self._series = ""

    async def guilds(self) -> set[str]:
        """Return the servers that have tables, or that the bot was last seen in."""
        async with self._database.session() as db:
            return await absences.guilds(db) | await servers.known(db)

    async def removed_from(self, guild: str, now: int) -> None:
        async with self._database.session() as db:
            await absences.record_removed(db, guild, now)

    async def absent_from(self, guild: str, now: int) -> None:
        """Record that the bot is not in this server, and may never have been."""
        async with self._database.session() as db:
            await absences.record_absent(db, guild, now)

    async def present_in(self, guild: str, channels: Collection[str] | None, now: int) -> bool:
        """Record that the bot is in this server, which has these channels (None in an outage).

        Return whether the server is new: the bot was not in it, and nobody had played there.
        """
        async with self._database.session() as db:
            was = await servers.membership(db, guild)
            await absences.record_member(db, guild, now)
            if channels is not None:
                for channel in await absences.channels(db, guild) - set(channels):
                    await absences.set_deleted(db, channel, now)
        return was is servers.Membership.UNKNOWN

    async def channel_deleted(self, channel: str, now: int) -> None:
        async with self._database.session() as db:
            await absences.set_deleted(db, channel, now)

    async def sweep(self, now: int, exists: Callable[[str], Awaitable[bool]]) -> None:
        """Erase what has been gone for `GRACE`. That is final, so check each channel first."""
        async with self._database.session() as db:
            marked = await absences.deleted_before(db, now - GRACE)
        gone = [channel for channel in marked if not await exists(channel)]
        async with self._database.session() as db:
            for channel in set(marked) - set(gone):
                await absences.set_found(db, channel)
            await absences.erase_before(db, now - GRACE, gone)
        # Every time, since a running backup may have blocked an earlier attempt.
        await staging.clear(self._database)
        await erasure.shred(self._database)

    async def note_opening(self) -> None:
        """Have the database, and so each backup of it, say which it is, how old, and where."""
        self._series = await self.recall("backups") or secrets.token_hex(4)
        async with self._database.session() as db:
            await meta.put(db, "backups", self._series)
            await meta.put(db, "openings", str(int(await meta.get(db, "openings") or 0) + 1))
            await meta.put(db, "location", str(self._database.path))

    async def back_up(self, folder: Path, now: int, *, refresh: bool = False) -> Path | None:
        """Make today's backup and return its path, or None if it is left as it was."""
        today = datetime.fromtimestamp(now, UTC).date()
        async with self._backup_lock:
            return await asyncio.to_thread(
                backups.keep_daily,
                self._database.path,
                folder,
                self._series,
                today,
                refresh=refresh,
            )

    async def recall(self, key: str) -> str:
        """Return what `remember` stored under a key, or "" if nothing."""
        async with self._database.session() as db:
            return await meta.get(db, key)

    async def remember(self, key: str, value: str) -> None:
        async with self._database.session() as db:
            await meta.put(db, key, value)
