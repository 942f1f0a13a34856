"""The pools after any action, worked out from the log. They are the whole table's to know."""

from dataclasses import dataclass

from bot.rules import events as e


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
            pool, doom = event.pools_change
            pools = Pools(pools.pool + pool, pools.doom + doom)
    return pools
