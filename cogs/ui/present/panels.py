"""Private messages that are pressed more than once: Spend, and any with a round's buttons."""

from zlib import crc32

from discord import ButtonStyle

from bot.rules import legal, wares
from bot.rules.legal import Step
from bot.rules.views import View
from bot.rules.wares import Ware
from bot.text import replies
from bot.text import wares as words
from cogs.ui.buttons import MOST, Button, offers, verbs
from cogs.ui.reply import Reply

_ID_LIMIT = 10**18  # a button holds 18 digits
_TOO_MANY = "-# Not all fit here. `/fortune`, `/grit` and `/doom` have the rest."


def checksum(ware: Ware, *, doom: bool) -> int:
    """Return the number by which a button names a ware, whatever its price."""
    return crc32(f"{doom} {ware.purpose} {ware.who} {ware.test} {ware.grit} {ware.name}".encode())


def on_sale(view: View) -> list[tuple[Ware, bool]]:
    """Return all that a person can buy here, each with whether Doom pays for it."""
    scene = view.scene
    own = (w for each in view.own for w in wares.for_protagonist(view, each, scene))
    narrators = wares.for_narrator(view, scene, view.room) if view.narrating else []
    return [*((ware, True) for ware in narrators), *((ware, False) for ware in own)]


def spend(view: View, interaction: int, *lead: str) -> Reply:
    """Return a person's Spend panel. `interaction` is the one that shows it."""
    played = view.own
    buttons = _for_open_hands(view)
    for ware, doom in on_sale(view):
        price, thing = ware.price, checksum(ware, doom=doom)
        verb = verbs.Purchase(interaction % _ID_LIMIT, thing, price.cost, price.borrow, price.falls)
        style = ButtonStyle.danger if price.falls else ButtonStyle.secondary
        buttons.append(verb.button(_label(view, ware, doom, len(played) > 1), view.id, style))
    lines = [*lead, *(words.means(view, each) for each in played), replies.pools(view)]
    if not buttons:
        lines.append("There is nothing that Doom can buy here now.")
    elif played:
        lines.append(
            "-# Fortune spent here becomes Doom. To borrow 1 moves 2 from the pool to Doom."
        )
    return Reply([*lines, *[_TOO_MANY] * (len(buttons) > MOST)], buttons)


def _label(view: View, ware: Ware, doom: bool, several: bool) -> str:
    if doom:
        return words.doom_label(view, ware)
    return words.fortune_label(ware, view.protagonist(ware.who).name if several else "")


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
