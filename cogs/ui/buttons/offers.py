"""The buttons for what the rules say can be done now. They are made from views alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from discord import ButtonStyle

from bot.rules import legal, tokens
from bot.rules.events import Purpose
from bot.rules.hands import Test
from bot.rules.legal import Relief, Step
from bot.rules.scenes import Call, Round
from bot.rules.sheets import Character, Condition
from bot.rules.tokens import WARNING, Source
from bot.rules.views import View
from bot.text import hands
from bot.text.markup import clip
from cogs.ui.buttons import MOST, Button, verbs

_CALLS_OFFERED = 2  # the oldest, on a round's newest message. Each is on its own message too
_PRICES = {
    Source.FRESH: "fresh Fortune",
    Source.HELD: "1 Fortune, becomes Doom",
    Source.BORROWED: "borrow: 2 Doom",
}
# A phone cuts a label's end, so the price after a warning is short.
_SHORT_PRICES = {Source.FRESH: "fresh", Source.HELD: "1 Fortune", Source.BORROWED: "borrow"}


def _price_ids(view: View, who: int, purpose: Purpose) -> tuple[int, int]:
    """Return what a protagonist's next token would cost, as the last ids of a `Priced` verb."""
    price = tokens.price(view.running_story(), who, purpose)
    return verbs.SOURCES.index(price.source), price.falls


def _priced_button(view: View, verb: verbs.Priced) -> Button:
    source = verb.price.source
    if verb.falls:
        label = f"{WARNING}{verb.deed} ({_SHORT_PRICES[source]})"
        return verb.button(label, view.id, ButtonStyle.danger)
    return verb.button(f"{verb.deed} ({_PRICES[source]})", view.id)


def prefixed(name: str, button: Button) -> Button:
    """Return the button with a name before its label, to tell it from others like it.

    A warning stays first, and takes the price's room, so that a phone shows all of it.
    """
    verb = verbs.read(button.press)
    if isinstance(verb, verbs.Priced) and verb.falls:
        return replace(button, label=f"{WARNING}{clip(name, 22 - len(verb.deed))}: {verb.deed}")
    return replace(button, label=f"{name}: {button.label}")


def main_first(groups: Iterable[Sequence[Button]], crowd: int = 12) -> list[Button]:
    """Return the groups' buttons in order. Past a `crowd`, each group's first comes first."""
    ranked = [(rank, button) for group in groups for rank, button in enumerate(group)]
    if len(ranked) > crowd:
        ranked.sort(key=lambda each: each[0])
    return [button for _, button in ranked]


def _drawing(view: View, test: Test, who: int) -> list[Button]:
    """Return the ways to answer a call. Where it leaves the Quality open, drawing opens a form.

    They are for `who`, or with 0 for whoever presses them.
    """
    word = "Defend" if view.is_defence(test) else "Draw"
    look, at_once = (
        verbs.Draw(test.id, who, play) if who else verbs.DrawInParty(test.id, play)
        for play in (False, True)
    )
    found = [look.button(word, view.id, ButtonStyle.primary)]
    if test.ask.suit:
        found.append(at_once.button(f"{word} and play", view.id))
        found.append(verbs.AnotherSkill(test.id, who).button("Another skill", view.id))
    if legal.can_pass(view, test):
        found.append(verbs.PassCall(test.id, who).button("Pass", view.id))
    return found


def for_party(view: View, call: int) -> list[Button]:
    """Return the buttons of a call to several, which draw for whoever presses them."""
    out = view.still_out(call)
    return _drawing(view, out[0], 0) if out else []


def for_call(view: View, call: Call) -> list[Button]:
    if call.round and call.tests[0].ask.opponent:
        return []  # an attack, which the round's own buttons answer
    if not view.still_out(call.id):
        return []
    first, round = call.tests[0], view.round(call.round)
    found = for_party(view, call.id) if call.tests[1:] else for_test(view, first)
    if round is None:
        return found
    # The round has a Pass and an Another skill of its own, and may have other calls.
    is_one_of_several = len(_plain_calls(view, round)) > 1
    about = clip(view.settings.deed(first.as_called), 16)
    return [
        prefixed(about, each) if is_one_of_several or is_own_answer(each) else each
        for each in found
    ]


