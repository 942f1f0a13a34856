"""Rounds, which count who has acted and who has defended."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.rules import legal, limits
from bot.rules.errors import RuleError
from bot.rules.events import FightEnded, Passed, RoundOpened
from bot.rules.hands import Ask, Play, Stage
from bot.rules.moves import stage, testing
from bot.rules.scenes import Habit, Part, Round
from bot.rules.table import Table
from bot.rules.turn import Turn


def current(table: Table, id: int) -> Round:
    """Return the round that a button names, or refuse if it is over."""
    if round := table.round(id):
        return round
    raise RuleError("That round is over, so nothing changed. `/status` has the latest buttons.")


def begin(
    turn: Turn,
    party: Sequence[int],
    foes: Sequence[int] = (),
    attack: Mapping[int, Ask] | None = None,
    *,
    everyone: bool = True,
) -> None:
    """Open the scene's next round. With no `attack`, the foes still there repeat their last."""
    turn.require_narrator()
    actor, last = turn.actor, turn.table.round_at(turn.actor.scene)
    if not party:
        raise RuleError("Nobody is here for a round. Players sit down with `/join`.")
    if last is None and len(turn.story.rounds) >= limits.ROUNDS:
        raise RuleError(f"{limits.ROUNDS} rounds are open. End one with `/round end:True`.")
    staying = (
        [foe.id for foe in turn.table.foes_in(last) if foe.on_stage(actor.room)] if last else []
    )
    others: list[Mapping[int, Ask]] = []
    if last and not attack:
        attack, others = _repeated(turn.table, last, party, staying)
    if last:
        _close(turn, last)
    habits = {part.who: part.habit for part in last.parts} if last else {}
    parts = tuple(Part(turn.in_play(who).id, habit=habits.get(who)) for who in party)
    for id in foes:
        stage.take_stage(turn, id)
    number, foes = last.number + 1 if last else 1, tuple(dict.fromkeys((*foes, *staying)))
    turn.put_round(
        Round(turn.id, number, actor.person, actor.scene, actor.room, parts, foes, everyone)
    )
    names = tuple(turn.reveal(id).seen_as(actor.room) for id in foes)
    turn.events.append(RoundOpened(number, names))
    if attack:  # the attack on all is the one call that has the round's own id
        testing.call(turn, attack)
    for asks in others:
        testing.call(turn, asks, id=turn.number())


def _again(ask: Ask, doom: int = 0) -> Ask:
    """Return an Ask to repeat, without the Risk that Doom bought or a name that may be secret."""
    opponent = ask.opponent
    if opponent and opponent.antagonist:
        opponent = replace(opponent, name="")
    return replace(ask, risk=ask.risk - doom, opponent=opponent)


def _repeated(
    table: Table, last: Round, party: Sequence[int], foes: Sequence[int]
) -> tuple[Mapping[int, Ask], list[Mapping[int, Ask]]]:
    """Return the attacks to repeat: the round's attack on all, and those called besides.

    The attack on all takes in whoever has arrived or was excused, unless it was called off.
    """
    calls = [c for c in table.calls if c.round == last.id and c.tests[0].ask.antagonist in foes]
    on_all: Mapping[int, Ask] = {}
    others: list[Mapping[int, Ask]] = []
    for call in calls:
        asks = {test.who: _again(test.ask, test.tally.doom) for test in call.tests}
        standing = [test.who for test in call.tests if test.stage is not Stage.VOID]
        if call.id != last.id:
            others.append({who: asks[who] for who in party if who in standing})
        elif standing or len(call.tests) == len(calls) == 1:
            on_all = {who: asks.get(who, asks[call.tests[0].who]) for who in party}
    return on_all, list(filter(None, others))


def _close(turn: Turn, round: Round) -> None:
    """Remove a round. Undrawn attacks lapse, and its other unfinished calls go on as plain ones."""
    for test in turn.table.defences(round):
        if test.stage is Stage.CALLED and test.ask.antagonist:
            testing.void(turn, test)
    calls = []
    for call in turn.story.calls:
        if call.round == round.id and call.out:
            call = replace(call, round=0)
        calls.append(call)
    rounds = tuple(each for each in turn.story.rounds if each.id != round.id)
    turn.story = replace(turn.story, calls=tuple(calls), rounds=rounds)


def excuse(turn: Turn, who: int) -> None:
    """Take a protagonist out of the rounds that still wait for them."""
    for round in turn.table.rounds:
        if who in legal.to_move(turn.table, round):
            for test in legal.to_defend(turn.table, round):
                if test.who == who:
                    testing.void(turn, test)
            turn.put_round(replace(round, parts=tuple(p for p in round.parts if p.who != who)))


def end(turn: Turn) -> None:
    turn.require_narrator()
    round = turn.table.round_at(turn.actor.scene)
    if round is None:
        raise RuleError("No round is open here. `/round` opens one.")
    _close(turn, round)
    turn.events.append(FightEnded(round.number, bool(round.foes or turn.table.defences(round))))


def to_act(table: Table, id: int, who: int) -> Part:
    """Return a protagonist's part, or refuse if they have acted, so a second press does nothing."""
    part = current(table, id).part(who) or Part(who)
    if part.acted:
        raise RuleError(
            "{} has had a turn in this round, so nothing changed. `/test` draws another hand.",
            table.protagonist(who).name,
        )
    return part


def pass_turn(turn: Turn, id: int, who: int) -> None:
    turn.act_for(who)
    part = to_act(turn.table, id, who)
    turn.put_round(current(turn.table, id).with_part(replace(part, passed=True)))
    turn.events.append(Passed(who))


def _repeatable(table: Table, id: int, who: int) -> Habit | None:
    """Return a protagonist's last action in this fight, unless its target has since left."""
    habit, foes = to_act(table, id, who).habit, table.foes_in(current(table, id))
    return habit if habit and habit.ask.antagonist in (None, *(foe.id for foe in foes)) else None


def can_repeat(table: Table, id: int, who: int) -> bool:
    return _repeatable(table, id, who) is not None


def repeat(turn: Turn, id: int, who: int) -> None:
    turn.act_for(who)
    habit = _repeatable(turn.table, id, who)
    if habit is None:
        raise RuleError("There is no earlier action to repeat. Press **Act**.")
    testing.test(turn, who, _again(habit.ask), habit.decided)


def defend(turn: Turn, id: int, who: int, decided: Play | None = None) -> None:
    """Draw for the oldest of the round's calls on a protagonist."""
    protagonist = turn.act_for(who)
    for test in legal.to_defend(turn.table, current(turn.table, id)):
        if test.who == who:
            testing.draw(turn, who, test.id, decided)
            return
    raise RuleError("{} has no attack to defend against, so nothing changed.", protagonist.name)
