"""/sheet, and saving the form that antagonists share."""

from discord.ext import commands

from bot.client import Bot
from bot.parse import characters
from bot.parse.sheet import form
from bot.rules.moves import cast
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import sheets
from cogs.ui import reply, suggest
from cogs.ui.announce import share
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.forms import modal
from cogs.ui.forms.sheet import SHOWN, draft_in, save_sheet, show_sheet
from cogs.ui.options import Option
from cogs.ui.state import state_of


class Sheets(Cog, commands.GroupCog, group_name="sheet", description="Protagonists' sheets"):
    @slash("show", "Look at a sheet", who=Option("Whose (default: yours)", suggest.sheets))
    async def show(self, interaction: Interaction, who: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        character = characters.character(table, here.person, who)
        offered = [verbs.ShareSheet(character.id).button("Share", kept.id)]
        if isinstance(character, Antagonist):
            table.require_narrator(here.person)
            offered = []
        await reply.tell(interaction, sheets.sheet(table.settings, character), *offered)

    @handles(verbs.ShareSheet)
    async def share_sheet(self, interaction: Interaction, verb: verbs.ShareSheet) -> None:
        table = (await self.service.play.look(origin(interaction))).view()
        lines = sheets.sheet(table.settings, table.protagonist(verb.who))
        await share(interaction, reply.Reply(lines))

    @slash("edit", "Edit name, Qualities, skills, Gifts and Grit")
    async def edit(self, interaction: Interaction, as_: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        id = characters.protagonist(table, here.person, as_).id
        await show_sheet(interaction, kept, table.editable(here.person, id))

    @handles(verbs.Redraft)
    async def press_redraft(self, interaction: Interaction, verb: verbs.Redraft) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        character = kept.view(here.person).editable(here.person, verb.character)
        await show_sheet(interaction, kept, character, draft_in(interaction.message), verb.marks)

    @handles(verbs.SaveSheet)
    async def submit_sheet(self, interaction: Interaction, verb: verbs.SaveSheet) -> None:
        typed, shown = modal.typed(interaction), state_of(interaction).answers.get(SHOWN)

        def move(turn: Turn) -> None:
            sheet = turn.table.editable(turn.actor.person, verb.character).sheet
            reading = form.read(turn.table.settings, sheet, typed, verb.marks)
            cast.edit(turn, verb.character, reading.sheet)
            form.require_confirmed(reading, shown)  # last, so as to show only what the rules allow

        await save_sheet(interaction, move, verb.character, verb.hostile, verb.marks)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Sheets(bot))
