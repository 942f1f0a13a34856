"""Write and parse the Damage field, which marks wounds and moves tracks between rounds."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.chat.forms import LONGEST
from bot.parse import matching, name_lists, phone
from bot.parse.known_names import shown_as
from bot.parse.name_index import Index, index
from bot.render import hands
from bot.render.markup import clip, first_lines, plain, size
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import Purpose
from bot.rules.hands import Stage
from bot.rules.judge import Outcome
from bot.rules.names import check_name, fold, tidy
from bot.rules.scenes import Round, Track
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View
from cogs.rounds import lines
from cogs.rounds.lines import spelling

USUAL = "Wounded"
Subject = Character | Track  # what a line is about
# What `write` puts in brackets, or a narrator shortens that to.
_REMARK = re.compile(
    r"(?i)\( ?(?:(?:(?:has|track at) [^();]++|paid to reduce \d++"
    r"|(?:earlier )?(?:(?:attack|action|defence) lost|hit|lost) by [\d, ]++(?:to [^();]++)?+)"
    r"[; ]*+)++\)"
)
_STANDING = re.compile(r"(?i)(?:has|track at) [^();]+")
_CHANGE = re.compile(r"([-+]? ?\d{1,9})(?: (.+))?")
_HARM = re.compile(r"(?i)wound|hurt|injur|damage|harm")


@dataclass(frozen=True)
class Change:
    """Levels of a character's condition, or steps of a track."""

    subject: Subject
    add: int
    condition: str = ""
    is_new: bool = False  # the table has no such condition

    @property
    def name(self) -> str:
        return self.subject.name if isinstance(self.subject, Track) else shown_as(self.subject)

    @property
    def key(self) -> Hashable:
        subject = self.subject
        return subject if isinstance(subject, Track) else (subject.id, fold(self.condition))


def _characters(view: View, round: Round) -> Index[Character]:
    # One who was excused may have been hit first.
    hit = (test.who for test in (*round.carried, *view.defences(round)) if test.hand)
    ids = {*(part.who for part in round.parts), *hit, *round.foes}
    return index(view).in_play().among(lambda who: who.id in ids, "character in this round")


def subjects(view: View, round: Round) -> dict[str, Subject]:
    """Return the round's protagonists, foes and tracks, by the names to type."""
    tracks, names = view.tracks_within_reach(round.scene, round.room), _characters(view, round)
    named = {names.to_type(character): character for character in names.characters}
    return matching.labelled(
        protagonist={name: who for name, who in named.items() if isinstance(who, Protagonist)},
        antagonist={name: who for name, who in named.items() if isinstance(who, Antagonist)},
        track={track.name: track for track in reversed(tracks) if track in view.tracks_in(round)},
    )


# Writing


def write(view: View, round: Round) -> str:
    """Return a line for each subject, with how it stands, since a form hides the board.

    With no foes, the results, their total and the tracks lead. To fit its field it drops the
    conditions, then the results, then the last lines.
    """
    listed, lead = list(subjects(view, round).items()), []
    if not view.is_fight(round):
        listed.sort(key=lambda each: not isinstance(each[1], Track))
        lead = _outcomes(view, round)
    about = [
        (name, [_standing(each), *_losses(view, round, each), _paid(round, each)])
        for name, each in listed
    ]
    for shown in (slice(None), slice(1, None), slice(0)):
        written = [*lead, *(_line(name, remarks[shown]) for name, remarks in about)]
        if size("\n".join(written)) <= LONGEST:
            break
    return "\n".join(first_lines(written, LONGEST + 1))


def _outcomes(view: View, round: Round) -> list[str]:
    """Return how each protagonist did in a round with no foes, and then the total."""
    tests = [test for test in view.tests_in(round) if test.hand and test.stage is not Stage.VOID]
    found = []
    for part in round.parts:
        own = (test for test in tests if test.who == part.who)
        did = [f"{clip(view.settings.deed(test.ask), 20)} {hands.outcome(test)}" for test in own]
        idle = "posted" if part.posted else "not yet done" if part.owes_turn else "passed"
        name = clip(view.protagonist(part.who).name, 20)
        found.append(f"Result: {name} · {', '.join(did[-2:]) or idle}")
    return list(
        map(lines.information, [*found, *([plain(hands.in_all(tests))[:-1]] if tests else [])])
    )


