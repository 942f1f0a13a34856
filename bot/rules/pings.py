"""Who must act next, or must be told, because of an action."""

from typing import assert_never

from bot.rules import events as e
from bot.rules.events import Events, Purpose
from bot.rules.hands import Stage, Test
from bot.rules.table import Table


def newly_awaited(before: Table, after: Table) -> list[Test]:
    known = {(test.key, test.stage) for test in before.awaited}
    return [test for test in after.awaited if (test.key, test.stage) not in known]


def players_of(table: Table, protagonists: list[int]) -> list[str]:
    players = {each.id: each.player for each in table.seated}
    return list(dict.fromkeys(players[who] for who in protagonists if who in players))


def to_ping(before: Table, after: Table, events: Events, actor: str) -> list[str]:
    """Return the people to ping, once each. The actor is already looking, and is left out.

    The report of a finished call or round has its own message, and pings for itself.
    """
    people = [person for test in newly_awaited(before, after) for person in after.waits_on(test)]
    # Not in `_to_tell`, which names protagonists: this ping is for the narrators.
    if any(isinstance(event, e.DoomFell) for event in events):
        people += after.narrators
    told = [who for event in events for who in _to_tell(event, before, after, events)]
    people += players_of(after, told)
    return [person for person in dict.fromkeys(people) if person != actor]


def _to_tell(event: e.Event, before: Table, after: Table, events: Events) -> list[int]:
    """Return the protagonists whose players must hear of one of an action's `events`."""
    match event:
        case e.Answered() | e.PlayerChanged() | e.FollowedOrders():
            return [event.who]
        case e.DoomSpent(purpose=purpose):
            return [test.who for test in e.tests_in(events)] if purpose is Purpose.RISK else []
        case e.ConditionChanged(who):
            return [who] if event.after > event.before and isinstance(who, int) else []
        case e.Tested(test):
            return [test.who] if test.stage is Stage.VOID and not _attacks_lapse(events) else []
        case e.RoundOpened():
            return _in_new_rounds(before, after)
        case (
            e.StoryStarted() | e.StoryEnded() | e.NarratorChanged() | e.SettingsChanged()
            | e.Linked() | e.Joined() | e.Left() | e.SheetChanged() | e.Prepared() | e.Drew()
            | e.AntagonistTested() | e.Earned() | e.FortuneSpent() | e.GritSpent()
            | e.TokensMoved() | e.DoomFell() | e.Undone() | e.SecretlyTested() | e.Revealed()
            | e.Entered() | e.Exited() | e.StoodIn() | e.CallFinished() | e.Passed()
            | e.RoundFinished() | e.FightEnded() | e.TrackChanged() | e.GritRestored()
            | e.MarkedAway() | e.Numbered()
        ):  # fmt: skip
            return []
        case _:
            assert_never(event)


def _attacks_lapse(events: Events) -> bool:
    """An attack that lapses, unlike one that is cancelled, asks nothing of anyone."""
    lapsing = e.RoundOpened | e.FightEnded | e.Exited | e.MarkedAway
    return any(isinstance(event, lapsing) for event in events)


def _in_new_rounds(before: Table, after: Table) -> list[int]:
    opened = (round for round in after.rounds if not before.round(round.id))
    return [part.who for round in opened for part in round.parts]
