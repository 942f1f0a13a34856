"""Write a sheet as the five fields of a form, and parse the edited fields back into it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar
from zlib import crc32

from bot.parse.sheet import ratings, skills_and_gifts, tokenizer
from bot.parse.sheet.lines import Field, Line, read_lines
from bot.rules import limits
from bot.rules.cards import SUITS, Suit, face
from bot.rules.errors import RuleError
from bot.rules.names import check_distinct, check_new, fold, tidy
from bot.rules.sheets import Gift, Ratings, Sheet, Skill
from bot.rules.table import Settings
from bot.text import markup

T = TypeVar("T")
E = TypeVar("E", Skill, Gift)
Fields = Sequence[str]

_QUOTED_NAME = re.compile(r'^("(?:[^"]|"")+")(?=: \d+(?: [a-z]+)?$)')
# What the faults may take of a message, leaving room to list the lines that do not fit.
_ROOM_FOR_FAULTS = 1450
# Far more than a full sheet needs. Every table waits while one is read.
_MOST_LINES, _MOST_TOKENS = 120, 700


class ConflictError(RuleError):
    """A field was changed both in the form and, meanwhile, at the table."""

    def __init__(self, labels: Sequence[str], marks: Sequence[int]) -> None:
        super().__init__(
            f"{' and '.join(labels)} changed at the table while your form was open, so nothing "
            "was saved. Look at the sheet as it is now; saving again puts your text in its place."
        )
        self.marks = marks


def labels(*, antagonist: bool) -> Fields:
    """Return the label of each field."""
    last = ("Dark Gifts", "Rank") if antagonist else ("Cabal Gifts", "Grit")
    return ("Name", "Qualities", "Skills", *last)


def write(settings: Settings, sheet: Sheet) -> Fields:
    """Return the text of each field, as the form opens with it."""
    rated = zip(settings.qualities, sheet.ratings, strict=True)
    grit = str(sheet.grit) if sheet.grit_max is None else f"{sheet.grit}/{sheet.grit_max}"
    return (
        sheet.name,
        "\n".join(f"{name}: {face(rating)}" for name, rating in rated if rating),
        "\n".join(_write_entry(settings, skill) for skill in sheet.skills),
        "\n".join(_write_entry(settings, gift) for gift in sheet.gifts),
        str(sheet.rank or grit),
    )


def _write_entry(settings: Settings, entry: Skill | Gift) -> str:
    """Return the entry's line in the form, quoting a name that would not read back as itself."""
    if isinstance(entry, Skill):
        field, value = Field.SKILLS, f"{entry.level} {entry.suit or ''}".strip()
    else:
        field, value = Field.GIFTS, str(entry.cost)
    plain = f"{entry.name}: {value}"
    try:
        lines = read_lines(settings, Sheet(""), field, plain)
        read = [_parse_line(settings, line) for line in lines if line.about is field]
    except RuleError:
        read = []
    # Quotes inside are doubled, and a name made of them would outgrow the field.
    as_it_is = read == [[entry]] or entry.name.count('"') > 10
    return plain if as_it_is else f"{tokenizer.quote(entry.name)}: {value}"


def marks(fields: Fields) -> list[int]:
    """Return a checksum of each field. A form carries them, to tell later who changed what."""

    def mark(place: int, text: str) -> int:
        lines = [line for line in map(tidy, text.splitlines()) if line]
        if place in (Field.SKILLS, Field.GIFTS):
            # Without the quotes that `write` adds, which a form that is already open may lack.
            lines = [
                _QUOTED_NAME.sub(lambda name: tokenizer.unquote(name[0]), each) for each in lines
            ]
        return crc32("\n".join(lines).encode())

    return [mark(place, text) for place, text in enumerate(fields)]


def merge(settings: Settings, sheet: Sheet, typed: Fields, opened: Sequence[int]) -> Sheet:
    """Return the sheet as it is now, with only the fields that were edited in the form replaced.

    `opened` is the `marks` of the fields when the form was opened.
    """
    now = marks(write(settings, sheet))
    edited = [
        field
        for field, mark, old, new in zip(Field, marks(typed), opened, now, strict=True)
        if mark not in (old, new)
    ]
    if conflicts := [field for field in edited if now[field] != opened[field]]:
        names = labels(antagonist=sheet.rank is not None)
        seen = [now[field] if field in conflicts else opened[field] for field in Field]
        raise ConflictError([names[field] for field in conflicts], seen)
    return _SheetParser(settings, sheet).parse({field: typed[field] for field in edited})


