"""Parse the skills or Gifts on one line of a sheet.

The line is split into items. The level and Quality are peeled off each, and what is left is its
name, unless it still looks like more than a name.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from bot.parse import cards_and_numbers, matching
from bot.parse.cards_and_numbers import LEVELS, NUMBERS
from bot.parse.sheet import tokenizer
from bot.parse.sheet.tokenizer import Kind, Token, Tokens
from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.names import check_name, fold, tidy
from bot.rules.sheets import Gift, Skill
from bot.rules.table import Settings

# What a name alone is taken to mean.
DEFAULT_LEVEL, DEFAULT_COST = 1, 1

_GRADES = {"expert": 2, "untrained": 0}
_LEVEL_WORDS = [word for word, number in NUMBERS.items() if number <= limits.LEVEL.high]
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
    """One item of a list: what has been peeled off it, and the tokens left for its name."""

    name: Tokens
    number: int | None = None
    suit: Suit | None = None
    number_first: bool = False


def _follows_punctuation(token: Token) -> bool:
    return bool(token.before.strip())


def _number(token: Token, words: dict[str, int]) -> int | None:
    return cards_and_numbers.number(token.word, words)


def _without_lead(rest: Tokens, leads: tuple[str, ...]) -> Tokens:
    """Drop the "level" of "Lore level 2". The "cost" of "Old cost: 2" is part of the name."""
    if not rest or rest[-1].word not in leads:
        return rest
    last = rest[-1]
    named = ":" in last.after and last.word != "costs" and not _follows_punctuation(last)
    if named or (last.text == "X" and last.after):
        return rest
    return rest[:-2] if len(rest) > 2 and rest[-2].word == "at" else rest[:-1]


def _peel_number(
    rest: Tokens, words: dict[str, int], leads: tuple[str, ...], units: tuple[str, ...]
) -> _Entry | None:
    """Peel a number off the end, with any of `leads` before it and `units` after, or give None."""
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
def _suits_by_quality(names: tuple[str, ...]) -> dict[str, Suit]:
    named = zip(names, SUITS, strict=True)
    return {tokenizer.as_words(tokenizer.tokenize(fold(name))): suit for name, suit in named}


def _in_phrase(rest: Tokens) -> bool:
    return bool(_PHRASE.fullmatch(tokenizer.as_words(rest[-2:])))


def _peel_suit(qualities: dict[str, Suit], rest: Tokens) -> _Entry | None:
    """Peel a Quality off the end, or return None if there is none."""
    sizes = {1, *(name.count(" ") + 1 for name in qualities)}
    for size in sorted(sizes, reverse=True):
        name, tail = rest[:-size], rest[-size:]
        if not tail or tail[-1].kind is Kind.QUOTED:
            return None
        words = tokenizer.as_words(tail)
        suit = _suit_named(qualities, words)
        if suit is None:
            continue
        # Among the words of a name, "clubs" is a Quality, but not the "heart" of "Stout heart".
        in_full = words in qualities or words == suit
        if _is_outside_name(name, tail[0]) or (in_full and not _in_phrase(rest)):
            return _Entry(name, suit=suit)
    return None


def _suit_named(qualities: dict[str, Suit], words: str) -> Suit | None:
    return qualities.get(words) or cards_and_numbers.suit_or_none(words)


def _is_outside_name(name: Tokens, token: Token) -> bool:
    """Whether the token after a name is no word of it, as in "Lore ♦", "Lore (d)" or "Lore 2 d"."""
    if token.kind is Kind.SIGN or token.before.strip() not in ("", "-"):
        return True
    return not name or _number(name[-1], LEVELS) is not None


def _peel_skill(qualities: dict[str, Suit], tokens: Tokens) -> _Entry:
    """Peel the level and the Quality off the end, in either order, and then off the front."""
    entry = _Entry(tokens)
    ends_in_grade = bool(tokens) and tokens[-1].word in _GRADES
    while entry.name:
        level = _peel_number(entry.name, LEVELS, _BEFORE_LEVEL, _AFTER_LEVEL)
        quality = _peel_suit(qualities, entry.name)
        if level and _accepts_level(entry, level, ends_in_grade=ends_in_grade):
            entry = replace(entry, name=level.name, number=level.number)
        elif quality and _accepts_suit(entry, quality):
            entry = replace(entry, name=quality.name, suit=quality.suit)
        else:
            break
    return _peel_front_level(_peel_front_suit(qualities, entry))


def _accepts_level(entry: _Entry, peeled: _Entry, *, ends_in_grade: bool) -> bool:
    """Whether the entry has no level yet, or this one only repeats it, as in "expert (2)"."""
    if entry.number is None:
        return True
    return peeled.number == entry.number and (ends_in_grade or entry.name[-1].word in _GRADES)


def _accepts_suit(entry: _Entry, peeled: _Entry) -> bool:
    """Whether the entry has no Quality yet, or this one only repeats it, as in "Corpus ♣"."""
    if entry.suit is None:
        return True
    return peeled.suit is entry.suit and (bool(peeled.name) or entry.number is None)


def _peel_front_suit(qualities: dict[str, Suit], entry: _Entry) -> _Entry:
    """Peel the Quality off "♣ Weaponry" or "(Corpus) Weaponry"."""
    if len(entry.name) < 2 or entry.suit:
        return entry
    first = entry.name[0]
    suit = _suit_named(qualities, first.word)
    set_off = len(first.word) > 1 and first.after[:1] in (")", "]", "")
    if suit and (first.kind is Kind.SIGN or set_off):
        return replace(entry, name=entry.name[1:], suit=suit)
    return entry


def _peel_front_level(entry: _Entry) -> _Entry:
    """Peel the level off "Expert in Weaponry", "+2 Weaponry" or "Level 2 Weaponry"."""
    rest = entry.name
    if len(rest) > 2 and rest[0].word in ("level", "lvl", "rank"):
        rest = rest[1:]
    if entry.number is not None or len(rest) < 2:
        return entry
    level, name = _number(rest[0], _GRADES), rest[1:]
    if level is None or not rest[0].after.strip(")]:").startswith(" "):
        return entry
    if len(name) > 1 and name[0].word in ("in", "at", "with"):
        name = name[1:]
    return replace(entry, name=name, number=level, number_first=True)


def _peel_gift(rest: Tokens) -> _Entry:
    """Peel the cost off the end, if there is one."""
    if tokenizer.as_words(rest[-2:]) == "no cost":
        return _Entry(_without_lead(rest[:-2], ("at",)), 0)
    # A cost in words needs some sign that it is one, because of "The chosen one".
    marked_as_cost = (
        _follows_punctuation(rest[-1])
        or rest[-1].word in _AFTER_COST
        or any(each.word in ("cost", "costs") for each in rest[-2:-1])
    )
    words = {"free": 0} | (NUMBERS if marked_as_cost else {})
    return _peel_number(rest, words, _BEFORE_COST, _AFTER_COST) or _Entry(rest)


def _doubts(entry: _Entry) -> Iterator[bool]:
    """Yield one check after another. If any is true, what is left may be more than a name."""
    name, text = entry.name, tokenizer.as_text(entry.name)
    yield bool(tokenizer.unclosed_brackets(text)) or len(tokenizer.split_items(name)) > 1
    yield any(each.fullmatch(tokenizer.as_words(name)) for each in (_HEADING, _TALLIES))
    yield all(unicodedata.category(each)[0] in "PZ" for each in text)
    for token in name:
        # No level is as high as the 51 of "Area 51 lore", or runs into a letter as in "3D".
        if token.kind is Kind.NUMBER and (token.after or token is name[-1]):
            yield (_number(token, {}) or 0) <= 20
    if entry.number is None:
        yield from _doubts_without_number(name)


def _doubts_without_number(name: Tokens) -> Iterator[bool]:
    text = tokenizer.as_text(name)
    yield len(name) > 3 and "." in name[-1].after  # a sentence
    yield bool(re.search("[-–—]", name[-1].after))  # a dash in place of the number
    yield len(name) > 6 or bool(re.search(r"[:=/●○•★☆*`+]| [-–—?]|\w{4}\. ", text))
    yield any(each.kind is Kind.NUMBER for each in name)
    yield not any(map(str.isalpha, text))


def _skill_doubts(entry: _Entry) -> Iterator[bool]:
    name = entry.name
    yield any(each.kind is Kind.SIGN or each.word in _GRADES for each in name)
    yield any(each.word in _LEVEL_WORDS and " " in each.after for each in name[1:-1])
    yield bool(entry.suit) and len(name) > 1 and name[-1].word in SUITS and not _in_phrase(name)
    if entry.number is None:
        yield from _skill_doubts_without_level(name)


def _skill_doubts_without_level(name: Tokens) -> Iterator[bool]:
    yield any(_OTHER_GRADES.fullmatch(each.word) for each in (name[0], name[-1]))
    yield name[-1].word in ("skills", *_BEFORE_LEVEL)
    yield unicodedata.category(name[-1].text.rstrip("\ufe0f")[-1:] or " ") == "So"  # pips
    yield len(name) > 1 and bool(matching.misspelt(name[-1].word, [*_GRADES, *SUITS]))


def _gift_doubts(entry: _Entry) -> Iterator[bool]:
    for each in entry.name[1:]:
        yield each.word in ("free", "cost", "costs") and _follows_punctuation(each)
    yield entry.number is None and entry.name[-1].word in ("gifts", "costs")


def _checked_name(entry: _Entry, doubts: Callable[[_Entry], Iterator[bool]], advice: str) -> str:
    """Return the entry's name, or refuse with the advice if it may be more than a name."""
    if not entry.name:
        raise RuleError(f"{advice} {_QUOTE_IT}" if entry.suit else advice)
    only = entry.name[0]
    if len(entry.name) == 1 and only.kind is Kind.QUOTED:
        if entry.number is None and re.search(r"\d", only.text):
            raise RuleError("Put only the name in quotes, and its number after them.")
    elif any(_doubts(entry)) or any(doubts(entry)):
        raise RuleError(f"{advice} {_QUOTE_IT}")
    return check_name(tokenizer.as_name(entry.name))


