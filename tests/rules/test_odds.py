"""The count, against every deal made by the real `draw` and scored by the real `judge`."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from bot.rules.cards import PACK, SUITS, draw
from bot.rules.hands import Contest, Opponent
from bot.rules.judge import LowFoils, Outcome, Quality, judge
from bot.rules.odds import Draw, odds


class Nth(random.Random):
    """Takes the nth way of the one real choice in a draw, and notes how many ways there are."""

    def __init__(self, n):
        self.n, self.ways = n, 1

    def sample(self, deck, count):
        ways = list(combinations(deck, count))
        if len(ways) == 1:
            return ways[0]
        self.ways = len(ways)
        return ways[self.n]


def every_draw(deck, count):
    first = Nth(0)
    draw(deck, count, first)
    return [draw(deck, count, Nth(n))[0] for n in range(first.ways)]


@pytest.mark.parametrize("seed", range(120))
def test_the_count_matches_full_enumeration(seed):
    rng = random.Random(seed)
    quality = Quality(rng.choice(SUITS), rng.randint(2, 14))
    low, bought, risk = rng.choice(list(LowFoils)), rng.randint(0, 2), rng.randint(1, 3)
    mine, theirs = rng.randint(1, 4), rng.randint(1, 5)
    # Each quarter of the seeds runs out neither deck, one, the other, or both.
    deck = tuple(rng.sample(PACK, mine - 1 if seed & 1 else mine + rng.randint(0, 4)))
    foe_deck = tuple(rng.sample(PACK, theirs - 1 if seed & 2 else theirs + rng.randint(0, 3)))
    rival = Quality(rng.choice(SUITS), rng.randint(2, 14)) if seed % 5 == 0 else None
    opponent = Opponent(rank=theirs, contest=rival and Contest(rival, theirs))
    if seed % 11 == 0:
        opponent = None

    answers = every_draw(foe_deck, theirs) if opponent else [None]
    hands = every_draw(deck, mine)
    tally = Counter(
        judge(quality, hand, answer, rival=rival, bought=bought, risk=risk, low_foils=low).outcome
        for hand in hands
        for answer in answers
    )
    counted = odds(quality, Draw.of(deck, mine), opponent, foe_deck, low)
    assert counted.chances(bought, risk) == {o: Fraction(tally[o], tally.total()) for o in Outcome}

    earning = sum(any(map(quality.earns, hand)) for hand in hands)
    assert Draw.of(deck, mine).chance_of_any(quality.earns) == Fraction(earning, len(hands))

    nets = [judge(quality, hands[0], a, rival=rival, low_foils=low).net for a in answers]
    held = odds(quality, Draw(hands[0]), opponent, foe_deck, low)
    assert held.to_win(bought, risk) == Fraction(sum(n + bought >= risk for n in nets), len(nets))
