"""The grammar of skills and Gifts: a name, its number, and perhaps a Quality."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from bot.parse import phone
from bot.parse.cards_and_numbers import LEVELS, quality_or_none
from bot.parse.skills import GAPS, QUOTED, peel_suit, substitute, trim, unquote
from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.table import Settings

FILLED, EMPTY = "●•★◆■⭐⬤⚫", "○◦☆◇□◯⚪"
DOT = f"[{FILLED}{EMPTY}]\ufe0f?"
_DOTS = rf"{DOT}(?: ?{DOT}){{0,4}}"
_IN_FRONT = (
    rf"(?:^|(?<=[,;/|·] ))(?P<level>{_DOTS}|expert|untrained) (?:in |at )?(?P<name>[^,;/|·]+)"
)
# The number is the first on the line, so a name that has one needs quotes.
_ENTRY = (
    rf"(?i)(?P<name>(?>{QUOTED}|\d+(?=[a-z]))?\D{{0,90}}?)(?:\blevel |(?P<cost>\bcosts?:? ))?"
    rf"(?P<number>(?<![a-z])(?:(?<=[ :(])-)?\d{{1,9}}|\+\d|{_DOTS}"
    r"|\b(?:expert|untrained|(?-i:free)|(?<!\w )free)\b)(?P<unit> fortune| doom)?"
)
_LISTED = re.compile(rf"{_ENTRY}(?P<rest>[^\d,;/|·•]{{0,90}}?(?:, [^\d ,;]+)?)(?: ?[,;/|·•] ?|$)")
_DESCRIBED = re.compile(
    rf"{_ENTRY}(?:[)\]]?(?:[:.] | -+ | ?[–—] ?| (?=\())|[)\]] (?=\w))(?P<rest>.+)"
)
_LETTERS = r"[^\d:=,;|·.!?()\[\]{}<>*$£€#%`\"“”–—…\u2190-\u2bff]"
_NAME = re.compile(rf"(?P<words>(?:[^\W_]|\d+){_LETTERS}*)(?: \([^()\d]+\))?")
# The game's own counts, as in "Current Grit: 2".
_GAME_WORD = re.compile(r"(?i)\bgrit\b|^(?:rank|fortune|doom|level|costs?|xp|experience|wounds)$")
# A sentence runs into its number by a very short word, or has only short ones.
_SENTENCE = re.compile(r".* [a-z]{1,2} |[A-Za-z]{1,3}(?: [a-z]{1,3})+ ")
_PLAIN_COST = 9  # a bare number above this is more often an age or a count


class Field(IntEnum):
    NAME = 0
    QUALITIES = 1
    SKILLS = 2
    GIFTS = 3
    LAST = 4  # Grit, or an antagonist's rank


class Line(NamedTuple):
    field: Field
    number: int = 0  # 0 stands for the whole field
    typed: str = ""
    heading: str = ""  # that it stands under
    after_blank: bool = False


@dataclass
class Entry:
    """One thing that a line puts on the sheet."""

    about: Field
    text: str = ""
    number: int = 0
    suit: Suit | None = None
    # It has a Quality, a marked cost or quotes, so it needs no heading.
    is_sure: bool = field(default=True, compare=False)
    # A Gift's description by lines, each with its text and whether it had the `>`.
    described: list[tuple[Line, str, bool]] = field(default_factory=list)


def filled(dots: str) -> int:
    return sum(each in FILLED for each in dots)


def _is_plain(entry: Entry, before_number: str, *, ends_in_stop: bool) -> bool:
    """Whether an entry without quotes has the shape of one, and not of a sentence or a tally."""
    name = _NAME.fullmatch(entry.text)
    if not name or _GAME_WORD.search(entry.text) or _SENTENCE.fullmatch(before_number):
        return False
    words = len(name["words"].split())
    if entry.is_sure:
        return words <= 6
    most_words, most = (3, limits.LEVEL.high) if entry.about is Field.SKILLS else (4, _PLAIN_COST)
    return words <= (1 if ends_in_stop else most_words) and 0 <= entry.number <= most


def _entry(settings: Settings, section: Field, found: re.Match[str], after: str) -> Entry | None:
    name, word = trim(found["name"]), found["number"]
    number = int(word) if word[-1].isdigit() else LEVELS.get(word.lower(), filled(word))
    quality = after.strip(GAPS)
    suit = quality_or_none(settings, quality) if quality else None
    is_cost = bool(found["cost"] or found["unit"])
    # "Spend 2 Fortune" is a sentence, and "Level 3:" is a heading.
    if (quality and not suit) or (is_cost and re.search(r"\w $", found["name"])) or after == ":":
        return None
    is_gift = is_cost or word.lower() == "free" or (section is Field.GIFTS and not suit)
    if not (is_gift or suit):
        name, _, suit = peel_suit(settings, name)
    is_quoted = unquote(name) != name
    about = Field.GIFTS if is_gift else Field.SKILLS
    entry = Entry(about, unquote(name), number, suit, bool(suit or is_cost or is_quoted))
    is_plain = is_quoted or _is_plain(entry, found["name"], ends_in_stop=after == ".")
    return entry if is_plain and not (is_gift and suit) else None


def read_list(settings: Settings, section: Field, text: str) -> list[Entry]:
    """Return the skills or Gifts of a line, or nothing if any part of it is something else."""

    def turned(found: re.Match[str]) -> str:
        has_number = re.search(r"\d", found["name"])  # as "Expert witness 3" has
        return found[0] if has_number else f"{found['name'].strip()}: {found['level']}"

    text = substitute(rf"(?<!\w){phone.MINUS}(?=\d)", "-", substitute(_IN_FRONT, turned, text))
    entries, start = [], 0
    while start < len(text):
        found = _LISTED.match(text, start)
        if not found or not (entry := _entry(settings, section, found, found["rest"])):
            return []
        entries.append(entry)
        start = found.end()
    return entries


def read_described(settings: Settings, section: Field, text: str, line: Line) -> list[Entry]:
    """Return the Gift of a line such as "Second sight 2: see the dead", or nothing."""
    found = _DESCRIBED.match(text)
    entry = found and _entry(settings, section, found, "")
    if not found or not entry or entry.about is not Field.GIFTS:
        return []
    entry.described.append((line, found["rest"], False))
    return [entry]
