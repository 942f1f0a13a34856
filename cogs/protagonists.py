"""Protagonists: /join, /leave and /condition."""

from bot.client import Bot
from bot.parse import cards_and_numbers, characters, spend_options
from bot.rules import limits
from bot.rules.moves import cast, conditions
from bot.rules.turn import Turn
from cogs.ui import attendance, new_sheets, suggest, targets
from cogs.ui.announce import act, announce
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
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
            await new_sheets.bring_protagonist(interaction, name)
            return
        c, d, h, s = (cards_and_numbers.rating(each) if each else None for each in typed)
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.join(turn, name, (c, d, h, s))
        )
        await new_sheets.announce_joined(interaction, done)

    @handles(verbs.Bring)
    async def press_bring(self, interaction: Interaction, verb: verbs.Bring) -> None:
        await new_sheets.bring_chosen(interaction, verb)

    @slash("leave", "Take a protagonist out of play. The sheet is kept")
    async def leave(self, interaction: Interaction, as_: str | None = None) -> None:
        done = await self.service.play.act(
            origin(interaction), lambda turn: cast.leave(turn, targets.protagonist(turn, as_))
        )
        undo = verbs.Undo(done.kept.counter).confirm("Undo", done.kept.id)
        await announce(interaction, done, offered=[undo])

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
        outside = (await attendance.take(interaction)).outside

        def move(turn: Turn) -> None:
            bearers = characters.characters_to_post(turn.view, turn.actor, who, outside)
            amount = spend_options.level_or_add(name, level, add)
            change = conditions.worsen if level is None else conditions.inflict
            for each in bearers:
                meant = spend_options.condition_to_set(each, name, lessening=amount <= 0)
                change(turn, each.id, meant, amount)

        await act(interaction, move)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Protagonists(bot))