def is_own_answer(button: Button) -> bool:
    return isinstance(verbs.read(button.press), verbs.OnCall)


def _plain_calls(view: View, round: Round) -> list[Call]:
    """Return a round's calls that are no attacks, and still wait for a draw."""
    ids = {test.id for test in legal.to_defend(view, round) if not test.ask.opponent}
    return [call for call in view.calls if call.id in ids]


def _for_step(view: View, test: Test, step: Step) -> list[Button]:
    ids, first = (*test.key, test.revision), ButtonStyle.primary
    match step:
        case Step.DRAW:
            return _drawing(view, test, test.who)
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


def for_test(view: View, test: Test) -> list[Button]:
    return [each for step in legal.steps(view, test) for each in _for_step(view, test, step)]


def for_tests(view: View, tests: Iterable[Test]) -> list[Button]:
    """Return buttons that each name their test. If there are many, the main ones come first."""
    usable = {test: buttons for test in tests if (buttons := for_test(view, test))}
    return main_first(
        [prefixed(_name_among(view, test, usable), each) for each in buttons]
        for test, buttons in usable.items()
    )


def _name_among(view: View, test: Test, tests: Iterable[Test]) -> str:
    """Return a test's protagonist, and what it is about if they have several of these."""
    name = clip(view.protagonist(test.who).name, 16)
    has_others = any(each.who == test.who and each != test for each in tests)
    return f"{name}, {_about(view, test)}" if has_others else name


def _about(view: View, test: Test) -> str:
    return clip(hands.gist(view.settings, test.ask), 16)


def for_round(view: View, round: Round) -> list[Button]:
    """Return the buttons that act for whoever presses. In a person's view, only theirs."""
    id, can_repeat = round.id, can_use(view, round, verbs.SameTurn(round.id, 0))
    first, second = ButtonStyle.primary, ButtonStyle.secondary
    offered: list[tuple[verbs.InRound, str, ButtonStyle]] = [
        (verbs.Act(id, 0), "Act", second if can_repeat else first),
        (verbs.SameTurn(id, 0), "Same again", first),
        (verbs.Pass(id, 0), "Pass", second),
        (verbs.Defend(id, 0, False), "Defend", second),
        (verbs.Defend(id, 0, True), "Defend and play", second if can_repeat else first),
        (verbs.DefendWithAnother(id, 0), "Another skill", second),
    ]
    return [
        verb.button(label, view.id, style)
        for verb, label, style in offered
        if can_use(view, round, verb)
    ]


def can_use(view: View, round: Round, verb: verbs.InRound) -> bool:
    """Return whether a press would do something for this person, or with none for anyone."""
    defending = isinstance(verb, verbs.Defending)
    if defending:
        able = [test.who for test in legal.attacks(view, round)]
    elif isinstance(verb, verbs.SameTurn):
        able = legal.to_repeat(view, round)
    else:
        able = legal.to_act(round)
    if not isinstance(verb, verbs.Pass):
        holding = legal.holding(view)
        able = [who for who in able if who not in holding]
    if not view.person:
        return bool(able)
    own, others = legal.movers(view, round, view.person, defending=defending)
    newcomers = [who for who in own if not round.part(who) and type(verb) is verbs.Act]
    usable = {*own, *others} & {*able, *newcomers}
    return verb.who in usable if verb.who else bool(usable)


def for_newest_message(view: View, round: Round) -> list[Button]:
    """Return every button that an open round waits on, and Spend."""
    found = for_round(view, round)
    for call in _plain_calls(view, round)[:_CALLS_OFFERED]:
        found += for_call(view, call)
    for test in view.awaited:  # an earlier round's too
        if test.hand and (test.scene == round.scene or test in view.tests_in(round)):
            name = clip(view.protagonist(test.who).name, 16)
            found += [prefixed(name, each) for each in for_test(view, test)[:1]]
    if round.finished:
        found += to_move_on(view, round)
    return [*found[: MOST - 1], to_spend(view)]


