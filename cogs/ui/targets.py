"""Whom a command's options mean, looked up inside its move."""

from bot.parse import characters
from bot.rules.hands import Stage
from bot.rules.turn import Turn


def protagonist(turn: Turn, text: str | None) -> int:
    """Return the id of the protagonist that an `as` option means."""
    return characters.protagonist(turn.view, turn.actor.person, text).id


def hand_holder(turn: Turn, text: str | None) -> int:
    """Like `protagonist`, but by default the actor's own who has an open hand."""
    return characters.holder(turn.view, turn.actor.person, text, Stage.OPEN, turn.actor.scene).id
