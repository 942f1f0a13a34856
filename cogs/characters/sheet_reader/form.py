"""Write a sheet as the five fields of a form, and parse the edited fields back into it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar
from zlib import crc32

from bot.parse import skills
from bot.rules import limits
from bot.rules.cards import SUITS, face
from bot.rules.errors import RuleError
from bot.rules.names import check_distinct, check_new, fold, tidy
from bot.rules.sheets import UNRATED, Gift, Sheet, Skill
from bot.rules.table import Settings
from cogs.characters.sheet_reader import preview, ratings
from cogs.characters.sheet_reader.layout import read_field
from cogs.characters.sheet_reader.lines import Entry, Field, Line
from cogs.characters.sheet_reader.preview import Fault, Reading

T = TypeVar("T", Skill, Gift)
Fields = Sequence[str]

_QUOTED_NAME = re.compile(r'^("(?:[^"]|"")+")(?=: \d+(?: [a-z]+)?$)')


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
        itself = Entry(field, entry.name, entry.level, entry.suit)
    else:
        field, value = Field.GIFTS, str(entry.cost)
        itself = Entry(field, entry.name, entry.cost)
    plain = f"{entry.name}: {value}"
    read = [each for _, each in read_field(settings, Sheet(""), field, plain)]
    # Quotes inside are doubled, and a name made of them would outgrow the field.
    as_it_is = read == [itself] or entry.name.count('"') > 10
    return plain if as_it_is else f"{skills.quote(entry.name)}: {value}"


def marks(fields: Fields) -> list[int]:
    """Return a checksum of each field. A form carries them, to tell later who changed what."""

    def mark(place: int, text: str) -> int:
        lines = [line for line in map(tidy, text.splitlines()) if line]
        if place in (Field.SKILLS, Field.GIFTS):
            # Without the quotes that `write` adds, which a form that is already open may lack.
            lines = [_QUOTED_NAME.sub(lambda name: skills.unquote(name[0]), line) for line in lines]
        return crc32("\n".join(lines).encode())

    return [mark(place, text) for place, text in enumerate(fields)]


def read(
    settings: Settings, sheet: Sheet, typed: Fields, opened: Sequence[int], notes: str = ""
) -> Reading:
    """Return the sheet as it is now with the edits made in the form, and the guesses that took.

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
    return _Draft(settings, sheet).read({field: typed[field] for field in edited})


def _with(held: tuple[T, ...], entry: T) -> tuple[T, ...]:
    """Return the skills or Gifts with this one in place of its namesake, or else at the end."""
    by_name = {fold(each.name): each for each in held} | {fold(entry.name): entry}
    return tuple(by_name.values())


