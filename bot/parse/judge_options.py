"""Parse the options of /judge, or of the command line, into the test that they describe."""

from dataclasses import dataclass

from bot.parse import cards_and_numbers, test_options
from bot.rules import limits
from bot.rules.cards import Cards
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.table import Settings


@dataclass(frozen=True)
class JudgeOptions:
    quality: str
    rating: str
    hand: str
    foils: str | None = None
    bought: int = 0
    risk: int = 1

    def read(self, settings: Settings) -> Test:
        """Return a finished test with these cards, which belongs to no table."""
        suit = test_options.quality(settings, self.quality)
        rating = cards_and_numbers.rating(self.rating)
        hand = cards_and_numbers.cards(self.hand, "hand")
        limits.HAND.check(len(hand))
        answer: Cards | None = None
        if self.foils is not None:
            answer = cards_and_numbers.cards(self.foils, "foils")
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
