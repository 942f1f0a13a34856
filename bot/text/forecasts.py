"""Kept only for code written against version 1.0.0."""

from bot.parse.odds_options import read as question
from bot.text.odds import CHART_RANKS, Chances, Question, chart, word, word_chart

__all__ = ["CHART_RANKS", "Chances", "Question", "chart", "question", "word", "word_chart"]
