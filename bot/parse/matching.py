"""Match a typed name against a list of names. An ambiguous one is never guessed."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple, TypeVar

from bot.parse import phone
from bot.rules.errors import Choice, RuleError
from bot.rules.names import fold, tidy, visible, without_article

T = TypeVar("T")

# Letters that are not a plain one with an accent, as typed on a keyboard that lacks them.
_LETTERS = str.maketrans(
    dict(zip("øłđðħıŧŋʼʻ", "olddhitn''", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)


_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("en", "an"))
_MOST_WORDS = 5  # that are tried as the plural one


class _Spelling(NamedTuple):
    """One text in several spellings, from the strictest to the loosest."""

    folded: str
    plain: str  # in plain letters, with nothing invisible, and nothing that a phone added
    bare: str  # and with no article
    words: str  # and with spaces for punctuation: "o brien"
    joined: str  # or with nothing for it: "obrien"


def _replace_punctuation(text: str, gap: str) -> str:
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
    plain = phone.word(visible(folded)).translate(_LETTERS) or folded
    bare = without_article(plain)
    return _Spelling(
        folded, plain, bare, _replace_punctuation(bare, " "), _replace_punctuation(bare, "")
    )


def _spellings(text: str, names: Iterable[str]) -> tuple[_Spelling, Mapping[str, _Spelling]]:
    return _spell(fold(text)), _spell_all(tuple(names))


@lru_cache(maxsize=32)  # a form looks up hundreds of words among the same names
def _spell_all(names: tuple[str, ...]) -> Mapping[str, _Spelling]:
    return {name: _spell(fold(name)) for name in names}


def _first_matches(
    spelt: Mapping[str, _Spelling], *rules: Callable[[_Spelling], bool]
) -> list[str]:
    """Try each rule in turn, and return the names matched by the first that matches any."""
    for rule in rules:
        if found := [name for name, spelling in spelt.items() if rule(spelling)]:
            return found
    return []


def _same_spelling(text: str, typed: _Spelling, spelt: Mapping[str, _Spelling]) -> list[str]:
    for exact in (text, tidy(text)):
        if exact in spelt:
            return [exact]
    return _first_matches(
        spelt,
        lambda name: name.folded == typed.folded,
        lambda name: name.plain == typed.plain,
        lambda name: name.bare == typed.bare,
    )


def same(text: str, names: Iterable[str]) -> list[str]:
    """Return the names that equal the text, give or take case, accents and an article."""
    return _same_spelling(text, *_spellings(text, names))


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
    """Return the names that equal the text, or else those that it is short for.

    Blank text fits every name.
    """
    typed, spelt = _spellings(text, names)
    if not typed.folded:
        return list(spelt)
    if equal := _same_spelling(text, typed, spelt):
        return equal
    return _first_matches(
        spelt,
        lambda name: typed.words == name.words and " " in typed.words,
        lambda name: _starts_a_word(typed, name),
        lambda name: _has_words(typed.words, name),
    )


def _within_edits(edits: int, one: str, other: str) -> bool:
    """Whether so few letters added, dropped, changed or swapped make one text the other."""
    if one == other or not edits or abs(len(one) - len(other)) > edits:
        return one == other
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    edited = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        edited.append((one[2:], other[2:]))
    return any(_within_edits(edits - 1, *pair) for pair in edited)


def _is_typo(typed: str, meant: str) -> bool:
    length = max(len(typed), len(meant))
    if typed == meant or re.findall(r"\d+", typed) != re.findall(r"\d+", meant):
        return False
    if sorted(typed) == sorted(meant) and _within_edits(1, typed, meant):
        return True
    # A short word with another first letter is another word: Hiding is no typo for Riding.
    if typed[:1] != meant[:1]:
        return length >= 8 and _within_edits(1, typed, meant)
    return length >= 4 and _within_edits(2 if length >= 9 else 1, typed, meant)


def in_full(text: str, names: Collection[str]) -> list[str]:
    """Return the names that the text is the whole of. "A guard" is never "the guard"."""
    wanted, spelt = _spellings(text, names)
    bare = wanted.plain.removeprefix("the ")
    return _first_matches(
        spelt,
        lambda name: name.folded == wanted.folded,
        lambda name: bare in (name.plain, name.bare),
    )


def singulars(text: str) -> list[str]:
    """Return what the text may be the plural of, on any word, as "Sisters of Mercy" is."""
    word = phone.word(text)
    return [
        word[: found.start()] + singular + word[found.end() :]
        for plural, singular in _ENDINGS
        for found in list(re.finditer(rf"(?<=\w){plural}\b", word))[:_MOST_WORDS]
    ]


def short_forms_of(text: str, names: Iterable[str]) -> list[str]:
    """Return the names that are short for the text. This is the reverse of `fitting`."""
    return [name for name in names if fitting(name, [text])]


def misspelt(text: str, names: Iterable[str]) -> list[str]:
    """Return the names that the text may be a typo for, whole or in some of their words."""
    typed, spelt = _spellings(text, names)
    count = len(typed.words.split())

    def runs(words: list[str]) -> list[str]:
        return [" ".join(words[start : start + count]) for start in range(len(words))]

    return [
        name
        for name, each in spelt.items()
        if count
        and typed.words != each.words
        and any(_is_typo(typed.words, run) for run in {each.words, *runs(each.words.split())})
    ]


def nearest(text: str, names: Iterable[str], cutoff: float = 0.7) -> list[str]:
    """Return up to three names that are spelt much like the text, the likeliest first."""
    typed, spelt = _spellings(text, names)
    by_bare = {each.bare: name for name, each in spelt.items()}
    close = [by_bare[bare] for bare in get_close_matches(typed.bare, by_bare, 3, cutoff)]
    return list(dict.fromkeys([*close, *misspelt(text, spelt)]))[:3]


def resembles(text: str, names: Iterable[str]) -> bool:
    """Whether the text fits any of the names, or is spelt much like one."""
    names = list(names)
    return bool(fitting(text, names) or nearest(text, names))


def similar(text: str, names: Collection[str]) -> list[str]:
    """Return the names that the text is short for or the plural of, or that are like it."""
    return (
        fitting(text, names)
        or [name for one in singulars(text) for name in same(one, names)]
        or short_forms_of(text, names)
        or nearest(text, names)
    )


def did_you_mean(names: Collection[str]) -> str:
    """Return the sentence for a refusal's template, with a place for each name; or ""."""
    return f" Did you mean {' or '.join('“{}”' for _ in names)}?" if names else ""


