"""/odds."""

import asyncio
from dataclasses import replace
from functools import partial

from bot.client import Bot
from bot.parse import odds_options
from bot.parse.test_options import TestOptions
from bot.rules.views import NO_TABLE
from bot.service.jobs import JobQueue
from bot.text import odds
from bot.text.odds import Question
from cogs.ui import queued, reply, suggest
from cogs.ui.announce import share
from cogs.ui.art import chart
from cogs.ui.buttons import share_ids, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import Option
from cogs.ui.reply import Picture, Reply


def _answer(asked: Question) -> Reply:
    """With no opponent, the answer also charts the odds against each rank."""
    if asked.ask.opponent:
        return Reply(odds.word(asked))
    chances = odds.chart(asked)
    by_rank = odds.word_chart(chances)
    picture = Picture.of(by_rank, partial(chart.of_ranks, asked.quality, asked.ask.risk, chances))
    return Reply(odds.word(asked, by_rank), picture=picture if asked.settings.pictures else None)


class Odds(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._queue = JobQueue("`/odds`")  # its own, so that they do not wait for a long export

    @slash(
        "odds",
        "Exact chances, from the decks as they are",
        rating=Option(
            "A rating in place of the sheet's; with one, no table is needed", suggest.ratings
        ),
        as_=Option("Whose odds (default: yours)", suggest.sheets),
    )
    async def odds(
        self,
        interaction: Interaction,
        quality: str | None = None,
        skill: str | None = None,
        extra: int = 0,
        risk: int = 1,
        against: str | None = None,
        rank: int | None = None,
        rating: str | None = None,
        as_: str | None = None,
    ) -> None:
        here, play = origin(interaction), self.service.play
        kept = await (play.find(here) if rating else play.look(here))
        options = TestOptions(quality, skill, extra, risk, against, rank)
        table = kept.view(here.person) if kept else NO_TABLE
        asked = odds_options.read(table, here.person, options, rating, as_)
        sharing = share_ids.from_odds(asked, rating_typed=rating is not None).button("Share")
        answer = await self._count(interaction, asked)
        await reply.send(interaction, replace(answer, buttons=[] if asked.secret else [sharing]))

    @handles(verbs.ShareOdds)
    async def share_odds(self, interaction: Interaction, verb: verbs.ShareOdds) -> None:
        kept = await self.service.play.find(origin(interaction))
        asked = share_ids.to_odds(kept.view() if kept else NO_TABLE, verb)
        answer = await self._count(interaction, asked, public=True)
        await share(interaction, answer)

    async def _count(
        self, interaction: Interaction, asked: Question, *, public: bool = False
    ) -> Reply:
        async with queued.job(interaction, self._queue, public=public), self._queue.lock:
            return await asyncio.to_thread(_answer, asked)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Odds(bot))
