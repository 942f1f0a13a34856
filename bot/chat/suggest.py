"""What autocomplete offers for each option. It is handed only a view."""

from collections.abc import Callable, Iterable, Mapping

from bot.parse import calls as named_calls
from bot.parse import characters, matching, name_lists, test_options
from bot.parse.known_names import Kind
from bot.parse.name_index import Index, group_names, index
from bot.render import hands, markup
from bot.rules.cards import SUITS, VALUES, face
from bot.rules.errors import RuleError
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View

Suggestions = dict[str, str]  # what is shown, and what is sent
Filled = Mapping[str, str]  # the command's options, as far as they are typed
Suggester = Callable[[View, Filled], Suggestions]


def _named_in(view: View, text: str | None) -> list[Character]:
    """Return the one that another option names, by default the viewer's own; or none."""
    try:
        found = characters.sheet_owner(view, text)
    except RuleError:
        return []
    return [found] if view.narrating or found in view.protagonists else []


def _antagonists_named(view: View, filled: Filled) -> list[Character]:
    """Return the antagonists that the `who` option may mean. A player gets none."""
    if not view.narrating:
        return []
    typed = filled.get("who", "").strip()
    named = index(view).antagonists().in_private().matches(typed)
    return [name.means for name in named] if typed else list(view.antagonists)


def _offered(names: Index[Character]) -> Suggestions:
    """Return the names in an index, those on stage first, marked if naming one reveals it.

    A player is offered only those who are on stage.
    """
    shown = [name.means for name in names.of_kind(Kind.SHOWN)]
    away = [who for who in shown if isinstance(who, Antagonist) and not who.on_stage()]
    shown = [who for who in shown if who not in away] + away * names.view.narrating
    unmet = (name.text for name in names.of_kind(Kind.HIDDEN, Kind.ELSEWHERE))
    unseen = {text + name_lists.UNSEEN: text for text in unmet if names.reveals(text)}
    true = (name.text for name in names.of_kind(Kind.TRUE) if name.text == name.means.name)
    return _as_suggestions(map(names.to_type, shown)) | unseen | _as_suggestions(true)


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
    return _offered(index(view).protagonists())


def controlled(view: View, filled: Filled) -> Suggestions:
    """Return the protagonists that the person may act for."""
    own = _as_suggestions(protagonist.name for protagonist in view.own)
    return own | protagonists(view, filled) if view.narrating else own


def either_side(view: View, filled: Filled) -> Suggestions:
    """Return the protagonists that the person may act for, and for a narrator the antagonists."""
    return _offered(index(view).in_play()) if view.narrating else controlled(view, filled)


def sheets(view: View, filled: Filled) -> Suggestions:
    return either_side(view, filled) if view.narrating else protagonists(view, filled)


def decks(view: View, filled: Filled) -> Suggestions:
    return protagonists(view, filled) | _as_suggestions(["narrator"])


def antagonists(view: View, filled: Filled) -> Suggestions:
    return _offered(index(view).antagonists())


def opponents(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(["narrator"]) | antagonists(view, filled)


def next_in_list(text: str, choices: Suggestions, *, everyone: bool) -> Suggestions:
    """Return the names typed so far, completed by each that could come next."""
    done, comma, _ = text.rpartition(",")
    if not comma or matching.fitting(text, choices.values()):
        return {"everyone": "everyone"} | choices if everyone else choices
    named = name_lists.split(done, list(choices.values()))
    return {f"{done}, {k}": f"{done}, {v}" for k, v in choices.items() if v not in named}


def _groups(view: View) -> Suggestions:
    return _as_suggestions(group_names(index(view).of_kind(Kind.PLURAL)))


def several_foes(view: View, filled: Filled) -> Suggestions:
    return _groups(view) | antagonists(view, filled)


def staged(view: View, filled: Filled) -> Suggestions:
    return _groups(view) | _offered(index(view).on_stage())


def defences(view: View, filled: Filled) -> Suggestions:
    named = _as_suggestions(
        skill.name for protagonist in view.seated for skill in protagonist.sheet.skills
    )
    return named | qualities(view, filled)


def any_protagonists(view: View, filled: Filled) -> Suggestions:
    return _offered(index(view).protagonists(seated=False))


def left_behind(view: View, filled: Filled) -> Suggestions:
    """Return the person's own protagonists who have left the table."""
    own = (protagonist for protagonist in view.protagonists if protagonist.player == view.person)
    return _as_suggestions(protagonist.name for protagonist in own if not protagonist.seated)


def tracks(view: View, filled: Filled) -> Suggestions:
    return _as_suggestions(track.name for track in view.tracks)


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
    return _as_suggestions(named_calls.calls_by_description(view))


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
