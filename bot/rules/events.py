"""What happened. Replies, the log and the transcript are all worded from these.

Field names are part of the stored format. A `who` is a protagonist's id or the name that an
antagonist was shown by, so a protagonist's name is kept only on sheets.

To add one, list it in `Event`, word it in `bot.render.events`, and tag it in `bot.store.codec`.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Self

from bot.rules import limits
from bot.rules.cards import Cards, require_no_card_twice
from bot.rules.errors import require
from bot.rules.hands import Stage, Test, check_test, check_verdict
from bot.rules.judge import Judged, Quality, Verdict, judge
from bot.rules.limits import AtMost
from bot.rules.scenes import Round, Track
from bot.rules.sheets import Sheet, check_sheet
from bot.rules.table import Settings

_ERASED = Sheet("")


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
class Subjects:
    protagonists: tuple[int, ...] = ()
    antagonists: tuple[str, ...] = ()  # by the names that they were shown by
    people: tuple[str, ...] = ()


def _either(*named: object) -> Subjects:
    protagonists = tuple(who for who in named if isinstance(who, int))
    return Subjects(protagonists, tuple(who for who in named if who and type(who) is str))


class BaseEvent:
    """Each kind must say who may see it, and what erasure leaves. The rest has defaults.

    mypy enforces that. An `ABC` would too, but makes every `isinstance` several times slower.
    """

    @abstractmethod
    def audience(self, room: str) -> str | None:
        """Return the room whose players may see it, if its action was made in `room`.

        The open is "", which everyone sees. With None, only narrators do.
        """

    @abstractmethod
    def anonymous(self, person: str, theirs: set[int]) -> Self:
        """Return it with no trace of a person, nor of any words about `theirs`, their sheets."""

    @property
    def subjects(self) -> Subjects:
        """Whom it is about. By default that is its `who`, if it has one."""
        return _either(getattr(self, "who", None))

    @property
    def pools_change(self) -> tuple[int, int]:
        """What it adds to the pool, and to Doom."""
        return 0, 0

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        """Return the protagonists to ping, given its action's events and the rounds it opened."""
        return []

    def check(self) -> None:
        """Refuse, on import, what no move could have made."""
        return


class ToEveryone(BaseEvent):
    def audience(self, room: str) -> str | None:
        return ""


class ToItsRoom(BaseEvent):
    def audience(self, room: str) -> str | None:
        return room


class ToNarrators(BaseEvent):
    def audience(self, room: str) -> str | None:
        return None


class Impersonal(BaseEvent):
    """It holds no person's id, and no words that a player wrote."""

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return self


@dataclass(frozen=True)
class _OfATest(BaseEvent):
    test: Test

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        test, opponent = self.test, self.test.ask.opponent
        if test.who not in theirs:
            return self
        if opponent and opponent.antagonist is None:
            opponent = replace(opponent, name="")
        ask = replace(test.ask, skill="", opponent=opponent)
        called_for = test.called_for and replace(test.called_for, skill="")
        nameless = replace(test, ask=ask, called_for=called_for)
        return replace(self, test=nameless.announce(test.announced))

    @property
    def subjects(self) -> Subjects:
        filed = self.test.ask.opponent if self.test.ask.antagonist else None
        return _either(self.test.who, filed and filed.name)

    def check(self) -> None:
        check_test(self.test)


def _check_unless_erased(sheet: Sheet) -> None:
    if sheet != _ERASED:
        check_sheet(sheet, antagonist=False)


@dataclass(frozen=True)
class StoryStarted(ToEveryone, Impersonal):
    title: str
    dealt: int

    @property
    def pools_change(self) -> tuple[int, int]:
        return 3 * self.dealt, self.dealt


@dataclass(frozen=True)
class StoryEnded(ToEveryone, Impersonal):
    story: int
    title: str
    falls: int
    dropped: int
    # Those in the open, as they last stood.
    tracks: Annotated[tuple[Track, ...], AtMost(limits.TRACKS)] = ()


@dataclass(frozen=True)
class NarratorChanged(ToEveryone):
    person: str
    removed: bool

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return replace(self, person="") if self.person == person else self

    @property
    def subjects(self) -> Subjects:
        return Subjects(people=(self.person,))


@dataclass(frozen=True)
class SettingsChanged(ToEveryone, Impersonal):
    before: Settings
    after: Settings


@dataclass(frozen=True)
class Linked(ToEveryone, Impersonal):
    channel: str
    removed: bool
    private: bool = False


