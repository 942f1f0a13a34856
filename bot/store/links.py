"""Linking channels to a table. One is private unless every seated player can see it."""

from collections.abc import AsyncIterator, Collection

from bot.rules import events as e
from bot.rules.errors import RuleError
from bot.store import places, tables
from bot.store.database import Session
from bot.store.origin import Origin, require_table
from bot.store.places import Link
from bot.store.store import CommittedAction, Store
from bot.store.tables import StoredTable


async def _require_narrators_table(db: Session, origin: Origin, channel: str) -> StoredTable:
    stored = await require_table(db, origin)
    stored.table.require_narrator(origin.person)
    if channel == stored.channel:
        raise RuleError("That is this table's own channel. Name another.")
    return stored


async def link_channel(
    store: Store,
    origin: Origin,
    channel: str,
    parent: str | None,
    *,
    private: bool | None,
    seen_by: set[str],
) -> CommittedAction:
    """Link a channel, or change whether a linked one is private.

    Unless the narrator says, it is open only if it is `seen_by` all who are seated.
    """
    async with store.database.session() as db:
        stored = await _require_narrators_table(db, origin, channel)
        players, linked_to = stored.table.players, await places.table_at(db, channel)
        plays_at = await places.table_for(db, channel, parent)
        if plays_at and plays_at != stored.id:
            raise RuleError("That channel already plays at another table. Name another.")
        if linked_to is None:
            await places.add(db, stored.id, channel, parent)
        link = (await places.links(db, stored.id)).get(channel)
        if linked_to and link and private in (None, not link.is_open_to(players)):
            state = "open" if link.is_open_to(players) else "private"
            raise RuleError(f"That channel already plays at this table, and is {state}.")
        if private is None:
            private = not players <= seen_by
        if private:
            await places.make_private(db, channel)
        else:
            await places.open_to(db, channel, players)
        return await _log(store, db, stored, origin, e.Linked(channel, False, private))


async def unlink_channel(store: Store, origin: Origin, channel: str) -> CommittedAction:
    async with store.database.session() as db:
        stored = await _require_narrators_table(db, origin, channel)
        if await places.table_at(db, channel) != stored.id:
            raise RuleError("That channel is not linked to this table, so nothing changed.")
        await places.remove(db, channel)
        return await _log(store, db, stored, origin, e.Linked(channel, True))


async def _log(
    store: Store, db: Session, stored: StoredTable, origin: Origin, event: e.Linked
) -> CommittedAction:
    return await store.commit(db, stored, origin, lambda turn: turn.events.append(event))


async def tables_with_open_ones(
    store: Store, within: str | None = None
) -> AsyncIterator[StoredTable]:
    """Yield the tables that have an open link: any, or one `within` a channel."""
    async with store.database.shared_session() as db:
        ids = await places.with_open_links(db, within)
    for id in ids:
        async with store.database.shared_session() as db:
            stored = await tables.get_if_readable(db, id)
        if stored:
            yield stored


async def keep_open(db: Session, table: int, channel: str, seen_by: Collection[str]) -> None:
    """Record that these players can see a link, unless it has been made private meanwhile."""
    link = (await places.links(db, table)).get(channel)
    if link and not link.private:
        await places.open_to(db, channel, link.cleared.union(seen_by))


async def open_ones(db: Session, table: int) -> list[Link]:
    return [link for link in (await places.links(db, table)).values() if not link.private]
