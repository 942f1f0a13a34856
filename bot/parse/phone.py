"""Undo what a phone adds as one types: a long dash for a hyphen, and a closing full stop.

Whatever is read as a number or as one of the bot's own words goes through here, and so does the
matching of names. A new name or a note does not, since it is kept as typed.
"""

import re

from bot.rules.names import fold, tidy

_DASH = re.compile("[‐-―−﹘﹣－]")
MINUS = rf"{_DASH.pattern}(?= ?\d)"
_CLOSING = re.compile(r"(?<=[^\s.。．…])\s?[.。．…]+\s*\Z")
_WIDE = str.maketrans(dict(zip("：，、；（）＋＝", ":,,;()+=", strict=True)))


def narrow(text: str) -> str:
    """Return the text single-spaced, with plain punctuation for full-width."""
    return tidy(text.translate(_WIDE))


def with_minus(text: str) -> str:
    """Return the text with a hyphen for each dash before a number. Names in it stay as typed."""
    return re.sub(MINUS, "-", text)


def straight(text: str) -> str:
    """Return the text with a hyphen for every dash, and no closing full stop."""
    return _DASH.sub("-", without_stop(text))


def without_stop(text: str) -> str:
    return _CLOSING.sub("", text).strip()


def word(text: str) -> str:
    """Return the text as it is compared with the bot's own words, such as "everyone"."""
    return fold(straight(fold(text)))
