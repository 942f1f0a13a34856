"""Split a pasted sheet into lines, drop bullets and headings, and tell each line's field."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from functools import partial
from itertools import pairwise

from bot.parse.cards_and_numbers import LEVELS, NUMBERS, any_of
from bot.parse.sheet import ratings, tokenizer
from bot.rules.cards import Suit
from bot.rules.names import fold, tidy
from bot.rules.sheets import Sheet
from bot.rules.table import Settings
from bot.text import markup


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
    body: str  # what is left to parse, without bullet or heading
    about: Field | None  # None for what the form has no field for
    suit: Suit | None = None  # from a heading that is a Quality
    perhaps_heading: bool = False
    perhaps_description: bool = False  # it may describe the entry above it


@dataclass(frozen=True)
class _Row:
    """A line of the text with its neighbours, whose layout helps to tell a heading."""

    number: int
    above: str  # these three are untidied, to keep their indents
    raw: str
    below: str
    typed: str
    following: str  # the next line that is neither blank nor ruled


class _IsHeading(Enum):
    NO = auto()
    PERHAPS = auto()
    YES = auto()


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


def _parse_title(line: Line) -> list[Line]:
    """Return the name and the Grit or rank, if this is the title of a sheet as the bot shows it."""
    match = _TITLE.fullmatch(line.typed)
    if not match:
        return []
    name = markup.plain(match[1]) if re.fullmatch(r"\*\*.+\*\*", match[1]) else match[1]
    return [
        replace(line, about=Field.NAME, body=name),
        replace(line, about=Field.LAST, body=match[2]),
    ]


def _name_quoter(sheet: Sheet) -> Callable[[str], str]:
    """Return a function that quotes the sheet's names where they stand as the bot prints them."""
    names = [each.name for each in sheet.skills] + [each.name for each in sheet.gifts]
    known = {tidy(markup.plain(markup.escape(name))): name for name in names}
    known |= {tidy(markup.escape(name)): name for name in names} | {name: name for name in names}
    name = any_of(known) or "(?!)"
    printed = re.compile(
        rf"^({name})(?=: \d+(?: (?:{'|'.join(Suit)}))?$)"  # in the form
        rf"|(?:^|(?<= · )|(?<=^Skills: )|(?<=Gifts: ))({name})"  # and in a shown sheet
        r"(?= (?:\d+(?: [♣♦♥♠]\ufe0e?)?|\(costs \d+\))(?: · |$))"
        rf"|{tokenizer.QUOTED}"
    )

    def quoted(found: re.Match[str]) -> str:
        return tokenizer.quote(known[found[1] or found[2]]) if found.lastindex else found[0]

    return partial(printed.sub, quoted)


def _bare_words(text: str) -> str:
    """Return the folded words of the text, without its emoji and the like."""
    return tokenizer.as_words(
        [each for each in tokenizer.tokenize(text) if any(map(str.isalnum, each.text))]
    )


def _without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def _strip_list_marks(line: str, count: int) -> tuple[str, int]:
    """Return the line without its bullet or number, and how far its list has counted.

    A number out of its order may be a level, so it stays.
    """
    line = re.sub(r"^-?#+ ", "", line)
    numbered = re.match(r"(\d\d?)[.)] (\D*$)?", line)
    if numbered and numbered[2] and int(numbered[1]) not in (1, count + 1):
        return line, count
    return _without_bullet(line), int(numbered[1]) if numbered else count


def _is_set_under(above: str, line: str) -> bool:
    """Whether a line is indented further than the one above it, or alone has a bullet."""
    indent, own_indent = (len(each) - len(each.lstrip()) for each in (above, line))
    bullet, own_bullet = (_BULLET.match(each.strip()) for each in (above, line))
    return own_indent > indent or bool(own_bullet and not bullet)


def _may_describe(above: str, line: str) -> bool:
    """Whether a line with no number is set under an entry that has one."""
    numbered = bool(re.search(r"\d", _without_bullet(above.strip())))
    return numbered and not re.search(r"\d", line) and _is_set_under(above, line)


def _stands_out(row: _Row) -> bool:
    """Whether a line is set off from the one below it, as a heading is."""
    line, below = row.raw.strip(), row.below.strip()
    if not below:
        return False
    if _is_set_under(row.raw, row.below):
        return True
    opens = not row.above.strip() or bool(_GROUPS.fullmatch(fold(line)))
    if opens and not _BULLET.match(line) and re.search(r"\d", _without_bullet(below)):
        return True
    return any(style(line) and not style(below) for style in (str.isupper, _EMPHASISED.fullmatch))


def _parse_heading_label(settings: Settings, heading: Line, label: str) -> Line | None:
    """Return the heading that this label starts, or None if it is none that we know."""
    words = _bare_words(label)
    # "Skills (3)" and "Skills (name, level)" are headings, and "Skills (Lore 1)" is not.
    main, bracket, aside = label.partition(" (")
    if bracket and (_bare_words(aside).isdigit() or _COLUMNS.fullmatch(_bare_words(aside))):
        words = _bare_words(main)
    for pattern, about in _HEADINGS.items():
        if re.fullmatch(pattern, words):
            return replace(heading, about=about, suit=None)
    if re.fullmatch(_ANY_HEADING, words):
        return replace(heading, suit=None)
    words = words.removesuffix(" skills")
    suit = ratings.suit_or_none(settings, words if len(words) > 1 else label.strip("*_# "))
    return replace(heading, suit=suit) if suit and heading.about is Field.SKILLS else None


