"""/antagonist: the narrator's private preparation."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import cast
from bot.rules.turn import Turn
from bot.text import lookup, sheets
from cogs.ui import forms, reply, suggest
from cogs.ui.announce import announce, narrate
from cogs.ui.buttons import Button, Press
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option

_NAME = Option("Which antagonist", suggest.antagonists)


class Antagonists(
    Cog, commands.GroupCog, group_name="antagonist", description="Prepare antagonists"
):
    @slash(
        "add",
        "Narrator: prepare an antagonist in private",
        name="What it is called",
        rank="1 to 20",
    )
    async def add(self, interaction: Interaction, name: str, rank: int) -> None:
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.add_antagonist(turn, name, rank)
        )
        fill = Button(
            "Add Qualities, skills and Dark Gifts", Press("edit", done.kept.id, (done.entry.id,))
        )
        await announce(
            interaction, done, ["-# Players learn its name when you first use it."], [fill]
        )

    @slash("edit", "Narrator: edit rank, Qualities, skills and Dark Gifts", name=_NAME)
    async def edit(self, interaction: Interaction, name: str) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        await forms.show_sheet(interaction, kept, lookup.antagonist(kept.table, here.person, name))

    @pressed("edit")
    async def edit_pressed(self, interaction: Interaction, id: int) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        await forms.show_sheet(interaction, kept, kept.table.editable(here.person, id))

    @slash("remove", "Narrator: take an antagonist off the file", name=_NAME)
    async def remove(self, interaction: Interaction, name: str) -> None:
        def move(turn: Turn) -> None:
            cast.remove_antagonist(turn, lookup.antagonist(turn.table, turn.actor.person, name).id)

        await narrate(interaction, move)

    @slash("list", "Narrator: see your antagonists, in private")
    async def list_(self, interaction: Interaction) -> None:
        kept = await self.service.play.look_as_narrator(origin(interaction))
        await reply.tell(interaction, sheets.antagonists(kept.table))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Antagonists(bot))
