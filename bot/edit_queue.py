"""Keeping edits of posted messages in order, so that an older one never lands on a newer."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager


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
