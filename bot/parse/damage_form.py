"""Write and parse the form that marks everyone's damage between rounds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.parse import antagonists, cards_and_numbers, matching, name_lists
from bot.parse.cards_and_numbers import NUMBERS, any_of
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Stage
from bot.rules.judge import Outcome
from bot.rules.names import tidy
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View

USUAL = "Wounded"
_FILLER = re.compile(r"(?i)\b(damage|dmg|levels?( of)?|points?( of)?)\b")
_PROSE = re.compile(r"(?i)(and|or|from|by|to|for|with|because|each|more)\b")
_MARGINS = re.compile(r"\(lost by [\d, ]+\)")
_HARM = re.compile(r"(?i)wound|hurt|injur|damage|harm")
_AMOUNT = re.compile(rf"(?i)(?<![\w.])([-+−–]? ?\d{{1,9}}|{any_of(NUMBERS)}|none)\b(?!\.\d)")


@dataclass(frozen=True)
class Wound:
    who: int
    condition: str
    add: int


def fighters(table: View, round: Round) -> dict[str, Character]:
    """Return the round's protagonists and foes, by the names that the players know."""
    return matching.labelled(
        protagonist={(each := table.protagonist(p.who)).name: each for p in round.parts},
        antagonist={
            name: each for name, each in antagonists.met(table).items() if each.id in round.foes
        },
    )


def with_true_names(table: View, fighters: Mapping[str, Character]) -> dict[str, Character]:
    """Return the fighters by their true names too, which the narrator may type."""
    ids = {each.id for each in fighters.values()}
    return {**{each.name: each for each in table.antagonists if each.id in ids}, **fighters}


def write(table: View, round: Round) -> str:
    """Return a line for each fighter, with what they lost by, since a form hides the results."""
    margins: dict[int | None, list[str]] = defaultdict(list)
    for loser, margin in _losses(table, round):
        margins[loser].append(str(margin))
    lines = []
    for name, fighter in fighters(table, round).items():
        lost = margins[fighter.id]
        lines.append(f"{name}: 0 (lost by {', '.join(lost)})" if lost else f"{name}: 0")
    return "\n".join(lines)


def _losses(table: View, round: Round) -> Iterator[tuple[int | None, int]]:
    """Yield the loser's id and the margin of each opposed test. A foe loses only to an action."""
    actions = [test for part in round.parts for test in part.actions]
    for test in table.tests_in(round):
        if test.answer is None or test.stage is Stage.VOID:
            continue
        if test.verdict.outcome is Outcome.FAILURE:
            yield test.who, -test.verdict.net
        elif test.verdict.outcome is Outcome.SUCCESS and test in actions:
            yield test.ask.antagonist, test.verdict.net


def usual_condition(fighters: Mapping[str, Character]) -> str:
    """Return the table's word for damage: the last marked that means harm, or that two share."""
    marked = [each for fighter in fighters.values() for each in fighter.conditions]
    shared = [each for each in marked if sum(each.name == other.name for other in marked) > 1]
    likely = [each for each in marked if _HARM.search(each.name)] or shared
    return max(likely, key=lambda each: each.revision).name if likely else USUAL


def read(fighters: Mapping[str, Character], text: str, condition: str) -> list[Wound]:
    """Parse lines such as "Ada: 2" and "thug 1: +1 Stunned". A refusal lists up to five faults."""
    wounds, faults = [], []
    for number, line in enumerate(map(tidy, _MARGINS.sub("", text).splitlines()), 1):
        try:
            wounds += _parse_line(fighters, line, condition or USUAL) if line else []
        except RuleError as error:
            faults.append((f"Damage, line {number}: {error.template}", error.typed))
    if faults:
        templates, typed = zip(*faults[:5], strict=True)
        raise RuleError("\n".join(templates), *(each for some in typed for each in some))
    return [wound for wound in wounds if wound.add]


def _groups(fighters: Mapping[str, Character]) -> Mapping[str, Sequence[Character]]:
    """Return the fighters that each name stands for, including "everyone" and "thugs"."""
    groups = {"everyone": [each for each in fighters.values() if isinstance(each, Protagonist)]}
    plurals = antagonists.copies_by_plural(
        each for each in fighters.values() if isinstance(each, Antagonist)
    )
    return {**groups, **plurals, **{name: [each] for name, each in fighters.items()}}


