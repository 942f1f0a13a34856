"""Private messages that are pressed more than once: Spend, and any with a round's buttons."""

from collections.abc import Sequence
from zlib import crc32

from discord import ButtonStyle

from bot.rules import legal, wares
from bot.rules.legal import Step
from bot.rules.turn import Actor
from bot.rules.views import View
from bot.rules.wares import Ware
from bot.service.views import TableView
from bot.text import replies
from bot.text import wares as words
from cogs.ui.buttons import MOST, Button, offers, stale, verbs
from cogs.ui.reply import Reply

_ID_LIMIT = 10**18  # a button holds 18 digits
_TOO_MANY = "-# Not all fit here. `/fortune`, `/grit` and `/doom` have the rest."


def checksum(ware: Ware, *, doom: bool) -> int:
    """Return the number by which a button names a ware, whatever its price."""
    return crc32(f"{doom} {ware.purpose} {ware.who} {ware.test} {ware.grit} {ware.name}".encode())


def on_sale(table: View, actor: Actor) -> list[tuple[Ware, bool]]:
    """Return all that a person can buy here, each with whether Doom pays for it."""
    person, scene = actor.person, actor.scene
    own = (w for each in table.played_by(person) for w in wares.for_protagonist(table, each, scene))
    narrators = wares.for_narrator(table, scene, actor.room) if person in table.narrators else []
    return [*((ware, True) for ware in narrators), *((ware, False) for ware in own)]


def spend(view: TableView, person: str, scene: str, interaction: int, *lead: str) -> Reply:
    """Return a person's Spend panel. `interaction` is the one that shows it."""
    table, played = view.table, view.table.played_by(person)
    buttons = _for_open_hands(view, person, scene)
    for ware, doom in on_sale(table, Actor(person, scene, room=view.room)):
        price, thing = ware.price, checksum(ware, doom=doom)
        verb = verbs.Purchase(interaction % _ID_LIMIT, thing, price.cost, price.borrow, price.falls)
        style = ButtonStyle.danger if price.falls else ButtonStyle.secondary
        buttons.append(verb.button(_label(table, ware, doom, len(played) > 1), view.id, style))
    lines = [*lead, *(words.means(table, each) for each in played), replies.pools(table)]
    if not buttons:
        lines.append("There is nothing that Doom can buy here now.")
    elif played:
        lines.append(
            "-# Fortune spent here becomes Doom. To borrow 1 moves 2 from the pool to Doom."
        )
    return Reply([*lines, *[_TOO_MANY] * (len(buttons) > MOST)], buttons)


def _label(table: View, ware: Ware, doom: bool, several: bool) -> str:
    if doom:
        return words.doom_label(table, ware)
    return words.fortune_label(ware, table.protagonist(ware.who).name if several else "")


def _for_open_hands(view: TableView, person: str, scene: str) -> list[Button]:
    table, played = view.table, view.table.played_by(person)
    found = []
    for each in played:
        test = table.running_story().open_test(each.id)
        if test and test.scene == scene:
            steps = zip(legal.steps(table, test), offers.for_test(view, test), strict=True)
            buttons = [button for step, button in steps if step is not Step.PLAY]
            found += [offers.prefixed(each.name, b) for b in buttons] if played[1:] else buttons
    return found


def after_press(
    view: TableView, person: str, scene: str, interaction: int, text: str, had: Sequence[Button]
) -> Reply | None:
    """Return a private message as it should be after a press on it, or None if it is no panel."""
    if view.table.story and any(isinstance(verbs.read(b.press), verbs.Purchase) for b in had):
        return spend(view, person, scene, interaction)
    if not any(map(offers.is_for_a_round, had)):
        return None
    return Reply([text], stale.renewed(view, had, _ID_LIMIT, person), keeps_files=True)
