"""Getting erased rows off the disk.

`secure_delete` zeroes a row where it lies, but copies linger in the write-ahead log, and now and
then in the slack of a page that the row once moved from. Only rebuilding the file clears those.
"""

import logging

from bot.store import database
from bot.store.database import BUSY, Database, Session
from bot.store.files import StoreError

log = logging.getLogger(__name__)

# Play waits for a rebuild, about 11 ms a MiB, so a larger file is rebuilt when the bot starts.
REBUILD_LIVE = 8 * 2**20


async def mark(db: Session) -> None:
    """Record that the file needs a rebuild.

    Call it in the transaction that erases, so that a crash cannot skip the rebuild.
    """
    await database.put_meta(db, "erased", "yes")


async def is_due(db: Session) -> bool:
    """Return whether erased rows may still be in the file."""
    return bool(await database.get_meta(db, "erased"))


async def shred(database: Database, *, starting: bool = False) -> None:
    """Clear erased rows from the file and its write-ahead log.

    A failure is only logged: the erasure is already committed, and the next call tries again.
    """
    try:
        async with database.session() as db:
            await _rebuild(db, starting=starting)
    except StoreError as error:
        log.warning("Erased rows will be cleared from the file later: %s", error)
    try:
        async with database.session() as db:
            await _truncate_wal(db)
    except StoreError as error:
        log.warning("Erased rows will be cleared from the write-ahead log later: %s", error)


async def _rebuild(db: Session, *, starting: bool) -> None:
    if not await is_due(db):
        return
    ((size,),) = await db.run(
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    if starting or size <= REBUILD_LIVE:
        await db.run("VACUUM")
        await database.put_meta(db, "erased", "")


async def _truncate_wal(db: Session) -> None:
    """Empty the write-ahead log. If a backup or a long read holds it, give up so play can go on."""
    await db.run("PRAGMA busy_timeout = 0")
    try:
        await db.run("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        await db.run(f"PRAGMA busy_timeout = {BUSY * 1000:.0f}")


def sql_mentions(column: str, person: str) -> str:
    """Return a test of whether a column mentions the person, who is a parameter such as "?1"."""
    return f"{column} != {sql_without_mentions(column, person)}"


def sql_without_mentions(column: str, person: str, word: str = "'@someone'") -> str:
    """Return a column's text with a `word`, in SQL, in place of each mention of the person."""
    plain = f"replace({column}, '<@' || {person} || '>', {word})"
    return f"replace({plain}, '<@!' || {person} || '>', {word})"
