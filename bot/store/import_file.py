"""Reading an export, and the checks that it must pass. Anyone can import an edited one."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Annotated, Any, TypeVar, get_type_hints, overload

import msgspec

from bot.rules import checks, journal, limits, progress
from bot.rules import events as e
from bot.rules.errors import RuleError, require
from bot.rules.journal import JournalEntry
from bot.rules.limits import AtMost
from bot.rules.names import check_page, check_text
from bot.rules.record import Entry
from bot.rules.scenes import Call
from bot.rules.sheets import Antagonist
from bot.rules.table import Table
from bot.store import actions, bounds, codec, old_formats, portraits
from bot.store.bounds import MIB
from bot.store.codec import FORMAT
from bot.store.notes import Notes
from bot.store.splitting import PackedList, Path, Splitter, unpack

T = TypeVar("T")
_ID = re.compile(r"[0-9]{1,20}")
_GAPS = "The log has actions missing or out of order."
_LAST_TIME = 2**33
_TOO_LARGE = "The table's state is too large."
_ENTRY_TYPES = get_type_hints(Entry) | {"events": list[dict[str, Any]]}
_MOST_STORED = bounds.STATE_BYTES + bounds.ROOM_TO_PLAY


@dataclass(frozen=True)
class Export:
    table: Table
    counter: int
    log: Sequence[Entry]
    home: str = ""  # the table's own channel, which format 1 did not record
    notes: Mapping[int, Notes] = field(default_factory=dict)
    journal: Sequence[JournalEntry] = ()

    @property
    def channel(self) -> str:
        """Return the channel that the table was exported from."""
        return self.home or (self.log[0].channel if self.log else "")


class _Version(msgspec.Struct):
    """It is read first, since all else may differ in a newer file."""

    format: int


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    counter: int
    state: msgspec.Raw
    log: tuple[()]  # its actions have been taken out
    home: str = ""
    notes: tuple[()] = ()  # and so have these
    journal: tuple[()] = ()
    summary: msgspec.Raw = msgspec.Raw()  # never read


@dataclass(frozen=True)
class _OwnedNotes:
    character: int
    text: Annotated[str, AtMost(limits.PAGE)]
    portrait: Annotated[bytes, AtMost(portraits.KEPT_BYTES)]  # in base 64


def _checked_entry(text: bytes) -> Entry:
    """It is built a field at a time, since msgspec takes no union of dataclasses."""
    fields = msgspec.json.decode(text, type=dict[str, Any])
    bounds.check(fields, Entry)
    for name, kind in _ENTRY_TYPES.items():
        if name in fields:
            with _at(name):
                msgspec.convert(fields[name], kind)
        elif not hasattr(Entry, name):  # which is where a default is
            raise bounds.MalformedError(f"Object missing required field `{name}`")
    events = []
    for place, tagged in enumerate(fields.pop("events")):
        for tag, event in tagged.items():
            if tag not in codec.TAGS:
                raise bounds.unknown_field(tag)
            with _at(f"[{place}].{tag}"):
                bounds.check(event, codec.TAGS[tag])
                events.append(old_formats.event_from_format_1(codec.build(codec.TAGS[tag], event)))
    return Entry(**fields, events=tuple(events))


def _entry_of(text: bytes) -> Entry:
    """Decode an action that has been checked."""
    fields = msgspec.json.decode(text)
    return Entry(events=codec.load_events(msgspec.json.encode(fields.pop("events"))), **fields)


@contextmanager
def _at(path: str) -> Iterator[None]:
    """Raise a wrong type or a broken bound as a MalformedError, within this path."""
    try:
        yield
    except msgspec.ValidationError as error:
        fault, _, inner = str(error)[:1000].partition(" - at `$")
        raise bounds.MalformedError(fault, path + inner.rstrip("`").replace("[...]", "")) from None
    except bounds.MalformedError as error:
        error.path = path + error.path
        raise


class _LazyLog(Sequence[Entry]):
    """A file's log, decoded on demand. Decoded whole, it would take several times the file."""

    def __init__(self, entries: Sequence[bytes]) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return [_entry_of(each) for each in self._entries[index]]
        return _entry_of(self._entries[index])


def fits(table: Table) -> bool:
    return len(codec.encode_table(table)) <= _MOST_STORED


def made_to_fit(table: Table) -> Table:
    """Return a table that is too large without its unread results, which the log has too."""
    return (
        table
        if fits(table)
        else progress.prune_finished_calls(reduce(progress.mark_calls_read, table.narrators, table))
    )


