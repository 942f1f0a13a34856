"""Rounds, which count who has acted and who has defended, and a narrator's tracks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.rules import legal, limits
from bot.rules.errors import RuleError
from bot.rules.events import FightEnded, Passed, RoundOpened, TrackChanged
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.moves import stage, testing
from bot.rules.names import check_new, fold
from bot.rules.scenes import Call, LastAction, Part, Round, Track
from bot.rules.table import Table
from bot.rules.turn import Turn


def current(table: Table, id: int) -> Round:
    """Return the round that a button names, or refuse if it is over."""
    if round := table.round(id):
        return round
    raise RuleError("That round is over, so nothing changed. `/status` has the latest buttons.")


@dataclass(frozen=True)
class Attack:
    """One foe's attack: the defence that each of its targets is to draw."""

    asks: Mapping[int, Ask]
    everyone: bool = False  # when it is repeated, it takes in whoever has arrived

    @property
    def foe(self) -> int | None:
        return next(iter(self.asks.values())).antagonist


def begin(
    turn: Turn,
    party: Sequence[int],
    foes: Sequence[int] = (),
    attack: Mapping[int, Ask] | None = None,
    *,
    everyone: bool = True,
    attacks: Sequence[Attack] | None = None,
    absent: Sequence[int] = (),
) -> None:
    """Open the scene's next round, with `attacks`, an `attack` on all, or else the last ones.

    The `absent` are left out of it, and are remembered for the round after.
    """
    turn.require_narrator()
    actor, last = turn.actor, turn.table.round_at(turn.actor.scene)
    if not party:
        raise RuleError("Nobody is here for a round. Players sit down with `/join`.")
    if last is None and len(turn.story.rounds) >= limits.ROUNDS:
        raise RuleError(f"{limits.ROUNDS} rounds are open. End one with `/round end:True`.")
    planned = repeated(turn.table, last, party, actor.room) if last else []
    if attack:
        attacks = [Attack(attack, everyone=True)]
    elif attacks is None:
        attacks = planned
    named, staying = foes, _staying(turn.table, last, actor.room) if last else []
    foes = tuple(dict.fromkeys((*named, *staying)))
    parts = tuple(_new_part(last, turn.in_play(who).id) for who in party)
    number, gone = (last.number + 1, last.gone) if last else (1, ())
    if last:
        _close(turn, last)
    opened = Round(turn.id, number, actor.person, actor.scene, actor.room, parts, foes, everyone)
    turn.put_round(replace(opened, gone=gone, absent=tuple(absent)))
    for id in named:
        stage.take_stage(turn, id)
    for id in foes:
        stage.show_rank(turn, id)
    turn.events.append(
        RoundOpened(number, tuple(turn.reveal(id).seen_as(actor.room) for id in foes))
    )
    for place, each in enumerate(attacks):
        # Only an attack on all has the round's own id, which is how format 2 told it apart.
        id = turn.id if each.everyone and not place else turn.number()
        first = next(iter(each.asks.values()))
        asks = {**each.asks, **dict.fromkeys(absent if each.everyone else (), first)}
        # Only a name that is new to this foe's attacks brings someone into the round.
        old = {who for was in planned if was.foe == each.foe for who in was.asks}
        out = [who for who in asks if who not in party and (each.everyone or who in old)]
        testing.call(turn, asks, id=id, everyone=each.everyone, absent=out)


def _new_part(last: Round | None, who: int) -> Part:
    was = last.part(who) if last else None
    return Part(who, habit=was.habit, defends=was.defends) if was else Part(who)


def _staying(table: Table, last: Round, room: str) -> list[int]:
    return [foe.id for foe in table.foes_in(last) if foe.on_stage(room)]


def _again(ask: Ask, doom: int = 0) -> Ask:
    """Return an Ask to repeat, without the Risk that Doom bought or a name that may be secret."""
    opponent = ask.opponent
    if opponent and opponent.antagonist:
        opponent = replace(opponent, name="")
    return replace(ask, risk=ask.risk - doom, opponent=opponent)


