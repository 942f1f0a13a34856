"""What a reminder says, with the buttons that would move play on; and what standing orders do."""

from bot.render import boards, hands, markup, offers
from bot.render.markup import count
from bot.render.message import Button, Message
from bot.rules import limits
from bot.rules.moves.waits import Orders
from bot.rules.table import Settings
from bot.store.schedule import Reminder

_MEANINGS = {
    Orders.WAIT: "When you are late I remind you, and the table waits.",
    Orders.DEFEND: "When you are late I draw your defences and calls, and pass your turn.",
    Orders.REPEAT: (
        "When you are late I draw your defences and calls, and make your last action again. "
        "If its target is gone, I pass."
    ),
}


def reminder(due: Reminder) -> Message:
    view = due.view
    left = [protagonist.id for protagonist in view.seated if protagonist.player in due.gone]
    tests, rounds = [], []
    for clock, owed in due.overdue.items():
        jump, round = f"[jump](<{due.links[clock]}>)", owed[0].round
        if round and not clock.who:
            state = "is done" if round.finished else "is not done"
            rounds += [f"**Round {round.number}** {state} · {jump}", *boards.results(view, round)]
        else:
            tests += [f"• {hands.awaiting(view, duty.test)} · {jump}" for duty in owed if duty.test]
    lines = ["**The story is waiting.**", *tests, *rounds]
    for protagonist_id in left:
        player = f"**{markup.name(view, protagonist_id)}**'s player"
        lines.append(f"{player} has left the server or this channel. **My turn** has **Skip**.")
    ending = " ".join(map(markup.mention, due.people))
    if any(clock.sent for clock in due.overdue):
        ending += " **My turn** has **Skip** and **Mark away**."
    return Message(lines, _reminder_buttons(due, left), [ending], due.people)


def _reminder_buttons(due: Reminder, left: list[int]) -> list[Button]:
    """One who is reminded of a test has its buttons. The narrator's ways past are on the panel."""
    theirs = (duty for clock, owed in due.overdue.items() for duty in owed if not clock.sent)
    tests = [duty.test for duty in theirs if duty.test and duty.who not in left]
    return [*offers.for_tests(due.view, tests), offers.my_turn(due.view)]


def standing_orders(orders: Orders, settings: Settings | None) -> list[str]:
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
