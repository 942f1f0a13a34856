"""Actions at one table go one at a time. Those at different tables overlap."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Turns:
    def __init__(self) -> None:
        self._locks: dict[int, asyncio.Lock] = {}
        self._wanting = Counter[int]()

    @asynccontextmanager
    async def at(self, table: int) -> AsyncIterator[bool]:
        """Hold a table's turn. It gives whether anyone went first, and so may have changed it."""
        lock = self._locks.setdefault(table, asyncio.Lock())
        self._wanting[table] += 1
        behind = self._wanting[table] > 1
        try:
            async with lock:
                yield behind
        finally:
            self._wanting[table] -= 1
            if not self._wanting[table]:
                del self._wanting[table], self._locks[table]
