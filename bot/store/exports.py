"""The export file, and the checks that it must pass to be imported."""

import codecs
import gzip
import io
import json
import mmap
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import overload

import msgspec

from bot import decoding
from bot.rules import checks, limits
from bot.rules import events as e
from bot.rules.checks import require
from bot.rules.errors import RuleError
from bot.rules.names import check_text
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.store import codec
from bot.store.export_writer import FORMAT as FORMAT
from bot.store.export_writer import ExportWriter, GzipWhenLarge

MIB = 2**20
PACK_PAST = 8 * MIB
MOST_BYTES = 40 * MIB
PACKED = b"\x1f\x8b"  # how gzip begins
_CHUNK = 2**16
_ID = re.compile(r"[0-9]{1,20}")
_GAPS = "The log has actions missing or out of order."
_LAST_TIME = 2**33
# Several times what the limits allow. Tiny values by the million would fill memory once decoded.
_MOST_STATE, _MOST_EVENTS = 8 * MIB, MIB


@dataclass(frozen=True)
class Export:
    table: Table
    counter: int
    log: Sequence[Entry]
    home: str = ""  # the table's own channel, which format 1 did not record

    @property
    def channel(self) -> str:
        """Return the channel that the table was exported from."""
        return self.home or (self.log[0].channel if self.log else "")


class _Version(msgspec.Struct):
    format: int


class _RawEntry(msgspec.Struct, forbid_unknown_fields=True):
    id: int
    actor: str
    guild: str
    channel: str
    message: str
    time: int
    note: str
    undone: bool
    events: msgspec.Raw
    room: str | None = None
    report: str = ""
    note_at: str = ""

    def decoded(self) -> Entry:
        fields = msgspec.structs.asdict(self)
        require(len(self.events) <= _MOST_EVENTS, "An action in the log is too large.")
        fields["events"] = codec.load_events(self.events)
        codec.require_known(self.events, codec.tagged(fields["events"]))
        return Entry(**fields)


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    counter: int
    state: msgspec.Raw
    log: list[_RawEntry]
    home: str = ""
    summary: msgspec.Raw = msgspec.Raw()


class _LazyLog(Sequence[Entry]):
    """A file's log, decoded on demand. Decoded whole, it would take several times the file."""

    def __init__(self, entries: list[_RawEntry]) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return [each.decoded() for each in self._entries[index]]
        return self._entries[index].decoded()


def pack(name: str, data: bytes) -> tuple[str, bytes]:
    """Return a file's name and content, gzipped if it is large."""
    file = GzipWhenLarge(name, PACK_PAST)
    file.write(data)
    return file.finish()


def check_size(size: int, state: str = "") -> None:
    require(
        size <= MOST_BYTES, f"The file is too large{state}: the limit is {MOST_BYTES // MIB} MiB."
    )


def load(data: bytes) -> Export:
    """Check a whole file, and return it as an Export whose log is decoded on demand."""
    try:
        text = _unpack(data)
        with _as_rule_errors():
            export = _decode(text)
            _check_ids(_discord_ids(export.table))
            for number, entry in enumerate(export.log, 1):
                _check_entry(entry, number)
    except RuleError as error:
        advice = " Nothing was imported. Use a file from `/table export`, as it came."
        raise RuleError(error.template + advice, *error.typed) from None
    return export


def _gunzip(data: bytes) -> memoryview:
    # Mapped memory costs only what is written to it, and goes back to the system when dropped.
    packed, unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)), mmap.mmap(-1, MOST_BYTES)
    while piece := packed.read(_CHUNK):
        check_size(unpacked.tell() + len(piece), " once unpacked")
        unpacked.write(piece)
    return memoryview(unpacked)[: unpacked.tell()]


def _as_utf8(data: memoryview) -> memoryview:
    """Return the text in UTF-8, the only encoding that msgspec reads, with no byte order mark."""
    if not json.detect_encoding(bytes(data[:4])).startswith("utf-8"):
        return memoryview(decoding.decode(bytes(data)).encode())
    # A copy could take 40 MiB, so only check it. Small pieces let other threads run.
    decoder = codecs.getincrementaldecoder("utf-8")()
    for start in range(0, len(data), _CHUNK):
        decoder.decode(data[start : start + _CHUNK])
    decoder.decode(b"", final=True)
    return data[3:] if bytes(data[:3]) == codecs.BOM_UTF8 else data


