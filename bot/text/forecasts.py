"""The odds of a test that has not been drawn: reading the question, and wording the answer."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bot.rules import opponents
from bot.rules.cards import PACK, Cards, without
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent
from bot.rules.judge import Outcome, Quality
from bot.rules.odds import Draw, Odds, odds
from bot.rules.sheets import Antagonist, Character, Protagonist, Sheet
from bot.rules.table import Settings
from bot.rules.views import View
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
    unknown: bool = False  # it is opposed, by a rank not yet known
    as_seen: bool = False  # the opponent may have a rating that players have not seen
    holding: bool = False  # a hand is open, and these odds are not for it
    owner: int = 0

    @property
    def quality(self) -> Quality:
        return Quality(self.ask.suit, self.rating)

    def count(self, opponent: Opponent | None, deck: Cards) -> Odds:
        hand = Draw.of(deck, self.cards)
        return odds(self.quality, hand, opponent, self.narrator_deck, self.settings.low_foils)


def question(
    table: View, person: str, options: Options, rating: str | None, as_: str | None
) -> Question:
    nobody = as_ is None and not table.played_by(person)
    if nobody and rating is None:
        raise RuleError("Whose odds? Name a protagonist with `as`, or type a `rating`.")
    who = None if nobody else lookup.character(table, person, as_)
    if isinstance(who, Antagonist):
        table.require_narrator(person)
    ask = replace(options, posted=False).ask(table, person, who.sheet if who else Sheet(""))
    return question_of(table, person, who, ask, None if rating is None else reading.rating(rating))


def question_of(
    table: View, person: str, who: Character | None, ask: Ask, rating: int | None
) -> Question:
    sheet, narrates = who.sheet if who else Sheet(""), person in table.narrators
    ask.check()
    opponent = opponents.facing(table, ask)
    as_seen = bool(opponent and opponent.unrated and not narrates)
    if opponent and as_seen:
        opponent = replace(opponent, unrated=False)
    ask = replace(ask, opponent=opponent if opponent and opponent.ready else None)
    rated = rating or sheet.rating(ask.suit)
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
        secret=isinstance(who, Antagonist) or bool(narrates and filed and _untold(filed, ask)),
        unknown=bool(opponent and not opponent.ready),
        as_seen=as_seen,
        owner=who.id if who else 0,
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
        holding=opened is not None,
    )


def _untold(filed: Antagonist, ask: Ask) -> bool:
    sighting, opponent = filed.sighting(), ask.opponent
    if sighting is None or opponent is None or sighting.shown.name != filed.name:
        return True
    by_contest = opponent.contest is not None or opponent.unrated
    return by_contest or not (opponent.typed or sighting.shown.rank == opponent.rank)


def chart(asked: Question) -> dict[int, Chances]:
    counted = {rank: asked.count(Opponent(rank=rank), asked.deck) for rank in CHART_RANKS}
    return {rank: each.chances(asked.bought, asked.ask.risk) for rank, each in counted.items()}


def word(asked: Question) -> list[str]:
    ask = asked.ask
    counted = asked.count(ask.opponent, asked.deck)
    win, draw, loss = counted.chances(asked.bought, ask.risk).values()
    earning = Draw.of(asked.deck, asked.cards).chance_of_any(asked.quality.earns)
    whose = f"**{escape(asked.who)}**'s odds" if asked.who else "Odds"
    whose += " for the next draw, not the open hand" if asked.holding else ""
    heading = f"{whose}: {hands.ask(asked.settings, ask, asked.rating)}"
    earns = f"Chance of earning Fortune: {percent(earning if asked.earns else Fraction(0))}."
    basis = f"-# Exact, for {count(asked.cards, 'card')} from a deck of {len(asked.deck)}."
    basis += " It may answer by contest, with a rating not yet seen." if asked.as_seen else ""
    if asked.unknown:
        return [f"{heading}, against a rank not yet known", earns, basis]
    lines = [
        heading + ("" if ask.opponent else ", unopposed"),
        dotted(
            f"**Win {percent(win)}**",
            ask.opponent and f"draw {percent(draw)}",
            f"lose {percent(loss)}",
        ),
        f"With one more success bought: win {percent(counted.to_win(asked.bought + 1, ask.risk))}.",
        earns,
    ]
    if set(asked.deck) == set(asked.shuffled):
        lines.append("A shuffle would change nothing.")
    else:
        after = asked.count(ask.opponent, asked.shuffled).to_win(asked.bought, ask.risk)
        if percent(after) == percent(win):
            lines.append("A shuffle would change that by less than 1%.")
        else:
            effect = "help" if after > win else "hurt"
            lines.append(f"A shuffle would {effect}: win {percent(after)}.")
    return [*lines, basis]


def word_chart(chances: dict[int, Chances]) -> list[str]:
    return [
        "**Against foils** (win / draw / lose)",
        *(
            f"Rank {rank}: {' / '.join(map(percent, each.values()))}"
            for rank, each in chances.items()
        ),
    ]
