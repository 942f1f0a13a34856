"""A happening as the book tells it: a line, and for a test its cards."""

from dataclasses import dataclass

from bot.render import hands, turns
from bot.render.markup import escape, name, ordinal, plain
from bot.rules import events as e
from bot.rules.cards import Card, Cards, low_to_high, without
from bot.rules.hands import Test
from bot.rules.judge import Verdict
from bot.rules.views import View
from cogs.story.chronicle.passages import Deed, against

Shown = list[tuple[Card, str]]  # each with its look: "hit", "miss", "covered" or "foil"


@dataclass(frozen=True)
class Told:
    kind: str  # "test", "gift", "fall" or "unmasking"
    line: str  # plain text
    hand: Shown | None = None
    opposing: Shown | None = None
    bought: int = 0


def tell(view: View, deed: Deed) -> Told:
    match deed:
        case Test():
            line, hand = plain(turns.headline(view, _named(deed))), _hand(deed.hand, deed.verdict)
            return Told("test", f"{line}.", hand, _opposing(deed), deed.bought)
        case e.AntagonistTested():
            line = plain(hands.result(escape(deed.who), deed.verdict, deed.risk))
            return Told("test", line, _hand(deed.hand, deed.verdict))
        case e.FortuneSpent() | e.DoomSpent():
            user = plain(name(view, deed.who)) or "Something"
            return Told("gift", f"{user} calls on {deed.name or 'a Gift'}.")
        case e.DoomFell():
            return Told("fall", f"for the {ordinal(deed.fall)} time")
        case e.Entered():
            return Told("unmasking", f"{deed.was} is really {deed.names[0]}")


def _named(test: Test) -> Test:
    """A bare rank is no name for a book."""
    opponent = test.ask.opponent
    return test if not opponent or opponent.name else against(test, "the opposition")


def _hand(hand: Cards, verdict: Verdict) -> Shown:
    covered = dict(verdict.foils.covers) if verdict.foils else {}
    hits, misses = low_to_high(verdict.successes), low_to_high(without(hand, verdict.successes))
    return [
        *((card, "covered" if card in covered else "hit") for card in hits),
        *((card, "miss") for card in misses),
    ]


def _opposing(test: Test) -> Shown:
    """Return those of the narrator's cards that counted."""
    verdict, opponent = test.verdict, test.ask.opponent
    counted: Cards = ()
    if foils := verdict.foils:
        spare = foils.spare if verdict.spare_foils_count else ()
        counted = (*(foil for _, foil in foils.covers), *spare)
    elif opponent and opponent.contest and test.answer:
        counted = opponent.contest.quality.successes(test.answer)
    return [(card, "foil") for card in counted]
