"""Inserts that arrive while the disk syncs go in as one statement, and share the next sync."""

import asyncio
import sqlite3
from dataclasses import dataclass
from itertools import groupby

import aiosqlite

_ROWS = 40  # an action has 22 values, and an old SQLite takes 999


@dataclass(frozen=True)
class _Insert:
    sql: str
    values: tuple[object, ...]
    saved: asyncio.Future[None]


class Batches:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._waiting: list[_Insert] = []
        self._sending: asyncio.Task[None] | None = None

    async def insert(self, sql: str, values: tuple[object, ...]) -> None:
        """Run an `INSERT … VALUES (…)` of one row. It returns once that is committed."""
        insert = _Insert(sql, values, asyncio.get_running_loop().create_future())
        self._waiting.append(insert)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_all())
        await insert.saved

    async def _send_all(self) -> None:
        while self._waiting:
            _, alike = next(groupby(self._waiting[:_ROWS], lambda each: each.sql))
            batch = list(alike)
            del self._waiting[: len(batch)]
            await self._send(batch)

    async def _send(self, batch: list[_Insert]) -> None:
        # Whoever has stopped waiting no longer keeps others' transactions out.
        if not (batch := [each for each in batch if not each.saved.done()]):
            return
        start, _, row = batch[0].sql.partition(" VALUES ")
        sql = f"{start} VALUES {', '.join([row] * len(batch))}"
        try:
            await self._connection.execute_fetchall(sql, [v for each in batch for v in each.values])
        except Exception as error:
            # Each would wait out another program's lock anew. Any other fault may be one table's.
            locked = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            if batch[1:] and not locked:
                for each in batch:
                    await self._send([each])
            else:
                _settle(batch, error)
        else:
            _settle(batch, None)


def _settle(batch: list[_Insert], error: Exception | None) -> None:
    for saved in (each.saved for each in batch if not each.saved.done()):
        if error:
            saved.set_exception(error)
        else:
            saved.set_result(None)
