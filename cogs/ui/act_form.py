"""The form for a test: selects filled from the sheet and the stage, set to the last choices."""

import discord

from bot.rules import limits
from bot.rules.moves import rounds
from bot.store.tables import Kept
from bot.text import acting
from cogs.ui import forms, verbs
from cogs.ui.context import Interaction, origin


async def show(interaction: Interaction, kept: Kept, who: int, round: int = 0) -> None:
    """With a `round`, the form is for that round's action, and is good for one."""
    table = kept.view()  # a narrator who acts for someone chooses among what that player knows
    if round:
        rounds.to_act(table, round, who)
    sheet, here = table.protagonist(who).sheet, table.round_at(origin(interaction).channel)
    habit = acting.last_choices(table, who, here)
    fields = [
        forms.menu(0, "Skill", acting.skills(table, sheet, habit)),
        forms.menu(1, "Opponent", acting.opponents(table, here, habit)),
        forms.menu(2, "Look first, or play at once?", acting.plays(habit)),
        forms.field(
            3, "Note", style=discord.TextStyle.long, required=False, max_length=limits.NOTE
        ),
    ]
    if any(skill.suit is None for skill in sheet.skills):
        last = acting.Menu(acting.qualities(table, sheet), habit.ask.suit if habit else "")
        fields.append(forms.menu(4, "Quality, for a skill with no usual one", last, required=False))
    await forms.show(
        interaction, f"{sheet.name} acts", verbs.Acted(round, who).press(kept.id), *fields
    )
