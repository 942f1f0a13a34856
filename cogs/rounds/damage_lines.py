"""Write and parse the Damage field, which marks wounds and moves tracks between rounds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.parse import antagonists, cards_and_numbers, matching, name_lists, phone
from bot.parse.cards_and_numbers import NUMBERS, any_of
from bot.render.markup import first_lines, size
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import Purpose
from bot.rules.hands import Stage, Test
from bot.rules.judge import Outcome
from bot.rules.names import tidy
from bot.rules.scenes import Part, Round, Spend, Track
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View
from cogs.rounds.parse import parse_each

USUAL = "Wounded"
Subject = Character | Track  # what a line is about
_FILLER = re.compile(r"(?i)\b(damage|dmg|hp|pts?|hits?|takes?|gets?|(levels?|points?)( of)?)\b")
_ARITHMETIC = re.compile(
    r"(?i)(heal\w*|recover\w*|reduce\w*|minus|less|now|total|off|back|grit|fortune)\b"
)
_PROSE = re.compile(
    r"(?i)^(to|each|more)\b|\b(and|or|from|by|for|with|because|until|till|rounds?|turns?)\b"
)
# What `write` puts in brackets, or a narrator shortens that to.
_REMARK = re.compile(
    r"\((?:(?:has [^();]+|track at [^();]+|paid to reduce \d+"
    r"|(?:(?:attack|action|defence) lost|hit|lost) by [\d, ]+)(?:; )?)+\)"
)
_STANDING = re.compile(r"(?:has|track at) [^();]+")
_DASH = "Is the dash in “{}” a minus? “Ada: 1” adds, and “Ada: -1” heals."
_HARM = re.compile(r"(?i)wound|hurt|injur|damage|harm")
_AMOUNT = re.compile(rf"(?i)(?<![\w.])([-+]? ?\d{{1,9}}|{any_of(NUMBERS)}|none)\b(?!\.\d)")


@dataclass(frozen=True)
class Wound:
    who: int
    condition: str
    add: int


@dataclass(frozen=True)
class Step:
    """A change to a track."""

    track: str
    add: int


def subjects(view: View, round: Round) -> dict[str, Subject]:
    """Return the round's protagonists, foes and tracks, by the names that the players know."""
    tracks = view.tracks_within_reach(round.scene, round.room)
    # One who was excused may have been hit first.
    involved = {
        *(part.who for part in round.parts),
        *(test.who for test in view.defences(round) if test.hand),
    }
    return matching.labelled(
        protagonist={
            protagonist.name: protagonist
            for protagonist in view.seated
            if protagonist.id in involved
        },
        antagonist={
            name: antagonist
            for name, antagonist in antagonists.met(view).items()
            if antagonist.id in round.foes
        },
        track={track.name: track for track in reversed(tracks) if track in view.tracks_in(round)},
    )


def with_true_names(view: View, subjects: Mapping[str, Subject]) -> dict[str, Subject]:
    """Return the foes by the other names too that the narrator may type, where those are clear."""
    foes = {each.id: each for each in subjects.values() if isinstance(each, Antagonist)}
    own = [antagonist for antagonist in view.antagonists if antagonist.id in foes]
    true = {
        antagonist.name: foes[antagonist.id]
        for antagonist in own
        if sum(antagonist.name == other.name for other in own) == 1
    }
    others = {
        name: antagonist
        for name, antagonist in antagonists.other_names(view).items()
        if antagonist.id in foes
    }
    return {**others, **true, **subjects}


# Writing


def write(view: View, round: Round, most: int) -> str:
    """Return a line for each subject, with how it stands, since a form hides the board.

    To fit `most` characters it drops the conditions, then the results, then the last lines.
    """
    about = [
        (name, [_standing(each), *_results(view, round, each)])
        for name, each in subjects(view, round).items()
    ]
    for shown in (slice(None), slice(1, None), slice(0)):
        written = [_line(name, remarks[shown]) for name, remarks in about]
        if size("\n".join(written)) <= most:
            break
    return "\n".join(first_lines(written, most + 1))


