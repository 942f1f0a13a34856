"""A test, from the call to the last card."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from bot.rules import limits
from bot.rules.cards import Cards, Suit
from bot.rules.judge import LowFoils, Quality, Verdict, judge
from bot.rules.sheets import Sheet


class Stage(StrEnum):
    CALLED = "called"
    OPEN = "open"
    WAITING = "waiting"
    CLOSED = "closed"
    VOID = "void"


class Play(StrEnum):
    """A decision made before the draw, to save a day's wait."""

    KEEP_FORTUNE = "keep-fortune"
    SPEND_FORTUNE = "spend-fortune"


@dataclass(frozen=True)
class Contest:
    quality: Quality
    cards: int


@dataclass(frozen=True)
class Opponent:
    """Answers by contest if it has one, else by foils. With no rank either, the narrator must."""

    name: str = ""
    rank: int | None = None
    antagonist: int | None = None
    typed: bool = False  # a value was typed in place of the sheet's
    contest: Contest | None = None

    @property
    def ready(self) -> bool:
        return bool(self.rank or self.contest)


@dataclass(frozen=True)
class Ask:
    """What is to be tested. A `level` is typed in place of the sheet's."""

    suit: Suit
    skill: str = ""
    level: int | None = None
    extra: int = 0
    risk: int = 1
    opponent: Opponent | None = None

    def check(self) -> None:
        limits.RISK.check(self.risk)
        limits.EXTRA.check(self.extra)
        limits.LEVEL.check(self.level or 0)

    def level_on(self, sheet: Sheet) -> int:
        if self.level is not None:
            return self.level
        skill = sheet.skill(self.skill) if self.skill else None
        return skill.level if skill else 0


@dataclass(frozen=True)
class Tally:
    """The tokens that a test has moved."""

    earned: int = 0
    fresh: int = 0
    held: int = 0
    borrowed: int = 0
    doom: int = 0


@dataclass(frozen=True)
class Test:
    """`id` is the action that began it, so the tests of a party call differ only by `who`."""

    id: int
    who: int
    ask: Ask
    stage: Stage
    scene: str
    since: int  # the last action that moved it on; a wait counts from there
    revision: int = 0
    party: bool = False
    rating: int = 0
    level: int = 0
    low_foils: LowFoils = LowFoils.DISCARD
    hand: Cards = ()
    bought: int = 0
    fresh: int = 0
    answer: Cards | None = None
    tally: Tally = Tally()

    @property
    def key(self) -> tuple[int, int]:
        return self.id, self.who

    @property
    def quality(self) -> Quality:
        return Quality(self.ask.suit, self.rating)

    @property
    def live(self) -> bool:
        return self.stage not in (Stage.CLOSED, Stage.VOID)

    @property
    def awaited(self) -> bool:
        """Whether play waits on someone. Nobody waits for a static hand."""
        return self.live and (self.stage is Stage.CALLED or self.ask.opponent is not None)

    @property
    def at_risk(self) -> bool:
        """Whether Doom can still raise its Risk."""
        return self.stage in (Stage.CALLED, Stage.OPEN)

    @cached_property
    def verdict(self) -> Verdict:
        contest = self.ask.opponent.contest if self.ask.opponent else None
        return judge(
            self.quality,
            self.hand,
            self.answer,
            rival=contest.quality if contest else None,
            bought=self.bought,
            risk=self.ask.risk,
            low_foils=self.low_foils,
        )
