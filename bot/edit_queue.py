"""Edits of older messages, sent in the order of the actions that caused them."""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager

Edit = Callable[[], Awaitable[None]]


class EditQueue:
    """A message has one edit in flight at a time. Of those waiting, only the newest is sent."""

    def __init__(self) -> None:
        self._pending: dict[Hashable, Edit] = {}
        self._busy: set[Hashable] = set()

    def put(self, message: Hashable, edit: Edit) -> None:
        """Queue an edit. Call it right after the commit, with no await between, to keep order."""
        self._pending[message] = edit

    def is_busy(self, message: Hashable) -> bool:
        return message in self._busy

    @contextmanager
    def holding(self, message: Hashable) -> Iterator[None]:
        """Hold edits back while a message is being written. `send` them afterwards."""
        self._busy.add(message)
        try:
            yield
        finally:
            self._busy.discard(message)

    def drop(self, message: Hashable) -> None:
        self._pending.pop(message, None)

    async def send(self, message: Hashable) -> None:
        if not self.is_busy(message):  # or else its holder sends it
            with self.holding(message):
                while edit := self._pending.pop(message, None):
                    await edit()
