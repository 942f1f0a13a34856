"""What is said of a sheet form that was not saved: its preview, or its refusal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.render import sheets
from bot.render.markup import clip, dotted, escape, first_lines, size
from bot.rules.errors import RuleError
from bot.rules.names import fold, tidy
from bot.rules.sheets import Gift, Sheet, Skill
from bot.rules.table import Settings
from cogs.characters.sheet_reader.entries import Line

Fault = tuple[Line, RuleError]

_ROOM_FOR_LISTS = 1850  # of a message, leaving room to say how much is cut from each
_ROOM_FOR_FAULTS = 1450  # of a message, leaving room to list the lines that do not fit
_ADVICE = (
    "-# To make a line a skill or a Gift, write its name and its level (0 to 5) or cost, right "
    "under the heading Skills or Gifts: `Riding 1`. "
    'Put a long or odd name in quotes: `"Area 5" 2`.'
)


@dataclass(frozen=True)
class Reading:
    """A sheet and its Notes as a form would leave them."""

    settings: Settings
    before: Sheet
    sheet: Sheet
    notes: str
    unread: Sequence[str]  # the lines that go to Notes, or that are there already
    described: Collection[str]  # the Gifts that took lines with no `>`
    moved: bool  # a line belonged in another field
    checksum: int

    @property
    def needs_preview(self) -> bool:
        return bool(self.unread or self.described or self.moved)


def _entry(entry: Skill | Gift) -> str:
    return f"{escape(entry.name)} {sheets.value(entry)}"


def _removed(before: Sheet, after: Sheet) -> list[str]:
    gifts = {fold(gift.name): gift for gift in after.gifts}
    removed = [_entry(skill) for skill in before.skills if not after.skill(skill.name)]
    for gift in before.gifts:
        if not (kept := gifts.get(fold(gift.name))):
            removed.append(_entry(gift))
        elif gift.description not in kept.description:
            removed.append(f"The old description of {escape(gift.name)}")
    return removed


def preview(reading: Reading, *, again: bool = False, whole: bool = False) -> list[str]:
    """Return the sheet as it would be saved, cut to one message unless it is wanted `whole`."""

    def quoted(text: str) -> str:
        return f"> {escape(tidy(text) if whole else clip(tidy(text), 120))}"

    sheet, gifts = reading.sheet, []
    for gift in sorted(sheet.gifts, key=lambda gift: gift.name not in reading.described):
        gifts.append(f"⚠ {_entry(gift)}" if gift.name in reading.described else _entry(gift))
        gifts += [quoted(gift.description)] if gift.description else []
    lead = "The table has changed since you looked, so check" if again else "Check"
    score = f"Grit {sheets.grit(sheet)}" if sheet.rank is None else f"rank {sheet.rank}"
    top = [
        f"**Nothing is saved yet.** {lead} where each line went."
        + " A Gift marked ⚠ took other text as its description." * bool(reading.described),
        *([_ADVICE] if reading.unread or reading.described else []),
        dotted(f"\n**{escape(sheet.name)}**", score),
        *filter(None, [sheets.ratings(reading.settings, sheet)]),
    ]
    lists = {
        "Skills": [_entry(skill) for skill in sheet.skills],
        "Cabal Gifts" if sheet.rank is None else "Dark Gifts": gifts,
        "Added to Notes": [quoted(line) for line in reading.unread],
        "Would be removed": _removed(reading.before, sheet),
    }
    blocks = [[f"**{title}**", *lines] for title, lines in lists.items() if lines]
    if not whole:
        _cut(blocks, _ROOM_FOR_LISTS - size("\n".join(top)))
    return [*top, *(line for block in blocks for line in block)]


def _cut(blocks: Sequence[list[str]], room: int) -> None:
    """Cut each block to its share of the room. What a short one leaves goes to the longer."""
    for done, block in enumerate(sorted(blocks, key=lambda block: size("".join(block)))):
        kept = first_lines(block, room // (len(blocks) - done))
        room -= size("\n".join(kept)) + 1
        if cut := len(block) - len(kept):
            block[:] = [*kept, f"-# …and {cut} more"]


def refusal(faults: Sequence[Fault], labels: Sequence[str]) -> RuleError:
    """Return one error that words each fault that fits, and then lists the lines of the rest."""
    worded: list[RuleError] = []
    rest: dict[str, list[str]] = {}
    room, previous = _ROOM_FOR_FAULTS, ""
    for line, error in sorted(dict(reversed(faults)).items()):  # the first fault of each line
        place = labels[line.field] + (f", line {line.number}" if line.number else "")
        is_same = error.template == previous and not error.typed
        reason = "The same problem." if is_same else error.template
        shown = [clip(tidy(line.typed), 60)] if line.typed else []
        fault = RuleError(f"{place}{', “{}”' * len(shown)}: {reason}", *shown, *error.typed)
        room, previous = room - size(fault.word(escape)) - 1, error.template
        if room < 0:
            rest.setdefault(labels[line.field], []).append(str(line.number or 1))
        else:
            worded.append(fault)
    templates = [fault.template for fault in worded]
    if rest:
        places = "; ".join(f"{label} {', '.join(numbers)}" for label, numbers in rest.items())
        templates.append(clip(f"These lines need fixing too: {places}.", 200))
    return RuleError("\n".join(templates), *(text for fault in worded for text in fault.typed))
