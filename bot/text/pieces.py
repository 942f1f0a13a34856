"""A line of a sheet, cut into words, numbers and signs, each with the punctuation around it."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.rules.names import fold


class Kind(StrEnum):
    QUOTED = "quoted"
    NUMBER = "number"
    SIGN = "sign"
    WORD = "word"


class Piece(NamedTuple):
    kind: Kind
    text: str
    word: str  # the text folded, or blank if it is in quotes and so is never a keyword
    before: str
    after: str


Pieces = Sequence[Piece]

OPENERS, CLOSERS = "([{（", ")]}）"
BREAKS = ",;/|·•，；、"
_FILLERS = " :=.…-‐‑–—→："
_GAP = re.escape(OPENERS + CLOSERS + BREAKS + _FILLERS)
_SIGNS = "♣♧♦♢♥♡❤♠♤"
_KINDS = {kind.value: kind for kind in Kind}
QUOTED = r'"(?:[^"]|"")+"|[“„][^“”]+[”“]'
_PIECE = re.compile(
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
    """Drops the asterisks and the like that stand in pairs around some words."""
    kept: dict[int, re.Match[str]] = {}
    opened: dict[str, int] = {}
    last_word = -1
    for match in found:
        start = opened.get(match[0])
        if match.lastgroup != "emphasis":
            last_word = match.start() if re.search(rf"[^\W_]|[{_SIGNS}]", match[0]) else last_word
        elif start is not None and start < last_word:
            del kept[start], opened[match[0]]
            continue
        else:
            opened[match[0]] = match.start()
        kept[match.start()] = match
    return list(kept.values())


def cut(line: str) -> list[Piece]:
    """The pieces of a tidy line, without its markdown."""
    pieces, gaps = [], [""]
    for match in _without_emphasis(_PIECE.finditer(line)):
        group = match.lastgroup or ""
        if group == "gap":
            gaps[-1] += match[0]
        else:
            pieces.append((_KINDS.get(group, Kind.WORD), match[group]))
            gaps.append("")
    return [
        Piece(kind, typed, "" if kind is Kind.QUOTED else fold(typed), gaps[i], gaps[i + 1])
        for i, (kind, typed) in enumerate(pieces)
    ]


def name(pieces: Pieces) -> str:
    """One name: what is inside its quotes, or else the pieces as they were typed."""
    quoted = len(pieces) == 1 and pieces[0].kind is Kind.QUOTED
    return unquote(pieces[0].text) if quoted else text(pieces)


def words(pieces: Pieces) -> str:
    return " ".join(each.word or each.text for each in pieces)


def text(pieces: Pieces) -> str:
    """The pieces as they were typed, with their own brackets and no other punctuation around."""
    if not pieces:
        return ""
    lead = pieces[0].before[len(pieces[0].before.rstrip(OPENERS)) :]
    *most, last = pieces
    tail = last.after.rstrip(_FILLERS + BREAKS + OPENERS + "_~>")
    return lead + "".join(each.text + each.after for each in most) + last.text + tail


def depth(text: str) -> int:
    """How many more brackets the text opens than it closes."""
    return sum(map(text.count, OPENERS)) - sum(map(text.count, CLOSERS))


def split(pieces: Pieces) -> list[list[Piece]]:
    """The items of a list. Nothing is parted inside brackets, nor at the slash of "Hide/Sneak"."""
    items: list[list[Piece]] = [[]]
    inside = 0
    for i, piece in enumerate(pieces):
        parted = False
        for mark in piece.before:
            inside = max(0, inside + (mark in OPENERS) - (mark in CLOSERS))
            parted |= mark in BREAKS and not inside
        last = pieces[i - 1] if i else piece
        if piece.before == "/" and last.kind is piece.kind is Kind.WORD:
            parted = False
        ended = last.kind in (Kind.NUMBER, Kind.SIGN) and not inside
        if i and piece.word in ("and", "&", "+") and (parted or ended):
            items.append([])
        elif parted or (i and ended and piece.before == ". "):
            items.append([piece])
        else:
            items[-1].append(piece)
    return [item for item in items if item]
