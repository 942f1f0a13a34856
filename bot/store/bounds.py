"""How large a table may be, and each part of an export. Anyone can import a hand-edited one."""

from dataclasses import MISSING, Field, fields, is_dataclass
from functools import reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec

from bot.rules import events as e
from bot.rules import limits
from bot.rules.cards import PACK, Card, Cards
from bot.rules.errors import RuleError
from bot.rules.judge import Foils
from bot.rules.scenes import Call, Part, Round
from bot.rules.sheets import Antagonist, Character, Sheet, Sighting
from bot.rules.table import Story, Table

MIB = 2**20
# A table's state, as it is stored. Past this, its sheets cannot grow. Hands and wounds still come
# and go, so an import is allowed their room on top.
STATE_BYTES = 4 * MIB
ROOM_TO_PLAY = MIB // 2

FILE_BYTES = 40 * MIB  # as it is sent
UNPACKED_BYTES = 256 * MIB
ACTIONS = 500_000

# The parts of a file, as it has them. They are measured before they are decoded.
PART_BYTES = 8 * MIB  # an antagonist, a call, or the file without those and its log
PART_VALUES = 200_000  # a small value takes far more memory than it takes text
ACTION_BYTES = MIB

# The log, as it is stored. The largest action, a new round of 60 attacks, is about 120 kB.
EVENTS_BYTES = MIB // 4
PIECE_BYTES = 4 * MIB  # of the events in any `actions.PIECE` actions in a row
LIVE_BYTES = 6 * MIB  # of those in the actions that the state points to, which are read together
PEOPLE = 10_000

# The most that play puts in each string and list. A file may have `SLACK` times as much, so that
# a near miss reaches `rules.checks`, which names it in the game's words.
SLACK = 2
TEXT, NOTE, EVENTS = limits.TITLE, limits.NOTE, 250
_CAST = limits.ANTAGONISTS + limits.COPIES + limits.GUISES
_TESTS = limits.PROTAGONISTS * (2 * limits.PENDING + 2)
CALLS = limits.FINISHED_CALLS + _TESTS + limits.ROUNDS
LISTS: dict[tuple[type, str], int] = {
    (Table, "narrators"): limits.NARRATORS,
    (Table, "protagonists"): limits.SHEETS_KEPT,
    (Table, "antagonists"): _CAST,
    (Character, "conditions"): limits.CONDITIONS,
    (Antagonist, "seen"): 1000,  # version 1.1.0 had no limit
    (Sighting, "former"): limits.FORMER_NAMES,
    (Sheet, "skills"): limits.SKILLS,
    (Sheet, "gifts"): limits.GIFTS,
    (Story, "seats"): limits.PROTAGONISTS,
    (Story, "tests"): _TESTS,
    (Story, "calls"): CALLS,
    (Story, "rounds"): limits.ROUNDS,
    (Story, "tracks"): limits.TRACKS,
    (Call, "tests"): limits.PROTAGONISTS,
    (Call, "unmaskings"): limits.UNMASKINGS,
    (Round, "unmaskings"): limits.UNMASKINGS,
    (Round, "parts"): limits.PROTAGONISTS,
    (Round, "foes"): 2 * _CAST,  # it may still list some that are no longer on file
    (Round, "spends"): limits.ROUND_SPENDS,
    (Round, "falls"): limits.ROUND_FALLS,
    (Round, "gone"): limits.COPIES_GONE,
    (Round, "absent"): limits.PROTAGONISTS,
    (Part, "actions"): limits.ROUND_ACTIONS,
    (Part, "spends"): limits.ROUND_SPENDS,
    (Foils, "covers"): limits.HAND.high,
    (e.StoryEnded, "tracks"): limits.TRACKS,
    (e.Entered, "names"): _CAST,
    (e.Exited, "names"): _CAST,
    (e.RoundOpened, "foes"): _CAST,
}


def require_room(before: Table, after: Table, state: bytes, events: e.Events) -> None:
    """Refuse an action whose table could not be imported. `state` is that table, as stored."""
    if len(events) > SLACK * EVENTS:
        raise RuleError("That is too many changes at once, so none was made. Make fewer.")
    if len(state) > STATE_BYTES and _has_grown(_sheets(before), _sheets(after)):
        raise RuleError(
            f"This table is full, at {STATE_BYTES // MIB} MiB, so nothing changed. It plays on, "
            "but cannot grow. A narrator can make room with `/antagonist remove`."
        )


def _sheets(table: Table) -> list[Sheet]:
    """Each place that meets an antagonist keeps a copy of its sheet."""
    own = (each.sheet for each in (*table.protagonists, *table.antagonists))
    return [*own, *(sighting.faced for each in table.antagonists for sighting in each.seen)]


def _has_grown(before: list[Sheet], after: list[Sheet]) -> bool:
    return after != before and sum(map(_letters, after)) > sum(map(_letters, before))


def _letters(sheet: Sheet) -> int:
    names = (sheet.name, *(each.name for each in sheet.skills), *(x.name for x in sheet.gifts))
    return sum(map(len, names))


def at_most(length: int | None) -> msgspec.Meta:
    return msgspec.Meta(max_length=length and SLACK * length)


Text = Annotated[str, at_most(TEXT)]
Note = Annotated[str, at_most(NOTE)]


def schema(kind: type) -> type:
    """Return a dataclass's twin for msgspec, which refuses what is too long.

    It refuses an unknown field too, which might be what keeps something secret.
    """
    hints = get_type_hints(kind)
    twins = [
        (each.name, _bounded(hints[each.name], _length_of(kind, each.name)), _default_of(each))
        for each in fields(kind)
    ]
    return msgspec.defstruct(kind.__name__, twins, kw_only=True, forbid_unknown_fields=True)


def _length_of(kind: type, name: str) -> int | None:
    return next((LISTS[base, name] for base in kind.__mro__ if (base, name) in LISTS), None)


def _default_of(field: Field[Any]) -> object:
    return msgspec.NODEFAULT if field.default is MISSING else None


def _bounded(kind: Any, length: int | None) -> Any:
    """Return a field's type with its bounds. `length` is for a list that is not of cards."""
    if kind is str or kind is Card:
        return Text
    if isinstance(kind, type) and is_dataclass(kind):
        return schema(kind)
    inner = tuple(each if each is ... else _bounded(each, length) for each in get_args(kind))
    if get_origin(kind) is UnionType:
        return reduce(or_, inner)
    if ... in inner:
        most = len(PACK) if kind == Cards else length
        return Annotated[GenericAlias(tuple, inner), at_most(most)]
    return GenericAlias(tuple, inner) if inner else kind