def _line(name: str, remarks: Iterable[str]) -> str:
    remark = "; ".join(filter(None, remarks))
    return f"{name}: 0 ({remark})" if remark else f"{name}: 0"


def _standing(subject: Subject) -> str:
    if isinstance(subject, Track):
        return f"track at {subject.count}" + (f" of {subject.of}" if subject.of else "")
    listed = ", ".join(f"{condition.name} {condition.level}" for condition in subject.conditions)
    return tidy(f"has {re.sub('[();]', ' ', listed)}") if listed else ""


def standings(subjects: Mapping[str, Subject]) -> list[str]:
    """Return how each stands, which changes with any condition or track."""
    return list(map(_standing, subjects.values()))


def payments(view: View, round: Round) -> list[str]:
    """Return a line for each character who has paid against damage that is not yet marked."""
    paid = {name: _results(view, round, each)[-1:] for name, each in subjects(view, round).items()}
    return [f"{name}: {remark}" for name, remarks in paid.items() for remark in remarks if remark]


def _results(view: View, round: Round, subject: Subject) -> list[str]:
    """Return what a character lost by in the round, and last what was paid to reduce that."""
    if isinstance(subject, Track):
        return []
    actions = [test for part in round.parts for test in part.actions]
    if isinstance(subject, Protagonist):
        part = round.part(subject.id) or Part(subject.id)
        defences = (test for test in view.defences(round) if test.who == part.who)
        action = "attack" if view.is_fight(round) else "action"
        return [
            _margins(f"{action} lost", part.actions, Outcome.FAILURE),
            _margins("defence lost", defences, Outcome.FAILURE),
            _paid(part.spends),
        ]
    at_it = (test for test in actions if test.ask.antagonist == subject.id)
    spends = (spend for spend in round.spends if spend.foe == subject.id)
    return [_margins("hit", at_it, Outcome.SUCCESS), _paid(spends)]


def _margins(what: str, tests: Iterable[Test], outcome: Outcome) -> str:
    opposed = (test for test in tests if test.answer is not None and test.stage is not Stage.VOID)
    margins = [str(abs(test.verdict.net)) for test in opposed if test.verdict.outcome is outcome]
    return f"{what} by {', '.join(margins)}" if margins else ""


def _paid(spends: Iterable[Spend]) -> str:
    """Return a remark, in words that `_REMARK` must know.

    What was paid against a condition is not counted: it has been taken off already.
    """
    paid = sum(
        spend.amount for spend in spends if spend.purpose == Purpose.DAMAGE and not spend.name
    )
    return f"paid to reduce {paid}" if paid else ""


def usual_condition(subjects: Mapping[str, Subject]) -> str:
    """Return the table's word for damage: the last marked that means harm, or that two share."""
    characters = (each for each in subjects.values() if isinstance(each, Character))
    marked = [condition for character in characters for condition in character.conditions]
    shared = [
        condition
        for condition in marked
        if sum(condition.name == other.name for other in marked) > 1
    ]
    likely = [condition for condition in marked if _HARM.search(condition.name)] or shared
    return max(likely, key=lambda condition: condition.revision).name if likely else USUAL


# Reading


def read(
    subjects: Mapping[str, Subject], text: str, condition: str, *, unchanged: bool = False
) -> list[Wound | Step]:
    """Parse lines such as "Ada: 2" and "thug 1: +1 Stunned".

    If the subjects are `unchanged` since it was written, brackets that differ were edited.
    """

    def parse(line: str) -> list[Wound | Step]:
        if unchanged:
            _require_remark_untouched(subjects, line)
        return _parse_line(subjects, tidy(_REMARK.sub("", line)), condition or USUAL)

    return [each for each in parse_each("Damage", text, parse) if each.add]


