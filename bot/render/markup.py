"""The small pieces of every reply, and the escaping that keeps people's text as text."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from textwrap import wrap

from bot.rules.cards import Card, Suit, face
from bot.rules.table import Table

# Each asks to be drawn as text: as emoji the black suits vanish on a dark theme.
SIGNS = {suit: sign + "\ufe0e" for suit, sign in zip(Suit, "♣♦♥♠", strict=True)}

_SPECIAL = re.compile(
    r"(<a?:\w{2,32}:\d{1,20}>)"  # a custom emoji, left alone
    r"|[\\*_~|`\[\]<>#@]|:(?=//)|&(?=#?\w+;)|^[-+]|(?<=\d)[.)](?= )"
    r"|(?<=\w)\.(?=[^\W\d_]{2})"  # the dot of a bare link or invite
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff]")
_LONG_LINE = 800
SPOILER = re.compile(r"\|\|.+?\|\|", re.S)
_MENTION = re.compile(r"<@(\d+)>")
_MARKUP = re.compile(
    r"\\(.)|\*|~~|`|^-# |^#+ |[\u2068\u2069\ufe0e]|<([@#]\d+)>|<t:\d+:\w>|\[(\w+)\]\(<(\S+?)>\)",
    re.M,
)


def escape(text: str) -> str:
    text = _SPECIAL.sub(lambda found: found[1] or "\\" + found[0], text)
    # Isolated, or right-to-left text would reorder the cards and numbers beside it.
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text


def quoted(text: str) -> list[str]:
    """Return typed text as a block quote. A long line is broken, so that part of it can show."""
    parts = (part for line in text.splitlines() for part in wrap(line, _LONG_LINE) or [""])
    return [f"> {escape(part)}" for part in parts]


def plain(text: str) -> str:
    """Return a reply without its markup, for files, terminals and alt text."""
    return _MARKUP.sub(lambda m: f"{m[3]} ({m[4]})" if m[3] else m[1] or m[2] or "", text)


def size(text: str) -> int:
    """Return the length in UTF-16 units, the stricter of the ways that a limit may be counted."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    if size(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * limit - 2].decode("utf-16-le", "ignore") + "…"


def first_lines(lines: Iterable[str], limit: int) -> list[str]:
    """Return as many whole lines as fit, so that no cut falls inside markup."""
    kept = []
    for line in lines:
        limit -= size(line) + 1
        if limit < 0:
            break
        kept.append(line)
    return kept


def mention(person: str) -> str:
    return f"<@{person}>" if person else "someone"


def mentioned(lines: Iterable[str]) -> set[str]:
    """Return the people whom these lines mention. What users typed is escaped, and is not found."""
    return {person for line in lines for person in _MENTION.findall(line)}


def without_mentions(line: str, names: Mapping[str, str]) -> str:
    """Return the line with each of these people's names in place of their mention."""
    return _MENTION.sub(lambda found: names.get(found[1], found[0]), line)


def bystanders(table: Table) -> dict[str, str]:
    """Return what to call each of a table's people where they cannot be mentioned."""
    players = {
        protagonist.player: f"{escape(clip(protagonist.name, 16))}'s player"
        for protagonist in reversed(table.seated)
    }
    return dict.fromkeys(table.narrators, "a narrator") | players


def name(table: Table, who: int | str) -> str:
    """Return a protagonist's name by id, or an antagonist's as given, escaped."""
    if isinstance(who, str):
        return escape(who)
    return next(
        (escape(protagonist.name) for protagonist in table.protagonists if protagonist.id == who),
        "Someone",
    )


def card(card: Card) -> str:
    return face(card.value) + SIGNS[card.suit]


def cards(cards: Iterable[Card]) -> str:
    return " ".join(map(card, cards))


def count(number: int, noun: str) -> str:
    """Return a number and its noun, as in "1 card" or "2 successes"."""
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def listing(items: Iterable[str]) -> str:
    """Join the items as in "a, b and c"."""
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def dotted(*parts: object) -> str:
    """Join the parts with dots, leaving out those that are empty or false."""
    return " · ".join(str(part) for part in parts if part)


def ordinal(number: int) -> str:
    if 1 <= number <= 5:
        return ("first", "second", "third", "fourth", "fifth")[number - 1]
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"


def percent(chance: Fraction) -> str:
    """Return a chance rounded, but never to a certainty that is not one."""
    rounded = round(chance * 100)
    if rounded == 0 and chance > 0:
        return "<1%"
    return ">99%" if rounded == 100 and chance < 1 else f"{rounded}%"
