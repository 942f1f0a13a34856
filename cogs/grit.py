"""/grit: more cards, or less damage."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import fortune
from bot.rules.turn import Turn
from bot.text import spending
from cogs.ui.announce import act, who
from cogs.ui.context import Interaction
from cogs.ui.declare import Cog, slash
from cogs.ui.options import CONDITION


class Grit(Cog, commands.GroupCog, group_name="grit", description="Spend Grit"):
    @slash("card", "Draw one more card for your open hand")
    async def card(self, interaction: Interaction, amount: int = 1, as_: str | None = None) -> None:
        await act(interaction, lambda turn: fortune.grit_card(turn, who(turn, as_), amount))

    @slash("damage", "Avoid damage", name=CONDITION)
    async def damage(
        self,
        interaction: Interaction,
        name: str | None = None,
        amount: int = 1,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            hurt = turn.act_for(who(turn, as_))
            fortune.grit_damage(turn, hurt.id, spending.condition(hurt, name), amount)

        await act(interaction, move)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Grit(bot))
