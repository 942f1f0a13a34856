"""The database as a file: its version, its backups, and the lock that keeps it to one process."""

import hashlib
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from glob import escape
from itertools import count
from pathlib import Path, PurePath

import filelock

APPLICATION_ID = 0x4E766D72  # "Nvmr", which marks a SQLite file as ours
_PARTIAL_PREFIX = ".nevermore-partial-"  # of the folder in which a backup is written


class StoreError(Exception):
    """The database could not be used. The message is one sentence, for the host."""


class DamageError(StoreError):
    """Some of what is stored cannot be read. Trying again will not help, and the rest is usable."""


def read_only_uri(path: PurePath) -> str:
    return f"{_uri(path)}?mode=ro"


def _uri(path: PurePath) -> str:
    """Return SQLite's URI for an absolute path. SQLite takes no host, so it goes in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _open(path: Path) -> closing[sqlite3.Connection]:
    """It is only read, but a read-only connection could not clear its -wal file away after."""
    return closing(sqlite3.connect(f"{_uri(path.resolve())}?mode=rw", uri=True))


def is_unwritten(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def version_of(path: Path) -> int:
    """Return the database's format, or 0 for a new one, without writing to it."""
    if is_unwritten(path):
        return 0
    with _open(path) as db:
        return format_of(db, path)


def format_of(db: sqlite3.Connection, path: Path) -> int:
    version, owner, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if objects and owner != APPLICATION_ID:
        raise StoreError(
            f"{path} is another program's database; point NEVERMORE_DATABASE elsewhere."
        )
    return int(version)


def back_up(path: Path, target: Path, *, replacing: bool = False) -> None:
    """Copy a database, live or not, as one checked file that appears whole or not at all."""
    try:
        if target.is_dir():
            raise StoreError(f"{target} is a folder; name a new file in it.")
        if target.exists() and not replacing:
            raise StoreError(
                f"{target} already exists; name a new file, so that no backup is lost."
            )
        if not version_of(path):
            raise StoreError(f"There is no database at {path}; check NEVERMORE_DATABASE.")
        target.parent.mkdir(parents=True, exist_ok=True)
        clear_partials(target.parent)
        with (
            tempfile.TemporaryDirectory(prefix=_PARTIAL_PREFIX, dir=target.parent) as folder,
            filelock.FileLock(Path(folder, "lock")),
        ):
            partial = Path(folder, "copy")
            partial.touch(mode=0o600)
            _copy(path, partial)
            partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        advice = "; the database is damaged, so restore an earlier copy" if is_damage(error) else ""
        raise StoreError(
            f"Could not back up {path} to {target}: {reason(error)}{advice}."
        ) from error


def back_up_before_upgrade(path: Path, version: int) -> Path:
    """Copy a database to a numbered file beside it, unless the last such copy is the same.

    So an upgrade that fails at every restart does not fill the disk.
    """
    names = (Path(f"{path}.format-{version}.{number}.bak") for number in count(1))
    last = None
    while (copy := next(names)).exists():
        last = copy
    back_up(path, copy)
    if last and _contents(last) == _contents(copy):
        copy.unlink()
        return last
    return copy


def _contents(path: Path) -> bytes:
    """Return a digest of a database past its header, whose counters differ between like copies."""
    with path.open("rb") as file:
        file.seek(100)
        return hashlib.file_digest(file, "sha256").digest()


def clear_partials(folder: Path) -> None:
    """Delete what interrupted backups left. A running backup holds its lock, and is skipped."""
    for left in folder.glob(f"{_PARTIAL_PREFIX}*"):
        with suppress(OSError):  # filelock.Timeout is one
            with filelock.FileLock(left / "lock", timeout=0):
                pass
            shutil.rmtree(left)
    for left in folder.glob("*.partial"):  # as the first release named them
        with suppress(OSError):
            if _has_our_application_id(left):
                left.unlink()
                Path(f"{left}-journal").unlink(missing_ok=True)


def _has_our_application_id(path: Path) -> bool:
    """Read the header directly, since SQLite cannot open half a file."""
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)


def _copy(path: Path, target: Path) -> None:
    with _open(path) as db, closing(sqlite3.connect(target)) as copy:
        db.backup(copy)
        # The pages come as they are. This makes them one file, with no trace of erased rows.
        copy.executescript("PRAGMA journal_mode = OFF; VACUUM")
        if copy.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("the copy failed its integrity check")
    with target.open("rb+") as file:
        os.fsync(file.fileno())


def reason(error: Exception) -> str:
    """Return an error's cause in lower case, to go inside a sentence."""
    return str(getattr(error, "strerror", None) or error).lower()


def is_damage(error: Exception) -> bool:
    return str(getattr(error, "sqlite_errorname", "")).startswith("SQLITE_CORRUPT")


def damaged(path: Path, cause: str) -> StoreError:
    return StoreError(
        f"The database at {path} is damaged ({cause}); "
        "stop the bot and restore a backup with `nevermore restore`."
    )


def unusable(path: Path, error: Exception) -> StoreError:
    """Return the error that tells the host why the database cannot be opened, and what to do."""
    if is_damage(error):
        return damaged(path, reason(error))
    if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
        return StoreError(
            f"{path} is not a database, or is badly damaged; restore a backup with "
            "`nevermore restore`, or point NEVERMORE_DATABASE elsewhere."
        )
    cause = "it is a folder" if os.path.isdir(path) else reason(error)
    return StoreError(
        f"Cannot use the database at {path} ({cause}); "
        "fix that, or point NEVERMORE_DATABASE at a place that can be written."
    )


def set_aside(path: Path) -> Path | None:
    """Move a database, or what is left of one, out of a new one's way. Return where it now is."""
    parts = [end for end in ("", "-wal") if not is_unwritten(Path(f"{path}{end}"))]
    names = (Path(f"{path}.replaced.{number}.bak") for number in count(1))
    kept = next(name for name in names if not any(name.parent.glob(f"{escape(name.name)}*")))
    for end in parts:
        Path(f"{path}{end}").rename(f"{kept}{end}")
    Path(f"{path}-shm").unlink(missing_ok=True)
    return Path(f"{kept}{parts[0]}") if parts else None


def is_empty(path: Path) -> bool:
    try:
        return not version_of(path)
    except (OSError, sqlite3.Error) as error:
        raise unusable(path, error) from error


def mark_in_use(path: Path) -> None:
    """Leave a marker file beside the database, so that its loss can be told from a first run."""
    with suppress(OSError):
        Path(f"{path}.used").touch()


def was_in_use(path: Path) -> bool:
    return any(Path(f"{path}{ending}").exists() for ending in ("", ".used", "-wal"))


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Lock other processes out. SQLite's own exclusive mode would block live backups too."""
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
