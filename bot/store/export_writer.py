"""Writing an export one entry at a time, and compressing it as it grows."""

import gzip
import io
from collections.abc import Callable, Iterable
from itertools import takewhile
from math import inf

from bot.rules.events import tests_in
from bot.rules.hands import Stage, Test
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.store import codec

FORMAT = 4
Write = Callable[[bytes], object]


class GzipWhenLarge:
    """A file written in memory, which is gzipped once it grows past `plain` bytes."""

    def __init__(self, name: str, plain: int) -> None:
        self.name = name
        self.unpacked = 0
        self._most_plain = plain
        self._buffer = io.BytesIO()
        self._gzip: gzip.GzipFile | None = None

    @property
    def size(self) -> int:
        return self._buffer.tell()

    def write(self, data: bytes) -> None:
        self.unpacked += len(data)
        if self._gzip is None and self.unpacked > self._most_plain:
            so_far, self._buffer = self._buffer.getvalue(), io.BytesIO()
            self._gzip = gzip.GzipFile("", "wb", 6, self._buffer, mtime=0)
            self._gzip.write(so_far)
            self.name += ".gz"
        (self._gzip or self._buffer).write(data)

    def finish(self) -> tuple[str, bytes]:
        """Return the file's name, which ends in .gz if it was gzipped, and its content."""
        if self._gzip:
            self._gzip.close()
        return self.name, self._buffer.getvalue()


class ExportWriter:
    """Writes an export. Pass the whole log to `add` in order, and then call `finish`."""

    def __init__(self, write: Write, table: Table, counter: int, home: str) -> None:
        self._write, self._table = write, table
        self._names = {each.id: each.name for each in table.protagonists}
        self._open_summaries: dict[tuple[int, int], bytes] = {}  # of tests that may still change
        self._final_summaries = bytearray()
        self._comma = b""
        heading = {"format": FORMAT, "home": home, "counter": counter}
        state = {name: value for name, value in vars(table).items() if name != "antagonists"}
        write(_unclosed_json(heading) + b',"state":' + _unclosed_json(state) + b',"antagonists":[')
        for place, each in enumerate(table.antagonists):  # each can be large, with its sightings
            write(b"," * bool(place) + codec.encoder.encode(each))
        write(b']},"log":[')

    def add(self, entries: Iterable[Entry]) -> None:
        story = self._table.story
        for entry in entries:
            fields = vars(entry) | {"events": codec.tagged(entry.events)}
            self._write(self._comma + codec.encoder.encode(fields))
            self._comma = b","
            if story and entry.id >= story.id and not entry.undone:
                for test in tests_in(entry.events):
                    if test.hand:
                        self._open_summaries[test.key] = self._summary_of(test)

    def settle(self, oldest: float) -> None:
        """Make the summaries of tests older than `oldest` final, which takes less memory."""
        for key in list(takewhile(lambda key: key[0] < oldest, self._open_summaries)):
            comma = b"," if self._final_summaries else b""
            self._final_summaries += comma + self._open_summaries.pop(key)

    def finish(self) -> None:
        self.settle(inf)
        self._write(b'],"summary":' + _unclosed_json(self._summary()) + b',"tests":[')
        for start in range(0, len(self._final_summaries), 2**16):
            self._write(bytes(self._final_summaries[start : start + 2**16]))
        self._write(b"]}}")

    def _summary(self) -> dict[str, object]:
        story = self._table.story
        return {
            "pool": story.pool if story else 0,
            "doom": story.doom if story else 0,
            "falls": story.falls if story else 0,
            "narrator_deck": story.deck if story else [],
            "protagonists": [
                {
                    "name": each.name,
                    "fortune": story.seat(each.id).fortune if story else 0,
                    "deck": story.seat(each.id).deck if story else [],
                }
                for each in self._table.seated
            ],
        }

    def _summary_of(self, test: Test) -> bytes:
        summary = {
            "who": self._names.get(test.who),
            "suit": test.ask.suit,
            "rating": test.rating,
            "risk": test.ask.risk,
            "hand": test.hand,
            "bought": test.bought,
            "foils": test.answer,
            "net": test.verdict.net,
            "outcome": "void" if test.stage is Stage.VOID else test.verdict.outcome,
        }
        return codec.encoder.encode(summary)


def _unclosed_json(fields: dict[str, object]) -> bytes:
    """Return a JSON object without its closing brace, so that more fields can follow."""
    return codec.encoder.encode(fields).removesuffix(b"}")