def _parse_line(fighters: Mapping[str, Character], line: str, condition: str) -> list[Wound]:
    """Return a line's wounds. After a comma comes another name, or more for the same name."""
    groups = _groups(fighters)
    name, rest = _split_name(line, list(groups))
    if ":" not in line:
        _require_clear_without_colon(line, name, rest)
    first, *others = re.split(r"[,;] +(?=.*\d)", rest) if len(_AMOUNT.findall(rest)) > 1 else [rest]
    wounds = []
    for part in (first, *others):
        if part is not first and matching.fitting(part.split()[0].strip(":"), groups):
            name, part = _split_name(part, list(groups))
        for who in matching.choose(name.strip(), groups, "one in this round"):
            wounds.append(_parse_wound(who, part, line, condition))
    return wounds


def _require_clear_without_colon(line: str, name: str, rest: str) -> None:
    """Refuse "thug 1" and "Ada - 1", each of which can be read in two ways."""
    if not rest.strip() and name[-1:].isdigit():
        raise RuleError("“{}” has no damage after it. Write it as in “thug 1: 2”.", line)
    if name.endswith(("-", "–", "—")) or re.match(r" ?([-−–] |—) ?\d", rest):
        raise RuleError("Is the dash in “{}” a minus? “Ada: 1” adds, and “Ada: -1” heals.", line)


def _split_name(line: str, names: Sequence[str]) -> tuple[str, str]:
    """Return the name and what follows. A name may end in a number, so try whole names first."""
    words = line.replace(":", " : ").split()
    for count in range(len(words), 0, -1):
        start = " ".join(words[:count]).replace(" : ", ": ")
        if same := matching.same(start, names) or matching.same(start.replace(": ", ":"), names):
            return same[0], " ".join(words[count:]).lstrip(":= ")
    if ":" in line:
        name, _, rest = line.rpartition(":")
        return name, rest
    if amount := _AMOUNT.search(line):
        name = line[: amount.start()]
        if any(each[-1].isdigit() for each in matching.fitting(name, names)):
            raise RuleError(
                "Is the number in “{}” part of a name? Put a colon after the name.", line
            )
        return name, line[amount.start() :]
    return line, ""


def _parse_wound(who: Character, text: str, line: str, usual: str) -> Wound:
    """Parse what follows a name: one number, and a condition unless it is the `usual` one."""
    if not text.strip():
        return Wound(who.id, usual, 0)
    amounts = list(_AMOUNT.finditer(text))
    if len(amounts) != 1:
        raise RuleError("“{}” needs one number after the name, as in “Ada: 2”.", line)
    amount = amounts[0]
    add = _parse_amount(amount[1])
    words = text[: amount.start()] + text[amount.end() :]
    return Wound(who.id, _parse_condition(who, words, add, usual), add)


def _parse_amount(text: str) -> int:
    number = cards_and_numbers.number(text.replace(" ", "").replace("–", "-"))
    add = limits.CHANGE.check(number or 0)
    if add in (10, 20) and text.isdigit():  # a digit typed before the form's 0
        raise RuleError(f"Is that {add // 10} or {add}? Type {add // 10}, or +{add}.")
    return add


def _parse_condition(who: Character, words: str, add: int, usual: str) -> str:
    """Return the condition that the words around a number name, or the `usual` one if none."""
    name = _typed_condition(words, usual)
    if add == 0:
        return name
    known = [each.name for each in who.conditions]
    if f"({name})" in words and not matching.same(name, [*known, usual]):
        raise RuleError("If “{}” is a condition, drop its brackets. If not, delete it.", name)
    if add < 0 and not matching.resembles(name, known):
        raise RuleError("{} has no condition “{}” to take from.", who.name, name)
    if add > 0 and name != usual:
        known.append(usual)
    return _old_or_new_condition(name, known)


def _typed_condition(words: str, usual: str) -> str:
    """Return the words without filler such as "points of". Refuse what reads as a sentence."""
    name = _FILLER.sub("", words).strip(" ,:().-–—=") or usual
    if _PROSE.match(name):
        raise RuleError("“{}” is not a condition's name. The note is for narration.", name)
    return name


def _old_or_new_condition(name: str, known: Sequence[str]) -> str:
    """Like `name_lists.old_or_new`, with advice in place of its fixes."""
    try:
        return name_lists.old_or_new(name, known, "condition")
    except RuleError as error:
        advice = " Type its whole name, or put = before a new one." if error.mends else ""
        raise RuleError(error.template + advice, *error.typed) from None
