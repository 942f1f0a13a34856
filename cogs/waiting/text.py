"""What a reminder says, with the buttons that would move play on; and what standing orders do."""

from collections.abc import Sequence

from bot.render import boards, hands, markup, offers
from bot.render.markup import count
from bot.render.reply import Button, Reply
from bot.rules import legal, limits
from bot.rules.moves.waits import Orders
from bot.rules.table import Settings
from bot.rules.views import View
from bot.store.schedule import Reminder, RoundWaiting, Waiting

_MEANINGS = {
    Orders.WAIT: "When you are late I remind you, and the table waits.",
    Orders.DEFEND: "When you are late I draw your defences and calls, and pass your turn.",
    Orders.REPEAT: (
        "When you are late I draw your defences and calls, and make your last action again. "
        "If its target is gone, I pass."
    ),
}


def reminder(due: Reminder) -> Reply:
    view, tests, rounds, people, gone = due.view, due.overdue, due.rounds, due.people, due.gone
    left = [protagonist.id for protagonist in view.seated if protagonist.player in gone]
    lines = ["**The story is waiting.**"]
    for test in tests:
        lines.append(f"• {hands.awaiting(view, test.test)} · [jump](<{test.link}>)")
    for waiting in rounds:
        state = "is done" if waiting.round.finished else "is not done"
        lines.append(f"**Round {waiting.round.number}** {state} · [jump](<{waiting.link}>)")
        lines += boards.results(view, waiting.round)
    for protagonist_id in left:
        player = f"**{markup.name(view, protagonist_id)}**'s player"
        lines.append(f"{player} has left the server or this channel. A narrator can **Skip** them.")
    ending = " ".join(map(markup.mention, people))
    if any(
        waiting.wait.sent for kind in (tests, rounds) for waiting in kind
    ):  # the second reminder
        ending += " **Skip** passes for them, and draws any defence."
    return Reply(lines, _reminder_buttons(view, tests, rounds, left), [ending], people)


def _reminder_buttons(
    view: View, tests: Sequence[Waiting], rounds: Sequence[RoundWaiting], left: list[int]
) -> list[Button]:
    """It has an open round's other buttons by being the newest message."""
    scene = next(waiting.wait.channel for kind in (tests, rounds) for waiting in kind)
    overdue = [waiting.round for waiting in rounds if waiting.wait.sent]
    silent = [protagonist_id for round in overdue for protagonist_id in legal.to_move(view, round)]
    silent += [*(waiting.test.who for waiting in tests if waiting.wait.sent), *left]
    for_tests = offers.for_tests(view, (waiting.test for waiting in tests))
    if all(
        waiting.wait.sent or waiting.test.who in left for waiting in tests
    ):  # it is for the narrator, who has Skip
        for_tests = [button for button in for_tests if not offers.is_own_answer(button)]
    return [
        *offers.to_move_past(view, scene, dict.fromkeys(silent)),
        *(button for round in overdue for button in offers.to_move_on(view, round)),
        *for_tests,
    ]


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