def _require_remark_untouched(subjects: Mapping[str, Subject], line: str) -> None:
    remark = _REMARK.search(line)
    standing = remark and _STANDING.search(remark[0])
    named = (each for name, each in subjects.items() if line.startswith(f"{name}:"))
    if standing and any(standing[0] != _standing(each) for each in named):
        raise RuleError(
            "Changing “{}” does nothing, since the brackets only inform. Delete them, and put "
            "what to add after the colon.",
            standing[0],
        )


def _groups(subjects: Mapping[str, Subject]) -> Mapping[str, Sequence[Subject]]:
    """Return the subjects that each name stands for, including "everyone" and "thugs"."""
    groups = {"everyone": [each for each in subjects.values() if isinstance(each, Protagonist)]}
    plurals = antagonists.copies_by_plural(
        {name: each for name, each in subjects.items() if isinstance(each, Antagonist)}
    )
    return {**groups, **plurals, **{name: [each] for name, each in subjects.items()}}


def _parse_line(subjects: Mapping[str, Subject], line: str, condition: str) -> list[Wound | Step]:
    """Return a line's changes. After a comma comes another name, or more for the same name."""
    if not line or re.fullmatch(r"[^:]*: 0", line):  # even if that foe has left since
        return []
    groups, line = _groups(subjects), phone.with_minus(line)
    name, rest = _split_name(line, list(groups))
    if ":" not in line:
        _require_clear_without_colon(line, name, rest)
    first, *others = re.split(r"[,;] +(?=.*\d)", rest) if len(_AMOUNT.findall(rest)) > 1 else [rest]
    changes: list[Wound | Step] = []
    for place, part in enumerate((first, *others)):
        if place and _starts_with_a_name(part, groups):
            name, part = _split_name(part, list(groups))
        names = name_lists.split(name.strip(), groups) or [name]
        for each in (x for one in names for x in matching.choose(one, groups, "one in this round")):
            if isinstance(each, Track):
                changes.append(_parse_step(each, part, line))
            else:
                changes.append(wound := _parse_wound(each, part, line, condition))
                if matching.same(wound.condition, groups) and not each.condition(wound.condition):
                    raise RuleError("“{}” is a name, so it goes before a colon.", wound.condition)
    return changes


def _starts_with_a_name(text: str, groups: Mapping[str, object]) -> bool:
    """A number is never the start of a name here, though "1" fits "thug 1"."""
    word = text.partition(" ")[0].strip(":")
    return bool(word) and not _AMOUNT.fullmatch(word) and bool(matching.fitting(word, groups))


def _require_clear_without_colon(line: str, name: str, rest: str) -> None:
    """Refuse "thug 1" and "Ada - 1", each of which can be read in two ways."""
    if not rest.strip() and name[-1:].isdigit():
        raise RuleError("“{}” has no damage after it. Write it as in “thug 1: 2”.", line)
    if name.endswith("-") or re.match(r" ?- \d", rest):
        raise RuleError(_DASH, line)


def _split_name(line: str, names: Sequence[str]) -> tuple[str, str]:
    """Return the name and what follows. A name may end in a number, so try whole names first."""
    listed, colon, rest = line.partition(":")
    several = name_lists.split(listed, names) if colon and re.search("[,&]| and ", listed) else []
    if several[1:] and all(matching.fitting(each, names) for each in several):
        return listed, rest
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


def _parse_step(track: Track, text: str, line: str) -> Step:
    amount = _AMOUNT.fullmatch(text.strip() or "0")
    if not amount:
        raise RuleError("“{}” is about a track, so it takes one number to add, and no more.", line)
    return Step(track.name, _parse_amount(amount[1], limits.TRACK_STEP))


