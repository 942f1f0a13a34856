"""What is said of a sheet form that was not saved: its preview, or its refusal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.render import hands, sheets
from bot.render.markup import clip, dotted, escape, size
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.names import fold
from bot.rules.sheets import Gift, Sheet, Skill
from bot.rules.table import Settings

Part = Skill | Gift | Suit | Literal["name", "score"]

_MESSAGE = 2000
# What the faults may take of a message, leaving room to list the lines that do not fit.
_ROOM_FOR_FAULTS = 1450


@dataclass(frozen=True)
class Reading:
    """A sheet as a form would leave it."""

    settings: Settings
    before: Sheet
    sheet: Sheet
    guesses: Mapping[Part, Sequence[str]]  # empty for a part that another field only repeated
    left_out: Mapping[str, str]  # each text with the reason. A blank text is not worth listing
    checksum: int
    notes: str = ""


class Fault(NamedTuple):
    field: int
    error: RuleError
    number: int = 0  # its line's, or 0 if it is the whole field's
    typed: str = ""


@dataclass
class _Block:
    """Lines of a preview that are cut from the end."""

    lines: list[str]
    is_plain: bool = False  # it has no guess, so it is cut first
    cut: int = 0

    def shown(self) -> list[str]:
        if not self.cut:
            return self.lines
        return [*self.lines[: -self.cut], f"-# …and {self.cut} more"]


def _entry(entry: Skill | Gift) -> str:
    return f"{escape(entry.name)} {sheets.value(entry)}"


def _marked(text: str, guesses: Sequence[str]) -> str:
    return f"⚠ {text} · *{', '.join(guesses)}*"


def _basics(reading: Reading) -> list[str]:
    """Return the name, the Grit or rank, and the ratings."""
    sheet, guesses = reading.sheet, reading.guesses
    score = f"Grit {sheets.grit(sheet)}" if sheet.rank is None else f"rank {sheet.rank}"
    title: dict[Part, str] = {"name": f"**{escape(sheet.name)}**", "score": score}
    rated: dict[Part, str] = {
        suit: hands.quality(reading.settings, suit, sheet.rating(suit))
        for suit in SUITS
        if sheet.rating(suit)
    }
    lines = []
    for parts in (title, rated):
        # Parts with the same guess share a line, as the four ratings of a pasted sheet do.
        alike: dict[tuple[str, ...], list[str]] = {}
        for part, text in parts.items():
            alike.setdefault(tuple(guesses.get(part, ())), []).append(text)
        lines += [
            _marked(dotted(*each), why) if why else dotted(*each) for why, each in alike.items()
        ]
    return lines


def _entries(reading: Reading, title: str, entries: Sequence[Skill | Gift]) -> list[_Block]:
    """Return the skills or Gifts under their title, with the guessed ones first."""
    guesses = {entry: reading.guesses.get(entry, ()) for entry in entries}
    guessed = [_marked(_entry(each), why) for each, why in guesses.items() if why]
    plain = [_entry(each) for each, why in guesses.items() if not why]
    return _titled(title, _Block(guessed), _Block(plain, is_plain=True))


def _titled(title: str, *blocks: _Block) -> list[_Block]:
    return [_Block([f"**{title}**"]), *blocks] if any(block.lines for block in blocks) else []


def _removed(before: Sequence[Skill | Gift], after: Sequence[Skill | Gift]) -> list[str]:
    kept = {fold(each.name) for each in after}
    return [_entry(each) for each in before if fold(each.name) not in kept]


def preview(reading: Reading, *, again: bool = False, whole: bool = False) -> list[str]:
    """Return the sheet as it would be saved, cut to one message unless it is wanted `whole`.

    With `again`, say that it has changed.
    """
    before, sheet = reading.before, reading.sheet
    if again:
        lead = "The table has changed since you looked, so check this again."
    elif any(reading.guesses.values()):
        lead = "I guessed at what is marked ⚠, so check it."
    else:
        lead = "I passed over some headings or other text, so check it."
    left_out = [
        f"“{escape(clip(text, 60))}” · *{why}*" for text, why in reading.left_out.items() if text
    ]
    removed = _removed(before.skills, sheet.skills) + _removed(before.gifts, sheet.gifts)
    blocks = [
        _Block([f"**Nothing is saved yet.** {lead}\n"]),
        _Block(_basics(reading)),
        *_entries(reading, "Skills", sheet.skills),
        *_entries(reading, "Cabal Gifts" if sheet.rank is None else "Dark Gifts", sheet.gifts),
        *_titled("Left out", _Block(left_out)),
        *_titled("Would be removed", _Block(removed)),
    ]
    while not whole and size("\n".join(_lines_of(blocks))) > _MESSAGE:
        uncut = (block for block in blocks if block.cut < len(block.lines))
        max(uncut, key=lambda block: (block.is_plain, size("".join(block.shown())))).cut += 1
    return _lines_of(blocks)


def _lines_of(blocks: Sequence[_Block]) -> list[str]:
    return [line for block in blocks for line in block.shown()]


def refusal(faults: Sequence[Fault], labels: Sequence[str]) -> RuleError:
    """Return one error that words each fault that fits, and then lists the lines of the rest."""
    worded: list[RuleError] = []
    left_out: list[Fault] = []
    room, previous = _ROOM_FOR_FAULTS, ""
    for fault in _first_on_each_line(faults):
        error = _word_fault(fault, labels[fault.field], previous)
        room -= size(error.word(escape)) + 1
        if room < 0:
            left_out.append(fault)
        else:
            worded.append(error)
            previous = fault.error.template
    templates = [error.template for error in worded]
    if left_out:
        templates.append(_list_lines(left_out, labels))
    return RuleError("\n".join(templates), *(text for error in worded for text in error.typed))


def _first_on_each_line(faults: Sequence[Fault]) -> list[Fault]:
    """Return one fault for each line, in the order of the form."""
    first: dict[tuple[int, int], Fault] = {}
    for fault in faults:
        first.setdefault((fault.field, fault.number), fault)
    return [first[place] for place in sorted(first)]


def _word_fault(fault: Fault, label: str, previous: str) -> RuleError:
    """Return the fault's error with its place and line. `previous` is the reason just above it."""
    error = fault.error
    place = f"{label}, line {fault.number}" if fault.number else label
    reason = (
        "The same problem." if error.template == previous and not error.typed else error.template
    )
    if fault.typed:
        return RuleError(f"{place}, “{{}}”: {reason}", clip(fault.typed, 60), *error.typed)
    return RuleError(f"{place}: {reason}", *error.typed)


def _list_lines(faults: Sequence[Fault], labels: Sequence[str]) -> str:
    numbers: dict[int, list[str]] = {}
    for fault in faults:
        numbers.setdefault(fault.field, []).append(str(fault.number or 1))
    places = "; ".join(f"{labels[field]} {', '.join(each)}" for field, each in numbers.items())
    return clip(f"These lines need fixing too: {places}.", 200)
