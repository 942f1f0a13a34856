"""Keeping calls and rounds in step with their tests and spends, so that play always moves on."""

from collections import defaultdict
from dataclasses import replace

from bot.rules import duties, limits
from bot.rules import events as e
from bot.rules.events import CallFinished, Event, Purpose, RoundFinished
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Call, Round, Spend
from bot.rules.table import Story, Table


def update_copies(story: Story, test: Test) -> Story:
    """Return the story with this test in place of the older copy in its call or its round."""
    if not story.calls and not story.rounds:
        return story

    def newest(tests: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(test if other.key == test.key else other for other in tests)

    calls = (
        replace(call, tests=newest(call.tests)) if call.id == test.id else call
        for call in story.calls
    )
    rounds = (
        replace(
            round,
            parts=tuple(replace(part, actions=newest(part.actions)) for part in round.parts),
            carried=newest(round.carried),
        )
        for round in story.rounds
    )
    return replace(story, calls=tuple(calls), rounds=tuple(rounds))


def reopen_call(story: Story, call: int, round: int) -> Story:
    """Return the story with a call and its round unfinished again."""
    calls = (replace(other, finished=0) if other.id == call else other for other in story.calls)
    rounds = (replace(other, finished=0) if other.id == round else other for other in story.rounds)
    return replace(story, calls=tuple(calls), rounds=tuple(rounds))


def prune_finished_calls(table: Table) -> Table:
    """Return the table without the calls that can no longer change, so that it does not grow."""
    if not table.story or not table.calls:
        return table
    needed = {test.id for test in table.tests} | {round.id for round in table.rounds}
    shown = {call.id for call in table.calls if call.unread}
    for round in table.rounds:
        shown |= _on_board(table, round)
    needed.update(sorted(shown - needed)[-limits.FINISHED_CALLS :])
    calls = (call for call in table.calls if call.id in needed)
    return replace(table, story=replace(table.story, calls=tuple(calls)))


def _on_board(table: Table, round: Round) -> set[int]:
    """Return the calls that a board shows: each protagonist's latest attacks, and latest others."""
    latest: dict[tuple[int, bool], list[int]] = defaultdict(list)
    for test in table.defences(round):
        latest[test.who, test.ask.opponent is None].append(test.id)
    return {id for ids in latest.values() for id in ids[-limits.PENDING :]}


def mark_calls_read(table: Table, person: str) -> Table:
    """Return the table with this person's finished calls marked as read, since they have acted."""
    read = {
        call.id for call in table.calls if call.unread and person in table.reports_to(call.caller)
    }
    if not table.story or not read:
        return table
    calls = (replace(call, unread=False) if call.id in read else call for call in table.calls)
    return replace(table, story=replace(table.story, calls=tuple(calls)))


def mark_finished(table: Table, actor: str, action: int) -> tuple[Table, list[Event]]:
    """Mark the calls and rounds that an action has finished. Return the table, and the events."""
    table = mark_calls_read(table, actor)
    if not table.story or not (table.calls or table.rounds):
        return table, []
    events: list[Event] = []

    def settle_call(call: Call) -> Call:
        if call.finished or call.out:
            return call
        theirs = actor in table.reports_to(call.caller)
        withdrawn = theirs and all(test.stage is Stage.VOID for test in call.tests)
        if not call.round and not withdrawn:
            events.append(CallFinished(call.id, call.room))
        return replace(call, finished=action, unread=not call.round and not theirs)

    def settle_round(round: Round) -> Round:
        if round.finished or duties.in_round(table, round):
            return round
        events.append(RoundFinished(round.id, round.number, round.room))
        return replace(round, finished=action)

    calls, rounds = tuple(map(settle_call, table.calls)), tuple(map(settle_round, table.rounds))
    return replace(table, story=replace(table.story, calls=calls, rounds=rounds)), events


def record_spends(table: Table, round: Round, action: int, events: e.Events) -> Round:
    """Return the round with what an action in its scene has spent."""
    reduced = next((event.name for event in events if isinstance(event, e.ConditionChanged)), "")
    for event in events:
        match event:
            case e.FortuneSpent():
                paid = event.fresh + event.held + event.borrowed
                round = _by_protagonist(
                    round, event.who, _spend(event, paid, event.name or reduced), action
                )
            case e.GritSpent():
                round = _by_protagonist(
                    round, event.who, _spend(event, event.amount, reduced), action
                )
            case e.DoomSpent():
                spend = _spend(event, event.amount, event.name or reduced)
                round = _by_narrator(table, round, event.who, spend)
    return round


def _spend(event: e.FortuneSpent | e.GritSpent | e.DoomSpent, paid: int, name: str) -> Spend:
    is_one_thing = event.purpose in (Purpose.GIFT, Purpose.FOLLOW_UP)  # whatever it cost
    return Spend(event.purpose.value, name, 1 if is_one_thing else paid)


def _by_protagonist(round: Round, protagonist_id: int, spend: Spend, action: int) -> Round:
    part = round.part(protagonist_id)
    if part is None:
        return round
    part = replace(part, spends=_added(part.spends, spend))
    if spend.purpose == Purpose.FOLLOW_UP:  # so the round waits for them again
        part = replace(part, follow_ups=part.follow_ups + 1, since=action)
        return replace(round.with_part(part), finished=0)
    return round.with_part(part)


def _by_narrator(table: Table, round: Round, who: int | str, spend: Spend) -> Round:
    if isinstance(who, str):  # a number is the protagonist whose Risk was raised
        named = (foe.id for foe in table.foes_in(round) if foe.seen_as(round.room) == who)
        spend = replace(spend, foe=next(named, 0), spender=who)
    return replace(round, spends=_added(round.spends, spend))


def _added(spends: tuple[Spend, ...], new: Spend) -> tuple[Spend, ...]:
    """Return the spends with one more. The same thing bought again is added to the first."""
    amounts = {replace(spend, amount=0): spend.amount for spend in spends}
    thing = replace(new, amount=0)
    amounts[thing] = amounts.get(thing, 0) + new.amount
    merged = tuple(replace(spend, amount=amount) for spend, amount in amounts.items())
    return merged[-limits.ROUND_SPENDS :]
