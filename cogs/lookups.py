"""Looking things up: /status, /deck, /judge and /help."""

from dataclasses import replace
from functools import partial

from discord import ButtonStyle

from bot.client import Bot
from bot.rules import limits
from bot.rules.hands import Test
from bot.rules.table import Settings
from bot.store.tables import Kept
from bot.text import help, judging, log, lookup, status
from cogs.ui import glance, offers, reply, sharing, suggest, verbs
from cogs.ui.art import hand as art
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option
from cogs.ui.reply import Picture, Reply


def _settings(kept: Kept | None) -> Settings:
    return kept.table.settings if kept else Settings()


def _judged(settings: Settings, test: Test) -> Reply:
    lines = judging.word(settings, test)
    picture = Picture.of(lines, partial(art.of_test, test)) if settings.pictures else None
    return Reply(lines, picture=picture)


class Lookups(Cog):
    @slash("status", "See the pools, everyone's state, and who is waited on")
    async def status(self, interaction: Interaction) -> None:
        await self._status(interaction, public=False)

    @pressed(verbs.ShareStatus)
    async def status_shared(self, interaction: Interaction) -> None:
        await self._status(interaction, public=True)

    async def _status(self, interaction: Interaction, *, public: bool) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        person, reminders = "" if public else here.person, self.service.reminders
        table, story = kept.view(person), kept.table.story
        lines = status.status(table, await reminders.away(kept.guild, kept.id), here.channel)
        # A private thread that is not this one is not for everyone to hear of.
        refusing = await reminders.refusing(kept)
        lines += status.refusing(refusing & status.scenes(table, kept.channel, here.channel))
        for entry in await self.service.records.page(kept, "", 1):
            lines += ["**Last action**", *log.entry(table, entry, here.channel)]
        own = [] if public else [verbs.ShareStatus().button("Share", kept.id)]
        if story and story.falls and person in table.narrators:
            own.append(offers.for_fall(kept, story.falls))
        offered = glance.buttons(kept, person, here.channel)[:23] + own
        await reply.send(interaction, Reply(lines, offered, public=public))

    @slash(
        "deck", "See the cards left in a deck", who=Option("Whose (default: yours)", suggest.decks)
    )
    async def deck(self, interaction: Interaction, who: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        owner = lookup.deck_owner(kept.view(here.person), here.person, who)
        share = verbs.ShareDeck(owner or 0).button("Share", kept.id)
        await reply.tell(interaction, status.deck(*lookup.deck_of(kept.view(), owner)), share)

    @pressed(verbs.ShareDeck)
    async def deck_shared(self, interaction: Interaction, who: int) -> None:
        table = (await self.service.play.look(origin(interaction))).view()
        lines = status.deck(*lookup.deck_of(table, who or None))
        await reply.send(interaction, Reply(lines, public=True))

    @slash(
        "judge",
        "Judge typed cards, for real decks and for learning",
        hand=Option("The cards drawn, such as 3D 5H 10C JD", length=500),
        foils=Option("All the cards that the narrator drew", length=500),
        bought=Option("Successes bought", span=limits.BOUGHT),
        risk=Option("Successes needed", span=limits.RAISED_RISK),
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
        settings = _settings(await self.service.play.glance(origin(interaction)))
        test = judging.Typed(quality, rating, hand, foils, bought, risk).read(settings)
        share = sharing.of_judged(test).button("Share")
        await reply.send(interaction, replace(_judged(settings, test), buttons=[share]))

    @pressed(verbs.ShareJudged)
    async def judge_shared(self, interaction: Interaction, *ids: int) -> None:
        settings = _settings(await self.service.play.glance(origin(interaction)))
        test = sharing.judged(verbs.ShareJudged(*ids)).read(settings)
        await reply.send(interaction, replace(_judged(settings, test), public=True))

    @slash("help", "How to start, what to do next, the rules in brief, privacy")
    async def help(self, interaction: Interaction) -> None:
        await reply.send(interaction, await self._help(interaction, 0))

    @pressed(verbs.HelpPage)
    async def help_pressed(self, interaction: Interaction, page: int) -> None:
        await reply.turn_page(interaction, await self._help(interaction, page))

    @pressed(verbs.ShareHelp)
    async def help_shared(self, interaction: Interaction, page: int) -> None:
        await reply.send(interaction, Reply([list(help.PAGES.values())[page]], public=True))

    async def _help(self, interaction: Interaction, page: int) -> Reply:
        here = origin(interaction)
        lines = [list(help.PAGES.values())[page]]
        if page == 0 and here.guild:
            kept = await self.service.play.glance(here)
            step = help.next_step(kept.view(here.person) if kept else None, here.person)
            lines.append(f"**Next, here:** {step}")
        tabs = [
            verbs.HelpPage(n).button(
                title, 0, ButtonStyle.primary if n == page else ButtonStyle.secondary
            )
            for n, title in enumerate(help.PAGES)
        ]
        return Reply(lines, [*tabs, verbs.ShareHelp(page).button("Share")])


async def setup(bot: Bot) -> None:
    await bot.add_cog(Lookups(bot))
