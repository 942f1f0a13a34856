"""The buttons for what the rules say can be done now. They are made from views alone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from discord import ButtonStyle

from bot.rules import legal, tokens
from bot.rules.events import Purpose
from bot.rules.hands import Test
from bot.rules.legal import Relief, Step
from bot.rules.scenes import Round
from bot.rules.sheets import Character, Condition
from bot.rules.tokens import Source
from bot.service.views import TableView
from bot.text.markup import clip
from cogs.ui.buttons import Button, Press, verbs

_PRICES = {
    Source.FRESH: "fresh Fortune",
    Source.HELD: "1 Fortune, becomes Doom",
    Source.BORROWED: "borrow: 2 Doom",
}
# A phone cuts a label's end, so the warning leads, and the price after it is short.
_WARNING = "⚠ Doom falls: "
_SHORT_PRICES = {Source.FRESH: "fresh", Source.HELD: "1 Fortune", Source.BORROWED: "borrow"}


def _price_ids(view: TableView, who: int, purpose: Purpose) -> tuple[int, int]:
    """Return what a protagonist's next token would cost, as the last ids of a `Priced` verb."""
    price = tokens.price(view.table.running_story(), who, purpose)
    return verbs.SOURCES.index(price.source), price.falls


def _priced_button(view: TableView, verb: verbs.Priced) -> Button:
    source = verb.price.source
    if verb.falls:
        label = f"{_WARNING}{verb.deed} ({_SHORT_PRICES[source]})"
        return verb.button(label, view.id, ButtonStyle.danger)
    return verb.button(f"{verb.deed} ({_PRICES[source]})", view.id)


def prefixed(name: str, button: Button) -> Button:
    """Return the button with a name before its label, to tell it from others like it.

    A warning stays first, and takes the price's room, so that a phone shows all of it.
    """
    verb = verbs.read(button.press)
    if isinstance(verb, verbs.Priced) and verb.falls:
        return replace(button, label=f"{_WARNING}{clip(name, 22 - len(verb.deed))}: {verb.deed}")
    return replace(button, label=f"{name}: {button.label}")


def for_party(view: TableView, call: int) -> list[Button]:
    """Return the buttons of a call to several, which draw for whoever presses them."""
    if not view.table.still_out(call):
        return []
    return [
        verbs.DrawInParty(call, False).button("Draw", view.id, ButtonStyle.primary),
        verbs.DrawInParty(call, True).button("Draw and play", view.id),
    ]


def _for_step(view: TableView, test: Test, step: Step) -> list[Button]:
    ids, first = (*test.key, test.revision), ButtonStyle.primary
    match step:
        case Step.DRAW:
            return [
                verbs.Draw(*test.key, False).button("Draw", view.id, first),
                verbs.Draw(*test.key, True).button("Draw and play", view.id),
            ]
        case Step.PLAY:
            return [verbs.PlayHand(*ids).button("Play hand", view.id, first)]
        case Step.BUY:
            price = _price_ids(view, test.who, Purpose.SUCCESS)
            return [_priced_button(view, verbs.Buy(*ids, *price))]
        case Step.GRIT:
            return [verbs.GritCard(*ids).button("+1 card (1 Grit)", view.id)]
        case Step.ANSWER:
            return [verbs.Answer(*ids).button("Answer this hand", view.id, first)]
        case _:
            assert_never(step)


def for_test(view: TableView, test: Test) -> list[Button]:
    return [each for step in legal.steps(view.table, test) for each in _for_step(view, test, step)]


def for_tests(view: TableView, tests: Iterable[Test]) -> list[Button]:
    """Return buttons that each name their test. If there are many, the main ones come first."""
    offered = [
        (rank, f"{clip(view.table.protagonist(test.who).name, 16)} #{test.id}", button)
        for test in tests
        for rank, button in enumerate(for_test(view, test))
    ]
    if len(offered) > 12:
        offered.sort(key=lambda offer: offer[0])
    return [prefixed(name, each) for _, name, each in offered]


def for_round(view: TableView, round: Round, person: str = "") -> list[Button]:
    """Return the round's buttons, which act for whoever presses; or only a `person`'s."""

    def able(*, defending: bool) -> bool:
        return not person or any(legal.movers(view.table, round, person, defending=defending))

    found = []
    if legal.to_act(round) and able(defending=False):
        found += [
            verbs.Act(round.id, 0).button("Act", view.id, ButtonStyle.primary),
            verbs.SameAgain(round.id, 0).button("Same again", view.id),
            verbs.Pass(round.id, 0).button("Done", view.id),
        ]
    if legal.to_defend(view.table, round) and able(defending=True):
        found += [
            verbs.Defend(round.id, 0, False).button("Defend", view.id),
            verbs.Defend(round.id, 0, True).button("Defend and play", view.id, ButtonStyle.primary),
        ]
    return found


