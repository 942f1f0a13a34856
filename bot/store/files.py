"""The database as a file: its version, its backups, and the claim of one process on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import filelock

APPLICATION_ID = 0x4E766D72  # "Nvmr", which marks a SQLite file as ours


class StoreError(Exception):
    """The database could not be used. The message is one sentence, for the host."""


def _read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def version_of(path: Path) -> int:
    """The format of the database, read without writing to it. A new one is 0."""
    if not path.exists() or not path.stat().st_size:
        return 0
    with _read_only(path) as db:
        version, owner, objects = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
    if objects and owner != APPLICATION_ID:
        raise StoreError(
            f"{path} is another program's database; point NEVERMORE_DATABASE elsewhere."
        )
    return int(version)


def back_up(path: Path, target: Path) -> None:
    """Copy a database, live or not, as one checked file that appears whole or not at all."""
    if target.exists():
        raise StoreError(f"{target} already exists; name a new file, so that no backup is lost.")
    partial = target.with_name(target.name + ".partial")
    try:
        if not version_of(path):
            raise StoreError(f"There is no database at {path}; check NEVERMORE_DATABASE.")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        try:
            _copy(path, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Could not back up {path} to {target}: {reason(error)}.") from error


def _copy(path: Path, target: Path) -> None:
    with _read_only(path) as db:
        db.execute("VACUUM INTO ?", (str(target),))
    with _read_only(target) as copy:
        if copy.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the copy failed its integrity check")
    with target.open("rb+") as file:
        os.fsync(file.fileno())


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def unusable(path: Path, error: Exception) -> StoreError:
    return StoreError(
        f"Cannot use the database at {path} ({reason(error)}); "
        "mend that, or point NEVERMORE_DATABASE at a place that can be written."
    )


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Keep other processes out. SQLite's own exclusive mode would block live backups too."""
    lock = filelock.FileLock(f"{path}.lock", timeout=0)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise StoreError(f"Another nevermore is already using {path}; stop it first.") from None
    except OSError as error:
        raise unusable(path, error) from error
    try:
        yield
    finally:
        lock.release()