@dataclass(frozen=True)
class Joined(ToEveryone):
    who: int
    sheet: Sheet
    dealt: bool

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return replace(self, sheet=_ERASED) if self.who in theirs else self

    @property
    def pools_change(self) -> tuple[int, int]:
        return 3 * self.dealt, self.dealt

    def check(self) -> None:
        _check_unless_erased(self.sheet)


@dataclass(frozen=True)
class Left(ToEveryone, Impersonal):
    who: int
    returned: int

    @property
    def pools_change(self) -> tuple[int, int]:
        return self.returned, 0


@dataclass(frozen=True)
class SheetChanged(ToItsRoom):
    who: int
    before: Sheet
    after: Sheet

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return replace(self, before=_ERASED, after=_ERASED) if self.who in theirs else self

    def check(self) -> None:
        _check_unless_erased(self.before)
        _check_unless_erased(self.after)


@dataclass(frozen=True)
class Prepared(ToNarrators, Impersonal):
    """An antagonist was added, edited or removed. Only narrators are told."""

    name: str
    change: str

    @property
    def subjects(self) -> Subjects:
        return Subjects(antagonists=(self.name,))


@dataclass(frozen=True)
class ConditionChanged(BaseEvent):
    who: int | str
    name: str
    before: int
    after: int
    in_the_open: bool = False  # it is a wound given in a room that its player is not in

    def audience(self, room: str) -> str | None:
        return "" if self.in_the_open else room

    @property
    def is_wound(self) -> bool:
        return self.after > self.before

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return replace(self, name="") if self.who in theirs else self

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [self.who] if self.is_wound and isinstance(self.who, int) else []


@dataclass(frozen=True)
class Drew(ToItsRoom, Impersonal):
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
class Tested(_OfATest):
    """A test as the action left it."""

    def audience(self, room: str) -> str | None:
        return self.test.room

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        is_cancelled = self.test.stage is Stage.VOID and not _attacks_lapse(events)
        return [self.test.who] if is_cancelled else []


@dataclass(frozen=True)
class Answered(ToItsRoom, Impersonal):
    """A narrator answered a hand, so its player is told."""

    who: int

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [self.who]


@dataclass(frozen=True)
class AntagonistTested(Judged, Impersonal):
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

    def audience(self, room: str) -> str | None:
        return None if self.secret else room

    def check(self) -> None:
        limits.RATING.check(self.quality.rating)
        limits.HAND.check(len(self.hand))
        require_no_card_twice(self.hand, "one hand")
        check_verdict(self.verdict, self.hand, ())


@dataclass(frozen=True)
class Earned(ToItsRoom, Impersonal):
    who: int
    due: int
    taken: int

    @property
    def pools_change(self) -> tuple[int, int]:
        return -self.taken, 0


@dataclass(frozen=True)
class FortuneSpent(ToItsRoom):
    """`forfeit` is what borrowing moved from the pool to Doom."""

    who: int
    purpose: Purpose
    fresh: int
    held: int
    borrowed: int
    forfeit: int
    name: str = ""
    typed: bool = False

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return replace(self, name="") if self.who in theirs else self

    @property
    def pools_change(self) -> tuple[int, int]:
        return self.fresh - self.forfeit, self.held + self.forfeit


@dataclass(frozen=True)
class DoomSpent(ToItsRoom, Impersonal):
    """`turned` says that a raised Risk changed a result."""

    who: int | str
    purpose: Purpose
    amount: int
    name: str = ""
    typed: bool = False
    turned: bool = False

    @property
    def pools_change(self) -> tuple[int, int]:
        return self.amount, -self.amount

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [test.who for test in tests_in(events)] if self.purpose is Purpose.RISK else []


@dataclass(frozen=True)
class GritSpent(ToItsRoom, Impersonal):
    who: int
    purpose: Purpose
    amount: int
    left: int


@dataclass(frozen=True)
class TokensMoved(ToItsRoom, Impersonal):
    source: Pile | int
    target: Pile | int
    amount: int

    @property
    def subjects(self) -> Subjects:
        return _either(self.source, self.target)

    @property
    def pools_change(self) -> tuple[int, int]:
        pool, doom = ((self.target is pile) - (self.source is pile) for pile in Pile)
        return pool * self.amount, doom * self.amount


@dataclass(frozen=True)
class DoomFell(ToEveryone, Impersonal):
    fall: int
    returned: int

    @property
    def pools_change(self) -> tuple[int, int]:
        return self.returned, -self.returned


