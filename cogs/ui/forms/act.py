"""The form for a test: menus filled from the sheet and the stage, set to the last choices."""

from typing import Any

import discord

from bot.parse import act_form
from bot.rules.moves import rounds
from bot.rules.scenes import Habit
from cogs.ui.buttons import verbs
from cogs.ui.context import Context
from cogs.ui.forms import modal

_AT_ONCE = "Playing at once gives up the chance to spend on this hand after you see it."


def play_field(place: int, habit: Habit | None) -> discord.ui.Item[Any]:
    return modal.radio(place, "Look first, or play at once?", _AT_ONCE, act_form.plays(habit))


async def show_act_form(ctx: Context, who: int, round: int = 0) -> None:
    """With a `round`, the form is for that round's action, and can be used once."""
    view = await ctx.view(public=True)  # so a narrator who stands in sees the player's choices

    if round:
        rounds.to_act(view, round, who)  # refuses if they have acted
    sheet, here = view.protagonist(who).sheet, view.round_here
    habit = act_form.last_choices(view, who, here)
    fields = [
        modal.menu(0, "Skill", act_form.skills(view, sheet, habit)),
        modal.menu(1, "Opponent", act_form.opponents(view, here, habit)),
        play_field(2, habit),
        modal.note_field(3),
    ]
    if any(skill.suit is None for skill in sheet.skills):
        last = act_form.qualities_to_remember(view, sheet, habit)
        fields.append(modal.menu(4, "Quality, for a skill with no usual one", last, required=False))
    press = (verbs.Acted(round, who) if round else verbs.Tested(who)).press(view.id)
    await ctx.show_form(f"{sheet.name} acts", press, *fields)
