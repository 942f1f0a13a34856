"""/grit: more cards, or less damage."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import fortune
from bot.rules.turn import Turn
from bot.text import spending
from cogs.ui import verbs
from cogs.ui.announce import act, holder
from cogs.ui.context import Interaction
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import CONDITION


class Grit(Cog, commands.GroupCog, group_name="grit", description="Spend Grit"):
    @slash("card", "Draw one more card for your open hand")
    async def card(self, interaction: Interaction, amount: int = 1, as_: str | None = None) -> None:
        await act(interaction, lambda turn: fortune.grit_card(turn, holder(turn, as_), amount))

    @slash("damage", "Avoid damage", name=CONDITION)
    async def damage(
        self,
        interaction: Interaction,
        name: str | None = None,
        amount: int = 1,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            hurt = turn.act_for(spending.hurt(turn.view, turn.actor.person, as_, name))
            fortune.grit_damage(turn, hurt.id, spending.condition(hurt, name), amount)

        await act(interaction, move)

    @pressed(verbs.ReduceByGrit)
    async def endure_pressed(self, interaction: Interaction, id: int, revision: int) -> None:
        await act(interaction, lambda turn: fortune.grit_damage_at(turn, id, revision))

    @pressed(verbs.RestoreGrit)
    async def rest_pressed(self, interaction: Interaction, story: int) -> None:
        await act(interaction, lambda turn: fortune.restore_grit(turn, story))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Grit(bot))