def _stored_size(part: object) -> int:
    return len(codec.encoder.encode(part))


def load(data: bytes) -> Export:
    """Check a whole file, and return it as an Export whose log is decoded on demand."""
    try:
        return _load(data)
    except RuleError as error:
        advice = " Nothing was imported. Use a file from `/table export`, as it came."
        raise RuleError(error.template + advice, *error.typed) from None


def _load(data: bytes) -> Export:
    entries = PackedList(bounds.ACTIONS, "The log is too long.")
    antagonists = PackedList(bounds.SLACK * limits.FOES, _TOO_LARGE)
    calls = PackedList(bounds.ACTIONS, _TOO_LARGE)
    notes = PackedList(limits.SHEETS_KEPT + limits.FOES, "The list of Notes is too long.")
    written = PackedList(2 * limits.JOURNAL, "The journal is too long.")
    lists: dict[Path, PackedList] = {
        (b"notes",): notes,
        (b"journal",): written,
        (b"log",): entries,
        (b"state", b"antagonists"): antagonists,
        (b"state", b"story", b"calls"): calls,
        (b"summary", b"tests"): PackedList(bounds.ACTIONS * 2, "The summary is too long."),
    }
    with _as_rule_errors("the file"):
        splitter = Splitter(unpack(data), lists)
        _refuse_other_files(splitter.start())
        rest = splitter.split()
        _check_version(msgspec.json.decode(rest, type=_Version).format)
        file = msgspec.json.decode(rest, type=_File)
        bounds.check(file.home, None)
    with _as_rule_errors("the table's state"):
        table = _load_state(bytes(file.state), antagonists, calls)
    checks.check_table(table, file.counter)
    _check_ids(_discord_ids(table) | set(filter(None, [file.home])))
    require(file.counter == len(entries), _GAPS)
    _check_log(entries, _live_actions(table))
    beside = _load_notes(notes, table), _load_journal(written)
    return Export(table, file.counter, _LazyLog(entries), file.home, *beside)


def _load_notes(texts: Sequence[bytes], table: Table) -> dict[int, Notes]:
    loaded: dict[int, Notes] = {}
    for text in texts:
        with _as_rule_errors("a sheet's Notes"):
            notes = _load_part(_OwnedNotes, text)
        is_one = notes.character in table.notes_owners and notes.character not in loaded
        require(is_one, "Some Notes belong to no sheet, or a sheet has two.")
        if notes.portrait:
            portraits.check(notes.portrait)
        loaded[notes.character] = Notes(check_page(notes.text, "Notes"), notes.portrait)
    return loaded


def _load_journal(texts: Sequence[bytes]) -> tuple[JournalEntry, ...]:
    loaded = []
    for number, text in enumerate(texts, 1):
        with _as_rule_errors(f"entry {number} of the journal"):
            entry = _load_part(JournalEntry, text)
        journal.check(entry)
        _check_ids({entry.author, entry.scene, *filter(None, (entry.room, entry.writer))})
        loaded.append(entry)
    open = sum(entry.is_open for entry in loaded)
    require(max(open, len(loaded) - open) <= limits.JOURNAL, "The journal is too long.")
    require(sum(entry.so_far for entry in loaded) <= 1, "Two entries are the story so far.")
    return tuple(loaded)


@contextmanager
def _as_rule_errors(part: str) -> Iterator[None]:
    """Raise a failure to decode a part of the file as a refusal that names the cause."""
    try:
        with _at(""):
            yield
    except RecursionError:
        raise RuleError("The file is nested too deeply.") from None
    except OverflowError:
        raise RuleError("A number is too large.") from None
    except bounds.MalformedError as error:
        where = f" at {error.path.lstrip('.')}" if error.path else ""
        template = f"The file is not a table as I write them: {{}}, in {part}{{}}."
        raise RuleError(template, str(error), where) from None
    except msgspec.DecodeError as error:
        if "truncated" in str(error):
            raise RuleError("The file is cut short.") from None
        fault = str(error).partition(" (byte")[0]  # which counts from the part's own start
        raise RuleError(f"The file is not JSON: {{}}, in {part}.", fault) from None


def _refuse_other_files(start: bytes) -> None:
    """Name the likely mistakes, for which a JSON error would be no help."""
    require(start, "The file is empty.")
    text = start.decode(errors="ignore")
    transcript = re.match(r"(#\d+ · )?\d{4}-\d\d-\d\d \d\d:\d\d UTC", text)
    require(not transcript, "That is the transcript, for reading. Import the .json file beside it.")


