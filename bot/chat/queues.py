"""Slow jobs, which take turns."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from bot.rules.errors import RuleError

MOST_JOBS = 8  # jobs in a queue, counting the one that is running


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
