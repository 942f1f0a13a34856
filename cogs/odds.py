"""/odds."""

import asyncio
from dataclasses import replace
from functools import partial

from bot.client import Bot
from bot.rules.views import NO_TABLE
from bot.service.jobs import Queue
from bot.text import forecasts
from bot.text.asking import Options
from cogs.ui import reply, sharing, slow, suggest, verbs
from cogs.ui.art import chart
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option
from cogs.ui.reply import Picture, Reply


def _answer(asked: forecasts.Question) -> Reply:
    lines, picture = forecasts.word(asked), None
    if asked.ask.opponent is None:
        chances = forecasts.chart(asked)
        by_rank = forecasts.word_chart(chances)
        lines[-1:-1] = by_rank
        if asked.settings.pictures:
            picture = Picture.of(
                by_rank, partial(chart.of_ranks, asked.quality, asked.ask.risk, chances)
            )
    return Reply(lines, picture=picture)


class Odds(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._queue = Queue("`/odds`")  # its own, so that they do not wait for a long export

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
        kept = await (play.glance(here) if rating else play.look(here))
        options = Options(quality, skill, extra, risk, against, rank)
        table = kept.view(here.person) if kept else NO_TABLE
        asked = forecasts.question(table, here.person, options, rating, as_)
        share = sharing.of_odds(asked, rating_typed=rating is not None).button("Share")
        answer = await self._count(interaction, asked)
        await reply.send(interaction, replace(answer, buttons=[] if asked.secret else [share]))

    @pressed(verbs.ShareOdds)
    async def odds_shared(self, interaction: Interaction, *ids: int) -> None:
        kept = await self.service.play.glance(origin(interaction))
        asked = sharing.odds(kept.view() if kept else NO_TABLE, verbs.ShareOdds(*ids))
        answer = await self._count(interaction, asked, public=True)
        await reply.send(interaction, replace(answer, public=True))

    async def _count(
        self, interaction: Interaction, asked: forecasts.Question, *, public: bool = False
    ) -> Reply:
        async with slow.queued(interaction, self._queue, public=public), self._queue.turn:
            return await asyncio.to_thread(_answer, asked)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Odds(bot))
