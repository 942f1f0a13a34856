"""What happened. Replies, the log and the transcript are all worded from these.

Class and field names are part of the stored format. A `who` is a protagonist's id or an
antagonist's name, so a protagonist's name is kept only on sheets.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.rules.cards import Cards
from bot.rules.hands import Test
from bot.rules.judge import Quality
from bot.rules.sheets import Sheet
from bot.rules.table import Settings


class Purpose(StrEnum):
    SUCCESS = "success"
    RISK = "risk"
    GIFT = "gift"
    SHUFFLE = "shuffle"
    DAMAGE = "damage"
    SURVIVAL = "survival"
    TIME = "time"
    FOLLOW_UP = "follow-up"
    CARD = "card"


class Pile(StrEnum):
    POOL = "pool"
    DOOM = "doom"


@dataclass(frozen=True)
class StoryStarted:
    title: str
    dealt: int


@dataclass(frozen=True)
class StoryEnded:
    story: int
    title: str
    falls: int
    dropped: int


@dataclass(frozen=True)
class NarratorChanged:
    person: str
    removed: bool


@dataclass(frozen=True)
class SettingsChanged:
    before: Settings
    after: Settings


@dataclass(frozen=True)
class Linked:
    channel: str
    removed: bool


@dataclass(frozen=True)
class Joined:
    who: int
    sheet: Sheet
    dealt: bool


@dataclass(frozen=True)
class Left:
    who: int
    returned: int


@dataclass(frozen=True)
class SheetChanged:
    who: int
    before: Sheet
    after: Sheet


@dataclass(frozen=True)
class Prepared:
    """An antagonist was added, edited or removed. Only narrators are told."""

    name: str
    change: str


@dataclass(frozen=True)
class ConditionChanged:
    who: int | str
    name: str
    before: int
    after: int


@dataclass(frozen=True)
class Drew:
    """`who` is None for the narrator's deck. Of the `left` cards, `good` would have served."""

    who: int | None
    cards: Cards
    hits: int
    left: int
    good: int

    @property
    def refilled(self) -> bool:
        return len(self.cards) > self.left


@dataclass(frozen=True)
class Tested:
    """A test as the action left it."""

    test: Test


@dataclass(frozen=True)
class Answered:
    """A narrator answered a hand, which hands play back to its player."""

    who: int


@dataclass(frozen=True)
class AntagonistTested:
    who: str
    quality: Quality
    hand: Cards
    risk: int
    typed: bool


@dataclass(frozen=True)
class Earned:
    who: int
    due: int
    taken: int


@dataclass(frozen=True)
class FortuneSpent:
    """`forfeit` is what borrowing moved from the pool to Doom."""

    who: int
    purpose: Purpose
    fresh: int
    held: int
    borrowed: int
    forfeit: int
    name: str = ""
    typed: bool = False


@dataclass(frozen=True)
class DoomSpent:
    """`turned` says that a raised Risk changed a result."""

    who: int | str
    purpose: Purpose
    amount: int
    name: str = ""
    typed: bool = False
    turned: bool = False


@dataclass(frozen=True)
class GritSpent:
    who: int
    purpose: Purpose
    amount: int
    left: int


@dataclass(frozen=True)
class TokensMoved:
    source: Pile | int
    target: Pile | int
    amount: int


@dataclass(frozen=True)
class DoomFell:
    fall: int
    returned: int


@dataclass(frozen=True)
class Undone:
    action: int
    secret: bool


Event = (
    StoryStarted
    | StoryEnded
    | NarratorChanged
    | SettingsChanged
    | Linked
    | Joined
    | Left
    | SheetChanged
    | Prepared
    | ConditionChanged
    | Drew
    | Tested
    | Answered
    | AntagonistTested
    | Earned
    | FortuneSpent
    | DoomSpent
    | GritSpent
    | TokensMoved
    | DoomFell
    | Undone
)
Events = tuple[Event, ...]


def is_secret(events: Events) -> bool:
    return any(isinstance(e, Prepared) or (isinstance(e, Undone) and e.secret) for e in events)


def tests_in(events: Events) -> list[Test]:
    return [event.test for event in events if isinstance(event, Tested)]


def protagonists_in(events: Events) -> list[int]:
    named: list[object] = [test.who for test in tests_in(events)]
    for event in events:
        named += (getattr(event, field, None) for field in ("who", "source", "target"))
    return list(dict.fromkeys(who for who in named if isinstance(who, int)))


def anonymous(event: Event, person: str, theirs: set[int]) -> Event:
    """The event with no trace of a person, nor of any words about their protagonists."""
    match event:
        case NarratorChanged() if event.person == person:
            return replace(event, person="")
        case Joined() if event.who in theirs:
            return replace(event, sheet=Sheet(""))
        case SheetChanged() if event.who in theirs:
            return replace(event, before=Sheet(""), after=Sheet(""))
        case FortuneSpent() | ConditionChanged() if event.who in theirs:
            return replace(event, name="")
        case Tested(test) if test.who in theirs:
            opponent = test.ask.opponent
            if opponent and opponent.antagonist is None:
                opponent = replace(opponent, name="")
            return Tested(replace(test, ask=replace(test.ask, skill="", opponent=opponent)))
    return event
