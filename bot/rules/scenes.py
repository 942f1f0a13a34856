"""What keeps count in a scene: calls, rounds and tracks. None of them forbids anything."""

from dataclasses import dataclass, replace
from typing import Annotated

from bot.rules import limits
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.limits import AtMost


@dataclass(frozen=True)
class Unmasking:
    """A foe of a call or a round lost its disguise. Messages from before keep the name `worn`."""

    action: int
    foe: int  # its id now, or 0 if it was there as itself too, so that two foes became one
    worn: str


@dataclass(frozen=True)
class Call:
    """One call and its tests as they stand, kept for as long as any of them can change."""

    id: int
    caller: str  # empty if unknown, and then it is every narrator's
    scene: str
    room: str
    tests: Annotated[tuple[Test, ...], AtMost(limits.PROTAGONISTS)]
    round: int = 0  # the round that it joined
    finished: int = 0  # the action that finished its last hand
    unread: bool = False  # its caller has not acted since then
    whole: bool = True  # false if made in format 1, which dropped finished hands
    everyone: bool = False  # an attack on all, which takes in newcomers when it is repeated
    unmaskings: Annotated[tuple[Unmasking, ...], AtMost(limits.UNMASKINGS)] = ()
    is_turn: bool = False  # it joined a round with no foes, where it is each player's action

    @property
    def out(self) -> list[Test]:
        """The tests that play still waits for."""
        return [test for test in self.tests if test.awaited]


@dataclass(frozen=True)
class LastAction:
    """A protagonist's last action in a round as they asked for it, so that it can be repeated."""

    ask: Ask
    decided: Play | None = None  # only formats 2 and 3 set it


@dataclass(frozen=True)
class LastAnswer:
    """What a protagonist last drew for an attack, or for another call that each round repeats."""

    called: Ask  # only its skill and Quality
    used: Ask | None  # likewise, with any typed level. None once that skill has left the sheet
    foe: int = 0


@dataclass(frozen=True)
class Spend:
    """What someone has paid for in a round, however many times."""

    purpose: str  # the value of an `events.Purpose`
    name: str = ""  # of the Gift, or of the condition that was reduced
    amount: int = 1  # uses of a Gift, or else what was paid
    foe: int = 0  # the foe that Doom was spent for
    spender: str = ""  # the name that this was announced under, for when that foe has gone


@dataclass(frozen=True)
class Part:
    """A protagonist's part in a round. Their defences are the tests of its calls."""

    who: int
    actions: Annotated[tuple[Test, ...], AtMost(limits.ROUND_ACTIONS)] = ()
    passed: bool = False
    habit: LastAction | None = None
    defends: Play | None = None  # only formats 2 and 3 set it
    follow_ups: int = 0  # paid for, and not yet taken
    spends: Annotated[tuple[Spend, ...], AtMost(limits.ROUND_SPENDS)] = ()
    since: int = 0  # the action that drew them in or bought a follow-up, if their turn began late
    posted: bool = False  # they passed by saying that their post was their turn
    answers: Annotated[tuple[LastAnswer, ...], AtMost(limits.PENDING)] = ()  # oldest first

    @property
    def had_turn(self) -> bool:
        """A call that is their action counts from when it is made, and is waited for itself."""
        return self.passed or any(
            test.stage is not Stage.VOID or test.passed for test in self.actions
        )

    @property
    def called(self) -> list[Test]:
        """The call that is their action, if they have yet to draw for it."""
        return [test for test in self.actions if test.stage is Stage.CALLED]

    @property
    def revision(self) -> int:
        """The last action that began or took a turn of theirs."""
        return max([self.since, *(test.since for test in self.actions)])

    @property
    def acted(self) -> bool:
        """Whether they have no action left to take."""
        return self.had_turn and not self.follow_ups

    @property
    def owes_turn(self) -> bool:
        """Whether they have an action to take, or to draw for."""
        return bool(self.called) or not self.acted


@dataclass(frozen=True)
class Round:
    """One round in a scene. `id` is the action that opened it, whose message is its board."""

    id: int
    number: int
    caller: str
    scene: str
    room: str
    parts: Annotated[tuple[Part, ...], AtMost(limits.PROTAGONISTS)]
    # It may still list some that are no longer on file.
    foes: Annotated[tuple[int, ...], AtMost(2 * limits.FOES)] = ()
    everyone: bool = True  # the next round takes whoever is present then
    finished: int = 0  # the action that left nobody out
    spends: Annotated[tuple[Spend, ...], AtMost(limits.ROUND_SPENDS)] = ()  # of Doom
    # The number of each fall of Doom while it was open.
    falls: Annotated[tuple[int, ...], AtMost(limits.ROUND_FALLS)] = ()
    # The copies that have left this fight, whose names are not reused.
    gone: Annotated[tuple[str, ...], AtMost(limits.COPIES_GONE)] = ()
    # Protagonists who belong in it, but whose players went away.
    absent: Annotated[tuple[int, ...], AtMost(limits.PROTAGONISTS)] = ()
    unmaskings: Annotated[tuple[Unmasking, ...], AtMost(limits.UNMASKINGS)] = ()
    # Opposed hands of earlier rounds that ended too late for the narrator's form, or have yet to.
    carried: Annotated[tuple[Test, ...], AtMost(limits.ROUND_CARRIED)] = ()

    @property
    def revision(self) -> int:
        """A button holds it, and takes no turn for one who has moved since."""
        return max((part.revision for part in self.parts), default=0)

    def part(self, protagonist_id: int) -> Part | None:
        return next((part for part in self.parts if part.who == protagonist_id), None)

    def with_part(self, part: Part) -> "Round":
        return replace(self, parts=tuple({p.who: p for p in (*self.parts, part)}.values()))


@dataclass(frozen=True)
class Track:
    name: str
    count: int = 0
    of: int = 0  # 0 if it has no end
    room: str = ""
    scene: str = ""  # where it was last used, or "" if that is not known
