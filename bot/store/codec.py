"""States and events as JSON. An event is stored as {"ItsClassName": {its fields}}."""

from typing import Any, get_args

import msgspec

from bot.rules.cards import Card
from bot.rules.events import Event, Events
from bot.rules.table import Table


def _to_card(kind: type, value: Any) -> Card:
    if kind is not Card or not isinstance(value, str):
        raise TypeError("Expected a card")
    return Card(value)


encoder = msgspec.json.Encoder(enc_hook=str)  # cards are the one type that needs a hook
_TABLE = msgspec.json.Decoder(Table, dec_hook=_to_card)
_EVENTS = msgspec.json.Decoder(list[dict[str, msgspec.Raw]])
_KINDS = {kind.__name__: msgspec.json.Decoder(kind, dec_hook=_to_card) for kind in get_args(Event)}


def dump_table(table: Table) -> str:
    return encoder.encode(table).decode()


def load_table(text: str | msgspec.Raw) -> Table:
    return _TABLE.decode(text)


def tagged(events: Events) -> list[dict[str, Event]]:
    return [{type(event).__name__: event} for event in events]


def dump_events(events: Events) -> str:
    return encoder.encode(tagged(events)).decode()


def load_events(text: str | msgspec.Raw) -> Events:
    stored = (pair for each in _EVENTS.decode(text) for pair in each.items())
    try:
        return tuple(_KINDS[kind].decode(fields) for kind, fields in stored)
    except KeyError as unknown:
        raise msgspec.ValidationError(f"Unknown event {unknown!s:.40}") from None
