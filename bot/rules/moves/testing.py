"""The protagonist's side of a test: called, drawn, played, passed, or cancelled."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.rules import duties, habits, legal, limits, opponents, progress, tokens
from bot.rules.cards import low_to_high
from bot.rules.errors import (
    Choice,
    NotCalledError,
    OpenHandError,
    OpenQualityError,
    RuleError,
)
from bot.rules.events import DoomSpent, Purpose
from bot.rules.hands import Ask, Play, Stage, Tally, Test
from bot.rules.moves import answers, stage
from bot.rules.names import fold
from bot.rules.scenes import Call, LastAction, Part, Round
from bot.rules.table import Table
from bot.rules.turn import Move, Turn, draw_from


def _begin(turn: Turn, protagonist_id: int, ask: Ask, id: int) -> Test:
    ask.check()
    scene, room = turn.actor.scene, turn.actor.room
    return Test(
        id, protagonist_id, stage.face(turn, ask), Stage.CALLED, scene, since=turn.id, room=room
    )


def test(turn: Turn, protagonist_id: int, ask: Ask, decided: Play | None = None) -> None:
    """Draw a hand without a call. In a scene with a round, it is the protagonist's action."""
    turn.act_for(protagonist_id)
    begun = _begin(turn, protagonist_id, ask, turn.id)
    if round := turn.table.round_at(turn.actor.scene):
        part = round.part(protagonist_id) or Part(protagonist_id)
        actions = (*part.actions, begun)[-limits.ROUND_ACTIONS :]
        follow_ups = max(0, part.follow_ups - part.had_turn)
        last_action = LastAction(begun.ask)
        turn.put_round(
            round.with_part(
                replace(part, actions=actions, habit=last_action, follow_ups=follow_ups)
            )
        )
    _draw(turn, begun, decided)
    if round:
        renew_attacks(turn, round.id, protagonist_id)


def renew_attacks(turn: Turn, round_id: int, protagonist_id: int) -> None:
    """Call again the attacks that lapsed while a protagonist was out of a round."""
    round = turn.table.round(round_id)
    for test in turn.table.defences(round) if round else ():
        has_room = len(turn.story.tests_of(protagonist_id, Stage.CALLED)) < limits.PENDING
        is_attacking = round and test.ask.antagonist in (None, *round.foes)
        if test.lapsed and test.who == protagonist_id and is_attacking and has_room:
            renewed = replace(test, stage=Stage.CALLED, lapsed=False, since=turn.id)
            turn.put_test(renewed, show=False)
            turn.story = progress.reopen_call(turn.story, test.id, round_id)


def call(
    turn: Turn,
    asks: Mapping[int, Ask],
    doom: int = 0,
    *,
    id: int = 0,
    everyone: bool = False,
    absent: Collection[int] = (),
) -> None:
    """Call for tests, which join the scene's round if it has one. `id` defaults to the action's.

    The tests of the `absent` lapse at once, and keep their place in the attack.
    """
    turn.require_narrator()
    if not asks:
        raise RuleError("Nobody is here to call. Players sit down with `/join`.")
    tokens.pay_doom(turn, limits.COST.check(doom) * len(asks))
    id, tests, round = id or turn.id, [], turn.table.round_at(turn.actor.scene)
    is_party, is_turn = len(asks) > 1, bool(round and _is_their_turn(turn.table, round, asks))
    for protagonist_id, ask in asks.items():
        if protagonist_id in absent:
            begun = _begin(turn, protagonist_id, ask, id)
            tests.append(
                replace(begun, stage=Stage.VOID, lapsed=True, defence=True, party=is_party)
            )
            continue
        protagonist = turn.table.protagonist(protagonist_id)
        if not protagonist.seated:
            raise RuleError("{} has left the table. Call someone else.", protagonist.name)
        if len(turn.story.tests_of(protagonist_id, Stage.CALLED)) >= limits.PENDING:
            raise RuleError(
                f"{{}} already has {limits.PENDING} calls to answer. Wait, or `/cancel` one.",
                protagonist.name,
            )
        close_static(turn, protagonist_id)
        called = _begin(turn, protagonist_id, ask, id)
        raised = replace(called.ask, risk=ask.risk + doom)
        called = replace(called, ask=raised, party=is_party, tally=Tally(doom=doom))
        is_attack = bool(round and ask.opponent) and not is_turn
        tests.append(turn.put_test(replace(called, defence=is_attack)))
    actor, round = turn.actor, turn.table.round_at(turn.actor.scene)  # it may have gained a foe
    joins = round.id if round else 0
    made = Call(id, actor.person, actor.scene, actor.room, tuple(tests), joins)
    made = replace(made, everyone=everyone, is_turn=is_turn)
    turn.story = replace(turn.story, calls=(*turn.story.calls, made))
    if round:
        turn.put_round(_joined_by(round, made, turn.id))
    if doom:
        target = next(iter(asks)) if len(asks) == 1 else ""
        turn.events.append(DoomSpent(target, Purpose.RISK, doom * len(asks)))


