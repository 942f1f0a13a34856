"""Rounds, which count who has acted and who has defended, and a narrator's tracks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.rules import duties, legal, limits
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
    parts = tuple(_new_part(last, turn.in_play(protagonist_id).id) for protagonist_id in party)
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
        old = {
            protagonist_id for was in planned if was.foe == each.foe for protagonist_id in was.asks
        }
        out = [
            protagonist_id
            for protagonist_id in asks
            if protagonist_id not in party and (each.everyone or protagonist_id in old)
        ]
        testing.call(turn, asks, id=id, everyone=each.everyone, absent=out)


def _new_part(last: Round | None, protagonist_id: int) -> Part:
    was = last.part(protagonist_id) if last else None
    return (
        Part(protagonist_id, habit=was.habit, defends=was.defends) if was else Part(protagonist_id)
    )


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
    foes, seated = _staying(table, last, room), [protagonist.id for protagonist in table.seated]
    calls = [
        call
        for call in table.calls
        if call.round == last.id and call.tests[0].ask.antagonist in foes
    ]
    attacks, counts = [], Counter[int]()
    for call in calls:
        standing = [test for test in call.tests if not _was_called_anew(test, calls)]
        asks = {test.who: _again(test.as_called, test.tally.doom) for test in standing}
        on_all = call.everyone or call.id == last.id
        targets = (
            party
            if on_all and asks
            else [protagonist_id for protagonist_id in asks if protagonist_id in seated]
        )
        targets = [
            protagonist_id for protagonist_id in targets if counts[protagonist_id] < limits.PENDING
        ]
        counts.update(targets)
        if targets:
            first = asks[standing[0].who]
            attacks.append(
                Attack(
                    {protagonist_id: asks.get(protagonist_id, first) for protagonist_id in targets},
                    on_all,
                )
            )
    return attacks


def _was_called_anew(test: Test, calls: Sequence[Call]) -> bool:
    """Return whether an attack was cancelled, and its foe then attacked that target again."""
    if test.stage is not Stage.VOID or test.lapsed:
        return False
    later = (other for call in calls if call.id > test.revision for other in call.tests)
    return any(
        (other.who, other.ask.antagonist) == (test.who, test.ask.antagonist) for other in later
    )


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
    rounds = tuple(other for other in turn.story.rounds if other.id != round.id)
    turn.story = replace(turn.story, calls=tuple(calls), rounds=rounds)


def excuse(turn: Turn, protagonist_id: int) -> None:
    """Take a protagonist out of the rounds that still wait for them."""
    for round in turn.table.rounds:
        excuse_from(turn, round, protagonist_id)


def excuse_from(turn: Turn, round: Round, protagonist_id: int) -> None:
    if protagonist_id in duties.out_in(turn.table, round):
        for test in legal.to_defend(turn.table, round):
            if test.who == protagonist_id:
                testing.lapse(turn, test)
        turn.put_round(_without_waiting_for(turn.table, round, protagonist_id))


def _without_waiting_for(table: Table, round: Round, protagonist_id: int) -> Round:
    """One who has results in it stays, as having passed, so that its summary tells of them."""
    part, drawn = (
        round.part(protagonist_id),
        [test for test in table.tests_in(round) if test.who == protagonist_id and test.hand],
    )
    if part and drawn and not table.holds_a_hand(protagonist_id):
        return round.with_part(replace(part, passed=part.passed or not part.had_turn, follow_ups=0))
    parts = tuple(part for part in round.parts if part.who != protagonist_id)
    return replace(round, parts=parts, absent=tuple(dict.fromkeys((*round.absent, protagonist_id))))


def end(turn: Turn) -> None:
    turn.require_narrator()
    round = turn.table.round_at(turn.actor.scene)
    if round is None:
        raise RuleError("No round is open here. `/round` opens one.")
    turn.events.append(FightEnded(round.number, turn.table.is_fight(round)))
    _close(turn, round)
    for foe in turn.table.foes_in(round):  # they stay where they fought
        seen = (
            replace(sighting, scene=round.scene) if sighting.room == round.room else sighting
            for sighting in foe.seen
        )
        turn.put_character(replace(foe, seen=tuple(seen)))


def to_act(table: Table, id: int, protagonist_id: int) -> Part:
    """Return a protagonist's part, or refuse if they have acted, so a second press does nothing."""
    part = current(table, id).part(protagonist_id) or Part(protagonist_id)
    if part.acted:
        raise RuleError(
            "{} has had a turn in this round, so nothing changed. **Spend** buys a follow-up.",
            table.protagonist(protagonist_id).name,
        )
    return part


