"""A sheet as the five fields of a form, and back."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar
from zlib import crc32

from bot.rules import limits
from bot.rules.cards import SUITS, Suit, face
from bot.rules.errors import RuleError
from bot.rules.names import check_distinct, check_new, fold, tidy
from bot.rules.sheets import Gift, Ratings, Sheet, Skill
from bot.rules.table import Settings
from bot.text import entries, markup, outline, pieces, scores
from bot.text.entries import in_quality as in_quality
from bot.text.entries import skill_or_none as skill_or_none
from bot.text.outline import Field, Line
from bot.text.scores import suit_or_none as suit_or_none

T = TypeVar("T")
E = TypeVar("E", Skill, Gift)
Fields = Sequence[str]

_QUOTED_NAME = re.compile(r'^("(?:[^"]|"")+")(?=: \d+(?: [a-z]+)?$)')
# What the faults may take of a message, leaving room to list the lines that do not fit.
_ROOM = 1450
# Far more than a full sheet needs. Every table waits while one is read.
_MOST_LINES, _MOST_PIECES = 120, 700


class ConflictError(RuleError):
    """A field was changed both in the form and, meanwhile, at the table."""

    def __init__(self, labels: Sequence[str], marks: Sequence[int]) -> None:
        super().__init__(
            f"{' and '.join(labels)} changed at the table while your form was open, so nothing "
            "was saved. Look at the sheet as it is now; saving again puts your text in its place."
        )
        self.marks = marks


def labels(*, antagonist: bool) -> Fields:
    last = ("Dark Gifts", "Rank") if antagonist else ("Cabal Gifts", "Grit")
    return ("Name", "Qualities", "Skills", *last)


def write(settings: Settings, sheet: Sheet) -> Fields:
    ratings = zip(settings.qualities, sheet.ratings, strict=True)
    grit = str(sheet.grit) if sheet.grit_max is None else f"{sheet.grit}/{sheet.grit_max}"
    return (
        sheet.name,
        "\n".join(f"{name}: {face(rating)}" for name, rating in ratings if rating),
        "\n".join(_written(settings, skill) for skill in sheet.skills),
        "\n".join(_written(settings, gift) for gift in sheet.gifts),
        str(sheet.rank or grit),
    )


def _written(settings: Settings, entry: Skill | Gift) -> str:
    """Its line in the form. A name that would not read back as itself is put in quotes."""
    if isinstance(entry, Skill):
        field, value = Field.SKILLS, f"{entry.level} {entry.suit or ''}".strip()
    else:
        field, value = Field.GIFTS, str(entry.cost)
    plain = f"{entry.name}: {value}"
    try:
        lines = outline.lines(settings, Sheet(""), field, plain)
        read = [_on(settings, line) for line in lines if line.about is field]
    except RuleError:
        read = []
    # Quotes inside are doubled, and a name made of them would outgrow the field.
    as_it_is = read == [[entry]] or entry.name.count('"') > 10
    return plain if as_it_is else f"{pieces.quote(entry.name)}: {value}"


def marks(fields: Fields) -> list[int]:
    """A checksum of each field. A form carries them, to tell later who changed what."""

    def mark(place: int, text: str) -> int:
        lines = [line for line in map(tidy, text.splitlines()) if line]
        if place in (Field.SKILLS, Field.GIFTS):
            # Without the quotes that `write` adds, which a form that is already open may lack.
            lines = [_QUOTED_NAME.sub(lambda name: pieces.unquote(name[0]), each) for each in lines]
        return crc32("\n".join(lines).encode())

    return [mark(place, text) for place, text in enumerate(fields)]


def merge(settings: Settings, sheet: Sheet, typed: Fields, opened: Sequence[int]) -> Sheet:
    """The sheet as it is now, with only those fields replaced that were edited in the form."""
    antagonist = sheet.rank is not None
    names, now = labels(antagonist=antagonist), marks(write(settings, sheet))
    edited = [
        mark not in (was, is_) for mark, was, is_ in zip(marks(typed), opened, now, strict=True)
    ]
    if clashes := [i for i in range(5) if edited[i] and now[i] != opened[i]]:
        seen = [now[i] if i in clashes else opened[i] for i in range(5)]
        raise ConflictError([names[i] for i in clashes], seen)
    return _Reader(settings, sheet).read({field: typed[field] for field in Field if edited[field]})


def _on(settings: Settings, line: Line) -> Sequence[object]:
    """The ratings, skills or Gifts on a line."""
    if line.about is Field.QUALITIES:
        return scores.ratings(settings, line.body)
    if line.about is Field.SKILLS:
        return entries.skills(settings, line.body, line.suit)
    return entries.gifts(line.body)


def _too_long(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    return len(lines) > _MOST_LINES or sum(len(pieces.cut(each)) for each in lines) > _MOST_PIECES


class _Reader:
    """Reads the edited fields over a sheet, going on past a bad line so as to report them all."""

    def __init__(self, settings: Settings, sheet: Sheet) -> None:
        self.settings, self.sheet = settings, sheet
        self.labels = labels(antagonist=sheet.rank is not None)
        self.faults: list[tuple[Field, Line | None, RuleError]] = []

    def read(self, typed: dict[Field, str]) -> Sheet:
        strays = []
        for field, text in typed.items():
            if _too_long(text):
                self.faults.append(
                    (field, None, RuleError("This is more than a sheet can hold. Drop some."))
                )
                continue
            lines = outline.lines(self.settings, self.sheet, field, text)
            self.take(field, [line for line in lines if line.about is field])
            strays += [(field, line) for line in lines if line.about is not field]
        # A whole sheet may be pasted in one field, so long as no part of it would be lost.
        for field, line in strays:
            with self.noting(field, line):
                if line.about is None:
                    raise RuleError("The form has no field for this. Delete it.")
                if not self.holds(line):
                    raise RuleError(f"This belongs in the {self.labels[line.about]} field.")
        if self.faults:
            self.note_unrated()
            raise self.refusal()
        return self.sheet

    @contextmanager
    def noting(self, field: Field, line: Line | None = None) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            self.faults.append((field, line, error))

    def take(self, field: Field, lines: list[Line]) -> None:
        settings, sheet = self.settings, self.sheet
        if field is Field.QUALITIES:
            self.sheet = replace(sheet, ratings=self.ratings(lines))
        elif field is Field.SKILLS:
            skills = self.each(field, lines, lambda x: entries.skills(settings, x.body, x.suit))
            self.sheet = replace(sheet, skills=self.named(field, skills, sheet.skills))
        elif field is Field.GIFTS:
            gifts = self.each(field, lines, lambda line: entries.gifts(line.body))
            self.sheet = replace(sheet, gifts=self.named(field, gifts, sheet.gifts))
        else:
            with self.noting(field, lines[0]):
                self.sheet = self.with_short(lines[0])

    def with_short(self, line: Line) -> Sheet:
        """The sheet with this name, Grit or rank."""
        if line.about is Field.NAME:
            return replace(self.sheet, name=check_new(line.body, (), "characters"))
        if self.sheet.rank is not None:
            return replace(self.sheet, rank=scores.rank(line.body))
        grit, most = scores.grit(line.body, self.sheet.grit_max)
        return replace(self.sheet, grit=grit, grit_max=most)

    def holds(self, line: Line) -> bool:
        sheet = self.sheet
        if line.about is Field.NAME:
            return fold(line.body) == fold(sheet.name)
        if line.about is Field.LAST:
            return self.with_short(line) == sheet
        held = (*zip(SUITS, sheet.ratings, strict=True), *sheet.skills, *sheet.gifts)
        return all(each in held for each in _on(self.settings, line))

    def each(
        self, field: Field, lines: list[Line], read: Callable[[Line], list[T]]
    ) -> list[tuple[Line, T]]:
        found = []
        for line in lines:
            with self.noting(field, line):
                if line.perhaps_heading:
                    raise RuleError("If this is a heading, delete it. If not, give it a number.")
                if line.perhaps_aside:
                    raise RuleError(
                        "If this is a description, delete it. If not, give it a number."
                    )
                found += [(line, each) for each in read(line)]
        return found

    def ratings(self, lines: list[Line]) -> Ratings:
        field = Field.QUALITIES
        if len(lines) > 1 and all(scores.only_ratings(line.body) for line in lines):
            lines = [replace(lines[0], body=" ".join(line.body for line in lines))]
        rated: dict[Suit, int] = {}
        for line, (suit, rating) in self.each(
            field, lines, lambda line: scores.ratings(self.settings, line.body)
        ):
            if suit in rated:
                twice = RuleError("A Quality is rated twice. Keep one of the two.")
                self.faults.append((field, line, twice))
            rated[suit] = rating
        clubs, diamonds, hearts, spades = map(rated.get, SUITS)
        return clubs, diamonds, hearts, spades

    def named(self, field: Field, found: list[tuple[Line, E]], old: Sequence[E]) -> tuple[E, ...]:
        """The skills or Gifts, noting those too many and those that share a name."""
        what, most = ("skills", limits.SKILLS) if field is Field.SKILLS else ("Gifts", limits.GIFTS)
        if len(found) > most:
            many = RuleError(f"A sheet holds {most} {what}, and this has {len(found)}. Drop some.")
            self.faults.append((field, None, many))
            return ()
        stored = {each.name for each in old}
        taken: list[str] = []
        # Stored names go first, and are held only to the rule that they were saved under.
        for line, entry in sorted(found, key=lambda pair: pair[1].name not in stored):
            with self.noting(field, line):
                if entry.name in stored:
                    check_distinct([*taken, entry.name], what)
                else:
                    check_new(entry.name, taken, what)
                taken.append(entry.name)
        return tuple(entry for _, entry in found)

    def note_unrated(self) -> None:
        """The rules would refuse this next, and one trip back to the form should do."""
        unread = any(field is Field.QUALITIES for field, _, _ in self.faults)
        if self.sheet.rank is None and None in self.sheet.ratings and not unread:
            lacking = RuleError("A protagonist needs a rating in all four. Add the rest.")
            self.faults.append((Field.QUALITIES, None, lacking))

    def refusal(self) -> RuleError:
        """Every fault, one to a line, and then the places of those that would not fit."""
        first = {
            (field, line.number if line else 0): (line, error)
            for field, line, error in reversed(self.faults)
        }
        told: list[RuleError] = []
        untold: dict[Field, list[str]] = {}
        room, last = _ROOM, ""
        for (field, number), (line, error) in sorted(first.items()):
            place = f"{self.labels[field]}, line {number}" if number else self.labels[field]
            shown = [markup.clip(line.typed, 60)] if line and line.typed else []
            reason = "The same." if error.template == last and not error.typed else error.template
            fault = RuleError(f"{place}{', “{}”' * len(shown)}: {reason}", *shown, *error.typed)
            room -= markup.size(fault.word(markup.escape)) + 1
            if room < 0:
                untold.setdefault(field, []).append(str(number or 1))
            else:
                told.append(fault)
                last = error.template
        templates = [fault.template for fault in told]
        if untold:
            places = "; ".join(f"{self.labels[f]} {', '.join(n)}" for f, n in untold.items())
            templates.append(markup.clip(f"These lines need mending too: {places}.", 200))
        return RuleError("\n".join(templates), *(text for fault in told for text in fault.typed))
