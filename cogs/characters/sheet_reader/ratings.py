"""Parse the Qualities, Grit and rank of a sheet."""

import re
from dataclasses import replace
from functools import lru_cache

from bot.parse import cards_and_numbers, phone
from bot.parse.cards_and_numbers import NUMBERS, SUIT_WORDS, VALUES, any_of
from bot.render import markup
from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.names import LONGEST, fold
from bot.rules.sheets import Sheet
from bot.rules.table import Settings

_SCORE = re.compile(
    r"(?:(?:grit|rank) ?[:=]? ?)?(?P<now>[-+]? ?\w+)"
    r"(?: ?(?:(?P<separator>/|(?:out )?of|,? ?\(?max(?:imum)?:?) ?(?P<most>\w*)\)?))?"
    r"(?: grit)?"
)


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
        r"|(?P<number>\d+)"
        r"""|(?:of|and|in|is|at)\b|(?<!\s)-|-(?!\d)|[\s:=,;/|·•&*_`'"()\[\].→>]"""
        r"|(?P<stray>.)"
    )


def _scan(settings: Settings, line: str) -> list[Suit | str]:
    """Return the line's Qualities and ratings in order, or nothing if it has anything else."""
    suits, pattern = _vocabulary(settings.qualities)
    found: list[Suit | str] = []
    last = None
    for match in pattern.finditer(phone.word(f"({line})")):
        if match["stray"]:
            return []
        if match["number"] or cards_and_numbers.number(match["word"] or "", VALUES) is not None:
            found.append(match[0])
        elif match.lastgroup and suits[match[0]] is not last:  # "Corpus ♣" is one Quality
            found.append(last := suits[match[0]])
    return found


def qualities(settings: Settings, line: str) -> list[tuple[Suit, str]]:
    """Return each Quality with its rating as typed, or nothing if the line has anything else.

    All are written as "clubs 6", or all as "6 clubs". Four ratings alone are in the suits' order.
    """
    found = _scan(settings, line) if len(line) < LONGEST else []
    suits = [each for each in found if isinstance(each, Suit)]
    rated = [each for each in found if not isinstance(each, Suit)]
    if not suits and len(rated) == len(SUITS):
        return list(zip(SUITS, rated, strict=True))
    if suits and len(suits) == len(rated) and suits in (found[::2], found[1::2]):
        return list(zip(suits, rated, strict=True))
    try:
        return [(card.suit, str(card.value)) for card in cards_and_numbers.cards(line, "Qualities")]
    except RuleError:
        return []


def only_qualities(settings: Settings, line: str) -> list[Suit]:
    """Return the Qualities on a line that has nothing else, as the top row of a table does."""
    found = _scan(settings, line) if len(line) < LONGEST else []
    suits = [each for each in found if isinstance(each, Suit)]
    return suits if suits == found else []


def on_one_line(text: str) -> str:
    """Return the text with its lines joined where they have only ratings."""
    rated = rf"(?:[ ,;/]*\b(?:\d+|{any_of(VALUES)})\b){{1,4}}[ ,;/\r]*"
    return re.sub(rf"(?im)^({rated})\n+(?={rated}$)", r"\1 ", text.replace("\r\n", "\n"))


def _parse_score(text: str, label: str) -> tuple[int, re.Match[str]]:
    """Return the first number of a score such as "2/3", and the match with the rest of it."""
    match = _SCORE.fullmatch(phone.word(text).strip("*` ") or "0")
    if match and match["now"][0] in "-+":
        raise RuleError(f"Write the new total for {label}, with no + or − before it.")
    number = cards_and_numbers.number(match["now"], NUMBERS | {"none": 0}) if match else None
    if not match or number is None:
        raise RuleError(f"{label} is a whole number. Type one.")
    return number, match


def _rank(text: str) -> int:
    number, match = _parse_score(text, "Rank")
    if match["separator"]:
        raise RuleError("Rank is one number, with no maximum.")
    return limits.RANK.check(number)


def _grit(text: str, most: int | None) -> tuple[int, int | None]:
    """Return Grit and its maximum. A number alone keeps or raises the maximum; "2/" drops it."""
    number, match = _parse_score(text, "Grit")
    limits.GRIT.check(number)
    if not match["separator"]:
        return number, None if most is None else max(most, number)
    if match["most"] in ("", "none"):
        return number, None
    most = cards_and_numbers.number(match["most"])
    if most is None or most < number:
        raise RuleError("Write the Grit that is left, then a maximum that is no smaller: `2/3`.")
    return number, limits.GRIT.check(most)


def with_score(sheet: Sheet, text: str) -> Sheet:
    """Return the sheet with this Grit or, if it is an antagonist's, this rank."""
    if sheet.rank is not None:
        return replace(sheet, rank=_rank(text))
    grit, most = _grit(text, sheet.grit_max)
    return replace(sheet, grit=grit, grit_max=most)
