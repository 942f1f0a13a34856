"""/sheet, and saving the form that antagonists share."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import cast
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import forms, lookup, sheets
from cogs.ui import forms as modal
from cogs.ui import reply, suggest, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option


class Sheets(Cog, commands.GroupCog, group_name="sheet", description="Protagonists' sheets"):
    @slash("show", "Look at a sheet", who=Option("Whose (default: yours)", suggest.sheets))
    async def show(self, interaction: Interaction, who: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        character = lookup.character(table, here.person, who)
        offered = [verbs.ShareSheet(character.id).button("Share", kept.id)]
        if isinstance(character, Antagonist):
            table.require_narrator(here.person)
            offered = []
        await reply.tell(interaction, sheets.sheet(table.settings, character), *offered)

    @pressed(verbs.ShareSheet)
    async def shared(self, interaction: Interaction, who: int) -> None:
        table = (await self.service.play.look(origin(interaction))).view()
        lines = sheets.sheet(table.settings, table.protagonist(who))
        await reply.send(interaction, reply.Reply(lines, public=True))

    @slash("edit", "Edit name, Qualities, skills, Gifts and Grit")
    async def edit(self, interaction: Interaction, as_: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        id = lookup.protagonist(kept.view(here.person), here.person, as_).id
        await modal.show_sheet(interaction, kept, kept.table.editable(here.person, id))

    @pressed(verbs.Redraft)
    async def redraft(self, interaction: Interaction, id: int, *marks: int) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        draft = modal.draft_in(interaction.message)
        await modal.show_sheet(
            interaction, kept, kept.table.editable(here.person, id), draft, marks
        )

    @pressed(verbs.SaveSheet)
    async def save(self, interaction: Interaction, id: int, hostile: int, *marks: int) -> None:
        typed = modal.typed(interaction)

        def move(turn: Turn) -> None:
            sheet = turn.table.editable(turn.actor.person, id).sheet
            cast.edit(turn, id, forms.merge(turn.table.settings, sheet, typed, marks))

        await modal.save_sheet(interaction, move, id, hostile, marks)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Sheets(bot))
