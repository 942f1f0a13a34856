"""Staged tables, which no command can reach: one being imported, or one being erased.

A long log is too much for one transaction, since all play would wait. So it is written or deleted
in pieces while its table belongs to no server, and one short transaction activates or discards the
table. Whatever a crash or a full disk leaves staged goes at the next `clear`.
"""

import logging

from bot.rules.table import Table
from bot.store import actions, codec, erasure
from bot.store.database import Database, Session
from bot.store.files import DamageError, StoreError

log = logging.getLogger(__name__)

# With no server, a table's `channel` says why it is staged.
_IMPORTING, _DISCARDED = "arriving", "discarded"
_BELONGINGS = (
    "places",
    "people",
    "reminders",
    "refusals",
    "absent",
    "drafts",
    "live_messages",
    "order_runs",
    "interruptions",
    "imports",
    "untold",
    "notes",
    "journal",
)


async def create(db: Session, counter: int) -> int:
    """Create a staged table for a log of `counter` actions, and return its id."""
    await db.run(
        "INSERT INTO tables (guild, channel, counter, state) VALUES ('', ?, ?, ?)",
        *(_IMPORTING, counter, codec.dump_table(Table())),
    )
    ((id,),) = await db.run("SELECT last_insert_rowid()")
    return int(id)


async def activate(db: Session, id: int, guild: str, channel: str) -> None:
    """Put a staged table into play."""
    await db.run("UPDATE tables SET guild = ?, channel = ? WHERE id = ?", guild, channel, id)


async def discard(db: Session, id: int) -> None:
    """Take a table out of play for good. Only its log is left, for `clear` to delete."""
    for belongings in _BELONGINGS:
        await db.run(f"DELETE FROM {belongings} WHERE table_id = ?", id)
    await db.run(
        "UPDATE tables SET guild = '', channel = ?, state = ?, wake = NULL, removed = NULL"
        " WHERE id = ?",
        *(_DISCARDED, codec.dump_table(Table()), id),
    )
    await erasure.mark(db)


async def leftovers(database: Database, db: Session) -> list[tuple[int, int]]:
    """Return the id and counter of each staged table, but for an import that is under way."""
    found = await db.run("SELECT id, counter FROM tables WHERE guild = ''")
    return [(id, counter) for id, counter in found if id not in database.importing]


async def delete_leftovers(database: Database) -> None:
    """Delete the discarded tables, and what failed imports had written."""
    async with database.session() as db:
        found = await leftovers(database, db)
    for id, counter in found:
        await _delete(database, id, counter)


async def clear(database: Database) -> None:
    """Delete the leftovers. A failure is only logged, and the next call tries again."""
    try:
        await delete_leftovers(database)
    except StoreError as error:
        log.warning("A deleted table's log will be cleared later: %s", error)


async def _delete(database: Database, id: int, counter: int) -> None:
    try:
        for first, last in actions.pieces(1, counter):
            try:
                async with database.session() as db:
                    await db.run(
                        "DELETE FROM actions WHERE table_id = ? AND counter BETWEEN ? AND ?",
                        *(id, first, last),
                    )
            except DamageError:
                continue  # the rest can still go, and this is reported below
        async with database.session() as db:
            await db.run("DELETE FROM tables WHERE id = ?", id)
            await erasure.mark(db)
    except DamageError as error:
        log.warning("Part of deleted table %d's log cannot be cleared: %s", id, error)


async def purge(database: Database, *, starting: bool = False) -> None:
    """Delete the discarded tables, and clear what was erased from the disk."""
    await clear(database)
    await erasure.shred(database, starting=starting)
