"""Follow the headings of a field, and say what each of its lines is."""

import re
from itertools import pairwise

from bot.parse import cards_and_numbers
from bot.parse.skills import GAP, QUOTED, SEPARATORS, peel_skill, split_label
from bot.render import markup
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.names import tidy
from bot.rules.sheets import Sheet
from bot.rules.table import Settings
from cogs.characters.sheet_reader import lines, ratings
from cogs.characters.sheet_reader.lines import (
    DESCRIPTION,
    GRADES,
    NO_FIELD,
    Entry,
    Field,
    Line,
    is_prose,
    left_out,
    read_lines,
)

Found = list[tuple[Line, Entry | RuleError]]

# Far more than a full sheet needs. Every table waits while one is read.
_MOST = {
    r"\S.*": 120,  # lines
    rf"[^{SEPARATORS}\s][^{SEPARATORS}\n]*": 200,  # items of lists, and cells of tables
    rf"[^{GAP}\s\d]+": 700,  # words
    r"(?i)\d+|expert|untrained": 150,  # numbers
}
_MOST_QUALITIES = 100
_MOST_ENTRIES = 80
_TOO_MUCH = "This is more than a sheet can hold. Drop some."
_SKIPPED = left_out("", "a heading")  # with no text, since it is not worth listing
_NOTHING = re.compile(
    r"(?:none|no|nil|nothing|n a|na|tb[da]|no (?:\w+ )?(?:skills|gifts)|)(?: yet)?"
)
_COLUMNS = re.compile(
    "name|skill|gift|level|rank|cost|quality|suit|rating|effect|description|notes"
)
_GROUPS = re.compile("combat|social|physical|mental|general|other|misc|active|passive|.* skills")
_SECTIONS = {
    "qualities|attributes|stats": Field.QUALITIES,
    "skills?|abilities": Field.SKILLS,
    "(?:cabal |dark )?gifts?|powers": Field.GIFTS,
    "conditions|notes?|equipment|inventory|gear|items|background|description|effect": None,
}
_AROUND_NUMBER = (
    rf"\b(?:level|lvl?|rank|tier|at|(?:cost|skill|dot|point)s?)\b|(?<=\d) (?:fortune|doom|{GRADES})"
)
_GRADE = re.compile(r"[^\W\d]+ \(?\+(\d)\)?")  # as a label, in any game's words: "Dabbler (+1)"
_LEVELS = {"free": 0, "untrained": 0, "average": 1, "expert": 2, "fair": 2, "good": 3, "great": 4}


def _words(text: str) -> str:
    """Return the text in lower case without punctuation, to compare with keywords."""
    return tidy(re.sub(f"[{GAP}*`]", " ", text.lower()))


def _number_alone(text: str) -> int | None:
    """Return the number that the text gives to something else, as "Level 2" or "+2" does."""
    words = re.sub(_AROUND_NUMBER, "", _words(text)).split()
    numbers = {cards_and_numbers.number(word, _LEVELS) for word in words}
    is_name_or_minus = re.search(r'["“”]|(?<!\w)-\d', text)
    return numbers.pop() if len(numbers) == 1 and not is_name_or_minus else None


def _title(sheet: Sheet, text: str) -> list[Entry]:
    """Return the name and the Grit or rank, if this is the title of a sheet as the bot shows it."""
    title = rf"(?:\*\*([^*]+)\*\*|(\D+|{re.escape(sheet.name)})) · ((?:Grit|rank) \d+(?:/\d+)?)"
    if not (found := re.fullmatch(title, text)):
        return []
    return [Entry(Field.NAME, markup.plain(found[1] or found[2])), Entry(Field.LAST, found[3])]


def _is_heading(line: Line, below: Line) -> bool:
    """Whether a line is a heading of the writer's own, such as "Combat:" or "Dabbler (1):"."""
    has_number, heads_numbers = (bool(re.search(r"\d", each.text)) for each in (line, below))
    if _number_alone(below.text) is not None or (is_prose(below.text) and not heads_numbers):
        return False
    if line.text.endswith(":") or _GROUPS.fullmatch(_words(line.text)):
        return not (has_number and heads_numbers)
    stands_out = line.had_markup > below.had_markup or line.text.isupper() > below.text.isupper()
    is_set_over = stands_out or below.depth > line.depth
    return is_set_over and heads_numbers and not has_number and not is_prose(line.text)


