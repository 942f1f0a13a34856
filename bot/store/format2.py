"""What format 2 did not store, filled in as it is read.

A copy in disguise had only the name that it wore, even on its sheet. And an open round kept all
its calls.
"""

from dataclasses import replace

from bot.rules import limits, progress
from bot.rules.moves import copies
from bot.rules.sheets import Antagonist
from bot.rules.table import Table


def table(table: Table) -> Table:
    return _pruned(_with_true_names(table))


def _pruned(table: Table) -> Table:
    """Return the table without the calls that play would now have dropped, if it has many."""
    return progress.tidied(table) if len(table.calls) > limits.CALLS else table


def _with_true_names(table: Table) -> Table:
    """Return the table with each disguised copy's true name on its sheet. No player sees that."""
    if all(each.guise is not None for each in table.antagonists if each.original):
        return table
    filled: list[Antagonist] = []
    for each in table.antagonists:
        is_old_copy = each.original and each.guise is None
        filled.append(_filled_in(each, table, filled) if is_old_copy else each)
    return replace(table, antagonists=tuple(filled))


def _filled_in(copy: Antagonist, table: Table, earlier: list[Antagonist]) -> Antagonist:
    original = table.antagonist(copy.original)
    was_renamed = all(each.shown.name != copy.name for each in copy.seen)
    if not original or was_renamed or copies.is_numbered_after(copy.name, original.name):
        return replace(copy, guise=False)
    # One with no number came on as a stranger, and is the original itself. There is only one.
    is_first = not any(each.guise and each.original == original.id for each in earlier)
    guise = is_first and copy.name == copies.unnumbered(copy.name)
    return replace(copy, sheet=replace(copy.sheet, name=original.name), guise=guise)
