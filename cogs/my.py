"""/my: what is personal, across tables."""

from discord import ButtonStyle
from discord.ext import commands

from bot.client import Bot
from bot.text import markup
from cogs.ui import glance, reply, slow, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash


class My(Cog, commands.GroupCog, group_name="my", description="Your turns, absence and data"):
    async def _turns(self, interaction: Interaction, *lead: str) -> reply.Reply:
        here = origin(interaction)
        return glance.turns(await self.service.desks.of(here), here.person, here.channel, *lead)

    @slash("turns", "See what waits for you on this server, and what you missed")
    async def turns(self, interaction: Interaction) -> None:
        await reply.send(interaction, await self._turns(interaction))

    @pressed(verbs.Dismiss)
    async def dismiss_pressed(self, interaction: Interaction, call: int) -> None:
        await self.service.desks.dismiss(origin(interaction), call)
        await reply.turn_page(interaction, await self._turns(interaction))

    @slash("away", "Skip party calls and reminders. Use it again when you are back")
    async def away(self, interaction: Interaction) -> None:
        await self._set_away(interaction, None)

    @pressed(verbs.ComeBack)
    async def back_pressed(self, interaction: Interaction) -> None:
        await self._set_away(interaction, False)

    async def _set_away(self, interaction: Interaction, away: bool | None) -> None:
        if await self.service.reminders.set_away(origin(interaction), away):
            told = "You are away: new rounds, party calls and reminders skip you until you act."
            waiting, back = (
                await self._turns(interaction, told),
                verbs.ComeBack().button("I am back"),
            )
            # What already waits for them would hold the others up.
            lines = waiting.lines if waiting.buttons else [told]
            await reply.tell(interaction, lines, back, *waiting.buttons)
        else:
            await reply.send(interaction, await self._turns(interaction, "Welcome back."))

    @slash("forget", "Erase your data from every table")
    async def forget(self, interaction: Interaction) -> None:
        question = (
            "Erase you from **every table on every server** that I keep? Your protagonists leave, "
            "and their sheets, your notes and your id go from the log for good. The others play "
            "on, but cannot undo past this. Messages already posted stay."
        )
        await reply.tell(
            interaction, [question], verbs.Forget().button("Erase my data", 0, ButtonStyle.danger)
        )

    @pressed(verbs.Forget)
    async def forget_pressed(self, interaction: Interaction) -> None:
        here, records, jobs = origin(interaction), self.service.records, self.service.jobs
        if await records.knows(here.person):
            async with slow.queued(interaction, jobs), jobs.turn:
                forgotten = await records.erase(here)
        else:
            forgotten = await records.erase(here)
        lines = [f"You are forgotten, at {markup.count(forgotten.tables, 'table')}."]
        if forgotten.unreadable:
            lines.append(
                f"⚠ I had to skip {markup.count(forgotten.unreadable, 'damaged table')}. "
                "Ask the bot's host to mend or delete what the log names, and then ask me again."
            )
        await reply.tell(interaction, lines)


async def setup(bot: Bot) -> None:
    await bot.add_cog(My(bot))
