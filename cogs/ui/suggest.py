"""What autocomplete offers for each option. It is handed only a view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.parse import characters, matching, name_lists, spend_options, test_options
from bot.parse.antagonists import UNSEEN, hidden, met, on_stage, plurals, wearers
from bot.rules.cards import SUITS, VALUES, face
from bot.rules.errors import RuleError
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Character
from bot.rules.views import View
from bot.text import hands, markup


@dataclass(frozen=True)
class Typing:
    """An option being typed: its `text` so far, and the other options already `filled`."""

    table: View
    person: str
    text: str
    filled: dict[str, str]

    @property
    def narrating(self) -> bool:
        return self.person in self.table.narrators

    def character(self, option: str) -> list[Character]:
        """Return the one that another option names, by default the person's own; or none."""
        try:
            found = characters.character(self.table, self.person, self.filled.get(option))
        except RuleError:
            return []
        return [found] if self.narrating or found in self.table.protagonists else []

    def named_antagonists(self) -> list[Character]:
        """Return the antagonists that the `who` option may mean. A player gets none."""
        if not self.narrating:
            return []
        who = self.filled.get("who", "")
        return [a for a in self.table.antagonists if matching.fitting(who, (a.name, a.seen_as()))]


Choices = dict[str, str]  # what is shown, and what is sent
Suggester = Callable[[Typing], Choices]


def _as_choices(names: Iterable[str]) -> Choices:
    return {name: name for name in names}


def ratings(_: Typing) -> Choices:
    return _as_choices(map(face, VALUES))


def waits(_: Typing) -> Choices:
    return _as_choices(("12 hours", "24 hours", "48 hours", "3 days", "1 week", "off"))


def qualities(typing: Typing) -> Choices:
    named = typing.table.settings.quality
    return {f"{named(suit)} {markup.SIGNS[suit]}": suit for suit in SUITS}


def qualities_or_any(typing: Typing) -> Choices:
    return qualities(typing) | {test_options.OPEN_LABEL: test_options.ANY}


def _skills(characters: Iterable[Character]) -> Choices:
    named = _as_choices(skill.name for each in characters for skill in each.sheet.skills)
    return named | {f"level {level}": str(level) for level in range(6)}


def skills(typing: Typing) -> Choices:
    return _skills(typing.character("as"))


def party_skills(typing: Typing) -> Choices:
    return _skills(typing.table.seated)


def rival_skills(typing: Typing) -> Choices:
    return _skills(typing.character("against") if "against" in typing.filled else ())


def protagonists(typing: Typing) -> Choices:
    return _as_choices(characters.by_name(typing.table.seated))


def controlled(typing: Typing) -> Choices:
    """Return the protagonists that the person may act for."""
    own = _as_choices(characters.by_name(typing.table.played_by(typing.person)))
    return own | protagonists(typing) if typing.narrating else own


def either_side(typing: Typing) -> Choices:
    """Return the protagonists that the person may act for, and for a narrator the antagonists."""
    if not typing.narrating:
        return controlled(typing)
    names = characters.characters(typing.table, typing.person)
    marked = {name: shown for shown, name in antagonists(typing).items()}
    return {marked.get(name, name): name for name in names}


def sheets(typing: Typing) -> Choices:
    return either_side(typing) if typing.narrating else protagonists(typing)


def decks(typing: Typing) -> Choices:
    return protagonists(typing) | _as_choices(["narrator"])


def antagonists(typing: Typing) -> Choices:
    """Return those on stage. A narrator also gets the rest, marked if naming one reveals it."""
    table, staged = typing.table, _as_choices(on_stage(typing.table))
    if not typing.narrating:
        return staged
    secret = hidden(table, typing.person)
    masked = [name for name in secret if wearers(table, name)]
    unseen = {name + UNSEEN: name for name in secret if name not in masked}
    return staged | _as_choices(met(table)) | unseen | _as_choices(masked)


def opponents(typing: Typing) -> Choices:
    return _as_choices(["narrator"]) | antagonists(typing)


def _next_in_list(typing: Typing, choices: Choices, *whole: str) -> Choices:
    """Return the names typed so far, completed by each that could come next."""
    done, comma, _ = typing.text.rpartition(",")
    if not comma or matching.fitting(typing.text, choices.values()):
        return _as_choices(whole) | choices
    named = name_lists.split(done, list(choices.values()))
    return {f"{done}, {k}": f"{done}, {v}" for k, v in choices.items() if v not in named}


def party(typing: Typing) -> Choices:
    return _next_in_list(typing, protagonists(typing), "everyone")


def several_foes(typing: Typing) -> Choices:
    return _next_in_list(typing, _as_choices(plurals(typing.table)) | antagonists(typing))


def staged(typing: Typing) -> Choices:
    names = [*plurals(typing.table), *on_stage(typing.table)]
    return _next_in_list(typing, _as_choices(names), "everyone")


def several_sides(typing: Typing) -> Choices:
    return _next_in_list(typing, either_side(typing))


def defences(typing: Typing) -> Choices:
    named = _as_choices(skill.name for each in typing.table.seated for skill in each.sheet.skills)
    return named | qualities(typing)


def any_protagonists(typing: Typing) -> Choices:
    return _as_choices(characters.by_name(typing.table.protagonists))


def left_behind(typing: Typing) -> Choices:
    """Return the person's own protagonists who have left the table."""
    own = (each for each in typing.table.protagonists if each.player == typing.person)
    return _as_choices(each.name for each in own if not each.seated)


def tracks(typing: Typing) -> Choices:
    return _as_choices(track.name for track in typing.table.tracks)


def piles(typing: Typing) -> Choices:
    return _as_choices(spend_options.piles(typing.table))


def gifts(typing: Typing) -> Choices:
    return _gifts(typing.character("as"))


def dark_gifts(typing: Typing) -> Choices:
    return _gifts(typing.named_antagonists())


def _gifts(characters: Iterable[Character]) -> Choices:
    return {f"{g.name} (costs {g.cost})": g.name for each in characters for g in each.sheet.gifts}


def conditions(typing: Typing) -> Choices:
    return _conditions(typing.character("who" if "who" in typing.filled else "as"))


def antagonist_conditions(typing: Typing) -> Choices:
    return _conditions(typing.named_antagonists())


def _conditions(characters: Iterable[Character]) -> Choices:
    return _as_choices(condition.name for each in characters for condition in each.conditions)


def _tests(table: View, tests: Iterable[Test]) -> Choices:
    labelled = {table.label(test): hands.ask(table.settings, test.ask) for test in tests}
    return {f"{label}: {markup.plain(asked)}": label for label, asked in labelled.items()}


def calls(typing: Typing) -> Choices:
    return _as_choices(characters.calls_by_description(typing.table, typing.person))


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
    tests = (test for test in typing.table.tests if test.at_risk)
    return _tests(typing.table, tests) if typing.narrating else {}
