"""What can be done now. Buttons are offered from these answers, and decide nothing themselves."""

from bot.rules import limits
from bot.rules.hands import Ask, Stage, Test
from bot.rules.scenes import Round
from bot.rules.table import Table


def is_open(table: Table, test: Test) -> bool:
    """Return whether a test is a hand that its player can still change."""
    return test.stage is Stage.OPEN and test in table.tests


def can_buy_success(test: Test) -> bool:
    return test.bought < limits.BOUGHT.high


def can_buy_card(table: Table, test: Test) -> bool:
    return table.protagonist(test.who).sheet.grit > 0 and len(test.hand) < limits.HAND.high


def has_too_many_waiting(table: Table, protagonist_id: int, ask: Ask) -> bool:
    """Return whether a hand would be one more than may wait for the narrator's answer."""
    waiting = table.running_story().tests_of(protagonist_id, Stage.WAITING)
    return bool(ask.opponent and not ask.opponent.ready) and len(waiting) >= limits.PENDING


def can_pass(table: Table, test: Test) -> bool:
    """Return whether a call can be passed. An attack in a round cannot."""
    call = table.call(test.id)
    return test.stage is Stage.CALLED and not (call and call.round and table.is_defence(test))


def to_defend(table: Table, round: Round) -> list[Test]:
    """Return the round's defences that have yet to be drawn."""
    return [test for test in table.defences(round) if test.stage is Stage.CALLED]


def attacks(table: Table, round: Round) -> list[Test]:
    """Return those of `to_defend` that are attacks. The rest are plain calls."""
    return [test for test in to_defend(table, round) if table.is_defence(test)]


def let_off(table: Table, round: Round) -> list[int]:
    """Return those who had a turn in a round, and then left attacks on them to lapse."""
    return [test.who for test in table.defences(round) if test.lapsed and round.part(test.who)]