def repeated(table: Table, last: Round, party: Sequence[int], room: str = "") -> list[Attack]:
    """Return the attacks that the foes still there would make again after a round.

    An attack on all is on the `party`. One on names keeps them, in the party or not, however it
    ended: only the narrator's next plan changes it.
    """
    foes, seated = _staying(table, last, room), [each.id for each in table.seated]
    calls = [c for c in table.calls if c.round == last.id and c.tests[0].ask.antagonist in foes]
    attacks, counts = [], Counter[int]()
    for call in calls:
        standing = [test for test in call.tests if not _was_called_anew(test, calls)]
        asks = {test.who: _again(test.as_called, test.tally.doom) for test in standing}
        on_all = call.everyone or call.id == last.id
        targets = party if on_all and asks else [who for who in asks if who in seated]
        targets = [who for who in targets if counts[who] < limits.PENDING]
        counts.update(targets)
        if targets:
            first = asks[standing[0].who]
            attacks.append(Attack({who: asks.get(who, first) for who in targets}, on_all))
    return attacks


def _was_called_anew(test: Test, calls: Sequence[Call]) -> bool:
    """Return whether an attack was cancelled, and its foe then attacked that target again."""
    if test.stage is not Stage.VOID or test.lapsed:
        return False
    later = (each for call in calls if call.id > test.revision for each in call.tests)
    return any((t.who, t.ask.antagonist) == (test.who, test.ask.antagonist) for t in later)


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
        excuse_from(turn, round, who)


def excuse_from(turn: Turn, round: Round, who: int) -> None:
    if who in legal.to_move(turn.table, round):
        for test in legal.to_defend(turn.table, round):
            if test.who == who:
                testing.lapse(turn, test)
        turn.put_round(_without_waiting_for(turn.table, round, who))


def _without_waiting_for(table: Table, round: Round, who: int) -> Round:
    """One who has results in it stays, as having passed, so that its summary tells of them."""
    part, drawn = round.part(who), [t for t in table.tests_in(round) if t.who == who and t.hand]
    if part and drawn and who not in legal.holding(table):
        return round.with_part(replace(part, passed=part.passed or not part.had_turn, follow_ups=0))
    parts = tuple(each for each in round.parts if each.who != who)
    return replace(round, parts=parts, absent=tuple(dict.fromkeys((*round.absent, who))))


def end(turn: Turn) -> None:
    turn.require_narrator()
    round = turn.table.round_at(turn.actor.scene)
    if round is None:
        raise RuleError("No round is open here. `/round` opens one.")
    turn.events.append(FightEnded(round.number, turn.table.is_fight(round)))
    _close(turn, round)
    for foe in turn.table.foes_in(round):  # they stay where they fought
        seen = (replace(s, scene=round.scene) if s.room == round.room else s for s in foe.seen)
        turn.put_character(replace(foe, seen=tuple(seen)))


def to_act(table: Table, id: int, who: int) -> Part:
    """Return a protagonist's part, or refuse if they have acted, so a second press does nothing."""
    part = current(table, id).part(who) or Part(who)
    if part.acted:
        raise RuleError(
            "{} has had a turn in this round, so nothing changed. **Spend** buys a follow-up.",
            table.protagonist(who).name,
        )
    return part


def pass_turn(turn: Turn, id: int, who: int) -> None:
    turn.act_for(who)
    round, part = current(turn.table, id), to_act(turn.table, id, who)
    turn.put_round(round.with_part(replace(part, passed=True, follow_ups=0)))
    turn.events.append(Passed(who))
    if not round.part(who):  # so this rejoins it
        testing.renew_attacks(turn, id, who)


def can_repeat(table: Table, id: int, who: int) -> bool:
    to_act(table, id, who)  # refuses if they have acted
    return who in legal.to_repeat(table, current(table, id))


