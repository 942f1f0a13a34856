"""Parse the options that name a deck, or something that holds tokens."""

from bot.parse import matching, phone
from bot.parse.characters import protagonist
from bot.parse.name_index import ME, index
from bot.rules.cards import Cards
from bot.rules.errors import RuleError
from bot.rules.events import Pile
from bot.rules.views import View


def deck_owner(view: View, text: str | None) -> int | None:
    """Return the id of the protagonist whose deck is meant, or None for the narrator's."""
    view.running_story()
    is_only_narrator = view.narrating and not view.own
    if text is None:
        return None if is_only_narrator else protagonist(view, None).id
    is_narrator = matching.same(text, ["narrator", *(ME if is_only_narrator else ())])
    if is_narrator and not index(view).protagonists().whole(text):
        return None
    return protagonist(view, text).id


def deck_of(view: View, protagonist_id: int | None) -> tuple[str, Cards]:
    """Return the owner's name and the cards left in their deck. None is the narrator."""
    story = view.running_story()
    if protagonist_id is None:
        return "The narrator", story.deck
    owner = view.protagonist(protagonist_id)
    if not owner.seated:
        raise RuleError("{} has left the table. `/status` shows who is here.", owner.name)
    return owner.name, story.seat(protagonist_id).deck


def piles(view: View) -> dict[str, Pile | int]:
    """Return everything that holds tokens, by name: the two piles, and each protagonist's id."""
    return matching.labelled(
        pile={"Fortune Pool": Pile.POOL, "Doom": Pile.DOOM},
        protagonist={protagonist.name: protagonist.id for protagonist in view.seated},
    )


def pile(view: View, text: str) -> Pile | int:
    """Return the pile that the text names, or the protagonist's id."""
    text = "Doom" if phone.word(text) == "doom pool" else text
    return matching.choose(text, piles(view), "pool or protagonist")
