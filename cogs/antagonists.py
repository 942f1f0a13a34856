"""/antagonist: the narrator's private preparation, and bringing it on stage."""

from discord.ext import commands

from bot.client import Bot
from bot.parse import characters, entrances
from bot.rules import limits
from bot.rules.moves import cast, disguises, stage
from bot.rules.turn import Turn
from bot.service.views import table_view
from bot.text import sheets
from cogs.ui import new_sheets, reply, suggest
from cogs.ui.announce import announce, narrate, narrator_only
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.forms.sheet import show_sheet
from cogs.ui.options import LIST, Option
from cogs.ui.present.disguises import antagonist_list, to_be_unmasked, who_is_who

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
            await new_sheets.bring_antagonist(interaction, name)
            return
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.add_antagonist(turn, name, rank)
        )
        await new_sheets.announce_filed(interaction, done)

    @slash(
        "enter",
        "Narrator: bring an antagonist on stage, with no test",
        name=_NAME,
        count=Option("Bring on this many numbered copies", span=limits.COUNT),
        as_=Option("A name to wear: players see only this one", length=limits.NAME),
    )
    async def enter(
        self, interaction: Interaction, name: str, count: int | None = None, as_: str | None = None
    ) -> None:
        here, entered = origin(interaction), list[int]()

        def move(turn: Turn) -> None:
            id, worn = entrances.to_enter(turn.view, turn.actor.person, name, as_, count)
            entered.extend(stage.enter_as(turn, id, worn, count))

        done = await self.service.play.act(here, narrator_only(move))
        aside = who_is_who(table_view(done.kept, here.person), entered)
        await announce(interaction, done, aside=aside)

    @handles(verbs.Unmask)
    async def press_unmask(self, interaction: Interaction, verb: verbs.Unmask) -> None:
        def move(turn: Turn) -> None:
            for each in to_be_unmasked(turn.view, verb):
                foe = turn.filed(disguises.unmask(turn, each.id))
                if verb.enters and not foe.on_stage(turn.actor.room):
                    stage.enter_as(turn, foe.id, foe.seen_as(turn.actor.room))

        await narrate(interaction, move)

    @slash(
        "exit",
        "Narrator: take antagonists off the stage. Their sheets are kept",
        name=Option("Names, or everyone", suggest.staged, length=LIST),
    )
    async def exit(self, interaction: Interaction, name: str) -> None:
        await narrate(
            interaction,
            lambda turn: stage.exit(turn, entrances.to_exit(turn.view, name, turn.actor)),
        )

    @slash("edit", "Narrator: edit rank, Qualities, skills and Dark Gifts", name=_NAME)
    async def edit(self, interaction: Interaction, name: str) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        found = characters.antagonist(kept.view(here.person), here.person, name)
        await show_sheet(interaction, kept, found)

    @handles(verbs.EditSheet)
    async def press_edit(self, interaction: Interaction, verb: verbs.EditSheet) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        character = kept.view(here.person).editable(here.person, verb.character)
        await show_sheet(interaction, kept, character)

    @slash("remove", "Narrator: take an antagonist off the file", name=_NAME)
    async def remove(self, interaction: Interaction, name: str) -> None:
        warning = []

        def move(turn: Turn) -> None:
            id = characters.antagonist_to_remove(turn.view, turn.actor.person, name).id
            if turn.filed(id).seen:  # in any room
                warning.append("-# Players had met it, and will find it gone from `/status`.")
            true_name = turn.filed(id).name
            cast.remove_antagonist(turn, id)
            warning.extend(sheets.still_worn(turn.view, true_name))

        done = await self.service.play.act(origin(interaction), narrator_only(move))
        await announce(interaction, done, warning, in_private=True)

    @slash("list", "Narrator: see your antagonists, in private")
    async def list_(self, interaction: Interaction) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        await reply.send(interaction, antagonist_list(table_view(kept, here.person)))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Antagonists(bot))
