"""Tell whether a test that a player made for themselves is their answer to a waiting call."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from bot.parse import matching
from bot.rules import legal
from bot.rules.errors import Mend, NotCalledError, RuleError
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.names import fold
from bot.rules.sheets import Sheet, Skill
from bot.rules.views import View
from bot.text import hands, markup

CALL = "call"  # the answer to "Is this the answer?": a call's id, or 0 for a separate test
SEPARATE = {CALL: 0}
# Parses what was typed against a sheet, perhaps as the answer to what a call asks.
Reader = Callable[[Sheet, Ask | None], Ask]


def meant(view: View, who: int, read: Reader, said: int | None) -> tuple[int, Ask]:
    """Return the id of the call that is answered, or 0 for none, and what is to be tested.

    `said` is the player's answer, if they have been asked.
    """
    sheet = view.protagonist(who).sheet
    calls = list(filter(view.viewer.reaches, view.running_story().tests_of(who, Stage.CALLED)))
    if said == 0 or not (calls or said):
        return 0, read(sheet, None)
    round = view.round_here
    # With a turn still to take, a test that might be either is the turn.
    exactly = round is not None and who in legal.to_act(round)
    tried = ((call.id, _if_it_agrees(call.ask, sheet, read, exactly=exactly)) for call in calls)
    agreeing = {id: ask for id, ask in tried if ask}
    if said:
        if said not in [call.id for call in calls]:
            raise NotCalledError(said, who)
        return said, agreeing.get(said) or read(sheet, None)
    here = [call for call in calls if call.scene == view.scene]
    if answered := [call for call in here if call.id in agreeing]:
        best = max(answered, key=lambda call: _closeness(agreeing[call.id], call.ask))
        return best.id, agreeing[best.id]
    if agreeing and not round:  # they are in other scenes
        raise _question(view, [call for call in calls if call.id in agreeing])
    ask = read(sheet, None)  # so that what is wrong with the test is asked about first
    if round:  # where another skill, or another opponent, makes it their action
        here = [call for call in here if _is_in_another_quality(ask, call.ask)]
    if here:
        raise _question(view, here)
    return 0, ask


def _closeness(typed: Ask, called: Ask) -> tuple[bool, ...]:
    """Of several calls that a test agrees with, it answers the oldest of the closest."""
    return fold(typed.skill) == fold(called.skill), bool(called.suit), typed.risk == called.risk


def _is_in_another_quality(typed: Ask, called: Ask) -> bool:
    is_its_skill = bool(called.skill) and fold(typed.skill) == fold(called.skill)
    return is_its_skill and _is_met(typed.opponent, called)


def _if_it_agrees(called: Ask, sheet: Sheet, read: Reader, *, exactly: bool) -> Ask | None:
    """Return the Ask that answers a call, if nothing that was typed differs from it.

    Unless it must agree `exactly`, either side may leave the skill unsaid.
    """
    with suppress(RuleError):
        typed = read(with_called_skill(sheet, called), called)
        is_unsaid = (not typed.skill and typed.level is None) or not (called.skill or called.suit)
        is_named = bool(called.skill or called.suit) and fold(typed.skill) == fold(called.skill)
        same_skill = is_named or (is_unsaid and not exactly)
        if same_skill and called.suit in (None, typed.suit) and _is_met(typed.opponent, called):
            return replace(typed, skill=typed.skill or called.skill)
    return None


def with_called_skill(sheet: Sheet, called: Ask) -> Sheet:
    """Return the sheet with a call's skill first, in the call's Quality, even if it lacks it."""
    if not called.skill:
        return sheet
    own = sheet.skill(called.skill) or Skill(called.skill, 0)
    others = (each for each in sheet.skills if each != own)
    return replace(sheet, skills=(replace(own, suit=called.suit or own.suit), *others))


def _is_met(typed: Opponent | None, called: Ask) -> bool:
    """Whether the opponent that was typed, if any, is the call's."""
    opponent = called.opponent
    if typed is None or opponent is None:
        return typed is None
    if typed == Opponent():  # the narrator, who stands behind any
        return True
    if typed.antagonist or opponent.antagonist:
        return typed.antagonist == opponent.antagonist
    return bool(matching.fitting(typed.name, [opponent.name])) and typed.rank == opponent.rank


def _question(view: View, calls: list[Test]) -> RuleError:
    asked = [markup.plain(hands.ask(view.settings, call.ask)) for call in calls]
    labels = [f"Answer: {each}" for each in asked] if calls[1:] else ["Yes, answer the call"]
    return RuleError(
        f"{{}} is called to test {'; and '.join('{}' for _ in calls)}. Is this test the answer?",
        view.protagonist(calls[0].who).name,
        *asked,
    ).offering(
        *(Mend(label, answers={CALL: call.id}) for label, call in zip(labels, calls, strict=True)),
        Mend("No, a separate test", answers=SEPARATE),
    )
