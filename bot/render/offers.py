"""Which buttons to offer now, and which of those already posted still work."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from bot.render import hands, verbs
from bot.render.markup import clip
from bot.render.message import MOST_BUTTONS, Button, Press, Style
from bot.rules import duties, legal, tokens
from bot.rules.duties import Duty, Task
from bot.rules.events import Purpose
from bot.rules.hands import Test
from bot.rules.legal import DamagePayment, Step
from bot.rules.scenes import Call, Round
from bot.rules.sheets import Character, Condition
from bot.rules.tokens import WARNING, Source
from bot.rules.views import View

_CALLS_OFFERED = 2  # the oldest, on a round's newest message. Each is on its own message too
_PRICES = {
    Source.FRESH: "fresh Fortune",
    Source.HELD: "1 Fortune, becomes Doom",
    Source.BORROWED: "borrow: 2 Doom",
}
# A phone cuts a label's end, so the price after a warning is short.
_SHORT_PRICES = {Source.FRESH: "fresh", Source.HELD: "1 Fortune", Source.BORROWED: "borrow"}


def _price_ids(view: View, protagonist_id: int, purpose: Purpose) -> tuple[int, int]:
    """Return what a protagonist's next token would cost, as the last ids of a `Priced` verb."""
    price = tokens.price(view.running_story(), protagonist_id, purpose)
    return verbs.SOURCES.index(price.source), price.falls


def _priced_button(view: View, verb: verbs.Priced) -> Button:
    source = verb.price.source
    if verb.falls:
        label = f"{WARNING}{verb.deed} ({_SHORT_PRICES[source]})"
        return verb.button(label, view.id, Style.DANGER)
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


def _drawing(view: View, test: Test, protagonist_id: int) -> list[Button]:
    """Return the ways to answer a call. Where it leaves the Quality open, drawing opens a form.

    They are for one protagonist, or with 0 for whoever presses them.
    """
    word = "Defend" if view.is_defence(test) else "Draw"
    look, at_once = (
        verbs.Draw(test.id, protagonist_id, play)
        if protagonist_id
        else verbs.DrawInParty(test.id, play)
        for play in (False, True)
    )
    found = [look.button(word, view.id, Style.MAIN)]
    if test.ask.suit:
        found.append(at_once.button(f"{word} and play", view.id))
        found.append(verbs.AnotherSkill(test.id, protagonist_id).button("Another skill", view.id))
    if legal.can_pass(view, test):
        found.append(verbs.PassCall(test.id, protagonist_id).button("Pass", view.id))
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
        prefixed(about, button) if is_one_of_several or is_own_answer(button) else button
        for button in found
    ]


def is_own_answer(button: Button) -> bool:
    return isinstance(verbs.read(button.press), verbs.OnCall)


def _plain_calls(view: View, round: Round) -> list[Call]:
    """Return a round's calls that are no attacks, and still wait for a draw."""
    ids = {test.id for test in legal.to_defend(view, round) if not test.ask.opponent}
    return [call for call in view.calls if call.id in ids]


def _for_step(view: View, test: Test, step: Step) -> list[Button]:
    ids, first = (*test.key, test.revision), Style.MAIN
    match step:
        case Step.DRAW:
            return _drawing(view, test, test.who)
        case Step.PLAY:
            return [verbs.PlayHand(*ids).button("Play hand", view.id, first)]
        case Step.BUY:
            price = _price_ids(view, test.who, Purpose.SUCCESS)
            return [_priced_button(view, verbs.BuySuccess(*ids, *price))]
        case Step.GRIT:
            return [verbs.BuyCard(*ids).button("+1 card (1 Grit)", view.id)]
        case Step.ANSWER:
            return [verbs.OpenAnswerForm(*ids).button("Answer this hand", view.id, first)]
        case _:
            assert_never(step)


def for_test(view: View, test: Test) -> list[Button]:
    return [button for step in legal.steps(view, test) for button in _for_step(view, test, step)]


def for_tests(view: View, tests: Iterable[Test]) -> list[Button]:
    """Return buttons that each name their test. If there are many, the main ones come first."""
    usable = {test: buttons for test in tests if (buttons := for_test(view, test))}
    return main_first(
        [prefixed(_name_among(view, test, usable), button) for button in buttons]
        for test, buttons in usable.items()
    )


def _name_among(view: View, test: Test, tests: Iterable[Test]) -> str:
    """Return a test's protagonist, and what it is about if they have several of these."""
    name = clip(view.protagonist(test.who).name, 16)
    has_others = any(other.who == test.who and other != test for other in tests)
    return f"{name}, {_about(view, test)}" if has_others else name


def _about(view: View, test: Test) -> str:
    return clip(hands.gist(view.settings, test.ask), 16)