def _parse_entries(line: str, peel: Callable[[Tokens], _Entry]) -> list[_Entry]:
    """Return an entry for each item on the line. Refuse if it is unclear where they divide."""
    items, columns = _join_columns(tokenizer.split_items(tokenizer.tokenize(line)), peel)
    entries = [peel(item) for item in items]
    # In "Lore | 2 | Hearts and Riding | 1", the second item starts with the end of the first.
    overrun = columns and any(not peel(item[:n]).name for item in items[1:] for n in (1, 2, 3))
    if overrun or (len(entries) > 1 and _is_unclear_list(entries, columns=columns)):
        raise RuleError(
            "This could be one thing or several. Give each its own line, or put one name in quotes."
        )
    return entries


def _join_columns(
    items: list[list[Token]], peel: Callable[[Tokens], _Entry]
) -> tuple[list[list[Token]], bool]:
    """Join each nameless item to the one before, as in "Lore | 2". Also return whether any was."""
    joined: list[list[Token]] = []
    for item in items:
        if joined and not peel(item).name:
            joined[-1] += item
        else:
            joined.append(item)
    return joined, len(joined) < len(items)


def _is_unclear_list(entries: list[_Entry], *, columns: bool) -> bool:
    """Whether these entries might be fewer things than they seem, or share one number."""
    if _may_start_with_heading(entries):
        return True
    unnumbered = [tokenizer.as_text(each.name) for each in entries if each.number is None]
    if not unnumbered:
        return False
    if len(unnumbered) == len(entries):
        return _may_be_one_name(unnumbered)
    # As in "Riding, Lore 2", "Expert: Riding, Lore", "Lore 2, old" and "Lore | 2 | Old".
    may_share_number = entries[0].number is None or entries[0].number_first
    return may_share_number or columns or not all(name[:1].isupper() for name in unnumbered)


