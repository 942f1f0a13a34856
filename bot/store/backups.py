"""The daily backups, and putting one back."""

import re
import sqlite3
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from bot.store import files

KEPT = 7
_NAME = re.compile(r"nevermore-(?P<day>\d{4}-\d\d-\d\d)-(?P<series>[0-9a-f]{8})\.sqlite3")


def copies(folder: Path, series: str | None = None) -> list[Path]:
    """Return the daily backups in a folder, oldest first: those of one `series`, or else all."""
    found = (
        path
        for path in folder.glob("nevermore-*")
        if (name := _NAME.fullmatch(path.name)) and series in (None, name["series"])
    )
    return sorted(found, key=lambda path: (path.name.rpartition("-")[0], path.stat().st_mtime_ns))


def newest_of_each(folder: Path) -> list[Path]:
    """Return the newest backup of each database."""
    return list({_NAME.sub(r"\g<series>", path.name): path for path in copies(folder)}.values())


def day_of(copy: Path) -> date:
    return date.fromisoformat(_NAME.sub(r"\g<day>", copy.name))


def keep_daily(
    database: Path, folder: Path, series: str, today: date, *, refresh: bool = False
) -> Path | None:
    """Make today's backup and delete old ones. Return its path, or None if it is left as it was.

    Each database has its own `series`, so that a new one never pushes out a lost one's backups.
    """
    target = folder / f"nevermore-{today}-{series}.sqlite3"
    try:
        if target.exists() and not refresh:
            files.clear_partials(folder)
            return None
        files.back_up(database, target, replacing=True)
        older = [path for path in copies(folder, series) if path != target]
        for path in older[: 1 - KEPT]:
            path.unlink()
    except OSError as error:
        raise files.StoreError(f"Could not keep {folder}: {files.reason(error)}.") from error
    return target


def restore(copy: Path, database: Path) -> Path | None:
    """Put a checked copy in the database's place. Return where the one that it replaces now is."""
    staged = Path(f"{database}.restoring")
    try:
        files.back_up(copy, staged, replacing=True)
        kept = files.set_aside(database)
        staged.replace(database)
    except OSError as error:
        raise files.unusable(database, error) from error
    files.mark_in_use(database)
    return kept


def branch_if_behind(database: Path, folder: Path) -> Path | None:
    """Give a database a new series if its newest backup is later than it. Return that backup.

    An old folder's database, or one that was put back, would otherwise write over later play.
    """
    with suppress(OSError, sqlite3.Error):  # opening it says what is wrong
        series, age = _series_and_age(database)
        newest = copies(folder, series)[-1:]
        if newest and _series_and_age(newest[0])[1] > age:
            with closing(sqlite3.connect(database)) as db, db:
                db.execute("DELETE FROM meta WHERE key = 'backups'")
            return newest[0]
    return None


def _series_and_age(path: Path) -> tuple[str, list[int]]:
    with closing(sqlite3.connect(path)) as db:
        meta = dict(db.execute("SELECT key, value FROM meta"))
    return meta.get("backups", ""), [int(meta.get(key, 0)) for key in ("openings", "running")]
