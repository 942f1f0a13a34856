"""Parse the options of /judge and /odds, which the command line shares."""

from dataclasses import dataclass, replace

from bot.parse import cards_and_numbers, characters, test_options
from bot.parse.test_options import TestOptions
from bot.rules import limits, opponents
from bot.rules.cards import PACK, Cards, without
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.sheets import Antagonist, Character, Protagonist, Sheet
from bot.rules.table import Settings, Story
from bot.rules.views import View
from cogs.draws.text import Question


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


def read_odds(view: View, options: TestOptions, rating: str | None, as_: str | None) -> Question:
    """Return the question that the typed options ask."""
    nobody = as_ is None and not view.own
    if nobody and rating is None:
        raise RuleError("Whose odds? Name a protagonist with `as`, or type a `rating`.")
    character = None if nobody else characters.sheet_owner(view, as_)
    if isinstance(character, Antagonist):
        view.require_narrator(view.person)
    ask = replace(options, posted=False).ask(view, character.sheet if character else Sheet(""))
    typed_rating = None if rating is None else cards_and_numbers.rating(rating)
    return question(view, character, ask, typed_rating)


def question(view: View, character: Character | None, ask: Ask, rating: int | None) -> Question:
    """Return the question for this Ask, using only what the person may know of the opponent."""
    ask.check()
    sheet = character.sheet if character else Sheet("")
    narrates = view.narrating
    opponent, as_seen = _opponent_as_known(view, ask, narrates=narrates)
    unknown = opponent is not None and not opponent.ready
    ask = replace(ask, opponent=None if unknown else opponent)
    rating = rating or sheet.rating(ask.chosen_suit)
    if rating is None:
        raise RuleError("{} has no rating in that Quality. Type a `rating`.", sheet.name)
    asked = Question(
        view.settings,
        ask,
        rating,
        view.settings.hand_size(ask.level_on(sheet), ask.extra),
        sheet.name,
        earns=not isinstance(character, Antagonist),
        secret=isinstance(character, Antagonist)
        or (narrates and _gives_away_secret(view, opponent)),
        unknown=unknown,
        as_seen=as_seen,
        owner=character.id if character else 0,
    )
    return _with_decks(asked, view.story, character) if view.story else asked


def _opponent_as_known(view: View, ask: Ask, *, narrates: bool) -> tuple[Opponent | None, bool]:
    """Return the opponent, and whether it may have a rating that this player has not seen."""
    opponent = opponents.facing(view, ask)
    if opponent and opponent.unrated and not narrates:
        return replace(opponent, unrated=False), True
    return opponent, False


def _with_decks(asked: Question, story: Story, character: Character | None) -> Question:
    """Return the question with the cards that are left in the story's decks."""
    if not isinstance(character, Protagonist):
        return replace(asked, deck=story.deck if character else PACK, narrator_deck=story.deck)
    opened = story.open_test(character.id)
    return replace(
        asked,
        deck=story.seat(character.id).deck,
        shuffled=without(PACK, opened.hand if opened and opened.awaited else ()),
        narrator_deck=story.deck,
        earns=story.pool > 0,
        holding=opened is not None,
    )


def _gives_away_secret(view: View, opponent: Opponent | None) -> bool:
    """Whether the odds would show a name, rank or rating that the players have not been told."""
    antagonist = view.antagonist(opponent.antagonist) if opponent else None
    if opponent is None or antagonist is None:
        return False
    sighting = antagonist.sighting()
    if sighting is None or sighting.shown.name != opponent.name:
        return True
    return not _is_known_rank(opponent, sighting.shown)


def _is_known_rank(opponent: Opponent, shown: Sheet) -> bool:
    """Whether the opponent answers with a rank that was typed, or that the players were shown."""
    if not opponent.ready or opponent.contest is not None or opponent.unrated:
        return False
    return opponent.typed or shown.rank == opponent.rank
