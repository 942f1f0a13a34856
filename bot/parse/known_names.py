"""The one list of the names that a person may type here, each with whom it means.

It is made from a view, so a player's has no secret in it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from bot.rules.names import copy_stem, fold, is_numbered_after, unnumbered
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View, public_order

C = TypeVar("C", bound=Character, covariant=True)


class Kind(Enum):
    SHOWN = auto()  # what the players here call a protagonist, or a foe whom they have met
    FORMER = auto()  # what that foe wore until it was unmasked
    ORIGINAL = auto()  # "a thug" for "thug 1", while they have met only its copies
    TRUE = auto()  # the own name of a foe in disguise, and "Changeling 2" for "nun 2"
    PLURAL = auto()  # "thug", to be typed in the plural, for each copy on stage
    OTHER_PLURAL = auto()  # likewise "Changeling" for each nun, and "nun" once they are unmasked
    HIDDEN = auto()  # the own name of one whom they have not met
    ELSEWHERE = auto()  # what that one wears in a private place
    LEFT = auto()  # what an antagonist's last copies wore


TOLD = (Kind.SHOWN, Kind.FORMER, Kind.ORIGINAL, Kind.PLURAL)  # the rest are secrets
MET = (Kind.SHOWN, Kind.FORMER, Kind.ORIGINAL, Kind.TRUE)
UNMET = (Kind.HIDDEN, Kind.ELSEWHERE)


@dataclass(frozen=True)
class Name(Generic[C]):
    """One thing that may be typed, and one character whom it may mean."""

    text: str
    kind: Kind
    means: C


def shown_as(character: Character) -> str:
    """Return the name that would be posted here."""
    if not isinstance(character, Antagonist):
        return character.name
    return character.seen_as() if character.known else character.name_on_arrival


def called_after(foe: Antagonist) -> str:
    """Return the name that would be posted, without a copy's number."""
    return unnumbered(shown_as(foe)) if foe.copy else shown_as(foe)


def known_names(view: View) -> list[Name[Character]]:
    names: list[Name[Character]] = [
        Name(protagonist.name, Kind.SHOWN, protagonist) for protagonist in view.protagonists
    ]
    met = sorted((foe for foe in view.antagonists if foe.known), key=public_order)
    taken = {foe.seen_as() for foe in met}
    names += (name for foe in met for name in _names_of_met(view, foe, taken))
    # Records of other rooms may share a name, which then means the original.
    unmet = sorted((foe for foe in view.antagonists if not foe.known), key=lambda x: not x.original)
    worn = [Name(shown_as(foe), Kind.ELSEWHERE, foe) for foe in unmet if shown_as(foe) != foe.name]
    hidden = [Name(foe.name, Kind.HIDDEN, foe) for foe in unmet]
    names += {fold(name.text): name for name in (*worn, *hidden)}.values()
    names += (Name(foe.copies_wore, Kind.LEFT, foe) for foe in view.originals if foe.copies_wore)
    return names


def _names_of_met(view: View, foe: Antagonist, taken: set[str]) -> Iterator[Name[Antagonist]]:
    shown, original = foe.seen_as(), view.antagonist(foe.original) if view.narrating else None
    yield Name(shown, Kind.SHOWN, foe)
    former = [was for sighting in foe.seen for was in sighting.former]
    yield from (Name(was, Kind.FORMER, foe) for was in former if was not in taken)
    if foe.is_masked():
        yield Name(foe.name, Kind.TRUE, foe)
    if not foe.copy or not foe.on_stage():
        return
    if foe.is_masked() and (number := shown.removeprefix(unnumbered(shown))):
        numbered = copy_stem(foe.name) + number
        if numbered not in taken:
            yield Name(numbered, Kind.TRUE, foe)
    yield Name(unnumbered(shown), Kind.PLURAL, foe)
    yield from (Name(unnumbered(was), Kind.OTHER_PLURAL, foe) for was in former)
    if original:
        yield Name(copy_stem(original.name), Kind.OTHER_PLURAL, foe)
    if original and not original.known and not foe.is_masked():
        is_told = is_numbered_after(shown, original.name)
        yield Name(original.name, Kind.ORIGINAL if is_told else Kind.TRUE, foe)