def _parse_heading(settings: Settings, heading: Line, body: str) -> tuple[Line, str] | None:
    """Return the new heading and the text after it, if the line starts with one that we know."""
    labelled = _LABELLED.fullmatch(body)
    label, rest = (labelled[1], labelled[2].strip()) if labelled else (body, "")
    if rest.isdigit() or rest.lower() in NUMBERS:  # "Skills: 2" heads nothing
        return None
    new_heading = _parse_heading_label(settings, heading, label)
    return (new_heading, rest) if new_heading else None


def _self_describing(settings: Settings, sheet: Sheet, line: Line) -> list[Line] | None:
    """Parse a line that shows by itself which field it is about, whatever heading is above it.

    Return None if it is not such a line, and an empty list if it is one to skip.
    """
    body = line.body
    if (title := _parse_title(line)) and _is_title_name(title[0].body, sheet):
        return title
    if rated := _as_qualities(settings, line):
        return [rated]
    if body.startswith("Conditions: "):
        return []  # shown with a sheet, and no part of it
    if re.fullmatch(rf"{'rank' if sheet.rank else 'grit'}(?: \d+| of)+", _bare_words(body)):
        return [replace(line, about=Field.LAST, body=markup.plain(body))]
    if named_as := re.fullmatch(r"(?i)\**name\**:\** (.+)", body):
        return [replace(line, about=Field.NAME, body=named_as[1])]
    if line.number == 1 and fold(body.strip("*_# ")) == fold(sheet.name):
        return []
    return None


def _is_title_name(name: str, sheet: Sheet) -> bool:
    """Whether this is a character's name, and not the skill of "Lore 2 · Grit 3"."""
    return fold(name) == fold(sheet.name) or not re.search(r"\d", name)


def _as_qualities(settings: Settings, line: Line) -> Line | None:
    """Return the line as one about Qualities, if it has only Qualities with their ratings."""
    if line.about is Field.QUALITIES:
        readings = [line.typed, line.body]
    elif '"' in line.body:  # a skill or Gift that is named like a Quality
        return None
    else:
        readings = [line.body]
    for text in readings:
        if ratings.pairs_or_none(settings, text):
            return replace(line, about=Field.QUALITIES, body=text)
    return None


def _is_own_heading(body: str, row: _Row) -> _IsHeading:
    """Tell whether a line is a heading of the writer's own, such as "Combat:"."""
    if _has_level_or_cost(body) or _says_nothing(body):
        return _IsHeading.NO
    heads_numbers = re.search(r"\d", _without_bullet(row.following))
    if body.strip("*_ ").endswith(":"):
        # "Riding:" above "Lore: 2" may be a skill whose level was left out.
        like_next = ":" in row.following and not _BULLET.match(row.following)
        return _IsHeading.YES if heads_numbers and not like_next else _IsHeading.PERHAPS
    if _MARKED.fullmatch(row.typed):
        return _IsHeading.YES if heads_numbers else _IsHeading.PERHAPS
    return _IsHeading.PERHAPS if _stands_out(row) else _IsHeading.NO


def _has_level_or_cost(body: str) -> bool:
    last_word = _bare_words(body).rpartition(" ")[2]
    return bool(re.search(r"\d", body)) or last_word in (*LEVELS, "free")


def _says_nothing(text: str) -> bool:
    """Whether the text is a ruled line, or "none", or the top row of a table."""
    words = _bare_words(text)
    return bool(_RULED.fullmatch(text) or _NOTHING.fullmatch(words) or _COLUMNS.fullmatch(words))


def _rows(text: str) -> Iterator[_Row]:
    """Yield the lines of the text that are neither blank nor ruled, numbered from 1."""
    raw = text.splitlines()
    tidied = (tidy(each.strip().replace("\t", " | ")) for each in raw)
    filled = [(number, each) for number, each in enumerate(tidied, 1) if not _RULED.fullmatch(each)]
    # The first line opens a paragraph only if there are others.
    above_first = "" if "" in raw[1:-1] else "-"
    padded = [above_first, *raw, ""]
    for (number, typed), (_, following) in pairwise([*filled, (0, "")]):
        above, own, below = padded[number - 1 : number + 2]
        yield _Row(number, above, own, below, typed, following)


def _read_long_field(settings: Settings, sheet: Sheet, field: Field, text: str) -> Iterator[Line]:
    """Yield the lines that say something, each with the field and Quality of its heading."""
    quote_names = _name_quoter(sheet)
    heading = Line(0, "", "", field)
    list_count = 0
    last_entry = 0  # its line's number
    for row in _rows(text):
        body, list_count = _strip_list_marks(quote_names(row.typed), list_count)
        line = replace(heading, number=row.number, typed=row.typed, body=body)
        if (described := _self_describing(settings, sheet, line)) is not None:
            yield from described
            continue
        if headed := _parse_heading(settings, heading, body):
            heading, rest = headed
            line = replace(line, about=heading.about, suit=heading.suit, body=rest)
        elif (is_heading := _is_own_heading(body, row)) is _IsHeading.YES:
            heading = replace(heading, suit=None)
            continue
        elif is_heading is _IsHeading.PERHAPS:
            line = replace(line, perhaps_heading=True)
        if not _says_nothing(line.body):
            describes = last_entry == row.number - 1 and _may_describe(row.above, row.raw)
            last_entry = row.number
            yield replace(line, perhaps_description=describes)


def read_lines(settings: Settings, sheet: Sheet, field: Field, text: str) -> list[Line]:
    """Return the lines typed in a field. Those of Name and of Grit or rank are numbered 0."""
    if field not in (Field.NAME, Field.LAST):
        return list(_read_long_field(settings, sheet, field, text))
    line = Line(0, tidy(text), tidy(text), field)
    return _parse_title(line) or [replace(line, body=re.sub(r"(?i)^name: ", "", line.body))]
