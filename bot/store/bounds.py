"""How large a table may be, and each part of an export. Anyone can import a hand-edited one."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache
from typing import get_args, get_type_hints

from bot.rules import events as e
from bot.rules import limits
from bot.rules.errors import RuleError, require
from bot.rules.limits import AtMost
from bot.rules.names import tidy
from bot.rules.sheets import Sheet
from bot.rules.table import Table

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

# A file may have this many times a field's `AtMost`, so that a near miss reaches `rules.checks`,
# which names it in the game's words.
SLACK = 2
_NUMBER = 10**9  # the bound of a number that declares none
_FIXED_LIST = 4  # and of such a list, whose type has a fixed length
_TOO_LONG = "something is too long for any game"


def require_room(before: Table, after: Table, state: bytes, events: e.Events) -> None:
    """Refuse an action whose table could not be imported. `state` is that table, as stored."""
    if len(events) > SLACK * limits.EVENTS:
        raise RuleError("That is too many changes at once, so none was made. Make fewer.")
    if len(state) > STATE_BYTES and _has_grown(_sheets(before), _sheets(after)):
        raise RuleError(
            f"This table is full, at {STATE_BYTES // MIB} MiB, so nothing changed. It plays on, "
            "but cannot grow. A narrator can make room with `/antagonist remove`."
        )


def _sheets(table: Table) -> list[Sheet]:
    """Each place that meets an antagonist keeps a copy of its sheet."""
    own = (character.sheet for character in (*table.protagonists, *table.antagonists))
    return [
        *own,
        *(sighting.faced for antagonist in table.antagonists for sighting in antagonist.seen),
    ]


def _has_grown(before: list[Sheet], after: list[Sheet]) -> bool:
    return after != before and sum(map(_letters, after)) > sum(map(_letters, before))


def _letters(sheet: Sheet) -> int:
    names = (
        sheet.name,
        *(skill.name for skill in sheet.skills),
        *(gift.name + gift.description for gift in sheet.gifts),
    )
    return sum(map(len, names))


class MalformedError(Exception):
    def __init__(self, fault: str, path: str = "") -> None:
        super().__init__(fault)
        self.path = path  # from the part that was checked to the value


def unknown_field(name: str) -> MalformedError:
    return MalformedError(f"Object contains unknown field `{name[:100]}`")


def check(value: object, kind: type | None, most: int | None = None) -> None:
    """Hold decoded JSON to the bounds on the fields of a `kind` of dataclass, in one walk.

    An unknown field is refused, since it might be what keeps something secret. Types are left to
    msgspec, which builds the dataclass next.
    """
    if type(value) is str:
        _check_text(value, most)
    elif type(value) is int:
        require(abs(value) < (most or _NUMBER), "A number is too large.")
    elif type(value) is list:
        if len(value) > SLACK * (most or _FIXED_LIST):
            raise MalformedError(_TOO_LONG)
        for place, item in enumerate(value):
            _check_inside(place, item, kind, None)
    elif type(value) is dict and kind and not most:  # with a bound it should be a list
        fields = declared(kind)
        for name, inner in value.items():
            if name not in fields:
                raise unknown_field(name)
            _check_inside(name, inner, *fields[name])


def _check_inside(key: str | int, value: object, kind: type | None, most: int | None) -> None:
    try:
        check(value, kind, most)
    except MalformedError as error:
        error.path = (f"[{key}]" if isinstance(key, int) else f".{key}") + error.path
        raise


def _check_text(text: str, most: int | None) -> None:
    """Text that declares no bound is a name or a title."""
    if len(text) > SLACK * (most or limits.TITLE):
        raise MalformedError(_TOO_LONG)
    if not most and (len(text) > limits.TITLE or text != tidy(text)):
        raise RuleError("The text {} is too long, or has stray spacing.", repr(text[:60]))


@cache
def declared(kind: type) -> dict[str, tuple[type | None, int | None]]:
    """Return, by a dataclass's fields, the dataclass that each holds and its bound, if any."""
    found: dict[str, tuple[type | None, int | None]] = {}
    for name, hint in get_type_hints(kind, include_extras=True).items():
        parts = list(_parts_of(hint))
        holds = [part for part in parts if isinstance(part, type) and is_dataclass(part)]
        bounds = (part.most for part in parts if isinstance(part, AtMost))
        found[name] = (holds[0] if len(holds) == 1 else None, next(bounds, None))
    return found


def _parts_of(hint: object) -> Iterator[object]:
    yield hint
    for inner in get_args(hint):
        yield from _parts_of(inner)
