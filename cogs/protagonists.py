"""Protagonists: /join, /leave and /condition."""

from bot.client import Bot
from bot.rules import limits
from bot.rules.moves import cast, conditions
from bot.rules.turn import Turn
from bot.text import lookup, reading, spending
from cogs.ui import arrivals, offers, reply, suggest, verbs
from cogs.ui.announce import act, announce, to_post, who
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import LIST, Option

_RATINGS = {
    suit: Option(f"Your rating in {suit}: 2 to 14, or J, Q, K, A", suggest.ratings)
    for suit in ("clubs", "diamonds", "hearts", "spades")
}


class Protagonists(Cog):
    @slash(
        "join",
        "Seat a protagonist. A name alone brings back a sheet of yours from this server",
        name=Option("Your protagonist's name", suggest.left_behind, length=limits.NAME),
        **_RATINGS,
    )
    async def join(
        self,
        interaction: Interaction,
        name: str,
        clubs: str | None = None,
        diamonds: str | None = None,
        hearts: str | None = None,
        spades: str | None = None,
    ) -> None:
        typed = (clubs, diamonds, hearts, spades)
        if not any(typed):
            await arrivals.by_name(interaction, name, hostile=False)
            return
        c, d, h, s = (reading.rating(each) if each else None for each in typed)
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.join(turn, name, (c, d, h, s))
        )
        await arrivals.joined(interaction, done)

    @pressed(verbs.Bring)
    async def bring_pressed(self, interaction: Interaction, source: int, id: int) -> None:
        await arrivals.chosen(interaction, source, id)

    @slash("leave", "Take a protagonist out of play. The sheet is kept")
    async def leave(self, interaction: Interaction, as_: str | None = None) -> None:
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.leave(turn, who(turn, as_))
        )
        await announce(
            interaction, done, (), [offers.confirming("Undo", verbs.Undo.word, done.kept)]
        )

    @slash(
        "condition",
        "Set or change a condition on protagonists or antagonists",
        who=Option("Who has it: one name, or several", suggest.several_sides, length=LIST),
        name=Option("What it is", suggest.conditions),
        level=Option("How bad it is; 0 removes it", span=limits.CONDITION),
        add=Option("Levels more, or with a minus, fewer", span=limits.CHANGE),
    )
    async def condition(
        self,
        interaction: Interaction,
        who: str,
        name: str,
        level: int | None = None,
        add: int | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            bearers = lookup.characters_to_post(turn.view, turn.actor.person, who)
            amount = spending.level_or_add(name, level, add)
            change = conditions.worsen if level is None else conditions.inflict
            for each in bearers:
                meant = spending.condition_to_set(each, name, lessening=amount <= 0)
                change(turn, to_post(turn, each), meant, amount)

        await act(interaction, move)

    @pressed(verbs.Wounds)
    async def wounds_pressed(self, interaction: Interaction) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        stood_for = table.seated if here.person in table.narrators else []
        found = offers.for_conditions(kept, table.played_by(here.person) or stood_for)
        told = "Take off one level:" if found else "You have no condition to reduce."
        await reply.tell(interaction, [told], *found)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Protagonists(bot))
