"""The wording of odds, and of typed cards once judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from bot.render import hands
from bot.render.markup import count, dotted, escape, percent
from bot.rules.cards import PACK, Cards
from bot.rules.hands import Ask, Opponent, Test
from bot.rules.judge import Quality
from bot.rules.odds import Chances, Draw, Odds, odds
from bot.rules.table import Settings

CHART_RANKS = range(1, 11)


@dataclass(frozen=True)
class Question:
    """A test that has not been drawn, with the decks that it would be drawn from."""

    settings: Settings
    ask: Ask
    rating: int
    cards: int
    who: str = ""
    deck: Cards = PACK
    shuffled: Cards = PACK
    narrator_deck: Cards = PACK
    bought: int = 0
    earns: bool = True
    secret: bool = False  # it touches what only narrators may see
    unknown: bool = False  # it is opposed, by a rank not yet known
    as_seen: bool = False  # the opponent may have a rating that players have not seen
    holding: bool = False  # a hand is open, and these odds are not for it
    owner: int = 0

    @property
    def quality(self) -> Quality:
        return Quality(self.ask.chosen_suit, self.rating)

    def count(self, opponent: Opponent | None, deck: Cards) -> Odds:
        hand = Draw.of(deck, self.cards)
        return odds(self.quality, hand, opponent, self.narrator_deck, self.settings.low_foils)


def chart(asked: Question) -> dict[int, Chances]:
    """Return the chances against each rank from 1 to 10."""
    counted = {rank: asked.count(Opponent(rank=rank), asked.deck) for rank in CHART_RANKS}
    return {rank: each.chances(asked.bought, asked.ask.risk) for rank, each in counted.items()}


def word_odds(asked: Question, by_rank: Sequence[str] = ()) -> list[str]:
    """Return the answer to a question, with the lines of its chart, if any, before the footnote."""
    ask = asked.ask
    whose = f"**{escape(asked.who)}**'s odds" if asked.who else "Odds"
    if asked.holding:
        whose += " for the next draw, not the open hand"
    heading = f"{whose}: {hands.ask(asked.settings, ask, asked.rating)}"
    ending = [*by_rank, _footnote(asked)]
    if asked.unknown:
        return [f"{heading}, against a rank not yet known", _earning(asked), *ending]
    counted = asked.count(ask.opponent, asked.deck)
    win, tie, loss = counted.chances(asked.bought, ask.risk).values()
    return [
        heading if ask.opponent else f"{heading}, unopposed",
        dotted(
            f"**Win {percent(win)}**",
            ask.opponent and f"tie {percent(tie)}",
            f"lose {percent(loss)}",
        ),
        f"With one more success bought: win {percent(counted.to_win(asked.bought + 1, ask.risk))}.",
        _earning(asked),
        _shuffling(asked, win),
        *ending,
    ]


def _earning(asked: Question) -> str:
    chance = Draw.of(asked.deck, asked.cards).chance_of_any(asked.quality.earns)
    return f"Chance of earning Fortune: {percent(chance if asked.earns else Fraction(0))}."


def _shuffling(asked: Question, win: Fraction) -> str:
    if set(asked.deck) == set(asked.shuffled):
        return "A shuffle would change nothing."
    after = asked.count(asked.ask.opponent, asked.shuffled).to_win(asked.bought, asked.ask.risk)
    if percent(after) == percent(win):
        return "A shuffle would change that by less than 1%."
    return f"A shuffle would {'help' if after > win else 'hurt'}: win {percent(after)}."


def _footnote(asked: Question) -> str:
    doubt = " It may answer by contest, with a rating not yet seen." if asked.as_seen else ""
    return f"-# Exact, for {count(asked.cards, 'card')} from a deck of {len(asked.deck)}.{doubt}"


def word_chart(chances: dict[int, Chances]) -> list[str]:
    return [
        "**Against foils** (win / tie / lose)",
        *(
            f"Rank {rank}: {' / '.join(map(percent, each.values()))}"
            for rank, each in chances.items()
        ),
    ]


def word_judged(settings: Settings, test: Test) -> list[str]:
    verdict, rival = test.verdict, "" if test.answer else None
    lines = [
        f"Judging {hands.ask(settings, test.ask, test.rating)}",
        *hands.judged("The hand", test.hand, verdict, test.ask.risk, rival),
    ]
    return [*lines, f"✦ It earns {len(verdict.fortune)} Fortune."] if verdict.fortune else lines
