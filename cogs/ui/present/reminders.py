"""A reminder: all that is overdue in one channel, with the buttons that would move it on."""

from collections.abc import Sequence

from bot.service.reminders import RoundWaiting, Waiting
from bot.service.views import TableView
from bot.text import boards, hands, markup
from cogs.ui.buttons import Button, offers
from cogs.ui.reply import Reply


def present(
    view: TableView,
    tests: Sequence[Waiting],
    rounds: Sequence[RoundWaiting],
    people: Sequence[str],
) -> Reply:
    lines = ["**The story is waiting.**"]
    for test in tests:
        lines.append(f"• {hands.awaiting(view.table, test.test)} · [jump](<{test.link}>)")
    for each in rounds:
        state = "is done" if each.round.finished else "is not done"
        lines.append(f"**Round {each.round.number}** {state} · [jump](<{each.link}>)")
        lines += boards.results(view.table, each.round)
    ending = " ".join(map(markup.mention, people))
    if any(each.wait.sent for kind in (tests, rounds) for each in kind):  # the second reminder
        ending += " A narrator can act for them with these buttons, or `/cancel` the test."
    return Reply(lines, _buttons(view, tests, rounds), [ending], people)


def _buttons(
    view: TableView, tests: Sequence[Waiting], rounds: Sequence[RoundWaiting]
) -> list[Button]:
    """It has an open round's other buttons by being the newest message."""
    overdue = (each.round for each in rounds if each.wait.sent)
    buttons = [button for round in overdue for button in offers.to_move_on(view, round)]
    return buttons + offers.for_tests(view, (each.test for each in tests))
