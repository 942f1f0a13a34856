"""The ways out of a wait for a silent player: cancelling, skipping, and their standing orders."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import StrEnum

from bot.rules import duties, habits, legal
from bot.rules.cards import SUITS
from bot.rules.duties import Duty, Task
from bot.rules.errors import Choice, RuleError, StaleError
from bot.rules.events import FollowedOrders
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.moves import cast, rounds, testing
from bot.rules.sheets import Sheet
from bot.rules.turn import Turn


class Orders(StrEnum):
    """What is done for a player who is late."""

    WAIT = "wait"
    DEFEND = "defend"
    REPEAT = "repeat"


def cancel(turn: Turn, protagonist_id: int) -> None:
    """Void the tests that this scene waits for from a protagonist, and pass their turn in it.

    It asks before it takes a test of another scene, a finished one, or a hand among other things.
    """
    turn.require_narrator()
    owed = [
        duty for duty in duties.in_scene(turn.table, turn.actor.scene) if duty.who == protagonist_id
    ]
    if not owed:
        raise _nothing_here(turn, protagonist_id)
    tests = [duty.test for duty in owed if duty.test]
    has_hand = any(test.hand for test in tests)
    if tests[1:] and has_hand:
        name = turn.table.protagonist(protagonist_id).name
        question = RuleError("Several of {}'s tests are waited on. Which?", name)
        raise question.offering(*(_choice(turn, test) for test in tests))
    for test in tests:
        testing.cancel(turn, protagonist_id, test.id)
    if not has_hand:  # a call that was their action has just given their turn back
        _pass_turn(turn, duties.of_protagonist(turn.table, protagonist_id, turn.actor.scene))


def _choice(turn: Turn, test: Test) -> Choice:
    label, deed = turn.table.label(test), turn.table.settings.deed(test.ask)
    kind = "hand" if test.hand else "defence" if test.defence else "call"
    return Choice(f"#{test.id}: the {deed} {kind}", {"who": label})


def _nothing_here(turn: Turn, protagonist_id: int) -> RuleError:
    """Return a refusal that offers what else could be meant."""
    name = turn.table.protagonist(protagonist_id).name
    elsewhere = [duty for duty in duties.at_table(turn.table) if duty.who == protagonist_id]
    if tests := [duty.test for duty in elsewhere if duty.test]:
        places = ", ".join(f"#{test.id} at <#{test.scene}>" for test in tests)
        question = RuleError(f"Nothing here waits for {{}}. Void one elsewhere? {places}", name)
        return question.offering(*(_choice(turn, test) for test in tests))
    if elsewhere:
        scene = elsewhere[0].scene
        return RuleError("{}'s turn is in the round at <#{}>. Cancel there.", name, scene)
    tests = turn.story.tests_of(protagonist_id)
    if not tests:
        return RuleError("{} has no such test or call to cancel. `/status` lists them.", name)
    last = tests[-1]
    label, deed = turn.table.label(last), turn.table.settings.deed(last.ask)
    lead = f"Nothing waits for {{}}. Void their finished test of {{}}, a {last.verdict.outcome}?"
    return RuleError(lead, name, deed).offering(
        Choice(f"Cancel {label}", {"who": label}, dangerous=True)
    )


def _still_owed(turn: Turn, protagonist_id: int, newest: int) -> list[Duty]:
    """Return what a reminder told of, or refuse if none of it is left."""
    turn.require_narrator()
    here = duties.of_protagonist(turn.table, protagonist_id, turn.actor.scene)
    if owed := [duty for duty in here if duty.id <= newest]:
        return owed
    name = turn.table.protagonist(protagonist_id).name
    raise StaleError("That no longer waits for {}.", name)


def skip(turn: Turn, protagonist_id: int, newest: int) -> None:
    """Pass a protagonist's turn and calls here. Attacks, which cannot be passed, are defended."""
    owed = _still_owed(turn, protagonist_id, newest)
    _pass_turn(turn, owed)
    _pass_calls(turn, owed)
    _play_open_hand(turn, owed)
    _draw_calls(turn, owed)


def mark_away(turn: Turn, protagonist_id: int, newest: int) -> None:
    """Mark a player away, and end every wait for them here. Attacks on them lapse."""
    _still_owed(turn, protagonist_id, newest)
    for protagonist in turn.table.played_by(turn.table.protagonist(protagonist_id).player):
        owed = duties.of_protagonist(turn.table, protagonist.id, turn.actor.scene)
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
        owed = duties.of_protagonist(turn.table, protagonist_id, scene)
        for test in _tests_left(turn, owed, Stage.CALLED):
            if test.party:
                testing.lapse(turn, test)


def follow_orders(turn: Turn, owed: Sequence[Duty], orders: Orders) -> None:
    """Do one protagonist's duties as their player asked, spending nothing. Nobody is the actor.

    It stops at a fall of Doom, since there can be only one in an action.
    """
    protagonist = turn.table.protagonist(owed[0].who)
    turn.actor = replace(turn.actor, person=protagonist.player)
    _play_open_hand(turn, owed)
    for duty in owed:
        if duty.task is Task.ACT:
            _take_turn(turn, duty, orders)
    _draw_calls(turn, owed)
    turn.put_character(protagonist)  # or it would count as the one that their player last used
    turn.events.append(FollowedOrders(protagonist.id))


def _take_turn(turn: Turn, duty: Duty, orders: Orders) -> None:
    """Repeat or pass until the protagonist has no actions left."""
    while not turn.doom_fell and duty in duties.at_table(turn.table):
        round, part = (
            rounds.current(turn.table, duty.id),
            rounds.to_act(turn.table, duty.id, duty.who),
        )
        if (
            orders is Orders.REPEAT
            and habits.last_action(turn.table, round, part)
            and not part.called
        ):
            rounds.repeat_action(turn, duty.id, duty.who, Play.KEEP_FORTUNE)
        else:
            rounds.pass_turn(turn, duty.id, duty.who)


def _pass_turn(turn: Turn, owed: Sequence[Duty]) -> None:
    for duty in owed:
        if duty.task is Task.ACT:
            rounds.pass_turn(turn, duty.id, duty.who)


def _tests_left(turn: Turn, owed: Sequence[Duty], stage: Stage) -> list[Test]:
    """Return those of the duties' tests that still stand at this stage, oldest first."""
    tests = [duty.test for duty in owed]
    return [test for test in turn.table.tests if test.stage is stage and test in tests]


def _pass_calls(turn: Turn, owed: Sequence[Duty]) -> None:
    for test in _tests_left(turn, owed, Stage.CALLED):
        if legal.can_pass(turn.table, test):
            testing.pass_call(turn, test.who, test.id)


def _play_open_hand(turn: Turn, owed: Sequence[Duty]) -> None:
    for test in _tests_left(turn, owed, Stage.OPEN):
        testing.play(turn, test.who)


def _draw_calls(turn: Turn, owed: Sequence[Duty]) -> None:
    for test in _tests_left(turn, owed, Stage.CALLED):
        if not turn.doom_fell:
            sheet = turn.table.protagonist(test.who).sheet
            using = habits.usual_answer(turn.table, test) or _with_a_quality(test.ask, sheet)
            testing.draw(turn, test.who, test.id, Play.KEEP_FORTUNE, using=using, by_choice=False)


def _with_a_quality(ask: Ask, sheet: Sheet) -> Ask:
    """Where a call leaves it open, take the skill's usual one, or else the highest rated."""
    skill = sheet.skill(ask.skill)
    best = max(SUITS, key=lambda suit: sheet.rating(suit) or 0)
    return replace(ask, suit=ask.suit or (skill and skill.suit) or best)