def _is_their_turn(table: Table, round: Round, asks: Mapping[int, Ask]) -> bool:
    """In a round with no foes a call is the action, unless it names someone who attacks."""
    names_a_foe = any(
        ask.antagonist or (ask.opponent and ask.opponent.name) for ask in asks.values()
    )
    return not names_a_foe and not table.is_fight(round)


def _joined_by(round: Round, call: Call, action: int) -> Round:
    """Return the round waiting for a call. It takes in those called who were not in it."""
    for test in (test for test in call.tests if not test.lapsed):
        part = round.part(test.who) or Part(test.who, since=action)
        if call.is_turn and not part.had_turn:
            part = replace(part, actions=(*part.actions, test)[-limits.ROUND_ACTIONS :])
        round = round.with_part(part)
    return replace(round, finished=0)


def draw(
    turn: Turn,
    protagonist_id: int,
    id: int | None = None,
    decided: Play | None = None,
    *,
    using: Ask | None = None,
    by_choice: bool = True,
) -> None:
    """Answer a call: the oldest in this scene, unless an id names one.

    `using` is the player's own Quality, skill and extra cards. Risk and opponent stay the call's.
    A round remembers the answer, unless it was made for them and not `by_choice`.
    """
    called = _waiting_call(turn, protagonist_id, id)
    test = _in_their_own_way(called, using) if using else called
    if test.ask.suit is None:
        raise OpenQualityError(*test.key)
    met = stage.as_met(turn, test.ask.antagonist)
    ask = replace(test.ask, opponent=opponents.facing(met, test.ask))
    _draw(turn, replace(test, ask=ask, defence=turn.table.is_defence(test)), decided)
    if by_choice and (round := habits.with_answer(turn.table, test)):
        turn.put_round(round)


def draw_as_before(turn: Turn, protagonist_id: int, id: int, decided: Play | None) -> None:
    """Answer a call with the skill and Quality that they last used for one like it."""
    usual = habits.usual_answer(turn.table, _waiting_call(turn, protagonist_id, id))
    if usual is None:
        raise OpenQualityError(id, protagonist_id)
    draw(turn, protagonist_id, id, decided, using=usual)


def _in_their_own_way(called: Test, using: Ask) -> Test:
    using.check()
    asked = called.ask
    keeps_level = using.level is None and fold(using.skill) == fold(asked.skill)
    # The call's own extra cards, typed again, are not more of them.
    more = 0 if using.extra == asked.extra else using.extra
    ask = replace(
        asked,
        suit=using.suit,
        skill=asked.skill if keeps_level else using.skill,
        level=asked.level if keeps_level else using.level,
        extra=limits.EXTRA.clamp(asked.extra + more),
    )
    if ask == asked:
        return called
    return replace(called, ask=ask, called_for=replace(asked, opponent=None))


