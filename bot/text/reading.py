"""Cards, numbers and files, as people really type and save them."""

import codecs
import re
from collections import Counter

from bot.rules import limits
from bot.rules.cards import Card, Cards, Suit
from bot.rules.errors import RuleError
from bot.rules.names import fold
from bot.text import markup

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
NUMBERS = {word: number for number, word in enumerate(_NUMBERS.split())}
LEVELS = NUMBERS | {"expert": 2, "untrained": 0, "none": 0}
_FACES = {
    "t": 10,
    "j": 11,
    "q": 12,
    "k": 13,
    "a": 14,
    "jack": 11,
    "queen": 12,
    "king": 13,
    "ace": 14,
}
_VALUES = NUMBERS | _FACES
_SUITS = {
    word: suit
    for suit, signs in zip(Suit, ("♣♧", "♦♢", "♥♡❤", "♠♤"), strict=True)
    for word in (suit.value, suit[:-1], suit[0], *signs)
}


def any_of(words: dict[str, int] | dict[str, Suit]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_CARD = re.compile(rf"(\d{{1,2}}|{any_of(_VALUES)}) ?(?:of |[-:])?({any_of(_SUITS)})")
_GAP = re.compile(r"""(?:and\b|[\s,;:.&+/|*~·✦'"()\[\]-])*""")
_WAIT = re.compile(r"(\d{1,6}(?:[.,]\d)?|an?|one) ?(h|hrs?|hours?|d|days?|w|weeks?|)")


def number(text: str, words: dict[str, int] = NUMBERS) -> int | None:
    text = fold(text).replace("−", "-")
    return int(text) if re.fullmatch(r"[-+]?\d{1,9}", text) else words.get(text)


def rating(text: str) -> int:
    value = number(text, _VALUES)
    if value is None:
        raise RuleError("“{}” is not a rating. Type 2 to 14, or J, Q, K or A.", text)
    return limits.RATING.check(value)


def suit_or_none(text: str) -> Suit | None:
    return _SUITS.get(fold(text).strip(":"))


def cards(text: str, what: str) -> Cards:
    rest, found = fold(text), []
    while rest := _GAP.sub("", rest, count=1):
        match = _CARD.match(rest)
        value = number(match[1], _VALUES) if match else None
        if not match or value is None or not 2 <= value <= 14:
            raise RuleError(
                f"“{{}}” in the {what} is not a card. Type cards like 3D, 10♣ or jack of hearts.",
                re.split(r"[,;]", rest)[0],
            )
        found.append(Card.of(value, _SUITS[match[2]]))
        rest = rest[match.end() :]
    for card, times in Counter(found).items():
        if times > 1:
            raise RuleError(f"{markup.card(card)} is in the {what} twice. A deck has only one.")
    return tuple(found)


def hours(text: str) -> int:
    """A wait such as 48, 36h or 2 days. Off is 0."""
    if fold(text) in ("off", "never", "no", "none"):
        return 0
    if match := _WAIT.fullmatch(fold(text)):
        amount = float(match[1].replace(",", ".")) if match[1][0].isdigit() else 1
        total = amount * {"d": 24, "w": 168}.get(match[2][:1], 1)
        if total == int(total):
            return limits.REMIND_AFTER.check(int(total))
    raise RuleError("“{}” is not a wait in whole hours. Try `48 hours`, `3 days` or `off`.", text)


def decode(data: bytes) -> str:
    """A text file in UTF-8, or in UTF-16 as Windows saves it, with or without a mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    return data.decode(encoding).lstrip("\ufeff")
