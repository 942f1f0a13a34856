"""Judging typed cards, for /judge and the command line."""

from dataclasses import dataclass

from bot.rules import limits
from bot.rules.cards import Cards
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.table import Settings
from bot.text import asking, hands, reading


@dataclass(frozen=True)
class Typed:
    quality: str
    rating: str
    hand: str
    foils: str | None = None
    bought: int = 0
    risk: int = 1

    def read(self, settings: Settings) -> Test:
        suit, rating = asking.quality(settings, self.quality), reading.rating(self.rating)
        hand = reading.cards(self.hand, "hand")
        limits.HAND.check(len(hand))
        answer: Cards | None = None
        if self.foils is not None:
            answer = reading.cards(self.foils, "foils")
            if not 1 <= len(answer) <= limits.RANK.high:
                raise RuleError(f"Type all 1 to {limits.RANK.high} cards that the narrator drew.")
        opponent = Opponent(rank=len(answer)) if answer else None
        ask = Ask(suit, risk=limits.RAISED_RISK.check(self.risk), opponent=opponent)
        return Test(
            id=0,
            who=0,
            ask=ask,
            stage=Stage.CLOSED,
            scene="",
            since=0,
            rating=rating,
            low_foils=settings.low_foils,
            hand=hand,
            bought=limits.BOUGHT.check(self.bought),
            answer=answer,
        )


def word(settings: Settings, test: Test) -> list[str]:
    verdict, rival = test.verdict, "" if test.answer else None
    lines = [
        f"Judging {hands.ask(settings, test.ask, test.rating)}",
        *hands.judged("The hand", test.hand, verdict, test.ask.risk, rival),
    ]
    return [*lines, f"✦ It earns {len(verdict.fortune)} Fortune."] if verdict.fortune else lines
