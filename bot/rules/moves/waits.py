"""The ways out of a wait for a silent player: cancelling, skipping, and their standing orders."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum

from bot.rules import legal
from bot.rules.cards import SUITS
from bot.rules.errors import Choice, RuleError
from bot.rules.events import FollowedOrders
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.legal import Owed
from bot.rules.moves import cast, rounds, testing
from bot.rules.sheets import Sheet
from bot.rules.turn import Turn


class Orders(StrEnum):
    """What is done for a player who is late."""

    WAIT = "wait"
    DEFEND = "defend"
    REPEAT = "repeat"


def cancel(turn: Turn, protagonist_id: int) -> None:
    """Void what is waited on from a protagonist, and take their turn in this scene's round.

    It asks before it takes a finished test, or a hand among other things.
    """
    turn.require_narrator()
    here = legal.owed(turn.table, protagonist_id, turn.actor.scene)
    awaited = [test for test in turn.table.awaited if test.who == protagonist_id]
    tests = [test for test in awaited if test in here.tests or test.scene == turn.actor.scene]
    if not tests and not here:
        if not awaited:
            raise _nothing_waits(turn, protagonist_id)
        tests = awaited  # they are all in other scenes
    is_mixed = any(test.hand for test in tests) or len({test.scene for test in tests}) > 1
    if tests[1:] and is_mixed:
        raise _which(turn, tests)
    for test in tests:
        testing.cancel(turn, protagonist_id, test.id)
    if here.round and not any(test.hand for test in tests):
        rounds.pass_turn(turn, here.round, protagonist_id)


def _which(turn: Turn, tests: list[Test]) -> RuleError:
    def fix(test: Test) -> Choice:
        label, deed = turn.table.label(test), turn.table.settings.deed(test.ask)
        kind = "hand" if test.hand else "defence" if test.defence else "call"
        return Choice(f"#{test.id}: the {deed} {kind}", {"who": label})

    name = turn.table.protagonist(tests[0].who).name
    return RuleError("Several of {}'s tests are waited on. Which?", name).offering(*map(fix, tests))


def _nothing_waits(turn: Turn, protagonist_id: int) -> RuleError:
    name = turn.table.protagonist(protagonist_id).name
    for round in turn.table.rounds:
        if protagonist_id in legal.to_act(round):
            return RuleError("{}'s turn is in the round at <#{}>. Cancel there.", name, round.scene)
    tests = turn.story.tests_of(protagonist_id)
    if not tests:
        return RuleError("{} has no such test or call to cancel. `/status` lists them.", name)
    last = tests[-1]
    label, deed = turn.table.label(last), turn.table.settings.deed(last.ask)
    question = (
        f"Nothing waits for {{}}. Void their finished test of {{}}, a {last.verdict.outcome}?"
    )
    return RuleError(question, name, deed).offering(
        Choice(f"Cancel {label}", {"who": label}, dangerous=True)
    )


def _still_owed(turn: Turn, protagonist_id: int, newest: int) -> Owed:
    """Return what a reminder told of, or refuse if none of it is left."""
    turn.require_narrator()
    if owed := legal.owed(turn.table, protagonist_id, turn.actor.scene).up_to(newest):
        return owed
    name = turn.table.protagonist(protagonist_id).name
    raise RuleError("That no longer waits for {}, so nothing changed. See `/status`.", name)


def skip(turn: Turn, protagonist_id: int, newest: int) -> None:
    """Pass a protagonist's turn and calls here. Attacks, which cannot be passed, are defended."""
    owed = _still_owed(turn, protagonist_id, newest)
    if owed.round:
        rounds.pass_turn(turn, owed.round, protagonist_id)
    _pass_calls(turn, owed)
    _finish_tests(turn, owed)


def mark_away(turn: Turn, protagonist_id: int, newest: int) -> None:
    """Mark a player away, and end every wait for them here. Attacks on them lapse."""
    _still_owed(turn, protagonist_id, newest)
    for protagonist in turn.table.played_by(turn.table.protagonist(protagonist_id).player):
        owed = legal.owed(turn.table, protagonist.id, turn.actor.scene)
        _pass_calls(turn, owed)
        _play_open_hand(turn, owed)
    cast.mark_away(turn, protagonist_id, away=True)


def go_on_without(turn: Turn, protagonists: Collection[int]) -> None:
    """End this scene's waits for `everyone`, for those whose players can no longer see it."""
    scene = turn.actor.scene
    for protagonist_id in protagonists:
        round = turn.table.round_at(scene)
        if round and round.everyone:
            rounds.excuse_from(turn, round, protagonist_id)
        for test in legal.owed(turn.table, protagonist_id, scene).tests:
            if test.stage is Stage.CALLED and test.party:
                testing.lapse(turn, test)


def follow_orders(turn: Turn, owed: Owed, orders: Orders) -> None:
    """Do what is owed as the player asked, spending nothing. Nobody is the action's actor.

    It stops at a fall of Doom, since there can be only one in an action.
    """
    protagonist, round = turn.table.protagonist(owed.who), turn.table.round_at(turn.actor.scene)
    was = round.part(owed.who) if round else None
    turn.actor = replace(turn.actor, person=protagonist.player)
    _play_open_hand(turn, owed)
    if owed.round:
        _take_turn(turn, owed, orders)
    _finish_tests(turn, owed)
    # What the player last chose for themselves is still what their buttons go by.
    turn.put_character(protagonist)
    round = turn.table.round_at(turn.actor.scene)
    if round and was and (part := round.part(owed.who)):
        turn.put_round(round.with_part(replace(part, habit=was.habit, defends=was.defends)))
    turn.events.append(FollowedOrders(owed.who))


def _take_turn(turn: Turn, owed: Owed, orders: Orders) -> None:
    """Repeat or pass until the protagonist has no actions left."""
    while not turn.doom_fell and owed.who in legal.to_act(rounds.current(turn.table, owed.round)):
        if orders is Orders.REPEAT and rounds.can_repeat(turn.table, owed.round, owed.who):
            rounds.repeat_at_once(turn, owed.round, owed.who)
        else:
            rounds.pass_turn(turn, owed.round, owed.who)


def _left_of(turn: Turn, owed: Owed, stage: Stage) -> list[Test]:
    return [test for test in turn.story.tests_of(owed.who, stage) if test in owed.tests]


def _pass_calls(turn: Turn, owed: Owed) -> None:
    for test in _left_of(turn, owed, Stage.CALLED):
        if legal.can_pass(turn.table, test):
            testing.pass_call(turn, owed.who, test.id)


def _play_open_hand(turn: Turn, owed: Owed) -> None:
    if _left_of(turn, owed, Stage.OPEN):
        testing.play(turn, owed.who)


def _finish_tests(turn: Turn, owed: Owed) -> None:
    _play_open_hand(turn, owed)
    sheet = turn.table.protagonist(owed.who).sheet
    for test in _left_of(turn, owed, Stage.CALLED):
        if not turn.doom_fell:
            using = _with_a_quality(test.ask, sheet)
            testing.draw(turn, owed.who, test.id, Play.KEEP_FORTUNE, using=using)


def _with_a_quality(ask: Ask, sheet: Sheet) -> Ask:
    """Where a call leaves it open, take the skill's usual one, or else the highest rated."""
    skill = sheet.skill(ask.skill)
    best = max(SUITS, key=lambda suit: sheet.rating(suit) or 0)
    return replace(ask, suit=ask.suit or (skill and skill.suit) or best)
