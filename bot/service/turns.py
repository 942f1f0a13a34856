"""Actions at one table go one at a time. Those at different tables overlap."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from bot.rules.values import replace
from bot.service.origin import MovedOnError, Origin, RepeatError
from bot.store.tables import Kept


@dataclass
class Line:
    """The actions waiting at one table. Each hands the table on, which saves reading it again.

    They all hold `Database.sharing`, so nothing else writes while a line lasts.
    """

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    last: Kept | None = None
    applied: set[str] = field(default_factory=set)

    def caught_up(self, kept: Kept, origin: Origin, counter: int | None) -> Kept:
        """A table that was read before waiting, as those ahead have left it."""
        if self.last is None or self.last.counter <= kept.counter:
            return kept
        if origin.interaction and origin.interaction in self.applied:
            raise RepeatError
        if counter is not None:
            raise MovedOnError
        return replace(kept, counter=self.last.counter, table=self.last.table)

    def hand_on(self, committed: Kept, origin: Origin) -> None:
        self.last = committed
        self.applied.add(origin.interaction)


class Turns:
    def __init__(self) -> None:
        self._lines: dict[int, Line] = {}

    @asynccontextmanager
    async def at(self, table: int) -> AsyncIterator[Line]:
        """Wait for a table's turn, and hold it."""
        line = self._lines.setdefault(table, Line())
        line.length += 1
        try:
            async with line.lock:
                yield line
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[table]
