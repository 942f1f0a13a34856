"""What the Attacks and Damage fields share: "names: the rest" on each line, and no line twice."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol, TypeVar

from bot.parse import matching, phone
from bot.rules import limits
from bot.rules.errors import Choice, RuleError
from bot.rules.names import fold, tidy

_MOST_FAULTS = 5
_BULLET = re.compile(r"^(?:[-–—*] |[•·◦▪‣・] ?)")
_INFORMATION = re.compile(r"^\((?:Result|In all|On file):[^()]*\) ?")
_GAP = re.compile(r"[:,;]")
_BRACKETS = re.compile(r"\([^()]{0,200}\)$")


class Meaning(Protocol):
    """One thing that a line does."""

    @property
    def key(self) -> Hashable:
        """What another line would repeat."""


M = TypeVar("M", bound=Meaning)


def unbracketed(text: str) -> str:
    """Return text that can stand inside a remark, whose own brackets and semicolons end it."""
    return tidy(re.sub("[();]", " ", phone.narrow(text)))


def information(text: str) -> str:
    """Return a line that is only to be read. `clean` knows the word that it starts with."""
    return f"({unbracketed(text)})"


def clean(line: str) -> str:
    """Return a line without what a phone adds, or what the form only had for information."""
    return _INFORMATION.sub("", _BULLET.sub("", phone.without_stop(phone.narrow(line))))


@lru_cache(maxsize=1024)
def spelling(name: str) -> str:
    """Return the name of a skill or a condition as it is compared."""
    return re.sub(" ?([,;:()]) ?", r"\1", phone.word(phone.narrow(name)))


def require_few(field: str, text: str, given: Iterable[str], names: Iterable[str]) -> None:
    """Refuse a field that would keep other tables waiting. The clean `given` lines are its own.

    Any word may be short for a name and need looking up, so it counts unless it is in a whole one.
    """
    typed = Counter(map(clean, text.splitlines())) - Counter(given)
    whole, entries = set(map(fold, names)), 0
    for line in filter(None, typed.elements()):
        parts = _GAP.split(_BRACKETS.sub("", line))
        entries += sum(1 if fold(part) in whole else len(part.split()) or 1 for part in parts)
        _require_within_limit(field, entries)


def _require_within_limit(field: str, entries: int) -> None:
    if entries > limits.FORM_ENTRIES:
        raise RuleError(
            f"{field} takes at most {limits.FORM_ENTRIES} entries, counting each name and word "
            "outside brackets. This has more, so nothing changed. Drop some lines."
        )


def parse_each(
    field: str, text: str, parse: Callable[[str], Sequence[M]], given: Iterable[M] = ()
) -> list[M]:
    """Return all that the lines mean, or refuse with the first few faults.

    Only what the form was `given` more than once may be there more than once.
    """
    found: list[M] = []
    faults: list[RuleError] = []
    allowed = Counter(meaning.key for meaning in given)
    places: dict[Hashable, list[int]] = {}
    for number, line in enumerate(map(clean, text.splitlines()), 1):
        try:
            for meaning in parse(line) if line else ():
                earlier = places.setdefault(meaning.key, [])
                if len(earlier) >= allowed.get(meaning.key, 1):
                    what = "itself" if earlier[0] == number else f"line {earlier[0]}"
                    raise RuleError(f"“{{}}” repeats {what}. Say it once.", line)
                earlier.append(number)
                found.append(meaning)
        except RuleError as error:
            fault = RuleError(f"{field}, line {number}: {error.template}", *error.typed)
            faults.append(fault.offering(*_in_field(text, number, error.choices)))
        if len(faults) == _MOST_FAULTS:
            break
        _require_within_limit(field, len(found))  # "thugs" is one word, and many foes
    if faults:
        typed = (text for fault in faults for text in fault.typed)
        refusal = RuleError("\n".join(fault.template for fault in faults), *typed)
        raise refusal.offering(*faults[0].choices)
    return found


def _in_field(text: str, number: int, choices: Iterable[Choice]) -> Iterator[Choice]:
    """Yield the choices as corrections of the whole field, so that no other line is changed."""
    lines = dict(enumerate(text.splitlines(), 1))
    for choice in choices:
        if choice.typed and (corrected := choice.correct({number: clean(lines[number])})):
            yield replace(choice, typed=text, meant="\n".join((lines | corrected).values()))


def split(line: str, names: Collection[str], example: str) -> tuple[str, str]:
    """Return what is before the colon and what is after it. A name may have colons of its own."""
    colons = [colon.start() for colon in re.finditer(":", line)]
    if not colons:
        raise RuleError(f"“{{}}” needs a colon after a name, as in “{example}”.", line)
    inside = max((phone.narrow(name).count(":") for name in names), default=0) if colons[1:] else 0
    whole = (at for at in colons[inside:0:-1] if matching.same(line[:at], names))
    at = next(whole, colons[0])
    return line[:at].strip(), line[at + 1 :].strip()


def is_plain(name: str) -> bool:
    """Whether a new name is just words, and so needs no "=" before it."""
    is_words = all(unicodedata.category(each)[0] in "LM" or each in " -'’" for each in name)
    return is_words and name[:1].isalpha() and not name.endswith("-")