def _may_start_with_heading(entries: list[_Entry]) -> bool:
    """Whether the list is like "Combat: Weaponry 2, Brawling 1"."""
    headed = [bool(re.search(":| [-–—] ", tokenizer.as_text(each.name))) for each in entries]
    return headed[0] and not all(headed) and entries[0].name[0].kind is not Kind.QUOTED


def _may_be_one_name(names: list[str]) -> bool:
    """Whether a list with no numbers is like "Lore, old" or "Dread, Smoke and Mirrors"."""
    lower = [name[:1].islower() for name in names]
    return (any(lower) and not lower[0]) or bool(re.search(" (and|&) ", names[-1]))


def skills(settings: Settings, line: str, suit: Suit | None = None) -> list[Skill]:
    """Return the skills on a line. `suit` is the Quality of those that name none."""
    found: list[Skill] = []
    for entry in _parse_entries(line, partial(_peel_skill, _suits_by_quality(settings.qualities))):
        name = _checked_name(entry, _skill_doubts, _SKILL_ADVICE)
        if found and entry.number is None and matching.misspelt(name, settings.qualities + SUITS):
            raise RuleError("“{}” is not a Quality. Fix it, or give it its own line.", name)
        level = DEFAULT_LEVEL if entry.number is None else limits.LEVEL.check(entry.number)
        found.append(Skill(name, level, entry.suit or suit))
    return found


def gifts(line: str) -> list[Gift]:
    """Return the Gifts on a line."""
    return [
        Gift(
            _checked_name(entry, _gift_doubts, "Write a name, then its cost, and no more."),
            DEFAULT_COST if entry.number is None else limits.COST.check(entry.number),
        )
        for entry in _parse_entries(line, _peel_gift)
    ]


def skill_in_quality(settings: Settings, line: str) -> Skill | None:
    """Parse a name and then a Quality into a skill at level 0, or return None."""
    entry = _peel_suit(_suits_by_quality(settings.qualities), tokenizer.tokenize(line))
    return Skill(tokenizer.as_name(entry.name), 0, entry.suit) if entry and entry.name else None


def skill_or_none(settings: Settings, line: str) -> Skill | None:
    """Parse a name with a level and perhaps a Quality. The level's range is not checked."""
    rest = tokenizer.tokenize(tidy(line)[: 4 * limits.NAME])
    entry = _peel_skill(_suits_by_quality(settings.qualities), rest)
    if entry.number is None:
        return None
    if not entry.name and len(rest) > 1 and _number(rest[-1], LEVELS) == entry.number:
        # The Skill itself is called Clubs, or Rank.
        return Skill(tokenizer.as_name(rest[:-1]), entry.number)
    name = tokenizer.as_name(entry.name)
    return Skill(name, entry.number, entry.suit) if fold(name) else None
