"""/odds and /judge, which draw no card."""

from dataclasses import replace
from functools import partial
from zlib import crc32

from bot.chat import suggest
from bot.chat.bot import Bot
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option
from bot.chat.queues import JobQueue
from bot.parse import opponents
from bot.parse.test_options import TestOptions
from bot.render import verbs
from bot.render.art import chart
from bot.render.art import hand as art
from bot.render.message import Message, Picture
from bot.rules import limits
from bot.rules.cards import PACK, SUITS, Cards
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Test
from bot.rules.sheets import Protagonist
from bot.rules.table import Settings
from bot.rules.views import NO_TABLE, View
from bot.store.threads import in_thread
from cogs.draws import parse, text
from cogs.draws.parse import JudgeOptions
from cogs.draws.text import Question


def _answer(asked: Question) -> Message:
    """With no opponent, the answer also charts the odds against each rank."""
    if asked.ask.opponent:
        return Message(text.word_odds(asked))
    chances = text.chart(asked)
    by_rank = text.word_chart(chances)
    picture = Picture(by_rank, partial(chart.of_ranks, asked.quality, asked.ask.risk, chances))
    return Message(
        text.word_odds(asked, by_rank), picture=picture if asked.settings.pictures else None
    )


def _judged(settings: Settings, test: Test) -> Message:
    lines = text.word_judged(settings, test)
    picture = Picture(lines, partial(art.of_tests, test)) if settings.pictures else None
    return Message(lines, picture=picture)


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
        ctx: Context,
        quality: str | None = None,
        skill: str | None = None,
        extra: int = 0,
        risk: int = 1,
        against: str | None = None,
        rank: int | None = None,
        rating: str | None = None,
        as_: str | None = None,
    ) -> None:
        view = (await ctx.find_view() or NO_TABLE) if rating else await ctx.view()
        options = TestOptions(quality, skill, extra, risk, against, rank)
        asked = parse.read_odds(view, options, rating, as_)
        sharing = from_odds(asked, rating_typed=rating is not None).button("Share")
        answer = await self._count(ctx, asked)
        await ctx.reply(replace(answer, buttons=[] if asked.secret else [sharing]))

    @handles(verbs.ShareOdds)
    async def share_odds(self, ctx: Context, verb: verbs.ShareOdds) -> None:
        asked = to_odds(await ctx.find_view(public=True) or NO_TABLE, verb)
        answer = await self._count(ctx, asked, public=True)
        await ctx.share(answer)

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
        ctx: Context,
        quality: str,
        rating: str,
        hand: str,
        foils: str | None = None,
        bought: int = 0,
        risk: int = 1,
    ) -> None:
        settings = (await ctx.find_view() or NO_TABLE).settings
        test = JudgeOptions(quality, rating, hand, foils, bought, risk).read(settings)
        sharing = from_judged(test).button("Share")
        await ctx.reply(replace(_judged(settings, test), buttons=[sharing]))

    @handles(verbs.ShareJudged)
    async def share_judged(self, ctx: Context, verb: verbs.ShareJudged) -> None:
        settings = (await ctx.find_view() or NO_TABLE).settings
        test = to_judge(verb).read(settings)
        await ctx.share(_judged(settings, test))

    async def _count(self, ctx: Context, asked: Question, *, public: bool = False) -> Message:
        async with ctx.queued(self._queue, public=public), self._queue.lock:
            return await in_thread(_answer, asked)


# A question as a verb's ids and back, so that Share can work it out afresh


def _bits(cards: Cards) -> int:
    return sum(1 << PACK.index(card) for card in cards)


def _cards(bits: int) -> str:
    return " ".join(card for place, card in enumerate(PACK) if bits >> place & 1)


def from_judged(test: Test) -> verbs.ShareJudged:
    hand, foils = _bits(test.hand), _bits(test.answer or ())
    return verbs.ShareJudged(
        test.quality.suit.place, test.rating, hand, foils, test.bought, test.ask.risk
    )


def to_judge(verb: verbs.ShareJudged) -> JudgeOptions:
    hand, foils = _cards(verb.hand), _cards(verb.foils) or None
    return JudgeOptions(SUITS[verb.suit], str(verb.rating), hand, foils, verb.bought, verb.risk)


def from_odds(asked: Question, *, rating_typed: bool) -> verbs.ShareOdds:
    ask, opponent = asked.ask, asked.ask.opponent or Opponent()
    rank_typed = opponent.typed or opponent.antagonist is None
    return verbs.ShareOdds(
        who=asked.owner,
        suit=ask.chosen_suit.place,
        rating=asked.rating if rating_typed else 0,
        skill=crc32(ask.skill.encode()),
        level=0 if ask.level is None else ask.level + 1,
        extra=ask.extra - limits.EXTRA.low,
        risk=ask.risk,
        opposed=asked.unknown or ask.opponent is not None,
        foe=opponent.antagonist or 0,
        rank=(opponent.rank or 0) if rank_typed else 0,
    )


def to_odds(view: View, verb: verbs.ShareOdds) -> Question:
    protagonist = view.protagonist(verb.who) if verb.who else None
    if protagonist and not protagonist.seated:
        raise RuleError("{} has left the table, so there are no odds to share.", protagonist.name)
    ask = Ask(
        SUITS[verb.suit],
        skill=_skill_name(protagonist, verb.skill) if protagonist else "",
        level=verb.level - 1 if verb.level else None,
        extra=verb.extra + limits.EXTRA.low,
        risk=verb.risk,
        opponent=_opponent(view, verb),
    )
    return parse.question(view, protagonist, ask, verb.rating or None)


def _skill_name(protagonist: Protagonist, checksum: int) -> str:
    names = (skill.name for skill in protagonist.sheet.skills)
    return next((name for name in names if crc32(name.encode()) == checksum), "")


def _opponent(view: View, verb: verbs.ShareOdds) -> Opponent | None:
    rank = verb.rank or None
    if not verb.foe:
        return Opponent(rank=rank) if verb.opposed else None
    antagonist = view.antagonist(verb.foe)
    if antagonist is None:
        raise RuleError("Players here do not know that opponent, so nothing was shared.")
    return opponents.as_opponent(antagonist, rank)
