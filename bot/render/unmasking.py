"""The buttons that unmask. Each holds a checksum of the names that it connects."""

from collections.abc import Sequence
from zlib import crc32

from bot.render import verbs
from bot.render.message import Button, Style
from bot.rules.errors import StaleError
from bot.rules.names import unnumbered
from bot.rules.sheets import Antagonist
from bot.rules.views import View


def _groups(foes: Sequence[Antagonist]) -> dict[str, list[Antagonist]]:
    """Return what could be unmasked, by its label: each foe, and each group of copies."""
    found = {foe.seen_as(): [foe] for foe in foes}
    for foe in (foe for foe in foes if foe.copy):
        found.setdefault(f"every {unnumbered(foe.seen_as())}", []).append(foe)
    return found


def _checksum(label: str, foes: Sequence[Antagonist]) -> int:
    return crc32(repr((label, sorted({foe.name for foe in foes}))).encode())


def choices(foes: Sequence[Antagonist]) -> dict[str, int]:
    """Return a label and a checksum for each masked foe, and for each group of several copies."""
    return {
        f"Unmask {label}": _checksum(label, group)
        for label, group in _groups(foes).items()
        if group[1:] or label == group[0].seen_as()
    }


def buttons(table: int, foes: Sequence[Antagonist]) -> list[Button]:
    return [
        verbs.Unmask(names, enters=False).button(label, table, Style.DANGER)
        for label, names in choices(foes).items()
    ]


def meant(view: View, verb: verbs.Unmask) -> list[Antagonist]:
    """Return the foes that a button unmasks, or refuse if either name has changed since."""
    masked = [antagonist for antagonist in view.antagonists if antagonist.is_masked()]
    for label, group in _groups(masked).items():
        if _checksum(label, group) == verb.names:
            return group
    raise StaleError("That is no longer a disguise here.")
