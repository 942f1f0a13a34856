"""A player's own test, in a round or outside one: whom a press is for, the form, and the move."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.chat import forms
from bot.chat.context import Context
from bot.parse import own_tests, test_options
from bot.render import hands, verbs
from bot.render.markup import clip
from bot.rules.errors import Choice, NotCalledError, OpenQualityError, RuleError, StaleError
from bot.rules.hands import Ask, Play, Stage, Test
from bot.rules.moves import cast, rounds, testing
from bot.rules.sheets import Sheet
from bot.rules.turn import Move, Turn
from bot.rules.views import View
from bot.store import look_first

_FOR = "for"  # an answer: the protagonist that a press is for
LOOK_FIRST = "look-first"  # as the `play` option


def for_whom(ctx: Context, view: View, able: Sequence[int], refusal: str) -> int:
    """Return which of their own protagonists a public button is for, of those who are `able`."""
    own = [protagonist for protagonist in view.own if protagonist.id in able]
    if _FOR in ctx.answers:
        return view.require_control(ctx.person, ctx.answers[_FOR]).id
    if not own:
        raise StaleError(refusal)
    if own[1:]:
        choices = (Choice(clip(each.name, 38), answers={_FOR: each.id}) for each in own)
        raise RuleError("For whom?").offering(*choices)
    return own[0].id


async def for_whom_in_call(ctx: Context, verb: verbs.OnCall) -> int:
    if verb.who:
        return verb.who
    view = await ctx.view()
    out = [test.who for test in view.still_out(verb.call)]
    return for_whom(ctx, view, out, "That call is not waiting for you.")


async def decided(ctx: Context, typed: str | None = None) -> Play | None:
    """Return how a hand is played at once, or None to look first: as typed, or by their switch."""
    if typed:
        return None if typed == LOOK_FIRST else Play(typed)
    return None if await ctx.store.read(look_first.is_on, ctx.origin) else Play.KEEP_FORTUNE


async def show_act_form(ctx: Context, protagonist_id: int, round: int = 0) -> None:
    """With a `round`, the form is for that round's action, and can be used once."""
    view = await ctx.view(public=True)  # so a narrator who stands in sees the player's choices
    view.running_story()
    revision = rounds.to_act(view, round, protagonist_id).revision if round else _round_id(view)
    sheet, here = view.protagonist(protagonist_id).sheet, view.round_here
    last = own_tests.last_choices(view, protagonist_id, here)
    await ctx.show_form(
        f"{sheet.name} acts",
        verbs.SubmitAction(round, protagonist_id, revision).press(view.id),
        forms.menu(0, "Skill", own_tests.skills(view, sheet, last)),
        forms.menu(1, "Opponent", own_tests.opponents(view, protagonist_id, last)),
        forms.menu(2, "Cards more or fewer", own_tests.EXTRAS),
        forms.note_field(3),
    )


def _round_id(view: View) -> int:
    return view.round_here.id if view.round_here else 0


def waiting_call(view: View, call: int, protagonist_id: int) -> tuple[Test, Sheet]:
    """Return a call that this person may answer, and the sheet that its form is filled from."""
    sheet, test = (
        view.require_control(view.person, protagonist_id).sheet,
        view.running_story().test(call, protagonist_id),
    )
    if test is None or test.stage is not Stage.CALLED:
        raise NotCalledError
    return test, own_tests.with_called_skill(sheet, test.ask)


async def show_answer_form(ctx: Context, call: int, protagonist_id: int) -> None:
    view = await ctx.view()
    test, sheet = waiting_call(view, call, protagonist_id)
    qualities = own_tests.Menu(own_tests.qualities(view, sheet), "")
    verb = "defends" if view.is_defence(test) else "answers"
    await ctx.show_form(
        f"{sheet.name} {verb}: {hands.gist(view.settings, test.ask)}",
        verbs.SubmitOwnAnswer(call, protagonist_id).press(view.id),
        forms.menu(0, "Skill", own_tests.skills(view, sheet, test.ask)),
        forms.menu(1, "Quality, if not the skill's usual one", qualities, required=False),
        forms.note_field(2),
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


async def submit_act_form(ctx: Context, verb: verbs.SubmitAction) -> None:
    skill, against, extra, note, _ = ctx.form_fields
    answers = {**ctx.answers, **(own_tests.SEPARATE if verb.round else {})}
    play = await decided(ctx)

    def move(turn: Turn) -> None:
        view = turn.view

        def read(sheet: Sheet, _: Ask | None) -> Ask:
            ask = own_tests.ask(view, sheet, skill, against, own_tests.quality_chosen(answers))
            return replace(ask, extra=own_tests.extra(extra))

        view.in_play(ctx.person, verb.who)
        if verb.round:
            rounds.to_act(view, verb.round, verb.who, verb.revision)
        elif _round_id(view) not in (0, verb.revision):
            raise RuleError(
                "A round has begun since this form opened, and this test would be your action in "
                "it. Nothing changed, so check it and submit it again."
            )
        make_test(turn, view, verb.who, read, play, answers)

    await ctx.act(move, note)
