"""A reminder: all that is overdue in one channel, with the buttons that would move it on."""

from collections.abc import Collection, Sequence

from bot.rules import legal
from bot.rules.views import View
from bot.service.reminders import RoundWaiting, Waiting
from bot.text import boards, hands, markup
from cogs.ui.buttons import Button, offers
from cogs.ui.reply import Reply


def present(
    view: View,
    tests: Sequence[Waiting],
    rounds: Sequence[RoundWaiting],
    people: Sequence[str],
    gone: Collection[str] = (),
) -> Reply:
    """`gone` are those that it was for who have left the server, or cannot see this channel."""
    left = [each.id for each in view.seated if each.player in gone]
    lines = ["**The story is waiting.**"]
    for test in tests:
        lines.append(f"• {hands.awaiting(view, test.test)} · [jump](<{test.link}>)")
    for each in rounds:
        state = "is done" if each.round.finished else "is not done"
        lines.append(f"**Round {each.round.number}** {state} · [jump](<{each.link}>)")
        lines += boards.results(view, each.round)
    for who in left:
        player = f"**{markup.name(view, who)}**'s player"
        lines.append(f"{player} has left the server or this channel. A narrator can **Skip** them.")
    ending = " ".join(map(markup.mention, people))
    if any(each.wait.sent for kind in (tests, rounds) for each in kind):  # the second reminder
        ending += " **Skip** passes for them, and draws any defence."
    return Reply(lines, _buttons(view, tests, rounds, left), [ending], people)


def _buttons(
    view: View, tests: Sequence[Waiting], rounds: Sequence[RoundWaiting], left: list[int]
) -> list[Button]:
    """It has an open round's other buttons by being the newest message."""
    scene = next(each.wait.channel for kind in (tests, rounds) for each in kind)
    overdue = [each.round for each in rounds if each.wait.sent]
    silent = [who for round in overdue for who in legal.to_move(view, round)]
    silent += [*(each.test.who for each in tests if each.wait.sent), *left]
    for_tests = offers.for_tests(view, (each.test for each in tests))
    if all(
        each.wait.sent or each.test.who in left for each in tests
    ):  # it is for the narrator, who has Skip
        for_tests = [each for each in for_tests if not offers.is_own_answer(each)]
    return [
        *offers.to_move_past(view, scene, dict.fromkeys(silent)),
        *(button for round in overdue for button in offers.to_move_on(view, round)),
        *for_tests,
    ]
