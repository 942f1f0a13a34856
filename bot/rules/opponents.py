"""How an antagonist on file opposes a test."""

from dataclasses import replace

from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Contest, Opponent
from bot.rules.judge import Quality
from bot.rules.sheets import Sheet
from bot.rules.table import Opposition, Table


def level_against(sheet: Sheet, suit: Suit, skill: str) -> int:
    """Return the level of the sheet's skill of this name, or else of its best in this Quality."""
    if same := sheet.skill(skill):
        return same.level
    return max((each.level for each in sheet.skills if each.suit is suit), default=0)


def as_filed(table: Table, opponent: Opponent) -> Opponent:
    """Return the opponent with its antagonist's present name and rank. A typed rank stays."""
    if opponent.rank is not None:
        limits.RANK.check(opponent.rank)
    antagonist = table.antagonist(opponent.antagonist)
    if antagonist is None:
        return opponent
    rank = opponent.rank if opponent.typed else antagonist.sheet.rank
    return replace(opponent, name=antagonist.name, rank=rank, contest=None, unrated=False)


def facing(table: Table, ask: Ask) -> Opponent | None:
    """Return the opponent as it would answer this test now, by the table's setting."""
    if ask.opponent is None:
        return None
    opponent = as_filed(table, ask.opponent)
    antagonist = table.antagonist(opponent.antagonist)
    by_foils = opponent.typed or table.settings.opposition is Opposition.FOILS
    if by_foils or not antagonist:
        return opponent
    if ask.suit is None:  # how it answers is not known until the Quality is
        return replace(opponent, rank=None)
    rating = antagonist.sheet.rating(ask.suit)
    if not rating:
        return replace(opponent, unrated=True)
    cards = table.settings.hand_size(level_against(antagonist.sheet, ask.suit, ask.skill))
    return replace(opponent, contest=Contest(Quality(ask.suit, rating), cards))
