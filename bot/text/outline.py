"""The lines of a pasted sheet, without bullets and headings, each with the field it is about."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from itertools import pairwise

from bot.rules.cards import Suit
from bot.rules.names import fold, tidy
from bot.rules.sheets import Sheet
from bot.rules.table import Settings
from bot.text import markup, pieces, reading, scores


class Field(IntEnum):
    NAME = 0
    QUALITIES = 1
    SKILLS = 2
    GIFTS = 3
    LAST = 4  # Grit, or an antagonist's rank


@dataclass(frozen=True)
class Line:
    number: int
    typed: str
    body: str
    about: Field | None  # None for what the form has no field for
    suit: Suit | None = None  # from a heading that is a Quality
    perhaps_heading: bool = False
    perhaps_aside: bool = False  # it may describe the entry above it


_BULLET = re.compile(
    r"(?:[•·◦▪‣●○■□►▸➤→✓✔☐–—]\ufe0f? ?|-+(?![\d#]) ?|[*+>] |\[[ x]\] |(?:\d\d?|[a-z])[.)] )+"
)
_TITLE = re.compile(r"(.+) · ((?:Grit|rank) \d+(?:/\d+)?)")
_LABELLED = re.compile(r"([^:\"]+?)(?::[*_]*|(?: [-–—=]) )(.*)")
_MARKED = re.compile(r"-?#+ .*|([-=~—])\1.*\1")
_RULED = re.compile(r"[-–—―─━═=_*~`|:.•·+> ]*")
_EMPHASISED = re.compile(r"([*_]).*\1")
_NOTHING = re.compile(
    r"(?:none|no|nil|nothing|n a|na|tbd|tba|no (?:\w+ )?(?:skills|gifts))(?: yet)?"
)
_COLUMNS = re.compile(r"(?:(?:name|skill|gift|level|cost|quality|suit|rating|value)(?: |$))+")
_GROUPS = re.compile("combat|social|physical|mental|general|other|misc|active|passive")
_WHOSE = r"(?:(?:my|known|other|\S+'s) )?"
_HEADINGS = {
    rf"{_WHOSE}(?:qualities|attributes|stats)": Field.QUALITIES,
    rf"{_WHOSE}skills?(?: list)?": Field.SKILLS,
    rf"{_WHOSE}(?:cabal |dark )?gifts?(?: list)?": Field.GIFTS,
    "conditions|notes|equipment|inventory|gear|items|background|description": None,
}
_ANY_HEADING = rf"{_WHOSE}(?:abilities|powers|talents|(?:character )?sheet)"


def _titled(line: Line) -> list[Line]:
    """The name and the Grit or rank, if this is the first line of a sheet as the bot shows it."""
    match = _TITLE.fullmatch(line.typed)
    if not match:
        return []
    name = markup.plain(match[1]) if re.fullmatch(r"\*\*.+\*\*", match[1]) else match[1]
    return [
        replace(line, about=Field.NAME, body=name),
        replace(line, about=Field.LAST, body=match[2]),
    ]


def _protector(sheet: Sheet) -> Callable[[str], str]:
    """Quotes the names on the sheet where they stand as the bot prints them, however odd."""
    names = [each.name for each in sheet.skills] + [each.name for each in sheet.gifts]
    known = {tidy(markup.plain(markup.escape(name))): name for name in names}
    known |= {tidy(markup.escape(name)): name for name in names} | {name: name for name in names}
    name = reading.any_of(known) or "(?!)"
    printed = re.compile(
        rf"^({name})(?=: \d+(?: (?:{'|'.join(Suit)}))?$)"  # in the form
        rf"|(?:^|(?<= · )|(?<=^Skills: )|(?<=Gifts: ))({name})"  # and in a shown sheet
        r"(?= (?:\d+(?: [♣♦♥♠]\ufe0e?)?|\(costs \d+\))(?: · |$))"
        rf"|{pieces.QUOTED}"
    )

    def quoted(found: re.Match[str]) -> str:
        return pieces.quote(known[found[1] or found[2]]) if found.lastindex else found[0]

    return partial(printed.sub, quoted)


def _label(text: str) -> str:
    """The words of a heading, without its emoji and the like."""
    return pieces.words([each for each in pieces.cut(text) if any(map(str.isalnum, each.text))])


def _unbulleted(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _body(line: str, count: int) -> tuple[str, int]:
    """A line without its marks, and how far its list has counted.

    A number out of its order may be a level, so it stays.
    """
    line = re.sub(r"^-?#+ ", "", line)
    numbered = re.match(r"(\d\d?)[.)] (\D*$)?", line)
    if numbered and numbered[2] and int(numbered[1]) not in (1, count + 1):
        return line, count
    return _unbulleted(line), int(numbered[1]) if numbered else count


def _is_set_under(above: str, line: str) -> bool:
    """Whether a line is indented further than the one above it, or alone has a bullet."""
    indent, own_indent = (len(each) - len(each.lstrip()) for each in (above, line))
    bullet, own_bullet = (_BULLET.match(each.strip()) for each in (above, line))
    return own_indent > indent or bool(own_bullet and not bullet)


def _hangs_from(above: str, line: str) -> bool:
    """Whether a line with no number is set under an entry that has one."""
    numbered = bool(re.search(r"\d", _unbulleted(above.strip())))
    return numbered and not re.search(r"\d", line) and _is_set_under(above, line)


def _stands_out(above: str, line: str, below: str) -> bool:
    """Whether a line is set off from the one below it, as a heading is."""
    if not below.strip():
        return False
    if _is_set_under(line, below):
        return True
    line, below = line.strip(), below.strip()
    opens = not above.strip() or bool(_GROUPS.fullmatch(fold(line)))
    if opens and not _BULLET.match(line) and re.search(r"\d", _unbulleted(below)):
        return True
    return any(style(line) and not style(below) for style in (str.isupper, _EMPHASISED.fullmatch))


def _under(settings: Settings, heading: Line, label: str) -> Line | None:
    """What the lines under this label are about, or None if it is no heading that we know."""
    words = _label(label)
    # "Skills (3)" and "Skills (name, level)" are headings, and "Skills (Lore 1)" is not.
    main, bracket, aside = label.partition(" (")
    if bracket and (_label(aside).isdigit() or _COLUMNS.fullmatch(_label(aside))):
        words = _label(main)
    for pattern, about in _HEADINGS.items():
        if re.fullmatch(pattern, words):
            return replace(heading, about=about, suit=None)
    if re.fullmatch(_ANY_HEADING, words):
        return replace(heading, suit=None)
    words = words.removesuffix(" skills")
    suit = scores.suit_or_none(settings, words if len(words) > 1 else label.strip("*_# "))
    return replace(heading, suit=suit) if suit and heading.about is Field.SKILLS else None


def _alone(settings: Settings, sheet: Sheet, line: Line) -> list[Line] | None:
    """A line that says by itself which field it is about, whatever heading is above it."""
    typed, body = line.typed, line.body
    if titled := _titled(line):
        name = titled[0].body
        if fold(name) == fold(sheet.name) or not re.search(r"\d", name):
            return titled
    expected = line.about is Field.QUALITIES
    for rated in (typed, body) if expected else (body,):
        if (expected or '"' not in body) and scores.pairs_or_none(settings, rated):
            return [replace(line, about=Field.QUALITIES, body=rated)]
    if body.startswith("Conditions: "):
        return []  # shown with a sheet, and no part of it
    if re.fullmatch(rf"{'rank' if sheet.rank else 'grit'}(?: \d+| of)+", _label(body)):
        return [replace(line, about=Field.LAST, body=markup.plain(body))]
    if named_as := re.fullmatch(r"(?i)\**name\**:\** (.+)", body):
        return [replace(line, about=Field.NAME, body=named_as[1])]
    if line.number == 1 and fold(body.strip("*_# ")) == fold(sheet.name):
        return []
    return None


def _is_heading(line: Line, following: str, *, stands_out: bool) -> bool | None:
    """Whether a line is a heading of the writer's own, such as "Combat:". None if it may be."""
    last = _label(line.body).rpartition(" ")[2]
    if re.search(r"\d", line.body) or last in (*reading.LEVELS, "free") or _says_nothing(line.body):
        return False
    numbered = re.search(r"\d", _unbulleted(following))
    if line.body.strip("*_ ").endswith(":"):
        # "Riding:" above "Lore: 2" may be a skill whose level was left out.
        return True if numbered and (":" not in following or _BULLET.match(following)) else None
    if _MARKED.fullmatch(line.typed):
        return True if numbered else None
    return None if stands_out else False


