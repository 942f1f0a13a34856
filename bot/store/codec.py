"""States and events as JSON. An event is stored as {"its tag": {its fields}}.

The fields of the dataclasses in `bot.rules`, and the values of their enums, are the stored format.
Any change to them needs a new one: an older bot would drop a field that might keep a secret.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import msgspec

from bot.rules import events as e
from bot.rules.cards import PACK, Card
from bot.rules.events import Event, Events
from bot.rules.sheets import Antagonist, Sheet, Sighting
from bot.rules.table import Table
from bot.store import old_formats

_AS_ABOVE = Sheet("")  # no real sheet has a blank name

T = TypeVar("T")

# The tags are the stored format. A class may be renamed, and its tag may not.
TAGS: dict[str, type[Event]] = {
    "StoryStarted": e.StoryStarted,
    "StoryEnded": e.StoryEnded,
    "NarratorChanged": e.NarratorChanged,
    "SettingsChanged": e.SettingsChanged,
    "Linked": e.Linked,
    "Joined": e.Joined,
    "Left": e.Left,
    "SheetChanged": e.SheetChanged,
    "Prepared": e.Prepared,
    "ConditionChanged": e.ConditionChanged,
    "Drew": e.Drew,
    "Tested": e.Tested,
    "Answered": e.Answered,
    "AntagonistTested": e.AntagonistTested,
    "Earned": e.Earned,
    "FortuneSpent": e.FortuneSpent,
    "DoomSpent": e.DoomSpent,
    "GritSpent": e.GritSpent,
    "TokensMoved": e.TokensMoved,
    "DoomFell": e.DoomFell,
    "Undone": e.Undone,
    "SecretlyTested": e.SecretlyTested,
    "Revealed": e.Revealed,
    "Entered": e.Entered,
    "Exited": e.Exited,
    "StoodIn": e.StoodIn,
    "CallFinished": e.CallFinished,
    "RoundOpened": e.RoundOpened,
    "Passed": e.Passed,
    "RoundFinished": e.RoundFinished,
    "FightEnded": e.FightEnded,
    "TrackChanged": e.TrackChanged,
    "GritRestored": e.GritRestored,
    "PlayerChanged": e.PlayerChanged,
    "MarkedAway": e.MarkedAway,
    "FollowedOrders": e.FollowedOrders,
    "Numbered": e.Numbered,
}

# Cards are the one type that needs a hook. A look-up takes half the time of `str`.
encoder = msgspec.json.Encoder(enc_hook={card: str(card) for card in PACK}.__getitem__)
_EVENTS = msgspec.json.Decoder(list[dict[str, msgspec.Raw]])
_TAG_OF = {kind: tag for tag, kind in TAGS.items()}

FORMAT = 4


def folded(antagonist: Antagonist) -> Antagonist:
    rest = (
        replace(sighting, faced=_AS_ABOVE) if sighting.faced == above.faced else sighting
        for above, sighting in pairwise(antagonist.seen)
    )
    return replace(antagonist, seen=(*antagonist.seen[:1], *rest))


def unfolded(antagonist: Antagonist) -> Antagonist:
    def filled(above: Sighting, sighting: Sighting) -> Sighting:
        return sighting if sighting.faced.name else replace(sighting, faced=above.faced)

    return replace(antagonist, seen=tuple(accumulate(antagonist.seen, filled)))


def _for_each_antagonist(table: Table, change: Callable[[Antagonist], Antagonist]) -> Table:
    """Return the table with each antagonist that has several sightings changed."""
    if not any(antagonist.seen[1:] for antagonist in table.antagonists):
        return table
    changed = (
        change(antagonist) if antagonist.seen[1:] else antagonist
        for antagonist in table.antagonists
    )
    return replace(table, antagonists=tuple(changed))


def _to_card(kind: type, value: Any) -> Card:
    if kind is not Card or not isinstance(value, str):
        raise TypeError("Expected a card")
    return Card(value)


def encode_table(table: Table) -> bytes:
    return encoder.encode(_for_each_antagonist(table, folded))


def dump_table(table: Table) -> str:
    return encode_table(table).decode()


def filled_in(table: Table) -> Table:
    """Return a table with what older formats did not store."""
    return old_formats.from_format_2(old_formats.from_format_1(table))


def build(kind: type[T], decoded: object) -> T:
    """Return a dataclass from JSON that is decoded already."""
    return msgspec.convert(decoded, kind, dec_hook=_to_card)


def _decoder(kind: type[T]) -> msgspec.json.Decoder[T]:
    return msgspec.json.Decoder(kind, dec_hook=_to_card)


_TABLE = _decoder(Table)
_KINDS = {tag: _decoder(kind) for tag, kind in TAGS.items()}


def load_table(text: str | bytes | msgspec.Raw) -> Table:
    return filled_in(_for_each_antagonist(_TABLE.decode(text), unfolded))


def tagged(events: Events) -> list[dict[str, Event]]:
    """Return each event as a dict of one item, keyed by its tag."""
    return [{_TAG_OF[type(event)]: event} for event in events]


def dump_events(events: Events) -> str:
    return encoder.encode(tagged(events)).decode()


def load_events(text: str | bytes) -> Events:
    stored = (pair for each in _EVENTS.decode(text) for pair in each.items())
    try:
        return tuple(
            old_formats.event_from_format_1(_KINDS[kind].decode(fields)) for kind, fields in stored
        )
    except KeyError as unknown:
        raise msgspec.ValidationError(f"Unknown event {unknown!s:.40}") from None
