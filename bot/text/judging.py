"""Kept only for code written against version 1.0.0."""

from bot.parse.judge_options import JudgeOptions as Typed
from bot.text.judged import word

__all__ = ["Typed", "word"]
