"""Rounds, which count who has acted and who has defended, and a narrator's tracks."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.rules import duties, habits, legal, limits
from bot.rules.errors import RuleError, StaleError
from bot.rules.events import FightEnded, Passed, RoundOpened, TrackChanged
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.moves import stage, testing
from bot.rules.names import check_new, fold
from bot.rules.scenes import Call, Part, Round, Track
from bot.rules.table import Table
from bot.rules.turn import Turn


def current(table: Table, id: int) -> Round:
    """Return the round that a button names, or refuse if it is over."""
    if round := table.round(id):
        return round
    raise StaleError("That round is over.")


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
    stopping: Collection[int] = (),
    form_opened: int | None = None,
) -> None:
    """Open the scene's next round, with `attacks`, an `attack` on all, or else the last ones.

    The `absent` are left out of it, and are remembered for the round after. With no foes, the last
    round's calls are made again, but for those `stopping`. `form_opened` is the last action that
    the narrator's form showed.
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
    again = repeated_calls(turn.table, last, party) if last and not foes else {}
    carried = _not_yet_shown(turn.table, last, form_opened) if last else ()
    if last:
        _close(turn, last)
    opened = Round(turn.id, number, actor.person, actor.scene, actor.room, parts, foes, everyone)
    turn.put_round(replace(opened, gone=gone, absent=tuple(absent), carried=carried))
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
    for id, asks in again.items():
        if id not in stopping:
            testing.call(turn, asks, id=turn.number())


def _not_yet_shown(table: Table, last: Round, form_opened: int | None) -> tuple[Test, ...]:
    """Return the opposed hands whose results no Damage line has had."""

    def is_late(test: Test) -> bool:
        if form_opened is None:
            return test.awaited or test in last.carried
        return test.awaited or test.since > form_opened

    hands = (test for test in (*last.carried, *table.tests_in(last)) if test.hand)
    opposed = (test for test in hands if test.ask.opponent and test.stage is not Stage.VOID)
    return tuple(filter(is_late, opposed))[-limits.ROUND_CARRIED :]


def _new_part(last: Round | None, protagonist_id: int) -> Part:
    was = last.part(protagonist_id) if last else None
    return (
        Part(protagonist_id, habit=was.habit, answers=was.answers) if was else Part(protagonist_id)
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


def repeated_calls(table: Table, last: Round, party: Sequence[int]) -> dict[int, dict[int, Ask]]:
    """Return, by their ids, the calls that were a round's actions: one for each of the party.

    One that was made to the whole round replaces those before it, and takes in any newcomer.
    """
    latest: dict[int, Test] = {}
    actions = [test for part in last.parts for test in part.actions]
    for call in (call for call in table.calls if call.round == last.id and call.is_turn):
        standing = [test for test in call.tests if test.stage is not Stage.VOID or test.passed]
        if standing and {test.who for test in call.tests} >= {part.who for part in last.parts}:
            latest = dict.fromkeys(party, standing[0])
        else:
            standing = [test for test in standing if test in actions]
        latest |= {test.who: test for test in standing if test.who in party}
    again: dict[int, dict[int, Ask]] = {}
    for protagonist_id, test in latest.items():
        if len(table.running_story().tests_of(protagonist_id, Stage.CALLED)) < limits.PENDING:
            again.setdefault(test.id, {})[protagonist_id] = _again(test.as_called, test.tally.doom)
    return again


def _was_called_anew(test: Test, calls: Sequence[Call]) -> bool:
    """Return whether an attack was cancelled, and its foe then attacked that target again."""
    if test.stage is not Stage.VOID or test.lapsed:
        return False
    later = (other for call in calls if call.id > test.revision for other in call.tests)
    return any(
        (other.who, other.ask.antagonist) == (test.who, test.ask.antagonist) for other in later
    )


def _close(turn: Turn, round: Round) -> None:
    """Remove a round. Undrawn attacks and turns lapse, and other calls go on as plain ones."""
    turns = {call.id for call in turn.story.calls if call.is_turn}
    for test in legal.to_defend(turn.table, round):
        if test.ask.antagonist or test.id in turns:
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
    for test in turn.table.tests_in(round):  # the narrator has had these results, and is done
        if legal.is_open(turn.table, test):
            testing.close_static(turn, test.who)
    _close(turn, round)
    for protagonist in turn.table.party_of(round):
        turn.put_character(replace(protagonist, damage_settled=turn.id))
    for foe in turn.table.foes_in(round):  # they stay where they fought
        seen = (
            replace(sighting, scene=round.scene) if sighting.room == round.room else sighting
            for sighting in foe.seen
        )
        turn.put_character(replace(foe, seen=tuple(seen), damage_settled=turn.id))


def to_act(table: Table, id: int, protagonist_id: int, revision: int | None = None) -> Part:
    """Return the part of a protagonist who has a turn to take, or refuse.

    `revision` is the round's when a button was made, so that a second press takes no second turn.
    """
    part = current(table, id).part(protagonist_id) or Part(protagonist_id)
    if not part.owes_turn:
        name = table.protagonist(protagonist_id).name
        raise StaleError("{} has had a turn in this round.", name)
    if revision is not None and part.revision > revision:
        raise StaleError("That button is out of date.")
    return part


def pass_turn(turn: Turn, id: int, protagonist_id: int, *, posted: bool = False) -> None:
    """Give up a turn, with any call that it was. With `posted`, a post has stood in for it."""
    turn.act_for(protagonist_id)
    round, part = current(turn.table, id), to_act(turn.table, id, protagonist_id)
    turn.put_round(round.with_part(replace(part, passed=True, posted=posted, follow_ups=0)))
    for test in part.called:
        turn.put_test(replace(test, stage=Stage.VOID, passed=True), show=False)
    turn.events.append(Passed(protagonist_id, posted))
    if not round.part(protagonist_id):  # so this rejoins it
        testing.renew_attacks(turn, id, protagonist_id)


def repeat_action(turn: Turn, id: int, protagonist_id: int, decided: Play | None) -> None:
    """Make the last action again, or answer the call that is this one as they did before."""
    name = turn.act_for(protagonist_id).name
    round, part = current(turn.table, id), to_act(turn.table, id, protagonist_id)
    if part.called:
        testing.draw_as_before(turn, protagonist_id, part.called[0].id, decided)
    elif ask := habits.last_action(turn.table, round, part):
        testing.test(turn, protagonist_id, _again(ask), decided)
    elif part.habit:
        raise StaleError("The target or the skill of {}'s last action is gone.", name)
    else:
        raise StaleError("{} has no earlier action to repeat.", name)


def repeat_turn(turn: Turn, id: int, protagonist_id: int, decided: Play | None) -> None:
    """Repeat the action. One who does not look first also defends, unless they must choose how.

    It stops at a fall of Doom, since there can be only one in an action.
    """
    repeat_action(turn, id, protagonist_id, decided)
    for test in legal.attacks(turn.table, current(turn.table, id)) if decided else ():
        if (
            test.who == protagonist_id
            and habits.usual_answer(turn.table, test)
            and not turn.doom_fell
        ):
            testing.draw_as_before(turn, protagonist_id, test.id, decided)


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
