"""The Spend panel: a labelled, priced button for each thing that someone can buy."""

from zlib import crc32

from bot.render import hand_offs, offers, sheets, verbs
from bot.render.markup import clip, dotted, escape
from bot.render.reply import MOST_BUTTONS, Button, Reply, Style
from bot.rules import legal, tokens
from bot.rules.events import Purpose
from bot.rules.legal import Step
from bot.rules.moves import spending
from bot.rules.moves.spending import PurchaseOption
from bot.rules.sheets import Protagonist
from bot.rules.views import View

LABELS = {
    Purpose.FOLLOW_UP: "Follow-up action",
    Purpose.SHUFFLE: "Shuffle",
    Purpose.DAMAGE: "Less damage",
    Purpose.SURVIVAL: "Survive",
    Purpose.TIME: "Take less time",
    Purpose.RISK: "Risk +1",
}


def _name_of(ware: PurchaseOption) -> str:
    if ware.purpose is Purpose.GIFT:
        return clip(ware.name, 30)
    return f"Reduce {clip(ware.name, 24)}" if ware.name else LABELS[ware.purpose]


def fortune_label(ware: PurchaseOption, owner: str = "") -> str:
    """`owner` is given when the panel is for several protagonists."""
    price, thing = ware.price, f"{clip(owner, 12)}: " * bool(owner) + _name_of(ware)
    held = price.cost - price.borrow
    paid = [f"{held} {'Grit' if ware.grit else 'Fortune'}"] * bool(held)
    paid += [f"borrow {price.borrow}"] * bool(price.borrow)
    return f"{tokens.WARNING * price.falls}{thing} ({', '.join(paid) or 'free'})"


def doom_label(view: View, ware: PurchaseOption) -> str:
    price = f"({ware.price.cost} Doom)" if ware.price.cost else "(free)"
    if ware.purpose is Purpose.RISK:
        return f"Risk +1: {_at_risk(view, ware)} {price}"
    foe = view.antagonist(ware.who)
    return (
        f"{clip(foe.seen_as(), 24)}: {_name_of(ware)} {price}"
        if foe
        else f"{_name_of(ware)} {price}"
    )


def _at_risk(view: View, ware: PurchaseOption) -> str:
    test = next(t for t in view.tests if t.id == ware.test and ware.who in (0, t.who))
    whose = clip(view.protagonist(ware.who).name, 16) if ware.who else "all"
    if test.ask.opponent and test.ask.opponent.name:
        return f"{whose} against {clip(test.ask.opponent.name, 24)}"
    return f"{whose} in {clip(view.settings.deed(test.ask), 24)}"


def _holdings(view: View, protagonist: Protagonist) -> str:
    """Return what a protagonist has to spend."""
    sheet, seat = protagonist.sheet, view.running_story().seat(protagonist.id)
    return dotted(
        f"**{escape(sheet.name)}**",
        f"Fortune {seat.fortune}",
        (sheet.grit or sheet.grit_max) and f"Grit {sheets.grit(sheet)}",
        sheets.conditions(protagonist),
    )


_ID_LIMIT = 10**18  # a button holds 18 digits
_TOO_MANY = "-# Not all fit here. `/fortune`, `/grit` and `/doom` have the rest."


def checksum(ware: PurchaseOption, *, doom: bool) -> int:
    """Return the number by which a button names a ware, whatever its price."""
    return crc32(f"{doom} {ware.purpose} {ware.who} {ware.test} {ware.grit} {ware.name}".encode())


def on_sale(view: View) -> list[tuple[PurchaseOption, bool]]:
    """Return all that a person can buy here, each with whether Doom pays for it."""
    scene = view.scene
    own = (w for each in view.own for w in spending.options_for_protagonist(view, each, scene))
    narrators = spending.options_for_narrator(view, scene, view.room) if view.narrating else []
    return [*((ware, True) for ware in narrators), *((ware, False) for ware in own)]


def present(view: View, interaction: int, *lead: str) -> Reply:
    """Return a person's Spend panel. `interaction` is the one that shows it."""
    played = view.own
    buttons = _for_open_hands(view)
    for ware, doom in on_sale(view):
        price, thing = ware.price, checksum(ware, doom=doom)
        verb = verbs.Purchase(interaction % _ID_LIMIT, thing, price.cost, price.borrow, price.falls)
        style = Style.DANGER if price.falls else Style.PLAIN
        buttons.append(verb.button(_label(view, ware, doom, len(played) > 1), view.id, style))
    lines = [*lead, *(_holdings(view, each) for each in played), hand_offs.pools(view)]
    if not buttons:
        lines.append("There is nothing that Doom can buy here now.")
    elif played:
        lines.append(
            "-# Fortune spent here becomes Doom. To borrow 1 moves 2 from the pool to Doom."
        )
    return Reply([*lines, *[_TOO_MANY] * (len(buttons) > MOST_BUTTONS)], buttons)


def _label(view: View, ware: PurchaseOption, doom: bool, several: bool) -> str:
    if doom:
        return doom_label(view, ware)
    return fortune_label(ware, view.protagonist(ware.who).name if several else "")


def _for_open_hands(view: View) -> list[Button]:
    played = view.own
    found = []
    for each in played:
        test = view.running_story().open_test(each.id)
        if test and test.scene == view.scene:
            steps = zip(legal.steps(view, test), offers.for_test(view, test), strict=True)
            buttons = [button for step, button in steps if step is not Step.PLAY]
            found += [offers.prefixed(each.name, b) for b in buttons] if played[1:] else buttons
    return found
