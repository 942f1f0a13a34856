"""Write and parse the Attacks field: a line a foe, as in "the ghul: Ada, Basil (Dodge)"."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property

from bot.parse import antagonists, characters, matching, name_lists, phone
from bot.rules import limits, names
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent
from bot.rules.moves import rounds
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Protagonist
from bot.rules.views import View
from cogs.rounds import lines
from cogs.rounds.defences import Defences, split_options
from cogs.rounds.parse import Plan

EXAMPLE = "the ghul: everyone (Dodge)\nthug 1: Ada, Basil (spades)\nthug 2: nobody"
_NOBODY = ("nobody", "no one", "none", "-")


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
    new_skill: str = ""  # one that the table does not have

    @property
    def key(self) -> Hashable:
        foe = self.foe.id if isinstance(self.foe, Antagonist) else self.foe
        return foe, frozenset(self.asks.items()), self.rank


# Writing


def written(view: View, party: Sequence[int]) -> list[tuple[str, Line]]:
    """Return all that would repeat in the scene's next round: each line, and what it means."""
    last = view.round_here
    attacks = rounds.repeated(view, last, party) if last else []
    found, defences = [], Defences(view, ())
    for foe in _foes(view, last):
        own = [_line_of(foe, attack) for attack in attacks if attack.foe == foe.id]
        found += [(_text(view, defences, line), line) for line in own or [Line(foe, {})]]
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
    defences = Defences(view, ())
    return [_text(view, defences, line) for line in planned]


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


def _text(view: View, defences: Defences, line: Line) -> str:
    foe, targets, defence = parts(view, defences, line)
    return f"{foe}: {targets} ({defence})" if line.asks else f"{foe}: nobody"


def parts(view: View, defences: Defences, line: Line) -> tuple[str, str, str]:
    """Return a line's foe, its targets and their defence, as they are typed."""
    foe = line.foe
    if isinstance(foe, Antagonist):
        is_shared = antagonists.wearers_anywhere(view, foe.seen_as())
        name = antagonists.to_type(view, foe) if is_shared else foe.seen_as()
    else:
        name = f"{foe.count} × {foe.name}" if foe.count else foe.name
    targets = ", ".join(view.protagonist(protagonist_id).name for protagonist_id in line.asks)
    defence = defences.write(line.asks, line.rank) if line.asks else ""
    return name, "everyone" if line.everyone else targets, defence


# Reading


