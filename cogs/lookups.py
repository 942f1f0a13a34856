"""Looking things up: /status, /deck, /judge and /help."""

from dataclasses import replace
from functools import partial

from discord import ButtonStyle

from bot.client import Bot
from bot.parse import characters
from bot.parse.judge_options import JudgeOptions
from bot.rules import limits
from bot.rules.hands import Test
from bot.rules.table import Settings
from bot.service.views import table_view
from bot.store.tables import Kept
from bot.text import help, judged, log, status
from cogs.ui import access, buttons, reply, suggest
from cogs.ui.announce import share
from cogs.ui.art import hand as art
from cogs.ui.buttons import offers, share_ids, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import Option
from cogs.ui.reply import Picture, Reply


def _settings(kept: Kept | None) -> Settings:
    return kept.view().settings if kept else Settings()


def _judged(settings: Settings, test: Test) -> Reply:
    lines = judged.word(settings, test)
    picture = Picture.of(lines, partial(art.of_test, test)) if settings.pictures else None
    return Reply(lines, picture=picture)


class Lookups(Cog):
    @slash("status", "See the pools, everyone's state, and who is waited on")
    async def status(self, interaction: Interaction) -> None:
        await self._status(interaction, public=False)

    @handles(verbs.ShareStatus)
    async def share_status(self, interaction: Interaction, _: verbs.ShareStatus) -> None:
        await self._status(interaction, public=True)

    async def _status(self, interaction: Interaction, *, public: bool) -> None:
        here, reminders = origin(interaction), self.service.reminders
        kept = await self.service.play.look(here)
        person = "" if public else here.person
        view = table_view(kept, person)
        table, story = view.table, view.table.story
        away = await reminders.away(kept.guild, kept.id)
        old = await reminders.old_hands(kept, here.time)
        orders = await self.service.orders.on_server(kept.guild)
        lines = status.status(table, away, here.channel, person, orders=orders, old=old)
        # A private thread that is not this one is not for everyone to hear of.
        known = status.scenes(table, kept.channel, here.channel)
        lines += status.refusing(await reminders.refusing(kept) & known)
        for entry in await self.service.records.page(kept, "", 1):
            lines += ["**Last action**", *log.entry(table, entry, here.channel)]
        room = buttons.MOST - 2  # two follow
        offered = offers.for_scene(view, person, here.channel, old)[:room]
        if not public:
            offered.append(verbs.ShareStatus().button("Share", view.id))
        if story and story.falls and person in table.narrators:
            offered.append(offers.for_fall(view, story.falls))
        warnings = await access.warnings(interaction, known)
        await (share if public else reply.send)(interaction, Reply(lines, offered, warnings))

    @slash(
        "deck", "See the cards left in a deck", who=Option("Whose (default: yours)", suggest.decks)
    )
    async def deck(self, interaction: Interaction, who: str | None = None) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        owner = characters.deck_owner(kept.view(here.person), here.person, who)
        sharing = verbs.ShareDeck(owner or 0).button("Share", kept.id)
        await reply.tell(interaction, status.deck(*characters.deck_of(kept.view(), owner)), sharing)

    @handles(verbs.ShareDeck)
    async def share_deck(self, interaction: Interaction, verb: verbs.ShareDeck) -> None:
        table = (await self.service.play.look(origin(interaction))).view()
        lines = status.deck(*characters.deck_of(table, verb.who or None))
        await share(interaction, Reply(lines))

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
        settings = _settings(await self.service.play.find(origin(interaction)))
        test = JudgeOptions(quality, rating, hand, foils, bought, risk).read(settings)
        sharing = share_ids.from_judged(test).button("Share")
        await reply.send(interaction, replace(_judged(settings, test), buttons=[sharing]))

    @handles(verbs.ShareJudged)
    async def share_judged(self, interaction: Interaction, verb: verbs.ShareJudged) -> None:
        settings = _settings(await self.service.play.find(origin(interaction)))
        test = share_ids.to_judge(verb).read(settings)
        await share(interaction, _judged(settings, test))

    @slash("help", "How to start, what to do next, the rules in brief, privacy")
    async def help(self, interaction: Interaction) -> None:
        await reply.send(interaction, await self._help(interaction, 0))

    @handles(verbs.OpenHelp)
    async def press_open_help(self, interaction: Interaction, _: verbs.OpenHelp) -> None:
        await reply.send(interaction, await self._help(interaction, 0))

    @handles(verbs.HelpPage)
    async def press_help(self, interaction: Interaction, verb: verbs.HelpPage) -> None:
        await reply.send(interaction, await self._help(interaction, verb.page), in_place=True)

    @handles(verbs.ShareHelp)
    async def share_help(self, interaction: Interaction, verb: verbs.ShareHelp) -> None:
        await share(interaction, Reply([list(help.PAGES.values())[verb.page]]))

    async def _help(self, interaction: Interaction, page: int) -> Reply:
        here = origin(interaction)
        lines = [list(help.PAGES.values())[page]]
        if page == 0 and here.guild:
            kept = await self.service.play.find(here)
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