def _parse_wound(character: Character, text: str, line: str, usual: str) -> Wound:
    """Parse what follows a name: one number, and a condition unless it is the `usual` one."""
    if not text.strip():
        return Wound(character.id, usual, 0)
    amounts = list(_AMOUNT.finditer(text))
    if len(amounts) != 1:
        raise RuleError("“{}” needs one number after the name, as in “Ada: 2”.", line)
    amount = amounts[0]
    add = _parse_amount(amount[1], limits.CHANGE)
    before, after = text[: amount.start()], text[amount.end() :]
    if re.search(r"\w ?- ?$", before) or (before.strip() and amount[1].startswith("- ")):
        raise RuleError(_DASH, line)
    words = _words_beside(character, before, after, line)
    condition = _parse_condition(character, words, add, usual)
    had = character.condition(condition)
    if had and (re.search(r"= ?\d", line) or (words and not add)):
        raise RuleError(
            f"“{{}}” reads as a new level, but these numbers are added. {{}} is at {had.level}.",
            line,
            had.name,
        )
    return Wound(character.id, condition, add)


def _words_beside(character: Character, before: str, after: str, line: str) -> str:
    """Return the words on one side of a number, without filler such as "points of"."""
    if before.rstrip().endswith("(") and after.lstrip().startswith(")"):  # as in "Dazed (3)"
        before, after = before.rstrip()[:-1], after.lstrip()[1:]
    if character.condition(before + after):  # whatever words its name has
        return tidy(before + after)
    sides = [tidy(_FILLER.sub("", each)).strip(" ,:.!-–—=") for each in (before, after)]
    if all(sides):
        raise RuleError(
            "“{}” has words on both sides of its number. Give only levels and a condition, as in "
            "“Ada: 1 Dazed”. The note is for the rest.",
            line,
        )
    words = "".join(sides)
    is_insisted = words and f"{name_lists.AS_TYPED}{words}" in (before + after).replace("= ", "=")
    return name_lists.AS_TYPED + words if is_insisted else words


def _parse_amount(text: str, span: limits.Span) -> int:
    number = cards_and_numbers.number(text.replace(" ", ""))
    add = span.check(number or 0)
    if add and add % 10 == 0 and text.strip().isdigit():  # a digit typed before the form's 0
        raise RuleError(f"Is that {add // 10} or {add}? Type {add // 10}, or +{add}.")
    return add


def _parse_condition(character: Character, words: str, add: int, usual: str) -> str:
    """Return the condition that the words beside a number name, or the `usual` one if none."""
    name, known = words or usual, [condition.name for condition in character.conditions]
    if same := matching.same(name, [*known, usual]) or matching.same(name.strip("()"), known):
        name = same[0]
    elif name_lists.as_typed(name) is None and not matching.fitting(name, [*known, usual]):
        _require_a_name(name)
    if add == 0:
        return name
    if add < 0 and not matching.resembles(name, known):
        raise RuleError("{} has no condition “{}” to take from.", character.name, name)
    if add > 0 and name != usual:
        known.append(usual)
    meant = _old_or_new_condition(name, known)
    if meant not in (*known, usual) and name_lists.as_typed(name) is None:
        _require_a_new_condition(meant)
    return meant


def _require_a_name(name: str) -> None:
    """Refuse as a new condition what reads as a remark or a sentence."""
    if re.search(r"[()\[\]]", name):
        raise RuleError("If “{}” is a condition, drop its brackets. If not, delete it.", name)
    if _PROSE.search(name) or re.search(r"[:?<>/×*]", name):
        raise RuleError(
            "“{}” is not a condition's name. The note is for narration. "
            "If it is one, put = before it.",
            name,
        )


def _require_a_new_condition(name: str) -> None:
    """Any stray word would do as a name, so it must have a capital, or end as "stunned" does."""
    if _ARITHMETIC.match(name):
        raise RuleError("“{}” is unclear. “Ada: 1” adds a level, and “Ada: -1” heals one.", name)
    if name[0].islower() and not name.endswith(("ed", "ing")):
        raise RuleError("If “{}” is a new condition, give it a capital. If not, delete it.", name)


def _old_or_new_condition(name: str, known: Sequence[str]) -> str:
    """Like `name_lists.old_or_new`, with advice in place of its fixes."""
    try:
        return name_lists.old_or_new(name, known, "condition")
    except RuleError as error:
        advice = " Type its whole name, or put = before a new one." if error.choices else ""
        raise RuleError(error.template + advice, *error.typed) from None
