"""From a handler's move to its messages: commit it, present it, deliver it."""

from collections.abc import Sequence

from bot.rules.turn import Move, Turn
from bot.service.play import Done
from bot.service.views import action_views
from cogs.ui import delivery, targets
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, origin
from cogs.ui.present.actions import present


async def act(interaction: Interaction, move: Move, note: str | None = None) -> None:
    """Make a move at this channel's table, and announce it."""
    done = await interaction.client.service.play.act(origin(interaction), move, note or "")
    await announce(interaction, done)


async def narrate(interaction: Interaction, move: Move, note: str | None = None) -> None:
    """Like `act`, for a move that only a narrator may make."""
    await act(interaction, narrator_only(move), note)


def narrator_only(move: Move) -> Move:
    """Check the role before the move reads its options, so that an error cannot leak a secret."""

    def checked(turn: Turn) -> None:
        turn.require_narrator()
        move(turn)

    return checked


async def announce(
    interaction: Interaction, done: Done, more: Sequence[str] = (), offered: Sequence[Button] = ()
) -> None:
    """Tell of a committed action, adding `more` lines and `offered` buttons to its reply."""
    await delivery.Delivery(interaction, done, present(action_views(done), more, offered)).run()


# Kept only for code written against version 1.0.0.
logger, who = delivery.log, targets.protagonist
