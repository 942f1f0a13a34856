"""Housekeeping: erasing what has been gone for a month, and the bot's own notes."""

from collections.abc import Awaitable, Callable, Collection

from bot.store import absences, erasure, meta
from bot.store.database import Database

GRACE = 30 * 86400


class Upkeep:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def guilds(self) -> set[str]:
        async with self._database.session() as db:
            return await absences.guilds(db)

    async def removed_from(self, guild: str, now: int) -> None:
        async with self._database.session() as db:
            await absences.set_removed(db, guild, now)

    async def present_in(self, guild: str, channels: Collection[str] | None, now: int) -> None:
        """The bot is in this server, which has these channels (None during an outage)."""
        async with self._database.session() as db:
            await absences.set_removed(db, guild, None)
            if channels is not None:
                for channel in await absences.channels(db, guild) - set(channels):
                    await absences.set_deleted(db, channel, now)

    async def channel_deleted(self, channel: str, now: int) -> None:
        async with self._database.session() as db:
            await absences.set_deleted(db, channel, now)

    async def sweep(self, now: int, exists: Callable[[str], Awaitable[bool]]) -> None:
        """Erase what is past its grace. Each channel is asked after first: erasing is for good."""
        async with self._database.session() as db:
            doubted = await absences.deleted_before(db, now - GRACE)
        gone = [channel for channel in doubted if not await exists(channel)]
        async with self._database.session() as db:
            for channel in set(doubted) - set(gone):
                await absences.set_found(db, channel)
            await absences.erase_before(db, now - GRACE, gone)
        # Every time, since a backup under way may have held off an earlier one.
        await erasure.shred(self._database)

    async def recall(self, key: str) -> str:
        async with self._database.session() as db:
            return await meta.get(db, key)

    async def remember(self, key: str, value: str) -> None:
        async with self._database.session() as db:
            await meta.put(db, key, value)
