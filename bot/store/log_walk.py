"""The one walk of a long log, for the transcript, the recap and the chronicle."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from bot.rules import record, views
from bot.rules.record import Entry, Pools
from bot.rules.table import Table
from bot.rules.views import Seen, Viewer
from bot.store import actions
from bot.store.database import Session
from bot.store.store import Store
from bot.store.threads import in_thread

Reader = Callable[[Seen, Pools | None], None]  # it is given each action, and the pools after it


@dataclass
class LogWalk:
    """Passes a log to a reader, in order, as one viewer may see it."""

    table: Table
    viewer: Viewer
    reader: Reader
    shows_note: Callable[[Entry], bool]
    _pools: Pools | None = None

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if not entry.undone:
                self._pools = record.pools_after(self._pools, entry.events)
            if entry.note and not self.shows_note(entry):
                entry = replace(entry, note="")
            if seen := views.seen(self.table, entry, self.viewer):
                self.reader(seen, self._pools)


async def read(
    store: Store, db: Session, table: int, first: int, last: int, add: Callable[[list[Entry]], None]
) -> None:
    """Pass a range of actions to `add` a piece at a time, on another thread."""

    def decode(rows: list[actions.Row]) -> None:
        add([store.linked(table, actions.entry_of(row)) for row in rows])

    for piece in actions.pieces(first, last):
        await in_thread(decode, await actions.rows_between(db, table, *piece))
