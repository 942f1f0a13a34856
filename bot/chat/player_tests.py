"""A player's own test, in a round or outside one: whom a press is for, the form, and the move."""

from collections.abc import Mapping, Sequence
from typing import Any

import discord

from bot.chat import forms
from bot.chat.context import Context
from bot.chat.questions import Question
from bot.parse import own_tests, test_options
from bot.render import hand_offs, hands, verbs
from bot.render.markup import clip
from bot.rules.errors import Choice, NotCalledError, OpenQualityError, RuleError
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.moves import cast, rounds, testing
from bot.rules.scenes import LastAction
from bot.rules.sheets import Sheet
from bot.rules.turn import Move, Turn
from bot.rules.views import View

_FOR = "for"  # an answer: the protagonist that a press is for
_AT_ONCE = "Playing at once gives up the chance to spend on this hand after you see it."


def for_whom(
    ctx: Context, view: View, own: Sequence[int], others: Sequence[int], takes_part: bool
) -> int:
    """Return the only protagonist that a press can be for, or ask which.

    A narrator who `takes_part` with a protagonist of their own is asked before they stand in, so
    that a double tap takes nobody else's turn.
    """
    able = own or others
    if _FOR in ctx.answers:
        return view.require_control(ctx.person, ctx.answers[_FOR]).id
    if not able[1:] and (own or not takes_part):
        return able[0]
    question = "For whom?" if able[1:] else "Your own part is done. Stand in for another?"
    raise RuleError(question).offering(
        *(Choice(clip(view.protagonist(id).name, 38), answers={_FOR: id}) for id in able)
    )


async def for_whom_in_call(ctx: Context, call: int) -> int:
    """Return the one whom a call waits for that a press is for."""
    view = await ctx.view()
    made = view.call(call)
    own, others = ([test.who for test in each] for each in view.calls_open_to(ctx.person, call))
    if not own and not others:
        lead = "This call is not waiting for you, so nothing changed."
        raise Question([f"{lead} {hand_offs.left_to_draw(view, call)}"])
    played = [protagonist.id for protagonist in view.own]
    takes_part = made is not None and any(test.who in played for test in made.tests)
    return for_whom(ctx, view, own, others, takes_part)


def play_field(place: int, last_action: LastAction | None) -> discord.ui.Item[Any]:
    return forms.radio(
        place, "Look first, or play at once?", _AT_ONCE, own_tests.plays(last_action)
    )


async def show_act_form(ctx: Context, protagonist_id: int, round: int = 0) -> None:
    """With a `round`, the form is for that round's action, and can be used once."""
    view = await ctx.view(public=True)  # so a narrator who stands in sees the player's choices

    if round:
        rounds.to_act(view, round, protagonist_id)  # refuses if they have acted
    sheet, here = view.protagonist(protagonist_id).sheet, view.round_here
    last_action = own_tests.last_choices(view, protagonist_id, here)
    fields = [
        forms.menu(0, "Skill", own_tests.skills(view, sheet, last_action)),
        forms.menu(1, "Opponent", own_tests.opponents(view, here, last_action)),
        play_field(2, last_action),
        forms.note_field(3),
    ]
    if any(skill.suit is None for skill in sheet.skills):
        last = own_tests.qualities_to_remember(view, sheet, last_action)
        fields.append(forms.menu(4, "Quality, for a skill with no usual one", last, required=False))
    press = (
        verbs.SubmitAction(round, protagonist_id) if round else verbs.SubmitTest(protagonist_id)
    ).press(view.id)
    await ctx.show_form(f"{sheet.name} acts", press, *fields)


def waiting_call(view: View, call: int, protagonist_id: int) -> tuple[Test, Sheet]:
    """Return a call that this person may answer, and the sheet that its form is filled from."""
    sheet, test = (
        view.require_control(view.person, protagonist_id).sheet,
        view.running_story().test(call, protagonist_id),
    )
    if test is None or test.stage is not Stage.CALLED:
        raise NotCalledError(call, protagonist_id)
    return test, own_tests.with_called_skill(sheet, test.ask)


async def show_answer_form(ctx: Context, call: int, protagonist_id: int) -> None:
    view = await ctx.view()
    test, sheet = waiting_call(view, call, protagonist_id)
    as_called = LastAction(Ask(test.ask.suit, test.ask.skill), None)
    qualities = own_tests.Menu(own_tests.qualities(view, sheet), "")
    verb = "defends" if view.is_defence(test) else "answers"
    await ctx.show_form(
        f"{sheet.name} {verb}: {hands.gist(view.settings, test.ask)}",
        verbs.SubmitOwnAnswer(call, protagonist_id).press(view.id),
        forms.menu(0, "Skill", own_tests.skills(view, sheet, as_called)),
        forms.menu(1, "Quality, if not the skill's usual one", qualities, required=False),
        play_field(2, None),
        forms.note_field(3),
    )


async def draw_or_show_form(ctx: Context, move: Move) -> None:
    """Make a move that draws for a call, or open the form if the call leaves the Quality open."""
    try:
        await ctx.act(move)
    except OpenQualityError as error:
        await show_answer_form(ctx, error.call, error.who)


def make_test(
    turn: Turn,
    view: View,
    protagonist_id: int,
    read: own_tests.Reader,
    decided: Play | None,
    answers: Mapping[str, int],
) -> None:
    """Draw the test, as the answer to a waiting call if it is one.

    `view` is the turn's view, which the caller has made already to `read` against.
    """
    call, ask = own_tests.match_test_to_call(
        view, protagonist_id, read, answers.get(own_tests.CALL)
    )
    if call:
        testing.draw(turn, protagonist_id, call, decided, using=ask)
    else:
        testing.test(turn, protagonist_id, ask, decided)
    if answers.get(test_options.REMEMBER):
        cast.remember_quality(turn, protagonist_id, ask)


async def submit_act_form(
    ctx: Context, protagonist_id: int, round: int, answers: Mapping[str, int]
) -> None:
    skill, against, play, note, quality = ctx.form_fields
    answers = {**answers, test_options.REMEMBER: own_tests.is_to_remember(quality)}

    def move(turn: Turn) -> None:
        view = turn.view

        def read(sheet: Sheet, _: Ask | None) -> Ask:
            return own_tests.ask(view, sheet, skill, against, quality)

        view.in_play(ctx.person, protagonist_id)
        if round:
            rounds.to_act(view, round, protagonist_id)  # refuses if they have acted
        make_test(turn, view, protagonist_id, read, own_tests.decided(play), answers)

    await ctx.act(move, note)
