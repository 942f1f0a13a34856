"""Parse cards, suits, numbers and lengths of time, as people really type them."""

import re
from collections import Counter
from collections.abc import Iterable

from bot.parse import phone
from bot.render import markup
from bot.rules import limits
from bot.rules.cards import SUITS, Card, Cards, Suit
from bot.rules.errors import RuleError
from bot.rules.names import LONGEST, tidy
from bot.rules.table import Settings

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
VALUES = NUMBERS | _FACES | {"deuce": 2, "knave": 11}
SUIT_WORDS = {
    word: suit
    for suit, signs in zip(Suit, ("♣♧", "♦♢", "♥♡❤", "♠♤"), strict=True)
    for word in (suit.value, suit[:-1], suit[0], *signs)
}


def any_of(words: Iterable[str]) -> str:
    """Return a regex that matches any of the words, trying the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_VALUE = rf"(?P<value>\d{{1,2}}|{any_of(VALUES)})"
_SUIT = rf"(?P<suit>{any_of(SUIT_WORDS)})"
# The article is tried first, or "a six" would begin with the ace of spades.
_CARD = re.compile(rf"(?:(?:an?|the) )?{_VALUE} ?(?:-?of[ -]?|[-:])?{_SUIT}")
_SUIT_FIRST = re.compile(rf"{_SUIT}[ :-]?{_VALUE}(?!\d)")
_GAP = re.compile(r"""(?:(?:and|plus|then|missed)(?![a-z])|[\s,;:.!&+/\\|*~_`·•✦'"()\[\]{}-])*""")
_WAIT = re.compile(r"(\d{1,6}(?:[.,]\d)?|an?|one) ?(h|hrs?|hours?|d|days?|w|weeks?|)")


def number(text: str, words: dict[str, int] = NUMBERS) -> int | None:
    """Parse digits or one of the `words`. Return None for anything else."""
    text = phone.word(text)
    return int(text) if re.fullmatch(r"[-+]?\d{1,9}", text) else words.get(text)


def rating(text: str) -> int:
    """Parse a rating, typed as a number or as a card's value."""
    value = number(text, VALUES)
    if value is None:
        raise RuleError("“{}” is not a rating. Type 2 to 14, or J, Q, K or A.", text)
    return limits.RATING.check(value)


def suit_or_none(text: str) -> Suit | None:
    return SUIT_WORDS.get(phone.word(text).strip(":"))


def _leading_cards(rest: str, pattern: re.Pattern[str]) -> tuple[list[Card], str]:
    """Return the cards at the start of the text, and the text after them."""
    found = []
    while match := pattern.match(rest := _GAP.sub("", rest, count=1)):
        value = number(match["value"], VALUES) or 0
        if not 2 <= value <= 14:
            break
        found.append(Card.of(value, SUIT_WORDS[match["suit"]]))
        rest = rest[match.end() :]
    return found, rest


def cards(text: str, what: str) -> Cards:
    """Parse cards written all as 3♦ or all as ♦3. `what` names them in a refusal."""
    if len(tidy(text)) > LONGEST:
        raise RuleError(f"That is too long for the {what}. Type cards like 3D or 10♣.")
    readings = (_leading_cards(phone.word(text), pattern) for pattern in (_CARD, _SUIT_FIRST))
    found, rest = min(readings, key=lambda reading: len(reading[1]))
    if rest:
        raise RuleError(
            f"“{{}}” in the {what} is not a card. Type cards like 3D, 10♣ or jack of hearts.",
            re.split(r"[,;]", rest)[0],
        )
    for card, times in Counter(found).items():
        if times > 1:
            raise RuleError(f"{markup.card(card)} is in the {what} twice. A deck has only one.")
    return tuple(found)


def hours(text: str) -> int:
    """Parse a wait such as 48, 36h or 2 days into hours. Off is 0."""
    if phone.word(text) in ("off", "never", "no", "none"):
        return 0
    if match := _WAIT.fullmatch(phone.word(text)):
        amount = float(match[1].replace(",", ".")) if match[1][0].isdigit() else 1
        total = amount * {"d": 24, "w": 168}.get(match[2][:1], 1)
        if total == int(total):
            return limits.REMIND_AFTER.check(int(total))
    raise RuleError("“{}” is not a whole number of hours. Try `48 hours`, `3 days` or `off`.", text)


def quality_or_none(settings: Settings, text: str) -> Suit | None:
    """Parse a suit, or the table's name for it, or both as in "Corpus ♣"."""
    names = {phone.word(name): suit for name, suit in zip(settings.qualities, SUITS, strict=True)}
    text = phone.word(text)
    if suit := names.get(text) or suit_or_none(text):
        return suit
    name, _, sign = text.rpartition(" ")
    suit = suit_or_none(sign.strip("()"))
    return suit if suit and names.get(name) is suit else None
