"""The buttons for what the rules say can be done now."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from discord import ButtonStyle

from bot.rules import legal
from bot.rules.events import Purpose
from bot.rules.hands import Test
from bot.rules.legal import Relief, Step
from bot.rules.scenes import Round
from bot.rules.sheets import Character, Condition
from bot.rules.tokens import Price, Source, price
from bot.store.tables import Kept
from bot.text.markup import clip
from cogs.ui import verbs
from cogs.ui.buttons import Button, Press

ABOUT_A_TEST = tuple(word for word, verb in verbs.VERBS.items() if issubclass(verb, verbs.OnTest))
_SOURCES = (Source.FRESH, Source.HELD, Source.BORROWED)  # posted buttons hold these positions
_PRICES = ("fresh Fortune", "1 Fortune, becomes Doom", "borrow: 2 Doom")
# A phone cuts a label's end, so the warning leads, and the price after it is short.
_FALLS, _SHORT_PRICES = "⚠ Doom falls: ", ("fresh", "1 Fortune", "borrow")


def shown_price(source: int, falls: int) -> Price:
    return Price(_SOURCES[source], bool(falls))


def _priced(kept: Kept, label: str, verb: verbs.Buy | verbs.ReduceByFortune) -> Button:
    if verb.falls:
        warned = f"{_FALLS}{label} ({_SHORT_PRICES[verb.source]})"
        return verb.button(warned, kept.id, ButtonStyle.danger)
    return verb.button(f"{label} ({_PRICES[verb.source]})", kept.id)


def _price(kept: Kept, who: int, purpose: Purpose) -> tuple[int, int]:
    cost = price(kept.table.running_story(), who, purpose)
    return _SOURCES.index(cost.source), cost.falls


def named(name: str, button: Button) -> Button:
    """A warning stays first, and takes the price's room, so that a phone shows all of it."""
    verb = verbs.read(button.press)
    if isinstance(verb, verbs.Buy | verbs.ReduceByFortune) and verb.falls:
        deed = "+1 success" if isinstance(verb, verbs.Buy) else "Reduce"
        return replace(button, label=f"{_FALLS}{clip(name, 22 - len(deed))}: {deed}")
    return replace(button, label=f"{name}: {button.label}")


def for_party(kept: Kept, call: int) -> list[Button]:
    if not kept.table.still_out(call):
        return []
    return [
        verbs.DrawInParty(call, False).button("Draw", kept.id, ButtonStyle.primary),
        verbs.DrawInParty(call, True).button("Draw and play", kept.id),
    ]


def _for_step(kept: Kept, test: Test, step: Step) -> list[Button]:
    ids, first = (*test.key, test.revision), ButtonStyle.primary
    match step:
        case Step.DRAW:
            return [
                verbs.Draw(*test.key, False).button("Draw", kept.id, first),
                verbs.Draw(*test.key, True).button("Draw and play", kept.id),
            ]
        case Step.PLAY:
            return [verbs.PlayHand(*ids).button("Play hand", kept.id, first)]
        case Step.BUY:
            cost = _price(kept, test.who, Purpose.SUCCESS)
            return [_priced(kept, "+1 success", verbs.Buy(*ids, *cost))]
        case Step.GRIT:
            return [verbs.GritCard(*ids).button("+1 card (1 Grit)", kept.id)]
        case Step.ANSWER:
            return [verbs.Answer(*ids).button("Answer this hand", kept.id, first)]
        case _:
            assert_never(step)


def for_test(kept: Kept, test: Test) -> list[Button]:
    return [each for step in legal.steps(kept.table, test) for each in _for_step(kept, test, step)]


def for_tests(kept: Kept, tests: Iterable[Test]) -> list[Button]:
    """Named buttons for several tests. Each test's main one comes before any second choice."""
    offered = [
        (rank, f"{clip(kept.table.protagonist(test.who).name, 16)} #{test.id}", button)
        for test in tests
        for rank, button in enumerate(for_test(kept, test))
    ]
    if len(offered) > 12:
        offered.sort(key=lambda offer: offer[0])
    return [named(name, each) for _, name, each in offered]


