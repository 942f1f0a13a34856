"""Kept only for code written against version 1.0.0."""

from bot.parse.matching import T, choose, fitting, labelled, nearest, resembles, same, suggestions

__all__ = ["T", "choose", "fitting", "labelled", "nearest", "resembles", "same", "suggestions"]
