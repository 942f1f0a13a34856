"""Which older messages an action has made untrue, and what each should now say."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Call, Round
from bot.rules.views import View
from bot.service.views import ActionViews, ViewedAction
from bot.text import hands, log
from cogs.ui.present import live_messages
from cogs.ui.reply import Reply


@dataclass(frozen=True)
class Refresh:
    """An edit of an older message."""

    action: int  # whose message it is
    reply: Reply | None  # None takes only its buttons away
    report: bool = False  # it is the action's report, not its own message
    scene: str = ""  # where a report is, which may not be where its action was
    link: bool = False  # it shrinks to a line, which ends with a link to the newer message


def for_action(views: ActionViews) -> list[Refresh]:
    """Return at most one for each message. Where there are two reasons, the later one wins."""
    found = {
        (refresh.action, refresh.report): refresh
        for reason in (_open_rounds, _ended_rounds, _calls, _dropped_calls, _hands, _undone)
        for action in views.rooms.values()
        for refresh in reason(action)
        if refresh.action != action.entry.id
    }
    return list(found.values())


def _open_rounds(action: ViewedAction) -> Iterator[Refresh]:
    before = action.before.table
    for round in action.table.rounds:
        if round.room != action.room or round.id == action.entry.id:
            continue
        was = before.round(round.id)
        if was and _on_board(before, was) == _on_board(action.table, round):
            continue
        opened = action.earlier.get(round.id)
        yield Refresh(round.id, live_messages.board(action.after, round, opened))
        if round.finished:
            report = live_messages.round_report(action.after, round, "")
            yield Refresh(round.finished, report, report=True, scene=round.scene)
        elif was and was.finished:
            yield Refresh(was.finished, None, report=True, scene=round.scene)


def _on_board(table: View, round: Round) -> object:
    """Return all that a board is worded from, to compare."""
    foes = table.foes_in(round)
    fighters = [*(table.protagonist(part.who) for part in round.parts), *foes]
    return (
        round,
        table.defences(round),
        table.tracks,
        [(each.name, each.conditions) for each in fighters],
        [each.sighting() for each in foes],
        [each.player for each in table.protagonists],
    )


def _ended_rounds(action: ViewedAction) -> Iterator[Refresh]:
    for round in action.before.table.rounds:
        if round.room == action.room and not action.table.round(round.id):
            board = live_messages.board(action.before, round, action.earlier.get(round.id))
            yield Refresh(round.id, live_messages.closed(board, "This round is over."))
            if round.finished:
                yield Refresh(round.finished, None, report=True, scene=round.scene)


def _has_message_here(action: ViewedAction, call: Call) -> bool:
    """The attacks that a round opens with have none, since they are told on its board."""
    made = action.earlier.get(call.id)
    if call.room != action.room or made is None or not made.events:
        return False
    return not any(isinstance(event, e.RoundOpened) for event in made.events)


def _calls(action: ViewedAction) -> Iterator[Refresh]:
    handed_over = any(isinstance(event, e.PlayerChanged) for event in action.entry.events)
    for call in action.table.calls:
        was = action.before.table.call(call.id)
        unchanged = was and was.tests == call.tests and not handed_over
        if not unchanged and _has_message_here(action, call):
            yield from _call_and_its_report(action, call)


def _call_and_its_report(action: ViewedAction, call: Call) -> Iterator[Refresh]:
    yield Refresh(call.id, live_messages.call(action.after, call, action.earlier[call.id]))
    if call.finished and len(call.tests) > 1 and not call.round:
        report = live_messages.call_report(action.after, call, "")
        yield Refresh(call.finished, report, report=True, scene=call.scene)


def _dropped_calls(action: ViewedAction) -> Iterator[Refresh]:
    if action.table.story:
        return
    for call in action.before.table.calls:
        if call.out and _has_message_here(action, call):
            shown = live_messages.call(action.before, call, action.earlier[call.id])
            yield Refresh(call.id, live_messages.closed(shown, "The story ended first."))


def _hands(action: ViewedAction) -> Iterator[Refresh]:
    """A hand has one message. When it is shown anew, the old one shrinks."""
    shown = {test.key: test for test in e.tests_in(action.entry.events)}
    for was in action.before.table.tests:
        now = shown.get(was.key)
        # A test can move into a private room, which then answers for its old message.
        if (now or was).room == action.room and (refresh := _hand(action, was, now)):
            yield refresh


def _hand(action: ViewedAction, was: Test, shown_now: Test | None) -> Refresh | None:
    message = was.shown or was.revision
    if message == was.since and not was.hand:
        return None  # that is its call's message, or its round's board
    if shown_now and was.hand:
        fate = "cancelled" if shown_now.stage is Stage.VOID else ""
        return _shrunk(message, hands.headline(action.before.table, was), fate)
    return Refresh(message, None) if shown_now or _has_moved_on(action.table, was) else None


def _has_moved_on(table: View, was: Test) -> bool:
    """Return whether a test that was live has gone, or has reached another stage."""
    now = table.story.test(*was.key) if table.story else None
    return was.live and (now is None or now.stage is not was.stage)


def _undone(action: ViewedAction) -> Iterator[Refresh]:
    if action.undone and action.undone.room == action.room:
        entry = action.undone.entry
        yield _shrunk(entry.id, log.gist(action.before.table, entry), "undone")
        # Delivery passes over this if the action had no report.
        yield Refresh(entry.id, Reply(["-# ~~All were done.~~ · undone"]), report=True)


def _shrunk(action: int, line: str, fate: str) -> Refresh:
    line = f"-# ~~{line}~~ · {fate}" if fate else f"-# {line}"
    return Refresh(action, Reply([line]), link=True)
