"""The My turn panel: what one person owes in a scene, and a button for each thing they can do.

It is for one protagonist at a time. A narrator's own part comes first, unless they stand in.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from bot.render import boards, hand_offs, hands, menus, narrators_panel, offers, sheets, verbs
from bot.render.markup import clip, dotted, escape, listing
from bot.render.menus import Offer
from bot.render.message import Button, Message, Style
from bot.rules import duties, habits, legal
from bot.rules.duties import Duty, Task
from bot.rules.hands import Ask, Test
from bot.rules.scenes import Part, Round
from bot.rules.sheets import Protagonist
from bot.rules.views import View
from bot.store.panels import PanelFacts

_SWITCH = {
    True: ("Look first: on", "-# Look first lets you spend on a hand."),
    False: ("Look first: off", "-# Each hand is played as you draw it."),
}
_FRESH = "-# Fresh Fortune is what this hand earned. Spent on it, it makes no Doom."
_MOST_ELSEWHERE = 5


def present(facts: PanelFacts, who: int = 0, menu: int = 0) -> Message:
    """Return the panel for a protagonist, or with 0 for the likeliest; or one of its menus."""
    view = facts.view
    if not view.is_at(view.person):
        return Message(["You have no protagonist at this table."], [offers.to_join(view)])
    if view.story is None:
        start = [verbs.StartStory().button("Start a story", view.id, Style.MAIN)]
        lines = ["No story is running. A narrator begins the next."]
        return Message(lines, [*(start if view.narrating else []), verbs.OpenHelp().button("Help")])
    protagonist = _focus(view, who)
    offered, opener = _offers(facts, protagonist), partial(verbs.MyTurn, who)
    return menus.opened(offered, opener, view.id, menu) or Message(
        _lines(facts, protagonist), menus.buttons(offered, opener, view.id)
    )


def _focus(view: View, who: int) -> Protagonist | None:
    """Return the one asked for, or else the first of their own that owes something."""
    if wanted := [
        each for each in view.seated if each.id == who and view.may_act_for(view.person, who)
    ]:
        return wanted[0]
    return max(view.own, key=lambda own: bool(owed_by(view, own.id)), default=None)


def owed_by(view: View, protagonist_id: int) -> list[Duty]:
    """Return what a protagonist owes that can be done from this scene."""
    theirs = (duty for duty in duties.at_table(view) if duty.who == protagonist_id)
    return [duty for duty in theirs if _can_do_here(view, duty)]


def _can_do_here(view: View, duty: Duty) -> bool:
    """Return whether a duty is a protagonist's, and can be done from this scene."""
    if duty.is_narrators:
        return False
    if duty.round and duty.task is not Task.PLAY:
        return duty.round.scene == view.scene
    return duty.test is not None and view.viewer.reaches(duty.test)


def _hand(facts: PanelFacts, protagonist_id: int) -> Test | None:
    """Return the open hand to show. A static one is left behind by a new round, or by time."""
    view = facts.view
    test, round = view.running_story().open_test(protagonist_id), view.round_here
    if test is None or not view.viewer.reaches(test):
        return None
    is_current = test not in facts.old_hands and (round is None or test.id > round.id)
    return test if test.awaited or is_current else None


def _stands_in(view: View, protagonist: Protagonist | None) -> bool:
    return protagonist is not None and protagonist.player != view.person


# The words


def _lines(facts: PanelFacts, protagonist: Protagonist | None) -> list[str]:
    view, round = facts.view, facts.view.round_here
    narrates = view.narrating and not _stands_in(view, protagonist)
    lines = narrators_panel.lines(facts) if narrates else []
    if protagonist:
        lines += [holdings(view, protagonist), *_what_is_owed(facts, protagonist)]
    lines += _elsewhere(view)
    is_done = protagonist is not None and not narrates and not owed_by(view, protagonist.id)
    waiting = boards.waiting_for(view, round) if round and is_done else ""
    return [*lines, f"-# {dotted(waiting, hand_offs.pools(view))}"]


