"""The Spend panel: a labelled, priced button for each thing that someone can buy."""

from zlib import crc32

from bot.render import hand_offs, offers, sheets, verbs
from bot.render.markup import clip, dotted, escape
from bot.render.message import MOST_BUTTONS, Button, Message, Style
from bot.rules import legal, tokens
from bot.rules.events import Purpose
from bot.rules.legal import Step
from bot.rules.moves import spending
from bot.rules.moves.spending import PurchaseOption
from bot.rules.sheets import Protagonist
from bot.rules.views import View

# A Gift is labelled with its own name.
LABELS = {
    Purpose.FOLLOW_UP: "Follow-up action",
    Purpose.SHUFFLE: "Shuffle",
    Purpose.DAMAGE: "Less damage",
    Purpose.SURVIVAL: "Survive",
    Purpose.TIME: "Take less time",
    Purpose.RISK: "Risk +1",
}

_ID_LIMIT = 10**18  # a button holds 18 digits
_TOO_MANY = "-# Not all fit here. `/fortune`, `/grit` and `/doom` have the rest."


def _name_of(option: PurchaseOption) -> str:
    if option.purpose is Purpose.GIFT:
        return clip(option.name, 30)
    return f"Reduce {clip(option.name, 24)}" if option.name else LABELS[option.purpose]


def _fortune_label(view: View, option: PurchaseOption) -> str:
    price, thing = option.price, _name_of(option)
    if len(view.own) > 1:
        thing = f"{clip(view.protagonist(option.who).name, 12)}: {thing}"
    paid = []
    if held := price.cost - price.borrow:
        paid.append(f"{held} {'Grit' if option.grit else 'Fortune'}")
    if price.borrow:
        paid.append(f"borrow {price.borrow}")
    warning = tokens.WARNING if price.falls else ""
    return f"{warning}{thing} ({', '.join(paid) or 'free'})"


def _doom_label(view: View, option: PurchaseOption) -> str:
    price = f"({option.price.cost} Doom)" if option.price.cost else "(free)"
    if option.purpose is Purpose.RISK:
        return f"Risk +1: {_at_risk(view, option)} {price}"
    if foe := view.antagonist(option.who):
        return f"{clip(foe.seen_as(), 24)}: {_name_of(option)} {price}"
    return f"{_name_of(option)} {price}"


def _at_risk(view: View, option: PurchaseOption) -> str:
    test = next(
        test for test in view.tests if test.id == option.test and option.who in (0, test.who)
    )
    whose = clip(view.protagonist(option.who).name, 16) if option.who else "all"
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


def checksum(option: PurchaseOption, *, doom: bool) -> int:
    """Return the number by which a button names an option, whatever its price."""
    return crc32(
        f"{doom} {option.purpose} {option.who} {option.test} {option.grit} {option.name}".encode()
    )


def on_sale(view: View) -> list[tuple[PurchaseOption, bool]]:
    """Return all that a person can buy here, each with whether Doom pays for it."""
    scene = view.scene
    own = (
        option
        for protagonist in view.own
        for option in spending.options_for_protagonist(view, protagonist, scene)
    )
    narrators = spending.options_for_narrator(view, scene, view.room) if view.narrating else []
    return [*((option, True) for option in narrators), *((option, False) for option in own)]


def present(view: View, interaction: int, *lead: str) -> Message:
    """Return a person's Spend panel. `interaction` is the one that shows it."""
    played = view.own
    buttons = _for_open_hands(view)
    for option, doom in on_sale(view):
        price, thing = option.price, checksum(option, doom=doom)
        verb = verbs.Purchase(interaction % _ID_LIMIT, thing, price.cost, price.borrow, price.falls)
        style = Style.DANGER if price.falls else Style.PLAIN
        label = _doom_label(view, option) if doom else _fortune_label(view, option)
        buttons.append(verb.button(label, view.id, style))
    lines = [
        *lead,
        *(_holdings(view, protagonist) for protagonist in played),
        hand_offs.pools(view),
    ]
    if not buttons:
        lines.append("There is nothing that Doom can buy here now.")
    elif played:
        lines.append(
            "-# Fortune spent here becomes Doom. To borrow 1 moves 2 from the pool to Doom."
        )
    if len(buttons) > MOST_BUTTONS:
        lines.append(_TOO_MANY)
    return Message(lines, buttons)


def _for_open_hands(view: View) -> list[Button]:
    played = view.own
    found = []
    for protagonist in played:
        test = view.running_story().open_test(protagonist.id)
        if test and test.scene == view.scene:
            steps = zip(legal.steps(view, test), offers.for_test(view, test), strict=True)
            buttons = [button for step, button in steps if step is not Step.PLAY]
            found += (
                [offers.prefixed(protagonist.name, button) for button in buttons]
                if played[1:]
                else buttons
            )
    return found