def _parse_line(settings: Settings, line: Line) -> Sequence[object]:
    """Return the ratings, skills or Gifts on a line."""
    if line.about is Field.QUALITIES:
        return ratings.parse_qualities(settings, line.body)
    if line.about is Field.SKILLS:
        return skills_and_gifts.skills(settings, line.body, line.suit)
    return skills_and_gifts.gifts(line.body)


def _too_long(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > _MOST_LINES:
        return True
    return sum(len(tokenizer.tokenize(line)) for line in lines) > _MOST_TOKENS


class _Fault(NamedTuple):
    field: Field
    line: Line | None  # None if it is the whole field's
    error: RuleError

    @property
    def number(self) -> int:
        return self.line.number if self.line else 0


class _SheetParser:
    """Parses the edited fields into a sheet, going on past a bad line so as to report them all."""

    def __init__(self, settings: Settings, sheet: Sheet) -> None:
        self.settings, self.sheet = settings, sheet
        self.labels = labels(antagonist=sheet.rank is not None)
        self.faults: list[_Fault] = []

    def parse(self, typed: dict[Field, str]) -> Sheet:
        strays: list[tuple[Field, Line]] = []
        for field, text in typed.items():
            if _too_long(text):
                self.add_fault(field, None, "This is more than a sheet can hold. Drop some.")
                continue
            lines = read_lines(self.settings, self.sheet, field, text)
            self.replace_field(field, [line for line in lines if line.about is field])
            strays += [(field, line) for line in lines if line.about is not field]
        for field, line in strays:
            with self.collecting_faults(field, line):
                self.check_stray(line)
        if self.faults:
            self.check_all_rated()
            raise _refusal(self.faults, self.labels)
        return self.sheet

    def add_fault(self, field: Field, line: Line | None, reason: str) -> None:
        self.faults.append(_Fault(field, line, RuleError(reason)))

    @contextmanager
    def collecting_faults(self, field: Field, line: Line | None = None) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            self.faults.append(_Fault(field, line, error))

    def replace_field(self, field: Field, lines: list[Line]) -> None:
        if field is Field.QUALITIES:
            self.sheet = replace(self.sheet, ratings=self.parse_ratings(lines))
        elif field is Field.SKILLS:
            self.sheet = replace(self.sheet, skills=self.parse_skills(lines))
        elif field is Field.GIFTS:
            self.sheet = replace(self.sheet, gifts=self.parse_gifts(lines))
        else:
            with self.collecting_faults(field, lines[0]):
                self.sheet = self.with_short_field(lines[0])

    def with_short_field(self, line: Line) -> Sheet:
        """Return the sheet with this name, Grit or rank."""
        if line.about is Field.NAME:
            return replace(self.sheet, name=check_new(line.body, (), "characters"))
        if self.sheet.rank is not None:
            return replace(self.sheet, rank=ratings.rank(line.body))
        grit, most = ratings.grit(line.body, self.sheet.grit_max)
        return replace(self.sheet, grit=grit, grit_max=most)

    def check_stray(self, line: Line) -> None:
        """Refuse a line that is about another field, unless the sheet already has what it says.

        So a whole sheet may be pasted in one field, as long as no part of it would be lost.
        """
        if line.about is None:
            raise RuleError("The form has no field for this. Delete it.")
        if not self.is_on_sheet(line):
            raise RuleError(f"This belongs in the {self.labels[line.about]} field.")

    def is_on_sheet(self, line: Line) -> bool:
        sheet = self.sheet
        if line.about is Field.NAME:
            return fold(line.body) == fold(sheet.name)
        if line.about is Field.LAST:
            return self.with_short_field(line) == sheet
        held = (*zip(SUITS, sheet.ratings, strict=True), *sheet.skills, *sheet.gifts)
        return all(each in held for each in _parse_line(self.settings, line))

    def parse_lines(
        self, field: Field, lines: list[Line], parse: Callable[[Line], list[T]]
    ) -> list[tuple[Line, T]]:
        """Return everything that `parse` finds, each with its line. A bad line adds a fault."""
        found = []
        for line in lines:
            with self.collecting_faults(field, line):
                if line.perhaps_heading:
                    raise RuleError("If this is a heading, delete it. If not, give it a number.")
                if line.perhaps_description:
                    raise RuleError(
                        "If this is a description, delete it. If not, give it a number."
                    )
                found += [(line, each) for each in parse(line)]
        return found

    def parse_ratings(self, lines: list[Line]) -> Ratings:
        if len(lines) > 1 and all(ratings.has_only_ratings(line.body) for line in lines):
            lines = [replace(lines[0], body=" ".join(line.body for line in lines))]
        found = self.parse_lines(
            Field.QUALITIES, lines, lambda line: ratings.parse_qualities(self.settings, line.body)
        )
        rated: dict[Suit, int] = {}
        for line, (suit, rating) in found:
            if suit in rated:
                self.add_fault(
                    Field.QUALITIES, line, "A Quality is rated twice. Keep one of the two."
                )
            rated[suit] = rating
        clubs, diamonds, hearts, spades = map(rated.get, SUITS)
        return clubs, diamonds, hearts, spades

    def parse_skills(self, lines: list[Line]) -> tuple[Skill, ...]:
        found = self.parse_lines(
            Field.SKILLS,
            lines,
            lambda line: skills_and_gifts.skills(self.settings, line.body, line.suit),
        )
        return self.check_entries(Field.SKILLS, found, self.sheet.skills)

    def parse_gifts(self, lines: list[Line]) -> tuple[Gift, ...]:
        found = self.parse_lines(Field.GIFTS, lines, lambda line: skills_and_gifts.gifts(line.body))
        return self.check_entries(Field.GIFTS, found, self.sheet.gifts)

    def check_entries(
        self, field: Field, found: list[tuple[Line, E]], old: Sequence[E]
    ) -> tuple[E, ...]:
        """Return the skills or Gifts, adding a fault if they are too many or share a name."""
        what, most = ("skills", limits.SKILLS) if field is Field.SKILLS else ("Gifts", limits.GIFTS)
        if len(found) > most:
            reason = f"A sheet holds {most} {what}, and this has {len(found)}. Drop some."
            self.add_fault(field, None, reason)
            return ()
        stored = {each.name for each in old}
        taken: list[str] = []
        # Stored names go first, and are held only to the rule that they were saved under.
        for line, entry in sorted(found, key=lambda pair: pair[1].name not in stored):
            with self.collecting_faults(field, line):
                if entry.name in stored:
                    check_distinct([*taken, entry.name], what)
                else:
                    check_new(entry.name, taken, what)
                taken.append(entry.name)
        return tuple(entry for _, entry in found)

    def check_all_rated(self) -> None:
        """Add the fault that the rules would find next, to save a second trip to the form."""
        unread = any(fault.field is Field.QUALITIES for fault in self.faults)
        if self.sheet.rank is None and None in self.sheet.ratings and not unread:
            reason = "A protagonist needs a rating in all four. Add the rest."
            self.add_fault(Field.QUALITIES, None, reason)


def _refusal(faults: list[_Fault], labels: Fields) -> RuleError:
    """Return one error that words each fault that fits, and then lists the lines of the rest."""
    worded: list[RuleError] = []
    left_out: list[_Fault] = []
    room, previous = _ROOM_FOR_FAULTS, ""
    for fault in _first_on_each_line(faults):
        error = _word_fault(fault, labels[fault.field], previous)
        room -= markup.size(error.word(markup.escape)) + 1
        if room < 0:
            left_out.append(fault)
        else:
            worded.append(error)
            previous = fault.error.template
    templates = [error.template for error in worded]
    if left_out:
        templates.append(_list_lines(left_out, labels))
    return RuleError("\n".join(templates), *(text for error in worded for text in error.typed))


def _first_on_each_line(faults: list[_Fault]) -> list[_Fault]:
    """Return one fault for each line, in the order of the form."""
    first: dict[tuple[Field, int], _Fault] = {}
    for fault in faults:
        first.setdefault((fault.field, fault.number), fault)
    return [first[place] for place in sorted(first)]


def _word_fault(fault: _Fault, label: str, previous: str) -> RuleError:
    """Return the fault's error with its place and line. `previous` is the reason just above it."""
    line, error = fault.line, fault.error
    place = f"{label}, line {fault.number}" if fault.number else label
    reason = (
        "The same problem." if error.template == previous and not error.typed else error.template
    )
    if line and line.typed:
        return RuleError(f"{place}, “{{}}”: {reason}", markup.clip(line.typed, 60), *error.typed)
    return RuleError(f"{place}: {reason}", *error.typed)


def _list_lines(faults: list[_Fault], labels: Fields) -> str:
    numbers: dict[Field, list[str]] = {}
    for fault in faults:
        numbers.setdefault(fault.field, []).append(str(fault.number or 1))
    places = "; ".join(f"{labels[field]} {', '.join(each)}" for field, each in numbers.items())
    return markup.clip(f"These lines need fixing too: {places}.", 200)
