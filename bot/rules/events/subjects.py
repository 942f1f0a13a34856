"""Whom each event is about."""

from dataclasses import dataclass
from typing import assert_never

from bot.rules.events import kinds as e
from bot.rules.hands import Test

__all__ = ["Subjects", "people_in", "protagonists_in", "subjects_of", "tests_in"]


@dataclass(frozen=True)
class Subjects:
    protagonists: tuple[int, ...] = ()
    antagonists: tuple[str, ...] = ()  # by the names that they were shown by
    people: tuple[str, ...] = ()


def _either(*named: object) -> Subjects:
    protagonists = tuple(who for who in named if isinstance(who, int))
    return Subjects(protagonists, tuple(who for who in named if who and type(who) is str))


def subjects_of(event: e.Event) -> Subjects:
    match event:
        case e.NarratorChanged():
            return Subjects(people=(event.person,))
        case e.PlayerChanged():
            return Subjects((event.who,), people=(event.person,))
        case e.Tested(test) | e.SecretlyTested(test):
            filed = test.ask.opponent if test.ask.antagonist else None
            return _either(test.who, filed and filed.name)
        case e.TokensMoved():
            return _either(event.source, event.target)
        case e.Entered(names) | e.Exited(names) | e.RoundOpened(foes=names):
            return Subjects(antagonists=names)
        case e.Prepared():
            return Subjects(antagonists=(event.name,))
        case (
            e.Joined() | e.Left() | e.SheetChanged() | e.ConditionChanged() | e.Drew()
            | e.Answered() | e.Earned() | e.FortuneSpent() | e.DoomSpent() | e.GritSpent()
            | e.StoodIn() | e.Passed() | e.GritRestored() | e.MarkedAway() | e.AntagonistTested()
            | e.FollowedOrders()
        ):  # fmt: skip
            return _either(event.who)
        case (
            e.StoryStarted() | e.StoryEnded() | e.SettingsChanged() | e.Linked() | e.DoomFell()
            | e.Undone() | e.Revealed() | e.CallFinished() | e.RoundFinished() | e.FightEnded()
            | e.TrackChanged() | e.Numbered()
        ):  # fmt: skip
            return Subjects()
        case _:
            assert_never(event)


def protagonists_in(events: e.Events) -> list[int]:
    return list(dict.fromkeys(who for event in events for who in subjects_of(event).protagonists))


def people_in(events: e.Events) -> set[str]:
    return {person for event in events for person in subjects_of(event).people if person}


def tests_in(events: e.Events) -> list[Test]:
    return [event.test for event in events if isinstance(event, e.Tested)]
