"""What a narrator is told of who is who, with the buttons that unmask."""

from collections.abc import Collection, Sequence
from zlib import crc32

from discord import ButtonStyle

from bot.parse.antagonists import copies_by_plural
from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist
from bot.rules.views import View
from bot.text import sheets
from cogs.ui.buttons import MOST, Button, verbs
from cogs.ui.reply import Reply

_WARNING = "-# **Unmask** tells the players here who that is."
_TOO_MANY = "-# Not all have a button. `/antagonist enter` the name that one wears to get its own."


def _unmaskings(foes: Sequence[Antagonist]) -> dict[str, list[Antagonist]]:
    """Return what could be unmasked, by its label: each foe, and each group of copies."""
    named = {foe.seen_as(): foe for foe in foes}
    groups = {f"every {plural[:-1]}": group for plural, group in copies_by_plural(named).items()}
    return {name: [foe] for name, foe in named.items()} | groups


def _checksum(label: str, foes: Sequence[Antagonist]) -> int:
    """Return the number by which a button holds the names that it connects."""
    return crc32(repr((label, sorted({foe.name for foe in foes}))).encode())


def to_unmask(table: int, foes: Sequence[Antagonist], *, enters: bool = False) -> list[Button]:
    """Return a button for each masked foe, and for each group of several copies."""
    return [
        verbs.Unmask(_checksum(label, group), enters).button(
            f"Unmask {label}", table, ButtonStyle.danger
        )
        for label, group in _unmaskings(foes).items()
        if group[1:] or label == group[0].seen_as()
    ]


def to_be_unmasked(view: View, verb: verbs.Unmask) -> list[Antagonist]:
    """Return the foes that a button unmasks, or refuse if either name has changed since."""
    masked = [each for each in view.antagonists if each.is_masked()]
    for label, group in _unmaskings(masked).items():
        if _checksum(label, group) == verb.names:
            return group
    raise RuleError(
        "That is no longer a disguise here, so nothing changed. See `/antagonist list`."
    )


def who_is_who(view: View, ids: Collection[int]) -> Reply | None:
    """Return the private word on those of these foes who are masked, or None if none is."""
    masked = [each for each in view.antagonists if each.id in ids and each.is_masked()]
    if not masked:
        return None
    return Reply([*sheets.who_is_who(view, masked), _WARNING], to_unmask(view.id, masked))


def antagonist_list(view: View) -> Reply:
    masked = [each for each in view.antagonists if each.is_masked()]
    buttons = to_unmask(view.id, sorted(masked, key=lambda each: not each.on_stage()))
    ending = [_WARNING] * bool(buttons) + [_TOO_MANY] * (len(buttons) > MOST)
    return Reply(sheets.antagonists(view), buttons, ending)
