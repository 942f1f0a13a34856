"""What autocomplete offers for each option. It is handed only a view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.rules.cards import SUITS, VALUES, face
from bot.rules.errors import RuleError
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Character
from bot.rules.views import View
from bot.text import choosing, foes, hands, lookup, markup, matching, spending


@dataclass(frozen=True)
class Typing:
    table: View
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
        who = self.filled.get("who", "")
        return [a for a in self.table.antagonists if matching.fitting(who, (a.name, a.seen_as()))]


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
    if not typing.narrating:
        return controlled(typing)
    names = lookup.characters(typing.table, typing.person)
    marked = {name: shown for shown, name in antagonists(typing).items()}
    return {marked.get(name, name): name for name in names}


def sheets(typing: Typing) -> Choices:
    return either_side(typing) if typing.narrating else protagonists(typing)


def decks(typing: Typing) -> Choices:
    return protagonists(typing) | _plain(["narrator"])


def antagonists(typing: Typing) -> Choices:
    """Those on stage, and for a narrator the rest of the file, marked if naming it reveals it."""
    table, staged = typing.table, _plain(foes.on_stage(typing.table))
    if not typing.narrating:
        return staged
    hidden = foes.hidden(table, typing.person)
    masked = [name for name, each in hidden.items() if foes.is_masked(each)]
    unseen = {f"{name} (not yet seen)": name for name in hidden if name not in masked}
    return staged | _plain(foes.met(table)) | unseen | _plain(masked)


def opponents(typing: Typing) -> Choices:
    return _plain(["narrator"]) | antagonists(typing)


def _several(typing: Typing, choices: Choices, *whole: str) -> Choices:
    """The names typed so far, then each that could come next."""
    done, comma, _ = typing.text.rpartition(",")
    if not comma or matching.fitting(typing.text, choices.values()):
        return _plain(whole) | choices
    named = choosing.split(done, list(choices.values()))
    return {f"{done}, {k}": f"{done}, {v}" for k, v in choices.items() if v not in named}


def party(typing: Typing) -> Choices:
    return _several(typing, protagonists(typing), "everyone")


def several_foes(typing: Typing) -> Choices:
    return _several(typing, _plain(foes.plurals(typing.table)) | antagonists(typing))


def staged(typing: Typing) -> Choices:
    names = [*foes.plurals(typing.table), *foes.on_stage(typing.table)]
    return _several(typing, _plain(names), "everyone")


def several_sides(typing: Typing) -> Choices:
    return _several(typing, either_side(typing))


def defences(typing: Typing) -> Choices:
    named = _plain(skill.name for each in typing.table.seated for skill in each.sheet.skills)
    return named | qualities(typing)


def any_protagonists(typing: Typing) -> Choices:
    return _plain(lookup.by_name(typing.table.protagonists))


def left_behind(typing: Typing) -> Choices:
    own = (each for each in typing.table.protagonists if each.player == typing.person)
    return _plain(each.name for each in own if not each.seated)


def tracks(typing: Typing) -> Choices:
    return _plain(track.name for track in typing.table.tracks)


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


def _tests(table: View, tests: Iterable[Test]) -> Choices:
    labelled = {table.label(test): hands.ask(table.settings, test.ask) for test in tests}
    return {f"{label}: {markup.plain(asked)}": label for label, asked in labelled.items()}


def calls(typing: Typing) -> Choices:
    table = typing.table
    called = (test for test in table.tests if test.stage is Stage.CALLED)
    return _tests(table, (test for test in called if table.may_act_for(typing.person, test.who)))


def any_tests(typing: Typing) -> Choices:
    table = typing.table
    parties = (call for call in table.calls if call.out and call.tests[1:])
    whole = {f"#{call.id}: the whole call": f"#{call.id}" for call in parties}
    return whole | _tests(table, reversed(table.tests)) if typing.narrating else {}


def answerable(typing: Typing) -> Choices:
    waiting = [test for test in typing.table.tests if test.stage is Stage.WAITING]
    static = [test for test in typing.table.tests if test.hand and not test.ask.opponent]
    return _tests(typing.table, waiting + static) if typing.narrating else {}


def at_risk(typing: Typing) -> Choices:
    return _tests(typing.table, (test for test in typing.table.tests if test.at_risk))
