"""The narrator's part of the My turn panel: moving play on, and telling secrets."""

from collections.abc import Iterator, Sequence

from bot.render import boards, offers, unmasking, verbs
from bot.render.markup import clip, listing, name, ordinal
from bot.render.menus import Offer
from bot.render.message import Style
from bot.rules import duties
from bot.rules import events as e
from bot.rules.duties import Duty, Task
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Antagonist
from bot.rules.views import Seen, View
from bot.store.panels import PanelFacts


def lines(facts: PanelFacts) -> list[str]:
    view, round = facts.view, facts.view.round_here
    silent = [name(view, owed[0].who) for owed in _waited_on(view)]
    if round and round.finished:
        state = f"Round {round.number} is done."
    elif round:
        state = f"Round {round.number} · {boards.waiting_for(view, round)}"
    else:
        state = (
            f"Waiting for {listing(silent)}"
            if silent
            else "Ask for a test with `/call`, or open a `/round`."
        )
    found = [f"**Narrator** · {state}"]
    if facts.has_fallen:
        found.append(
            f"**Doom fell for the {ordinal(view.running_story().falls)} time.** Say what happens."
        )
    if to_answer := dict.fromkeys(name(view, test.who) for test in _to_answer(view)):
        found.append(f"A hand waits for your answer: {listing(to_answer)}.")
    if silent:
        found.append(
            "-# **Skip** passes for them, and draws any defence. **Mark away** leaves them out."
        )
    for word, any_there in (("Unmask", _masked(view)), ("Reveal", facts.secret_tests)):
        if any_there:
            found.append(f"-# **{word}** tells the players here at once.")
    return found


def _waited_on(view: View) -> list[list[Duty]]:
    """Return what each of the other players' protagonists owes here."""
    others = (each.id for each in view.seated if each.player != view.person)
    return list(filter(None, (duties.of_protagonist(view, id, view.scene) for id in others)))


def _to_answer(view: View) -> list[Test]:
    waiting = (test for test in view.tests if test.stage is Stage.WAITING)
    return list(filter(view.viewer.reaches, waiting))


def _masked(view: View) -> list[Antagonist]:
    return [foe for foe in view.antagonists if foe.on_stage() and foe.is_masked()]


def offers_for(facts: PanelFacts) -> Iterator[Offer]:
    view, round = facts.view, facts.view.round_here
    for test in _to_answer(view):
        verb = verbs.OpenAnswerForm(*test.key, test.revision)
        yield Offer(
            verb.button(f"Answer: {_whose(view, test)} #{test.id}", view.id, Style.MAIN),
            ("Answer a hand",),
        )
    if round:
        yield from map(Offer, offers.to_move_on(view, round))
    for owed in _waited_on(view):
        yield from _ways_past(view, owed)
    for button in unmasking.buttons(view.id, _masked(view)):
        yield Offer(button, ("Unmask",))
    for entry in facts.secret_tests:
        label = f"Reveal #{entry.id}: {_secret(view, entry)}"
        yield Offer(verbs.Reveal(entry.id).button(label, view.id, Style.DANGER), ("Reveal",))
    if facts.has_fallen:
        yield Offer(offers.for_fall(view, view.running_story().falls))


def _whose(view: View, test: Test) -> str:
    return f"{clip(view.protagonist(test.who).name, 16)}'s {clip(view.settings.deed(test.ask), 20)}"


def _ways_past(view: View, owed: Sequence[Duty]) -> Iterator[Offer]:
    ids = owed[0].who, max(duty.id for duty in owed)
    named = clip(view.protagonist(owed[0].who).name, 30)
    hands_held = [duty.test for duty in owed if duty.test and duty.task is Task.PLAY]
    if not all(map(view.viewer.reaches, hands_held)):  # either would play it
        return
    # Skipping draws their defences, which a hand that is open somewhere else would stop.
    if hands_held or not any(duty.blocked and duty.task is Task.DEFEND for duty in owed):
        yield Offer(verbs.Skip(*ids).button(f"Skip: {named}", view.id), ("Skip",))
    yield Offer(verbs.MarkAway(*ids).button(f"Mark away: {named}", view.id), ("Mark away",))


def _secret(view: View, entry: Seen) -> str:
    """Return whose secret test an action made, and of what."""
    tests = [event.test for event in entry.events if isinstance(event, e.SecretlyTested)]
    seated = {protagonist.id for protagonist in view.protagonists}
    if len(tests) == 1 and tests[0].who in seated:
        return _whose(view, tests[0])
    if tests:
        return clip(view.settings.deed(tests[0].ask), 30)
    return next(
        clip(event.who, 30) for event in entry.events if isinstance(event, e.AntagonistTested)
    )
