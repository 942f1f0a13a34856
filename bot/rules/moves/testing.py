"""The protagonist's side of a test: called, drawn, played, or cancelled."""

from collections.abc import Mapping
from dataclasses import replace

from bot.rules import limits, opponents, tokens
from bot.rules.cards import low_to_high
from bot.rules.decks import draw_from
from bot.rules.errors import RuleError, StaleError
from bot.rules.events import DoomSpent, Purpose
from bot.rules.hands import Ask, Play, Stage, Tally, Test
from bot.rules.moves import answers
from bot.rules.turn import Move, Turn


def _begin(turn: Turn, who: int, ask: Ask) -> Test:
    ask.check()
    if ask.opponent:
        if ask.opponent.antagonist is not None:
            turn.reveal(ask.opponent.antagonist)
        ask = replace(ask, opponent=opponents.facing(turn.table, ask))
    return Test(turn.id, who, ask, Stage.CALLED, turn.actor.scene, since=turn.id)


def test(turn: Turn, who: int, ask: Ask, decided: Play | None = None) -> None:
    turn.act_for(who)
    _draw(turn, _begin(turn, who, ask), decided)


def call(turn: Turn, asks: Mapping[int, Ask], doom: int = 0) -> None:
    turn.require_narrator()
    if not asks:
        raise RuleError("Nobody is here to call. Players sit down with `/join`.")
    tokens.pay_doom(turn, limits.COST.check(doom) * len(asks))
    for who, ask in asks.items():
        protagonist = turn.table.protagonist(who)
        if not protagonist.seated:
            raise RuleError("{} has left the table. Call someone else.", protagonist.name)
        if len(turn.story.tests_of(who, Stage.CALLED)) >= limits.PENDING:
            raise RuleError(
                f"{{}} already has {limits.PENDING} calls to answer. Wait, or `/cancel` one.",
                protagonist.name,
            )
        close_static(turn, who)
        called = _begin(turn, who, ask)
        raised = replace(called.ask, risk=ask.risk + doom)
        turn.put_test(replace(called, ask=raised, party=len(asks) > 1, tally=Tally(doom=doom)))
    if doom:
        target = next(iter(asks)) if len(asks) == 1 else ""
        turn.events.append(DoomSpent(target, Purpose.RISK, doom * len(asks)))


def draw(turn: Turn, who: int, id: int | None = None, decided: Play | None = None) -> None:
    """Answer a call: the oldest, unless an id names one."""
    protagonist = turn.act_for(who)
    for called in turn.story.tests_of(who, Stage.CALLED):
        if id in (None, called.id):
            ask = replace(called.ask, opponent=opponents.facing(turn.table, called.ask))
            _draw(turn, replace(called, ask=ask), decided)
            return
    if id is not None:
        raise StaleError("That call is no longer waiting for a draw.", id, who)
    raise RuleError(
        "Nobody has called on {}. Use `/test` to draw unasked, or `as` for another protagonist.",
        protagonist.name,
    )


def _draw(turn: Turn, called: Test, decided: Play | None) -> None:
    who, ask, settings = called.who, called.ask, turn.table.settings
    sheet = turn.table.protagonist(who).sheet
    close_static(turn, who)
    if turn.story.open_test(who):
        raise RuleError("{} still holds an opposed hand. Play it first with `/play`.", sheet.name)
    waiting = len(turn.story.tests_of(who, Stage.WAITING))
    if ask.opponent and not ask.opponent.ready and waiting >= limits.PENDING:
        raise RuleError(
            f"{{}} already has {waiting} hands waiting. A narrator must `/foil` one first.",
            sheet.name,
        )
    opened = replace(
        called,
        stage=Stage.OPEN,
        scene=turn.actor.scene,
        rating=sheet.rating(ask.suit) or 0,
        level=ask.level_on(sheet),
        low_foils=settings.low_foils,
    )
    opened = add_cards(turn, opened, settings.hand_size(opened.level, ask.extra), latest=True)
    if decided is Play.SPEND_FORTUNE and opened.fresh:
        buy(turn, who, opened.fresh)
    if decided:
        play(turn, who)


def add_cards(turn: Turn, test: Test, count: int, *, latest: bool = False) -> Test:
    quality = test.quality
    cards = draw_from(turn, test.who, count, quality.succeeds, test.hand)
    earned = tokens.earn(turn, test.who, sum(map(quality.earns, cards)))
    tally = replace(test.tally, earned=test.tally.earned + earned)
    hand, fresh = low_to_high(test.hand + cards), test.fresh + earned
    test = replace(test, hand=hand, fresh=fresh, tally=tally, since=turn.id)
    return turn.put_test(test, latest=latest)


def open_hand(turn: Turn, who: int) -> Test:
    protagonist = turn.act_for(who)
    if test := turn.story.open_test(who):
        return test
    raise RuleError("{} has no open hand. Draw one with `/test` or `/draw`.", protagonist.name)


def unchanged(id: int, who: int, revision: int, move: Move) -> Move:
    """A button's move, made only if its test still stands as the button showed it."""

    def checked(turn: Turn) -> None:
        turn.table.require_control(turn.actor.person, who)
        turn.table.require_unchanged(id, who, revision)
        move(turn)

    return checked


def buy(turn: Turn, who: int, amount: int = 1, borrow: int = 0) -> None:
    test = open_hand(turn, who)
    bought = limits.BOUGHT.check(test.bought + limits.AMOUNT.check(amount))
    spent = tokens.pay(turn, who, Purpose.SUCCESS, amount, borrow)
    tally = replace(
        test.tally,
        fresh=test.tally.fresh + spent.fresh,
        held=test.tally.held + spent.held,
        borrowed=test.tally.borrowed + spent.borrowed,
    )
    fresh = test.fresh - spent.fresh
    turn.put_test(replace(test, bought=bought, fresh=fresh, tally=tally, since=turn.id))


def play(turn: Turn, who: int) -> None:
    test = open_hand(turn, who)
    opponent = test.ask.opponent
    if opponent and opponent.ready:
        answers.oppose(turn, test, opponent)
    else:
        stage = Stage.WAITING if opponent else Stage.CLOSED
        turn.put_test(replace(test, stage=stage, since=turn.id, fresh=0))


def close_static(turn: Turn, who: int) -> None:
    test = turn.story.open_test(who)
    if test and not test.ask.opponent:
        turn.put_test(replace(test, stage=Stage.CLOSED, fresh=0), show=False)


def cancel(turn: Turn, who: int, id: int | None = None) -> None:
    turn.require_narrator()
    tests = [test for test in turn.story.tests_of(who) if id in (None, test.id)]
    if not tests:
        raise RuleError(
            "{} has no such test or call to cancel. `/status` lists them.",
            turn.table.protagonist(who).name,
        )
    void(turn, tests[-1])


def void(turn: Turn, test: Test) -> None:
    turn.put_test(replace(test, stage=Stage.VOID, fresh=0))
