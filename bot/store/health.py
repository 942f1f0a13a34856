"""Looking a database over without changing it, even while the bot runs."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bot.rules import duties
from bot.rules.table import Table
from bot.store import codec, database, files
from bot.store.files import StoreError


@dataclass(frozen=True)
class Health:
    """What a database holds. The default is one that has not been made yet."""

    format: int = 0
    tables: int = 0
    unreadable: tuple[tuple[int, int], ...] = ()  # the server and channel of each such table
    places: tuple[tuple[int, int], ...] = ()  # and of each place where a table is played
    series: str = ""  # that of its daily backups
    last_action: int = 0
    location: str = ""  # where the bot last opened it, which a backup remembers
    refusal: str = ""  # what Discord said, if it refused the last list of commands


def can_write(path: Path) -> bool:
    """Return whether a folder can be written in, or else made."""
    nearest = next(each for each in (path, *path.parents) if os.path.exists(each))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def may_be_open(path: Path) -> bool:
    """Return False if no bot has the database open. One that was killed leaves it looking open."""
    return Path(f"{path}-wal").exists()


def of(path: Path) -> Health:
    """Return what a database holds, or raise StoreError with what a start would say of it."""
    try:
        if not can_write(path.parent) or (path.exists() and not os.access(path, os.W_OK)):
            raise PermissionError("it cannot be written")
        if files.is_unwritten(path):
            return Health()
        with _untouched(path) as db:
            version = database.require_readable(path, files.format_of(db, path))
            if not _passes_check(db):
                raise files.damaged(path, "it failed its integrity check")
            return _read(db, version) if version else Health()
    except (OSError, sqlite3.Error) as error:
        raise files.unusable(path, error) from error


def of_copy(copy: Path) -> Health:
    """Return what a backup holds, or raise StoreError if it could not be restored."""
    try:
        if not copy.is_file():
            raise StoreError(f"There is no file at {copy}.")
        with _untouched(copy) as db:
            if db.execute("PRAGMA application_id").fetchone() != (files.APPLICATION_ID,):
                raise StoreError(f"{copy} is not one of this bot's databases.")
            version = database.require_readable(copy, files.format_of(db, copy))
            if not _passes_check(db):
                raise sqlite3.DatabaseError("it failed its integrity check")
            return _read(db, version)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"{copy} is damaged, or no backup ({files.reason(error)}).") from error


def _passes_check(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


@contextmanager
def _untouched(path: Path) -> Iterator[sqlite3.Connection]:
    """Even a reader leaves -wal and -shm files behind, unless told that nobody is writing."""
    idle = "" if may_be_open(path) else "&immutable=1"
    with closing(sqlite3.connect(files.read_only_uri(path) + idle, uri=True)) as db:
        yield db


def _read(db: sqlite3.Connection, version: int) -> Health:
    """It reads only what every format has."""
    tables, unreadable = 0, []
    places: list[tuple[int, int]] = []
    for id, guild, channel, removed, state in db.execute(
        "SELECT id, guild, channel, removed, CAST(state AS BLOB) FROM tables WHERE guild != ''"
    ):
        tables += 1
        try:
            table = codec.load_table(state)
        except (msgspec.DecodeError, UnicodeError):
            table = Table()
            unreadable.append((int(guild), int(channel)))
        if not removed:
            places += ((int(guild), each) for each in _channels(db, id, table))
    (last_action,) = db.execute(
        "SELECT max(time) FROM actions WHERE interaction NOT NULL"
    ).fetchone()
    meta = dict(db.execute("SELECT key, value FROM meta"))
    return Health(
        version,
        tables,
        tuple(unreadable),
        tuple(places),
        series=meta.get("backups", ""),
        last_action=last_action or 0,
        location=meta.get("location", ""),
        refusal=meta.get("commands refused", ""),
    )


def _channels(db: sqlite3.Connection, id: int, table: Table) -> list[int]:
    """Return a table's channels, and the threads in which something waits."""
    linked = db.execute("SELECT channel FROM places WHERE table_id = ? AND deleted IS NULL", (id,))
    # An import can bring scenes of another server, where nobody has acted at this table.
    acted = "SELECT 1 FROM actions WHERE table_id = ? AND channel = ? AND interaction NOT NULL"
    waiting = {duty.scene for duty in duties.at_table(table)}
    scenes = [scene for scene in waiting if db.execute(acted, (id, scene)).fetchone()]
    return sorted({int(channel) for (channel,) in linked} | set(map(int, scenes)))
