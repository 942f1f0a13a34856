"""The skills or Gifts on one line of a sheet.

The line is split into items. The level and Quality are peeled off each, and what is left is its
name, unless it still looks like more than a name.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.names import check_name, fold, tidy
from bot.rules.sheets import Gift, Skill
from bot.rules.table import Settings
from bot.text import matching, pieces, reading
from bot.text.pieces import Kind, Piece, Pieces

# What a name alone is taken to mean.
LEVEL, COST = 1, 1

_GRADES = {"expert": 2, "untrained": 0}
_SMALL = [word for word, number in reading.NUMBERS.items() if number <= limits.LEVEL.high]
_BEFORE_LEVEL = ("level", "lvl", "lv", "rank", "at", "x")
_BEFORE_COST = ("cost", "costs", "costing", "for", "x")
_AFTER_LEVEL = ("level", "levels", "rank", "ranks", "dot", "dots", "point", "points", "pts")
_AFTER_COST = ("fortune", "doom", "token", "tokens", "point", "points", "pt", "pts")
# Levels in other games' words, which have no number here.
_OTHER_GRADES = re.compile(
    "novice|beginner|amateur|basic|apprentice|trained|skilled|unskilled|competent|proficient|adept"
    "|intermediate|advanced|veteran|master|journeyman|professional|elite|exp|pro|poor|fair|average"
    "|good|great|i{1,3}|iv|v"
)
# What else a sheet counts. Beside a number, these are no skill or Gift.
_TALLIES = re.compile("level|lvl|rank|costs?|fortune|doom|grit|wounds|health|hp|xp|age|total")
# A suit is plain English after "of" or "'s", and in these phrases.
_PHRASE = re.compile(
    r"(?:of|the|and|&|\S+'s) \S+|(?:breaking|broken|winning|lonely) hearts"
    r"|(?:night|golf|social) clubs|(?:cutting|rough) diamonds"
)
_HEADING = re.compile(r"(?:skills|(?:cabal |dark )?gifts)(?: .*)?|(?:cabal|dark) gift")
_SKILL_ADVICE = "Write a name, a level from 0 to 5, and a Quality if you like, one skill a line."
_QUOTE_IT = 'If that is its name, put it in quotes: `"Area 51" 2`.'


@dataclass(frozen=True)
class _Entry:
    name: Pieces
    number: int | None = None
    suit: Suit | None = None
    number_first: bool = False


def _set_apart(piece: Piece) -> bool:
    return bool(piece.before.strip())


def _number(piece: Piece, words: dict[str, int]) -> int | None:
    return reading.number(piece.word, words)


def _without_lead(rest: Pieces, leads: tuple[str, ...]) -> Pieces:
    """Drops the "level" of "Lore level 2". The "cost" of "Old cost: 2" is part of the name."""
    if not rest or rest[-1].word not in leads:
        return rest
    last = rest[-1]
    named = ":" in last.after and last.word != "costs" and not _set_apart(last)
    if named or (last.text == "X" and last.after):
        return rest
    return rest[:-2] if len(rest) > 2 and rest[-2].word == "at" else rest[:-1]


def _last_number(
    rest: Pieces, words: dict[str, int], leads: tuple[str, ...], units: tuple[str, ...]
) -> _Entry | None:
    while len(rest) > 1 and rest[-1].word in units:
        rest = rest[:-1]
    if not rest or (number := _number(rest[-1], words)) is None:
        return None
    name = _without_lead(rest[:-1], leads)
    # "Lore2" has a level, and "2d6" has none.
    if name and not name[-1].after and name[-1].kind is Kind.WORD and len(name[-1].text) < 3:
        return None if rest[-1].text.isdigit() else _Entry(name, number)
    return _Entry(name, number)


@lru_cache(maxsize=64)
def _qualities(names: tuple[str, ...]) -> dict[str, Suit]:
    named = zip(names, SUITS, strict=True)
    return {pieces.words(pieces.cut(fold(name))): suit for name, suit in named}


def _in_phrase(rest: Pieces) -> bool:
    return bool(_PHRASE.fullmatch(pieces.words(rest[-2:])))


def _last_suit(qualities: dict[str, Suit], rest: Pieces) -> _Entry | None:
    for size in sorted({1, *(name.count(" ") + 1 for name in qualities)}, reverse=True):
        name, tail = rest[:-size], rest[-size:]
        if not tail or tail[-1].kind is Kind.QUOTED:
            return None
        said = pieces.words(tail)
        suit = qualities.get(said) or reading.suit_or_none(said)
        if not suit:
            continue
        plainly = tail[0].kind is Kind.SIGN or tail[0].before.strip() not in ("", "-")
        if plainly or not name or _number(name[-1], reading.LEVELS) is not None:
            return _Entry(name, suit=suit)
        # Among the words of a name, "clubs" is a Quality, but not the "heart" of "Stout heart".
        if (said in qualities or said == suit) and not _in_phrase(rest):
            return _Entry(name, suit=suit)
    return None


def _peel_skill(qualities: dict[str, Suit], rest: Pieces) -> _Entry:
    entry, graded = _Entry(rest), rest[-1].word in _GRADES if rest else False
    while entry.name:
        rest = entry.name
        level = _last_number(rest, reading.LEVELS, _BEFORE_LEVEL, _AFTER_LEVEL)
        quality = _last_suit(qualities, rest)
        # Either may be said twice, as in "expert (2)" and "Corpus ♣".
        again = level and level.number == entry.number and (graded or rest[-1].word in _GRADES)
        if level and (entry.number is None or again):
            entry = replace(entry, name=level.name, number=level.number)
        elif quality and (
            not entry.suit
            or (entry.suit is quality.suit and (quality.name or entry.number is None))
        ):
            entry = replace(entry, name=quality.name, suit=quality.suit)
        else:
            break
    return _peel_front(qualities, entry)


def _peel_front(qualities: dict[str, Suit], entry: _Entry) -> _Entry:
    """As in "♣ Weaponry 2", "(Corpus) Weaponry 2", "Expert in Weaponry" and "+2 Weaponry"."""
    if len(entry.name) > 1 and not entry.suit:
        first = entry.name[0]
        suit = qualities.get(first.word) or reading.suit_or_none(first.word)
        if suit and (first.kind is Kind.SIGN or (len(first.word) > 1 and first.after[:1] in ")]")):
            entry = replace(entry, name=entry.name[1:], suit=suit)
    rest = entry.name
    if len(rest) > 2 and rest[0].word in ("level", "lvl", "rank"):
        rest = rest[1:]
    if entry.number is None and len(rest) > 1 and rest[0].after.strip(")]:").startswith(" "):
        level = _number(rest[0], _GRADES)
        if level is not None:
            linked = len(rest) > 2 and rest[1].word in ("in", "at", "with")
            return replace(entry, name=rest[1 + linked :], number=level, number_first=True)
    return entry


def _peel_gift(rest: Pieces) -> _Entry:
    if pieces.words(rest[-2:]) == "no cost":
        return _Entry(_without_lead(rest[:-2], ("at",)), 0)
    # A cost in words needs some sign that it is one, because of "The chosen one".
    said = (
        _set_apart(rest[-1])
        or rest[-1].word in _AFTER_COST
        or any(each.word in ("cost", "costs") for each in rest[-2:-1])
    )
    words = {"free": 0} | (reading.NUMBERS if said else {})
    return _last_number(rest, words, _BEFORE_COST, _AFTER_COST) or _Entry(rest)


def _doubts(entry: _Entry) -> Iterator[bool]:
    """Each way in which what is left may be more than a name."""
    name, text = entry.name, pieces.text(entry.name)
    yield bool(pieces.depth(text)) or len(pieces.split(name)) > 1
    yield any(each.fullmatch(pieces.words(name)) for each in (_HEADING, _TALLIES))
    yield all(unicodedata.category(each)[0] in "PZ" for each in text)
    for piece in name:
        # No level is as high as the 51 of "Area 51 lore", or runs into a letter as in "3D".
        alone = piece.after or piece is name[-1]
        yield bool(piece.kind is Kind.NUMBER and alone and (_number(piece, {}) or 0) <= 20)
    if entry.number is None:
        yield len(name) > 3 and "." in name[-1].after  # a sentence
        yield bool(re.search("[-–—]", name[-1].after))  # a dash in place of the number
        yield len(name) > 6 or bool(re.search(r"[:=/●○•★☆*`+]| [-–—?]|\w{4}\. ", text))
        yield any(each.kind is Kind.NUMBER for each in name)
        yield not any(map(str.isalpha, text))


def _skill_doubts(entry: _Entry) -> Iterator[bool]:
    name = entry.name
    yield any(each.kind is Kind.SIGN or each.word in _GRADES for each in name)
    yield any(each.word in _SMALL and " " in each.after for each in name[1:-1])
    yield bool(entry.suit) and len(name) > 1 and name[-1].word in SUITS and not _in_phrase(name)
    if entry.number is None:
        yield any(_OTHER_GRADES.fullmatch(each.word) for each in (name[0], name[-1]))
        yield name[-1].word in ("skills", *_BEFORE_LEVEL)
        yield unicodedata.category(name[-1].text.rstrip("\ufe0f")[-1:] or " ") == "So"  # pips
        yield len(name) > 1 and bool(matching.misspelt(name[-1].word, [*_GRADES, *SUITS]))


def _gift_doubts(entry: _Entry) -> Iterator[bool]:
    for each in entry.name[1:]:
        yield each.word in ("free", "cost", "costs") and _set_apart(each)
    yield entry.number is None and entry.name[-1].word in ("gifts", "costs")


def _name(entry: _Entry, doubts: Callable[[_Entry], Iterator[bool]], advice: str) -> str:
    if not entry.name:
        raise RuleError(f"{advice} {_QUOTE_IT}" if entry.suit else advice)
    only = entry.name[0]
    if len(entry.name) == 1 and only.kind is Kind.QUOTED:
        if entry.number is None and re.search(r"\d", only.text):
            raise RuleError("Put only the name in quotes, and its number after them.")
    elif any(_doubts(entry)) or any(doubts(entry)):
        raise RuleError(f"{advice} {_QUOTE_IT}")
    return check_name(pieces.name(entry.name))


def _entries(line: str, peel: Callable[[Pieces], _Entry]) -> list[_Entry]:
    """One for each item of the list. An item with no name belongs to the one before it."""
    items: list[list[Piece]] = []
    columns = False
    for item in pieces.split(pieces.cut(line)):
        if items and not peel(item).name:
            items[-1] += item
            columns = True
        else:
            items.append(item)
    entries = [peel(item) for item in items]
    # In "Lore | 2 | Hearts and Riding | 1", the second item starts with the end of the first.
    overrun = columns and any(not peel(item[:n]).name for item in items[1:] for n in (1, 2, 3))
    if overrun or (len(entries) > 1 and _unclear(entries, columns=columns)):
        raise RuleError(
            "This could be one thing or several. Give each its own line, or put one name in quotes."
        )
    return entries


def _unclear(entries: list[_Entry], *, columns: bool) -> bool:
    names = [pieces.text(each.name) for each in entries]
    bare = [name for name, each in zip(names, entries, strict=True) if each.number is None]
    headed = [bool(re.search(":| [-–—] ", name)) for name in names]
    if headed[0] and not all(headed) and entries[0].name[0].kind is not Kind.QUOTED:
        return True  # a heading, perhaps: "Combat: Weaponry 2, Brawling 1"
    if len(bare) == len(entries):
        lower = [name[:1].islower() for name in names]
        # As in "Lore, old", and in "Dread, Smoke and Mirrors".
        return (any(lower) and not lower[0]) or bool(re.search(" (and|&) ", names[-1]))
    # As in "Riding, Lore 2", "Expert: Riding, Lore", "Lore 2, old" and "Lore | 2 | Old".
    shared = entries[0].number is None or entries[0].number_first
    return bool(bare) and (shared or columns or not all(name[:1].isupper() for name in bare))


def skills(settings: Settings, line: str, suit: Suit | None = None) -> list[Skill]:
    """The line's skills. `suit` is the Quality of those that name none."""
    found: list[Skill] = []
    for entry in _entries(line, partial(_peel_skill, _qualities(settings.qualities))):
        name = _name(entry, _skill_doubts, _SKILL_ADVICE)
        if found and entry.number is None and matching.misspelt(name, settings.qualities + SUITS):
            raise RuleError("“{}” is not a Quality. Mend it, or give it its own line.", name)
        level = LEVEL if entry.number is None else limits.LEVEL.check(entry.number)
        found.append(Skill(name, level, entry.suit or suit))
    return found


def gifts(line: str) -> list[Gift]:
    return [
        Gift(
            _name(entry, _gift_doubts, "Write a name, then its cost, and no more."),
            COST if entry.number is None else limits.COST.check(entry.number),
        )
        for entry in _entries(line, _peel_gift)
    ]


def in_quality(settings: Settings, line: str) -> Skill | None:
    """A name and then a Quality, with no level."""
    entry = _last_suit(_qualities(settings.qualities), pieces.cut(line))
    return Skill(pieces.name(entry.name), 0, entry.suit) if entry and entry.name else None


def skill_or_none(settings: Settings, line: str) -> Skill | None:
    """A name, then a level and perhaps a Quality, in either order. The level is not checked."""
    rest = pieces.cut(tidy(line)[: 4 * limits.NAME])
    entry = _peel_skill(_qualities(settings.qualities), rest)
    if entry.number is None:
        return None
    if not entry.name and len(rest) > 1 and _number(rest[-1], reading.LEVELS) == entry.number:
        return Skill(pieces.name(rest[:-1]), entry.number)  # one that is called Clubs, or Rank
    name = pieces.name(entry.name)
    return Skill(name, entry.number, entry.suit) if fold(name) else None
