"""Putting a backup back, and never starting on an empty database in place of a lost one."""

import asyncio
import logging
import sys
from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path

from bot.hosting.config import Config, ConfigError, backups_of_all_bots, command
from bot.render.markup import count
from bot.store import backups, files, health
from bot.store.database import Database
from bot.store.files import StoreError

log = logging.getLogger(__name__)


def _newest(config: Config) -> Path | None:
    """Return the backup with the latest play, which passes over a database begun by mistake."""

    def age(copy: Path) -> tuple[float, float]:
        made = copy.stat().st_mtime
        try:
            return health.of_copy(copy).last_action, made
        except StoreError:
            return made, made

    return max(
        backups.newest_of_each(config.backups) if config.backups else [], key=age, default=None
    )


def _latest(config: Config, backup: Path) -> Path:
    """Return the backup's own database if that lies elsewhere and is ahead, as after a crash."""
    with suppress(StoreError):
        held = health.of_copy(backup)
        original = health.of_copy(path := Path(held.location))
        is_ahead = original.last_action > held.last_action or health.may_be_open(path)
        if path != config.database and original.series == held.series and is_ahead:
            return path
    return backup


def _another(config: Config) -> str:
    """Return how to restore the newest backup that is sound, or else some other file."""
    for copy in reversed(backups.copies(config.backups) if config.backups else []):
        with suppress(StoreError):
            return f"{_describe(copy)} with {command('restore FILE')}"
    return f"a copy with {command('restore FILE')}"


def _describe(copy: Path) -> str:
    """Return a copy's time, and where its database was. Refuse one that cannot be restored."""
    held, time = health.of_copy(copy), datetime.fromtimestamp(copy.stat().st_mtime).astimezone()
    source = f", from {held.location}" if held.location not in ("", str(copy)) else ""
    return f"{copy} ({count(held.tables, 'table')}, {time:%Y-%m-%d %H:%M %Z}{source})"


def restore(config: Config, file: Path | None) -> None:
    """Put back a backup, or with no `file` the newest."""
    newest = None if file else _newest(config)
    copy = file.expanduser().resolve() if file else newest and _latest(config, newest)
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
        _put_back(config, copy)


def _put_back(config: Config, copy: Path) -> None:
    try:
        described = _describe(copy)
    except StoreError as error:
        raise StoreError(f"{error} Nothing was changed. Put back {_another(config)}.") from None
    # Another folder's database must not be in use, or it would play on after it was copied.
    with files.claim(copy) if Path(f"{copy}.used").exists() else nullcontext():
        kept = backups.restore(copy, config.database)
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
    try:
        copy = newest and f"the newest backup, {_describe(newest)}, with {command('restore')}"
    except StoreError:
        copy = None
    return (
        f"The database at {config.database} is empty or missing, though there was one; put back "
        f"{copy or _another(config)}, or begin with no games with {command('afresh')}."
    )


def require_database(config: Config) -> None:
    """Refuse to start without the games that there were. In a new folder, offer them first."""
    if files.is_empty(config.database):
        if not _offer_backup(config) and (refusal := what_is_lost(config)):
            raise ConfigError(refusal)
    elif config.backups and (later := backups.branch_if_behind(config.database, config.backups)):
        log.warning(
            "This database is older than its backup %s, which is kept. If that was not meant, "
            "stop the bot and start it from its newer folder, or restore that backup",
            later,
        )


def _offer_backup(config: Config) -> bool:
    """Return whether the host was asked. That takes a terminal, a new folder and a sound backup."""
    can_ask = sys.stdin and sys.stdin.isatty() and not files.was_in_use(config.database)
    if not can_ask or not (newest := _newest(config)):
        return False
    copy = _latest(config, newest)
    try:
        print(f"This folder has no games, but this bot has played before:\n  {_describe(copy)}")
    except StoreError:
        return False
    if not health.of_copy(copy).location:  # version 1.2.0 neither recorded it nor refreshed a copy
        print("It may lack its last day. If you have the old folder, stop and copy its data here.")
    if _agrees("Bring those games here? Type yes, or no to begin afresh (Ctrl+C stops): "):
        _put_back(config, copy)
    return True


def _agrees(question: str) -> bool:
    try:
        while (answer := input(question).strip().lower()) not in ("y", "yes", "n", "no"):
            pass
    except EOFError:
        raise ConfigError("\nNo answer was given, so nothing was changed.") from None
    return answer.startswith("y")