def for_round(view: View, round: Round) -> list[Button]:
    """Return the buttons that act for whoever presses. In a person's view, only theirs."""
    id, owed = round.id, duties.in_round(view, round)
    can_repeat = _can_use(view, round, owed, verbs.RepeatTurn(id, 0))
    first, second = Style.MAIN, Style.PLAIN
    offered: list[tuple[verbs.InRound, str, Style]] = [
        (verbs.OpenActForm(id, 0), "Act", second if can_repeat else first),
        (verbs.RepeatTurn(id, 0), "Same again", first),
        (verbs.Pass(id, 0), "Pass", second),
        (verbs.Defend(id, 0, False), "Defend", second),
        (verbs.Defend(id, 0, True), "Defend and play", second if can_repeat else first),
        (verbs.DefendWithAnother(id, 0), "Another skill", second),
    ]
    return [
        verb.button(label, view.id, style)
        for verb, label, style in offered
        if _can_use(view, round, owed, verb)
    ]


def _answers(verb: verbs.InRound, duty: Duty) -> bool:
    """Return whether a round's button would do a duty now."""
    if duty.task is not (Task.DEFEND if isinstance(verb, verbs.Defending) else Task.ACT):
        return False
    if isinstance(verb, verbs.Pass):
        return True
    return not duty.blocked and (duty.repeatable or not isinstance(verb, verbs.RepeatTurn))


def _can_use(view: View, round: Round, owed: Sequence[Duty], verb: verbs.InRound) -> bool:
    """Return whether a press would do something for this person, or with none for anyone."""
    able = [duty.who for duty in owed if _answers(verb, duty)]
    if not view.person:
        return bool(able)
    defending = isinstance(verb, verbs.Defending)
    own, others = legal.movers(view, round, view.person, defending=defending)
    newcomers = [
        protagonist_id
        for protagonist_id in own
        if not round.part(protagonist_id) and type(verb) is verbs.OpenActForm
    ]
    usable = {*own, *others} & {*able, *newcomers}
    return verb.who in usable if verb.who else bool(usable)


def for_newest_message(view: View, round: Round) -> list[Button]:
    """Return every button that an open round waits on, and Spend."""
    found = for_round(view, round)
    for call in _plain_calls(view, round)[:_CALLS_OFFERED]:
        found += for_call(view, call)
    for duty in duties.in_scene(view, round.scene):  # an earlier round's hands too
        if duty.test and duty.test.hand:
            name = clip(view.protagonist(duty.who).name, 16)
            found += [prefixed(name, button) for button in for_test(view, duty.test)[:1]]
    if round.finished:
        found += to_move_on(view, round)
    return [*found[: MOST_BUTTONS - 1], to_spend(view)]


def to_spend(view: View) -> Button:
    return verbs.OpenSpendPanel().button("Spend", view.id)


def to_move_past(view: View, scene: str, silent: Iterable[int]) -> list[Button]:
    """Return a narrator's ways past each of these protagonists. In a crowd, Skip comes first."""
    owing = (duties.of_protagonist(view, protagonist_id, scene) for protagonist_id in silent)
    offered = main_first(_ways_past(view, owed) for owed in owing if owed)
    return [button.at(scene, view.room) for button in offered]


def _ways_past(view: View, owed: Sequence[Duty]) -> list[Button]:
    ids = owed[0].who, max(duty.id for duty in owed)
    name = clip(view.protagonist(owed[0].who).name, 16)
    skip = verbs.Skip(*ids).button("Skip", view.id, Style.MAIN)
    return [prefixed(name, skip), prefixed(name, verbs.MarkAway(*ids).button("Mark away", view.id))]


def to_move_on(view: View, round: Round) -> list[Button]:
    """Return the narrator's buttons that end a round."""
    style = Style.MAIN if round.finished else Style.PLAIN
    return [
        verbs.OpenNextRoundForm(round.id, False).button("Next round", view.id, style),
        verbs.OpenNextRoundForm(round.id, True).button(_ending(view, round), view.id),
    ]


def _ending(view: View, round: Round) -> str:
    return "End fight" if view.is_fight(round) else "End rounds"


def to_end_from_afar(view: View, rounds: Sequence[Round]) -> list[Button]:
    """Return the buttons that end other scenes' rounds, whose threads may have been deleted."""
    offered = [
        verbs.EndRound(round.id)
        .button(f"{_ending(view, round)} elsewhere (round {round.number})", view.id)
        .at(round.scene, round.room)
        for round in rounds
    ]
    return (
        [prefixed(str(n), button) for n, button in enumerate(offered, 1)] if rounds[1:] else offered
    )


def for_fall(view: View, fall: int) -> Button:
    """Return the button that gives the narrator an idea for a fall of Doom."""
    omen = verbs.Omen(view.running_story().id, fall)
    return omen.button("An idea for the narrator", view.id, Style.DANGER)


def _for_relief(view: View, ids: tuple[int, int], relief: DamagePayment) -> Button:
    match relief:
        case DamagePayment.FORTUNE:
            price = _price_ids(view, ids[0], Purpose.DAMAGE)
            return _priced_button(view, verbs.ReduceByFortune(*ids, *price))
        case DamagePayment.GRIT:
            return verbs.ReduceByGrit(*ids).button("Reduce (1 Grit)", view.id)
        case DamagePayment.DOOM:
            return verbs.ReduceByDoom(*ids).button("Reduce (1 Doom)", view.id)
        case _:
            assert_never(relief)


