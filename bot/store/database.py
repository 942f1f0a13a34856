"""The one connection that writes, its lock, and snapshots for long reads."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

import aiosqlite

from bot.store import files
from bot.store.files import DamageError, StoreError
from bot.store.group_commit import GroupCommit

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
    """Return the migration scripts in order. The nth takes a database to format n."""
    folder = resources.files(__package__) / "migrations"
    scripts = sorted((f for f in folder.iterdir() if f.name.endswith(".sql")), key=lambda f: f.name)
    return [script.read_text("utf-8") for script in scripts]


def require_sqlite() -> str:
    """Return the version of Python's SQLite, or refuse one that lacks what the store uses."""
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("SELECT json_valid(user_version) FROM pragma_user_version")
        except sqlite3.OperationalError:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs 3.16 or later"
                " with its JSON functions; install a newer Python."
            ) from None
    return sqlite3.sqlite_version


def require_readable(path: Path, version: int) -> int:
    """Return a database's format, or refuse one that is newer than this bot's."""
    if version > (newest := len(migrations())):
        raise StoreError(
            f"{path} is from a newer nevermore-bot (format {version}, and this one reads "
            f"up to {newest}), so it was left untouched; upgrade the bot."
        )
    return version


async def _migrate(db: aiosqlite.Connection, scripts: list[str], version: int) -> None:
    """Run the scripts after the database's `version`: all of them, or none.

    With none to run it still writes, which finds a read-only file now and not at the first move.
    """
    await db.executescript(
        f"BEGIN IMMEDIATE; {';'.join(scripts[version:])}; PRAGMA user_version = {len(scripts)};"
        f" PRAGMA application_id = {files.APPLICATION_ID}; COMMIT;"
    )


@contextmanager
def _as_store_errors() -> Iterator[None]:
    """Raise faults of the disk or file as StoreError, but not a broken constraint: it is a bug."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if files.is_damage(error) or str(error).startswith(("Could not decode", "malformed JSON")):
            raise DamageError(str(error).partition(" with text")[0]) from None
        if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise StoreError(str(error)) from error
        raise


class Session:
    """One caller's use of a connection. Its first write begins a transaction."""

    def __init__(self, connection: aiosqlite.Connection, queued: list[Statement]) -> None:
        self._connection = connection
        self._queued = queued

    def queue(self, sql: str, *values: object) -> None:
        """Queue a write, to be sent in order before the next statement or the commit."""
        self._queued.append((sql, values))

    async def run(self, sql: str, *values: object) -> list[Any]:
        """Run a statement, and return its rows."""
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
        """Begin a transaction unless one is open, and send the queued writes."""
        if not self._connection.in_transaction:
            await self._connection.execute_fetchall("BEGIN IMMEDIATE")
        while self._queued:
            await self._connection.execute_fetchall(*self._queued.pop(0))


class _SharedSession(Session):
    """A session that overlaps with others, so it can never begin a transaction."""

    def __init__(self, connection: aiosqlite.Connection, group_commit: GroupCommit) -> None:
        super().__init__(connection, [])
        self._group_commit = group_commit

    async def commit(self) -> None:
        if len(self._queued) == 1:
            await self._group_commit.insert(*self._queued.pop())
        await super().commit()

    async def _begin(self) -> None:
        raise RuntimeError("A transaction needs a session of its own")


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.importing: set[int] = set()  # the staged tables that are still being written
        self._connection: aiosqlite.Connection | None = None
        self._group_commit: GroupCommit  # set with the connection
        # Coroutines on one connection share its transaction, so even reads wait for one to end.
        self._lock = asyncio.Lock()
        self._shared_sessions = 0
        self._no_shared_sessions = asyncio.Event()
        self._no_shared_sessions.set()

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
        require_sqlite()
        scripts, version = migrations(), require_readable(self.path, files.version_of(self.path))
        if 0 < version < len(scripts):
            copy = files.back_up_before_upgrade(self.path, version)
            log.info("Backed up to %s before upgrading the database", copy)
        self._create_file_if_new()
        db = self._connection = await aiosqlite.connect(
            self.path, timeout=BUSY, isolation_level=None
        )
        self._group_commit = GroupCommit(db)
        await db.executescript(_SETTINGS)
        await _migrate(db, scripts, version)
        await db.executescript("PRAGMA foreign_keys = ON")

    def _create_file_if_new(self) -> None:
        if files.is_unwritten(self.path) and (orphan := files.set_aside(self.path)):
            log.warning("The lost database's newest actions may be in %s, so it is kept", orphan)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)

    async def close(self) -> None:
        async with self._lock:
            await self._no_shared_sessions.wait()
            if self._connection:
                await self._connection.close()
                self._connection = None

    def _require_open(self) -> aiosqlite.Connection:
        if self._connection is None:
            raise StoreError("The database is closed.")
        return self._connection

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """Lock the database for one transaction: all its writes are committed, or none."""
        async with self._lock:
            await self._no_shared_sessions.wait()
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
    async def shared_session(self) -> AsyncIterator[Session]:
        """Open a session for reads and at most one queued insert.

        That needs no transaction, so many can overlap: Python works on one while SQLite syncs
        another.
        """
        async with self._lock:
            session = _SharedSession(self._require_open(), self._group_commit)
            self._shared_sessions += 1
            self._no_shared_sessions.clear()
        try:
            with _as_store_errors():
                yield session
                await session.commit()
        finally:
            self._shared_sessions -= 1
            if not self._shared_sessions:
                self._no_shared_sessions.set()

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Session]:
        """Open a read-only snapshot on a connection of its own, so that play goes on meanwhile."""
        self._require_open()
        with _as_store_errors():
            async with aiosqlite.connect(files.read_only_uri(self.path), uri=True) as connection:
                # Sorting in memory needs no room on the disk. The first read takes the snapshot.
                await connection.executescript(
                    "PRAGMA temp_store = MEMORY; BEGIN; SELECT count(*) FROM sqlite_master"
                )
                session = Session(connection, [])
                yield session
                await session.commit()  # so that a queued write is refused, and not dropped


async def get_meta(db: Session, key: str) -> str:
    rows = await db.run("SELECT value FROM meta WHERE key = ?", key)
    return str(rows[0][0]) if rows else ""


async def put_meta(db: Session, key: str, value: str) -> None:
    await db.run("REPLACE INTO meta VALUES (?, ?)", key, value)


async def remove_meta(db: Session, key: str) -> None:
    await db.run("DELETE FROM meta WHERE key = ?", key)


async def meta_keys(db: Session, prefix: str) -> list[str]:
    return [key for (key,) in await db.run("SELECT key FROM meta WHERE instr(key, ?) = 1", prefix)]
