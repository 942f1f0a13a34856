"""What a narrator can spend Doom on, and moving tokens by hand."""

from dataclasses import replace

from bot.rules import limits, tokens
from bot.rules.cards import PACK
from bot.rules.errors import RuleError
from bot.rules.events import DoomSpent, Pile, Purpose, TokensMoved
from bot.rules.hands import Test
from bot.rules.moves import answers, conditions
from bot.rules.sheets import Gift
from bot.rules.turn import Turn

# An antagonist on file by its id, or one that is not by whatever the narrator calls it.
Villain = int | str


def _pay(turn: Turn, cost: int, villain: Villain = "") -> str:
    """Pay Doom, bring any antagonist on stage, and return the name to announce."""
    turn.require_narrator()
    tokens.pay_doom(turn, cost)
    return villain if isinstance(villain, str) else turn.reveal(villain).seen_as(turn.actor.room)


def _at_risk(turn: Turn, who: int | None, id: int | None) -> Test:
    """Return the one called or open test whose Risk is to be raised, or refuse."""
    tests = [
        test
        for test in turn.story.tests
        if test.at_risk
        and id in (None, test.id)
        and (test.scene == turn.actor.scene if who is None else test.who == who)
    ]
    if len(tests) > 1:
        raise answers.which_of(turn, "Several tests are called or open", tests)
    if not tests and who is not None:
        raise RuleError(
            "{} has no such called or open test, and Doom can raise the Risk of no other. "
            "Use `/call` with `doom`.",
            turn.table.protagonist(who).name,
        )
    if not tests:
        raise RuleError(
            "Doom raises the Risk of a called or open test, and there is none here. "
            "Name one with `who`, or use `/call` with `doom`."
        )
    return turn.take_up(tests[0])


def raise_risk(turn: Turn, amount: int = 1, who: int | None = None, id: int | None = None) -> None:
    _pay(turn, limits.AMOUNT.check(amount))
    test = _at_risk(turn, who, id)
    raised = _raised(turn, test, amount)
    turned = not test.awaited and raised.verdict.outcome is not test.verdict.outcome
    turn.events.append(DoomSpent(test.who, Purpose.RISK, amount, turned=turned))


def raise_risk_of_call(turn: Turn, id: int, amount: int = 1) -> None:
    """Raise the Risk of each test in a call that has yet to be drawn."""
    tests = turn.table.still_out(id)
    _pay(turn, limits.AMOUNT.check(amount) * len(tests))
    if not tests:
        raise RuleError("Nobody is left to draw in that call, so no Doom was spent.")
    for test in tests:
        _raised(turn, turn.take_up(test), amount)
    target = "" if tests[1:] else tests[0].who
    turn.events.append(DoomSpent(target, Purpose.RISK, amount * len(tests)))


def _raised(turn: Turn, test: Test, amount: int) -> Test:
    ask = replace(test.ask, risk=limits.RAISED_RISK.check(test.ask.risk + amount))
    tally = replace(test.tally, doom=test.tally.doom + amount)
    return turn.put_test(replace(test, ask=ask, tally=tally))


def shuffle(turn: Turn) -> None:
    _pay(turn, 1)
    if len(turn.story.deck) == len(PACK):
        raise RuleError("Your deck is full, so a shuffle would change nothing. No Doom was spent.")
    turn.story = replace(turn.story, deck=PACK)
    turn.events.append(DoomSpent("", Purpose.SHUFFLE, 1))


def use_gift(turn: Turn, villain: Villain, gift: Gift) -> None:
    name = _pay(turn, limits.COST.check(gift.cost), villain)
    typed = isinstance(villain, int) and gift not in turn.reveal(villain).sheet.gifts
    turn.events.append(DoomSpent(name, Purpose.GIFT, gift.cost, gift.name, typed))


def survive(turn: Turn, villain: Villain, amount: int = 1) -> None:
    name = _pay(turn, limits.AMOUNT.check(amount), villain)
    turn.events.append(DoomSpent(name, Purpose.SURVIVAL, amount))


def reduce_damage(turn: Turn, villain: Villain, condition: str = "", amount: int = 1) -> None:
    name = _pay(turn, limits.AMOUNT.check(amount), villain)
    turn.events.append(DoomSpent(name, Purpose.DAMAGE, amount))
    if isinstance(villain, int):
        conditions.reduce(turn, turn.reveal(villain), condition, amount)
    elif condition:
        raise RuleError("Only an antagonist on file has conditions. Name one with `who`.")


def reduce_damage_at(turn: Turn, id: int, revision: int) -> None:
    turn.require_narrator()
    reduce_damage(turn, id, conditions.require_unchanged(turn.reveal(id), revision).name)


def move_tokens(turn: Turn, source: Pile | int, target: Pile | int, amount: int) -> None:
    turn.require_narrator()
    story = turn.story
    for pile in (source, target):
        if isinstance(pile, int) and not turn.table.protagonist(pile).seated:
            raise RuleError("That protagonist has left the table. Pick another.")
    if source == target:
        raise RuleError("`from` and `to` are the same place. Change one of them.")
    if limits.AMOUNT.check(amount) > (there := tokens.count(story, source)):
        raise RuleError(f"You asked to move {amount}, and `from` holds {there}. Move fewer.")
    tokens.shift(turn, source, target, amount)
    turn.events.append(TokensMoved(source, target, amount))
    if source is Pile.POOL and not turn.story.pool:
        turn.doom_falls()
