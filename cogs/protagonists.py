"""Protagonists: /join, /leave and /condition."""

from bot.client import Bot
from bot.rules.moves import cast, conditions
from bot.rules.turn import Turn
from bot.text import lookup, reading
from cogs.ui import suggest
from cogs.ui.announce import act, who
from cogs.ui.context import Interaction
from cogs.ui.declare import Cog, slash
from cogs.ui.options import Option

_RATINGS = {
    suit: Option(f"Your rating in {suit}: 2 to 14, or J, Q, K, A", suggest.ratings)
    for suit in ("clubs", "diamonds", "hearts", "spades")
}


class Protagonists(Cog):
    @slash("join", "Seat a protagonist at this table", name="Your protagonist's name", **_RATINGS)
    async def join(
        self,
        interaction: Interaction,
        name: str,
        clubs: str,
        diamonds: str,
        hearts: str,
        spades: str,
    ) -> None:
        c, d, h, s = map(reading.rating, (clubs, diamonds, hearts, spades))
        await act(interaction, lambda turn: cast.join(turn, name, (c, d, h, s)))

    @slash("leave", "Take a protagonist out of play. The sheet is kept")
    async def leave(self, interaction: Interaction, as_: str | None = None) -> None:
        await act(interaction, lambda turn: cast.leave(turn, who(turn, as_)))

    @slash(
        "condition",
        "Set a condition on a protagonist or an antagonist",
        who=Option("Who has it", suggest.either_side),
        name=Option("What it is", suggest.conditions),
        level="How bad it is; 0 removes it",
    )
    async def condition(self, interaction: Interaction, who: str, name: str, level: int) -> None:
        def move(turn: Turn) -> None:
            conditions.inflict(
                turn, lookup.character(turn.table, turn.actor.person, who).id, name, level
            )

        await act(interaction, move)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Protagonists(bot))
