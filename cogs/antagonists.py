"""/antagonist: the narrator's private preparation, and bringing it on stage."""

from discord.ext import commands

from bot.client import Bot
from bot.rules import limits
from bot.rules.moves import cast, stage
from bot.rules.turn import Turn
from bot.text import foes, lookup, sheets
from cogs.ui import arrivals, forms, reply, suggest, verbs
from cogs.ui.announce import announce, narrate, narrated
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import LIST, Option

_NAME = Option("Which antagonist", suggest.antagonists)


class Antagonists(
    Cog, commands.GroupCog, group_name="antagonist", description="Prepare antagonists"
):
    @slash(
        "add",
        "Narrator: prepare an antagonist in private",
        name=Option("What it is called", length=limits.NAME),
        rank=Option(
            "1 to 20. Without one, it is copied from another table of yours", span=limits.RANK
        ),
    )
    async def add(self, interaction: Interaction, name: str, rank: int | None = None) -> None:
        if rank is None:
            await arrivals.by_name(interaction, name, hostile=True)
            return
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.add_antagonist(turn, name, rank)
        )
        await arrivals.filed(interaction, done)

    @slash(
        "enter",
        "Narrator: bring an antagonist on stage, with no test",
        name=_NAME,
        count=Option("Bring on this many numbered copies", span=limits.COUNT),
        as_=Option("The name that players see", length=limits.NAME),
    )
    async def enter(
        self, interaction: Interaction, name: str, count: int | None = None, as_: str | None = None
    ) -> None:
        def move(turn: Turn) -> None:
            id, alias = foes.to_enter(turn.view, turn.actor.person, name, as_, count)
            stage.enter(turn, id, count, alias)

        await narrate(interaction, move)

    @slash(
        "exit",
        "Narrator: take antagonists off the stage. Their sheets are kept",
        name=Option("Names, or everyone", suggest.staged, length=LIST),
    )
    async def exit(self, interaction: Interaction, name: str) -> None:
        await narrate(interaction, lambda turn: stage.exit(turn, foes.to_exit(turn.view, name)))

    @slash("edit", "Narrator: edit rank, Qualities, skills and Dark Gifts", name=_NAME)
    async def edit(self, interaction: Interaction, name: str) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        found = lookup.antagonist(kept.view(here.person), here.person, name)
        await forms.show_sheet(interaction, kept, found)

    @pressed(verbs.EditSheet)
    async def edit_pressed(self, interaction: Interaction, id: int) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        await forms.show_sheet(interaction, kept, kept.view(here.person).editable(here.person, id))

    @slash("remove", "Narrator: take an antagonist off the file", name=_NAME)
    async def remove(self, interaction: Interaction, name: str) -> None:
        def move(turn: Turn) -> None:
            cast.remove_antagonist(
                turn, lookup.antagonist_to_remove(turn.view, turn.actor.person, name).id
            )

        done = await self.service.play.act(origin(interaction), narrated(move))
        met = any(
            each.seen for each in done.before.antagonists if not done.kept.table.antagonist(each.id)
        )
        told = ["-# Players had met it, and will find it gone from `/status`."]
        await announce(interaction, done, told if met else ())

    @slash("list", "Narrator: see your antagonists, in private")
    async def list_(self, interaction: Interaction) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        await reply.tell(interaction, sheets.antagonists(kept.view(here.person)))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Antagonists(bot))
