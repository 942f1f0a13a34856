"""/grit: more cards, or less damage."""

from discord.ext import commands

from bot.client import Bot
from bot.parse import spend_options
from bot.rules.moves import fortune
from bot.rules.turn import Turn
from cogs.ui import targets
from cogs.ui.announce import act
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import CONDITION


class Grit(Cog, commands.GroupCog, group_name="grit", description="Spend Grit"):
    @slash("card", "Draw one more card for your open hand")
    async def card(self, interaction: Interaction, amount: int = 1, as_: str | None = None) -> None:
        await act(
            interaction,
            lambda turn: fortune.grit_card(turn, targets.hand_holder(turn, as_), amount),
        )

    @slash("damage", "Avoid damage", name=CONDITION)
    async def damage(
        self,
        interaction: Interaction,
        name: str | None = None,
        amount: int = 1,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            hurt = turn.act_for(spend_options.damage_taker(turn.view, turn.actor.person, as_, name))
            fortune.grit_damage(turn, hurt.id, spend_options.condition(hurt, name), amount)

        await act(interaction, move)

    @handles(verbs.ReduceByGrit)
    async def press_reduce(self, interaction: Interaction, verb: verbs.ReduceByGrit) -> None:
        await act(interaction, lambda turn: fortune.grit_damage_at(turn, verb.who, verb.revision))

    @handles(verbs.RestoreGrit)
    async def press_restore(self, interaction: Interaction, verb: verbs.RestoreGrit) -> None:
        await act(interaction, lambda turn: fortune.restore_grit(turn, verb.story))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Grit(bot))
