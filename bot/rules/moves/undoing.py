"""Taking an action back."""

from dataclasses import replace

from bot.rules import events as e
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.turn import Turn


def is_undoable(events: e.Events) -> bool:
    """Return whether an action can be undone. Changes of narrator, player or place cannot."""
    lasting = e.NarratorChanged | e.PlayerChanged | e.MarkedAway | e.Linked | e.Undone
    return not all(isinstance(event, lasting) for event in events)


def is_theirs_to_undo(entry: Entry, person: str) -> bool:
    """Return whether a player may undo an action: their own, unless it let them see a card."""
    return entry.actor == person and not any(isinstance(event, e.Drew) for event in entry.events)


def undo(turn: Turn, entry: Entry, before: Table) -> None:
    now, secret = turn.table, e.is_secret(entry.events)
    # A secret action changes only antagonists, and a player's own never does. So a player's undo
    # can pass over secret actions, and its refusal cannot betray them.
    if secret:
        turn.table = replace(now, antagonists=before.antagonists)
    else:
        players = {each.id: each.player for each in now.protagonists}
        cast = (replace(p, player=players.get(p.id, p.player)) for p in before.protagonists)
        antagonists = before.antagonists if turn.narrating else now.antagonists
        turn.table = replace(
            before, narrators=now.narrators, protagonists=tuple(cast), antagonists=antagonists
        )
    # It is told as widely as any part of the action was.
    rooms = (event.audience(entry.room or "") for event in entry.events)
    room = min((each for each in rooms if each is not None), default="")
    turn.events.append(e.Undone(entry.id, secret, room))
