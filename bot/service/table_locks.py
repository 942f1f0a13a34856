"""One lock for each table: its actions run one at a time, while other tables' overlap."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from bot.service.origin import MovedOnError, Origin, RepeatError
from bot.store.tables import Kept


@dataclass
class TableQueue:
    """The actions waiting at one table. Each passes its result on, which saves reading it again.

    They all hold `Database.shared_session`, so nothing else writes while a queue lasts.
    """

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    last: Kept | None = None
    applied: set[str] = field(default_factory=set)

    def latest(self, kept: Kept, origin: Origin, counter: int | None) -> Kept:
        """Return `kept`, which was read before waiting, as the actions ahead have left it."""
        if self.last is None or self.last.counter <= kept.counter:
            return kept
        if origin.interaction and origin.interaction in self.applied:
            raise RepeatError
        if counter is not None:
            raise MovedOnError
        return replace(kept, counter=self.last.counter, table=self.last.table)

    def remember(self, committed: Kept, origin: Origin) -> None:
        self.last = committed
        self.applied.add(origin.interaction)


class TableLocks:
    def __init__(self) -> None:
        self._queues: dict[int, TableQueue] = {}

    @asynccontextmanager
    async def at(self, table: int) -> AsyncIterator[TableQueue]:
        """Wait for a table's lock, and hold it."""
        queue = self._queues.setdefault(table, TableQueue())
        queue.length += 1
        try:
            async with queue.lock:
                yield queue
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[table]
