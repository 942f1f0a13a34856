"""Finding what a typed name means. An ambiguous one is never guessed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple, TypeVar

from bot.rules.errors import Mend, RuleError
from bot.rules.names import fold, tidy, visible, without_article

T = TypeVar("T")

# Letters that are not a plain one with an accent, as typed on a keyboard that lacks them.
_LETTERS = str.maketrans(
    dict(zip("øłđðħıŧŋʼʻ", "olddhitn''", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)


class _Spelling(NamedTuple):
    """A text, ever more loosely."""

    folded: str
    plain: str  # in plain letters, with nothing invisible
    bare: str  # and with no article
    words: str  # and with spaces for punctuation: "o brien"
    joined: str  # or with nothing for it: "obrien"


def _unpunctuated(text: str, gap: str) -> str:
    def spaced(character: str) -> str:
        kind = unicodedata.category(character)
        if kind == "So":
            return f" {character} "
        return gap if kind[0] in "PS" else character

    # The s of "Ada's" is no word, and the 2 of "thug2" is one.
    text = re.sub(r"(?<=[^\W\d]{2})(?=\d)", gap, re.sub(r"'(?=s\b)", "", text))
    return " ".join("".join(map(spaced, text)).split())


@lru_cache(maxsize=1024)
def _spell(folded: str) -> _Spelling:
    plain = visible(folded).translate(_LETTERS) or folded
    bare = without_article(plain)
    return _Spelling(folded, plain, bare, _unpunctuated(bare, " "), _unpunctuated(bare, ""))


def _spellings(text: str, names: Iterable[str]) -> tuple[_Spelling, dict[str, _Spelling]]:
    return _spell(fold(text)), {name: _spell(fold(name)) for name in names}


def _same(text: str, typed: _Spelling, spelt: Mapping[str, _Spelling]) -> list[str]:
    return (
        [name for name in (text, tidy(text)) if name in spelt][:1]
        or [name for name, each in spelt.items() if each.folded == typed.folded]
        or [name for name, each in spelt.items() if each.plain == typed.plain]
        or [name for name, each in spelt.items() if each.bare == typed.bare]
    )


def same(text: str, names: Iterable[str]) -> list[str]:
    """The names that are this one, give or take an article."""
    return _same(text, *_spellings(text, names))


def _starts_a_word(typed: _Spelling, name: _Spelling) -> bool:
    # "Ghoul 1" does not start "Ghoul 12", nor "C#" "Climbing".
    last = typed.bare[-1:]
    as_typed = typed.bare + (" " if last.isdigit() else "")
    loosely = typed.words + ("" if last.isalpha() else " ")
    return f" {as_typed}" in f" {name.plain} " or any(
        f" {loosely}" in f" {words} " for words in (name.words, name.joined) if typed.words
    )


def _has_words(words: str, name: _Spelling) -> bool:
    """Whether the name has all these words in this order, as "Jack Crow Lee" has "Jack Lee"."""
    rest = iter(name.words.split())
    return bool(words) and all(word in rest for word in words.split())


def fitting(text: str, names: Iterable[str]) -> list[str]:
    """Those that are this name, or else have a word that starts with it."""
    typed, spelt = _spellings(text, names)
    if not typed.folded:
        return list(spelt)
    return (
        _same(text, typed, spelt)
        or [
            name for name, each in spelt.items() if typed.words == each.words and " " in typed.words
        ]
        or [name for name, each in spelt.items() if _starts_a_word(typed, each)]
        or [name for name, each in spelt.items() if _has_words(typed.words, each)]
    )


def _within(slips: int, one: str, other: str) -> bool:
    """Whether so few letters added, dropped, changed or swapped make one text the other."""
    if one == other or not slips or abs(len(one) - len(other)) > slips:
        return one == other
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    mended = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        mended.append((one[2:], other[2:]))
    return any(_within(slips - 1, *pair) for pair in mended)


def _slipped(typed: str, meant: str) -> bool:
    length = max(len(typed), len(meant))
    if typed == meant or re.findall(r"\d+", typed) != re.findall(r"\d+", meant):
        return False
    if sorted(typed) == sorted(meant) and _within(1, typed, meant):
        return True
    # A short word with another first letter is another word: Hiding is no slip for Riding.
    if typed[:1] != meant[:1]:
        return length >= 8 and _within(1, typed, meant)
    return length >= 4 and _within(2 if length >= 9 else 1, typed, meant)


def within(text: str, names: Iterable[str]) -> list[str]:
    """The reverse of `fitting`: the names that, if typed, would find this text."""
    return [name for name in names if fitting(name, [text])]


def misspelt(text: str, names: Iterable[str]) -> list[str]:
    """The names that this may be a slip of the finger for, whole or in some of their words."""
    typed, spelt = _spellings(text, names)
    count = len(typed.words.split())

    def runs(words: list[str]) -> list[str]:
        return [" ".join(words[start : start + count]) for start in range(len(words))]

    return [
        name
        for name, each in spelt.items()
        if count
        and typed.words != each.words
        and any(_slipped(typed.words, run) for run in {each.words, *runs(each.words.split())})
    ]


def nearest(text: str, names: Iterable[str], cutoff: float = 0.7) -> list[str]:
    """Up to three names that are spelt much like this one, the likeliest first."""
    typed, spelt = _spellings(text, names)
    by_bare = {each.bare: name for name, each in spelt.items()}
    close = [by_bare[bare] for bare in get_close_matches(typed.bare, by_bare, 3, cutoff)]
    return list(dict.fromkeys([*close, *misspelt(text, spelt)]))[:3]


def resembles(text: str, names: Iterable[str]) -> bool:
    names = list(names)
    return bool(fitting(text, names) or nearest(text, names))


def _inside(text: str, names: Iterable[str]) -> list[str]:
    """The names that the text holds among other words."""
    typed, spelt = _spellings(text, names)
    return [name for name, each in spelt.items() if _has_words(each.words, typed)]


def choose(text: str, options: Mapping[str, T], what: str, advice: str = "") -> T:
    """The one option that the text names. A refusal offers the names that may have been meant."""
    if text in options:
        return options[text]
    found = fitting(text, options) if fold(text) else []
    if len(found) == 1:
        return options[found[0]]
    offered = (found or nearest(text, options) or _inside(text, options))[:5]
    slots = " or ".join("“{}”" for _ in offered)
    if found:
        template = f"“{{}}” could be {slots}. Type more of the name."
    else:
        hint = f" Did you mean {slots}?" if offered else ""
        template = f"There is no {what} called “{{}}”.{hint} {advice}".strip()
    mends = (Mend(name, typed=text, meant=name) for name in offered)
    raise RuleError(template, text, *offered).offering(*mends)


def labelled(**groups: Mapping[str, T]) -> dict[str, T]:
    """Several kinds of thing under one set of names. A name that two share gains its kind."""
    names = [fold(name) for group in groups.values() for name in group]
    return {
        f"{name} ({kind})" if names.count(fold(name)) > 1 else name: thing
        for kind, group in groups.items()
        for name, thing in group.items()
    }


def suggestions(text: str, names: Iterable[str]) -> list[str]:
    """The names that hold this text, those that start with it first, or else the nearest."""
    typed, spelt = _spellings(text, names)
    fit = set(fitting(text, spelt))
    found = [
        name
        for name, each in spelt.items()
        if name in fit or typed.plain in each.plain or _starts_a_word(typed, each)
    ]
    found.sort(key=lambda name: not spelt[name].plain.startswith(typed.plain))
    return found or nearest(text, spelt)
