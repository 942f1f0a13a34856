"""The kinds of event.

Field names are part of the stored format. A `who` is a protagonist's id or the name that an
antagonist was shown by, so a protagonist's name is kept only on sheets.
"""

from dataclasses import dataclass
from enum import StrEnum

from bot.rules.cards import Cards
from bot.rules.hands import Test
from bot.rules.judge import Judged, Quality, Verdict, judge
from bot.rules.scenes import Track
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
    tracks: tuple[Track, ...] = ()  # those in the open, as they last stood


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
    private: bool = False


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
    """A draw from a deck of `left` cards, `good` of them successes or foils.

    `who` is None for the narrator's deck.
    """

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
    """A narrator answered a hand, so its player is told."""

    who: int


@dataclass(frozen=True)
class AntagonistTested(Judged):
    who: str
    quality: Quality
    hand: Cards
    risk: int
    typed: bool
    antagonist: int | None = None
    secret: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.announced or judge(self.quality, self.hand, risk=self.risk)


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
    room: str = ""


@dataclass(frozen=True)
class SecretlyTested:
    """A test that moved no card or token. It is logged a second time when it is `revealed`."""

    test: Test
    revealed: bool = False


@dataclass(frozen=True)
class Revealed:
    action: int


@dataclass(frozen=True)
class Entered:
    """`was` is the name that players knew it by until now."""

    names: tuple[str, ...]
    rank: int | None
    was: str = ""


@dataclass(frozen=True)
class Exited:
    names: tuple[str, ...]


@dataclass(frozen=True)
class StoodIn:
    """A narrator acted for a protagonist who is someone else's."""

    who: int


@dataclass(frozen=True)
class CallFinished:
    call: int
    room: str


@dataclass(frozen=True)
class RoundOpened:
    number: int
    foes: tuple[str, ...]


@dataclass(frozen=True)
class Passed:
    """A protagonist took their turn in a round without a test."""

    who: int


@dataclass(frozen=True)
class RoundFinished:
    round: int
    number: int
    room: str


@dataclass(frozen=True)
class FightEnded:
    rounds: int
    foes: bool


@dataclass(frozen=True)
class TrackChanged:
    name: str
    before: int
    after: int
    of: int
    removed: bool


@dataclass(frozen=True)
class GritRestored:
    who: int
    before: int
    after: int


@dataclass(frozen=True)
class PlayerChanged:
    who: int
    person: str


@dataclass(frozen=True)
class MarkedAway:
    who: int
    away: bool
    automatic: bool = False  # their standing orders were carried out too often in a row


@dataclass(frozen=True)
class FollowedOrders:
    """The action was made by a silent player's standing orders."""

    who: int


@dataclass(frozen=True)
class Numbered:
    """The action used the numbers after its own, up to `last`, as ids for what it made."""

    last: int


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
    | SecretlyTested
    | Revealed
    | Entered
    | Exited
    | StoodIn
    | CallFinished
    | RoundOpened
    | Passed
    | RoundFinished
    | FightEnded
    | TrackChanged
    | GritRestored
    | PlayerChanged
    | MarkedAway
    | FollowedOrders
    | Numbered
)
Events = tuple[Event, ...]
