"""Exact odds, by counting the ways that cards can fall from the decks as they are."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from bot.rules.cards import PACK, VALUES, Card, Cards, without
from bot.rules.hands import Opponent
from bot.rules.judge import LowFoils, Outcome, Quality, outcome_of


@dataclass(frozen=True)
class Draw:
    """The `certain` cards, and `count` more at random from `deck`."""

    certain: Cards = ()
    deck: Cards = ()
    count: int = 0

    @staticmethod
    def of(deck: Cards, count: int) -> "Draw":
        if count <= len(deck):
            return Draw((), deck, count)
        return Draw(deck, without(PACK, deck), count - len(deck))

    def spread(self, good: Callable[[Card], bool]) -> dict[int, int]:
        """Return, for each number of good cards, the ways to draw that many."""
        sure, there = sum(map(good, self.certain)), sum(map(good, self.deck))
        return {
            sure + n: comb(there, n) * comb(len(self.deck) - there, self.count - n)
            for n in range(self.count + 1)
        }

    def chance_of_any(self, good: Callable[[Card], bool]) -> Fraction:
        spread = self.spread(good)
        return 1 - Fraction(spread.get(0, 0), sum(spread.values()))


@dataclass(frozen=True)
class Odds:
    """For each card result, the ways that it comes about."""

    ways: Mapping[int, int]
    opposed: bool

    def chances(self, bought: int = 0, risk: int = 1) -> dict[Outcome, Fraction]:
        ways = dict.fromkeys(Outcome, 0)
        for result, count in self.ways.items():
            ways[outcome_of(result + bought, risk, opposed=self.opposed)] += count
        total = sum(ways.values())
        return {outcome: Fraction(count, total) for outcome, count in ways.items()}

    def to_win(self, bought: int = 0, risk: int = 1) -> Fraction:
        return self.chances(bought, risk)[Outcome.SUCCESS]


def odds(
    quality: Quality,
    hand: Draw,
    opponent: Opponent | None = None,
    narrator_deck: Cards = PACK,
    low_foils: LowFoils = LowFoils.DISCARD,
) -> Odds:
    if opponent is None:
        return Odds(hand.spread(quality.succeeds), opposed=False)
    if contest := opponent.contest:
        theirs = Draw.of(narrator_deck, contest.cards).spread(contest.quality.succeeds)
        ways: dict[int, int] = defaultdict(int)
        for mine, my_ways in hand.spread(quality.succeeds).items():
            for rival, rival_ways in theirs.items():
                ways[mine - rival] += my_ways * rival_ways
        return Odds(ways, opposed=True)
    foils = Draw.of(narrator_deck, opponent.rank or 0)
    return Odds(_against_foils(quality, hand, foils, low_foils), opposed=True)


def _by_value(cards: Cards, good: Callable[[Card], bool]) -> list[int]:
    counts = [0] * VALUES.stop
    for card in filter(good, cards):
        counts[card.value] += 1
    return counts


def _against_foils(quality: Quality, hand: Draw, foils: Draw, low: LowFoils) -> dict[int, int]:
    """Deal both sides one value at a time, from the ace down.

    Going down, every foil met so far can cover the next success, so a deal is summed up by four
    numbers: the cards each side has still to draw, the spare foils, and the successes standing.
    Foils below the lowest success are discarded, so a deal is scored at its last success.
    """
    sure_hits, free_hits = (
        _by_value(cards, quality.succeeds) for cards in (hand.certain, hand.deck)
    )
    sure_foils, free_foils = (_by_value(c, quality.foiled_by) for c in (foils.certain, foils.deck))
    misses = [comb(len(hand.deck) - sum(free_hits), n) for n in range(hand.count + 1)]
    unseen = len(foils.deck)
    results: dict[int, int] = defaultdict(int)
    deals = {(hand.count, foils.count, 0, 0): 1}

    for value in reversed(VALUES):
        unseen -= free_foils[value]
        choices = [(n, comb(free_foils[value], n)) for n in range(free_foils[value] + 1)]
        dealt: dict[tuple[int, int, int, int], int] = defaultdict(int)
        for (mine, theirs, spare, standing), ways in deals.items():
            for n, choose in choices[: theirs + 1]:
                dealt[mine, theirs - n, spare + sure_foils[value] + n, standing] += ways * choose
        deals = dealt
        if not free_hits[value] and not sure_hits[value]:
            continue

        may_be_last = low is LowFoils.DISCARD and not any(sure_hits[:value])
        choices = [(n, comb(free_hits[value], n)) for n in range(free_hits[value] + 1)]
        dealt = defaultdict(int)
        for (mine, theirs, spare, standing), ways in deals.items():
            for n, choose in choices[: mine + 1]:
                successes = sure_hits[value] + n
                left = spare - successes
                left, stand = (left, standing) if left >= 0 else (0, standing - left)
                dealt[mine - n, theirs, left, stand] += ways * choose
                if successes and may_be_last:
                    results[stand or -left] += (
                        ways * choose * misses[mine - n] * comb(unseen, theirs)
                    )
        deals = dealt

    for (mine, theirs, spare, standing), ways in deals.items():
        no_success = mine == hand.count and not any(sure_hits)
        if low is LowFoils.COUNT or no_success:
            results[standing or -spare] += ways * misses[mine] * comb(unseen, theirs)
    return results


Chances = dict[Outcome, Fraction]
