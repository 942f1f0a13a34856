"""Write and parse the Attacks field: a line a foe, as in "the ghul: Ada, Basil (Dodge)"."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from bot.parse import copies, matching, name_lists, phone
from bot.parse.known_names import Name, called_after
from bot.parse.name_index import EVERY, copies_have_left, index, split_count
from bot.render.markup import first_lines
from bot.rules import limits, names
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Ask, Opponent
from bot.rules.moves import rounds
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Protagonist
from bot.rules.views import View, public_order
from cogs.rounds import lines
from cogs.rounds.defences import Defences, split_options
from cogs.rounds.parse import Plan

EXAMPLE = "the ghul: everyone (Dodge)\nthug 1: Ada, Basil (spades)\nthug 2: nobody"
_FOES_ADVICE = "Name a foe as the board does, or new copies as in “2 more thugs”."
_TARGETS_ADVICE = "Give whom it attacks, then the defence in brackets; or use Foes who leave."
_NOBODY = ("nobody", "no one", "none", "-")


@dataclass(frozen=True)
class NewCopies:
    """Copies of an antagonist to bring on: `count` called after `name`, or one by just that."""

    original: int
    name: str
    count: int | None = None
    line: str = ""  # each line with a count brings its own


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
    found, writer = [], Writer(view)
    for foe in _foes(view, last):
        own = [_line_of(foe, attack) for attack in attacks if attack.foe == foe.id]
        found += [(writer.text(line), line) for line in own or [Line(foe, {})]]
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
    return list(map(Writer(view).text, planned))


def on_file(view: View, space: int) -> list[str]:
    """Return a line that lists who could be named, as far as it fits. It brings nobody on."""
    foes = index(view).antagonists()
    free = (
        foe for foe in view.originals if not view.fights_elsewhere(foe.id, view.scene, view.room)
    )
    listed = first_lines((f"{foes.to_type(foe)}," for foe in free), space - len("(On file: )") - 1)
    return [lines.information(f"On file: {' '.join(listed)[:-1]}")] if listed else []


def _foes(view: View, last: Round | None) -> list[Antagonist]:
    """Return the round's foes, or before the first round the scene's."""
    if last:
        return [foe for foe in view.foes_in(last) if foe.on_stage()]
    return sorted(view.foes_at(view.scene, view.room), key=public_order)


def _line_of(foe: Antagonist, attack: rounds.Attack) -> Line:
    opponent = next(iter(attack.asks.values())).opponent
    asks = {
        protagonist_id: replace(ask, opponent=None) for protagonist_id, ask in attack.asks.items()
    }
    return Line(foe, asks, attack.everyone, opponent.rank if opponent and opponent.typed else None)


class Writer:
    def __init__(self, view: View) -> None:
        self.view, self.foes, self.defences = view, index(view).antagonists(), Defences(view, ())

    def text(self, line: Line) -> str:
        foe, targets, defence = self.parts(line)
        return f"{foe}: {targets} ({defence})" if line.asks else f"{foe}: nobody"

    def parts(self, line: Line) -> tuple[str, str, str]:
        """Return a line's foe, its targets and their defence, as they are typed."""
        foe = line.foe
        if isinstance(foe, Antagonist):
            name = self.foes.to_type(foe)
        else:
            name = f"{foe.count} × {foe.name}" if foe.count else foe.name
        targets = ", ".join(self.view.protagonist(id).name for id in line.asks)
        defence = self.defences.write(line.asks, line.rank) if line.asks else ""
        return name, "everyone" if line.everyone else targets, defence


# Reading


