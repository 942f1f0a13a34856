"""Find a sheet by its name alone: a player's own, or one that a narrator has prepared."""

from collections.abc import Mapping

from bot.parse import matching
from bot.rules.errors import Mend, RuleError
from bot.rules.names import fold
from bot.rules.sheets import Character
from bot.rules.table import Table

Found = dict[int, Character]  # by the table that has it


def protagonists(table: Table, person: str) -> list[Character]:
    """Return the person's own protagonists, seated or not."""
    return [each for each in table.protagonists if each.player == person]


def antagonists(table: Table, person: str) -> list[Character]:
    """Return the table's antagonists, without copies, if the person narrates there."""
    return list(table.originals) if person in table.narrators else []


def find(name: str, owned: Mapping[int, list[Character]], what: str, advice: str) -> Found:
    """Return each different sheet of that name. Several are for the person to choose between."""
    names = dict.fromkeys(each.name for some in owned.values() for each in some)
    same = matching.same(name, names)
    if len(set(map(fold, same))) != 1:
        near = same or matching.fitting(name, names) or matching.nearest(name, names)
        raise RuleError(
            f"You have no {what} called “{{}}” on this server. {advice}", name
        ).offering(*(Mend(f"Bring {each}", typed=name, meant=each) for each in near[:3]))
    meant = fold(same[0])
    by_sheet = {
        each.sheet: (table, each)
        for table, some in owned.items()
        for each in some
        if fold(each.name) == meant
    }
    return dict(by_sheet.values())