class _Reader:
    """Reads a long field from the top, keeping what the headings so far have said."""

    def __init__(self, settings: Settings, sheet: Sheet, field: Field) -> None:
        self.settings, self.sheet = settings, sheet
        self.columns: list[Suit] = []  # the Qualities of a row that has its ratings below it
        self.rated = 0  # the Qualities rated so far
        self.rated_in_a_row = 0  # those rated since the last skill
        self.start(field)

    def start(
        self, section: Field | None, suit: Suit | None = None, level: int | None = None
    ) -> None:
        self.section, self.suit, self.level = section, suit, level
        self.above: Entry | None = None  # the last skill or Gift under this heading
        self.depth = 0  # of its line

    def read_line(self, line: Line, below: Line) -> list[Entry]:
        text, words = line.text, _words(line.text)
        if found := _title(self.sheet, line.typed) or self.read_columns(text):
            return found
        if found := self.read_ratings(text, line.typed):
            return found
        score = "grit" if self.sheet.rank is None else "rank"
        if last := re.fullmatch(rf"(?i)(?:(.+)[,;|·] )?({score}[ :=]+\d[\w /(),]{{0,12}})", text):
            return [
                *self.read_line(line._replace(text=last[1] or ""), below),
                Entry(Field.LAST, last[2]),
            ]
        if named := re.fullmatch(r"(?i)(?:character )?name ?[:=] ?(.+)", text):
            return [Entry(Field.NAME, named[1])]
        if _NOTHING.fullmatch(words):
            return [_SKIPPED] if line.had_markup else []
        is_top_row = " " in words and all(map(_COLUMNS.fullmatch, words.split()))
        if is_top_row or (line.number == 1 and words == _words(self.sheet.name)):
            return [_SKIPPED]
        number = None if text.endswith(":") else _number_alone(text)
        if number is not None and self.above and self.above.number is None:
            self.above.number = number
            self.above.guesses += ("number from the line below",)
            return []
        return self.read_heading(line, below) or self.read_list(text, line)

    def read_columns(self, text: str) -> list[Entry]:
        """Read a row of Qualities, and then the row of their ratings."""
        suits, rated = ratings.only_qualities(self.settings, text), _words(text).split()
        if suits[1:]:
            self.columns = suits
            return [_SKIPPED]
        if len(rated) != len(self.columns):
            return []
        columns, self.columns = self.columns, []
        return [
            Entry(Field.QUALITIES, "", cards_and_numbers.rating(n), suit, ("from its column",))
            for suit, n in zip(columns, rated, strict=True)
        ]

    def read_ratings(self, text: str, typed: str) -> list[Entry]:
        pairs = ratings.qualities(self.settings, typed) if self.section is Field.QUALITIES else []
        if not pairs and '"' not in text:  # in quotes, a Quality's name is a skill or a Gift
            pairs = ratings.qualities(self.settings, text)
        self.rated += len(pairs)
        self.rated_in_a_row += len(pairs)
        if pairs and self.section is Field.SKILLS:  # one alone is a heading too
            self.start(Field.SKILLS, pairs[0][0] if self.rated_in_a_row == 1 else None)
        elif pairs and self.rated == len(SUITS):  # on a whole sheet, the skills come next
            self.start(Field.SKILLS)
        return [Entry(Field.QUALITIES, "", cards_and_numbers.rating(n), suit) for suit, n in pairs]

    def read_heading(self, line: Line, below: Line) -> list[Entry]:
        """Follow a heading, and read the rest of its line. Return nothing if it is no heading."""
        label, rest = (
            split_label(line.text) if _number_alone(line.text) is None else (line.text, "")
        )
        for names, section in _SECTIONS.items():
            if re.fullmatch(rf"(?:my |\S+'s )?(?:{names})(?: list| \d+| name .*)?", _words(label)):
                if section is None and rest:
                    return [left_out(line.text, NO_FIELD)]
                self.start(section)
                heading = left_out(label, "a heading") if re.search(r"\d", label) else _SKIPPED
                return [heading, *self.read_list(rest, line)]
        name, number, suit = peel_skill(self.settings, re.sub("(?i) skills", "", label))
        heads = peel_skill(self.settings, rest or below.text)
        # "♦ Mind" is a heading, unless the skills after it have their own Quality.
        is_sign = (
            re.search(r"[^\w ]", line.text) and not heads.suit and rest[:1] == rest[:1].upper()
        )
        listed = Field.GIFTS if self.section is Field.GIFTS else Field.SKILLS
        graded = _GRADE.fullmatch(label) if rest[:1].isupper() and listed is Field.SKILLS else None
        level = int(graded[1]) if graded and not is_prose(rest) else _number_alone(label)
        if level is not None and heads.name:
            self.start(listed, self.suit, level)
        elif suit and number is None and heads.name and (not name or is_sign):
            self.start(Field.SKILLS, suit, self.level)
        elif not rest and below.text and _is_heading(line, below):
            self.start(listed, None, number)
        else:
            return []
        may_be_skill = (name and level is None) or (heads.number is not None and not suit)
        return [left_out(label if may_be_skill else "", "a heading"), *self.read_list(rest, line)]

    def read_list(self, text: str, line: Line) -> list[Entry]:
        if _NOTHING.fullmatch(_words(text)):
            return []
        if self.section is None:
            return [left_out(text, NO_FIELD)]
        if self.section is Field.QUALITIES:
            if rated := self.read_ratings(text, text):
                return rated
            if not re.search(r"[^\W\d]\W+[0-5]\b", text):  # "Corp 6" is a slip, and not a skill
                raise RuleError("Write a Quality or its suit, and a rating: `clubs 6`.")
        is_under = line.depth > self.depth
        if self.above and lines.describes(self.settings, text, self.above, set_under=is_under):
            return [left_out(text, DESCRIPTION)]
        found = lines.read_entries(self.settings, max(self.section, Field.SKILLS), text)
        # In "+3 Archery, Riding", the number is for both.
        level = found[0].number if found and re.match(r"[+(]*\d\b", text) else self.level
        for entry in (entry for entry in found if entry.about):
            if entry.number is None and level is not None:
                entry.number, entry.guesses = level, (*entry.guesses, "number from its heading")
            if self.suit and not entry.suit and entry.about is Field.SKILLS:
                entry.suit, entry.guesses = self.suit, (*entry.guesses, "Quality from its heading")
            if not entry.guesses and not all(entry.about for entry in found):
                entry.guesses = ("part of its line is left out",)
            entry.guesses += ("markup dropped",) if line.had_markup else ()
            self.above, self.depth, self.rated_in_a_row = entry, line.depth, 0
        return found


