"""The one connection, the one lock, and the migrations."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import resources
from itertools import count
from pathlib import Path
from typing import Any

import aiosqlite

from bot.store import files
from bot.store.files import StoreError

log = logging.getLogger(__name__)


def migrations() -> list[str]:
    """The scripts in order. The nth takes a database to format n."""
    folder = resources.files(__package__) / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text("utf-8") for script in scripts]


Statement = tuple[str, tuple[object, ...]]


def _carrying(queued: list[Statement]) -> type[sqlite3.Connection]:
    """A connection that first runs what is queued, whenever its thread is given work.

    Waking that thread costs more than a small write does, and bursts queue behind it.
    """

    class Connection(sqlite3.Connection):
        def _catch_up(self) -> None:
            while queued:
                super().execute(*queued.pop(0))

        def execute(self, sql: str, values: Any = (), /) -> sqlite3.Cursor:
            self._catch_up()
            return super().execute(sql, values)

        def executemany(self, sql: str, rows: Any, /) -> sqlite3.Cursor:
            self._catch_up()
            return super().executemany(sql, rows)

        def commit(self) -> None:
            self._catch_up()
            super().commit()

        def rollback(self) -> None:
            queued.clear()
            super().rollback()

    return Connection


class Session:
    """The connection, for whoever holds the lock. Its first write begins a transaction."""

    def __init__(self, connection: aiosqlite.Connection, queued: list[Statement]) -> None:
        self._connection = connection
        self._queued = queued

    def queue(self, sql: str, *values: object) -> None:
        """A write that keeps its place in order, but travels with the next statement or commit."""
        self._queued.append((sql, values))

    async def run(self, sql: str, *values: object) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, values))

    async def run_many(self, sql: str, rows: list[Any]) -> None:
        if rows:
            await self._connection.executemany(sql, rows)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._connection: aiosqlite.Connection | None = None
        self._queued: list[Statement] = []
        # Coroutines on one connection share its transaction, so reads take the lock too.
        self._lock = asyncio.Lock()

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
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)
        # A short wait for another program's lock: a refusal must still beat Discord's 3 seconds.
        db = self._connection = await aiosqlite.connect(
            self.path, timeout=0.25, isolation_level="IMMEDIATE", factory=_carrying(self._queued)
        )
        await db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
        )
        for number, script in enumerate(scripts[version:], version + 1):
            await db.executescript(
                f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number};"
                f" PRAGMA application_id = {files.APPLICATION_ID}; COMMIT;"
            )
        # The write finds a read-only file now, and not at somebody's first move.
        await db.executescript(f"PRAGMA foreign_keys = ON; PRAGMA user_version = {len(scripts)};")

    async def close(self) -> None:
        async with self._lock:
            if self._connection:
                await self._connection.close()
                self._connection = None

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """Everything written inside is committed together, or not at all."""
        async with self._lock:
            db = self._connection
            if db is None:
                raise StoreError("The database is closed.")
            try:
                yield Session(db, self._queued)
                if self._queued or db.in_transaction:
                    await db.commit()
            except BaseException as error:
                await db.rollback()
                if isinstance(error, sqlite3.OperationalError):
                    raise StoreError(str(error)) from error
                raise
