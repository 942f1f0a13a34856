"""The form that marks everyone's damage between rounds, and back."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Stage
from bot.rules.judge import Outcome
from bot.rules.names import tidy
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View
from bot.text import choosing, foes, matching, reading

USUAL = "Wounded"
_FILLER = re.compile(r"(?i)\b(damage|dmg|levels?( of)?|points?( of)?)\b")
_PROSE = re.compile(r"(?i)(and|or|from|by|to|for|with|because|each|more)\b")
_MARGINS = re.compile(r"\(lost by [\d, ]+\)")
_HARM = re.compile(r"(?i)wound|hurt|injur|damage|harm")
_AMOUNT = re.compile(
    rf"(?i)(?<![\w.])([-+−–]? ?\d{{1,9}}|{reading.any_of(reading.NUMBERS)}|none)\b(?!\.\d)"
)


@dataclass(frozen=True)
class Wound:
    who: int
    condition: str
    add: int


def fighters(table: View, round: Round) -> dict[str, Character]:
    """Under the names that the players know, since the narrator types nothing that is new."""
    return matching.labelled(
        protagonist={(each := table.protagonist(p.who)).name: each for p in round.parts},
        antagonist={name: each for name, each in foes.met(table).items() if each.id in round.foes},
    )


def unmasked(table: View, fighters: Mapping[str, Character]) -> dict[str, Character]:
    """The fighters under their true names too, which the narrator may type."""
    ids = {each.id for each in fighters.values()}
    return {**{each.name: each for each in table.antagonists if each.id in ids}, **fighters}


def write(table: View, round: Round) -> str:
    """A line for everyone, with the margins by which they lost, since a form hides the results."""
    lost: dict[int | None, list[str]] = defaultdict(list)
    actions = [test for part in round.parts for test in part.actions]
    for test in table.tests_in(round):
        if test.answer is not None and test.stage is not Stage.VOID:
            if test.verdict.outcome is Outcome.FAILURE:
                lost[test.who].append(str(-test.verdict.net))
            elif test.verdict.outcome is Outcome.SUCCESS and test in actions:
                lost[test.ask.antagonist].append(str(test.verdict.net))
    return "\n".join(
        f"{name}: 0" + (f" (lost by {', '.join(lost[each.id])})" if lost[each.id] else "")
        for name, each in fighters(table, round).items()
    )


def usual(fighters: Mapping[str, Character]) -> str:
    """The table's word for damage, as last marked. One fighter's being Stunned is not that."""
    marked = [each for fighter in fighters.values() for each in fighter.conditions]
    shared = [each for each in marked if sum(each.name == other.name for other in marked) > 1]
    likely = [each for each in marked if _HARM.search(each.name)] or shared
    return max(likely, key=lambda each: each.revision).name if likely else USUAL


def read(fighters: Mapping[str, Character], text: str, condition: str) -> list[Wound]:
    """From lines such as "Ada: 2", "thug 1: +1 Stunned" and "Basil -1". All faults are told."""
    wounds, faults = [], []
    for number, line in enumerate(map(tidy, _MARGINS.sub("", text).splitlines()), 1):
        try:
            wounds += _line(fighters, line, condition or USUAL) if line else []
        except RuleError as error:
            faults.append((f"Damage, line {number}: {error.template}", error.typed))
    if faults:
        templates, typed = zip(*faults[:5], strict=True)
        raise RuleError("\n".join(templates), *(each for some in typed for each in some))
    return [wound for wound in wounds if wound.add]


def _groups(fighters: Mapping[str, Character]) -> Mapping[str, Sequence[Character]]:
    """Each fighter by name, and those that one word names together."""
    groups = {"everyone": [each for each in fighters.values() if isinstance(each, Protagonist)]}
    kinds = foes.kinds_of(each for each in fighters.values() if isinstance(each, Antagonist))
    return {**groups, **kinds, **{name: [each] for name, each in fighters.items()}}


def _line(fighters: Mapping[str, Character], line: str, condition: str) -> list[Wound]:
    """After a comma comes another name and its damage, or more for the same name."""
    groups, wounds = _groups(fighters), []
    name, rest = _parted(line, list(groups))
    if not rest.strip() and ":" not in line and name[-1:].isdigit():
        raise RuleError("“{}” has no damage after it. Write it as in “thug 1: 2”.", line)
    if ":" not in line and (name.endswith(("-", "–", "—")) or re.match(r" ?([-−–] |—) ?\d", rest)):
        raise RuleError("Is the dash in “{}” a minus? “Ada: 1” adds, and “Ada: -1” heals.", line)
    first, *others = re.split(r"[,;] +(?=.*\d)", rest) if len(_AMOUNT.findall(rest)) > 1 else [rest]
    for piece in (first, *others):
        if piece is not first and matching.fitting(piece.split()[0].strip(":"), groups):
            name, piece = _parted(piece, list(groups))
        for who in matching.choose(name.strip(), groups, "one in this round"):
            wounds.append(_wound(who, piece, line, condition))
    return wounds


def _parted(line: str, names: Sequence[str]) -> tuple[str, str]:
    """The name, and what follows it. A name may end in a number, so a whole one is taken first."""
    words = line.replace(":", " : ").split()
    for count in range(len(words), 0, -1):
        start = " ".join(words[:count]).replace(" : ", ": ")
        if same := matching.same(start, names) or matching.same(start.replace(": ", ":"), names):
            return same[0], " ".join(words[count:]).lstrip(":= ")
    if ":" in line:
        return line.rpartition(":")[::2]
    if amount := _AMOUNT.search(line):
        name = line[: amount.start()]
        if any(each[-1].isdigit() for each in matching.fitting(name, names)):
            raise RuleError(
                "Is the number in “{}” part of a name? Put a colon after the name.", line
            )
        return name, line[amount.start() :]
    return line, ""


def _wound(who: Character, rest: str, line: str, condition: str) -> Wound:
    amounts = list(_AMOUNT.finditer(rest))
    if not rest.strip():
        return Wound(who.id, condition, 0)
    if len(amounts) != 1:
        raise RuleError("“{}” needs one number after the name, as in “Ada: 2”.", line)
    add = limits.CHANGE.check(reading.number(amounts[0][1].replace(" ", "").replace("–", "-")) or 0)
    if add in (10, 20) and amounts[0][1].isdigit():  # a digit typed before the form's 0
        raise RuleError(f"Is that {add // 10} or {add}? Type {add // 10}, or +{add}.")
    words = rest[: amounts[0].start()] + rest[amounts[0].end() :]
    named = _FILLER.sub("", words).strip(" ,:().-–—=") or condition
    if _PROSE.match(named):
        raise RuleError("“{}” is not a condition's name. The note is for narration.", named)
    marked = [each.name for each in who.conditions]
    marked += [condition] if add > 0 and named != condition else []
    if add and f"({named})" in words and not matching.same(named, [*marked, condition]):
        raise RuleError("If “{}” is a condition, drop its brackets. If not, delete it.", named)
    if add < 0 and not matching.resembles(named, marked):
        raise RuleError("{} has no condition “{}” to take from.", who.name, named)
    try:
        return Wound(who.id, choosing.old_or_new(named, marked, "condition") if add else named, add)
    except RuleError as error:
        advice = " Type its whole name, or put = before a new one." if error.mends else ""
        raise RuleError(error.template + advice, *error.typed) from None
