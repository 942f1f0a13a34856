"""A sheet as the five fields of a form, and back."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar
from zlib import crc32

from bot.rules import limits
from bot.rules.cards import SUITS, Suit, face
from bot.rules.errors import RuleError
from bot.rules.names import check_name, fold, tidy
from bot.rules.sheets import Gift, Ratings, Sheet, Skill
from bot.rules.table import Settings
from bot.text import reading

T = TypeVar("T")
Fields = Sequence[str]

_BULLET = re.compile(r"^(?:[•·◦▪‣●–—-]+ ?|[*+>] |\d{1,2}[.)] )+")
# Possessive, so that a ruled line of dashes cannot set the pattern backtracking.
_GAP = r"(?:[ :=,(\[–—]|- |(?<=\w)-(?=\w)|(?<=\w)\+(?=\d))++"
_LEVEL = rf"(?:level |lvl )?([-+]?\d{{1,9}}|{reading.any_of(reading.LEVELS)})"
_LEVEL_FIRST = re.compile(rf"{_GAP}{_LEVEL}(?![\w]|[.,]\d)[)\]]?", re.I)
_COST = re.compile(
    rf"(.+?){_GAP}(?:costs?:? )?([-+]?\d{{1,9}}|free)(?: (?:fortune|doom|tokens?))?[)\].]*", re.I
)
# Only when set apart, since "Breaking hearts 3" names no Quality.
_QUALITY_FIRST = re.compile(r"(.+?)(?: ?[(\[]|[,:] | (?=[♣♦♥♠]))(.+?)[)\]]?")
_RATING = r"(\d{1,9}|[tjqka]|jack|queen|king|ace)"
_EDGES = " :=,()[].-–—"


class ConflictError(RuleError):
    """A field was changed both in the form and, meanwhile, at the table."""

    def __init__(self, labels: Sequence[str], marks: Sequence[int]) -> None:
        super().__init__(
            f"{' and '.join(labels)} changed at the table while your form was open, so nothing "
            "was saved. Look at the sheet as it is now; saving again puts your text in its place."
        )
        self.marks = marks


def labels(*, antagonist: bool) -> Fields:
    last = ("Dark Gifts", "Rank") if antagonist else ("Cabal Gifts", "Grit")
    return ("Name", "Qualities", "Skills", *last)


def write(settings: Settings, sheet: Sheet) -> Fields:
    ratings = zip(settings.qualities, sheet.ratings, strict=True)
    return (
        sheet.name,
        "\n".join(f"{name}: {face(rating)}" for name, rating in ratings if rating),
        "\n".join(f"{s.name}: {s.level} {s.suit or ''}".strip() for s in sheet.skills),
        "\n".join(f"{gift.name}: {gift.cost}" for gift in sheet.gifts),
        str(sheet.rank or sheet.grit),
    )


def marks(fields: Fields) -> list[int]:
    """A checksum of each field. A form carries them, to tell later who changed what."""
    return [crc32("\n".join(filter(None, map(tidy, f.splitlines()))).encode()) for f in fields]


def merge(settings: Settings, sheet: Sheet, typed: Fields, opened: Sequence[int]) -> Sheet:
    """The sheet as it is now, with only those fields replaced that were edited in the form."""
    antagonist = sheet.rank is not None
    names, now = labels(antagonist=antagonist), marks(write(settings, sheet))
    edited = [
        mark not in (was, is_) for mark, was, is_ in zip(marks(typed), opened, now, strict=True)
    ]
    if clashes := [i for i in range(5) if edited[i] and now[i] != opened[i]]:
        seen = [now[i] if i in clashes else opened[i] for i in range(5)]
        raise ConflictError([names[i] for i in clashes], seen)

    def read_skill(line: str) -> Skill:
        return _skill(settings, line)

    last = _count(typed[4], names[4]) if edited[4] else sheet.rank or sheet.grit
    return Sheet(
        check_name(typed[0]) if edited[0] else sheet.name,
        _ratings(settings, typed[1]) if edited[1] else sheet.ratings,
        _lines(typed[2], names[2], read_skill) if edited[2] else sheet.skills,
        _lines(typed[3], names[3], _gift) if edited[3] else sheet.gifts,
        grit=0 if antagonist else last,
        rank=last if antagonist else None,
    )


def _count(text: str, label: str) -> int:
    number = reading.number(re.sub(rf"(?i){label}:?", "", text).strip() or "0")
    if number is None:
        raise RuleError(f"{label} is a whole number, and “{{}}” is not. Type one.", tidy(text))
    return number


def _lines(text: str, label: str, read: Callable[[str], T]) -> tuple[T, ...]:
    found: list[T] = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = _BULLET.sub("", tidy(raw)).rstrip(",; ")
        try:
            found += [read(part) for part in _several(line) if part]
        except RuleError as error:
            lead = f"{label}, line {number}, “{{}}”: "
            raise RuleError(lead + error.template, line, *error.typed) from None
    return tuple(found)


def _several(line: str) -> list[str]:
    """ "Lore 1, Weaponry 2" is two entries; "Lore, old: 1" and "Lore, 1, hearts" are one."""
    parts = [part.strip() for part in re.split(r"[,;](?!\d)", line)]
    return parts if all(_LEVEL_FIRST.search(part[:200]) for part in parts) else [line]


def suit_or_none(settings: Settings, text: str) -> Suit | None:
    """A suit, or the table's name for it, or both as in "Corpus ♣"."""
    names = {fold(name): suit for name, suit in zip(settings.qualities, SUITS, strict=True)}
    text = fold(text)
    if suit := names.get(text) or reading.suit_or_none(text):
        return suit
    name, _, sign = text.rpartition(" ")
    suit = reading.suit_or_none(sign.strip("()"))
    return suit if suit and names.get(name) is suit else None


