"""A question of /judge or /odds as a verb's ids and back, so that Share can work it out afresh."""

from zlib import crc32

from bot.rules import limits
from bot.rules.cards import PACK, SUITS, Cards
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Test
from bot.rules.views import View
from bot.text import foes, forecasts
from bot.text.judging import Typed
from cogs.ui import verbs


def _bits(cards: Cards) -> int:
    return sum(1 << PACK.index(card) for card in cards)


def _cards(bits: int) -> str:
    return " ".join(card for place, card in enumerate(PACK) if bits >> place & 1)


def of_judged(test: Test) -> verbs.ShareJudged:
    hand, foils = _bits(test.hand), _bits(test.answer or ())
    return verbs.ShareJudged(
        test.ask.suit.place, test.rating, hand, foils, test.bought, test.ask.risk
    )


def judged(verb: verbs.ShareJudged) -> Typed:
    hand, foils = _cards(verb.hand), _cards(verb.foils) or None
    return Typed(SUITS[verb.suit], str(verb.rating), hand, foils, verb.bought, verb.risk)


def of_odds(asked: forecasts.Question, *, rating_typed: bool) -> verbs.ShareOdds:
    ask, foe = asked.ask, asked.ask.opponent or Opponent()
    return verbs.ShareOdds(
        asked.owner,
        ask.suit.place,
        asked.rating if rating_typed else 0,
        crc32(ask.skill.encode()),
        0 if ask.level is None else ask.level + 1,
        ask.extra - limits.EXTRA.low,
        ask.risk,
        asked.unknown or ask.opponent is not None,
        foe.antagonist or 0,
        foe.rank or 0 if foe.typed or foe.antagonist is None else 0,
    )


def odds(table: View, verb: verbs.ShareOdds) -> forecasts.Question:
    who = table.protagonist(verb.who) if verb.who else None
    if who and not who.seated:
        raise RuleError("{} has left the table, so there are no odds to share.", who.name)
    skills = (each.name for each in who.sheet.skills) if who else ()
    skill = next((name for name in skills if crc32(name.encode()) == verb.skill), "")
    opponent = Opponent(rank=verb.rank or None) if verb.opposed else None
    if verb.foe:
        filed = table.antagonist(verb.foe)
        if filed is None:
            raise RuleError("Players here do not know that opponent, so nothing was shared.")
        opponent = foes.of(filed, verb.rank or None)
    level, extra = verb.level - 1 if verb.level else None, verb.extra + limits.EXTRA.low
    ask = Ask(SUITS[verb.suit], skill, level, extra, verb.risk, opponent)
    return forecasts.question_of(table, "", who, ask, verb.rating or None)