def holdings(view: View, protagonist: Protagonist) -> str:
    """Return what a protagonist has to spend, and how they are hurt."""
    sheet, seat = protagonist.sheet, view.running_story().seat(protagonist.id)
    return dotted(
        f"**{escape(sheet.name)}**",
        f"Fortune {seat.fortune}",
        f"Grit {sheets.grit(sheet)}",
        sheets.conditions(protagonist),
    )


def _what_is_owed(facts: PanelFacts, protagonist: Protagonist) -> list[str]:
    view, owed = facts.view, owed_by(facts.view, protagonist.id)
    hand, lines = _hand(facts, protagonist.id), []
    if hand:
        lines += [*hands.test(view, hand), *hands.chance_to_win(view, hand)]
        lines += [_FRESH] if hand.fresh else []
    if owed:
        *firsts, last = _tasks(view, owed)
        tasks = ", ".join([*firsts, f"and {last}"]) if firsts else last
        lines.append(f"{tasks[0].upper()}{tasks[1:]}{_by_when(facts, owed)}.")
    else:
        lines.append(_nothing_owed(view, protagonist))
    if scene := facts.held_at.get(protagonist.id):
        return lines if hand else [*lines, f"First play the hand that is open in <#{scene}>."]
    calls = [duty.test for duty in owed if duty.test]
    lines += (f"-# {_terms(view, test)}" for test in _distinct(view, calls))
    return [*lines, _SWITCH[facts.looks_first][1]] if owed else lines


def _tasks(view: View, owed: Sequence[Duty]) -> Iterator[str]:
    def named(task: Task, word: Callable[[Test], str]) -> str:
        tests = (duty.test for duty in owed if duty.test and duty.task is task)
        return listing(dict.fromkeys(map(word, tests)))

    def call(test: Test) -> str:
        where = f" in <#{test.scene}>" if test.scene != view.scene else ""
        return hands.deed(view.settings, test.ask) + where

    tasks = {duty.task for duty in owed}
    if Task.PLAY in tasks:
        yield "play your hand"
    if Task.ACT in tasks:
        yield "act"
    if foes := named(Task.DEFEND, lambda test: escape(hands.opponent_name(test.ask.opponent))):
        yield f"defend against {foes}"
    if calls := named(Task.DRAW, call):
        yield f"draw for {calls}"


def _by_when(facts: PanelFacts, owed: Sequence[Duty]) -> str:
    """Return by when, in the reader's own time zone, or nothing if reminders are off."""
    due = min((facts.due[duty] for duty in owed if duty in facts.due), default=None)
    if due is None:
        return ""
    return f", by <t:{due}:f>" if due > facts.now else f". That was due <t:{due}:R>"


def _terms(view: View, called: Test) -> str:
    """Return what a call's first button would draw."""
    ask, sheet = habits.usual_answer(view, called) or called.ask, view.protagonist(called.who).sheet
    is_untrained = ask.skill and ask.level is None and not sheet.skill(ask.skill)
    return dotted(
        hands.ask(view.settings, ask, sheet.rating(ask.suit) if ask.suit else None),
        ask != called.ask and "as you last answered",
        is_untrained and "untrained, as that is not on your sheet",
    )


def _nothing_owed(view: View, protagonist: Protagonist) -> str:
    round = view.round_here
    if round is None:
        return "Nothing waits for you. **Act** makes a test, when the story calls for one."
    if round.part(protagonist.id):
        return f"You have had your turn in round {round.number}."
    return f"Round {round.number} goes on without you. **Act** joins it."


def _elsewhere(view: View) -> list[str]:
    scenes = dict.fromkeys(
        duty.scene
        for duty in duties.of_person(view, view.person)
        if duty.scene != view.scene and not _can_do_here(view, duty)
    )
    places = listing(f"<#{scene}>" for scene in list(scenes)[:_MOST_ELSEWHERE])
    return [f"More waits for you in {places}."] if scenes else []


# The buttons


def _offers(facts: PanelFacts, protagonist: Protagonist | None) -> list[Offer]:
    view = facts.view
    found = list(_to_play(facts, protagonist)) if protagonist else []
    if _stands_in(view, protagonist):
        found.append(Offer(offers.my_turn(view)))
    else:
        found = [*(narrators_panel.offers_for(facts) if view.narrating else ()), *found]
        found += _to_act_for_others(view, protagonist)
    found.append(Offer(offers.to_spend(view)))
    if protagonist:
        switch = verbs.SetLookFirst(protagonist.id, not facts.looks_first)
        found.append(Offer(switch.button(_SWITCH[facts.looks_first][0], view.id)))
    return found


