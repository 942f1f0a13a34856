"""States and events as JSON. An event is stored as {"its tag": {its fields}}."""

from typing import Any, TypeVar

import msgspec

from bot.rules import events as e
from bot.rules.cards import PACK, Card
from bot.rules.events import Event, Events
from bot.rules.table import Table
from bot.store import format1, format2, sightings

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


def _to_card(kind: type, value: Any) -> Card:
    if kind is not Card or not isinstance(value, str):
        raise TypeError("Expected a card")
    return Card(value)


# Cards are the one type that needs a hook. A look-up takes half the time of `str`.
encoder = msgspec.json.Encoder(enc_hook={card: str(card) for card in PACK}.__getitem__)
_EVENTS = msgspec.json.Decoder(list[dict[str, msgspec.Raw]])
_TAG_OF = {kind: tag for tag, kind in TAGS.items()}


def encode_table(table: Table) -> bytes:
    return encoder.encode(sightings.for_each(table, sightings.folded))


def dump_table(table: Table) -> str:
    return encode_table(table).decode()


def filled_in(table: Table) -> Table:
    """Return a table with what older formats did not store."""
    return format2.table(format1.table(table))


def build(kind: type[T], decoded: object) -> T:
    """Return a dataclass from JSON that is decoded already."""
    return msgspec.convert(decoded, kind, dec_hook=_to_card)


def _decoder(kind: type[T]) -> msgspec.json.Decoder[T]:
    return msgspec.json.Decoder(kind, dec_hook=_to_card)


_TABLE = _decoder(Table)
_KINDS = {tag: _decoder(kind) for tag, kind in TAGS.items()}


def load_table(text: str | bytes | msgspec.Raw) -> Table:
    return filled_in(sightings.for_each(_TABLE.decode(text), sightings.unfolded))


def tagged(events: Events) -> list[dict[str, Event]]:
    """Return each event as a dict of one item, keyed by its tag."""
    return [{_TAG_OF[type(event)]: event} for event in events]


def dump_events(events: Events) -> str:
    return encoder.encode(tagged(events)).decode()


def load_events(text: str | bytes) -> Events:
    stored = (pair for each in _EVENTS.decode(text) for pair in each.items())
    try:
        return tuple(format1.event(_KINDS[kind].decode(fields)) for kind, fields in stored)
    except KeyError as unknown:
        raise msgspec.ValidationError(f"Unknown event {unknown!s:.40}") from None
