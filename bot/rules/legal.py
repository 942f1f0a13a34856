"""What can be done now. Buttons are offered from these answers, and decide nothing themselves."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.rules import limits
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Round
from bot.rules.sheets import Character, Protagonist
from bot.rules.table import Table


class Step(Enum):
    """What can be done with a test."""

    DRAW = auto()
    PLAY = auto()
    BUY = auto()
    GRIT = auto()
    ANSWER = auto()


class DamagePayment(Enum):
    """What can pay to reduce a condition."""

    FORTUNE = auto()
    GRIT = auto()
    DOOM = auto()


def steps(table: Table, test: Test) -> list[Step]:
    """Return what can be done with a test. Playing a static hand only closes it, so is left out."""
    if test not in table.tests:
        return []
    if test.stage is not Stage.OPEN:
        return {Stage.CALLED: [Step.DRAW], Stage.WAITING: [Step.ANSWER]}.get(test.stage, [])
    grit = table.protagonist(test.who).sheet.grit
    possible = {
        Step.PLAY: test.awaited,
        Step.BUY: test.bought < limits.BOUGHT.high,
        Step.GRIT: grit > 0 and len(test.hand) < limits.HAND.high,
    }
    return [step for step, can in possible.items() if can]


def can_pass(table: Table, test: Test) -> bool:
    """Return whether a call can be passed. An attack in a round cannot."""
    call = table.call(test.id)
    return test.stage is Stage.CALLED and not (call and call.round and test.ask.opponent)


def damage_payments(table: Table, character: Character) -> list[DamagePayment]:
    """Return what could pay to reduce one of this character's conditions."""
    if table.story is None:
        return []
    if not isinstance(character, Protagonist):
        return [DamagePayment.DOOM] if table.story.doom else []
    if not character.seated:
        return []
    return (
        [DamagePayment.FORTUNE, DamagePayment.GRIT]
        if character.sheet.grit
        else [DamagePayment.FORTUNE]
    )


def to_defend(table: Table, round: Round) -> list[Test]:
    """Return the round's defences that have yet to be drawn."""
    return [test for test in table.defences(round) if test.stage is Stage.CALLED]


def attacks(table: Table, round: Round) -> list[Test]:
    """Return those of `to_defend` that have an opponent. The rest are plain calls."""
    return [test for test in to_defend(table, round) if test.ask.opponent]


def let_off(table: Table, round: Round) -> list[int]:
    """Return those who had a turn in a round, and then left attacks on them to lapse."""
    return [test.who for test in table.defences(round) if test.lapsed and round.part(test.who)]


def to_act(round: Round) -> list[int]:
    """Return the protagonists who have yet to act in a round."""
    return [part.who for part in round.parts if not part.acted]


def to_move(table: Table, round: Round) -> list[int]:
    """Return the protagonists whose players the round waits for, leaving out played hands."""
    unplayed = {
        test.who
        for test in table.tests_in(round)
        if test.awaited and test.stage is not Stage.WAITING
    }
    return [part.who for part in round.parts if not part.acted or part.who in unplayed]


@dataclass(frozen=True)
class Owed:
    """What play waits for from one protagonist's player."""

    who: int
    tests: tuple[Test, ...] = ()  # calls to draw for, and a hand to play
    round: int = 0  # the round in which they have yet to act

    def __bool__(self) -> bool:
        return bool(self.tests or self.round)

    @property
    def newest(self) -> int:
        """The id of the newest of these calls, hands and rounds."""
        return max(self.round, *(test.id for test in self.tests), 0)

    def up_to(self, newest: int) -> "Owed":
        """Return it without what began after that."""
        tests = tuple(test for test in self.tests if test.id <= newest)
        return Owed(self.who, tests, self.round if self.round <= newest else 0)

    def left_in(self, table: Table, scene: str) -> "Owed":
        """Return as much of it as a later table still waits for."""
        now = owed(table, self.who, scene)
        tests = tuple(test for test in self.tests if test in now.tests)
        return Owed(self.who, tests, self.round if self.round == now.round else 0)


def owed(table: Table, protagonist_id: int, scene: str) -> Owed:
    """Return what a scene, or its round, waits for from a protagonist."""
    round = table.round_at(scene)
    in_round = table.tests_in(round) if round else []
    theirs = (
        test
        for test in table.awaited
        if test.who == protagonist_id and test.stage is not Stage.WAITING
    )
    tests = tuple(test for test in theirs if test.scene == scene or test in in_round)
    return Owed(protagonist_id, tests, round.id if round and protagonist_id in to_act(round) else 0)


def waited_on_with_everyone(table: Table, scene: str) -> set[int]:
    """Return those whom a scene waits for in a round for everyone, or in a call to several."""
    round = table.round_at(scene)
    calls = (test for test in table.tests if test.stage is Stage.CALLED and test.scene == scene)
    called = {test.who for test in calls if test.party and not table.is_defence(test)}
    return called.union(to_move(table, round) if round and round.everyone else ())


def holding(table: Table) -> list[int]:
    """Return the protagonists who must play an opposed hand before they can draw another."""
    return [test.who for test in table.awaited if test.stage is Stage.OPEN]


def to_repeat(table: Table, round: Round) -> list[int]:
    """Return those yet to act who have an earlier action, unless its target has left."""
    targets = (None, *(foe.id for foe in table.foes_in(round)))
    waiting = (part for part in round.parts if not part.acted)
    return [part.who for part in waiting if part.habit and part.habit.ask.antagonist in targets]


def _defenders(table: Table, round: Round) -> list[int]:
    return list(dict.fromkeys(test.who for test in to_defend(table, round)))


def movers(
    table: Table, round: Round, person: str, *, defending: bool
) -> tuple[list[int], list[int]]:
    """Return who can act or defend: the person's own, and those that they may stand in for."""
    able = _defenders(table, round) if defending else to_act(round)
    played = [protagonist.id for protagonist in table.played_by(person)]
    own = [protagonist_id for protagonist_id in played if protagonist_id in able]
    if not defending and not any(map(round.part, played)):
        own = played  # they were not in the round, and acting brings them in
    return own, [
        protagonist_id
        for protagonist_id in able
        if protagonist_id not in own and person in table.narrators
    ]