class Reader:
    """Reads the field for the round that is to open with this `party`, without those `leaving`."""

    def __init__(self, view: View, party: Sequence[int], leaving: Collection[int]) -> None:
        self.view, self.party, self.leaving = view, party, leaving
        self.given = [(lines.clean(text), line) for text, line in written(view, party)]
        self.by_name, self.on_stage = antagonists.met_or_hidden(view), antagonists.on_stage(view)
        self.foe_names = [*self.by_name, *antagonists.all_plurals(view)]
        self._on_file = cache(self._find_on_file)
        self.protagonists = [phone.narrow(protagonist.name) for protagonist in view.seated]
        self.defences = Defences(view, (ask for _, x in self.given for ask in x.asks.values()))

    def require_few(self, text: str) -> None:
        given = (line for line, _ in self.given)
        lines.require_few("Attacks", text, given, [*self.foe_names, *self.protagonists])

    def read(self, text: str) -> list[Line]:
        """Parse the field. A line left as it was written means exactly what it came from."""
        as_written, usual = dict(self.given), _only_defence(text)
        attacking: list[Antagonist | NewCopies] = []

        def parse(line: str) -> list[Line]:
            found = [as_written[line]] if line in as_written else self._parse_line(line, usual)
            if any(not each.asks and each.foe in attacking for each in found):
                raise RuleError(
                    "“{}” does not call off an attack above it. Change that line.", line
                )
            attacking.extend(each.foe for each in found if each.asks)
            return found

        return lines.parse_each("Attacks", text, parse, (as_written[x] for x, _ in self.given))

    def _parse_line(self, line: str, usual: str) -> list[Line]:
        """With no defence, a foe keeps its last one, or takes the only one that the form names."""
        before, after = lines.split(line, self.foe_names, "the ghul: everyone (Dodge)")
        foes, is_name = self._foes(before), matching.same(after, self.protagonists)
        whom, typed = (after, "") if is_name else _split_brackets(after)
        if not after or (
            phone.word(whom) in _NOBODY and not matching.same(whom, self.protagonists)
        ):
            return [Line(foe, {}) for foe in foes]
        if not whom:
            raise RuleError("“{}” does not say whom it attacks. Name them, or “everyone”.", line)
        with _advising(
            "Give whom it attacks, then the defence in brackets; or use Foes who leave."
        ):
            targets, everyone = self._targets(whom), characters.is_everyone(self.view, whom)
        found, read = [], cache(self.defences.read)
        for foe in foes:
            defence = read(typed or self._last_defence(foe) or usual)
            asks = {protagonist.id: defence.asks[protagonist.id] for protagonist in targets}
            found.append(Line(foe, asks, everyone, defence.rank, defence.new_skill))
        return found

    def _last_defence(self, foe: Antagonist | NewCopies) -> str:
        own = (line for _, line in self.given if line.asks and line.foe == foe)
        return next((self.defences.write(line.asks, line.rank) for line in own), "")

    def _targets(self, text: str) -> list[Protagonist]:
        """Here "everyone" is the round's party. A name brings in someone who is not in it."""
        named = characters.party(self.view, text, ())
        if characters.is_whole_party(self.view, text):
            named = [protagonist for protagonist in named if protagonist.id in self.party]
        elif len(name_lists.split(text, self.protagonists)) > len(named) and not matching.same(
            text, self.protagonists
        ):
            raise RuleError("“{}” names someone twice.", text)
        if not named:
            raise RuleError("“{}” leaves nobody to attack. Write “nobody” if that is meant.", text)
        return named

    def _foes(self, text: str) -> list[Antagonist | NewCopies]:
        names = self.foe_names
        found: list[Antagonist | NewCopies] = []
        for part in name_lists.split(text, names):
            new = None if matching.same(part, names) else self._new_copies(part)
            found += [new] if new else self._on_file(part)
        if not found:
            raise RuleError("Name a foe before the colon, as in “the ghul: everyone (Dodge)”.")
        return found

    def _find_on_file(self, text: str) -> list[Antagonist]:
        with _advising("Name a foe as the board does, or new copies as in “2 more thugs”."):
            foes = self._plainly_named(text) or antagonists.parse_list(self.view, text)
        for foe in foes:
            if self.view.fights_elsewhere(foe.id, self.view.scene, self.view.room):
                raise RuleError(
                    "{} is in another scene's round. To have it here too, `/antagonist enter` it.",
                    foe.seen_as(),
                )
        return foes

    def _plainly_named(self, text: str) -> list[Antagonist]:
        """Return the one foe that fits, if no other can stand for it. A full search is slow."""
        view, fits = self.view, matching.fitting(text, self.foe_names)
        foe = self.by_name.get(fits[0]) if len(fits) == 1 and text[0].isalpha() else None
        if not foe or foe.name != fits[0] or antagonists.wearers_anywhere(view, foe.name):
            return []
        is_copied = foe.copies_wore or any(each.original == foe.id for each in view.antagonists)
        is_revealed = antagonists.typed_in_full(text, fits) and not is_copied
        return [foe] if foe.known or is_revealed else []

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
        on_stage = matching.same(name, self.on_stage)
        return None if on_stage else NewCopies(kind[0], name)

    @cached_property
    def _kinds(self) -> dict[str, tuple[int, str]]:
        return antagonists.kinds_to_copy(self.view)

    def _kind(self, *spellings: str) -> tuple[int, str] | None:
        """Return the antagonist named in full, and the name that its copies are called after."""
        kinds = self._kinds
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


def _split_brackets(text: str) -> tuple[str, str]:
    """Return what is before the closing brackets, and what is in them, which may have its own."""
    found = re.search(r"\(((?:[^()]|\([^()]*+\))*+)\)$", text)
    return (text[: found.start()].strip(), found[1].strip()) if found else (text, "")


def _only_defence(text: str) -> str:
    """Return the skill or Quality that the field names, or "" unless there is just one."""
    brackets = (_split_brackets(lines.clean(line))[1] for line in text.splitlines())
    named = (", ".join(split_options(each)[0]) for each in brackets)
    defences = {phone.word(each): each for each in named if each}
    return defences.popitem()[1] if len(defences) == 1 else ""


def attack(line: Line, foe: Antagonist) -> rounds.Attack:
    """Return a line's attack, once its foe is known."""
    opponent = Opponent("", line.rank, foe.id, typed=line.rank not in (None, foe.sheet.rank))
    asks = {
        protagonist_id: replace(ask, opponent=opponent) for protagonist_id, ask in line.asks.items()
    }
    return rounds.Attack(asks, line.everyone)
