"""/fortune: what a protagonist's tokens buy."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.events import Purpose
from bot.rules.moves import fortune, testing
from bot.rules.turn import Turn
from bot.text import spending
from cogs.ui import mending, offers, suggest, verbs
from cogs.ui.announce import act, holder, who
from cogs.ui.context import Interaction
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import CONDITION, COST, Option


class Fortune(Cog, commands.GroupCog, group_name="fortune", description="Spend Fortune"):
    async def _told(
        self,
        interaction: Interaction,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        """A purpose that is only announced and logged. The command's name says which."""
        purpose = Purpose(mending.asked(interaction).command.split()[-1])
        await act(
            interaction,
            lambda turn: fortune.spend(turn, who(turn, as_), purpose, amount, borrow),
            note,
        )

    survival = slash("survival", "Survive by a miracle")(_told)
    time = slash("time", "Make a task take less time")(_told)
    follow_up = slash("follow-up", "Take a follow-up action")(_told)

    @slash("success", "Buy successes for your open hand")
    async def success(
        self, interaction: Interaction, amount: int = 1, borrow: int = 0, as_: str | None = None
    ) -> None:
        await act(interaction, lambda turn: testing.buy(turn, holder(turn, as_), amount, borrow))

    @slash(
        "gift",
        "Use a Cabal Gift",
        name=Option("Which Gift", suggest.gifts),
        amount=COST,
    )
    async def gift(
        self,
        interaction: Interaction,
        name: str | None = None,
        amount: int | None = None,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            user = turn.act_for(spending.gifted(turn.view, turn.actor.person, as_, name))
            fortune.use_gift(turn, user.id, spending.gift(user, name, amount), borrow)

        await act(interaction, move, note)

    @slash("shuffle", "Refill your deck")
    async def shuffle(
        self, interaction: Interaction, borrow: int = 0, as_: str | None = None
    ) -> None:
        await act(interaction, lambda turn: fortune.shuffle(turn, who(turn, as_), borrow))

    @slash("damage", "Reduce incoming damage", name=CONDITION)
    async def damage(
        self,
        interaction: Interaction,
        name: str | None = None,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            hurt = turn.act_for(spending.hurt(turn.view, turn.actor.person, as_, name))
            fortune.reduce_damage(turn, hurt.id, spending.condition(hurt, name), amount, borrow)

        await act(interaction, move, note)

    @pressed(verbs.ReduceByFortune)
    async def mend_pressed(
        self, interaction: Interaction, id: int, revision: int, *price: int
    ) -> None:
        shown = offers.shown_price(*price)
        await act(interaction, lambda turn: fortune.reduce_damage_at(turn, id, revision, shown))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Fortune(bot))
