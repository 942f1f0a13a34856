"""/doom: what the narrator's tokens buy."""

from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import doom
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import lookup, omens, spending
from cogs.ui import reply, suggest, verbs
from cogs.ui.announce import narrate, to_post
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import CONDITION, COST, Option

_WHO = Option("Which antagonist", suggest.antagonists)


def _villain(turn: Turn, who: str | None, has: str | None) -> tuple[int | str, Antagonist | None]:
    villain, filed = spending.villain(turn.view, turn.actor.person, who, has)
    return to_post(turn, filed) if filed else villain, filed


class Doom(Cog, commands.GroupCog, group_name="doom", description="Spend Doom"):
    @slash(
        "risk",
        "Narrator: raise a called or open test's Risk",
        who=Option("Whose test (default: the one here)", suggest.at_risk),
    )
    async def risk(
        self,
        interaction: Interaction,
        amount: int = 1,
        who: str | None = None,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            doom.raise_risk(turn, amount, *lookup.which_test(turn.view, turn.actor.person, who))

        await narrate(interaction, move, note)

    @slash(
        "gift",
        "Narrator: use a Dark Gift",
        name=Option("Which Dark Gift", suggest.dark_gifts),
        who=_WHO,
        amount=COST,
    )
    async def gift(
        self,
        interaction: Interaction,
        name: str | None = None,
        who: str | None = None,
        amount: int | None = None,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            villain, filed = _villain(turn, who, name)
            doom.use_gift(turn, villain, spending.gift(filed, name, amount))

        await narrate(interaction, move, note)

    @slash("shuffle", "Narrator: refill your deck")
    async def shuffle(self, interaction: Interaction) -> None:
        await narrate(interaction, doom.shuffle)

    @slash(
        "damage",
        "Narrator: reduce an antagonist's damage",
        who=_WHO,
        name=Option(CONDITION.description, suggest.villain_conditions),
    )
    async def damage(
        self,
        interaction: Interaction,
        who: str | None = None,
        name: str | None = None,
        amount: int = 1,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            spending.require_whose_damage(turn.view, who, name)
            villain, filed = _villain(turn, who, name)
            doom.reduce_damage(turn, villain, spending.condition(filed, name), amount)

        await narrate(interaction, move, note)

    @slash("survival", "Narrator: an antagonist survives by a miracle", who=_WHO)
    async def survival(
        self,
        interaction: Interaction,
        who: str | None = None,
        amount: int = 1,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            doom.survive(turn, _villain(turn, who, None)[0], amount)

        await narrate(interaction, move, note)

    @pressed(verbs.ReduceByDoom)
    async def rally_pressed(self, interaction: Interaction, id: int, revision: int) -> None:
        await narrate(interaction, lambda turn: doom.reduce_damage_at(turn, id, revision))

    @pressed(verbs.Omen)
    async def omen_pressed(self, interaction: Interaction, story: int, fall: int) -> None:
        kept = await self.service.play.look_as_narrator(origin(interaction))
        await reply.tell(interaction, omens.omen(kept.id + story, fall))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Doom(bot))
