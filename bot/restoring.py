"""Putting a backup back, and never starting on an empty database in place of a lost one."""

import asyncio
import sys
from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path

from bot.config import Config, ConfigError, backups_of_all_bots, command
from bot.store import backups, files, health
from bot.store.database import Database
from bot.store.files import StoreError
from bot.text.markup import count


def _newest(config: Config) -> Path | None:
    copies = backups.copies(config.backups) if config.backups else []
    return copies[-1] if copies else None


def _describe(copy: Path) -> str:
    """Return a copy's time, and where its database was. Refuse one that cannot be restored."""
    held, time = health.of_copy(copy), datetime.fromtimestamp(copy.stat().st_mtime).astimezone()
    source = f", from {held.location}" if held.location not in ("", str(copy)) else ""
    return f"{copy} ({count(held.tables, 'table')}, {time:%Y-%m-%d %H:%M %Z}{source})"


def restore(config: Config, file: Path | None) -> None:
    """Put back a backup, or with no `file` the newest."""
    copy = file.expanduser().resolve() if file else _newest(config)
    if copy is None:
        raise ConfigError(
            f"There is no backup in {config.backups}; name a file to restore."
            if config.backups
            else "Backups are off, or no DISCORD_TOKEN says which bot this is; name a file to "
            f"restore, such as one under {backups_of_all_bots()}."
        )
    if copy == config.database:
        raise ConfigError(f"{copy} is the database itself; name a backup.")
    with files.claim(config.database):
        _put_back(config, copy, is_newest=copy == _newest(config))


def _put_back(config: Config, copy: Path, *, is_newest: bool) -> None:
    try:
        described = _describe(copy)
    except StoreError as error:
        advice = f" Name another with {command('restore FILE')}."
        raise StoreError(f"{error} Nothing was changed.{advice}") from None
    # Another folder's database must not be in use, or it would play on after it was copied.
    with files.claim(copy) if Path(f"{copy}.used").exists() else nullcontext():
        kept = backups.restore(copy, config.database, is_newest=is_newest)
    print(f"Restored {described} to {config.database}.")
    if kept:
        print(f"What was there is kept as {kept}.")
    sys.stdout.flush()


def begin_afresh(config: Config) -> None:
    """Make an empty database where there is none."""
    with files.claim(config.database):
        if not files.is_empty(config.database):
            raise ConfigError(f"There is a database at {config.database}, so nothing was changed.")
        asyncio.run(_create(config.database))
    print(f"Made an empty database at {config.database}. Any backups are kept.")


async def _create(path: Path) -> None:
    database = Database(path)
    await database.open()
    await database.close()


def what_is_lost(config: Config) -> str:
    """Return a sentence on an empty database that should not be, or "" on a true first run."""
    newest = _newest(config)
    if not newest and not files.was_in_use(config.database):
        return ""
    copy = f"a copy with {command('restore FILE')}"
    with suppress(StoreError):
        copy = (
            f"the newest backup, {_describe(newest)}, with {command('restore')}" if newest else copy
        )
    return (
        f"The database at {config.database} is empty or missing, though there was one; put back "
        f"{copy}, or begin with no games with {command('afresh')}."
    )


def require_database(config: Config) -> None:
    """Refuse to start without the games that there were. In a new folder, offer them first."""
    if not files.is_empty(config.database) or not (refusal := what_is_lost(config)):
        return
    newest, can_ask = _newest(config), sys.stdin and sys.stdin.isatty()
    if not newest or not can_ask or files.was_in_use(config.database):
        raise ConfigError(refusal)
    try:
        copy = _latest(newest)
    except StoreError:
        raise ConfigError(refusal) from None
    print(f"This folder has no games, but this bot has played before:\n  {_describe(copy)}")
    if _agrees("Bring those games here? Type yes, or no to begin afresh (Ctrl+C stops): "):
        _put_back(config, copy, is_newest=True)


def _latest(backup: Path) -> Path:
    """Return the backup's own database if that has later play, as after an unclean stop."""
    held = health.of_copy(backup)
    with suppress(StoreError):
        original = health.of_copy(Path(held.location))
        is_ahead = original.last_action > held.last_action or health.may_be_open(
            Path(held.location)
        )
        if original.series == held.series and is_ahead:
            return Path(held.location)
    return backup


def _agrees(question: str) -> bool:
    try:
        while (answer := input(question).strip().lower()) not in ("y", "yes", "n", "no"):
            pass
    except EOFError:
        raise ConfigError("\nNo answer was given, so nothing was changed.") from None
    return answer.startswith("y")
