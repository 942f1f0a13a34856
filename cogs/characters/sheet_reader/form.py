"""Write a sheet as the five fields of a form, and parse the edited fields back into it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar
from zlib import crc32

from bot.parse import skills
from bot.rules import limits
from bot.rules.cards import SUITS, face
from bot.rules.errors import RuleError, require
from bot.rules.names import check_distinct, check_new, check_page, fold, tidy
from bot.rules.sheets import UNRATED, Gift, Sheet, Skill
from bot.rules.table import Settings
from cogs.characters.sheet_reader import layout, preview, ratings
from cogs.characters.sheet_reader.entries import Entry, Field, Line
from cogs.characters.sheet_reader.preview import Fault, Reading

T = TypeVar("T", Skill, Gift)
Fields = Sequence[str]

_QUOTED_NAME = re.compile(r'^("(?:[^"]|"")+")(?=: \d+(?: [a-z]+)?$)')
_TOO_LONG = f"A description can have {limits.DESCRIPTION} characters. Shorten this Gift's."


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
    """Return the entry's lines in the form, quoting a name that would not read back as itself."""
    if isinstance(entry, Skill):
        itself, below = Entry(Field.SKILLS, entry.name, entry.level, entry.suit), ""
    else:
        itself, below = Entry(Field.GIFTS, entry.name, entry.cost), entry.description
    value = f"{itself.number} {itself.suit or ''}".strip() + (f"\n> {below}" if below else "")
    plain = f"{entry.name}: {value}"
    read = layout.read(settings, Sheet(""), itself.about, plain.partition("\n")[0]).entries
    # Quotes inside are doubled, and a name made of them would outgrow the field.
    as_it_is = [each for _, each in read] == [itself] or entry.name.count('"') > 10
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
    """Return the sheet and its Notes as they are now, with the edits made in the form.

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
    return _Draft(settings, sheet).read({field: typed[field] for field in edited}, notes)


def _with(held: tuple[T, ...], entry: T) -> tuple[T, ...]:
    """Return the skills or Gifts with this one in place of its namesake, or else at the end."""
    by_name = {fold(each.name): each for each in held} | {fold(entry.name): entry}
    return tuple(by_name.values())


def _with_lines(notes: str, lines: Sequence[Line]) -> str:
    """Return the Notes with these lines under their headings, but for those that they have."""
    for _, in_field in groupby(lines, key=lambda line: line.field):
        held, above = {"", *map(tidy, notes.splitlines())}, Line(Field.NAME)
        for line in in_field:
            if {tidy(line.heading), tidy(line.typed)} <= held:
                continue
            if line.after_blank and line.number == above.number + 2:
                notes += "\n"
            if line.heading not in ("", line.typed, above.heading):
                notes += f"\n{line.heading}"
            notes, above = f"{notes}\n{line.typed}", line
    return check_page(notes, "Notes")


class _Draft:
    """Puts the edited fields on a sheet, going on past a bad line so as to report them all."""

    def __init__(self, settings: Settings, sheet: Sheet) -> None:
        self.settings, self.before, self.sheet = settings, sheet, sheet
        self.faults: list[Fault] = []
        self.unread: list[Line] = []
        self.taken: dict[tuple[Field, Field], list[str]] = {}  # by where typed, and kind

    def read(self, typed: dict[Field, str], notes: str) -> Reading:
        found: list[tuple[Line, Entry]] = []
        for field, text in typed.items():
            read = layout.read(self.settings, self.before, field, text)
            found += read.entries
            self.unread += read.unread
            self.faults += read.faults
            # A paste that has no rating in it was not meant to clear the ratings.
            is_rated = any(entry.about is field for _, entry in read.entries)
            if field is Field.QUALITIES and (is_rated or not (read.entries or read.unread)):
                self.sheet = replace(self.sheet, ratings=UNRATED)
        skills = () if Field.SKILLS in typed else self.sheet.skills
        gifts = () if Field.GIFTS in typed else self.sheet.gifts
        self.sheet = replace(self.sheet, skills=skills, gifts=gifts)
        # What was typed in another field goes on top of what its own field holds.
        for line, entry in sorted(found, key=lambda each: each[1].about is not each[0].field):
            try:
                self.put(entry, self.taken.setdefault((line.field, entry.about), []))
            except RuleError as error:
                self.faults.append((line, error))
        self.refuse_faults()
        described = {entry.text for _, entry in found if self.describe(entry)}
        notes = _with_lines(notes, sorted(self.unread))
        touched = sorted({*typed, *(entry.about for _, entry in found)})
        # Save is refused if a field that it would write is not as shown, before or after.
        both = [marks(write(self.settings, sheet)) for sheet in (self.before, self.sheet)]
        checksum = crc32(repr([notes, *(each[f] for each in both for f in touched)]).encode())
        unread = list(dict.fromkeys(line.typed for line in sorted(self.unread)))
        moved = any(entry.about is not line.field for line, entry in found)
        return Reading(
            self.settings, self.before, self.sheet, notes, unread, described, moved, checksum
        )

    def put(self, entry: Entry, taken: list[str]) -> None:
        """Put an entry on the sheet. `taken` has those of its kind that its field gave before."""
        sheet = self.sheet
        if entry.about is Field.NAME:
            self.sheet = replace(sheet, name=check_new(entry.text, (), "characters"))
        elif entry.about is Field.LAST:
            self.sheet = ratings.with_score(sheet, entry.text)
        elif entry.about is Field.QUALITIES:
            require(entry.text not in taken, "A Quality is rated twice. Keep one of the two.")
            rated = (entry.number if suit is entry.suit else sheet.rating(suit) for suit in SUITS)
            clubs, diamonds, hearts, spades = rated
            self.sheet = replace(sheet, ratings=(clubs, diamonds, hearts, spades))
        elif entry.about is Field.SKILLS:
            name = _checked(entry.text, taken, self.before.skills, "skills")
            skill = Skill(name, limits.LEVEL.check(entry.number), entry.suit)
            self.sheet = replace(sheet, skills=_with(sheet.skills, skill))
        else:
            name = _checked(entry.text, taken, self.before.gifts, "Gifts")
            marked = " ".join(text for _, text, has_mark in entry.described if has_mark)
            require(len(marked) <= limits.DESCRIPTION, _TOO_LONG)
            kept = "".join(
                gift.description for gift in sheet.gifts if fold(gift.name) == fold(name)
            )
            gift = Gift(name, limits.COST.check(entry.number), marked or kept)
            self.sheet = replace(sheet, gifts=_with(sheet.gifts, gift))
        taken.append(entry.text)

    def describe(self, entry: Entry) -> bool:
        """Give a Gift its lines with no `>`, or else leave them to Notes. Say if it took any."""
        loose = [line for line, _, has_mark in entry.described if not has_mark]
        if loose and (gift := self.sheet.gift(entry.text)):
            gift = replace(gift, description=" ".join(text for _, text, _ in entry.described))
            gifts = _with(self.sheet.gifts, gift)
            in_all = sum(len(each.description) for each in gifts)
            if len(gift.description) <= limits.DESCRIPTION and in_all <= limits.DESCRIPTIONS:
                self.sheet = replace(self.sheet, gifts=gifts)
                return True
        self.unread += loose
        return False

    def refuse_faults(self) -> None:
        """Refuse with every fault, and with any missing rating, to save a second trip."""
        is_named = any(line.field is Field.QUALITIES for line, _ in self.faults)
        if self.faults and self.sheet.rank is None and None in self.sheet.ratings and not is_named:
            reason = "A protagonist needs a rating in all four. Add the rest."
            self.faults.append((Line(Field.QUALITIES), RuleError(reason)))
        if self.faults:
            raise preview.refusal(self.faults, labels(antagonist=self.sheet.rank is not None))


def _checked(name: str, taken: list[str], before: Sequence[Skill | Gift], what: str) -> str:
    """Return the name. Stored names are held only to the rule that they were saved under."""
    stored = {each.name for each in before}
    check_distinct([*taken, name], what)
    for new in set(taken) - stored if name in stored else ():
        check_new(new, [name], what)
    return name if name in stored else check_new(name, taken, what)
