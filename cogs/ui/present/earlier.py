"""What an action does to earlier results: it is added to one, or takes its place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.views import Seen, View
from bot.service.views import ViewedAction
from bot.text import hands, log, turns
from cogs.ui.buttons import offers
from cogs.ui.reply import Reply

RECENT = 15 * 60  # seconds for which a message is added to, before talk buries it
_MOST_HANDS, _MOST_ACTIONS = 4, 10  # in one message, so that it stays small


@dataclass(frozen=True)
class Rewrite:
    """An earlier message without its picture, and with a line for what it no longer shows."""

    view: View
    action: int  # whose message it is
    reply: Reply  # its last line is to end with a link to the newer message
    deletes: bool = False  # it goes instead, if it can, since the options under it hold a secret


def _on_one_message(action: ViewedAction, id: int) -> list[Seen]:
    """Return the standing actions that an action's message shows, oldest first."""
    entry = action.earlier.get(id)
    if entry is None or not entry.message:
        return []
    shared = (each for each in action.earlier.values() if each.message == entry.message)
    return sorted((each for each in shared if not each.undone), key=lambda each: each.id)


def _tells_of_a_fall(entries: Sequence[Seen]) -> bool:
    """Such a message is never written over, since the narrator may have yet to read it."""
    return any(isinstance(event, e.DoomFell) for each in entries for event in each.events)


def to_add_to(action: ViewedAction) -> list[Seen]:
    """Return the actions on the message that this one may be added to, if there is one.

    That is the last action's here, if it is recent, and shows the same hand or the same turn.
    """
    previous = action.previous
    if previous is None or action.entry.time - previous.time > RECENT:
        return []
    shown = _on_one_message(action, previous.id)
    if _tells_of_a_fall(shown):
        return []
    same_hand = any(
        was.shown == previous.id for was in _continued(action) if _is_drawn(action, was)
    )
    return shown if same_hand or _is_same_turn(action, shown) else []


def _continued(action: ViewedAction) -> list[Test]:
    """Return the hands that the action shows again, as they were before it."""
    keys = {test.key for test in e.tests_in(action.entry.events)}
    return [test for test in action.before.tests if test.hand and test.key in keys]


def _is_drawn(action: ViewedAction, test: Test) -> bool:
    return test.key in [each.key for each in turns.hands_in([action.entry])]


def _is_same_turn(action: ViewedAction, shown: Sequence[Seen]) -> bool:
    entry, round = action.entry, action.after.round_at(action.entry.channel)
    if round is None or not 0 < len(shown) < _MOST_ACTIONS or shown[0].id < round.id:
        return False
    whose = {(each.actor, turns.whose(each)) for each in (*shown, entry)}
    # A hand that waits for the narrator has pinged them, and that line must stay.
    waiting = any(test.stage is Stage.WAITING for test in turns.hands_in(shown))
    has_room = len(turns.hands_in([*shown, entry])) <= _MOST_HANDS
    return len(whose) == 1 and turns.whose(entry) != 0 and has_room and not waiting


def rewrites(action: ViewedAction) -> Iterator[Rewrite]:
    """A hand has one message, so it shrinks there when it is shown anew. So does what is undone."""
    now = {test.key: test for test in e.tests_in(action.entry.events)}
    for was in _continued(action):
        shown = _on_one_message(action, was.shown or was.revision)
        # A test can move into a private room, which then answers for its old message.
        if now[was.key].room == action.room and not _tells_of_a_fall(shown):
            rest = [_without(each, was) for each in shown]
            fate = "cancelled" if now[was.key].stage is Stage.VOID else ""
            # As it was posted, since its foe may have been unmasked further down.
            posted = next((each for each in turns.hands_in(shown) if each.key == was.key), was)
            line = hands.headline(action.before, posted)
            yield _rewrite(action, was.shown or was.revision, rest, line, fate)
    if action.undone and action.undone.room == action.room:
        undone = action.undone.entry
        rest = [each for each in _on_one_message(action, undone.id) if each.id != undone.id]
        gist = log.gist(action.before, undone)
        is_hidden_again = not undone.events and not rest
        yield replace(_rewrite(action, undone.id, rest, gist, "undone"), deletes=is_hidden_again)


def _without(entry: Seen, hand: Test) -> Seen:
    """Return an action without a hand. If that was all that it showed, nothing is left of it."""
    tests = e.tests_in(entry.events)
    if tests and all(test.key == hand.key for test in tests):
        return replace(entry, events=(), note="")
    others = (x for x in entry.events if not (isinstance(x, e.Tested) and x.test.key == hand.key))
    return replace(entry, events=tuple(others))


def _rewrite(action: ViewedAction, id: int, rest: Sequence[Seen], line: str, fate: str) -> Rewrite:
    """`rest` is what else the message showed, which stays."""
    view = action.after
    lines = [*turns.lines(view, rest), f"-# ~~{line}~~ · {fate}" if fate else f"-# {line}"]
    buttons = [each for test in turns.hands_in(rest) for each in offers.for_test(view, test)]
    return Rewrite(view, id, Reply(lines, buttons))