def pass_call(turn: Turn, protagonist_id: int, id: int) -> None:
    """Decline a call, which then waits no longer."""
    called = _waiting_call(turn, protagonist_id, id)
    if not legal.can_pass(turn.table, called):
        raise RuleError("An attack cannot be passed. Defend, with another skill if you like.")
    void(turn, replace(called, passed=True))


def _waiting_call(turn: Turn, protagonist_id: int, id: int | None) -> Test:
    protagonist = turn.act_for(protagonist_id)
    calls = [
        test for test in turn.story.tests_of(protagonist_id, Stage.CALLED) if id in (None, test.id)
    ]
    here = [test for test in calls if test.scene == turn.actor.scene]
    near = here or list(filter(turn.reaches, calls))
    if len({test.scene for test in near}) > 1:
        raise _which_call(turn.table, protagonist.name, near)
    if calls:
        return turn.take_up((near or calls)[0])
    if id is not None:
        raise NotCalledError
    raise RuleError(
        "Nobody has called on {}. Use `/test` to draw anyway, or `as` for another protagonist.",
        protagonist.name,
    )


def _which_call(table: Table, name: str, calls: list[Test]) -> RuleError:
    """The calls' own numbers are not shown, since a gap in them would betray a secret action."""
    places = ", ".join(f"{place} in <#{call.scene}>" for place, call in enumerate(calls, 1))
    return RuleError(
        f"{{}} is not called here, but is in several other places: {places}. Which one?", name
    ).offering(
        *(
            Choice(f"{place}: {table.settings.deed(call.ask)}", {"call": table.label(call)})
            for place, call in enumerate(calls, 1)
        )
    )


def _draw(turn: Turn, called: Test, decided: Play | None) -> None:
    protagonist_id, ask, settings = called.who, called.ask, turn.table.settings
    sheet = turn.table.protagonist(protagonist_id).sheet
    close_static(turn, protagonist_id)
    if held := turn.story.open_test(protagonist_id):
        where = "" if turn.reaches(held) else f", at <#{held.scene}>"
        reason = f"{{}} still holds an opposed hand{where}. Play it first."
        raise OpenHandError(reason, sheet.name)
    if legal.has_too_many_waiting(turn.table, protagonist_id, ask):
        raise RuleError(
            f"{{}} already has {limits.PENDING} hands waiting. A narrator must `/foil` one first.",
            sheet.name,
        )
    opened = replace(
        called,
        stage=Stage.OPEN,
        scene=turn.actor.scene,
        rating=sheet.rating(ask.chosen_suit) or 0,
        level=ask.level_on(sheet),
        low_foils=settings.low_foils,
    )
    opened = add_cards(turn, opened, settings.hand_size(opened.level, ask.extra), latest=True)
    if decided is Play.SPEND_FORTUNE and opened.fresh:
        buy(turn, protagonist_id, opened.fresh)
    if decided:
        play(turn, protagonist_id)


def add_cards(turn: Turn, test: Test, count: int, *, latest: bool = False) -> Test:
    quality = test.quality
    cards = draw_from(turn, test.who, count, quality.succeeds, test.hand)
    earned = tokens.earn(turn, test.who, sum(map(quality.earns, cards)))
    tally = replace(test.tally, earned=test.tally.earned + earned) if earned else test.tally
    hand, fresh = low_to_high(test.hand + cards), test.fresh + earned
    test = replace(test, hand=hand, fresh=fresh, tally=tally, since=turn.id)
    return turn.put_test(test, latest=latest)


def open_hand(turn: Turn, protagonist_id: int) -> Test:
    protagonist = turn.act_for(protagonist_id)
    if test := turn.story.open_test(protagonist_id):
        return turn.take_up(test)
    raise RuleError("{} has no open hand. Draw one with `/test` or `/draw`.", protagonist.name)


def unchanged(id: int, protagonist_id: int, revision: int, move: Move) -> Move:
    """Return a button's move, which refuses if its test has changed since the button was made."""

    def checked(turn: Turn) -> None:
        turn.table.require_control(turn.actor.person, protagonist_id)
        turn.table.require_unchanged(id, protagonist_id, revision)
        move(turn)

    return checked


