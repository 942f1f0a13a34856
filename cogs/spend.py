"""Spend: a private panel with a priced button for all that someone can buy."""

from bot.client import Bot
from bot.rules.errors import RuleError
from bot.rules.moves import buying
from bot.rules.turn import Turn
from bot.service.views import table_view
from cogs.ui import reply
from cogs.ui.announce import act
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, custom_id, origin
from cogs.ui.declare import Cog, handles
from cogs.ui.present import panels
from cogs.ui.state import state_of


class _OutOfDateError(RuleError):
    """The panel no longer shows what a press would buy, or at what price."""


def _purchase(turn: Turn, verb: verbs.Purchase) -> None:
    for ware, doom in panels.on_sale(turn.view, turn.actor):
        if panels.checksum(ware, doom=doom) != verb.ware:
            continue
        if not ware.price.within(verb.price):
            falls = "⚠ That would now empty the pool, and Doom would fall."
            raise _OutOfDateError(falls if ware.price.falls else "Its price has changed.")
        (buying.with_doom if doom else buying.with_fortune)(turn, ware)
        return
    raise _OutOfDateError("That cannot be bought now.")


class Spend(Cog):
    async def _panel(self, interaction: Interaction, *lead: str) -> reply.Reply:
        here = origin(interaction)
        view = table_view(await self.service.play.look(here), here.person)
        view.table.running_story()
        if here.person not in view.table.narrators and not view.table.played_by(here.person):
            raise RuleError("You have no protagonist here to spend for. `/join` seats one.")
        return panels.spend(view, here.person, here.channel, interaction.id, *lead)

    @handles(verbs.Spend)
    async def press_spend(self, interaction: Interaction, _: verbs.Spend) -> None:
        await reply.send(interaction, await self._panel(interaction))

    @handles(verbs.Purchase)
    async def press_purchase(self, interaction: Interaction, verb: verbs.Purchase) -> None:
        state_of(interaction).retry_of = custom_id(interaction)  # so a double press buys once
        try:
            await act(interaction, lambda turn: _purchase(turn, verb))
        except _OutOfDateError as error:
            panel = await self._panel(interaction, f"{error} Nothing was spent.")
            await reply.send(interaction, panel, in_place=True)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Spend(bot))
