"""A table as a file that can travel, and the checks on one that arrives."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from bot.rules import checks, limits
from bot.rules import events as e
from bot.rules.checks import require
from bot.rules.errors import RuleError
from bot.rules.hands import Stage
from bot.rules.names import check_text
from bot.rules.table import Table
from bot.store import codec
from bot.text import log, reading
from bot.text.log import Entry

FORMAT = 1
MIB = 2**20
PACK_PAST = 8 * MIB
MOST_BYTES = 32 * MIB
PACKED = b"\x1f\x8b"  # how gzip begins
_ID = re.compile(r"[0-9]{1,20}")
_LAST_TIME = 2**33
# Several times what the limits allow. Tiny values by the million would fill memory once decoded.
_MOST_STATE, _MOST_EVENTS = 8 * MIB, MIB


@dataclass(frozen=True)
class Export:
    table: Table
    counter: int
    log: Sequence[Entry]


class _Heading(msgspec.Struct):
    format: int


class _Entry(msgspec.Struct):
    id: int
    actor: str
    guild: str
    channel: str
    message: str
    time: int
    note: str
    undone: bool
    events: msgspec.Raw

    def decoded(self) -> Entry:
        fields = msgspec.structs.asdict(self)
        require(len(self.events) <= _MOST_EVENTS, "An action in the log is too large.")
        fields["events"] = codec.load_events(self.events)
        return Entry(**fields)


class _File(msgspec.Struct):
    counter: int
    state: msgspec.Raw
    log: list[_Entry]


def write(export: Export) -> bytes:
    return codec.encoder.encode(
        {
            "format": FORMAT,
            "summary": _summary(export),
            "counter": export.counter,
            "state": export.table,
            "log": [vars(each) | {"events": codec.tagged(each.events)} for each in export.log],
        }
    )


def pack(name: str, data: bytes) -> tuple[str, bytes]:
    return (
        (f"{name}.gz", gzip.compress(data, 6, mtime=0)) if len(data) > PACK_PAST else (name, data)
    )


def _summary(export: Export) -> dict[str, object]:
    table, story = export.table, export.table.story
    names = {each.id: each.name for each in table.protagonists}
    entries = [each for each in export.log if story and each.id >= story.id]
    seats = {seat.who: seat for seat in story.seats} if story else {}
    return {
        "pool": story.pool if story else 0,
        "doom": story.doom if story else 0,
        "falls": story.falls if story else 0,
        "narrator_deck": story.deck if story else [],
        "protagonists": [
            {
                "name": each.name,
                "fortune": seats[each.id].fortune if story else 0,
                "deck": seats[each.id].deck if story else [],
            }
            for each in table.seated
        ],
        "tests": [
            {
                "who": names.get(test.who),
                "suit": test.ask.suit,
                "rating": test.rating,
                "risk": test.ask.risk,
                "hand": test.hand,
                "bought": test.bought,
                "foils": test.answer,
                "net": test.verdict.net,
                "outcome": "void" if test.stage is Stage.VOID else test.verdict.outcome,
            }
            for test in log.tests_of(entries)
        ],
    }


def check_size(size: int, state: str = "") -> None:
    require(
        size <= MOST_BYTES, f"The file is too large{state}: the limit is {MOST_BYTES // MIB} MiB."
    )


def read(data: bytes) -> Export:
    try:
        export = _decode(_unpack(data))
        _check_log(export)
    except RuleError as error:
        advice = " Nothing was imported. Use a file from `/table export`, as it came."
        raise RuleError(error.template + advice, *error.typed) from None
    return export


def _unpack(data: bytes) -> str:
    check_size(len(data))
    try:
        if data.startswith(PACKED):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
            check_size(len(data), " once unpacked")
        return reading.decode(data)
    except EOFError:
        raise RuleError("The file is cut short.") from None
    except (OSError, zlib.error):
        raise RuleError("The file's packing is damaged.") from None
    except UnicodeError as error:
        if "truncated" in str(error) or "end of data" in str(error):
            raise RuleError("The file is cut short.") from None
        raise RuleError("The file is not text in UTF-8 or UTF-16.") from None


def _decode(text: str) -> Export:
    require(text.strip(), "The file is empty.")
    require(not re.match(r"\s*\[\s*\[\s*\[", text), "The file is nested too deeply.")
    try:
        version = msgspec.json.decode(text, type=_Heading).format
        require(
            version <= FORMAT,
            f"The file is from a newer bot (format {version:.6g}); ask the host to upgrade.",
        )
        require(version > 0, "The file's format number is not one that exists.")
        file = msgspec.json.decode(text, type=_File)
        require(len(file.state) <= _MOST_STATE, "The table's state is too large.")
        table = codec.load_table(file.state)
        checks.check_table(table, file.counter)
        entries = [each.decoded() for each in file.log]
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
    return Export(table, file.counter, entries)


def _check_log(export: Export) -> None:
    table = export.table
    numbers = [each.id for each in export.log]
    whole = export.counter == len(numbers) and numbers == list(range(1, len(numbers) + 1))
    require(whole, "The log has actions missing or out of order.")
    ids = {*table.narrators, *(each.player for each in table.protagonists)}
    for entry in export.log:
        require(0 <= entry.time < _LAST_TIME, f"Action #{entry.id} has an impossible time.")
        require(check_text(entry.note, "A note", limits.NOTE) == entry.note, "A note is malformed.")
        ids |= {entry.guild, entry.channel, entry.actor or "0", entry.message or "0"}
        for event in entry.events:
            checks.check_event(event)
            if isinstance(event, e.NarratorChanged | e.Linked):
                ids.add(event.channel if isinstance(event, e.Linked) else event.person or "0")
    require(all(map(_ID.fullmatch, ids)), "A Discord id is not a number.")
