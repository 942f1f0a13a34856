"""The one connection that writes, its lock, and snapshots for long reads."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib import resources
from itertools import count
from pathlib import Path
from typing import Any

import aiosqlite

from bot.store import files
from bot.store.batches import Batches
from bot.store.files import DamageError, StoreError

log = logging.getLogger(__name__)

Statement = tuple[str, tuple[object, ...]]

# Seconds to wait for another program's lock. A refusal must still beat Discord's 3 seconds.
BUSY = 0.25
_WRITES = ("INSERT", "UPDATE", "DELETE", "REPLACE")
_SETTINGS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;  -- without it, a commit on macOS can be lost in a power cut
    PRAGMA secure_delete = ON;
"""


def migrations() -> list[str]:
    """The scripts in order. The nth takes a database to format n."""
    folder = resources.files(__package__) / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text("utf-8") for script in scripts]


@contextmanager
def _as_store_errors() -> Iterator[None]:
    """Faults of the disk or the file. A broken constraint is a bug, and stays what it is."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if files.is_damage(error) or str(error).startswith(("Could not decode", "malformed JSON")):
            raise DamageError(str(error).partition(" with text")[0]) from None
        if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise StoreError(str(error)) from error
        raise


class Session:
    """A connection, for whoever holds it. Its first write begins a transaction."""

    def __init__(self, connection: aiosqlite.Connection, queued: list[Statement]) -> None:
        self._connection = connection
        self._queued = queued

    def queue(self, sql: str, *values: object) -> None:
        """A write that keeps its place in order, but waits for the next statement or the commit."""
        self._queued.append((sql, values))

    async def run(self, sql: str, *values: object) -> list[Any]:
        with _as_store_errors():
            if self._queued or sql.startswith(_WRITES):
                await self._begin()
            return list(await self._connection.execute_fetchall(sql, values))

    async def run_many(self, sql: str, rows: list[Any]) -> None:
        if rows:
            await self._begin()
            await self._connection.executemany(sql, rows)

    async def commit(self) -> None:
        if self._connection.in_transaction or len(self._queued) > 1:
            await self._begin()
            await self._connection.commit()
        elif self._queued:  # a lone statement is a transaction already
            await self._connection.execute_fetchall(*self._queued.pop())

    async def _begin(self) -> None:
        """Be in a transaction, with all that was queued sent."""
        if not self._connection.in_transaction:
            await self._connection.execute_fetchall("BEGIN IMMEDIATE")
        while self._queued:
            await self._connection.execute_fetchall(*self._queued.pop(0))


class _Shared(Session):
    def __init__(self, connection: aiosqlite.Connection, batches: Batches) -> None:
        super().__init__(connection, [])
        self._batches = batches

    async def commit(self) -> None:
        if len(self._queued) == 1:
            await self._batches.insert(*self._queued.pop())
        await super().commit()

    async def _begin(self) -> None:
        raise RuntimeError("A transaction needs a session of its own")


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._connection: aiosqlite.Connection | None = None
        self._batches: Batches  # of that connection
        # Coroutines on one connection share its transaction, so even reads wait for one to end.
        self._lock = asyncio.Lock()
        self._sharers = 0
        self._unshared = asyncio.Event()
        self._unshared.set()

    @property
    def is_open(self) -> bool:
        return self._connection is not None

    async def open(self) -> None:
        try:
            await self._open()
        except BaseException as error:
            await self.close()
            if isinstance(error, OSError | sqlite3.Error):
                raise files.unusable(self.path, error) from error
            raise

    async def _open(self) -> None:
        scripts, version = migrations(), files.version_of(self.path)
        if version > len(scripts):
            raise StoreError(
                f"{self.path} is from a newer nevermore-bot (format {version}, and this one reads "
                f"up to {len(scripts)}), so it was left untouched; upgrade the bot."
            )
        if 0 < version < len(scripts):
            names = (f"{self.path}.format-{version}.{n}.bak" for n in count(1))
            copy = next(path for path in map(Path, names) if not path.exists())
            files.back_up(self.path, copy)
            log.info("Backed up to %s before upgrading the database", copy)
        is_new = not self.path.exists() or not self.path.stat().st_size
        if is_new and (orphan := files.set_aside_orphan(self.path)):
            log.warning("The lost database's newest actions may be in %s, so it is kept", orphan)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)
        db = self._connection = await aiosqlite.connect(
            self.path, timeout=BUSY, isolation_level=None
        )
        self._batches = Batches(db)
        await db.executescript(_SETTINGS)
        for number, script in enumerate(scripts[version:], version + 1):
            await db.executescript(
                f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number};"
                f" PRAGMA application_id = {files.APPLICATION_ID}; COMMIT;"
            )
        # The write finds a read-only file now, and not at somebody's first move.
        await db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA user_version = {len(scripts)};")

    async def close(self) -> None:
        async with self._lock:
            await self._unshared.wait()
            if self._connection:
                await self._connection.close()
                self._connection = None

    def _require_open(self) -> aiosqlite.Connection:
        if self._connection is None:
            raise StoreError("The database is closed.")
        return self._connection

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """Everything written inside is committed together, or not at all."""
        async with self._lock:
            await self._unshared.wait()
            connection = self._require_open()
            session = Session(connection, [])
            with _as_store_errors():
                try:
                    yield session
                    await session.commit()
                except BaseException:
                    await connection.rollback()
                    raise

    @asynccontextmanager
    async def sharing(self) -> AsyncIterator[Session]:
        """For reads, and one queued insert at most. That needs no transaction, so many may be under
        way at once, and Python works on one while SQLite syncs another.
        """
        async with self._lock:
            session = _Shared(self._require_open(), self._batches)
            self._sharers += 1
            self._unshared.clear()
        try:
            with _as_store_errors():
                yield session
                await session.commit()
        finally:
            self._sharers -= 1
            if not self._sharers:
                self._unshared.set()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        """The database as it is now, however long the reading takes. Play goes on meanwhile."""
        self._require_open()
        with _as_store_errors():
            async with aiosqlite.connect(files.read_only_uri(self.path), uri=True) as connection:
                # Sorting in memory needs no room on the disk. The first read fixes the snapshot.
                await connection.executescript(
                    "PRAGMA temp_store = MEMORY; BEGIN; SELECT count(*) FROM sqlite_master"
                )
                session = Session(connection, [])
                yield session
                await session.commit()  # so that a queued write is refused, and not dropped
