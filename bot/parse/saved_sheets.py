"""Find a sheet by its name alone: a player's own, or one that a narrator has prepared."""

from collections.abc import Iterable

from bot.parse import matching
from bot.rules.errors import Mend, RuleError
from bot.rules.names import fold
from bot.rules.sheets import Character
from bot.rules.views import View


def protagonists(view: View) -> list[Character]:
    """Return the person's own protagonists, seated or not."""
    return [each for each in view.protagonists if each.player == view.person]


def antagonists(view: View) -> list[Character]:
    """Return the table's antagonists, without copies, if the person narrates there."""
    return list(view.originals) if view.narrating else []


def may_mean(name: str, characters: Iterable[Character]) -> list[Character]:
    """Return those of one table that `meant` could pick."""
    return [each for each in characters if matching.same(name, [each.name])]


def meant(name: str, owned: Iterable[str], what: str, advice: str) -> str:
    """Return, folded, the one of the names of a person's sheets that they typed."""
    names = dict.fromkeys(owned)
    same = matching.same(name, names)
    if len(set(map(fold, same))) != 1:
        near = same or matching.fitting(name, names) or matching.nearest(name, names)
        raise RuleError(
            f"You have no {what} called “{{}}” on this server. {advice}", name
        ).offering(*(Mend(f"Bring {each}", typed=name, meant=each) for each in near[:3]))
    return fold(same[0])