def for_whom(view: TableView, round: Round, verb: verbs.InRound, able: list[int]) -> list[Button]:
    """Return the same press once for each of these protagonists, under their names."""
    names = {who: clip(view.table.protagonist(who).name, 38) for who in able}
    offered = (replace(verb, who=who).button(name, view.id) for who, name in names.items())
    return [button.at(round.scene, round.room) for button in offered]


def to_move_on(view: TableView, round: Round) -> list[Button]:
    """Return the narrator's buttons that end a round."""
    style = ButtonStyle.primary if round.finished else ButtonStyle.secondary
    return [
        verbs.MoveOn(round.id, False).button("Next round", view.id, style),
        verbs.MoveOn(round.id, True).button("End fight", view.id),
    ]


def for_fall(view: TableView, fall: int) -> Button:
    """Return the button that gives the narrator an idea for a fall of Doom."""
    omen = verbs.Omen(view.table.running_story().id, fall)
    return omen.button("An idea for the narrator", view.id, ButtonStyle.danger)


def _for_relief(view: TableView, ids: tuple[int, int], relief: Relief) -> Button:
    match relief:
        case Relief.FORTUNE:
            price = _price_ids(view, ids[0], Purpose.DAMAGE)
            return _priced_button(view, verbs.ReduceByFortune(*ids, *price))
        case Relief.GRIT:
            return verbs.ReduceByGrit(*ids).button("Reduce (1 Grit)", view.id)
        case Relief.DOOM:
            return verbs.ReduceByDoom(*ids).button("Reduce (1 Doom)", view.id)
        case _:
            assert_never(relief)


def for_condition(view: TableView, character: Character, condition: Condition) -> list[Button]:
    ids = (character.id, condition.revision)
    return [_for_relief(view, ids, relief) for relief in legal.reliefs(view.table, character)]


def for_conditions(
    view: TableView, characters: Iterable[Character], since: int = 0
) -> list[Button]:
    """Return the ways to reduce each condition changed `since` an action.

    Their labels say which condition, unless only one has changed.
    """
    hurt = [(who, each) for who in characters for each in who.conditions if each.revision >= since]
    several = len({who.id for who, _ in hurt}) > 1
    if since and len(hurt) == 1:
        return for_condition(view, *hurt[0])
    return [
        prefixed(f"{clip(who.name, 12)}'s " * several + clip(each.name, 12), button)
        for who, each in hurt
        for button in for_condition(view, who, each)
    ]


def for_scene(view: TableView, person: str, scene: str) -> list[Button]:
    """Return all that a person can do from this scene. With no person, what anyone can."""
    table, found, on_board = view.table, [], []
    if round := table.round_at(scene):
        on_board = legal.to_defend(table, round)
        found += for_round(view, round)
        if round.finished or person in table.narrators:
            found += to_move_on(view, round)
    tests = [test for test in _playable_here(view, person, scene) if test not in on_board]
    return found + for_tests(view, tests) + for_conditions(view, table.played_by(person))


def _playable_here(view: TableView, person: str, scene: str) -> list[Test]:
    """Return the tests that a person may act on from this scene, those that wait on them first."""
    table = view.table
    near = [test for test in table.tests if test.room == view.room or test.scene == scene]
    theirs = [test for test in near if not person or table.may_act_for(person, test.who)]
    return sorted(theirs, key=lambda test: person not in table.waits_on(test))


def is_stale(view: TableView, counter: int, press: Press) -> bool:
    """Return whether a posted button can no longer do anything. `counter` is the last action."""
    match verb := verbs.read(press):
        case verbs.OnTest():
            return not _is_still_offered(view, verb, press)
        case verbs.OnCondition():
            return not _is_still_marked(view, verb)
        case verbs.InRound() | verbs.MoveOn():
            return view.table.round(verb.round) is None
        case verbs.RestoreGrit():
            return not view.table.short_of_grit
        case verbs.Confirm():
            return verb.counter != counter
    return False


def _is_still_offered(view: TableView, verb: verbs.OnTest, press: Press) -> bool:
    """A price comes after the first three ids, and its change does not make a button stale."""
    test = view.table.story.test(verb.test, verb.who) if view.table.story else None
    current = [button.press for button in for_test(view, test)] if test else []
    return any(each.verb == press.verb and each.ids[:3] == press.ids[:3] for each in current)


def _is_still_marked(view: TableView, verb: verbs.OnCondition) -> bool:
    cast = (*view.table.protagonists, *view.table.antagonists)
    conditions = (
        condition for each in cast if each.id == verb.who for condition in each.conditions
    )
    return any(condition.revision == verb.revision for condition in conditions)
