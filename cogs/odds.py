"""/odds."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bot.client import Bot
from bot.rules.table import Table
from bot.text import forecasts
from bot.text.asking import Options
from cogs.ui import reply, suggest
from cogs.ui.art import chart
from cogs.ui.buttons import SHARE
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, slash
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
    return Reply(lines, [] if asked.secret else [SHARE], picture=picture)


class Odds(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        # Off the event loop, and one at a time, so that odds never hold up a move.
        self._counter = ThreadPoolExecutor(1, "odds")

    async def cog_unload(self) -> None:
        self._counter.shutdown(wait=False, cancel_futures=True)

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
        asked = forecasts.question(
            kept.table if kept else Table(), here.person, options, rating, as_
        )
        await reply.defer(interaction)
        answer = await asyncio.get_running_loop().run_in_executor(self._counter, _answer, asked)
        await reply.send(interaction, answer)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Odds(bot))
