"""Inserts that arrive while the disk syncs go in as one statement, and share the next sync."""

import asyncio
import sqlite3
from dataclasses import dataclass
from itertools import groupby

import aiosqlite

_MOST_ROWS = 40  # an action has 22 values, and an old SQLite takes 999


@dataclass(frozen=True)
class _Insert:
    sql: str
    values: tuple[object, ...]
    saved: asyncio.Future[None]


class GroupCommit:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._waiting: list[_Insert] = []
        self._sending: asyncio.Task[None] | None = None

    async def insert(self, sql: str, values: tuple[object, ...]) -> None:
        """Run an `INSERT … VALUES (…)` of one row, and return once it is committed."""
        insert = _Insert(sql, values, asyncio.get_running_loop().create_future())
        self._waiting.append(insert)
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_all())
        await insert.saved

    async def _send_all(self) -> None:
        while self._waiting:
            _, alike = next(groupby(self._waiting[:_MOST_ROWS], lambda each: each.sql))
            batch = list(alike)
            del self._waiting[: len(batch)]
            await self._send(batch)

    async def _send(self, batch: list[_Insert]) -> None:
        # A cancelled caller has left its session, so its row could land in another's transaction.
        batch = [each for each in batch if not each.saved.done()]
        if not batch:
            return
        try:
            await self._connection.execute_fetchall(*_as_one_statement(batch))
        except Exception as error:
            # One row may be at fault, so retry each alone. On a locked file each would only wait.
            if len(batch) > 1 and not _is_locked(error):
                for each in batch:
                    await self._send([each])
            else:
                _resolve(batch, error)
        else:
            _resolve(batch, None)


def _as_one_statement(batch: list[_Insert]) -> tuple[str, list[object]]:
    start, _, row = batch[0].sql.partition(" VALUES ")
    sql = f"{start} VALUES {', '.join([row] * len(batch))}"
    return sql, [value for each in batch for value in each.values]


def _is_locked(error: Exception) -> bool:
    """Return whether another program holds the database's lock."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def _resolve(batch: list[_Insert], error: Exception | None) -> None:
    for saved in (each.saved for each in batch if not each.saved.done()):
        if error:
            saved.set_exception(error)
        else:
            saved.set_result(None)