def choose(text: str, options: Mapping[str, T], what: str, advice: str = "") -> T:
    """Return the one option that the text names, or refuse and offer the likeliest names."""
    if text in options:
        return options[text]
    found = fitting(text, options) if fold(text) else []
    if len(found) == 1:
        return options[found[0]]
    offered = similar(text, options)[:5] if fold(text) else []
    if found:
        template = f"“{{}}” could be {' or '.join('“{}”' for _ in offered)}. Which one?"
    else:
        template = f"There is no {what} called “{{}}”.{did_you_mean(offered)} {advice}".strip()
    choices = (Choice(name, typed=text, meant=name) for name in offered)
    raise RuleError(template, text, *offered).offering(*choices)


def labelled(**groups: Mapping[str, T]) -> dict[str, T]:
    """Merge the groups into one dict. A name in two of them gains its group: “Doom (pile)”."""
    names = [fold(name) for group in groups.values() for name in group]
    return {
        f"{name} ({kind})" if names.count(fold(name)) > 1 else name: thing
        for kind, group in groups.items()
        for name, thing in group.items()
    }


def suggestions(text: str, names: Iterable[str]) -> list[str]:
    """Return the names that contain the text, those that start with it first, or the nearest."""
    typed, spelt = _spellings(text, names)
    fit = set(fitting(text, spelt))
    found = [
        name
        for name, each in spelt.items()
        if name in fit or typed.plain in each.plain or _starts_a_word(typed, each)
    ]
    found.sort(key=lambda name: not spelt[name].plain.startswith(typed.plain))
    return found or nearest(text, spelt)
