"""/doom: what the narrator's tokens buy."""

from discord.ext import commands

from bot.client import Bot
from bot.parse import characters, spend_options
from bot.rules.moves import doom
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import omens
from cogs.ui import reply, suggest
from cogs.ui.announce import narrate
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import CONDITION, COST, Option

_WHO = Option("Which antagonist", suggest.antagonists)


def _spent_for(turn: Turn, who: str | None, has: str | None) -> tuple[int | str, Antagonist | None]:
    """Return whom Doom is spent for: an id and its antagonist, or just a name if not on file."""
    name, filed = spend_options.doom_user(turn.view, turn.actor.person, who, has)
    return (filed.id, filed) if filed else (name, None)


class Doom(Cog, commands.GroupCog, group_name="doom", description="Spend Doom"):
    @slash(
        "risk",
        "Narrator: raise a called or open test's Risk",
        who=Option("Whose test (default: the one here), or everyone", suggest.at_risk),
    )
    async def risk(
        self,
        interaction: Interaction,
        amount: int = 1,
        who: str | None = None,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            table, actor = turn.view, turn.actor
            if who and (call := characters.whole_call(table, who, actor.scene)):
                doom.raise_risk_of_call(turn, call, amount)
            else:
                doom.raise_risk(turn, amount, *characters.which_test(table, actor.person, who))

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
            user, filed = _spent_for(turn, who, name)
            doom.use_gift(turn, user, spend_options.gift(filed, name, amount))

        await narrate(interaction, move, note)

    @slash("shuffle", "Narrator: refill your deck")
    async def shuffle(self, interaction: Interaction) -> None:
        await narrate(interaction, doom.shuffle)

    @slash(
        "damage",
        "Narrator: reduce an antagonist's damage",
        who=_WHO,
        name=Option(CONDITION.description, suggest.antagonist_conditions),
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
            spend_options.require_whose_damage(turn.view, who, name)
            user, filed = _spent_for(turn, who, name)
            doom.reduce_damage(turn, user, spend_options.condition(filed, name), amount)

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
            doom.survive(turn, _spent_for(turn, who, None)[0], amount)

        await narrate(interaction, move, note)

    @handles(verbs.ReduceByDoom)
    async def press_reduce(self, interaction: Interaction, verb: verbs.ReduceByDoom) -> None:
        await narrate(
            interaction, lambda turn: doom.reduce_damage_at(turn, verb.who, verb.revision)
        )

    @handles(verbs.Omen)
    async def press_omen(self, interaction: Interaction, verb: verbs.Omen) -> None:
        kept = await self.service.play.look_as_narrator(origin(interaction))
        await reply.tell(interaction, omens.omen(kept.id + verb.story, verb.fall))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Doom(bot))
