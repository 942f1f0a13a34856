"""Cards and decks. A deck is only the cards left: it has no order that anyone could learn."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum
from itertools import filterfalse
from random import Random
from typing import Annotated

from bot.rules.errors import RuleError
from bot.rules.limits import AtMost


class Suit(StrEnum):
    CLUBS = "clubs"
    DIAMONDS = "diamonds"
    HEARTS = "hearts"
    SPADES = "spades"

    @property
    def red(self) -> bool:
        return self in _RED

    @property
    def place(self) -> int:
        """Where the suit comes in any list of four."""
        return SUITS.index(self)


SUITS = tuple(Suit)
VALUES = range(2, 15)
_RED = {Suit.DIAMONDS, Suit.HEARTS}


def face(value: int) -> str:
    """Return a card value as it is written: 2 to 10, J, Q, K or A."""
    return "JQKA"[value - 11] if value > 10 else str(value)


class Card(str):
    """One of the 52, written as its code: Card("10C"), Card("AS")."""

    value: int
    suit: Suit

    def __new__(cls, code: str) -> "Card":
        try:
            return _BY_CODE[code]
        except KeyError:
            raise ValueError(f"{code!r:.20} is not a card") from None

    @staticmethod
    def of(value: int, suit: Suit) -> "Card":
        return PACK[suit.place * 13 + value - 2]


def _mint(value: int, suit: Suit) -> Card:
    card = str.__new__(Card, face(value) + suit[0].upper())
    card.value, card.suit = value, suit
    return card


Cards = Annotated[tuple[Card, ...], AtMost(52)]
PACK: Cards = tuple(_mint(value, suit) for suit in SUITS for value in VALUES)
_BY_CODE = {str(card): card for card in PACK}


def low_to_high(cards: Collection[Card]) -> Cards:
    return tuple(sorted(cards, key=lambda card: (card.value, card.suit)))


def without(deck: Cards, cards: Collection[Card]) -> Cards:
    return tuple(filterfalse(set(cards).__contains__, deck))


def draw(deck: Cards, count: int, rng: Random, held: Cards = ()) -> tuple[Cards, Cards]:
    """Return the cards drawn, and the deck after. An empty deck is refilled but for the hand."""
    drawn = tuple(rng.sample(deck, min(count, len(deck))))
    if count > len(deck):
        deck = without(PACK, held + drawn)
        drawn += tuple(rng.sample(deck, count - len(drawn)))
    return low_to_high(drawn), without(deck, drawn)


def require_no_card_twice(cards: Cards, where: str) -> None:
    if len(set(cards)) < len(cards):
        raise RuleError(f"The card {Counter(cards).most_common(1)[0][0]} is in {where} twice.")
