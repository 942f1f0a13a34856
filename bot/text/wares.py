"""The Spend panel's words: what each thing is called, and what it costs."""

from bot.rules import tokens
from bot.rules.events import Purpose
from bot.rules.sheets import Protagonist
from bot.rules.views import View
from bot.rules.wares import Ware
from bot.text import sheets
from bot.text.markup import clip, dotted, escape

_THINGS = {
    Purpose.FOLLOW_UP: "Follow-up action",
    Purpose.SHUFFLE: "Shuffle",
    Purpose.DAMAGE: "Less damage",
    Purpose.SURVIVAL: "Survive",
    Purpose.TIME: "Take less time",
    Purpose.RISK: "Risk +1",
}


def _thing(ware: Ware) -> str:
    if ware.purpose is Purpose.GIFT:
        return clip(ware.name, 30)
    return f"Reduce {clip(ware.name, 24)}" if ware.name else _THINGS[ware.purpose]


def fortune_label(ware: Ware, owner: str = "") -> str:
    """`owner` is given when the panel is for several protagonists."""
    price, thing = ware.price, f"{clip(owner, 12)}: " * bool(owner) + _thing(ware)
    held = price.cost - price.borrow
    paid = [f"{held} {'Grit' if ware.grit else 'Fortune'}"] * bool(held)
    paid += [f"borrow {price.borrow}"] * bool(price.borrow)
    return f"{tokens.WARNING * price.falls}{thing} ({', '.join(paid) or 'free'})"


def doom_label(view: View, ware: Ware) -> str:
    price = f"({ware.price.cost} Doom)" if ware.price.cost else "(free)"
    if ware.purpose is Purpose.RISK:
        return f"Risk +1: {_at_risk(view, ware)} {price}"
    foe = view.antagonist(ware.who)
    return (
        f"{clip(foe.seen_as(), 24)}: {_thing(ware)} {price}" if foe else f"{_thing(ware)} {price}"
    )


def _at_risk(view: View, ware: Ware) -> str:
    test = next(t for t in view.tests if t.id == ware.test and ware.who in (0, t.who))
    whose = clip(view.protagonist(ware.who).name, 16) if ware.who else "all"
    if test.ask.opponent and test.ask.opponent.name:
        return f"{whose} against {clip(test.ask.opponent.name, 24)}"
    return f"{whose} in {clip(view.settings.deed(test.ask), 24)}"


def means(view: View, protagonist: Protagonist) -> str:
    """Return what a protagonist has to spend."""
    sheet, seat = protagonist.sheet, view.running_story().seat(protagonist.id)
    return dotted(
        f"**{escape(sheet.name)}**",
        f"Fortune {seat.fortune}",
        (sheet.grit or sheet.grit_max) and f"Grit {sheets.grit(sheet)}",
        sheets.conditions(protagonist),
    )