def to_spend(view: View) -> Button:
    return verbs.Spend().button("Spend", view.id)


def to_move_past(view: View, scene: str, silent: Iterable[int]) -> list[Button]:
    """Return a narrator's ways past each of these protagonists. In a crowd, Skip comes first."""
    owing = filter(None, (legal.owed(view, who, scene) for who in silent))
    offered = main_first(_ways_past(view, owed) for owed in owing)
    return [button.at(scene, view.room) for button in offered]


def _ways_past(view: View, owed: legal.Owed) -> list[Button]:
    name = clip(view.protagonist(owed.who).name, 16)
    skip = verbs.Skip(owed.who, owed.newest).button("Skip", view.id, ButtonStyle.primary)
    away = verbs.MarkAway(owed.who, owed.newest).button("Mark away", view.id)
    return [prefixed(name, skip), prefixed(name, away)]


def to_move_on(view: View, round: Round) -> list[Button]:
    """Return the narrator's buttons that end a round."""
    style = ButtonStyle.primary if round.finished else ButtonStyle.secondary
    return [
        verbs.MoveOn(round.id, False).button("Next round", view.id, style),
        verbs.MoveOn(round.id, True).button(_ending(view, round), view.id),
    ]


def _ending(view: View, round: Round) -> str:
    return "End fight" if view.is_fight(round) else "End rounds"


def to_end_from_afar(view: View, rounds: Sequence[Round]) -> list[Button]:
    """Return the buttons that end other scenes' rounds, whose threads may have been deleted."""
    offered = [
        verbs.EndRound(each.id)
        .button(f"{_ending(view, each)} elsewhere (round {each.number})", view.id)
        .at(each.scene, each.room)
        for each in rounds
    ]
    return [prefixed(str(n), each) for n, each in enumerate(offered, 1)] if rounds[1:] else offered


def for_fall(view: View, fall: int) -> Button:
    """Return the button that gives the narrator an idea for a fall of Doom."""
    omen = verbs.Omen(view.running_story().id, fall)
    return omen.button("An idea for the narrator", view.id, ButtonStyle.danger)


def _for_relief(view: View, ids: tuple[int, int], relief: Relief) -> Button:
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


def for_condition(view: View, character: Character, condition: Condition) -> list[Button]:
    ids = (character.id, condition.revision)
    return [_for_relief(view, ids, relief) for relief in legal.reliefs(view, character)]


def for_conditions(view: View, characters: Iterable[Character], since: int = 0) -> list[Button]:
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


def for_scene(view: View, old: Sequence[Test] = ()) -> list[Button]:
    """Return all that a person can do from this scene, but for what they could with `old` hands.

    With no person, it is what anyone can, but for what the newest message in a round always has.
    """
    round = view.round_here
    left_out = [*old, *(legal.attacks(view, round) if round else ())]
    tests = for_tests(view, (t for t in _playable_here(view) if t not in left_out))
    if not view.person:
        return tests
    found, narrating = for_round(view, round) if round else [], view.narrating
    if round and narrating:
        found += to_move_on(view, round)
    if view.story and (narrating or view.own):
        found.append(to_spend(view))
    elsewhere = [each for each in view.rounds if each != round and narrating]
    return found + tests + to_end_from_afar(view, elsewhere)


def _playable_here(view: View) -> list[Test]:
    """Return the tests that a person may act on from this scene, those that wait on them first."""

    near = [test for test in view.tests if test.room == view.room or test.scene == view.scene]
    theirs = [test for test in near if not view.person or view.may_act_for(view.person, test.who)]
    return sorted(theirs, key=lambda test: view.person not in view.waits_on(test))


def is_for_a_round(button: Button) -> bool:
    return isinstance(verbs.read(button.press), verbs.InRound | verbs.MoveOn | verbs.EndRound)