class Reader:
    """Reads the field for the round that is to open with this `party`, without those `leaving`."""

    def __init__(self, view: View, party: Sequence[int], leaving: Collection[int]) -> None:
        self.view, self.party, self.leaving = view, party, leaving
        self.given = [(lines.clean(text), line) for text, line in written(view, party)]
        self.foes = index(view).antagonists(_FOES_ADVICE)
        self.protagonists = index(view).protagonists(advice=_TARGETS_ADVICE)
        self.kinds = copies.kinds(self.foes)
        self.defences = Defences(view, (ask for _, x in self.given for ask in x.asks.values()))

    def require_few(self, text: str) -> None:
        given = (line for line, _ in self.given)
        lines.require_few("Attacks", text, given, [*self.foes.texts, *self.protagonists.texts])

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
        before, after = lines.split(line, self.foes.texts, "the ghul: everyone (Dodge)")
        foes, is_name = self._foes(before, line), self.protagonists.whole(after)
        whom, typed = (after, "") if is_name else _split_brackets(after)
        if not after or (phone.word(whom) in _NOBODY and not self.protagonists.whole(whom)):
            # A copy may have left while the form was open.
            gone = self.view.round_here.gone if self.view.round_here else ()
            return [
                Line(foe, {})
                for foe in foes
                if not (isinstance(foe, NewCopies) and foe.name in gone)
            ]
        if not whom:
            raise RuleError("“{}” does not say whom it attacks. Name them, or “everyone”.", line)
        targets = self._targets(whom)
        everyone = self.protagonists.is_everyone(whom)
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
        names, seated = self.protagonists, self.view.seated
        named = names.several(text, lambda: [one for one in seated if one.id in self.party])
        is_list = name_lists.all_except(text) is None and not names.whole(text)
        if is_list and len(names.split(text)) > len(named):
            raise RuleError("“{}” names someone twice.", text)
        if not named:
            raise RuleError("“{}” leaves nobody to attack. Write “nobody” if that is meant.", text)
        return named

    def _foes(self, text: str, line: str) -> list[Antagonist | NewCopies]:
        if not names.fold(text):
            raise RuleError("Name a foe before the colon, as in “the ghul: everyone (Dodge)”.")
        found: list[Antagonist | NewCopies] = []
        for part in self.foes.split(text):
            new = None if self.foes.whole(part) else self._counted(part) or self._numbered(part)
            found += [replace(new, line=line if new.count else "")] if new else self._on_file(part)
        return found

    def _on_file(self, text: str) -> list[Antagonist]:
        foes = self.foes.group(text)
        for foe in foes:
            if self.view.fights_elsewhere(foe.id, self.view.scene, self.view.room):
                raise RuleError(
                    "{} is in another scene's round. To have it here too, `/antagonist enter` it.",
                    foe.seen_as(),
                )
        return foes

    def _counted(self, text: str) -> NewCopies | None:
        """Parse "2 more thugs", or "3 thugs" where none is staying."""
        count, rest = split_count(text)
        plural = re.sub(r"(?i)^(more|new) ", "", rest)
        if not count or self.foes.matches(text):
            return None
        here = {foe.id for foe in self.view.foes_at(self.view.scene, self.view.room)}
        staying = here.difference(self.leaving)
        old = [name.means for name in self.foes.plural(plural, counted=True)]
        if plural == rest and (old := [foe for foe in old if foe.id in staying]):
            if not self.view.round_here and any(foe.conditions for foe in old):
                raise _ask_old_or_new(text, count, plural, called_after(old[0]))
            return None
        if kind := copies.kind_named(self.kinds, plural):
            return replace(self._copies_of(kind, plural), count=limits.COUNT.check(count))
        near = matching.similar(plural, self.kinds)[:3]
        hint = matching.did_you_mean(near)
        raise RuleError(
            f"“{{}}” does not say whom to copy.{hint} It takes an antagonist's whole name.",
            *(text, *near),
        ).offering(*(Choice(name, typed=plural, meant=name) for name in near))

    def _numbered(self, text: str) -> NewCopies | None:
        """Parse "thug 4", where there is no such copy yet."""
        numbered = re.fullmatch(r"(.*?\D) ?#?([1-9]\d?)", text)
        kind = copies.kind_named(self.kinds, numbered[1].strip(" #")) if numbered else None
        if not numbered or not kind:
            return None
        new = self._copies_of(kind, numbered[1].strip(" #"))
        name = f"{names.copy_stem(new.name)} {numbered[2]}"
        return None if self.foes.whole(name) else replace(new, name=name)

    def _copies_of(self, kind: Name[Antagonist], typed: str) -> NewCopies:
        first, *others = copies.names_for(self.foes, kind)
        if others and (left := self.foes.last_worn(kind.means)):
            raise copies_have_left(left)
        if others:
            raise RuleError(
                "“{}” does not say whom to copy, since {} goes by “{}”. Write a name that players "
                "see, or use `/antagonist enter` with `count`.",
                *(typed, kind.means.name, first),
            ).offering(*(Choice(name, typed=typed, meant=name) for name in (first, *others[:-1])))
        return NewCopies(kind.means.original or kind.means.id, first)


def _ask_old_or_new(text: str, count: int, plural: str, stem: str) -> RuleError:
    return RuleError("Are “{}” those who are still on stage and hurt, or new ones?", text).offering(
        Choice("Those on stage", typed=text, meant=EVERY + stem),
        Choice("New ones", typed=text, meant=f"{count} more {plural}"),
    )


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
