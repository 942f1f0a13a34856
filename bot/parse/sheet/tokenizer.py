"""Split a line of a sheet into words, numbers and signs, each with the punctuation around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.rules.names import fold


class Kind(StrEnum):
    QUOTED = "quoted"
    NUMBER = "number"
    SIGN = "sign"
    WORD = "word"


class Token(NamedTuple):
    kind: Kind
    text: str
    word: str  # the text folded, or blank if it is in quotes and so is never a keyword
    before: str  # the spaces and punctuation on each side
    after: str


Tokens = Sequence[Token]

OPENERS, CLOSERS = "([{（", ")]}）"
SEPARATORS = ",;/|·•，；、"
_FILLERS = " :=.…-‐‑–—→："
_GAP = re.escape(OPENERS + CLOSERS + SEPARATORS + _FILLERS)
_SIGNS = "♣♧♦♢♥♡❤♠♤"
_KINDS = {kind.value: kind for kind in Kind}
QUOTED = r'"(?:[^"]|"")+"|[“„][^“”]+[”“]'
_TOKEN = re.compile(
    rf"""
      (?P<quoted> {QUOTED} )
    | \\ (?P<escaped> [^\w\s] | _ )
    | (?P<ordinal> \d+ (?:st|nd|rd|th) \b )
    | (?P<number> (?: \+ | (?<![^ :=(\[,;/|])[-−] )? \d+ (?:\.\d+)? )  # Rowing-1 is not below zero
    | (?P<sign> [{_SIGNS}] [\ufe0e\ufe0f]? )
    | (?P<pips> ••+ | •$ )
    | (?P<gap> [-=]> | (?<=[\w ])_{{3,}}(?=[ ]?\d) | (?<=[ ])[~>](?=[ ]) | [{_GAP}] )
    | (?P<emphasis> \*+ | `+ | (?<![^\W_])_+ | _+(?![^\W_]) )
    | (?P<word> [^\d{_GAP}{_SIGNS}*`_+\\]+ | . )
    """,
    re.X,
)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]


def _without_emphasis(found: Iterable[re.Match[str]]) -> list[re.Match[str]]:
    """Drop the asterisks and the like that stand in pairs around some words."""
    kept: dict[int, re.Match[str]] = {}
    opened: dict[str, int] = {}
    last_word = -1
    for match in found:
        start = opened.get(match[0])
        if match.lastgroup != "emphasis":
            if re.search(rf"[^\W_]|[{_SIGNS}]", match[0]):
                last_word = match.start()
        elif start is not None and start < last_word:
            del kept[start], opened[match[0]]
            continue
        else:
            opened[match[0]] = match.start()
        kept[match.start()] = match
    return list(kept.values())


def tokenize(line: str) -> list[Token]:
    """Return the tokens of a tidy line, without its markdown."""
    tokens, gaps = [], [""]
    for match in _without_emphasis(_TOKEN.finditer(line)):
        group = match.lastgroup or ""
        if group == "gap":
            gaps[-1] += match[0]
        else:
            tokens.append((_KINDS.get(group, Kind.WORD), match[group]))
            gaps.append("")
    return [
        Token(kind, typed, "" if kind is Kind.QUOTED else fold(typed), gaps[i], gaps[i + 1])
        for i, (kind, typed) in enumerate(tokens)
    ]


def as_name(tokens: Tokens) -> str:
    """Return what is inside the quotes of a quoted name, or else `as_text`."""
    quoted = len(tokens) == 1 and tokens[0].kind is Kind.QUOTED
    return unquote(tokens[0].text) if quoted else as_text(tokens)


def as_words(tokens: Tokens) -> str:
    """Return the tokens folded and single-spaced, to compare with keywords."""
    return " ".join(each.word or each.text for each in tokens)


def as_text(tokens: Tokens) -> str:
    """Return the tokens as typed, with their own brackets and no other punctuation around."""
    if not tokens:
        return ""
    lead = tokens[0].before[len(tokens[0].before.rstrip(OPENERS)) :]
    *most, last = tokens
    tail = last.after.rstrip(_FILLERS + SEPARATORS + OPENERS + "_~>")
    return lead + "".join(each.text + each.after for each in most) + last.text + tail


def unclosed_brackets(text: str) -> int:
    """Return how many more brackets the text opens than it closes."""
    return sum(map(text.count, OPENERS)) - sum(map(text.count, CLOSERS))


class _Gap(NamedTuple):
    """What lies before a token, as far as it may end an item of a list."""

    has_separator: bool
    follows_value: bool  # a number or a suit's sign, outside brackets


def _gaps(tokens: Tokens) -> Iterator[_Gap]:
    depth, previous = 0, None
    for token in tokens:
        depth, has_separator = _scan_punctuation(token.before, depth)
        if previous is None:
            yield _Gap(has_separator=False, follows_value=False)
        else:
            joined = token.before == "/" and previous.kind is token.kind is Kind.WORD
            is_value = previous.kind in (Kind.NUMBER, Kind.SIGN)
            yield _Gap(has_separator and not joined, is_value and depth == 0)
        previous = token


def _scan_punctuation(marks: str, depth: int) -> tuple[int, bool]:
    """Return the depth of brackets after the marks, and whether a separator lay outside them."""
    has_separator = False
    for mark in marks:
        if mark in OPENERS:
            depth += 1
        elif mark in CLOSERS:
            depth = max(0, depth - 1)
        elif mark in SEPARATORS and depth == 0:
            has_separator = True
    return depth, has_separator


def split_items(tokens: Tokens) -> list[list[Token]]:
    """Split a list into its items, but never inside brackets, nor at the slash of "Hide/Sneak"."""
    items: list[list[Token]] = [[]]
    for token, gap in zip(tokens, _gaps(tokens), strict=True):
        if token.word in ("and", "&", "+") and (gap.has_separator or gap.follows_value):
            items.append([])
        elif gap.has_separator or (gap.follows_value and token.before == ". "):
            items.append([token])
        else:
            items[-1].append(token)
    return [item for item in items if item]