@dataclass(frozen=True)
class Undone(Impersonal):
    action: int
    secret: bool
    room: str = ""

    def audience(self, room: str) -> str | None:
        return None if self.secret else self.room


@dataclass(frozen=True)
class SecretlyTested(_OfATest):
    """A test that moved no card or token. It is logged a second time when it is `revealed`."""

    revealed: bool = False

    def audience(self, room: str) -> str | None:
        return room if self.revealed else None


@dataclass(frozen=True)
class Revealed(ToItsRoom, Impersonal):
    action: int


@dataclass(frozen=True)
class Entered(ToItsRoom, Impersonal):
    """`was` is the name that players knew it by until now."""

    names: Annotated[tuple[str, ...], AtMost(limits.FOES)]
    rank: int | None
    was: str = ""

    @property
    def subjects(self) -> Subjects:
        return Subjects(antagonists=self.names)

    def check(self) -> None:
        require(self.names, "An entrance or exit names nobody.")


@dataclass(frozen=True)
class Exited(ToItsRoom, Impersonal):
    names: Annotated[tuple[str, ...], AtMost(limits.FOES)]

    @property
    def subjects(self) -> Subjects:
        return Subjects(antagonists=self.names)

    def check(self) -> None:
        require(self.names, "An entrance or exit names nobody.")


@dataclass(frozen=True)
class StoodIn(ToItsRoom, Impersonal):
    """A narrator acted for a protagonist who is someone else's."""

    who: int


@dataclass(frozen=True)
class CallFinished(Impersonal):
    call: int
    room: str

    def audience(self, room: str) -> str | None:
        return self.room


@dataclass(frozen=True)
class RoundOpened(ToItsRoom, Impersonal):
    number: int
    foes: Annotated[tuple[str, ...], AtMost(limits.FOES)]

    @property
    def subjects(self) -> Subjects:
        return Subjects(antagonists=self.foes)

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [part.who for round in opened for part in round.parts]


@dataclass(frozen=True)
class Passed(ToItsRoom, Impersonal):
    """A protagonist took their turn in a round without a test."""

    who: int
    posted: bool = False  # their post was their turn


@dataclass(frozen=True)
class RoundFinished(Impersonal):
    round: int
    number: int
    room: str

    def audience(self, room: str) -> str | None:
        return self.room


@dataclass(frozen=True)
class FightEnded(ToItsRoom, Impersonal):
    rounds: int
    foes: bool


@dataclass(frozen=True)
class TrackChanged(ToItsRoom, Impersonal):
    name: str
    before: int
    after: int
    of: int
    removed: bool


@dataclass(frozen=True)
class GritRestored(ToEveryone, Impersonal):
    who: int
    before: int
    after: int


@dataclass(frozen=True)
class PlayerChanged(ToEveryone):
    who: int
    person: str

    def anonymous(self, person: str, theirs: set[int]) -> Self:
        return replace(self, person="") if self.person == person else self

    @property
    def subjects(self) -> Subjects:
        return Subjects((self.who,), people=(self.person,))

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [self.who]


@dataclass(frozen=True)
class MarkedAway(ToEveryone, Impersonal):
    who: int
    away: bool
    automatic: bool = False  # their standing orders were carried out too often in a row

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [self.who] if self.automatic else []


@dataclass(frozen=True)
class FollowedOrders(ToItsRoom, Impersonal):
    """The action was made by a silent player's standing orders."""

    who: int

    def to_tell(self, events: "Events", opened: Sequence[Round]) -> list[int]:
        return [self.who]


@dataclass(frozen=True)
class Numbered(ToNarrators, Impersonal):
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


def protagonists_in(events: Events) -> list[int]:
    return list(
        dict.fromkeys(
            protagonist_id for event in events for protagonist_id in event.subjects.protagonists
        )
    )


def people_in(events: Events) -> set[str]:
    return {person for event in events for person in event.subjects.people if person}


def tests_in(events: Events) -> list[Test]:
    return [event.test for event in events if isinstance(event, Tested)]


def is_secret(events: Events) -> bool:
    """Return whether no player may learn that the action happened."""
    return all(event.audience("") is None for event in events)


def has_secret_test(events: Events) -> bool:
    tests = SecretlyTested | AntagonistTested
    return is_secret(events) and any(isinstance(event, tests) for event in events)


def _attacks_lapse(events: Events) -> bool:
    """An attack that lapses, unlike one that is cancelled, asks nothing of anyone."""
    lapsing = RoundOpened | FightEnded | Exited | MarkedAway
    return any(isinstance(event, lapsing) for event in events)