def for_round(kept: Kept, round: Round, person: str = "") -> list[Button]:
    """The players' buttons, which work for whoever presses them; or those that a person can use."""

    def able(*, defending: bool) -> bool:
        return not person or any(legal.movers(kept.table, round, person, defending=defending))

    found = []
    if legal.to_act(round) and able(defending=False):
        found += [
            verbs.Act(round.id, 0).button("Act", kept.id, ButtonStyle.primary),
            verbs.SameAgain(round.id, 0).button("Same again", kept.id),
            verbs.Pass(round.id, 0).button("Done", kept.id),
        ]
    if legal.to_defend(kept.table, round) and able(defending=True):
        found += [
            verbs.Defend(round.id, 0, False).button("Defend", kept.id),
            verbs.Defend(round.id, 0, True).button("Defend and play", kept.id, ButtonStyle.primary),
        ]
    return found


def to_move_on(kept: Kept, round: Round) -> list[Button]:
    style = ButtonStyle.primary if round.finished else ButtonStyle.secondary
    return [
        verbs.MoveOn(round.id, False).button("Next round", kept.id, style),
        verbs.MoveOn(round.id, True).button("End fight", kept.id),
    ]


def confirming(label: str, verb: str, kept: Kept) -> Button:
    """The answer to a question, which holds only until the table's next action."""
    return Button(label, Press(verb, kept.id, (kept.counter,)), ButtonStyle.danger)


def for_fall(kept: Kept, fall: int) -> Button:
    omen = verbs.Omen(kept.table.running_story().id, fall)
    return omen.button("An idea for the narrator", kept.id, ButtonStyle.danger)


def _for_relief(kept: Kept, ids: tuple[int, int], relief: Relief) -> Button:
    match relief:
        case Relief.FORTUNE:
            cost = _price(kept, ids[0], Purpose.DAMAGE)
            return _priced(kept, "Reduce", verbs.ReduceByFortune(*ids, *cost))
        case Relief.GRIT:
            return verbs.ReduceByGrit(*ids).button("Reduce (1 Grit)", kept.id)
        case Relief.DOOM:
            return verbs.ReduceByDoom(*ids).button("Reduce (1 Doom)", kept.id)
        case _:
            assert_never(relief)


def for_condition(kept: Kept, character: Character, condition: Condition) -> list[Button]:
    ids = (character.id, condition.revision)
    return [_for_relief(kept, ids, relief) for relief in legal.reliefs(kept.table, character)]


def for_conditions(kept: Kept, characters: Iterable[Character], since: int = 0) -> list[Button]:
    """For each condition changed `since` an action. They say which, unless only one is new."""
    hurt = [(who, each) for who in characters for each in who.conditions if each.revision >= since]
    several = len({who.id for who, _ in hurt}) > 1
    if since and len(hurt) == 1:
        return for_condition(kept, *hurt[0])
    return [
        named(f"{clip(who.name, 12)}'s " * several + clip(each.name, 12), button)
        for who, each in hurt
        for button in for_condition(kept, who, each)
    ]


def is_spent(kept: Kept, press: Press) -> bool:
    """Whether a posted button can no longer do anything."""
    table = kept.table
    match verb := verbs.read(press):
        case verbs.OnTest():
            test = table.story.test(verb.test, verb.who) if table.story else None
            current = [each.press for each in for_test(kept, test)] if test else []
            return not any(
                each.verb == press.verb and each.ids[:3] == press.ids[:3] for each in current
            )
        case verbs.OnCondition():
            bearers = (c for c in (*table.protagonists, *table.antagonists) if c.id == verb.who)
            return not any(each.revision == verb.revision for c in bearers for each in c.conditions)
        case verbs.InRound() | verbs.MoveOn():
            return table.round(verb.round) is None
        case verbs.RestoreGrit():
            return not table.short_of_grit
        case verbs.Confirm():
            return verb.counter != kept.counter
    return False
