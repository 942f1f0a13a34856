"""/my: what is personal, across tables."""

from discord import ButtonStyle
from discord.ext import commands

from bot.client import Bot
from bot.text import hands, markup
from cogs.ui import reply
from cogs.ui.buttons import Button, Press
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash


class My(Cog, commands.GroupCog, group_name="my", description="Your turns, absence and data"):
    async def _turns(self, interaction: Interaction) -> list[str]:
        lines = [
            f"• <#{each.wait.channel}> · {hands.awaiting(kept.table, each.test)}"
            f" · [jump](<{each.link}>)"
            for kept, each in await self.service.reminders.turns(origin(interaction))
        ]
        return (
            ["**Waiting for you**", *lines] if lines else ["Nothing on this server waits for you."]
        )

    @slash("turns", "See what waits for you on this server")
    async def turns(self, interaction: Interaction) -> None:
        await reply.tell(interaction, await self._turns(interaction))

    @slash("away", "Skip party calls and reminders. Use it again when you are back")
    async def away(self, interaction: Interaction) -> None:
        await self._set_away(interaction, None)

    @pressed("back")
    async def back_pressed(self, interaction: Interaction) -> None:
        await self._set_away(interaction, False)

    async def _set_away(self, interaction: Interaction, away: bool | None) -> None:
        if await self.service.reminders.set_away(origin(interaction), away):
            told = "You are away: party calls and reminders skip you until you `/my away` again."
            await reply.tell(interaction, [told], Button("I am back", Press("back")))
        else:
            await reply.tell(interaction, ["Welcome back.", *await self._turns(interaction)])

    @slash("forget", "Erase your data from every table")
    async def forget(self, interaction: Interaction) -> None:
        question = (
            "Erase you from **every table on every server** that I keep? Your protagonists leave, "
            "and their sheets, your notes and your id go from the log for good. The others play "
            "on, but cannot undo past this. Messages already posted stay."
        )
        await reply.tell(
            interaction, [question], Button("Erase my data", Press("forget"), ButtonStyle.danger)
        )

    @pressed("forget")
    async def forget_pressed(self, interaction: Interaction) -> None:
        await reply.defer(interaction)
        tables = await self.service.records.forget(origin(interaction))
        await reply.tell(interaction, [f"You are forgotten, at {markup.count(tables, 'table')}."])


async def setup(bot: Bot) -> None:
    await bot.add_cog(My(bot))
