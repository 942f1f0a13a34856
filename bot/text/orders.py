"""What a player is told of their standing orders."""

from bot.rules import limits
from bot.rules.moves.waits import Orders
from bot.rules.table import Settings
from bot.text.markup import count

_MEANINGS = {
    Orders.WAIT: "When you are late I remind you, and the table waits.",
    Orders.DEFEND: "When you are late I draw your defences and calls, and pass your turn.",
    Orders.REPEAT: (
        "When you are late I draw your defences and calls, and make your last action again. "
        "If its target is gone, I pass."
    ),
}


def word(orders: Orders, settings: Settings | None) -> list[str]:
    """`settings` are those of the table that they ask from, if there is one."""
    lines = [f"**Your orders on this server: {orders}.** {_MEANINGS[orders]}"]
    if orders is Orders.WAIT:
        return [*lines, "-# With `late:defend` or `late:repeat`, play goes on without you."]
    lines.append(
        "I spend nothing, and ping you with the result. "
        f"After {limits.ORDERS_IN_A_ROW} in a row, you are marked away. "
        "What I have already reminded you of is still yours to do."
    )
    if settings and settings.remind_after:
        lines.append(f"-# At this table, late is {count(settings.remind_after, 'hour')}.")
    elif settings:
        lines.append("-# This table's reminders are off, so here you are never late.")
    return lines
