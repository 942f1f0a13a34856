"""The posted messages that are kept up to date.

The bot cannot read a message back, so its words are stored for as long as it can change.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum

import msgspec

from bot.store.database import Database, Session

log = logging.getLogger(__name__)


async def _stored(db: Session, table: int) -> str:
    rows = await db.run("SELECT messages FROM live_messages WHERE table_id = ?", table)
    return rows[0][0] if rows else "[]"


class Kind(StrEnum):
    TEXT = "text"  # its words are fixed, and only its buttons and last line change
    BOARD = "board"
    SUMMARY = "summary"  # of a finished round
    CALL = "call"
    RESULTS = "results"  # of a finished call


@dataclass(frozen=True)
class LiveMessage:
    """A public message, without the line and buttons that it has as the newest in a round."""

    scene: str
    room: str
    kind: Kind = Kind.TEXT
    subject: int = 0  # its round or call
    action: int = 0  # the one that posted it
    lines: tuple[str, ...] = ()
    ending: tuple[str, ...] = ()
    buttons: tuple[tuple[str, str, int], ...] = ()  # the label, id and style of each
    pings: tuple[str, ...] = ()  # an edit notifies nobody, but keeps the message marked for these
    more: tuple[str, ...] = ()  # lines that came with a board or a call, and never change
    id: int = 0  # Discord's
    shown: int = 0  # a checksum of what it was last edited to
    bare: bool = False  # its next edit removes its picture
    unwanted: bool = False  # it is deleted in place of its next edit
    deleted: bool = False
    erased: bool = False  # it is about a forgotten person, so its words are no longer stored

    @property
    def words(self) -> list[str]:
        return [*self.lines, *self.ending, *self.more, *(label for label, _, _ in self.buttons)]


@dataclass
class TableMessages:
    """One table's live messages, by id."""

    by_id: dict[int, LiveMessage]
    saved: dict[int, LiveMessage] = field(default_factory=dict)
    users: int = 0


class LiveMessageStore:
    """Holds a table's messages in memory while they are in use, and until they are saved."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._tables: dict[int, TableMessages] = {}

    @asynccontextmanager
    async def at(self, table: int) -> AsyncIterator[dict[int, LiveMessage]]:
        """Lend out a table's messages, to be read and changed."""
        if table not in self._tables:
            loaded = await self._load(table)
            self._tables.setdefault(table, TableMessages(loaded, dict(loaded)))
        messages = self._tables[table]
        messages.users += 1
        try:
            yield messages.by_id
        finally:
            messages.users -= 1

    async def _load(self, table: int) -> dict[int, LiveMessage]:
        async with self._database.shared_session() as db:
            stored = await _stored(db, table)
        try:
            return {
                message.id: message
                for message in msgspec.json.decode(stored, type=list[LiveMessage])
            }
        except msgspec.DecodeError as error:  # boards and calls are found again through the log
            log.warning("Table %d's live messages cannot be read: %s", table, error)
            return {}

    def unsaved(self) -> dict[int, dict[int, LiveMessage]]:
        """Return a copy of the messages of each table where any has changed."""
        return {id: dict(t.by_id) for id, t in self._tables.items() if t.by_id != t.saved}

    def mark_saved(self, tables: dict[int, dict[int, LiveMessage]]) -> None:
        for id, saved in tables.items():
            if id in self._tables:
                self._tables[id].saved = saved

    def drop_idle(self) -> None:
        """Let go of what is saved and not in use."""
        self._tables = {id: t for id, t in self._tables.items() if t.users or t.by_id != t.saved}


async def put(db: Session, tables: dict[int, dict[int, LiveMessage]]) -> None:
    """Store them by table, passing over any table that has been deleted meanwhile."""
    await db.run_many(
        "REPLACE INTO live_messages SELECT id, ?2 FROM tables WHERE id = ?1 AND guild != ''",
        [(id, _encoded(messages)) for id, messages in tables.items()],
    )


def _encoded(messages: dict[int, LiveMessage]) -> str:
    return msgspec.json.encode(
        [_without_words(message) if message.erased else message for message in messages.values()]
    ).decode()


def _without_words(message: LiveMessage) -> LiveMessage:
    buttons = tuple(("", id, style) for _, id, style in message.buttons)
    return replace(message, lines=(), ending=(), buttons=buttons, pings=(), more=())
