"""Getting erased rows off the disk.

`secure_delete` zeroes a row where it lies, but copies linger in the write-ahead log, and now and
then in the slack of a page that the row once moved from. Only rebuilding the file clears those.
"""

import logging

from bot.store import meta
from bot.store.database import Database, Session
from bot.store.files import StoreError

log = logging.getLogger(__name__)

# Play waits for a rebuild, so a larger file is rebuilt only when the bot starts.
REBUILD_LIVE = 32 * 2**20


async def mark(db: Session) -> None:
    """Call it in the transaction that erases, so that a crash cannot skip the rebuild."""
    await meta.put(db, "erased", "yes")


async def shred(database: Database, *, starting: bool = False) -> None:
    try:
        async with database.session() as db:
            ((size,),) = await db.run(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            )
            if await meta.get(db, "erased") and (starting or size <= REBUILD_LIVE):
                await db.run("VACUUM")
                await meta.put(db, "erased", "")
        async with database.session() as db:
            await db.run("PRAGMA wal_checkpoint(TRUNCATE)")
    except StoreError as error:
        log.warning("Erased rows will be cleared from the file later: %s", error)
