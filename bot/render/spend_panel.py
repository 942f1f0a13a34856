"""The Spend panel: a priced button for each thing that someone can buy, and what it does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from zlib import crc32

from bot.render import hand_offs, menus, offers, panel, verbs
from bot.render.markup import clip
from bot.render.menus import Offer
from bot.render.message import Message, Style
from bot.rules import tokens
from bot.rules.events import Purpose
from bot.rules.hands import Test
from bot.rules.moves import spending
from bot.rules.moves.spending import PurchaseOption
from bot.rules.views import View

# What each thing is called, and what it does. A Gift's button has its own name.
WARES = {
    Purpose.SUCCESS: ("+1 success", "for your open hand"),
    Purpose.CARD: ("+1 card", "drawn into your open hand"),
    Purpose.GIFT: ("Gifts", "each does what your table says it does"),
    Purpose.FOLLOW_UP: ("Follow-up action", "act once more"),
    Purpose.RISK: ("Risk +1", "a test needs one more success"),
    Purpose.DAMAGE: ("Less damage", "a level off the harm that is coming, or off a condition"),
    Purpose.SHUFFLE: ("Shuffle", "your drawn cards go back in your deck"),
    Purpose.SURVIVAL: ("Survive", "escape death by a miracle"),
    Purpose.TIME: ("Take less time", "finish a task sooner"),
}
_FEW_GIFTS = 4  # more go in a menu of their own
_ID_LIMIT = 10**18  # a button holds 18 digits
_PAYING = "-# Fortune spent here becomes Doom. To borrow 1 moves 2 from the pool to Doom."


def checksum(option: PurchaseOption) -> int:
    """Return the number by which a button names an option, whatever its price."""
    named = (option.currency, option.purpose, option.who, option.test, option.name)
    return crc32(" ".join(map(str, named)).encode())


def on_sale(view: View) -> list[PurchaseOption]:
    return spending.on_sale(view, view.person, view.scene, view.room)


def present(view: View, interaction: int, menu: int = 0) -> Message:
    """Return a person's Spend panel, or one of its menus. `interaction` is what shows it."""
    options, hands = on_sale(view), list(_for_open_hands(view))
    offered = [*(offer for _, offer in hands), *_for_options(view, options, interaction)]
    if opened := menus.opened(offered, verbs.OpenSpendMenu, view.id, menu):
        return replace(opened, ending=[f"-# {hand_offs.pools(view)}"])
    purposes = {*(purpose for purpose, _ in hands), *(option.purpose for option in options)}
    lines = [
        *(panel.holdings(view, protagonist) for protagonist in view.own),
        hand_offs.pools(view),
        *(f"-# **{name}**: {use}" for purpose, (name, use) in WARES.items() if purpose in purposes),
    ]
    if view.own:
        lines.append(_PAYING)
    elif not options:
        lines.append("There is nothing that Doom can buy here now.")
    owes = any(panel.owed_by(view, protagonist.id) for protagonist in view.own)
    back = offers.my_turn(view, Style.MAIN if owes else Style.PLAIN)
    return Message(lines, [*menus.buttons(offered, verbs.OpenSpendMenu, view.id), back])


def _for_open_hands(view: View) -> Iterator[tuple[Purpose, Offer]]:
    purposes = {verbs.BuySuccess.word: Purpose.SUCCESS, verbs.BuyCard.word: Purpose.CARD}
    for protagonist in view.own:
        test = view.running_story().open_test(protagonist.id)
        for button in offers.for_hand(view, test) if test and test.scene == view.scene else ():
            if purpose := purposes.get(button.press.verb):
                whose = f" for {clip(protagonist.name, 16)}" if view.own[1:] else ""
                yield (
                    purpose,
                    Offer(replace(button, label=button.label + whose), WARES[purpose][:1]),
                )


def _for_options(
    view: View, options: Sequence[PurchaseOption], interaction: int
) -> Iterator[Offer]:
    gifts = {option.name for option in options if option.purpose is Purpose.GIFT}
    for option in options:
        price, is_gift = option.price, option.purpose is Purpose.GIFT
        verb = verbs.Purchase(
            interaction % _ID_LIMIT, checksum(option), price.cost, price.borrow, price.falls
        )
        thing = clip(option.name, 30) if is_gift else WARES[option.purpose][0]
        warning, style = (tokens.WARNING, Style.DANGER) if price.falls else ("", Style.PLAIN)
        whom = _for_whom(view, option)
        label = f"{warning}{thing}{f': {whom}' if whom else ''} ({_price(option)})"
        outer = [f"Use a Gift ({option.currency})"] if is_gift and len(gifts) > _FEW_GIFTS else []
        yield Offer(verb.button(label, view.id, style), (*outer, f"{thing} ({option.currency})"))


def _price(option: PurchaseOption) -> str:
    price = option.price
    paid = [f"{held} {option.currency}"] if (held := price.cost - price.borrow) else []
    if price.borrow:
        paid.append(f"borrow {price.borrow}")
    return ", ".join(paid) or "free"


def _for_whom(view: View, option: PurchaseOption) -> str:
    """Return who and what a purchase is for, as far as that is not plain."""
    if option.purpose is Purpose.RISK:
        test = next(t for t in view.tests if t.id == option.test and option.who in (0, t.who))
        return _at_risk(view, test, option.who)
    whose = []
    if foe := view.antagonist(option.who):
        whose = [clip(foe.seen_as(), 20)]
    elif option.who and view.own[1:]:
        whose = [clip(view.protagonist(option.who).name, 12)]
    if option.purpose is Purpose.DAMAGE and (foe or view.protagonist(option.who)).conditions:
        whose.append(clip(option.name, 16) or "what is coming")
    return ", ".join(whose)


def _at_risk(view: View, test: Test, protagonist_id: int) -> str:
    whose = clip(view.protagonist(protagonist_id).name, 16) if protagonist_id else "all"
    if test.ask.opponent and test.ask.opponent.name:
        return f"{whose} against {clip(test.ask.opponent.name, 24)}"
    return f"{whose} in {clip(view.settings.deed(test.ask), 24)}"
