"""Kept only for code written against version 1.0.0."""

from bot.parse.test_options import TestOptions as Options
from bot.parse.test_options import quality, skill

__all__ = ["Options", "quality", "skill"]
