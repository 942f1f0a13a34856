"""Parse the Qualities, Grit and rank of a sheet."""

import re
from dataclasses import replace
from functools import lru_cache

from bot.parse import cards_and_numbers, phone
from bot.parse.cards_and_numbers import SUIT_WORDS, VALUES, any_of
from bot.render import markup
from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError, require
from bot.rules.names import LONGEST, fold
from bot.rules.sheets import Sheet
from bot.rules.table import Settings
from cogs.characters.sheet_reader.entries import DOT, EMPTY, Entry, Field, filled

_ADVICE = "Write a Quality or its suit, and a rating: `clubs 6`."
_SCORE = re.compile(r"(?P<now>\d{1,9})(?: ?(?P<over>/|of) ?(?P<most>\d{0,9}))?")
SCORE = rf"\d{{1,9}}(?: ?(?:/|of) ?\d{{1,9}})?|{DOT}(?: ?{DOT})*"


@lru_cache(maxsize=64)
def _vocabulary(qualities: tuple[str, ...]) -> tuple[dict[str, Suit], re.Pattern[str]]:
    """Return the suit that each word stands for, and the pattern that `_scan` reads a line by."""
    names = {
        phone.word(f"({spelling})")[1:-1]: suit  # in brackets, or folding would drop its quotes
        for name, suit in zip(qualities, SUITS, strict=True)
        for spelling in (fold(name), markup.escape(name), name)
    }
    suits = SUIT_WORDS | names
    return suits, re.compile(
        # A name comes first where the bot printed it, since a table may call a Quality "Ace".
        rf"(?P<printed>{any_of(names)})(?=: \w| [♣♦♥♠])"
        rf"|(?P<word>{any_of(suits | VALUES)})(?!(?<=[a-z])[a-z]|(?<=\d)\d)"
        r"|(?P<number>\d\d?(?!\d))"
        r"""|(?:of|and)\b|(?<!\s)-|-(?!\d)|[\s:=,;/|·•&*_`'"()\[\].]"""
        r"|(?P<stray>.)"
    )


def _scan(settings: Settings, line: str) -> list[Suit | str]:
    """Return the line's Qualities and ratings in order, or nothing if it has anything else."""
    suits, pattern = _vocabulary(settings.qualities)
    found: list[Suit | str] = []
    last = None
    for match in pattern.finditer(phone.word(f"({line})") if len(line) < LONGEST else ""):
        if match["stray"]:
            return []
        if match["number"] or cards_and_numbers.number(match["word"] or "", VALUES) is not None:
            found.append(match[0])
        elif match.lastgroup and suits[match[0]] is not last:  # "Corpus ♣" is one Quality
            found.append(last := suits[match[0]])
    return found


def read(settings: Settings, line: str, *, expected: bool = False) -> list[Entry]:
    """Return each Quality with its rating, or nothing if the line has anything else.

    All are written as "clubs 6", or all as "6 clubs". Where ratings are `expected`, four alone are
    in the suits' order, and bad ones are refused. Elsewhere "a spade" is only a spade.
    """
    found = _scan(settings, line)
    suits = [each for each in found if isinstance(each, Suit)]
    rated = [each for each in found if not isinstance(each, Suit)]
    if expected and not suits and len(rated) == len(SUITS):
        suits = list(SUITS)
    elif len(suits) != len(rated) or suits not in (found[::2], found[1::2]):
        require(not (expected and rated and found[1:]), _ADVICE)
        return []
    elif not expected and found == [*rated[:1], *suits[:1]]:
        return []
    pairs = zip(suits, map(cards_and_numbers.rating, rated), strict=True)
    return [Entry(Field.QUALITIES, suit, rating, suit) for suit, rating in pairs]


def with_score(sheet: Sheet, text: str) -> Sheet:
    """Return the sheet with this Grit or, if it is an antagonist's, this rank."""
    if re.match(DOT, text) and re.fullmatch(SCORE, text):
        spent = sum(each in EMPTY for each in text)
        text = f"{filled(text)}/{filled(text) + spent}" if spent else str(filled(text))
    score = _SCORE.fullmatch(phone.word(text) or "0")
    if sheet.rank is not None:
        if not score or score["over"]:
            raise RuleError("Rank is one whole number, with no sign or maximum.")
        return replace(sheet, rank=limits.RANK.check(int(score["now"])))
    if not score or int(score["most"] or score["now"]) < int(score["now"]):
        raise RuleError("Write the Grit that is left, and any maximum that is no smaller: `2/3`.")
    grit = limits.GRIT.check(int(score["now"]))
    if score["over"]:
        most = limits.GRIT.check(int(score["most"])) if score["most"] else None
    else:  # a number alone keeps the maximum, or raises it
        most = None if sheet.grit_max is None else max(sheet.grit_max, grit)
    return replace(sheet, grit=grit, grit_max=most)