def _to_act_for_others(view: View, shown: Protagonist | None) -> Iterator[Offer]:
    for other in view.seated:
        if other != shown and view.may_act_for(view.person, other.id):
            button = verbs.MyTurn(other.id, 0).button(f"Act for {clip(other.name, 30)}", view.id)
            yield Offer(button, ("Act for a player",))


def _to_play(facts: PanelFacts, protagonist: Protagonist) -> Iterator[Offer]:
    view, id, round = facts.view, protagonist.id, facts.view.round_here
    hand, owed = _hand(facts, id), owed_by(view, id)
    yield from map(Offer, offers.for_hand(view, hand) if hand else ())
    if hand and hand.awaited:
        return
    part = round.part(id) if round else None
    calls = _distinct(view, [duty.test for duty in owed if duty.test])
    if id not in facts.held_at:
        if part is None or not part.acted:
            yield from map(Offer, _to_act(view, id, round, part))
        yield from _to_answer(view, calls)
    if round and part and part.owes_turn:
        yield from map(Offer, _to_pass(view, round, id))
    for test in calls:
        if legal.can_pass(view, test) and not (part and test in part.called):
            label = f"Pass: {_object(view, test.ask)}"
            yield Offer(verbs.PassCall(*test.key).button(label, view.id), ("Pass a call",))


def _distinct(view: View, calls: Sequence[Test]) -> list[Test]:
    """Of calls whose buttons would read alike, the oldest is answered first."""
    oldest: dict[tuple[bool, str], Test] = {}
    for test in calls:
        oldest.setdefault((view.is_defence(test), _object(view, test.ask)), test)
    return list(oldest.values())


def _to_act(view: View, id: int, round: Round | None, part: Part | None) -> Iterator[Button]:
    style = Style.MAIN if part else Style.PLAIN
    yield verbs.OpenActForm(round.id if round else 0, id).button("Act", view.id, style)
    again = habits.last_action(view, round, part) if round and part and not part.called else None
    if round and again and not legal.has_too_many_waiting(view, id, again):
        verb = verbs.RepeatTurn(round.id, id, round.revision)
        yield verb.button(f"Same again: {_object(view, again)}", view.id, style)


def _object(view: View, ask: Ask) -> str:
    """Return what a label says is tested, and against whom."""
    deed, foe = clip(view.settings.deed(ask), 24), view.antagonist(ask.antagonist)
    if ask.opponent is None:
        return deed
    return f"{clip(foe.seen_as() if foe else hands.opponent_name(ask.opponent), 24)} ({deed})"


def _to_answer(view: View, calls: Sequence[Test]) -> Iterator[Offer]:
    """Each call has a button that draws, or opens the form if there is a choice to make."""
    drawable = [test for test in calls if not legal.has_too_many_waiting(view, test.who, test.ask)]
    other_ways = []
    for test in drawable:
        word = "Defend" if view.is_defence(test) else "Draw"
        usual, form = habits.usual_answer(view, test), verbs.AnotherSkill(*test.key)
        label = f"{word}: {_object(view, usual or test.ask)}"
        if usual is None:
            yield Offer(form.button(label, view.id, Style.MAIN))
            continue
        yield Offer(verbs.DrawAsBefore(*test.key).button(label, view.id, Style.MAIN))
        other_ways.append((f"{word} another way", test, form))
    for way, test, form in other_ways:
        is_alone = sum(way == other for other, *_ in other_ways) == 1
        label = way if is_alone else f"{way}: {_object(view, test.ask)}"
        yield Offer(form.button(label, view.id), (way,))


def _to_pass(view: View, round: Round, id: int) -> Iterator[Button]:
    passing = verbs.Pass(round.id, id, round.revision, posted=False)
    if not view.is_fight(round):
        yield replace(passing, posted=True).button("I've posted", view.id)
    yield passing.button("Pass", view.id)
