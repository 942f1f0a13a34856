"""The reply to `/my turns`: what waits across someone's tables, and what they missed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.rules import legal
from bot.rules.scenes import Call
from bot.rules.views import Seen
from bot.service.my_turns import InPrivate, MyTurns
from bot.service.reminders import RoundWaiting, Waiting
from bot.text import boards, calls, hands, log
from bot.text.markup import count, dotted, ordinal
from cogs.ui.buttons import Button, offers, verbs
from cogs.ui.reply import Reply

_IN_PRIVATE = "Something waits for you in private."
_MISSED_LINES = 40  # the newest, at one table; /log has the rest


@dataclass(frozen=True)
class _Item:
    """One thing that waits."""

    scene: str
    line: str
    more: Sequence[str] = ()
    buttons: Sequence[Button] = ()


def present(tables: Sequence[MyTurns], person: str, here: str, *lead: str) -> Reply:
    """Several things that wait are numbered, and so are their buttons."""
    items: list[_Item] = []
    for turns in tables:
        items += (item for item in _items(turns, person, here) if item not in items)
    lines = [*lead, "**Waiting for you**" if items else "Nothing on this server waits for you."]
    offered: list[Button] = []
    for number, item in enumerate(items, 1):
        bullet, buttons = "•", item.buttons
        if len(items) > 1:
            bullet, buttons = f"**{number}**", [offers.prefixed(str(number), b) for b in buttons]
        lines += [f"{bullet} <#{item.scene}> · {item.line}", *item.more]
        offered += buttons
    for turns in tables:
        lines += _missed(turns)
    return Reply(lines, offered)


def _items(turns: MyTurns, person: str, here: str) -> Iterator[_Item]:
    if turns.fall:
        yield _fall_item(turns, turns.fall)
    on_boards = []  # a round's own buttons draw for these
    for round in turns.rounds:
        if isinstance(round, InPrivate):
            yield _Item(round.scene, _IN_PRIVATE)
        else:
            yield _round_item(turns, round, person, here)
            on_boards += legal.attacks(turns.view.table, round.round)
    for test in turns.tests:
        if isinstance(test, InPrivate):
            yield _Item(test.scene, _IN_PRIVATE)
        elif test.test not in on_boards:
            yield _test_item(turns, test, here)
    for call in turns.calls:
        yield _call_item(turns, call, here)


def _fall_item(turns: MyTurns, fell: Seen) -> _Item:
    fall = turns.view.table.running_story().falls
    line = f"**Doom fell for the {ordinal(fall)} time.** Say what happens · [jump](<{fell.link}>)"
    return _Item(fell.channel, line, buttons=[offers.for_fall(turns.view, fall)])


def _round_item(turns: MyTurns, waiting: RoundWaiting, person: str, here: str) -> _Item:
    view, round = turns.view, waiting.round
    more = _note(turns, round.id, here)
    if round.finished:
        state, buttons = "is done", offers.to_move_on(view, round)
        more += [*boards.falls(round), *boards.results(view.table, round)]
    else:
        state, buttons = "waits for you", offers.for_round(view, round, person)
    if round.scene != here:
        buttons = [button.at(round.scene, round.room) for button in buttons]
    line = f"**Round {round.number}** {state} · [jump](<{waiting.link}>)"
    return _Item(round.scene, line, more, buttons)


def _test_item(turns: MyTurns, waiting: Waiting, here: str) -> _Item:
    test = waiting.test
    buttons = offers.for_test(turns.view, test)
    if test.scene != here:
        buttons = [button.at(test.scene, test.room) for button in buttons]
    line = f"{hands.awaiting(turns.view.table, test)} · [jump](<{waiting.link}>)"
    return _Item(test.scene, line, _note(turns, test.id, here), buttons)


def _call_item(turns: MyTurns, call: Call, here: str) -> _Item:
    table, made = turns.view.table, turns.entries.get(call.id)
    return _Item(
        call.scene,
        dotted(calls.heading(table, call), made and f"[jump](<{made.link}>)"),
        [*_note(turns, call.id, here), *calls.results(table, call)],
        [verbs.Dismiss(call.id).button("Dismiss", turns.view.id)],
    )


def _note(turns: MyTurns, action: int, here: str) -> list[str]:
    entry = turns.entries.get(action)
    return log.note(entry, here) if entry else []


def _missed(turns: MyTurns) -> list[str]:
    lines = log.missed(turns.view.table, turns.missed)
    if not lines:
        return []
    heading = [f"**Since you last acted at <#{turns.channel}>**"]
    if (left_out := len(lines) - _MISSED_LINES) > 0:
        heading.append(f"-# {count(left_out, 'earlier thing')} or more: `/log` there has them.")
    return heading + lines[-_MISSED_LINES:]
