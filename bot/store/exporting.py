"""Writing an export an entry at a time, and packing it as it grows."""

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

FORMAT = 2
Write = Callable[[bytes], object]


class Parcel:
    """A file being written in memory. Past `plain` bytes, it is kept gzipped."""

    def __init__(self, name: str, plain: int) -> None:
        self.name = name
        self.unpacked = 0
        self._plain = plain
        self._held = io.BytesIO()
        self._packer: gzip.GzipFile | None = None

    @property
    def size(self) -> int:
        return self._held.tell()

    def write(self, data: bytes) -> None:
        self.unpacked += len(data)
        if self._packer is None and self.unpacked > self._plain:
            so_far, self._held = self._held.getvalue(), io.BytesIO()
            self._packer = gzip.GzipFile("", "wb", 6, self._held, mtime=0)
            self._packer.write(so_far)
            self.name += ".gz"
        (self._packer or self._held).write(data)

    def sealed(self) -> tuple[str, bytes]:
        if self._packer:
            self._packer.close()
        return self.name, self._held.getvalue()


class Writer:
    """Give `add` the whole log in order, and then `finish`."""

    def __init__(self, write: Write, table: Table, counter: int, home: str) -> None:
        self._write, self._table = write, table
        self._names = {each.id: each.name for each in table.protagonists}
        self._tests: dict[tuple[int, int], bytes] = {}  # those that may yet change
        self._settled = bytearray()
        self._comma = b""
        heading = {"format": FORMAT, "home": home, "counter": counter, "state": table}
        write(_left_open(heading) + b',"log":[')

    def add(self, entries: Iterable[Entry]) -> None:
        story = self._table.story
        for entry in entries:
            fields = vars(entry) | {"events": codec.tagged(entry.events)}
            self._write(self._comma + codec.encoder.encode(fields))
            self._comma = b","
            if story and entry.id >= story.id and not entry.undone:
                for test in tests_in(entry.events):
                    if test.hand:
                        self._tests[test.key] = self._summary_of(test)

    def settle(self, oldest: float) -> None:
        """No test older than `oldest` will come up again, so they need not be kept apart."""
        for key in list(takewhile(lambda key: key[0] < oldest, self._tests)):
            self._settled += b"," * bool(self._settled) + self._tests.pop(key)

    def finish(self) -> None:
        self.settle(inf)
        self._write(b'],"summary":' + _left_open(self._summary()) + b',"tests":[')
        for start in range(0, len(self._settled), 2**16):
            self._write(bytes(self._settled[start : start + 2**16]))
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


def _left_open(fields: dict[str, object]) -> bytes:
    """A JSON object to which more fields will be written."""
    return codec.encoder.encode(fields).removesuffix(b"}")
