"""What a new round's board adds about the last one, and about who is missing."""

from collections.abc import Collection

from bot.rules.scenes import Round
from bot.rules.views import View


def cut_short(round: Round | None) -> list[str]:
    """Return a warning if the round that a new one replaces was not finished."""
    if round is None or round.finished:
        return []
    return [f"-# Round {round.number} was not finished. `/undo` goes back to it."]


def all_away(view: View, round: Round, away: Collection[str]) -> list[str]:
    """Return a warning if a round has opened with nobody in it who will be reminded."""
    if any(view.protagonist(part.who).player not in away for part in round.parts):
        return []
    return ["-# All who are in this round are away, so they will not be reminded."]
