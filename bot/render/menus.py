"""Keeping a panel short: buttons that do one thing for several ask what, and then for whom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from zlib import crc32

from bot.render.markup import escape
from bot.render.message import MOST_BUTTONS, Button, Message
from bot.render.verbs import Verb

Path = tuple[str, ...]
Opener = Callable[[int], Verb]  # the verb that opens a menu by its number, or with 0 the panel
_TOO_MANY = "-# Not all fit here. The commands in `/help` have the rest."


@dataclass(frozen=True)
class Offer:
    button: Button
    under: Path = ()  # the labels of the menus that hold it, outermost first


def _number(path: Path) -> int:
    return crc32("\n".join(path).encode())


def buttons(offers: Sequence[Offer], opener: Opener, table: int, at: Path = ()) -> list[Button]:
    """Return the buttons of the panel, or of the menu `at` a path. A menu of one is its button."""
    groups: dict[Path | Offer, list[Offer]] = {}
    for offer in (offer for offer in offers if offer.under[: len(at)] == at):
        key = offer.under[: len(at) + 1] if offer.under != at else offer
        groups.setdefault(key, []).append(offer)
    return [
        opener(_number(key)).button(f"{key[-1]}…", table, group[0].button.style)
        if isinstance(key, tuple) and group[1:]
        else group[0].button
        for key, group in groups.items()
    ]


def opened(offers: Sequence[Offer], opener: Opener, table: int, number: int) -> Message | None:
    """Return the menu with this number, or None if there is no longer one."""
    paths = (offer.under[: depth + 1] for offer in offers for depth in range(len(offer.under)))
    path = next((path for path in paths if _number(path) == number), None)
    if path is None:
        return None
    choices = buttons(offers, opener, table, path)
    lines = [f"**{escape(path[-1])}** · which?"]
    if len(choices) >= MOST_BUTTONS:
        lines.append(_TOO_MANY)
    return Message(lines, [*choices[: MOST_BUTTONS - 1], opener(0).button("Back", table)])
