"""What makes a name, and when two are the same."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from bot.rules import limits
from bot.rules.errors import RuleError

_QUOTES = str.maketrans("‘’‚“”„«»", '\'\'\'"""""')
_ACCENTS = re.compile("[\u0300-\u036f\ufe0e\ufe0f\u200b-\u200f]")
# Controls and direction overrides would reach past the name into the rest of a reply.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
# Characters that take no room, and those that take room and leave no mark.
_HIDDEN = re.compile(
    "(\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)"  # a flag such as Scotland's, left alone
    "|[\xad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\ufe00-\ufe0f"
    "\ufff0-\ufffc\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]"
)
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\U0001d159]")
# Longer than any name or hand of cards. Normalising takes time by the square of the length.
LONGEST = 500


def tidy(text: str) -> str:
    """Return the text on one line, single-spaced, with nothing invisible."""
    return " ".join(_UNSEEN.sub("", text).split())


def fold(text: str) -> str:
    """Return the text without the differences that people do not mean: case, accents, quotes.

    Text too long to be a name is cut short, and ends in dots so that it equals no name.
    """
    if len(text) > LONGEST and len(text := tidy(text)) > LONGEST:
        text = text[:LONGEST] + "…"
    return _fold(text)


@lru_cache(maxsize=2048)
def _fold(text: str) -> str:
    # Stored names are distinct by this, so it must never make more of them equal.
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", tidy(text)))
    bare = bare.translate(_QUOTES).casefold()
    bare = bare.strip("'\" ") or bare
    # One character can unfold into 18, so a whole name still fits.
    return bare if len(bare) <= 2 * LONGEST else bare[: 2 * LONGEST] + "..."


def visible(text: str, blank: str = " ") -> str:
    """Return the folded text without what cannot be seen, and `blank` for what looks blank."""
    return fold(_BLANKS.sub(blank, _HIDDEN.sub(lambda found: found[1] or "", fold(text))))


def without_article(text: str) -> str:
    return re.sub(r"(?i)^(the|an?) ", "", text)


def check_text(text: str, what: str, limit: int = limits.NAME) -> str:
    """Return the text tidied, or refuse it if it is too long."""
    text = tidy(text)
    if len(text) > limit:
        raise RuleError(
            f"{what} can have {limit} characters, and “{{}}” has {len(text)}. Shorten it.", text
        )
    return text


def check_page(text: str, what: str) -> str:
    """Return text of several lines with nothing invisible in it, or refuse it if it is too long."""
    text = "\n".join(line.rstrip() for line in _UNSEEN.sub("", text).splitlines()).strip()
    if len(text) > limits.PAGE:
        raise RuleError(
            f"{what} can hold {limits.PAGE} characters, and that would make {len(text)}. "
            "Shorten it."
        )
    return text


def check_name(text: str) -> str:
    if not fold(text):
        raise RuleError("A name cannot be blank. Type one.")
    return check_text(text, "A name")


def check_distinct(names: Iterable[str], what: str) -> None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise RuleError(f"Two {what} cannot both be called “{{}}”. Pick another name.", name)
        seen.add(fold(name))


def check_new(name: str, taken: Iterable[str], what: str) -> str:
    """Return a name for something new, tidied. `what` is a plural, such as "protagonists".

    Stricter than `check_name` and `check_distinct`, which stored names must go on passing.
    """
    name = check_name(name)
    if all(unicodedata.category(each)[0] in "MZ" for each in visible(name)):
        raise RuleError("That name has nothing in it that can be seen. Type one that has.")
    for other in taken:
        if any(visible(name, blank) == visible(other, blank) for blank in (" ", "")):
            raise RuleError(f"Two {what} cannot both be called “{{}}”. Pick another name.", name)
    return name


def copy_stem(name: str) -> str:
    """Return what comes before the number in the names of an antagonist's copies."""
    return without_article(name)[: limits.NAME - 3].rstrip()


def unnumbered(name: str) -> str:
    """Return the "thug" of "thug 2". A name with no number comes back whole."""
    start, _, number = name.rpartition(" ")
    return start if start and number.isdigit() else name


def is_numbered_after(name: str, original: str) -> bool:
    """Return whether a name is that of a plain copy, as "thug 2" is of "a thug"."""
    return name != unnumbered(name) and fold(unnumbered(name)) == fold(copy_stem(original))
