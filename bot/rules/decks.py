"""Drawing from a table's decks."""

from collections.abc import Callable
from dataclasses import replace

from bot.rules.cards import Card, Cards, draw
from bot.rules.events import Drew
from bot.rules.turn import Turn


def draw_from(
    turn: Turn, who: int | None, count: int, good: Callable[[Card], bool], held: Cards = ()
) -> Cards:
    """Draw and return cards from a protagonist's deck, or if `who` is None from the narrator's."""
    deck = turn.story.deck if who is None else turn.story.seat(who).deck
    cards, left = draw(deck, count, turn.rng, held)
    if who is None:
        turn.story = replace(turn.story, deck=left)
    else:
        turn.put_seat(replace(turn.story.seat(who), deck=left))
    turn.events.append(Drew(who, cards, sum(map(good, cards)), len(deck), sum(map(good, deck))))
    return cards
