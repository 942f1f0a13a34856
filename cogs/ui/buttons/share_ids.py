"""A question of /judge or /odds as a verb's ids and back, so that Share can work it out afresh."""

from zlib import crc32

from bot.parse import antagonists, odds_options
from bot.parse.judge_options import JudgeOptions
from bot.rules import limits
from bot.rules.cards import PACK, SUITS, Cards
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Test
from bot.rules.sheets import Protagonist
from bot.rules.views import View
from bot.text.odds import Question
from cogs.ui.buttons import verbs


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


def to_odds(table: View, verb: verbs.ShareOdds) -> Question:
    who = table.protagonist(verb.who) if verb.who else None
    if who and not who.seated:
        raise RuleError("{} has left the table, so there are no odds to share.", who.name)
    ask = Ask(
        SUITS[verb.suit],
        skill=_skill_name(who, verb.skill) if who else "",
        level=verb.level - 1 if verb.level else None,
        extra=verb.extra + limits.EXTRA.low,
        risk=verb.risk,
        opponent=_opponent(table, verb),
    )
    return odds_options.question(table, "", who, ask, verb.rating or None)


def _skill_name(who: Protagonist, checksum: int) -> str:
    names = (skill.name for skill in who.sheet.skills)
    return next((name for name in names if crc32(name.encode()) == checksum), "")


def _opponent(table: View, verb: verbs.ShareOdds) -> Opponent | None:
    rank = verb.rank or None
    if not verb.foe:
        return Opponent(rank=rank) if verb.opposed else None
    antagonist = table.antagonist(verb.foe)
    if antagonist is None:
        raise RuleError("Players here do not know that opponent, so nothing was shared.")
    return antagonists.as_opponent(antagonist, rank)
