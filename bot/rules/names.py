"""What makes a name, and when two are the same."""

import re
import unicodedata
from collections.abc import Iterable

from bot.rules import limits
from bot.rules.errors import RuleError

_QUOTES = str.maketrans("‘’‚“”„«»", '\'\'\'"""""')
_ACCENTS = re.compile("[\u0300-\u036f\ufe0e\ufe0f\u200b-\u200f]")
# Controls and direction overrides would reach past the name into the rest of a reply.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)


def tidy(text: str) -> str:
    """The text on one line, single-spaced, with nothing invisible."""
    return " ".join(_UNSEEN.sub("", text).split())


def fold(text: str) -> str:
    """The text without the differences that people do not mean: case, accents, quotes."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", tidy(text)))
    bare = bare.translate(_QUOTES).casefold()
    return bare.strip("'\" ") or bare


def check_text(text: str, what: str, limit: int = limits.NAME) -> str:
    text = tidy(text)
    if len(text) > limit:
        raise RuleError(
            f"{what} can have {limit} characters, and “{{}}” has {len(text)}. Shorten it.", text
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
