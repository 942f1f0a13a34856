"""What autocomplete offers for each option. It is handed only a view."""

from collections.abc import Callable, Iterable, Mapping

from bot.parse import characters, matching, name_lists, test_options
from bot.parse.antagonists import UNSEEN, hidden, met, on_stage, plurals, wearers
from bot.render import hands, markup
from bot.rules.cards import SUITS, VALUES, face
from bot.rules.errors import RuleError
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Character
from bot.rules.views import View

Suggestions = dict[str, str]  # what is shown, and what is sent
Filled = Mapping[str, str]  # the command's options, as far as they are typed
Suggester = Callable[[View, Filled], Suggestions]


def _named_in(view: View, text: str | None) -> list[Character]:
    """Return the one that another option names, by default the viewer's own; or none."""
    try:
        found = characters.character(view, text)
    except RuleError:
        return []
    return [found] if view.narrating or found in view.protagonists else []


def _antagonists_named(view: View, filled: Filled) -> list[Character]:
    """Return the antagonists that the `who` option may mean. A player gets none."""
    if not view.narrating:
        return []
    typed = filled.get("who", "")
    return [foe for foe in view.antagonists if matching.fitting(typed, (foe.name, foe.seen_as()))]


def _as_suggestions(names: Iterable[str]) -> Suggestions:
    return {name: name for name in names}


def ratings(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(map(face, VALUES))


def waits(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(("12 hours", "24 hours", "48 hours", "3 days", "1 week", "off"))


def qualities(view: View, filled: Filled) -> Suggestions:
    named = view.settings.quality
    return {f"{named(suit)} {markup.SIGNS[suit]}": suit for suit in SUITS}


def qualities_or_any(view: View, filled: Filled) -> Suggestions:
    return qualities(view, filled) | {test_options.OPEN_LABEL: test_options.ANY}


def _skills(characters: Iterable[Character]) -> Suggestions:
    named = _as_suggestions(
        skill.name for character in characters for skill in character.sheet.skills
    )
    return named | {f"level {level}": str(level) for level in range(6)}


def skills(view: View, filled: Filled) -> Suggestions:
    return _skills(_named_in(view, filled.get("as")))


def party_skills(view: View, filled: Filled) -> Suggestions:
    return _skills(view.seated)


def rival_skills(view: View, filled: Filled) -> Suggestions:
    return _skills(_named_in(view, filled.get("against")) if "against" in filled else ())


def protagonists(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(characters.by_name(view.seated))


def controlled(view: View, filled: Filled) -> Suggestions:
    """Return the protagonists that the person may act for."""
    own = _as_suggestions(characters.by_name(view.own))
    return own | protagonists(view, filled) if view.narrating else own


def either_side(view: View, filled: Filled) -> Suggestions:
    """Return the protagonists that the person may act for, and for a narrator the antagonists."""
    if not view.narrating:
        return controlled(view, filled)
    names = characters.characters(view)
    marked = {name: shown for shown, name in antagonists(view, filled).items()}
    return {marked.get(name, name): name for name in names}


def sheets(view: View, filled: Filled) -> Suggestions:
    return either_side(view, filled) if view.narrating else protagonists(view, filled)


def decks(view: View, filled: Filled) -> Suggestions:
    return protagonists(view, filled) | _as_suggestions(["narrator"])


def antagonists(view: View, filled: Filled) -> Suggestions:
    """Return those on stage. A narrator also gets the rest, marked if naming one reveals it."""
    staged = _as_suggestions(on_stage(view))
    if not view.narrating:
        return staged
    secret = hidden(view)
    masked = [name for name in secret if wearers(view, name)]
    unseen = {name + UNSEEN: name for name in secret if name not in masked}
    return staged | _as_suggestions(met(view)) | unseen | _as_suggestions(masked)


def opponents(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(["narrator"]) | antagonists(view, filled)


def next_in_list(text: str, choices: Suggestions, *, everyone: bool) -> Suggestions:
    """Return the names typed so far, completed by each that could come next."""
    done, comma, _ = text.rpartition(",")
    if not comma or matching.fitting(text, choices.values()):
        return {"everyone": "everyone"} | choices if everyone else choices
    named = name_lists.split(done, list(choices.values()))
    return {f"{done}, {k}": f"{done}, {v}" for k, v in choices.items() if v not in named}


def several_foes(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(plurals(view)) | antagonists(view, filled)


def staged(view: View, filled: Filled) -> Suggestions:
    names = [*plurals(view), *on_stage(view)]
    return _as_suggestions(names)


def defences(view: View, filled: Filled) -> Suggestions:
    named = _as_suggestions(
        skill.name for protagonist in view.seated for skill in protagonist.sheet.skills
    )
    return named | qualities(view, filled)


def any_protagonists(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(characters.by_name(view.protagonists))


def left_behind(view: View, filled: Filled) -> Suggestions:
    """Return the person's own protagonists who have left the table."""
    own = (protagonist for protagonist in view.protagonists if protagonist.player == view.person)
    return _as_suggestions(protagonist.name for protagonist in own if not protagonist.seated)


def tracks(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(track.name for track in view.tracks)


def piles(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(characters.piles(view))


def gifts(view: View, filled: Filled) -> Suggestions:
    return _gifts(_named_in(view, filled.get("as")))


def dark_gifts(view: View, filled: Filled) -> Suggestions:
    return _gifts(_antagonists_named(view, filled))


def _gifts(characters: Iterable[Character]) -> Suggestions:
    return {
        f"{gift.name} (costs {gift.cost})": gift.name
        for character in characters
        for gift in character.sheet.gifts
    }


def conditions(view: View, filled: Filled) -> Suggestions:
    return _conditions(_named_in(view, filled.get("who") or filled.get("as")))


def antagonist_conditions(view: View, filled: Filled) -> Suggestions:
    return _conditions(_antagonists_named(view, filled))


def _conditions(characters: Iterable[Character]) -> Suggestions:
    return _as_suggestions(
        condition.name for character in characters for condition in character.conditions
    )


def _tests(view: View, tests: Iterable[Test]) -> Suggestions:
    labelled = {view.label(test): hands.ask(view.settings, test.ask) for test in tests}
    return {f"{label}: {markup.plain(asked)}": label for label, asked in labelled.items()}


def calls(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(characters.calls_by_description(view))


def any_tests(view: View, filled: Filled) -> Suggestions:
    parties = (call for call in view.calls if call.out and call.tests[1:])
    whole = {f"#{call.id}: the whole call": f"#{call.id}" for call in parties}
    return whole | _tests(view, reversed(view.tests)) if view.narrating else {}


def answerable(view: View, filled: Filled) -> Suggestions:
    waiting = [test for test in view.tests if test.stage is Stage.WAITING]
    static = [test for test in view.tests if test.hand and not test.ask.opponent]
    return _tests(view, waiting + static) if view.narrating else {}


def at_risk(view: View, filled: Filled) -> Suggestions:
    tests = (test for test in view.tests if test.at_risk)
    return _tests(view, tests) if view.narrating else {}
