"""/story: beginning and ending."""

import discord
from discord.ext import commands

from bot.client import Bot
from bot.rules.moves import running
from bot.service.origin import MovedOnError
from bot.text import hands, log, markup
from cogs.ui import offers, reply
from cogs.ui.announce import announce
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.reply import Reply


def _reminder_warning(interaction: Interaction) -> list[str]:
    may, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    if may.view_channel and (may.send_messages_in_threads if in_thread else may.send_messages):
        return []
    needed = "Send Messages in Threads" if in_thread else "Send Messages"
    return [f"⚠ I cannot post reminders here until I have View Channel and {needed}."]


class Story(Cog, commands.GroupCog, group_name="story", description="Begin and end stories"):
    @slash(
        "start",
        "Begin a story. At a new table you become the narrator",
        title="What it is called",
        separate="Give this thread a table of its own",
    )
    async def start(
        self, interaction: Interaction, title: str = "", separate: bool = False
    ) -> None:
        done = await self.service.play.begin(
            origin(interaction), lambda turn: running.start_story(turn, title), separate=separate
        )
        await announce(interaction, done, _reminder_warning(interaction))

    @slash("end", "Narrator: end the story, with a recap")
    async def end(self, interaction: Interaction) -> None:
        await self._ask(interaction)

    async def _ask(self, interaction: Interaction, *lead: str) -> None:
        kept = await self.service.play.look_as_narrator(origin(interaction))
        story = kept.table.running_story()
        title = markup.escape(story.title) or "this story"
        lines = [*lead, f"End **{title}**? Sheets are kept."]
        for heading, awaited in (("These will be dropped:", True), ("These will stand:", False)):
            if live := [test for test in story.tests if test.live and test.awaited == awaited]:
                lines += [heading, *(f"• {hands.awaiting(kept.table, test)}" for test in live)]
        confirm = offers.confirming("End the story", "end", kept)
        await reply.send(interaction, Reply(lines, [confirm]))

    @pressed("end")
    async def confirmed(self, interaction: Interaction, counter: int) -> None:
        # The recap is read first, so that nothing can fail between the commit and its reply.
        kept = await self.service.play.look(origin(interaction))
        recap = log.recap(
            kept.table, await self.service.records.since(kept, kept.table.running_story().id)
        )
        try:
            done = await self.service.play.act(
                origin(interaction), running.end_story, counter=counter
            )
        except MovedOnError:
            await self._ask(interaction, "Someone has acted since I asked.")
        else:
            await announce(interaction, done, recap)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Story(bot))
