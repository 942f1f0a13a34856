"""Feeding a table's whole log to its transcript, as a player in no private room may read it."""

from collections.abc import Iterable

from bot.rules import ledger, views
from bot.rules.moving import is_open
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import Viewer
from bot.text.transcripts import Transcript


class Transcriber:
    def __init__(self, table: Table, home: str) -> None:
        """`home` is the table's own channel."""
        self.transcript = Transcript(views.view(table, Viewer()))
        self._table, self._home = table, home
        self._pools: ledger.Pools | None = None

    def add(self, entries: Iterable[Entry]) -> None:
        for each in entries:
            if not each.undone:
                self._pools = ledger.after(self._pools, each.events)
            if seen := views.seen(self._table, each, Viewer()):
                with_note = is_open(each, self._home) or bool(each.note_at)
                self.transcript.add(seen, self._pools, with_note=with_note)