def _says_nothing(text: str) -> bool:
    """As a ruled line does, or "none", or the top row of a table."""
    words = _label(text)
    return bool(_RULED.fullmatch(text) or _NOTHING.fullmatch(words) or _COLUMNS.fullmatch(words))


def _long(settings: Settings, sheet: Sheet, field: Field, text: str) -> Iterator[Line]:
    rows = text.splitlines()
    tidied = (tidy(each.strip().replace("\t", " | ")) for each in rows)
    filled = [(number, each) for number, each in enumerate(tidied, 1) if not _RULED.fullmatch(each)]
    # The first line opens a paragraph only if there are others.
    rows = ["" if "" in rows[1:-1] else "-", *rows, ""]
    heading, protect, count, entry = Line(0, "", "", field), _protector(sheet), 0, 0
    for (number, typed), (_, following) in pairwise([*filled, (0, "")]):
        body, count = _body(protect(typed), count)
        line = replace(heading, number=number, typed=typed, body=body)
        if (alone := _alone(settings, sheet, line)) is not None:
            yield from alone
            continue
        stands_out = _stands_out(*rows[number - 1 : number + 2])
        labelled = _LABELLED.fullmatch(body)
        label, rest = (labelled[1], labelled[2].strip()) if labelled else (body, "")
        counted = rest.isdigit() or rest.lower() in reading.NUMBERS  # "Skills: 2" heads nothing
        if not counted and (under := _under(settings, heading, label)):
            heading, line = under, replace(line, about=under.about, suit=under.suit, body=rest)
        elif (own := _is_heading(line, following, stands_out=stands_out)) is None:
            line = replace(line, perhaps_heading=True)
        elif own:
            heading = replace(heading, suit=None)
            continue
        if not _says_nothing(line.body):
            aside = entry == number - 1 and _hangs_from(rows[entry], rows[number])
            entry = number
            yield replace(line, perhaps_aside=aside)


def lines(settings: Settings, sheet: Sheet, field: Field, text: str) -> list[Line]:
    """What was typed in a field. Name and Grit each give one line about themselves, numbered 0."""
    if field not in (Field.NAME, Field.LAST):
        return list(_long(settings, sheet, field, text))
    line = Line(0, tidy(text), tidy(text), field)
    return _titled(line) or [replace(line, body=re.sub(r"(?i)^name: ", "", line.body))]
