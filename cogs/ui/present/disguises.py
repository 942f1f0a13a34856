"""What a narrator is told of who is who, with the buttons that unmask."""

from collections.abc import Collection, Sequence
from zlib import crc32

from discord import ButtonStyle

from bot.parse.antagonists import copies_by_plural
from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist
from bot.rules.views import View
from bot.service.views import TableView
from bot.text import sheets
from cogs.ui.buttons import MOST, Button, verbs
from cogs.ui.reply import Reply

_WARNING = "-# **Unmask** tells the players here who that is."
_TOO_MANY = "-# Not all have a button. `/antagonist enter` the name that one wears to get its own."


def checksum(worn: str) -> int:
    """Return the number by which a button holds the name that it takes off."""
    return crc32(worn.encode())


def to_unmask(table: int, foes: Sequence[Antagonist], *, enters: bool = False) -> list[Button]:
    """Return a button for each masked foe, and for each group of copies."""
    named = {foe.seen_as(): foe for foe in foes}
    offered = {name: verbs.Unmask(a.id, checksum(name), False, enters) for name, a in named.items()}
    for plural, (first, *others) in copies_by_plural(named).items():
        if others:
            offered[f"all {plural}"] = verbs.Unmask(first.original, checksum(plural), True, False)
    return [
        verb.button(f"Unmask {name}", table, ButtonStyle.danger) for name, verb in offered.items()
    ]


def to_be_unmasked(table: View, verb: verbs.Unmask) -> list[Antagonist]:
    """Return the foes that a button unmasks, or refuse if they no longer wear what it said."""
    masked = [each for each in table.antagonists if each.is_masked()]
    if verb.alike:
        groups = copies_by_plural({foe.seen_as(): foe for foe in masked})
        found = [
            foe for name, foes in groups.items() if checksum(name) == verb.worn for foe in foes
        ]
        found = [foe for foe in found if foe.original == verb.foe]
    else:
        found = [
            foe for foe in masked if (foe.id, checksum(foe.seen_as())) == (verb.foe, verb.worn)
        ]
    if not found:
        raise RuleError(
            "Nobody here wears that name now, so nothing changed. `/antagonist list` says who does."
        )
    return found


def who_is_who(view: TableView, ids: Collection[int]) -> Reply | None:
    """Return the private word on those of these foes who are masked, or None if none is."""
    masked = [each for each in view.table.antagonists if each.id in ids and each.is_masked()]
    if not masked:
        return None
    return Reply([*sheets.who_is_who(view.table, masked), _WARNING], to_unmask(view.id, masked))


def antagonist_list(view: TableView) -> Reply:
    masked = [each for each in view.table.antagonists if each.is_masked()]
    buttons = to_unmask(view.id, sorted(masked, key=lambda each: not each.on_stage()))
    ending = [_WARNING] * bool(buttons) + [_TOO_MANY] * (len(buttons) > MOST)
    return Reply(sheets.antagonists(view.table), buttons, ending)
