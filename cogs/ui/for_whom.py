"""Which protagonist a press is for, when its button works for whoever presses it."""

from collections.abc import Callable, Sequence

from bot.service.views import TableView, table_view
from bot.text import replies
from bot.text.markup import clip
from cogs.ui import reply
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, origin

ButtonFor = Callable[[int, str], Button]  # the same press for one protagonist, with a label


async def among(
    interaction: Interaction,
    view: TableView,
    own: Sequence[int],
    others: Sequence[int],
    takes_part: bool,
    button_for: ButtonFor,
) -> int | None:
    """Return the only protagonist that the press can be for, or None after asking which.

    A narrator who `takes_part` with a protagonist of their own is asked before they stand in, so
    that a double tap takes nobody else's turn.
    """
    able = own or others
    if not able[1:] and (own or not takes_part):
        return able[0]
    offered = (button_for(who, clip(view.table.protagonist(who).name, 38)) for who in able)
    question = "For whom?" if able[1:] else "Your own part is done. Stand in for another?"
    await reply.tell(interaction, [question], *offered)
    return None


async def in_call(interaction: Interaction, call: int, button_for: ButtonFor) -> int | None:
    """Like `among`, for those whom a call still waits for."""
    here = origin(interaction)
    view = table_view(await interaction.client.service.play.look(here), here.person)
    table, made = view.table, view.table.call(call)
    own, others = ([t.who for t in each] for each in table.calls_open_to(here.person, call))
    if not own and not others:
        lead = "This call is not waiting for you, so nothing changed."
        await reply.tell(interaction, [f"{lead} {replies.left_to_draw(table, call)}"])
        return None
    played = [each.id for each in table.played_by(here.person)]
    takes_part = made is not None and any(test.who in played for test in made.tests)
    return await among(interaction, view, own, others, takes_part, button_for)