def _habit(turn: Turn, id: int, who: int) -> LastAction:
    turn.act_for(who)
    habit = to_act(turn.table, id, who).habit
    if habit is None or not can_repeat(turn.table, id, who):
        raise RuleError("There is no earlier action to repeat. Press **Act**.")
    return habit


def repeat_turn(turn: Turn, id: int, who: int) -> None:
    """Make the last action again without its `extra`, and defend if they last did so at once."""
    habit = _habit(turn, id, who)
    if not habit.decided:  # a hand that stays open comes last, since no other can follow it
        _defend_as_before(turn, id, who)
    if not turn.doom_fell:
        testing.test(turn, who, replace(_again(habit.ask), extra=0), habit.decided)
    if habit.decided:
        _defend_as_before(turn, id, who)


def repeat_at_once(turn: Turn, id: int, who: int) -> None:
    """Make the last action again without its `extra`, and play it, spending nothing."""
    habit = _habit(turn, id, who)
    testing.test(turn, who, replace(_again(habit.ask), extra=0), Play.KEEP_FORTUNE)


def _defend_as_before(turn: Turn, id: int, who: int) -> None:
    """It stops at a fall of Doom, since there can be only one in an action.

    An attack that leaves the Quality open is left for the player to choose.
    """
    round = current(turn.table, id)
    decided = (round.part(who) or Part(who)).defends
    for test in legal.attacks(turn.table, round):
        if decided and test.who == who and test.ask.suit and not turn.doom_fell:
            testing.draw(turn, who, test.id, decided)


def next_defence(table: Table, id: int, who: int) -> Test:
    """Return the oldest attack on a protagonist, or else the round's oldest call on them."""
    round = current(table, id)
    for test in (*legal.attacks(table, round), *legal.to_defend(table, round)):
        if test.who == who:
            return test
    name = table.protagonist(who).name
    raise RuleError("{} has no attack to defend against, so nothing changed.", name)


def defend(turn: Turn, id: int, who: int, decided: Play | None = None) -> None:
    turn.act_for(who)
    testing.draw(turn, who, next_defence(turn.table, id, who).id, decided)


def _find_track(turn: Turn, name: str) -> Track | None:
    here = turn.table.tracks_within_reach(turn.actor.scene, turn.actor.room)
    return next((track for track in here if fold(track.name) == fold(name)), None)


def advance_track(turn: Turn, name: str, add: int = 0, of: int | None = None) -> None:
    """Make a track or change it. It may run past its end: the narrator says what that means."""
    turn.require_narrator()
    tracks, old = turn.story.tracks, _find_track(turn, name)
    if old is None and len(tracks) >= limits.TRACKS:
        raise RuleError(f"A story keeps {limits.TRACKS} tracks. Remove one first.")
    taken = (
        each.name for each in turn.table.tracks_within_reach(turn.actor.scene, turn.actor.room)
    )
    before = old or Track(check_new(name, taken, "tracks"), room=turn.actor.room)
    count = limits.TRACK.clamp(before.count + limits.TRACK_STEP.check(add))
    track = replace(before, count=count, of=before.of if of is None else limits.TRACK.check(of))
    track = replace(track, scene=turn.actor.scene)
    if track == old:
        raise RuleError(f"{{}} stays at {count}. Give `add` to move it.", track.name)
    tracks = tuple(track if each is old else each for each in tracks) if old else (*tracks, track)
    turn.story = replace(turn.story, tracks=tracks)
    turn.events.append(TrackChanged(track.name, before.count, count, track.of, removed=False))


def remove_track(turn: Turn, name: str) -> None:
    turn.require_narrator()
    old = _find_track(turn, name)
    if old is None:
        raise RuleError("There is no track called “{}” here. `/status` lists them.", name)
    turn.story = replace(turn.story, tracks=tuple(t for t in turn.story.tracks if t is not old))
    turn.events.append(TrackChanged(old.name, old.count, old.count, old.of, removed=True))
