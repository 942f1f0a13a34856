"""A test, from the call to the last card."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from bot.rules import limits
from bot.rules.cards import Cards, Suit, require_no_card_twice
from bot.rules.errors import RuleError, require
from bot.rules.judge import Judged, LowFoils, Quality, Verdict, judge
from bot.rules.names import check_text
from bot.rules.sheets import Sheet


class Stage(StrEnum):
    CALLED = "called"
    OPEN = "open"
    WAITING = "waiting"
    CLOSED = "closed"
    VOID = "void"


class Play(StrEnum):
    """Play the hand as soon as it is drawn, keeping or spending the Fortune that it earns."""

    KEEP_FORTUNE = "keep-fortune"
    SPEND_FORTUNE = "spend-fortune"


@dataclass(frozen=True)
class Contest:
    quality: Quality
    cards: int


@dataclass(frozen=True)
class Opponent:
    """Who opposes one test. It answers by `contest`, else by `rank` foils, else a narrator must."""

    name: str = ""
    rank: int | None = None
    antagonist: int | None = None
    typed: bool = False  # a value was typed in place of the sheet's
    contest: Contest | None = None
    unrated: bool = False  # it answers a contest by foils, having no rating in the Quality

    @property
    def ready(self) -> bool:
        return bool(self.rank or self.contest)


@dataclass(frozen=True)
class Ask:
    """What is to be tested. A `level` is typed in place of the sheet's."""

    suit: Suit | None  # None in a call that leaves the Quality to the player
    skill: str = ""
    level: int | None = None
    extra: int = 0
    risk: int = 1
    opponent: Opponent | None = None

    @property
    def antagonist(self) -> int | None:
        return self.opponent.antagonist if self.opponent else None

    @property
    def chosen_suit(self) -> Suit:
        """The suit, where cards are to be drawn or judged, and so there must be one."""
        if self.suit is None:
            raise RuleError("Only a call that is posted can leave the Quality open. Give one.")
        return self.suit

    def check(self) -> None:
        limits.RISK.check(self.risk)
        limits.EXTRA.check(self.extra)
        limits.LEVEL.check(self.level or 0)

    def level_on(self, sheet: Sheet) -> int:
        """Return the skill level that was typed, or else the sheet's, or else 0."""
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
    forfeit: int = 0  # what borrowing moved from the pool to Doom
    grit: int = 0

    @property
    def tokens(self) -> int:
        return self.earned + self.fresh + self.held + self.borrowed + self.doom


@dataclass(frozen=True)
class Test(Judged):
    """One protagonist's test. `id` is the action that began it, shared by a party call's tests."""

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
    room: str = ""
    shown: int = 0  # the last action whose message showed it
    defence: bool = False  # it answers an attack: an opposed call in a round
    called_for: Ask | None = None  # set if the player answered a call in their own way
    passed: bool = False  # it is void because its call was passed
    lapsed: bool = False  # it is an attack that is void only while its target is out of the round

    @property
    def key(self) -> tuple[int, int]:
        return self.id, self.who

    @property
    def quality(self) -> Quality:
        return Quality(self.ask.chosen_suit, self.rating)

    @property
    def as_called(self) -> Ask:
        """What the narrator asked for, whatever the player answered with."""
        if self.called_for is None:
            return self.ask
        return replace(self.called_for, risk=self.ask.risk, opponent=self.ask.opponent)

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
        if self.announced:
            return self.announced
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


# What is true of any test. Imports are held to it


def check_test(test: Test) -> None:
    check_ask(test.ask)
    if test.called_for:
        check_ask(test.called_for)
    require(test.ask.suit or not test.hand, "A hand has no Quality.")
    require(not test.passed or (test.stage is Stage.VOID and not test.hand), "A hand was passed.")
    require(not test.lapsed or (test.stage is Stage.VOID and not test.hand), "A hand has lapsed.")
    limits.LEVEL.check(test.level)
    limits.BOUGHT.check(test.bought)
    require(
        test.fresh == 0 or (test.fresh > 0 and test.stage is Stage.OPEN), "Stray fresh Fortune."
    )
    _check_hand(test)
    _check_answer(test)


def check_ask(ask: Ask) -> None:
    check_text(ask.skill, "A skill")
    limits.LEVEL.check(ask.level or 0)
    limits.EXTRA.check(ask.extra)
    limits.RAISED_RISK.check(ask.risk)
    if opponent := ask.opponent:
        check_text(opponent.name, "A name")
        limits.RANK.check(1 if opponent.rank is None else opponent.rank)
        if opponent.contest:
            limits.RATING.check(opponent.contest.quality.rating)
            limits.HAND.check(opponent.contest.cards)


def _check_hand(test: Test) -> None:
    if test.stage is Stage.CALLED:
        require(not test.hand and not test.bought, "A call already has a hand.")
    elif test.hand or test.stage is not Stage.VOID:
        limits.HAND.check(len(test.hand))
    if test.hand or test.rating:
        limits.RATING.check(test.rating)
    require_no_card_twice(test.hand, "one hand")


def _check_answer(test: Test) -> None:
    opponent, answer = test.ask.opponent, test.answer or ()
    require_no_card_twice(answer, "the narrator's draw")
    if test.announced:
        check_verdict(test.announced, test.hand, answer)
    require(opponent or test.stage is not Stage.WAITING, "A static test waits for an answer.")
    if test.stage is not Stage.VOID:
        answered = bool(opponent) and test.stage is Stage.CLOSED
        require(answered == (test.answer is not None), "A test and its answer do not match.")
    require(len(answer) <= limits.RANK.high, "The narrator drew too many cards.")


def check_verdict(verdict: Verdict, hand: Cards, answer: Cards) -> None:
    """Check that a verdict fits its cards. It is not judged again: the rules may have changed."""
    foils = verdict.foils
    used = (*dict(foils.covers).values(), *foils.spare, *foils.low) if foils else ()
    used += foils.wrong_colour if foils else ()
    fits = not Counter(verdict.successes) - Counter(hand) and not Counter(used) - Counter(answer)
    require(fits, "A result names cards that were not drawn.")
    limits.BOUGHT.check(verdict.bought)
