"""What can be done now. Buttons are offered from these answers, and decide nothing themselves."""

from enum import Enum, auto

from bot.rules import duties, limits
from bot.rules.duties import Task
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


def movers(
    table: Table, round: Round, person: str, *, defending: bool
) -> tuple[list[int], list[int]]:
    """Return who can act or defend: the person's own, and those that they may stand in for."""
    tasks = (Task.DEFEND, Task.DRAW) if defending else (Task.ACT,)
    able = duties.protagonists(duty for duty in duties.in_round(table, round) if duty.task in tasks)
    played = [protagonist.id for protagonist in table.played_by(person)]
    own = [protagonist_id for protagonist_id in played if protagonist_id in able]
    if not defending and not any(map(round.part, played)):
        own = played  # they were not in the round, and acting brings them in
    others = [protagonist_id for protagonist_id in able if protagonist_id not in own]
    return own, others if person in table.narrators else []