def _check_version(version: int) -> None:
    require(
        version <= FORMAT,
        f"The file is from a newer bot (format {version:.6g}); ask the host to upgrade.",
    )
    require(version > 0, "The file's format number is not one that exists.")


def _load_part(kind: type[T], text: bytes) -> T:
    for mark in (b",", b"[", b"{"):  # there is a value for each
        require(text.count(mark) <= bounds.PART_VALUES, _TOO_LARGE)
    decoded = msgspec.json.decode(text)
    bounds.check(decoded, kind)
    return codec.build(kind, decoded)


def _load_state(text: bytes, antagonists: Sequence[bytes], calls: Sequence[bytes]) -> Table:
    """It grows a part at a time, so that no step is long and one too large is refused early."""
    table = _load_part(Table, text)
    size = _stored_size(table)
    require(size <= _MOST_STORED, _TOO_LARGE)
    for each in antagonists:
        antagonist = codec.folded(codec.unfolded(_load_part(Antagonist, each)))
        size += _stored_size(antagonist)
        require(size <= _MOST_STORED, _TOO_LARGE)
        table = replace(table, antagonists=(*table.antagonists, codec.unfolded(antagonist)))
    return codec.filled_in(_with_calls(table, calls))


def _with_calls(table: Table, calls: Sequence[bytes]) -> Table:
    """Version 1.1.0 kept every call of an open round. Those that play drops go as they come."""
    kept: list[Call] = []
    unpruned = 0
    for place, text in enumerate(calls, 1):
        kept.append(_load_part(Call, text))
        unpruned += len(text)
        if unpruned > MIB or place == len(calls):
            table = replace(table, story=replace(table.running_story(), calls=tuple(kept)))
            if len(calls) > limits.FINISHED_CALLS:
                table = progress.prune_finished_calls(table)
            table = made_to_fit(table)
            kept, unpruned = list(table.calls), 0
            require(len(kept) <= limits.CALLS and fits(table), _TOO_LARGE)
    return table


def _live_actions(table: Table) -> set[int]:
    """Return the ids of the actions that the state points to."""
    ids = {id for test in table.tests for id in (test.id, test.since, test.shown, test.revision)}
    for ongoing in (table.calls, table.rounds):
        ids.update(id for each in ongoing for id in (each.id, each.finished))
    return ids


def _check_log(entries: Sequence[bytes], live: set[int]) -> None:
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


def _load_entry(text: bytes, number: int) -> tuple[Entry, int]:
    """Return an action, and the bytes that its events will take once stored."""
    too_large = f"Action #{number} in the log is too large."
    require(len(text) <= bounds.ACTION_BYTES, too_large)
    with _as_rule_errors(f"action #{number}"):
        entry = _checked_entry(text)
    size = len(codec.dump_events(entry.events).encode())
    is_few = len(entry.events) <= bounds.SLACK * limits.EVENTS  # one object can hold several
    require(is_few and size <= bounds.EVENTS_BYTES, too_large)
    return entry, size


def _check_ids(ids: set[str]) -> None:
    require(all(map(_ID.fullmatch, ids)), "A Discord id is not a number.")


def _discord_ids(table: Table) -> set[str]:
    optional = list(table.callers)
    tests = [*table.tests, *(test for call in table.calls for test in call.tests)]
    tests += (test for round in table.rounds for part in round.parts for test in part.actions)
    seen = [sighting for antagonist in table.antagonists for sighting in antagonist.seen]
    for placed in (tests, table.calls, table.rounds, table.tracks, seen):
        optional += (place for each in placed for place in (each.scene, each.room))
    return {*table.people, *filter(None, optional)}


def _check_entry(entry: Entry, number: int) -> None:
    require(entry.id == number, _GAPS)
    require(0 <= entry.time < _LAST_TIME, f"Action #{entry.id} has an impossible time.")
    require(check_text(entry.note, "A note", limits.NOTE) == entry.note, "A note is malformed.")
    ids = {entry.guild, entry.channel, *e.people_in(entry.events)}
    ids.update(filter(None, (entry.actor, entry.message, entry.room, entry.report, entry.note_at)))
    for event in entry.events:
        event.check()
        if isinstance(event, e.Linked):
            ids.add(event.channel)
    _check_ids(ids)