def _unpack(data: bytes) -> memoryview:
    """Return the file's text in UTF-8, gunzipped if need be."""
    check_size(len(data))
    try:
        return _as_utf8(_gunzip(data) if data.startswith(PACKED) else memoryview(data))
    except EOFError:
        raise RuleError("The file is cut short.") from None
    except (OSError, zlib.error):
        raise RuleError("The gzip file is damaged.") from None
    except UnicodeError as error:
        if "truncated" in str(error) or "end of data" in str(error):
            raise RuleError("The file is cut short.") from None
        raise RuleError("The file is not text in UTF-8 or UTF-16.") from None


@contextmanager
def _as_rule_errors() -> Iterator[None]:
    """Raise a failure to decode as a refusal that names the cause."""
    try:
        yield
    except (RecursionError, OverflowError) as error:
        deep = isinstance(error, RecursionError)
        raise RuleError(
            "The file is nested too deeply." if deep else "A number is too large."
        ) from None
    except msgspec.ValidationError as error:
        raise RuleError("The file is not a table as I write them: {}.", str(error)) from None
    except msgspec.DecodeError as error:
        if "truncated" in str(error):
            raise RuleError("The file is cut short.") from None
        raise RuleError("The file is not JSON: {}.", str(error)) from None


def _refuse_other_files(text: memoryview) -> None:
    """Name the likely mistakes, for which a JSON error would be no help."""
    require(re.search(rb"\S", text), "The file is empty.")
    start = bytes(text[:1000]).decode(errors="ignore")
    transcript = re.match(r"\s*(#\d+ · )?\d{4}-\d\d-\d\d \d\d:\d\d UTC", start)
    require(not transcript, "That is the transcript, for reading. Import the .json file beside it.")
    require(not re.match(r"\s*\[\s*\[\s*\[", start), "The file is nested too deeply.")


def _check_version(text: memoryview) -> None:
    version = msgspec.json.decode(text, type=_Version).format
    require(
        version <= FORMAT,
        f"The file is from a newer bot (format {version:.6g}); ask the host to upgrade.",
    )
    require(version > 0, "The file's format number is not one that exists.")


def _decode(text: memoryview) -> Export:
    _refuse_other_files(text)
    _check_version(text)
    file = msgspec.json.decode(text, type=_File)
    require(len(file.state) <= _MOST_STATE, "The table's state is too large.")
    table = codec.load_table(file.state)
    codec.require_known(file.state, table)
    checks.check_table(table, file.counter)
    require(file.counter == len(file.log), _GAPS)
    return Export(table, file.counter, _LazyLog(file.log), file.home)


def _check_ids(ids: set[str]) -> None:
    require(all(map(_ID.fullmatch, ids)), "A Discord id is not a number.")


def _discord_ids(table: Table) -> set[str]:
    optional: list[str] = []
    for call in table.calls:
        optional += (call.caller, call.scene, call.room)
    for round in table.rounds:
        optional += (round.caller, round.scene, round.room)
    for test in table.tests:
        optional += (test.scene, test.room)
    return {*table.people, *filter(None, optional)}


def _check_entry(entry: Entry, number: int) -> None:
    require(entry.id == number, _GAPS)
    require(0 <= entry.time < _LAST_TIME, f"Action #{entry.id} has an impossible time.")
    require(check_text(entry.note, "A note", limits.NOTE) == entry.note, "A note is malformed.")
    ids = {entry.guild, entry.channel, *e.people_in(entry.events)}
    ids.update(filter(None, (entry.actor, entry.message, entry.room, entry.report)))
    for event in entry.events:
        checks.check_event(event)
        if isinstance(event, e.Linked):
            ids.add(event.channel)
    _check_ids(ids)


# Kept only for code written against version 1.0.0.


def write(export: Export) -> bytes:
    file = io.BytesIO()
    writer = ExportWriter(file.write, export.table, export.counter, export.home)
    writer.add(export.log)
    writer.finish()
    return file.getvalue()


def read(data: bytes) -> Export:
    """Like `load`, with the whole log decoded."""
    export = load(data)
    return replace(export, log=list(export.log))
