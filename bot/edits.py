"""Edits of older messages, in the order of the actions that called for them."""

from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager

Edit = Callable[[], Awaitable[None]]


class Edits:
    """One message has one edit under way. Of those that wait for it, only the newest is sent."""

    def __init__(self) -> None:
        self._wanted: dict[Hashable, Edit] = {}
        self._busy: set[Hashable] = set()

    def want(self, message: Hashable, edit: Edit) -> None:
        """Call it straight after the commit, with no await between, so that the order holds."""
        self._wanted[message] = edit

    def is_busy(self, message: Hashable) -> bool:
        return message in self._busy

    @contextmanager
    def holding(self, message: Hashable) -> Iterator[None]:
        """Keep edits back while a message is being written. `send` them afterwards."""
        self._busy.add(message)
        try:
            yield
        finally:
            self._busy.discard(message)

    def drop(self, message: Hashable) -> None:
        self._wanted.pop(message, None)

    async def send(self, message: Hashable) -> None:
        if not self.is_busy(message):  # or else its holder sends it
            with self.holding(message):
                while edit := self._wanted.pop(message, None):
                    await edit()
