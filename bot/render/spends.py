"""The wording of tokens: earned, spent on what, and moved where."""

from typing import assert_never

from bot.render import sheets
from bot.render.markup import count, escape, listing, name
from bot.rules import events as e
from bot.rules.events import Pile, Purpose
from bot.rules.sheets import Gift
from bot.rules.views import Seen, View

ON_BOARD = {
    Purpose.SUCCESS: "bought {}",
    Purpose.RISK: "Risk +{}",
    Purpose.GIFT: "a Gift",
    Purpose.SHUFFLE: "shuffled",
    Purpose.DAMAGE: "damage −{}",
    Purpose.SURVIVAL: "survived",
    Purpose.TIME: "took less time",
    Purpose.FOLLOW_UP: "follow-up",
    Purpose.CARD: "Grit: +{} to the hand",
}


def _deed(purpose: Purpose, amount: int, gift: str) -> str:
    """Return what a spend does, as words that follow the spender's name."""
    match purpose:
        case Purpose.SUCCESS:
            return f"buys {count(amount, 'success')}"
        case Purpose.RISK:
            return "raises the Risk"
        case Purpose.GIFT:
            return f"uses {gift}"
        case Purpose.SHUFFLE:
            return "shuffles the deck"
        case Purpose.DAMAGE:
            return "reduces damage"
        case Purpose.SURVIVAL:
            return "survives, by a miracle"
        case Purpose.TIME:
            return "makes a task take less time"
        case Purpose.FOLLOW_UP:
            return "takes a follow-up action"
        case Purpose.CARD:
            return f"draws {count(amount, 'more card')}"
        case _:
            assert_never(purpose)


def _gift(kind: str, spent: e.FortuneSpent | e.DoomSpent) -> str:
    gift = f"the {kind} Gift **{escape(spent.name)}**" if spent.name else f"a {kind} Gift"
    return f"{gift} (cost typed)" if spent.typed else gift


def described(view: View, entry: Seen) -> list[str]:
    """Return what each Gift that an action used does. Only a narrator's view has a Dark Gift's."""
    used: list[Gift | None] = []
    for event in entry.events:
        match event:
            case e.FortuneSpent(who, Purpose.GIFT):
                used += (x.sheet.gift(event.name) for x in view.protagonists if x.id == who)
            case e.DoomSpent(who, Purpose.GIFT):
                used += (x.sheet.gift(event.name) for x in view.antagonists if x.seen_as() == who)
    return sheets.descriptions(filter(None, used))


def earned(view: View, event: e.Earned) -> str:
    short = f", and the pool had no more of the {event.due} due" if event.taken < event.due else ""
    return f"✦ {name(view, event.who)} earns {event.taken} Fortune from the pool{short}."


def fortune_spent(view: View, spent: e.FortuneSpent) -> str:
    deed = _deed(spent.purpose, spent.fresh + spent.held + spent.borrowed, _gift("Cabal", spent))
    payments = (
        (spent.fresh, f"{spent.fresh} fresh Fortune returns to the pool"),
        (spent.held, f"{spent.held} Fortune becomes Doom"),
        (spent.borrowed, f"borrowing {spent.borrowed} moves {spent.forfeit} from the pool to Doom"),
    )
    paid = listing(words for amount, words in payments if amount) or "it costs nothing"
    return f"{name(view, spent.who)} {deed}: {paid}."


def doom_spent(view: View, spent: e.DoomSpent) -> str:
    named, deed = name(view, spent.who), _deed(spent.purpose, spent.amount, _gift("Dark", spent))
    if spent.purpose in (Purpose.RISK, Purpose.SHUFFLE):  # the narrator's own, and no antagonist's
        what = f"The narrator {deed} for {named}" if named else f"The narrator {deed}"
    else:
        what = f"**{named}** {deed}" if named else f"An antagonist {deed}"
    turned = ", which changes the result" if spent.turned else ""
    cost = f"{spent.amount} Doom returns to the pool" if spent.amount else "it costs nothing"
    return f"{what}{turned}: {cost}."


def grit_spent(view: View, spent: e.GritSpent) -> str:
    match spent.purpose:
        case Purpose.CARD:
            use = f"to draw {count(spent.amount, 'more card')}"
        case Purpose.DAMAGE:
            use = "to avoid damage"
        case other:
            use = f"and {_deed(other, spent.amount, 'a Gift')}"
    return f"{name(view, spent.who)} spends {spent.amount} Grit {use}, and has {spent.left} left."


def moved_by_hand(view: View, event: e.TokensMoved) -> str:
    route = f"from {_pile(view, event.source)} to {_pile(view, event.target)}"
    return f"The narrator moves {count(event.amount, 'token')} {route}."


def _pile(view: View, pile: Pile | int) -> str:
    if isinstance(pile, Pile):
        return "the pool" if pile is Pile.POOL else "Doom"
    return name(view, pile)
