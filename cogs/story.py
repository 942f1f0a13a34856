"""/story: beginning and ending."""

import logging

from discord.ext import commands

from bot.client import Bot
from bot.rules import limits
from bot.rules.moves import running
from bot.service.origin import MovedOnError
from bot.store.files import DamageError
from bot.store.tables import Kept
from bot.text import boards, hands, markup
from cogs.ui import queued, reply
from cogs.ui.announce import announce
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import Option
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)


class Story(Cog, commands.GroupCog, group_name="story", description="Begin and end stories"):
    @slash(
        "start",
        "Begin a story. At a new table you become the narrator",
        title=Option("What it is called", length=limits.TITLE),
        separate="Give this thread a table of its own",
    )
    async def start(
        self, interaction: Interaction, title: str = "", separate: bool = False
    ) -> None:
        await self._start(interaction, title, separate=separate)

    @handles(verbs.StartStory)
    async def press_start(self, interaction: Interaction, _: verbs.StartStory) -> None:
        await self._start(interaction, "", separate=False)

    async def _start(self, interaction: Interaction, title: str, *, separate: bool) -> None:
        done = await self.service.play.begin(
            origin(interaction), lambda turn: running.start_story(turn, title), separate=separate
        )
        rest = verbs.RestoreGrit(done.entry.id).button("Restore everyone's Grit", done.kept.id)
        offered = [rest] if done.kept.view().short_of_grit else []
        await announce(interaction, done, offered=offered, checking=[done.entry.channel])

    @slash("end", "Narrator: end the story, with a recap")
    async def end(self, interaction: Interaction) -> None:
        await self._ask_to_end(interaction)

    async def _ask_to_end(self, interaction: Interaction, *lead: str) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        table = kept.view(here.person)
        story = table.running_story()
        title = markup.escape(story.title) or "this story"
        lines = [*lead, f"End **{title}**? Sheets are kept."]
        for heading, awaited in (("These will be dropped:", True), ("These will stand:", False)):
            if live := [test for test in story.tests if test.live and test.awaited == awaited]:
                lines += [heading, *(f"• {hands.awaiting(table, test)}" for test in live)]
        lines += (f"Round {each.number} in <#{each.scene}> will end." for each in table.rounds)
        lines += (f"These tracks will end: {line}" for line in boards.tracks(table.tracks))
        confirm = verbs.EndStory(kept.counter).confirm("End the story", kept.id)
        await reply.send(interaction, Reply(lines, [confirm]))

    @handles(verbs.EndStory)
    async def press_end(self, interaction: Interaction, verb: verbs.EndStory) -> None:
        # The recap is read first, so that nothing can fail between the commit and its reply.
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        recap = await self._recap(interaction, kept) if kept.counter == verb.counter else []
        try:
            done = await self.service.play.act(here, running.end_story, counter=verb.counter)
        except MovedOnError:
            await self._ask_to_end(interaction, "Someone has acted since I asked.")
        else:
            await announce(interaction, done, recap)

    async def _recap(self, interaction: Interaction, kept: Kept) -> list[str]:
        try:
            return await queued.recap(interaction, kept, public=True)
        except DamageError as error:
            log.error("Table %d has no recap: %s", kept.id, error)
            return ["-# There is no recap, since part of the log is damaged."]


async def setup(bot: Bot) -> None:
    await bot.add_cog(Story(bot))