class _Draft:
    """Puts the edited fields on a sheet, going on past a bad line so as to report them all."""

    def __init__(self, settings: Settings, sheet: Sheet) -> None:
        self.settings, self.before, self.sheet = settings, sheet, sheet
        self.labels = labels(antagonist=sheet.rank is not None)
        self.guesses: dict[preview.Part, tuple[str, ...]] = {}
        self.faults: list[Fault] = []
        self.taken: dict[tuple[Field, Field | None], list[str]] = {}  # by where typed, and kind

    def read(self, typed: dict[Field, str]) -> Reading:
        found: list[tuple[Field, Line, Entry]] = []
        for field, text in typed.items():
            for line, each in read_field(self.settings, self.before, field, text):
                if isinstance(each, RuleError):
                    self.faults.append(Fault(field, each, line.number, line.typed))
                else:
                    found.append((field, line, each))
            kinds = {entry.about for place, _, entry in found if place is field} - {None}
            # A paste that has no rating in it was not meant to clear the ratings.
            if field is Field.QUALITIES and (field in kinds or not kinds):
                self.sheet = replace(self.sheet, ratings=UNRATED)
        skills = () if Field.SKILLS in typed else self.sheet.skills
        gifts = () if Field.GIFTS in typed else self.sheet.gifts
        self.sheet = replace(self.sheet, skills=skills, gifts=gifts)
        # What was typed in another field goes on top of what its own field holds.
        for field, line, entry in sorted(found, key=lambda each: each[2].about is not each[0]):
            try:
                self.put(field, entry)
            except RuleError as error:
                self.faults.append(Fault(field, error, line.number, line.typed))
        self.check_whole()
        if self.faults:
            raise preview.refusal(self.faults, self.labels)
        left_out = {entry.text: entry.guesses[0] for *_, entry in found if entry.about is None}
        touched = sorted({*typed, *(entry.about for *_, entry in found if entry.about is not None)})
        # Save is refused if a field that it would write is not as shown, before or after.
        both = [marks(write(self.settings, sheet)) for sheet in (self.before, self.sheet)]
        checksum = crc32(repr([each[field] for each in both for field in touched]).encode())
        return Reading(self.settings, self.before, self.sheet, self.guesses, left_out, checksum)

    def put(self, field: Field, entry: Entry) -> None:
        """Put on the sheet an entry that was typed in this field, and note its guesses."""
        if entry.about is None:
            return
        sheet, taken = self.sheet, self.taken.setdefault((field, entry.about), [])
        part: preview.Part
        if entry.about is Field.NAME:
            part, self.sheet = "name", replace(sheet, name=check_new(entry.text, (), "characters"))
        elif entry.about is Field.LAST:
            part, self.sheet = "score", ratings.with_score(sheet, entry.text)
        elif entry.about is Field.QUALITIES and entry.suit:
            if entry.suit in taken:
                raise RuleError("A Quality is rated twice. Keep one of the two.")
            taken.append(entry.suit)
            rated = (entry.number if suit is entry.suit else sheet.rating(suit) for suit in SUITS)
            clubs, diamonds, hearts, spades = rated
            part, self.sheet = entry.suit, replace(sheet, ratings=(clubs, diamonds, hearts, spades))
        else:
            part = self.put_named(entry, taken)
        if entry.about is not field and self.sheet != sheet:
            entry.guesses += (f"moved from {self.labels[field]}",)
        if entry.guesses or entry.about is not field:
            self.guesses[part] = self.guesses.get(part) or entry.guesses

    def put_named(self, entry: Entry, taken: list[str]) -> Skill | Gift:
        is_skill, name = entry.about is Field.SKILLS, entry.text
        stored = {each.name for each in (self.before.skills if is_skill else self.before.gifts)}
        # Stored names are held only to the rule that they were saved under.
        check_distinct([*taken, name], what := "skills" if is_skill else "Gifts")
        if name not in stored:
            check_new(name, taken, what)
        for new in set(taken) - stored if name in stored else ():
            check_new(new, [name], what)
        taken.append(name)
        if entry.number is None:
            entry.number = 1
            entry.guesses += (f"no {'level' if is_skill else 'cost'} given",)
        if is_skill:
            skill = Skill(name, limits.LEVEL.check(entry.number), entry.suit)
            self.sheet = replace(self.sheet, skills=_with(self.sheet.skills, skill))
            return skill
        gift = Gift(name, limits.COST.check(entry.number))
        self.sheet = replace(self.sheet, gifts=_with(self.sheet.gifts, gift))
        return gift

    def check_whole(self) -> None:
        """Add the faults that the rules would find next, to save a second trip to the form."""
        for field, count, most, what in (
            (Field.SKILLS, len(self.sheet.skills), limits.SKILLS, "skills"),
            (Field.GIFTS, len(self.sheet.gifts), limits.GIFTS, "Gifts"),
        ):
            if count > most:
                reason = f"A sheet holds {most} {what}, and this has {count}. Drop some."
                self.faults.append(Fault(field, RuleError(reason)))
        unread = any(fault.field == Field.QUALITIES for fault in self.faults)
        if self.faults and self.sheet.rank is None and None in self.sheet.ratings and not unread:
            reason = "A protagonist needs a rating in all four. Add the rest."
            self.faults.append(Fault(Field.QUALITIES, RuleError(reason)))