def buy(turn: Turn, protagonist_id: int, amount: int = 1, borrow: int = 0) -> None:
    test = open_hand(turn, protagonist_id)
    bought = limits.BOUGHT.check(test.bought + limits.AMOUNT.check(amount))
    spent = tokens.pay(turn, protagonist_id, Purpose.SUCCESS, amount, borrow)
    tally = replace(
        test.tally,
        fresh=test.tally.fresh + spent.fresh,
        held=test.tally.held + spent.held,
        borrowed=test.tally.borrowed + spent.borrowed,
        forfeit=test.tally.forfeit + spent.forfeit,
    )
    fresh = test.fresh - spent.fresh
    turn.put_test(replace(test, bought=bought, fresh=fresh, tally=tally, since=turn.id))


def play(turn: Turn, protagonist_id: int) -> None:
    test = open_hand(turn, protagonist_id)
    opponent = test.ask.opponent
    if opponent and opponent.ready:
        answers.oppose(turn, test, opponent)
    else:
        stage = Stage.WAITING if opponent else Stage.CLOSED
        turn.put_test(replace(test, stage=stage, since=turn.id, fresh=0))


def close_static(turn: Turn, protagonist_id: int) -> None:
    test = turn.story.open_test(protagonist_id)
    if test and not test.ask.opponent:
        turn.put_test(replace(test, stage=Stage.CLOSED, fresh=0), show=False)


def cancel(turn: Turn, protagonist_id: int, id: int | None = None) -> None:
    """Void the test with this id, or else the protagonist's latest, even if it is finished."""
    turn.require_narrator()
    tests = [test for test in turn.story.tests_of(protagonist_id) if id in (None, test.id)]
    if not tests:
        raise RuleError(
            "{} has no such test or call to cancel. `/status` lists them.",
            turn.table.protagonist(protagonist_id).name,
        )
    test, seat = tests[-1], turn.story.seat(protagonist_id)
    if id is None and test.since < seat.cancelled:
        label = turn.table.label(test)
        raise RuleError(
            "Their latest test is already cancelled. To cancel the one before it, name it: {}.",
            label,
        ).offering(Choice(f"Cancel {label}", {"who": label}))
    turn.put_seat(replace(seat, cancelled=turn.id))
    void(turn, test)
    _refund_follow_up(turn, test)
    for round in turn.table.rounds:
        if round.finished and any(
            duty.who == protagonist_id for duty in duties.in_round(turn.table, round)
        ):
            turn.put_round(replace(round, finished=0))


def _refund_follow_up(turn: Turn, cancelled: Test) -> None:
    """If the cancelled test was an action that a follow-up paid for, let it be taken again."""
    for round in turn.table.rounds:
        part = round.part(cancelled.who)
        if part and part.had_turn and cancelled.key in [test.key for test in part.actions]:
            bought = sum(
                spend.amount for spend in part.spends if spend.purpose == Purpose.FOLLOW_UP
            )
            taken = sum(test.stage is not Stage.VOID for test in part.actions) + part.passed - 1
            turn.put_round(round.with_part(replace(part, follow_ups=max(0, bought - taken))))


def cancel_call(turn: Turn, id: int) -> None:
    """Void all that is still out of a call. Its finished hands stand."""
    turn.require_narrator()
    out = [test for test in turn.story.tests if test.id == id and test.awaited]
    if not out:
        raise RuleError(
            f"Call #{id} is finished. To cancel a hand in it, type a name before the number."
        )
    for test in out:
        cancel(turn, test.who, id)


def void(turn: Turn, test: Test) -> None:
    turn.put_test(replace(test, stage=Stage.VOID, fresh=0))


def lapse(turn: Turn, test: Test) -> None:
    """Void a test of one who is out of play. An attack waits for them to be back."""
    void(turn, replace(test, lapsed=test.stage is Stage.CALLED and turn.table.is_defence(test)))
