"""The odds of a test that has not been drawn: reading the question, and wording the answer."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bot.rules import opponents
from bot.rules.cards import PACK, Cards, without
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent
from bot.rules.judge import Outcome, Quality
from bot.rules.odds import Draw, Odds, odds
from bot.rules.sheets import Antagonist, Protagonist, Sheet
from bot.rules.table import Settings, Table
from bot.text import hands, lookup, reading
from bot.text.asking import Options
from bot.text.markup import count, dotted, escape, percent

CHART_RANKS = range(1, 11)
Chances = dict[Outcome, Fraction]


@dataclass(frozen=True)
class Question:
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

    @property
    def quality(self) -> Quality:
        return Quality(self.ask.suit, self.rating)

    def count(self, opponent: Opponent | None, deck: Cards) -> Odds:
        hand = Draw.of(deck, self.cards)
        return odds(self.quality, hand, opponent, self.narrator_deck, self.settings.low_foils)


def question(
    table: Table, person: str, options: Options, rating: str | None, as_: str | None
) -> Question:
    nobody = as_ is None and not table.played_by(person)
    if nobody and rating is None:
        raise RuleError("Whose odds? Name a protagonist with `as`, or type a `rating`.")
    who = None if nobody else lookup.character(table, person, as_)
    if isinstance(who, Antagonist):
        table.require_narrator(person)
    sheet = who.sheet if who else Sheet("")
    ask = options.ask(table, person, sheet)
    ask.check()
    opponent = opponents.facing(table, ask)
    ask = replace(ask, opponent=opponent if opponent and opponent.ready else None)
    rated = sheet.rating(ask.suit) if rating is None else reading.rating(rating)
    if rated is None:
        raise RuleError("{} has no rating in that Quality. Type a `rating`.", sheet.name)
    filed = table.antagonist(opponent.antagonist) if opponent else None
    asked = Question(
        table.settings,
        ask,
        rated,
        table.settings.hand_size(ask.level_on(sheet), ask.extra),
        sheet.name,
        earns=not isinstance(who, Antagonist),
        secret=isinstance(who, Antagonist) or bool(filed and not filed.known),
    )
    story = table.story
    if story is None:
        return asked
    if not isinstance(who, Protagonist):
        return replace(asked, deck=story.deck if who else PACK, narrator_deck=story.deck)
    opened = story.open_test(who.id)
    return replace(
        asked,
        deck=story.seat(who.id).deck,
        shuffled=without(PACK, opened.hand if opened and opened.awaited else ()),
        narrator_deck=story.deck,
        earns=story.pool > 0,
    )


def chart(asked: Question) -> dict[int, Chances]:
    counted = {rank: asked.count(Opponent(rank=rank), asked.deck) for rank in CHART_RANKS}
    return {rank: each.chances(asked.bought, asked.ask.risk) for rank, each in counted.items()}


def word(asked: Question) -> list[str]:
    ask = asked.ask
    counted = asked.count(ask.opponent, asked.deck)
    win, draw, loss = counted.chances(asked.bought, ask.risk).values()
    earning = Draw.of(asked.deck, asked.cards).chance_of_any(asked.quality.earns)
    whose = f"**{escape(asked.who)}**'s odds" if asked.who else "Odds"
    lines = [
        f"{whose}: {hands.ask(asked.settings, ask, asked.rating)}"
        + ("" if ask.opponent else ", unopposed"),
        dotted(
            f"**Win {percent(win)}**",
            ask.opponent and f"draw {percent(draw)}",
            f"lose {percent(loss)}",
        ),
        f"With one more success bought: win {percent(counted.to_win(asked.bought + 1, ask.risk))}.",
        f"Chance of earning Fortune: {percent(earning if asked.earns else Fraction(0))}.",
    ]
    if set(asked.deck) == set(asked.shuffled):
        lines.append("A shuffle would change nothing.")
    else:
        after = asked.count(ask.opponent, asked.shuffled).to_win(asked.bought, ask.risk)
        effect = "help" if after > win else "hurt" if after < win else "not help"
        lines.append(f"A shuffle would {effect}: win {percent(after)}.")
    return [*lines, f"-# Exact, for {count(asked.cards, 'card')} from a deck of {len(asked.deck)}."]


def word_chart(chances: dict[int, Chances]) -> list[str]:
    return [
        "**Against foils** (win / draw / lose)",
        *(
            f"Rank {rank}: {' / '.join(map(percent, each.values()))}"
            for rank, each in chances.items()
        ),
    ]
