"""Exporting a table one piece of its log at a time, and compressing the file as it grows."""

import codecs
import gzip
import io
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import takewhile
from math import inf
from typing import Protocol

from bot.rules import record
from bot.rules.errors import RuleError
from bot.rules.events import tests_in
from bot.rules.hands import Stage, Test
from bot.rules.journal import JournalEntry
from bot.rules.moving import is_open
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import Seen, View, Viewer
from bot.store import actions, bounds, codec, journal, log_walk, notes, places, tables
from bot.store.bounds import MIB
from bot.store.codec import FORMAT
from bot.store.files import StoreError
from bot.store.import_file import fits, made_to_fit
from bot.store.log_walk import LogWalk
from bot.store.notes import Notes
from bot.store.origin import Origin, tables_ever_joined
from bot.store.splitting import PACKED
from bot.store.store import Store
from bot.store.threads import in_thread

Write = Callable[[bytes], object]

PACK_PAST = 8 * MIB
_GZIP_HOLDS = 2**17  # bytes that it may not have written out yet
_TOO_LONG_TO_SEND = "This table is too large to send. Ask the bot's host for a backup."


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

    def __init__(
        self,
        write: Write,
        table: Table,
        counter: int,
        home: str,
        notes: Mapping[int, Notes],
        journal: Iterable[JournalEntry],
    ) -> None:
        self._write, self._table = write, table
        self._names = {protagonist.id: protagonist.name for protagonist in table.protagonists}
        self._open_summaries: dict[tuple[int, int], bytes] = {}  # of tests that may still change
        self._final_summaries = bytearray()
        self._comma = b""
        heading = {"format": FORMAT, "home": home, "counter": counter}
        state = {name: value for name, value in vars(table).items() if name != "antagonists"}
        write(_unclosed_json(heading) + b',"state":' + _unclosed_json(state))
        self._write_list("antagonists", table.antagonists)
        write(b"}")
        self._write_list("notes", ({"character": id, **vars(each)} for id, each in notes.items()))
        self._write_list("journal", journal)
        write(b',"log":[')

    def _write_list(self, name: str, items: Iterable[object]) -> None:
        """Write it an item at a time, since each can be large."""
        self._write(f',"{name}":['.encode())
        for place, item in enumerate(items):
            self._write(b"," * bool(place) + codec.encoder.encode(item))
        self._write(b"]")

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
                    "name": protagonist.name,
                    "fortune": story.seat(protagonist.id).fortune if story else 0,
                    "deck": story.seat(protagonist.id).deck if story else [],
                }
                for protagonist in self._table.seated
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


def file_for(name: str, upload: int) -> GzipWhenLarge:
    """Return a file to write, which is gzipped if it is large, or too large to `upload`."""
    return GzipWhenLarge(name, min(PACK_PAST, upload - _GZIP_HOLDS))


def pack(name: str, data: bytes, upload: int) -> tuple[str, bytes]:
    """Return an uploaded file's name and content, to be sent back."""
    if data.startswith(PACKED):
        return f"{name}.gz", data
    file = file_for(name, upload)
    file.write(data)
    return file.finish()


def write_to(file: GzipWhenLarge, upload: int, data: bytes) -> None:
    """Add to a file. Refuse once it could not be sent, or could not be imported."""
    file.write(data)
    most = min(upload, bounds.FILE_BYTES) - _GZIP_HOLDS
    if file.size > most or file.unpacked > bounds.UNPACKED_BYTES:
        raise RuleError(_TOO_LONG_TO_SEND)


def require_importable(table: Table, counter: int) -> None:
    """Refuse to export what would not be imported."""
    if counter > bounds.ACTIONS:
        raise RuleError(_TOO_LONG_TO_SEND)
    if not fits(made_to_fit(table)):
        raise RuleError(
            f"This table is over {bounds.STATE_BYTES // MIB} MiB, so its file could not be "
            "imported. Make room with `/antagonist remove`, or ask the bot's host for a backup."
        )


class Transcript(Protocol):
    """What words a table's open play."""

    def add(self, entry: Seen, pools: record.Pools | None) -> None: ...
    def take(self, oldest: int) -> str: ...
    def text(self) -> str: ...


NewTranscript = Callable[[View], Transcript]


def open_play(
    table: Table, home: str, transcript: Transcript, private: Collection[str] = ()
) -> LogWalk:
    """Return the walk of a log as a player in no private room may read it.

    `home` is the table's own channel. The `private` ones keep even their earlier notes.
    """

    def shows_note(entry: Entry) -> bool:
        return (is_open(entry, home) or bool(entry.note_at)) and entry.channel not in private

    return LogWalk(table, Viewer(), transcript.add, shows_note)


async def table_to_export(store: Store, origin: Origin) -> View:
    """Return the narrator's table here, or else one of theirs whose channel was deleted."""
    if origin.guild and not await store.find(origin):
        async for stored in tables_ever_joined(store.database, origin, abandoned=True):
            if origin.person in stored.table.narrators:
                return stored.view()
    view = (await store.look(origin)).view()
    view.require_narrator(origin.person)
    return view


async def export_table(
    store: Store, id: int, data: Write, transcript: Write, new_transcript: NewTranscript
) -> None:
    """Write the table's JSON to `data` and its transcript to `transcript`, on another thread."""
    with suppress(StoreError):  # a full disk is just when an export is wanted
        await store.save_posted()
    async with store.database.snapshot() as db:
        stored = await tables.require(db, id)
        table, home, counter = stored.table, stored.channel, stored.counter
        await in_thread(require_importable, table, counter)
        kept = await notes.of_each(db, id, table.notes_owners)
        entries = (await journal.whole(db, id)).values()
        writer = await in_thread(ExportWriter, data, table, counter, home, kept, entries)
        links = (await places.links(db, id)).values()
        private = {link.channel for link in links if not link.is_open_to(table.players)}
        told = new_transcript(stored.view())
        walk = open_play(table, home, told, private)
        # Both files show each test as it last stood, so it is held until it will not come up again.
        oldest = [await actions.oldest_test(db, id, *piece) for piece in actions.pieces(1, counter)]

        def add(piece: list[Entry]) -> None:
            del oldest[0]
            oldest_to_come = min(oldest, default=actions.NEWEST)
            writer.add(piece)
            writer.settle(oldest_to_come)
            walk.add(piece)
            transcript(told.take(oldest_to_come).encode())

        transcript(codecs.BOM_UTF8)
        await log_walk.read(store, db, id, 1, counter, add)

    def finish() -> None:
        writer.finish()
        transcript(told.text().encode())

    await in_thread(finish)
