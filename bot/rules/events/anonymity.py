"""What is left of each event once a person is erased."""

from dataclasses import replace
from typing import assert_never

from bot.rules.events import kinds as e
from bot.rules.sheets import Sheet

__all__ = ["anonymous"]


def anonymous(event: e.Event, person: str, theirs: set[int]) -> e.Event:
    """Return the event with no trace of a person, nor of any words about their protagonists."""
    match event:
        case e.NarratorChanged() | e.PlayerChanged():
            return replace(event, person="") if event.person == person else event
        case e.Joined():
            return replace(event, sheet=Sheet("")) if event.who in theirs else event
        case e.SheetChanged():
            blank = replace(event, before=Sheet(""), after=Sheet(""))
            return blank if event.who in theirs else event
        case e.FortuneSpent() | e.ConditionChanged():
            return replace(event, name="") if event.who in theirs else event
        case e.Tested(test) | e.SecretlyTested(test):
            opponent = test.ask.opponent
            if opponent and opponent.antagonist is None:
                opponent = replace(opponent, name="")
            ask = replace(test.ask, skill="", opponent=opponent)
            called_for = test.called_for and replace(test.called_for, skill="")
            nameless = replace(test, ask=ask, called_for=called_for).announce(test.announced)
            return replace(event, test=nameless) if test.who in theirs else event
        case (
            e.StoryStarted() | e.StoryEnded() | e.SettingsChanged() | e.Linked() | e.Left()
            | e.Prepared() | e.Drew() | e.Answered() | e.AntagonistTested() | e.Earned()
            | e.DoomSpent() | e.GritSpent() | e.TokensMoved() | e.DoomFell() | e.Undone()
            | e.Revealed() | e.Entered() | e.Exited() | e.StoodIn() | e.CallFinished()
            | e.RoundOpened() | e.Passed() | e.RoundFinished() | e.FightEnded()
            | e.TrackChanged() | e.GritRestored() | e.MarkedAway() | e.Numbered()
            | e.FollowedOrders()
        ):  # fmt: skip
            return event
        case _:
            assert_never(event)
