"""What autocomplete offers for each option. Secrets pass through the table's own filter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.rules.cards import SUITS, VALUES, face
from bot.rules.errors import RuleError
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Character
from bot.rules.table import Table
from bot.text import hands, lookup, markup, matching, spending


@dataclass(frozen=True)
class Typing:
    table: Table
    person: str
    text: str
    filled: dict[str, str]

    @property
    def narrating(self) -> bool:
        return self.person in self.table.narrators

    def character(self, option: str) -> list[Character]:
        """Whom another option names, or by default the person's own protagonist."""
        try:
            found = lookup.character(self.table, self.person, self.filled.get(option))
        except RuleError:
            return []
        return [found] if self.narrating or found in self.table.protagonists else []

    def villains(self) -> list[Character]:
        if not self.narrating:
            return []
        named = matching.fitting(self.filled.get("who", ""), lookup.by_name(self.table.antagonists))
        return [each for each in self.table.antagonists if each.name in named]


Choices = dict[str, str]  # what is shown, and what is sent
Suggester = Callable[[Typing], Choices]


def _plain(names: Iterable[str]) -> Choices:
    return {name: name for name in names}


def ratings(_: Typing) -> Choices:
    return _plain(map(face, VALUES))


def waits(_: Typing) -> Choices:
    return _plain(("12 hours", "24 hours", "48 hours", "3 days", "1 week", "off"))


def qualities(typing: Typing) -> Choices:
    named = typing.table.settings.quality
    return {f"{named(suit)} {markup.SIGNS[suit]}": suit for suit in SUITS}


def _skills(characters: Iterable[Character]) -> Choices:
    named = _plain(skill.name for each in characters for skill in each.sheet.skills)
    return named | {f"level {level}": str(level) for level in range(6)}


def skills(typing: Typing) -> Choices:
    return _skills(typing.character("as"))


def party_skills(typing: Typing) -> Choices:
    return _skills(typing.table.seated)


def rival_skills(typing: Typing) -> Choices:
    return _skills(typing.character("against") if "against" in typing.filled else ())


def protagonists(typing: Typing) -> Choices:
    return _plain(lookup.by_name(typing.table.seated))


def controlled(typing: Typing) -> Choices:
    own = _plain(lookup.by_name(typing.table.played_by(typing.person)))
    return own | protagonists(typing) if typing.narrating else own


def either_side(typing: Typing) -> Choices:
    return (
        _plain(lookup.characters(typing.table, typing.person))
        if typing.narrating
        else controlled(typing)
    )


def sheets(typing: Typing) -> Choices:
    return either_side(typing) if typing.narrating else protagonists(typing)


def decks(typing: Typing) -> Choices:
    return protagonists(typing) | _plain(["narrator"])


def antagonists(typing: Typing) -> Choices:
    return _plain(lookup.by_name(typing.table.antagonists_seen_by(typing.person)))


def opponents(typing: Typing) -> Choices:
    return _plain(["narrator"]) | antagonists(typing)


def party(typing: Typing) -> Choices:
    done, comma, _ = typing.text.rpartition(",")
    names = [name for name in protagonists(typing) if name not in map(str.strip, done.split(","))]
    return _plain([f"{done}, {name}" for name in names] if comma else ["everyone", *names])


def piles(typing: Typing) -> Choices:
    return _plain(spending.piles(typing.table))


def gifts(typing: Typing) -> Choices:
    return _gifts(typing.character("as"))


def dark_gifts(typing: Typing) -> Choices:
    return _gifts(typing.villains())


def _gifts(characters: Iterable[Character]) -> Choices:
    return {f"{g.name} (costs {g.cost})": g.name for each in characters for g in each.sheet.gifts}


def conditions(typing: Typing) -> Choices:
    return _conditions(typing.character("who" if "who" in typing.filled else "as"))


def villain_conditions(typing: Typing) -> Choices:
    return _conditions(typing.villains())


def _conditions(characters: Iterable[Character]) -> Choices:
    return _plain(condition.name for each in characters for condition in each.conditions)


def _tests(table: Table, tests: Iterable[Test]) -> Choices:
    labelled = {table.label(test): hands.ask(table.settings, test.ask) for test in tests}
    return {f"{label}: {markup.plain(asked)}": label for label, asked in labelled.items()}


def calls(typing: Typing) -> Choices:
    table = typing.table
    called = (test for test in table.tests if test.stage is Stage.CALLED)
    return _tests(table, (test for test in called if table.may_act_for(typing.person, test.who)))


def any_tests(typing: Typing) -> Choices:
    return _tests(typing.table, reversed(typing.table.tests))


def answerable(typing: Typing) -> Choices:
    waiting = [test for test in typing.table.tests if test.stage is Stage.WAITING]
    static = [test for test in typing.table.tests if test.hand and not test.ask.opponent]
    return _tests(typing.table, waiting + static)


def at_risk(typing: Typing) -> Choices:
    return _tests(typing.table, (test for test in typing.table.tests if test.at_risk))
