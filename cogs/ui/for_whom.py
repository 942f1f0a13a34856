"""Which protagonist a press is for, when its button works for whoever presses it."""

from collections.abc import Callable, Sequence

from bot.rules.views import View
from bot.text import replies
from bot.text.markup import clip
from cogs.ui.buttons import Button
from cogs.ui.context import Context
from cogs.ui.reply import Reply

ButtonFor = Callable[[int, str], Button]  # the same press for one protagonist, with a label


async def among(
    ctx: Context,
    view: View,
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
    offered = (button_for(who, clip(view.protagonist(who).name, 38)) for who in able)
    question = "For whom?" if able[1:] else "Your own part is done. Stand in for another?"
    await ctx.ask([question], *offered)
    return None


async def in_call(ctx: Context, call: int, button_for: ButtonFor) -> int | None:
    """Return the one whom a call waits for that the press is for, or None after asking which."""
    view = await ctx.view()
    made = view.call(call)
    own, others = ([t.who for t in each] for each in view.calls_open_to(ctx.person, call))
    if not own and not others:
        lead = "This call is not waiting for you, so nothing changed."
        await ctx.reply(Reply([f"{lead} {replies.left_to_draw(view, call)}"]))
        return None
    played = [each.id for each in view.own]
    takes_part = made is not None and any(test.who in played for test in made.tests)
    return await among(ctx, view, own, others, takes_part, button_for)
