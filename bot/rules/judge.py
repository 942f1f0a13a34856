"""What a hand is worth: alone, against foils, or against another hand."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Self

from bot.rules import limits
from bot.rules.cards import Card, Cards, Suit, low_to_high, without
from bot.rules.limits import AtMost


class LowFoils(StrEnum):
    DISCARD = "discard"
    COUNT = "count"


class Outcome(StrEnum):
    SUCCESS = "success"
    DRAW = "draw"
    FAILURE = "failure"


@dataclass(frozen=True)
class Quality:
    suit: Suit
    rating: int

    def succeeds(self, card: Card) -> bool:
        return card.value <= self.rating or card.suit is self.suit

    def earns(self, card: Card) -> bool:
        return card.value <= self.rating and card.suit is self.suit

    def foiled_by(self, card: Card) -> bool:
        return card.suit.red == self.suit.red

    def successes(self, cards: Cards) -> Cards:
        return tuple(filter(self.succeeds, cards))


@dataclass(frozen=True)
class Foils:
    """Where each of the narrator's cards went. `covers` pairs a success with its foil."""

    covers: Annotated[tuple[tuple[Card, Card], ...], AtMost(limits.HAND.high)]
    spare: Cards
    low: Cards
    wrong_colour: Cards


@dataclass(frozen=True)
class Verdict:
    successes: Cards
    fortune: Cards
    foils: Foils | None
    card_result: int
    net: int
    outcome: Outcome

    @property
    def bought(self) -> int:
        return self.net - self.card_result

    @property
    def cancelled(self) -> int:
        """The bought successes that the opposition's successes took away."""
        return min(self.bought, max(0, -self.card_result))

    @property
    def spare_foils_count(self) -> bool:
        """Whether spare foils count against the hand, as they do if no success card stands."""
        return self.card_result <= 0


@dataclass(frozen=True)
class Judged:
    """Keeps a verdict as it was announced, so that no later change of rule can alter it.

    `dataclasses.replace` drops it, since a changed hand must be judged again.
    """

    announced: Verdict | None = field(default=None, init=False, compare=False, repr=False)

    def announce(self, verdict: Verdict | None) -> Self:
        """Store the verdict and return self. Call it only on a value that has just been made."""
        object.__setattr__(self, "announced", verdict)
        return self


def outcome_of(net: int, risk: int, *, opposed: bool) -> Outcome:
    if net >= risk:
        return Outcome.SUCCESS
    return Outcome.DRAW if opposed and net >= 0 else Outcome.FAILURE


def cover(quality: Quality, successes: Cards, drawn: Cards, low_foils: LowFoils) -> Foils:
    """Return where each drawn card goes. From the lowest, a success takes the lowest able foil."""
    drawn, successes = low_to_high(drawn), low_to_high(successes)
    foils = tuple(filter(quality.foiled_by, drawn))
    low: Cards = ()
    if successes and low_foils is LowFoils.DISCARD:
        low = tuple(foil for foil in foils if foil.value < successes[0].value)
    spare = list(without(foils, low))
    covers = []
    for success in successes:
        if foil := next((foil for foil in spare if foil.value >= success.value), None):
            spare.remove(foil)
            covers.append((success, foil))
    return Foils(tuple(covers), tuple(spare), low, without(drawn, foils))


def judge(
    quality: Quality,
    hand: Cards,
    answer: Cards | None = None,
    *,
    rival: Quality | None = None,
    bought: int = 0,
    risk: int = 1,
    low_foils: LowFoils = LowFoils.DISCARD,
) -> Verdict:
    """Return the verdict. `answer` is the narrator's whole draw: foils, or a `rival`'s hand."""
    successes = quality.successes(hand)
    result, foils = len(successes), None
    if answer is not None and rival:
        result -= len(rival.successes(answer))
    elif answer is not None:
        foils = cover(quality, successes, answer, low_foils)
        result = len(successes) - len(foils.covers) or -len(foils.spare)
    net = result + bought
    outcome = outcome_of(net, risk, opposed=answer is not None)
    return Verdict(successes, tuple(filter(quality.earns, hand)), foils, result, net, outcome)
