"""What a new round's board adds about the last one and who is missing, and ending one from afar."""

from collections.abc import Collection, Sequence

from bot.render import offers, verbs
from bot.render.message import Message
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


def to_end_from_afar(view: View, rounds: Sequence[Round]) -> Message:
    """Return the offer to end other scenes' rounds, whose threads may have been deleted."""
    lines, buttons = ["No round is open here. End one from afar, as when its thread is gone?"], []
    for place, round in enumerate(rounds, 1):
        lines.append(f"{place}. Round {round.number} in <#{round.scene}>")
        label = f"{offers.ending(view, round)} elsewhere (round {round.number})"
        button = verbs.EndRound(round.id).button(
            f"{place}: {label}" if rounds[1:] else label, view.id
        )
        buttons.append(button.at(round.scene, round.room))
    return Message(lines, buttons)
