"""The record of play: an entry for each action, and the pools as the log has them."""

from dataclasses import dataclass
from typing import Annotated

from bot.rules import events as e
from bot.rules import limits
from bot.rules.events import Events
from bot.rules.limits import AtMost


@dataclass(frozen=True)
class Entry:
    """One action: who, where and when, and what came of it."""

    id: int
    actor: str
    guild: str
    channel: str  # empty in a view, if the action was in a room that the viewer is not in
    message: str
    time: Annotated[int, AtMost(2**62)]
    note: Annotated[str, AtMost(limits.NOTE)]
    undone: bool
    events: Annotated[Events, AtMost(limits.EVENTS)]
    room: str | None = None  # None if made in format 1, which did not record it
    report: str = ""  # the message that told a narrator of the call or round that it finished
    note_at: str = ""  # where an import has moved its note to

    @property
    def link(self) -> str:
        return link_to(self.guild, self.channel, self.message)


def link_to(*ids: str | int) -> str:
    """Return the address of a server's channel, or of a message in it."""
    return "https://discord.com/channels/" + "/".join(str(id) for id in ids if id)


@dataclass(frozen=True)
class Pools:
    pool: int = 0
    doom: int = 0


def pools_after(pools: Pools | None, events: e.Events) -> Pools | None:
    """Return the pools after these events, or None between stories. Leave out undone actions."""
    for event in events:
        if isinstance(event, e.StoryStarted):
            pools = Pools()
        if pools is None or isinstance(event, e.StoryEnded):
            pools = None
        else:
            pool, doom = event.pools_change
            pools = Pools(pools.pool + pool, pools.doom + doom)
    return pools