def pass_turn(turn: Turn, id: int, protagonist_id: int) -> None:
    turn.act_for(protagonist_id)
    round, part = current(turn.table, id), to_act(turn.table, id, protagonist_id)
    turn.put_round(round.with_part(replace(part, passed=True, follow_ups=0)))
    turn.events.append(Passed(protagonist_id))
    if not round.part(protagonist_id):  # so this rejoins it
        testing.renew_attacks(turn, id, protagonist_id)


def can_repeat(table: Table, id: int, protagonist_id: int) -> bool:
    to_act(table, id, protagonist_id)  # refuses if they have acted
    owed = duties.in_round(table, current(table, id))
    return any(duty.repeatable for duty in owed if duty.who == protagonist_id)


def _habit(turn: Turn, id: int, protagonist_id: int) -> LastAction:
    turn.act_for(protagonist_id)
    last_action = to_act(turn.table, id, protagonist_id).habit
    if last_action is None or not can_repeat(turn.table, id, protagonist_id):
        raise RuleError("There is no earlier action to repeat. Press **Act**.")
    return last_action


def repeat_turn(turn: Turn, id: int, protagonist_id: int) -> None:
    """Make the last action again without its `extra`, and defend if they last did so at once."""
    last_action = _habit(turn, id, protagonist_id)
    if not last_action.decided:  # a hand that stays open comes last, since no other can follow it
        _defend_as_before(turn, id, protagonist_id)
    if not turn.doom_fell:
        testing.test(
            turn, protagonist_id, replace(_again(last_action.ask), extra=0), last_action.decided
        )
    if last_action.decided:
        _defend_as_before(turn, id, protagonist_id)


def repeat_at_once(turn: Turn, id: int, protagonist_id: int) -> None:
    """Make the last action again without its `extra`, and play it, spending nothing."""
    last_action = _habit(turn, id, protagonist_id)
    testing.test(turn, protagonist_id, replace(_again(last_action.ask), extra=0), Play.KEEP_FORTUNE)


def _defend_as_before(turn: Turn, id: int, protagonist_id: int) -> None:
    """It stops at a fall of Doom, since there can be only one in an action.

    An attack that leaves the Quality open is left for the player to choose.
    """
    round = current(turn.table, id)
    decided = (round.part(protagonist_id) or Part(protagonist_id)).defends
    for test in legal.attacks(turn.table, round):
        if decided and test.who == protagonist_id and test.ask.suit and not turn.doom_fell:
            testing.draw(turn, protagonist_id, test.id, decided)


def next_defence(table: Table, id: int, protagonist_id: int) -> Test:
    """Return the oldest attack on a protagonist, or else the round's oldest call on them."""
    round = current(table, id)
    for test in (*legal.attacks(table, round), *legal.to_defend(table, round)):
        if test.who == protagonist_id:
            return test
    name = table.protagonist(protagonist_id).name
    raise RuleError("{} has no attack to defend against, so nothing changed.", name)


def defend(turn: Turn, id: int, protagonist_id: int, decided: Play | None = None) -> None:
    turn.act_for(protagonist_id)
    testing.draw(turn, protagonist_id, next_defence(turn.table, id, protagonist_id).id, decided)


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
        track.name for track in turn.table.tracks_within_reach(turn.actor.scene, turn.actor.room)
    )
    before = old or Track(check_new(name, taken, "tracks"), room=turn.actor.room)
    count = limits.TRACK.clamp(before.count + limits.TRACK_STEP.check(add))
    track = replace(before, count=count, of=before.of if of is None else limits.TRACK.check(of))
    track = replace(track, scene=turn.actor.scene)
    if track == old:
        raise RuleError(f"{{}} stays at {count}. Give `add` to move it.", track.name)
    tracks = (
        tuple(track if other is old else other for other in tracks) if old else (*tracks, track)
    )
    turn.story = replace(turn.story, tracks=tracks)
    turn.events.append(TrackChanged(track.name, before.count, count, track.of, removed=False))


def remove_track(turn: Turn, name: str) -> None:
    turn.require_narrator()
    old = _find_track(turn, name)
    if old is None:
        raise RuleError("There is no track called “{}” here. `/status` lists them.", name)
    turn.story = replace(
        turn.story, tracks=tuple(track for track in turn.story.tracks if track is not old)
    )
    turn.events.append(TrackChanged(old.name, old.count, old.count, old.of, removed=True))
