"""Peel the level and the Quality off a typed skill. What is left is its name."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bot.parse import cards_and_numbers
from bot.parse.cards_and_numbers import LEVELS, any_of
from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.names import fold, tidy
from bot.rules.sheets import Skill
from bot.rules.table import Settings

OPENERS, CLOSERS, SEPARATORS = "([{（", ")]}）", ",;/|·•，；、"
_FILLERS = " :=.…-‐‑–—−→：_~>" + SEPARATORS
GAPS = _FILLERS + OPENERS + CLOSERS
GAP = re.escape(GAPS)
QUOTED = r'"(?:[^"]|"")+"|[“„][^“”„]+[”“]'
_LEAD = re.compile(rf"^(?:(?!-\d)[{re.escape(_FILLERS + CLOSERS)}])+")  # but no minus
_EMPHASIS = (r"\*\*", r"\*", "```", "`", r"(?:\b__|__\b)", r"(?:\b_|_\b)")

_NEAR_END = 80  # how far from the end a number or a Quality can start
_SIGN = "[♣♧♦♢♥♡❤♠♤]"
_DIGITS = r"(?:\+|(?<![^ :=(\[,;/|])-)?(?<!\d)(?<!\d\.)\d{1,9}"  # no minus in "Rowing-1"
_NUMBER = rf"({_DIGITS}|(?<![^\W\d])(?:{any_of(LEVELS)}|free|no cost))"
_LEVEL = re.compile(rf"(?i){_NUMBER}(?:[{GAP}]*(?:(?:level|rank|dot|point)s?|pts))?$")
# As in "Expert in Weaponry" and "+2 Weaponry", and then "♣ Weaponry" and "(Corpus) Weaponry".
_FRONT_LEVEL = re.compile(
    rf"(?i)(?:(?:level|lvl|rank) ?)?[(\[]?({_DIGITS}|expert|untrained)[)\]:]* (?:(?:in|at|with) )?"
)
_FRONT_SUIT = re.compile(rf"[(\[]?({_SIGN}[\ufe0e\ufe0f]?|\w\w+(?=[)\]]))")
_WORD_START = re.compile(rf"(?<![^{GAP}\d\ufe0e\ufe0f])[^{GAP}]|{_SIGN}")
# A suit is plain English after "of" or "'s", and in these phrases.
_PHRASE = re.compile(
    r"(?i)(?:(?:\bof|\bthe|\band|&|['’]s) \w+|\b(?:breaking|broken|winning|lonely) hearts"
    r"|\b(?:night|golf|social) clubs|\b(?:cutting|rough) diamonds)$"
)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unquote(text: str) -> str:
    """Return what is inside the quotes of a quoted name, or any other text as it is."""
    if not re.fullmatch(QUOTED, text):
        return text
    return text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]


def substitute(pattern: str, by: str | Callable[[re.Match[str]], str], text: str) -> str:
    """Replace the pattern, in any case, wherever it is not in quotes."""
    either = rf"(?i)(?P<quoted>{QUOTED})|{pattern}"
    return re.sub(either, lambda m: m["quoted"] or (by if isinstance(by, str) else by(m)), text)


def without_markdown(text: str) -> str:
    for mark in _EMPHASIS:
        pair = rf"(?<!\\){mark}(?!{mark}| )(?P<inside>.{{1,200}}?){mark}"
        text = substitute(pair, lambda found: found["inside"], text)
    return substitute(r"\\(?P<escaped>[^\w\s]|_)", lambda found: found["escaped"], text)


def trim(text: str) -> str:
    """Return the text with its own brackets, and no other punctuation around it."""
    return _LEAD.sub("", text).rstrip(_FILLERS + OPENERS)


class Peeled(NamedTuple):
    name: str
    number: int | None = None
    suit: Suit | None = None


def _peel_level(text: str) -> Peeled:
    """Peel a level off the end, with any word that leads to it, as in "Lore level 2"."""
    found = _LEVEL.search(text.rstrip(GAPS), len(text) - _NEAR_END)
    if not found or (number := cards_and_numbers.number(found[1], LEVELS)) is None:
        return Peeled(text)
    name = text[: found.start()]
    if not re.search(r"\w (?!costs)\w+: ?$|\bX\W+$", name):  # as in "Spirit level: 2"
        name = re.sub(rf"(?i)(?:(?<=\W)at )?\b(?:level|lvl|lv|rank|at|x)[{GAP}]*$", "", name)
    is_dice = found[1].isdigit() and re.search(r"(?<![^\W\d])[^\W\d]{1,2}$", name)  # "2d6"
    return Peeled(text) if is_dice else Peeled(trim(name), number)


def _suit(settings: Settings, text: str) -> Suit | None:
    named = dict(zip(map(fold, settings.qualities), SUITS, strict=True))
    return named.get(fold(text)) or cards_and_numbers.suit_or_none(text)


def peel_suit(settings: Settings, text: str) -> Peeled:
    """Peel a Quality off the end."""
    bare = text.rstrip(GAPS)
    starts = [found.start() for found in _WORD_START.finditer(bare, len(bare) - _NEAR_END)]
    for start in starts[-4:]:
        name, last = bare[:start], bare[start:]
        if re.search('["“”]', last) or not (suit := _suit(settings, last)):
            continue
        # Among the words of a name, "clubs" is a Quality, but not the "heart" of "Stout heart".
        in_full = fold(last) in (suit, fold(settings.quality(suit))) and not _PHRASE.search(bare)
        is_set_off = re.search(rf"(?i)(?:^|[:=,;/|·.–—()\[\]]|{_NUMBER})[ -]*$", name[-_NEAR_END:])
        if in_full or is_set_off or re.match(_SIGN, last):
            return Peeled(trim(name), suit=suit)
    return Peeled(text)


def peel_skill(settings: Settings, text: str) -> Peeled:
    """Peel the level and the Quality off the end, in either order, and then off the front."""
    name, number, suit = trim(text), None, None
    for _ in range(4):  # each may be said twice, as in "expert (2), Corpus ♣"
        level = _peel_level(name)
        repeats = level.number == number and re.search("(?i)expert|untrained", text)
        quality = peel_suit(settings, name)
        # A Quality's word can be the name itself, as in "Clubs 2 ♣".
        is_name: bool = suit is not None and number is not None and not quality.name
        if level.number is not None and (number is None or repeats):
            name, number = level.name, level.number
        elif quality.suit and suit in (None, quality.suit) and not is_name:
            name, suit = quality.name, quality.suit
        else:
            break
    front = None if suit else _FRONT_SUIT.match(name)
    if front and trim(name[front.end() :]) and (suit := _suit(settings, front[1])):
        name = trim(name[front.end() :])
    if number is None and (front := _FRONT_LEVEL.match(name)):
        name, number = trim(name[front.end() :]), cards_and_numbers.number(front[1], LEVELS)
    return Peeled(name, number, suit)


def skill_in_quality(settings: Settings, line: str) -> Skill | None:
    """Parse a name and then a Quality into a skill at level 0, or return None."""
    name, _, suit = peel_suit(settings, without_markdown(line))
    return Skill(unquote(name), 0, suit) if name and suit else None


def skill_or_none(settings: Settings, line: str) -> Skill | None:
    """Parse a name with a level and perhaps a Quality. The level's range is not checked."""
    text = without_markdown(tidy(line)[: 4 * limits.NAME])
    name, level, suit = peel_skill(settings, text)
    if not name and (last := _LEVEL.search(text.rstrip(GAPS))):
        name, suit = trim(text[: last.start()]), None  # the skill itself is called Clubs, or Rank
    return Skill(unquote(name), level, suit) if level is not None and fold(unquote(name)) else None
