"""Looking things up: /status, /deck, /judge and /help."""

from functools import partial

from discord import ButtonStyle

from bot.client import Bot
from bot.rules.table import Settings
from bot.text import help, judging, log, lookup, status
from cogs.ui import offers, reply, suggest
from cogs.ui.art import hand as art
from cogs.ui.buttons import SHARE, Button, Press
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option
from cogs.ui.reply import Picture, Reply


class Lookups(Cog):
    @slash("status", "See the pools, everyone's state, and who is waited on")
    async def status(self, interaction: Interaction) -> None:
        await self._status(interaction, public=False)

    @pressed("status")
    async def status_shared(self, interaction: Interaction) -> None:
        await self._status(interaction, public=True)

    async def _status(self, interaction: Interaction, *, public: bool) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table, story = kept.table, kept.table.story
        lines = status.status(table, await self.service.reminders.away(kept.guild))
        lines += status.refusing(await self.service.reminders.refusing(kept))
        for entry in await self.service.records.newest(kept, 1):
            lines += ["**Last action**", *log.entry(table, entry, here.channel)]
        tests = sorted(
            (test for test in table.tests if public or table.may_act_for(here.person, test.who)),
            key=lambda test: here.person not in table.waits_on(test),
        )
        own = [] if public else [Button("Share", Press("status", kept.id))]
        if story and story.falls and not public and here.person in table.narrators:
            own.append(offers.for_fall(kept, story.falls))
        await reply.send(
            interaction, Reply(lines, offers.for_tests(kept, tests)[:23] + own, public=public)
        )

    @slash(
        "deck", "See the cards left in a deck", who=Option("Whose (default: yours)", suggest.decks)
    )
    async def deck(self, interaction: Interaction, who: str | None = None) -> None:
        here = origin(interaction)
        table = (await self.service.play.look(here)).table
        await reply.tell(interaction, status.deck(*lookup.deck(table, here.person, who)), SHARE)

    @slash(
        "judge",
        "Judge typed cards, for real decks and for learning",
        hand="The cards drawn, such as 3D 5H 10C JD",
        foils="All the cards that the narrator drew",
        bought="Successes bought",
    )
    async def judge(
        self,
        interaction: Interaction,
        quality: str,
        rating: str,
        hand: str,
        foils: str | None = None,
        bought: int = 0,
        risk: int = 1,
    ) -> None:
        kept = await self.service.play.glance(origin(interaction))
        settings = kept.table.settings if kept else Settings()
        test = judging.Typed(quality, rating, hand, foils, bought, risk).read(settings)
        lines = judging.word(settings, test)
        picture = Picture.of(lines, partial(art.of_test, test)) if settings.pictures else None
        await reply.send(interaction, Reply(lines, [SHARE], picture=picture))

    @slash("help", "How to start, what to do next, the rules in brief, privacy")
    async def help(self, interaction: Interaction) -> None:
        await reply.send(interaction, await self._help(interaction, 0))

    @pressed("help")
    async def help_pressed(self, interaction: Interaction, page: int) -> None:
        await reply.turn_page(interaction, await self._help(interaction, page))

    async def _help(self, interaction: Interaction, page: int) -> Reply:
        here = origin(interaction)
        lines = [list(help.PAGES.values())[page]]
        if page == 0 and here.guild:
            kept = await self.service.play.glance(here)
            lines.append(
                f"**Next, here:** {help.next_step(kept.table if kept else None, here.person)}"
            )
        tabs = [
            Button(
                title,
                Press("help", 0, (n,)),
                ButtonStyle.primary if n == page else ButtonStyle.secondary,
            )
            for n, title in enumerate(help.PAGES)
        ]
        return Reply(lines, [*tabs, SHARE])


async def setup(bot: Bot) -> None:
    await bot.add_cog(Lookups(bot))
