"""Write and parse the Attacks field: a line a foe, as in "the ghul: Ada, Basil (Dodge)"."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bot.parse import antagonists, characters, matching, name_lists, phone, test_options
from bot.render.markup import count
from bot.rules import limits, names
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent
from bot.rules.moves import rounds
from bot.rules.names import fold, tidy
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Protagonist
from bot.rules.views import View
from cogs.rounds.parse import Plan, parse_each

EXAMPLE = "the ghul: everyone (Dodge)\nthug 1: Ada, Basil (spades)\nthug 2: nobody"
_NOBODY = ("", "nobody", "no one", "no-one", "noone", "none", "nothing", "-", "0")
_COLON = re.compile("(?i)[:：→]|->| [-–—] | attacks? ")
_BRACKETS = re.compile(r"[(\[]([^()\[\]\n]*)[)\]]?")
# The gap in "Ada (Dodge), Basil (clubs)".
_NEXT_ATTACK = re.compile(r"(?<=[)\]])(?:[,;]| and) (?=[^()]+[(\[])")
_MODIFIER = re.compile(
    r"(?i)[,;]? *\b(?:(risk|rank):? ?(\d{1,3})|(\d{1,3}) cards? (more|fewer|less))\b"
)


@dataclass(frozen=True)
class NewCopies:
    """Copies of an antagonist to bring on: `count` called after `name`, or one by just that."""

    original: int
    name: str
    count: int | None = None


@dataclass(frozen=True)
class Line:
    """One foe and its attack. The Asks have no opponent, since the foe may not exist yet."""

    foe: Antagonist | NewCopies
    asks: Mapping[int, Ask]  # empty if it attacks nobody
    everyone: bool = False
    rank: int | None = None  # typed in place of its own


# Writing


def written(view: View, party: Sequence[int]) -> list[tuple[str, Line]]:
    """Return all that would repeat in the scene's next round: each line, and what it means."""
    last = view.round_here
    attacks = rounds.repeated(view, last, party) if last else []
    found = []
    for foe in _foes(view, last):
        own = [_line_of(foe, attack) for attack in attacks if attack.foe == foe.id]
        found += [(_text(view, line), line) for line in own or [Line(foe, {})]]
    return found


def draft(view: View, plan: Plan) -> list[str]:
    """Return the field as the form opens: what `/round` would do with the same options."""
    planned = [line for _, line in written(view, plan.party)]
    known = [line.foe.id for line in planned if isinstance(line.foe, Antagonist)]
    planned += (Line(foe, {}) for foe in plan.named if foe.id not in known)
    if plan.attack:
        attack, foes = rounds.Attack(plan.attack, everyone=True), (line.foe for line in planned)
        named = {foe.id: foe for foe in foes if isinstance(foe, Antagonist)}.values()
        planned = [
            _line_of(foe, attack) if foe.id == attack.foe else Line(foe, {}) for foe in named
        ]
    return [_text(view, line) for line in planned]


def _foes(view: View, last: Round | None) -> list[Antagonist]:
    """Return the round's foes, or before the first round the scene's, under their known names."""
    staged = {foe.id: foe for foe in antagonists.on_stage(view).values()}
    if last:
        return [staged[id] for id in last.foes if id in staged]
    here = {foe.id for foe in view.foes_at(view.scene, view.room)}
    return [foe for foe in staged.values() if foe.id in here]


def _line_of(foe: Antagonist, attack: rounds.Attack) -> Line:
    opponent = next(iter(attack.asks.values())).opponent
    asks = {
        protagonist_id: replace(ask, opponent=None) for protagonist_id, ask in attack.asks.items()
    }
    return Line(foe, asks, attack.everyone, opponent.rank if opponent and opponent.typed else None)


def _text(view: View, line: Line) -> str:
    foe = line.foe
    name = antagonists.to_type(view, foe) if isinstance(foe, Antagonist) else foe.name
    if not line.asks:
        return f"{name}: nobody"
    targets = ", ".join(view.protagonist(protagonist_id).name for protagonist_id in line.asks)
    return f"{name}: {'everyone' if line.everyone else targets} ({_defence_text(view, line)})"


def _defence_text(view: View, line: Line) -> str:
    ask = next(iter(line.asks.values()))
    skill = " ".join(str(each) for each in (ask.skill, ask.level) if each not in ("", None))
    parts = [skill] if skill else []
    if not skill or not _implies_its_quality(view, skill, line.asks):
        parts.append(ask.suit or test_options.ANY)
    if ask.extra:
        parts.append(f"{count(abs(ask.extra), 'card')} {'more' if ask.extra > 0 else 'fewer'}")
    if ask.risk > 1:
        parts.append(f"Risk {ask.risk}")
    if line.rank:
        parts.append(f"rank {line.rank}")
    return ", ".join(parts)


