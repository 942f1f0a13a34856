"""The daily backups."""

import re
from datetime import date
from pathlib import Path

from bot.store import files

KEPT = 7
_NAME = re.compile(r"nevermore-(?P<day>\d{4}-\d\d-\d\d)-(?P<series>[0-9a-f]{8})\.sqlite3")


def copies(folder: Path, series: str | None = None) -> list[Path]:
    """Return the daily backups in a folder, oldest first: those of one `series`, or else all."""
    return [
        path
        for path in sorted(folder.glob("nevermore-*"))
        if (name := _NAME.fullmatch(path.name)) and series in (None, name["series"])
    ]


def day_of(copy: Path) -> date:
    return date.fromisoformat(_NAME.sub(r"\g<day>", copy.name))


def was_lost(database: Path, folder: Path | None) -> bool:
    """Return whether an empty or missing database has left signs that there was one."""
    return files.was_in_use(database) or bool(folder and copies(folder))


def keep_daily(database: Path, folder: Path, series: str, today: date) -> Path | None:
    """Make today's backup and delete old ones. Return its path, or None if it already existed.

    Each database has its own `series`, so that a new one never pushes out a lost one's backups.
    """
    target = folder / f"nevermore-{today}-{series}.sqlite3"
    try:
        if target.exists():
            files.clear_partials(folder)
            return None
        files.back_up(database, target)
        older = [path for path in copies(folder, series) if path != target]
        for path in older[: 1 - KEPT]:
            path.unlink()
    except OSError as error:
        raise files.StoreError(f"Could not keep {folder}: {files.reason(error)}.") from error
    return target
