"""Kept only for code written against version 1.0.0."""

from bot.parse.spend_options import condition, gift, pile, piles
from bot.parse.spend_options import doom_user as villain

__all__ = ["condition", "gift", "pile", "piles", "villain"]
