"""The channels where each table is played, and which of them are private."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.store.database import Session


@dataclass(frozen=True)
class Link:
    """A channel that shares a table."""

    channel: str
    parent: str | None  # set for a thread
    private: bool
    cleared: frozenset[str]  # the players who could see it, or for whom a narrator opened it

    def is_open_to(self, players: set[str]) -> bool:
        """It is private, too, for as long as anyone who is seated has yet to be asked about."""
        return not self.private and players <= self.cleared


def link_of(channel: str, parent: str | None, private: int, cleared: str) -> Link:
    return Link(channel, parent, bool(private), frozenset(cleared.split()))


async def table_at(db: Session, channel: str) -> int | None:
    """Return the id of the table that a channel belongs to."""
    rows = await db.run("SELECT table_id FROM places WHERE channel = ?", channel)
    return rows[0][0] if rows else None


async def table_for(db: Session, channel: str, parent: str | None) -> int | None:
    """Return the id of the table that a channel plays at: its own, or else its parent's."""
    return await table_at(db, channel) or (await table_at(db, parent) if parent else None)


async def links(db: Session, table: int) -> dict[str, Link]:
    """Return a table's channels, but for its own."""
    rows = await db.run(
        "SELECT p.channel, parent, private, cleared FROM places p JOIN tables t ON t.id = table_id"
        " WHERE table_id = ? AND p.channel != t.channel AND deleted IS NULL",
        table,
    )
    return {row[0]: link_of(*row) for row in rows}


async def with_open_links(db: Session, within: str | None = None) -> list[int]:
    """Return the tables that have a link which is not private: any, or one `within` a channel."""
    rows = await db.run(
        "SELECT DISTINCT id FROM places p JOIN tables t ON t.id = table_id"
        " WHERE p.channel != t.channel AND NOT private"
        " AND (?1 IS NULL OR ?1 IN (p.channel, parent))",
        within,
    )
    return [id for (id,) in rows]


async def add(db: Session, table: int, channel: str, parent: str | None) -> None:
    await db.run(
        "INSERT INTO places (channel, parent, table_id) VALUES (?, ?, ?)", channel, parent, table
    )


async def remove(db: Session, channel: str) -> None:
    await db.run("DELETE FROM places WHERE channel = ?", channel)


async def make_private(db: Session, channel: str) -> None:
    await db.run("UPDATE places SET private = 1, cleared = '' WHERE channel = ?", channel)


async def open_to(db: Session, channel: str, players: Collection[str]) -> None:
    cleared = "".join(f" {player} " for player in sorted(players))
    await db.run("UPDATE places SET private = 0, cleared = ? WHERE channel = ?", cleared, channel)


async def erase_person(db: Session, table: int, person: str) -> None:
    await db.run(
        "UPDATE places SET cleared = replace(cleared, ?, '') WHERE table_id = ?",
        *(f" {person} ", table),
    )
