"""/sheet, and saving the form that antagonists share."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import cast
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import forms, lookup, sheets
from cogs.ui import buttons, reply, suggest
from cogs.ui import forms as modal
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option


class Sheets(Cog, commands.GroupCog, group_name="sheet", description="Protagonists' sheets"):
    @slash("show", "Look at a sheet", who=Option("Whose (default: yours)", suggest.sheets))
    async def show(self, interaction: Interaction, who: str | None = None) -> None:
        here = origin(interaction)
        table = (await self.service.play.look(here)).table
        character = lookup.character(table, here.person, who)
        secret = isinstance(character, Antagonist)
        if secret:
            table.require_narrator(here.person)
        await reply.tell(
            interaction,
            sheets.sheet(table.settings, character),
            *([] if secret else [buttons.SHARE]),
        )

    @slash("edit", "Edit name, Qualities, skills, Gifts and Grit")
    async def edit(self, interaction: Interaction, as_: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        id = lookup.protagonist(kept.table, here.person, as_).id
        await modal.show_sheet(interaction, kept, kept.table.editable(here.person, id))

    @pressed("redraft")
    async def redraft(self, interaction: Interaction, id: int, *marks: int) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        draft = modal.draft_in(interaction.message)
        await modal.show_sheet(
            interaction, kept, kept.table.editable(here.person, id), draft, marks
        )

    @pressed("save")
    async def save(self, interaction: Interaction, id: int, hostile: int, *marks: int) -> None:
        def move(turn: Turn) -> None:
            sheet = turn.table.editable(turn.actor.person, id).sheet
            cast.edit(
                turn, id, forms.merge(turn.table.settings, sheet, modal.typed(interaction), marks)
            )

        await modal.save_sheet(interaction, move, id, hostile, marks)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Sheets(bot))