def _line(name: str, remarks: Iterable[str]) -> str:
    remark = "; ".join(filter(None, remarks))
    return f"{name}: 0 ({remark})" if remark else f"{name}: 0"


def _standing(subject: Subject) -> str:
    if isinstance(subject, Track):
        return f"track at {subject.count}" + (f" of {subject.of}" if subject.of else "")
    listed = ", ".join(f"{condition.name} {condition.level}" for condition in subject.conditions)
    return lines.unbracketed(f"has {listed}") if listed else ""


def standings(subjects: Mapping[str, Subject]) -> list[str]:
    """Return how each stands, which changes with any condition or track."""
    return list(map(_standing, subjects.values()))


def payments(view: View, round: Round) -> list[str]:
    """Return a line for each character who has paid against damage that is not yet marked."""
    paid = {name: _paid(round, each) for name, each in subjects(view, round).items()}
    return [f"{name}: {remark}" for name, remark in paid.items() if remark]


def losses(view: View, round: Round) -> list[str]:
    """Return a line for each character who has lost a hand."""
    lost = {name: _losses(view, round, each) for name, each in subjects(view, round).items()}
    return [f"{name}: {'; '.join(remarks)}" for name, remarks in lost.items() if remarks]


def _losses(view: View, round: Round, subject: Subject) -> list[str]:
    """Return by how much and to whom a character lost each hand. `_REMARK` must match it."""
    if isinstance(subject, Track):
        return []
    found = []
    for test in (*round.carried, *view.tests_in(round)):
        if test.stage is not Stage.CLOSED or test.answer is None:
            continue
        lead, verdict, is_defence = (
            "earlier " * (test in round.carried),
            test.verdict,
            view.is_defence(test),
        )
        if test.who == subject.id and verdict.outcome is Outcome.FAILURE:
            kind = "defence" if is_defence else "attack" if view.is_fight(round) else "action"
            lead, winner = f"{lead}{kind} ", hands.opponent_name(test.ask.opponent)
        elif (
            test.ask.antagonist == subject.id
            and verdict.outcome is Outcome.SUCCESS
            and not is_defence
        ):
            winner = view.protagonist(test.who).name
        else:
            continue
        winner = lines.unbracketed(clip(winner, 20)) or "someone"
        found.append(f"{lead}lost by {abs(verdict.net)} to {winner}")
    return found


def _paid(round: Round, subject: Subject) -> str:
    """What was paid against a condition is not counted: it has been taken off already."""
    if isinstance(subject, Track):
        return ""
    part = round.part(subject.id)
    spends = part.spends if part else [spend for spend in round.spends if spend.foe == subject.id]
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


