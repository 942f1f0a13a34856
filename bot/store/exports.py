"""The export file, and the checks that it must pass to be imported."""

import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any, overload

import msgspec

from bot.rules import checks, limits, progress
from bot.rules import events as e
from bot.rules.checks import require
from bot.rules.errors import RuleError
from bot.rules.names import check_text
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.store import actions, bounds, codec
from bot.store.bounds import MIB as MIB
from bot.store.export_writer import FORMAT as FORMAT
from bot.store.export_writer import ExportWriter, GzipWhenLarge
from bot.store.unpacking import PACKED as PACKED
from bot.store.unpacking import check_size as check_size
from bot.store.unpacking import unpack

PACK_PAST = 8 * MIB
MOST_BYTES = bounds.FILE_BYTES
_ID = re.compile(r"[0-9]{1,20}")
_GAPS = "The log has actions missing or out of order."
_LAST_TIME = 2**33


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


class _Outline(msgspec.Struct):
    """A file's version and its large parts. All else is skipped, and so takes no memory."""

    format: int
    state: msgspec.Raw = msgspec.Raw()
    log: msgspec.Raw = msgspec.Raw()
    summary: msgspec.Raw = msgspec.Raw()


class FileSchema(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    counter: int
    state: msgspec.Raw
    log: msgspec.Raw
    home: bounds.Text = ""
    summary: msgspec.Raw = msgspec.Raw()  # never read


class EntrySchema(msgspec.Struct, forbid_unknown_fields=True):
    id: int
    actor: bounds.Text
    guild: bounds.Text
    channel: bounds.Text
    message: bounds.Text
    time: int
    note: bounds.Note
    undone: bool
    events: msgspec.Raw
    room: bounds.Text | None = None
    report: bounds.Text = ""
    note_at: bounds.Text = ""


_EventSchema: Any = msgspec.defstruct(
    "Event",
    [(tag, bounds.schema(kind), None) for tag, kind in codec.TAGS.items()],
    forbid_unknown_fields=True,
)
ENTRY = msgspec.json.Decoder(EntrySchema)
EVENTS = msgspec.json.Decoder(Annotated[list[_EventSchema], bounds.at_most(bounds.EVENTS)])
STATE: msgspec.json.Decoder[Any] = msgspec.json.Decoder(bounds.schema(Table))


def _entry_of(read: EntrySchema) -> Entry:
    fields = msgspec.structs.asdict(read)
    fields["events"] = codec.load_events(read.events)
    return Entry(**fields)


class _LazyLog(Sequence[Entry]):
    """A file's log, decoded on demand. Decoded whole, it would take several times the file."""

    def __init__(self, entries: list[msgspec.Raw]) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return [_entry_of(ENTRY.decode(each)) for each in self._entries[index]]
        return _entry_of(ENTRY.decode(self._entries[index]))


def pack(name: str, data: bytes) -> tuple[str, bytes]:
    """Return a file's name and content, gzipped if it is large."""
    file = GzipWhenLarge(name, PACK_PAST)
    file.write(data)
    return file.finish()


def load(data: bytes) -> Export:
    """Check a whole file, and return it as an Export whose log is decoded on demand."""
    try:
        return _load(unpack(data))
    except RuleError as error:
        advice = " Nothing was imported. Use a file from `/table export`, as it came."
        raise RuleError(error.template + advice, *error.typed) from None


def _load(text: memoryview) -> Export:
    with _as_rule_errors("the file"):
        _refuse_other_files(text)
        _check_outline(text)
        file = msgspec.json.decode(text, type=FileSchema)
    with _as_rule_errors("the table's state"):
        table = _load_state(file.state, file.counter)
    with _as_rule_errors("the log"):
        entries = _split_log(file.log)
    _check_ids(set(filter(None, [file.home])))
    require(file.counter == len(entries), _GAPS)
    _check_log(entries, _live_actions(table))
    return Export(table, file.counter, _LazyLog(entries), file.home)


@contextmanager
def _as_rule_errors(part: str) -> Iterator[None]:
    """Raise a failure to decode a part of the file as a refusal that names the cause."""
    try:
        yield
    except RecursionError:
        raise RuleError("The file is nested too deeply.") from None
    except OverflowError:
        raise RuleError("A number is too large.") from None
    except msgspec.ValidationError as error:
        fault, _, path = str(error)[:1000].partition(" - at `$")
        fault = "something is too long for any game" if "length <=" in fault else fault
        where = f" at {path.strip('.`')}" if path else ""
        template = f"The file is not a table as I write them: {{}}, in {part}{{}}."
        raise RuleError(template, fault, where) from None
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


def _check_outline(text: memoryview) -> None:
    outline = msgspec.json.decode(text, type=_Outline)
    version, parts = outline.format, (outline.state, outline.log, outline.summary)
    require(
        version <= FORMAT,
        f"The file is from a newer bot (format {version:.6g}); ask the host to upgrade.",
    )
    require(version > 0, "The file's format number is not one that exists.")
    rest = len(text) - sum(map(len, parts))
    require(rest <= bounds.REST_BYTES, "Something beside the state and the log is too large.")


def _load_state(text: msgspec.Raw, counter: int) -> Table:
    is_small = len(text) <= bounds.STATE_BYTES and bytes(text).count(b",") <= bounds.STATE_VALUES
    require(is_small, "The table's state is too large.")
    STATE.decode(text)
    table = codec.load_table(text)
    checks.check_table(table, counter)
    _check_ids(_discord_ids(table))
    # The next action would drop these calls too, but slowly, with every other table waiting.
    return progress.tidied(table) if len(table.calls) > limits.FINISHED_CALLS else table


def _split_log(text: msgspec.Raw) -> list[msgspec.Raw]:
    """Return each action's text. msgspec checks a list's length too late to save any memory."""
    numbers = count(1)

    class Counted(msgspec.Struct):
        def __post_init__(self) -> None:
            require(next(numbers) <= bounds.ACTIONS, "The log is too long.")

    msgspec.json.decode(text, type=list[Counted])
    return msgspec.json.decode(text, type=list[msgspec.Raw])


def _live_actions(table: Table) -> set[int]:
    """Return the ids of the actions that the state points to."""
    ids = {id for test in table.tests for id in (test.id, test.since, test.shown, test.revision)}
    for ongoing in (table.calls, table.rounds):
        ids.update(id for each in ongoing for id in (each.id, each.finished))
    return ids


def _check_log(entries: list[msgspec.Raw], live: set[int]) -> None:
    people, live_size = set[str](), 0
    latest_sizes: deque[int] = deque(maxlen=actions.PIECE)
    for number, text in enumerate(entries, 1):
        entry, size = _load_entry(text, number)
        _check_entry(entry, number)
        people.update(e.people_in(entry.events))
        require(len(people) <= bounds.PEOPLE, "The log names too many people.")
        latest_sizes.append(size)
        live_size += size if number in live else 0
        is_small = sum(latest_sizes) <= bounds.PIECE_BYTES and live_size <= bounds.LIVE_BYTES
        require(is_small, f"The actions up to #{number} in the log are too large together.")


def _load_entry(text: msgspec.Raw, number: int) -> tuple[Entry, int]:
    """Return an action, and the bytes that its events will take once stored."""
    too_large = f"Action #{number} in the log is too large."
    require(len(text) <= bounds.ACTION_BYTES, too_large)
    with _as_rule_errors(f"action #{number}"):
        read = ENTRY.decode(text)
        EVENTS.decode(read.events)
        entry = _entry_of(read)
    size = len(codec.dump_events(entry.events).encode())
    is_few = len(entry.events) <= bounds.SLACK * bounds.EVENTS  # one object can hold several
    require(is_few and size <= bounds.EVENTS_BYTES, too_large)
    return entry, size


def _check_ids(ids: set[str]) -> None:
    require(all(map(_ID.fullmatch, ids)), "A Discord id is not a number.")


def _discord_ids(table: Table) -> set[str]:
    optional = list(table.callers)
    tests = [*table.tests, *(test for call in table.calls for test in call.tests)]
    tests += (test for round in table.rounds for part in round.parts for test in part.actions)
    sightings = [sighting for each in table.antagonists for sighting in each.seen]
    for placed in (tests, table.calls, table.rounds, table.tracks, sightings):
        optional += (place for each in placed for place in (each.scene, each.room))
    return {*table.people, *filter(None, optional)}


def _check_entry(entry: Entry, number: int) -> None:
    require(entry.id == number, _GAPS)
    require(0 <= entry.time < _LAST_TIME, f"Action #{entry.id} has an impossible time.")
    require(check_text(entry.note, "A note", limits.NOTE) == entry.note, "A note is malformed.")
    ids = {entry.guild, entry.channel, *e.people_in(entry.events)}
    ids.update(filter(None, (entry.actor, entry.message, entry.room, entry.report, entry.note_at)))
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
