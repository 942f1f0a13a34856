"""Kept only for code written against version 1.0.0."""

from bot.parse.characters import (
    C,
    antagonist,
    by_name,
    call,
    character,
    characters,
    deck_of,
    deck_owner,
    opponent,
    party,
    protagonist,
    rank_or_opponent,
    stranger_or_opponent,
    test,
    which_test,
)
from bot.parse.name_lists import EVERYONE
from bot.rules.cards import Cards
from bot.rules.views import View

__all__ = [
    "EVERYONE",
    "C",
    "antagonist",
    "by_name",
    "call",
    "character",
    "characters",
    "deck",
    "opponent",
    "party",
    "protagonist",
    "rank_or_opponent",
    "stranger_or_opponent",
    "test",
    "which_test",
]


def deck(table: View, person: str, text: str | None) -> tuple[str, Cards]:
    return deck_of(table, deck_owner(table, person, text))
