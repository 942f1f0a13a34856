"""Work that takes turns: edits of posted messages, and slow jobs."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from bot.rules.errors import RuleError

MOST_JOBS = 8  # jobs in a queue, counting the one that is running


class EditQueue:
    def __init__(self) -> None:
        self._wanted_again: dict[int, bool] = {}  # by the tables whose edits are under way
        self._busy: set[int] = set()

    async def run(self, table: int, edit: Callable[[], Awaitable[None]]) -> None:
        """Make a table's edits. If they are under way already, have them made once more after."""
        under_way = table in self._wanted_again
        self._wanted_again[table] = True
        if under_way:
            return
        try:
            while self._wanted_again[table]:
                self._wanted_again[table] = False
                await edit()
        finally:
            del self._wanted_again[table]

    def is_busy(self, message: int) -> bool:
        return message in self._busy

    @contextmanager
    def holding(self, message: int) -> Iterator[None]:
        """Mark a message as being written, so that nothing else writes it meanwhile."""
        self._busy.add(message)
        try:
            yield
        finally:
            self._busy.discard(message)


class JobQueue:
    def __init__(self, what: str) -> None:
        self._what = what
        self._people: set[str] = set()
        self.lock = asyncio.Lock()  # held by the job that is running

    @contextmanager
    def reserve(self, person: str) -> Iterator[None]:
        """Reserve a person's one place in the queue, or refuse at once."""
        if person in self._people:
            raise RuleError(
                f"I am still working on your last {self._what}, so I did not start this one. "
                "Try again once that is answered."
            )
        if len(self._people) >= MOST_JOBS:
            raise RuleError(
                f"I have {MOST_JOBS} such jobs waiting, so I did not start yours. "
                "Try again in a minute."
            )
        self._people.add(person)
        try:
            yield
        finally:
            self._people.remove(person)