def _implies_its_quality(view: View, skill: str, asks: Mapping[int, Ask]) -> bool:
    try:
        read = test_options.defence(view, view.seated, skill)
    except RuleError:
        return False
    return all(read[protagonist_id].suit is ask.suit for protagonist_id, ask in asks.items())


# Reading


@dataclass(frozen=True)
class Reader:
    view: View
    party: Sequence[int]  # of the round that is to open
    leaving: Collection[int] = ()  # the foes who will not be in it

    def read(self, text: str) -> list[Line]:
        """Parse the field. A line left as it was written means exactly what it came from."""
        as_written = dict(written(self.view, self.party))
        bare = (_MODIFIER.sub("", each).strip(" ,;") for each in _BRACKETS.findall(text))
        defences = {fold(each): each for each in bare if each}
        usual = defences.popitem()[1] if len(defences) == 1 else ""

        def parse(line: str) -> list[Line]:
            if line in as_written:
                return [as_written[line]]
            return self._parse_line(line, list(as_written.values()), usual)

        return parse_each("Attacks", text, parse)

    def _parse_line(self, line: str, last: Sequence[Line], usual: str) -> list[Line]:
        """With no defence, a foe keeps its last one, or takes the only one that the form names."""
        foes, rest = self._split(line.lstrip("-–—•* "))
        parsed: list[Line] = []
        for foe in self._foes(foes):
            before = (each for each in last if each.asks and each.foe == foe)
            default = next((_defence_text(self.view, each) for each in before), usual)
            parsed += (self._attack(foe, each, default) for each in _NEXT_ATTACK.split(rest))
        return parsed

    def _split(self, line: str) -> tuple[str, str]:
        """Return the foes and the rest. A foe's own name may have a colon in it."""
        names = antagonists.met_or_hidden(self.view)
        colons = list(_COLON.finditer(line))
        if matching.same(line, names):
            return line, ""
        if not colons:
            if re.search(r"[;(\[]", line):
                raise RuleError("“{}” needs a colon, as in “the ghul: everyone (Dodge)”.", line)
            return line, ""
        whole = (each for each in reversed(colons) if matching.same(line[: each.start()], names))
        colon = next(whole, colons[0])
        rest = re.sub(r"(?i)^attacks? ", "", line[colon.end() :].strip())
        return line[: colon.start()].strip(), rest

    def _attack(self, foe: Antagonist | NewCopies, text: str, default: str) -> Line:
        """Parse what follows the colon, as in "Ada, Basil (Dodge, Risk 2)"."""
        names = characters.by_name(self.view.seated)
        if matching.same(text, names):
            return self._with_defence(foe, text, default)
        if phone.word(text) in _NOBODY:
            return Line(foe, {})
        found = list(_BRACKETS.finditer(text))[-1:]
        inside = found[0][1] if found else ""
        outside = f"{text[: found[0].start()]} {text[found[0].end() :]}" if found else text
        modifiers = [each[0] for each in _MODIFIER.finditer(f"{inside} {outside}")]
        targets, bare = tidy(_MODIFIER.sub("", outside)).strip(","), _without_modifiers(inside)[0]
        if not targets:
            raise RuleError("“{}” does not say whom it attacks. Name them, or “everyone”.", text)
        if phone.word(targets) in _NOBODY and not matching.same(targets, names):
            return Line(foe, {})
        return self._with_defence(foe, targets, " ".join([bare or default, *modifiers]))

    def _with_defence(self, foe: Antagonist | NewCopies, targets: str, defence: str) -> Line:
        view, (bare, risk, extra, rank) = self.view, _without_modifiers(defence)
        with _advising(
            "Give whom it attacks, then the defence in brackets; or use Foes who leave."
        ):
            attacked = self._targets(targets)
        if not bare:
            raise RuleError("Say what they defend with: a skill or a Quality, in brackets.")
        if re.search(r", *\d+$", bare):
            raise RuleError("What is the number in “{}”? Write “Dodge, Risk 2” or “Dodge 2”.", bare)
        with _advising(
            "Write it as in “(Dodge, spades)”, “(=New skill, clubs)” or “(Dodge, 1 card more)”."
        ):
            # Read for the whole table, so that one who lacks the skill tests it as the others do.
            asks = test_options.defence(view, view.seated, bare)
        own = {
            protagonist.id: replace(asks[protagonist.id], risk=risk, extra=extra)
            for protagonist in attacked
        }
        return Line(foe, own, characters.is_everyone(view, targets), rank)

    def _targets(self, text: str) -> list[Protagonist]:
        """Here "everyone" is the round's party. A name brings in someone who is not in it."""
        named = characters.party(self.view, text, ())
        if characters.is_whole_party(self.view, text):
            named = [protagonist for protagonist in named if protagonist.id in self.party]
        if not named:
            raise RuleError("“{}” leaves nobody to attack. Write “nobody” if that is meant.", text)
        return named

    def _foes(self, text: str) -> list[Antagonist | NewCopies]:
        if not fold(text):
            raise RuleError("Name a foe before the colon, as in “the ghul: everyone (Dodge)”.")
        names = [
            *antagonists.met_or_hidden(self.view),
            *antagonists.all_plurals(self.view),
        ]
        found: list[Antagonist | NewCopies] = []
        for part in name_lists.split(text, names):
            new = None if matching.same(part, names) else self._new_copies(part)
            found += [new] if new else self._on_file(part)
        return found

    def _on_file(self, text: str) -> list[Antagonist]:
        with _advising("Name a foe as the board does, or new copies as in “2 more thugs”."):
            foes = antagonists.parse_list(self.view, text)
        for foe in foes:
            if self.view.fights_elsewhere(foe.id, self.view.scene, self.view.room):
                raise RuleError(
                    "{} is in another scene's round. To have it here too, `/antagonist enter` it.",
                    foe.seen_as(),
                )
        return foes

    def _new_copies(self, text: str) -> NewCopies | None:
        """Parse "thug 4" or "3 thugs", if that is the whole name of an antagonist on file."""
        number, rest = antagonists.split_count(text, ())
        plural = re.sub(r"(?i)^(more|new) ", "", rest)
        says_more = plural != rest
        if number and (kind := self._kind(*matching.singulars(plural))):
            original, name = kind
            foes = self.view.foes_at(self.view.scene, self.view.room)
            staying = (foe for foe in foes if foe.id not in self.leaving)
            if says_more or not any(antagonist.original == original for antagonist in staying):
                return NewCopies(original, name, limits.COUNT.check(number))
        if number and says_more and not matching.same(rest, antagonists.plurals(self.view)):
            raise RuleError(
                "“{}” does not say whom to copy. Write the whole name that players see, or use "
                "`/antagonist enter` with `count`.",
                text,
            )
        numbered = re.fullmatch(r"(.*\D) ?#?([1-9]\d?)", text)
        kind = self._kind(numbered[1].strip(" #")) if numbered else None
        if not numbered or not kind:
            return None
        name = f"{names.copy_stem(kind[1])} {numbered[2]}"
        on_stage = matching.same(name, antagonists.on_stage(self.view))
        return None if on_stage else NewCopies(kind[0], name)

    def _kind(self, *spellings: str) -> tuple[int, str] | None:
        """Return the antagonist named in full, and the name that its copies are called after."""
        kinds = antagonists.kinds_to_copy(self.view)
        for spelling in spellings:
            if len(found := antagonists.typed_in_full(spelling, kinds)) == 1:
                return kinds[found[0]]
        for original in self.view.originals:
            is_named = any(antagonists.typed_in_full(x, [original.name]) for x in spellings)
            if is_named and antagonists.last_worn(self.view, original):
                raise antagonists.copies_have_left(original)
        return None


@contextmanager
def _advising(advice: str) -> Iterator[None]:
    """Add advice to a refusal, in place of the fixes that a command would offer."""
    try:
        yield
    except RuleError as error:
        raise RuleError(f"{error.template} {advice}", *error.typed) from None


def _without_modifiers(text: str) -> tuple[str, int, int, int | None]:
    """Return a defence's skill or Quality, then its Risk, its extra cards and any rank."""
    risk, extra, rank = 1, 0, None
    for word, number, cards, direction in _MODIFIER.findall(text):
        if cards:
            extra = limits.EXTRA.check(int(cards) if direction.lower() == "more" else -int(cards))
        elif word.lower() == "risk":
            risk = limits.RISK.check(int(number))
        else:
            rank = limits.RANK.check(int(number))
    return _MODIFIER.sub("", text).strip(" ,;"), risk, extra, rank


def attack(line: Line, foe: Antagonist) -> rounds.Attack:
    """Return a line's attack, once its foe is known."""
    opponent = Opponent("", line.rank, foe.id, typed=line.rank not in (None, foe.sheet.rank))
    asks = {
        protagonist_id: replace(ask, opponent=opponent) for protagonist_id, ask in line.asks.items()
    }
    return rounds.Attack(asks, line.everyone)
