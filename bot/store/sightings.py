"""Each place that meets an antagonist keeps its sheet. A run of like ones is stored once."""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, pairwise

from bot.rules.sheets import Antagonist, Sheet, Sighting
from bot.rules.table import Table

_AS_ABOVE = Sheet("")  # no real sheet has a blank name


def folded(antagonist: Antagonist) -> Antagonist:
    rest = (
        replace(each, faced=_AS_ABOVE) if each.faced == above.faced else each
        for above, each in pairwise(antagonist.seen)
    )
    return replace(antagonist, seen=(*antagonist.seen[:1], *rest))


def unfolded(antagonist: Antagonist) -> Antagonist:
    def filled(above: Sighting, each: Sighting) -> Sighting:
        return each if each.faced.name else replace(each, faced=above.faced)

    return replace(antagonist, seen=tuple(accumulate(antagonist.seen, filled)))


def for_each(table: Table, change: Callable[[Antagonist], Antagonist]) -> Table:
    """Return the table with each antagonist that has several sightings changed."""
    if not any(each.seen[1:] for each in table.antagonists):
        return table
    changed = (change(each) if each.seen[1:] else each for each in table.antagonists)
    return replace(table, antagonists=tuple(changed))