def for_condition(view: View, character: Character, condition: Condition) -> list[Button]:
    ids = (character.id, condition.revision)
    return [_for_relief(view, ids, relief) for relief in legal.damage_payments(view, character)]


def for_conditions(view: View, characters: Iterable[Character], since: int = 0) -> list[Button]:
    """Return the ways to reduce each condition changed `since` an action.

    Their labels say which condition, unless only one has changed.
    """
    hurt = [
        (character, condition)
        for character in characters
        for condition in character.conditions
        if condition.revision >= since
    ]
    several = len({character.id for character, _ in hurt}) > 1
    if since and len(hurt) == 1:
        return for_condition(view, *hurt[0])
    return [
        prefixed(f"{clip(character.name, 12)}'s " * several + clip(condition.name, 12), button)
        for character, condition in hurt
        for button in for_condition(view, character, condition)
    ]


def for_scene(view: View, old: Sequence[Test] = ()) -> list[Button]:
    """Return all that a person can do from this scene, but for what they could with `old` hands.

    With no person, it is what anyone can, but for what the newest message in a round always has.
    """
    round = view.round_here
    left_out = [*old, *(legal.attacks(view, round) if round else ())]
    tests = for_tests(view, (test for test in _playable_here(view) if test not in left_out))
    if not view.person:
        return tests
    found, narrating = for_round(view, round) if round else [], view.narrating
    if round and narrating:
        found += to_move_on(view, round)
    if view.story and (narrating or view.own):
        found.append(to_spend(view))
    elsewhere = [other for other in view.rounds if other != round and narrating]
    return found + tests + to_end_from_afar(view, elsewhere)


def _playable_here(view: View) -> list[Test]:
    """Return the tests that a person may act on from this scene, those that wait on them first."""
    owed = [duty.test for duty in duties.of_person(view, view.person)]
    near = [test for test in view.tests if test.room == view.room or test.scene == view.scene]
    theirs = [test for test in near if not view.person or view.may_act_for(view.person, test.who)]
    return sorted(theirs, key=lambda test: test not in owed)


def is_for_a_round(button: Button) -> bool:
    return isinstance(
        verbs.read(button.press), verbs.InRound | verbs.OpenNextRoundForm | verbs.EndRound
    )


def renewed(view: View, buttons: Iterable[Button], shown: int) -> list[Button]:
    """Return those of a message's buttons that still work, at today's prices.

    `shown` is the action that offered them. In a person's view, only what they can do is left.
    """
    return list(filter(None, (_renewed(view, button, shown) for button in buttons)))


def _renewed(view: View, button: Button, shown: int) -> Button | None:
    press, verb = button.press, verbs.read(button.press)
    if press.table != view.id or isinstance(verb, verbs.Undo):  # it may betray a secret action
        return button
    if isinstance(verb, verbs.InRound) and (round := view.round(verb.round)):
        return button if _can_use(view, round, duties.in_round(view, round), verb) else None
    if isinstance(verb, verbs.OnHand):
        test = view.story.test(verb.test, verb.who) if view.story else None
        offered = for_test(view, test) if test and test.shown <= shown else []
        now = next((each for each in offered if each.press.verb == press.verb), None)
        if now is None or (now.press.ids == press.ids and button.label):  # a label may be erased
            return now and button
        return replace(now, press=replace(now.press, at=press.at))
    return None if is_stale(view, press) else button


def is_stale(view: View, press: Press) -> bool:
    """Return whether a posted button can no longer do anything."""
    match verb := verbs.read(press):
        case None:
            return True
        case verbs.OnTest():
            return not _is_still_offered(view, verb, press)
        case verbs.DrawInParty():
            return not view.still_out(verb.call)
        case verbs.OnCall():
            return not any(verb.who in (0, test.who) for test in view.still_out(verb.call))
        case verbs.OnWait() if press.at:
            owed = duties.of_protagonist(view, verb.who, press.at[0])
            return all(duty.id > verb.newest for duty in owed)
        case verbs.OnCondition():
            return not _is_still_marked(view, verb)
        case verbs.InRound() | verbs.OpenNextRoundForm() | verbs.EndRound():
            return view.round(verb.round) is None
        case verbs.StartStory():
            return view.story is not None
        case verbs.RestoreGrit():
            return not view.short_of_grit
        case verbs.Undo():
            return verb.counter != view.counter
    return False


def _is_still_offered(view: View, verb: verbs.OnTest, press: Press) -> bool:
    """A price comes after the first three ids, and its change does not make a button stale."""
    test = view.story.test(verb.test, verb.who) if view.story else None
    current = [button.press for button in for_test(view, test)] if test else []
    return any(other.verb == press.verb and other.ids[:3] == press.ids[:3] for other in current)


def _is_still_marked(view: View, verb: verbs.OnCondition) -> bool:
    cast = (*view.protagonists, *(foe for foe in view.antagonists if foe.on_stage()))
    conditions = (
        condition
        for character in cast
        if character.id == verb.who
        for condition in character.conditions
    )
    return any(condition.revision == verb.revision for condition in conditions)