class Reader:
    """Reads lines such as "Ada: 2" and "thug 1: -1 Stunned". `usual` is the form's Condition.

    `has_changed` says that some subject has come, gone or been marked since the form was written.
    """

    def __init__(self, view: View, round: Round, usual: str, *, has_changed: bool) -> None:
        self.given = set(map(lines.clean, write(view, round).splitlines()))
        self.subjects, self.characters = subjects(view, round), _characters(view, round)
        self.names = [*self.subjects, *self.characters.texts, "everyone"]
        self.has_changed, self.gone = has_changed, set(map(fold, round.gone))
        everyone = (*view.seated, *(foe for foe in view.antagonists if foe.known))
        self.conditions = {
            spelling(condition.name): condition.name
            for character in everyone
            for condition in character.conditions
        }
        self.usual = phone.without_stop(tidy(usual)) or USUAL
        self._usual_name = self.usual.removeprefix(name_lists.AS_TYPED).strip()

    def require_few(self, text: str) -> None:
        lines.require_few("Damage", text, self.given, [*self.names, *self.conditions.values()])

    def read(self, text: str) -> list[Change]:
        return lines.parse_each("Damage", text, self._parse_line)

    def _parse_line(self, line: str) -> list[Change]:
        if line in self.given:
            return []
        names, rest = lines.split(line, self.names, "Ada: 2")
        self._require_remark_untouched(names, rest)
        typed = _CHANGE.fullmatch(phone.without_stop(_without_remark(rest)) or "0")
        if not typed:
            raise RuleError(
                "“{}” needs one number after the colon, and then at most a condition, as in "
                "“Ada: 2” or “Ada: -1 Dazed”.",
                line,
            )
        add, words = _parse_amount(typed[1]), typed[2] or ""
        if not add and words:
            raise RuleError("“{}” adds nothing. To take levels away, write “Ada: -1 Dazed”.", line)
        if not add:
            # A foe that has left keeps its line. But in "Ada 2: 0", the 2 may be the damage.
            is_gone = fold(names) in self.gone
            if not self.has_changed and not is_gone and re.search(r"\d", names):
                self._subjects(names)
            return []
        changes = [self._change(subject, add, words) for subject in self._subjects(names)]
        possible = [change for change in changes if add > 0 or _has_any(change)]
        if not possible:
            raise RuleError("{} has no condition “{}” to take from.", names, words or self.usual)
        return possible

    def _subjects(self, text: str) -> list[Subject]:
        """Return those whom the text before the colon names."""
        is_one = matching.same(text, self.names) or name_lists.all_except(text)
        parts = [text] if is_one else self.characters.split(text, *self.names)
        return [subject for part in parts for subject in self._named(part)]

    def _named(self, text: str) -> Sequence[Subject]:
        fits, names = matching.fitting(text, self.subjects) if text else [], self.characters
        may_be_a_track = any(isinstance(self.subjects[name], Track) for name in fits)
        if may_be_a_track and (fits[1:] or matching.same(text, fits) or not names.matches(text)):
            return [matching.choose(text, self.subjects, "character or track in this round")]
        party = [who for who in names.characters if isinstance(who, Protagonist)]
        return names.several(text, lambda: party)

    def _require_remark_untouched(self, name: str, rest: str) -> None:
        remark = None if self.has_changed else _REMARK.search(rest)
        standing = remark and _STANDING.search(remark[0])
        if not standing:
            return
        named = (self.subjects[same] for same in matching.same(name, self.subjects))
        now = [spelling(_standing(subject)) for subject in named]
        if now and spelling(standing[0]) not in now:
            raise RuleError(
                "Changing “{}” does nothing, since the brackets only inform. Delete them, and put "
                "what to add after the colon.",
                standing[0],
            )

    def _change(self, subject: Subject, add: int, words: str) -> Change:
        if isinstance(subject, Track):
            if words:
                raise RuleError("“{}” is about a track, which takes only a number.", subject.name)
            return Change(subject, limits.TRACK_STEP.check(add))
        name = self._condition(words or self.usual)
        is_new = spelling(name) not in self.conditions and name != self._usual_name
        own = (had.name for had in subject.conditions if spelling(had.name) == spelling(name))
        return Change(subject, limits.CHANGE.check(add), next(own, name), is_new)

    def _condition(self, text: str) -> str:
        """Return a condition's name, as the table or the form spells it if either has it."""
        insisted = name_lists.as_typed(text)
        for name in (text, insisted or text):
            if known := self.conditions.get(spelling(name)):
                return known
        if insisted is None and not lines.is_plain(text):
            raise RuleError(
                "“{}” is not one condition. Give each its own line, or put = before an odd name.",
                text,
            )
        name = text if insisted is None else insisted
        is_usual = spelling(name) == spelling(self._usual_name)
        return check_name(self._usual_name if is_usual else name)


def _without_remark(text: str) -> str:
    return phone.with_minus(tidy(_REMARK.sub("", text)))


def _parse_amount(text: str) -> int:
    add = int(text.replace(" ", ""))
    if add and add % 10 == 0 and text.isdigit():  # a digit typed before the form's 0
        raise RuleError(f"Is that {add // 10} or {add}? Type {add // 10}, or +{add}.")
    return add


def _has_any(change: Change) -> bool:
    return isinstance(change.subject, Track) or bool(change.subject.condition(change.condition))
