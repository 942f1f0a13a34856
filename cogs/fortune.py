"""/fortune: what a protagonist's tokens buy."""

from discord.ext import commands

from bot.client import Bot
from bot.parse import spend_options
from bot.rules.events import Purpose
from bot.rules.moves import fortune, testing
from bot.rules.turn import Move, Turn
from cogs.ui import suggest, targets
from cogs.ui.announce import act
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import CONDITION, COST, Option


def _spend(purpose: Purpose, amount: int, borrow: int, as_: str | None) -> Move:
    """Return the move that pays for something which the bot only announces and logs."""
    return lambda turn: fortune.spend(turn, targets.protagonist(turn, as_), purpose, amount, borrow)


class Fortune(Cog, commands.GroupCog, group_name="fortune", description="Spend Fortune"):
    @slash("survival", "Survive by a miracle")
    async def survival(
        self,
        interaction: Interaction,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        await act(interaction, _spend(Purpose.SURVIVAL, amount, borrow, as_), note)

    @slash("time", "Make a task take less time")
    async def time(
        self,
        interaction: Interaction,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        await act(interaction, _spend(Purpose.TIME, amount, borrow, as_), note)

    @slash("follow-up", "Take a follow-up action")
    async def follow_up(
        self,
        interaction: Interaction,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        await act(interaction, _spend(Purpose.FOLLOW_UP, amount, borrow, as_), note)

    @slash("success", "Buy successes for your open hand")
    async def success(
        self, interaction: Interaction, amount: int = 1, borrow: int = 0, as_: str | None = None
    ) -> None:
        await act(
            interaction,
            lambda turn: testing.buy(turn, targets.hand_holder(turn, as_), amount, borrow),
        )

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
            user = turn.act_for(spend_options.gift_user(turn.view, turn.actor.person, as_, name))
            fortune.use_gift(turn, user.id, spend_options.gift(user, name, amount), borrow)

        await act(interaction, move, note)

    @slash("shuffle", "Refill your deck")
    async def shuffle(
        self, interaction: Interaction, borrow: int = 0, as_: str | None = None
    ) -> None:
        await act(
            interaction, lambda turn: fortune.shuffle(turn, targets.protagonist(turn, as_), borrow)
        )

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
            hurt = turn.act_for(spend_options.damage_taker(turn.view, turn.actor.person, as_, name))
            fortune.reduce_damage(
                turn, hurt.id, spend_options.condition(hurt, name), amount, borrow
            )

        await act(interaction, move, note)

    @handles(verbs.ReduceByFortune)
    async def press_reduce(self, interaction: Interaction, verb: verbs.ReduceByFortune) -> None:
        await act(
            interaction,
            lambda turn: fortune.reduce_damage_at(turn, verb.who, verb.revision, verb.price),
        )


async def setup(bot: Bot) -> None:
    await bot.add_cog(Fortune(bot))