def read_field(settings: Settings, sheet: Sheet, field: Field, text: str) -> Found:
    """Return what each line of a field says, or why it cannot be read."""
    if field in (Field.NAME, Field.LAST):
        whole = Line(0, tidy(text))
        alone = Entry(field, re.sub(r"(?i)^name: ", "", whole.typed))
        return [(whole, entry) for entry in _title(sheet, whole.typed) or [alone]]
    unquoted = "\n".join(re.sub(QUOTED, "x", line) for line in text.splitlines())
    quality = rf"(?i)[♠-♧❤]|\b(?:{cards_and_numbers.any_of([*SUITS, *settings.qualities])})\b"
    bounds = _MOST | {quality: _MOST_QUALITIES}
    if any(len(re.findall(pattern, unquoted)) > most for pattern, most in bounds.items()):
        return [(Line(), RuleError(_TOO_MUCH))]
    # A score under its heading moves up beside it. The lines keep their numbers.
    text = re.sub(r"(?im)^[#*_ ]*(grit)[*_: \r]*\n(\d.*)", r"\1 \2\n", text)
    if field is Field.QUALITIES:
        text = ratings.on_one_line(text)
    reader = _Reader(settings, sheet, field)
    found: Found = []
    for line, below in pairwise([*read_lines(sheet, text), Line()]):
        try:
            found += [(line, entry) for entry in reader.read_line(line, below)]
        except RuleError as error:
            found.append((line, error))
        if (
            sum(isinstance(each, RuleError) or bool(each.about) for _, each in found)
            > _MOST_ENTRIES
        ):
            return [(Line(), RuleError(_TOO_MUCH))]
    return found
