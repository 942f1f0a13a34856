"""Who may learn of each event."""

from typing import assert_never

from bot.rules.events import kinds as e

__all__ = ["audience", "has_secret_test", "is_secret"]


def audience(event: e.Event, room: str) -> str | None:
    """Return the room whose players may see an event of an action made in `room`.

    The open is "", which everyone sees. With None, only narrators do.
    """
    match event:
        case e.Prepared() | e.Numbered():
            return None
        case e.SecretlyTested():
            return room if event.revealed else None
        case e.AntagonistTested():
            return None if event.secret else room
        case e.Undone():
            return None if event.secret else event.room
        case e.Tested():
            return event.test.room
        case e.CallFinished() | e.RoundFinished():
            return event.room
        case (
            e.StoryStarted() | e.StoryEnded() | e.NarratorChanged() | e.SettingsChanged()
            | e.Linked() | e.Joined() | e.Left() | e.PlayerChanged() | e.MarkedAway()
            | e.GritRestored() | e.DoomFell()
        ):  # fmt: skip
            return ""
        case (
            e.SheetChanged() | e.ConditionChanged() | e.Drew() | e.Answered() | e.Earned()
            | e.FortuneSpent() | e.DoomSpent() | e.GritSpent() | e.TokensMoved() | e.Revealed()
            | e.Entered() | e.Exited() | e.StoodIn() | e.RoundOpened() | e.Passed()
            | e.FightEnded() | e.TrackChanged() | e.FollowedOrders()
        ):  # fmt: skip
            return room
        case _:
            assert_never(event)


def is_secret(events: e.Events) -> bool:
    """Return whether no player may learn that the action happened."""
    return all(audience(event, "") is None for event in events)


def has_secret_test(events: e.Events) -> bool:
    tests = e.SecretlyTested | e.AntagonistTested
    return is_secret(events) and any(isinstance(event, tests) for event in events)
