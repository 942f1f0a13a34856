"""The pools after any action, worked out from the log. They are the whole table's to know."""

from dataclasses import dataclass
from typing import assert_never

from bot.rules import events as e
from bot.rules.events import Pile


@dataclass(frozen=True)
class Pools:
    pool: int = 0
    doom: int = 0


def after(pools: Pools | None, events: e.Events) -> Pools | None:
    """Return the pools after these events, or None between stories. Leave out undone actions."""
    for event in events:
        if isinstance(event, e.StoryStarted):
            pools = Pools()
        if pools is None or isinstance(event, e.StoryEnded):
            pools = None
        else:
            pool, doom = _change(event)
            pools = Pools(pools.pool + pool, pools.doom + doom)
    return pools


def _change(event: e.Event) -> tuple[int, int]:
    """Return what an event adds to the pool, and to Doom."""
    match event:
        case e.StoryStarted() | e.Joined():
            return 3 * event.dealt, event.dealt
        case e.Left():
            return event.returned, 0
        case e.Earned():
            return -event.taken, 0
        case e.FortuneSpent():
            return event.fresh - event.forfeit, event.held + event.forfeit
        case e.DoomSpent(amount=amount) | e.DoomFell(returned=amount):
            return amount, -amount
        case e.TokensMoved(source, target, amount):
            pool, doom = (amount * ((target is pile) - (source is pile)) for pile in Pile)
            return pool, doom
        case (
            e.StoryEnded() | e.NarratorChanged() | e.SettingsChanged() | e.Linked()
            | e.SheetChanged() | e.Prepared() | e.ConditionChanged() | e.Drew() | e.Tested()
            | e.Answered() | e.AntagonistTested() | e.GritSpent() | e.Undone()
            | e.SecretlyTested() | e.Revealed() | e.Entered() | e.Exited() | e.StoodIn()
            | e.CallFinished() | e.RoundOpened() | e.Passed() | e.RoundFinished()
            | e.FightEnded() | e.TrackChanged() | e.GritRestored() | e.PlayerChanged()
            | e.MarkedAway() | e.Numbered() | e.FollowedOrders()
        ):  # fmt: skip
            return 0, 0
        case _:
            assert_never(event)