def skill_or_none(settings: Settings, line: str) -> Skill | None:
    """A name, then a level and perhaps a Quality, in either order."""
    line = tidy(line)
    for level in reversed(list(_LEVEL_FIRST.finditer(line[:200]))):
        name, rest = line[: level.start()], line[level.end() :].strip(_EDGES)
        suit = suit_or_none(settings, rest)
        if not rest and (inner := _QUALITY_FIRST.fullmatch(name)):
            suit = suit_or_none(settings, inner[2])
            name = inner[1] if suit else name
        if name and (suit or not rest):
            return Skill(name, reading.number(level[1], reading.LEVELS) or 0, suit)
    return None


def _skill(settings: Settings, line: str) -> Skill:
    skill = skill_or_none(settings, line)
    if skill is None:
        raise RuleError("Write a name, a level, and if you like a Quality: `Weaponry 2 clubs`.")
    return Skill(check_name(skill.name), limits.LEVEL.check(skill.level), skill.suit)


def _gift(line: str) -> Gift:
    if priced := _COST.fullmatch(line[:200]):
        return Gift(check_name(priced[1]), limits.COST.check(reading.number(priced[2]) or 0))
    if _LEVEL_FIRST.search(line[:200]) and re.search(r"\d", line):
        raise RuleError("Write a name, then its cost as the last thing on the line.")
    return Gift(check_name(line), 1)


def _ratings(settings: Settings, text: str) -> Ratings:
    def read(line: str) -> list[tuple[Suit, int]]:
        whole = re.fullmatch(rf"(?i)(.+?){_GAP}{_RATING}[)\].]?", line)
        if whole and (suit := suit_or_none(settings, whole[1])):
            return [(suit, reading.rating(whole[2]))]
        pairs = re.split(rf"(?i)[ :=]*(?<![a-z]){_RATING}\b[,;/·| ]*", line)
        suits = [suit_or_none(settings, name) for name in pairs[:-1:2]]
        if pairs[-1] or not all(suits):
            raise RuleError("Write a Quality or its suit, then a rating: `clubs 6`.")
        return list(zip(filter(None, suits), map(reading.rating, pairs[1::2]), strict=True))

    bare = re.split(r"[\s,;/]+", text.strip())
    if len(bare) == len(SUITS) and all(re.fullmatch(_RATING, word, re.I) for word in bare):
        found = list(zip(SUITS, map(reading.rating, bare), strict=True))
    else:
        found = [pair for pairs in _lines(text, "Qualities", read) for pair in pairs]
    rated = dict(found)
    if len(rated) < len(found):
        raise RuleError("A Quality is rated twice. Keep one of the two.")
    clubs, diamonds, hearts, spades = map(rated.get, SUITS)
    return clubs, diamonds, hearts, spades
