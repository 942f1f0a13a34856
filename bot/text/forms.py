"""Kept only for code written against version 1.0.0."""

from bot.parse.sheet.form import ConflictError, Fields, T, labels, marks, merge, write
from bot.parse.sheet.ratings import suit_or_none
from bot.parse.sheet.skills_and_gifts import skill_or_none

__all__ = [
    "ConflictError",
    "Fields",
    "T",
    "labels",
    "marks",
    "merge",
    "skill_or_none",
    "suit_or_none",
    "write",
]
