"""Kept only for code written against version 1.0.0."""

from bot.decoding import decode
from bot.parse.cards_and_numbers import (
    LEVELS,
    NUMBERS,
    any_of,
    cards,
    hours,
    number,
    rating,
    suit_or_none,
)

__all__ = [
    "LEVELS",
    "NUMBERS",
    "any_of",
    "cards",
    "decode",
    "hours",
    "number",
    "rating",
    "suit_or_none",
]
