"""The form that answers a call with a skill or a Quality of the player's own choosing."""

from bot.parse import act_form, own_answers
from bot.rules.errors import NotCalledError, OpenQualityError
from bot.rules.hands import Ask, Stage, Test
from bot.rules.scenes import Habit
from bot.rules.sheets import Sheet
from bot.rules.turn import Move
from bot.rules.views import View
from bot.text import hands
from cogs.ui.buttons import verbs
from cogs.ui.context import Context
from cogs.ui.forms import modal
from cogs.ui.forms.act import play_field


def waiting_call(view: View, call: int, who: int) -> tuple[Test, Sheet]:
    """Return a call that this person may answer, and the sheet that its form is filled from."""
    sheet, test = view.require_control(view.person, who).sheet, view.running_story().test(call, who)
    if test is None or test.stage is not Stage.CALLED:
        raise NotCalledError(call, who)
    return test, own_answers.with_called_skill(sheet, test.ask)


async def show_answer_form(ctx: Context, call: int, who: int) -> None:
    view = await ctx.view()
    test, sheet = waiting_call(view, call, who)
    as_called = Habit(Ask(test.ask.suit, test.ask.skill), None)
    qualities = act_form.Menu(act_form.qualities(view, sheet), "")
    verb = "defends" if view.is_defence(test) else "answers"
    await ctx.show_form(
        f"{sheet.name} {verb}: {hands.gist(view.settings, test.ask)}",
        verbs.OwnAnswer(call, who).press(view.id),
        modal.menu(0, "Skill", act_form.skills(view, sheet, as_called)),
        modal.menu(1, "Quality, if not the skill's usual one", qualities, required=False),
        play_field(2, None),
        modal.note_field(3),
    )


async def draw_or_show_form(ctx: Context, move: Move) -> None:
    """Make a move that draws for a call, or open the form if the call leaves the Quality open."""
    try:
        await ctx.act(move)
    except OpenQualityError as error:
        await show_answer_form(ctx, error.call, error.who)
