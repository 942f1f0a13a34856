"""From a committed action to the messages that tell of it, and what it does to earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.render import events, hand_offs, hands, live_messages, log, offers, results, turns
from bot.render.hand_offs import to_ping
from bot.render.message import Button, Message
from bot.rules import duties
from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Call, Round
from bot.rules.table import players_of
from bot.rules.views import Seen
from bot.store.live_messages import Kind, LiveMessage
from bot.store.viewed_actions import ActionViews, ViewedAction

_MOST_HANDS, _MOST_ACTIONS = 4, 10  # in one message, so that it stays small


def messages(
    views: ActionViews, more: Sequence[str] = (), offered: Sequence[Button] = ()
) -> list[Message]:
    """Return an action's answer, which alone may be private, and then its reports.

    `more` and `offered` are the lines and buttons that the command itself adds.
    """
    own = [_in_public(views.here, more, offered)] if views.here else _apart(views, more, offered)
    return [*own, *_reports(views), *_wounds_from_afar(views)]


def _wounds_from_afar(views: ActionViews) -> list[Message]:
    """Tell in the table's channel of a wound, or its undoing, that its player could not see."""
    action = views.rooms.get("")
    if action is None or action is views.here or views.here is None:
        return []
    told = (action.undone.entry if action.undone else action.entry).events
    if not any(isinstance(event, e.ConditionChanged) and event.in_the_open for event in told):
        return []
    view = action.after
    return [live_messages.post(view, results.public(action), view.home, action.entry.id)]


def _with_notices(action: ViewedAction, more: Sequence[str]) -> Sequence[str]:
    if action.room:
        more = [*more, *hand_offs.shared_state(action.entry.events)]
    if any(isinstance(event, e.MarkedAway) for event in action.entry.events):
        more = [*hand_offs.excused(action.before, action.after), *more]
    return more


def _in_public(action: ViewedAction, more: Sequence[str], offered: Sequence[Button]) -> Message:
    view, entry, more = action.after, action.entry, _with_notices(action, more)
    if round := view.round(entry.id):
        return _opening(action, round, Kind.BOARD, duties.out_in(view, round), more)
    if call := view.call(entry.id):
        more = [*events.word(view, events.beside_tests(entry.events)), *more]
        if hand_offs.pools_moved(action.before, view) and not call.round:
            more += hand_offs.footer(view)
        return _opening(action, call, Kind.CALL, hands.waited_for(call), more)
    reply = results.public(action, more)
    if not reply.pings and all(map(_is_part_of_a_pass, entry.events)):
        return Message(reply.lines)  # the round's own line, or the call's message, tells the others
    if offered:
        reply = replace(reply, buttons=[*reply.buttons, *offered])
    return live_messages.post(view, reply, entry.channel, entry.id)


def _is_part_of_a_pass(event: e.Event) -> bool:
    if isinstance(event, e.Tested):
        return event.test.passed and event.test.party
    return isinstance(event, e.Passed | e.CallFinished | e.RoundFinished)


def _opening(
    action: ViewedAction, of: Round | Call, kind: Kind, waited_on: list[int], more: Sequence[str]
) -> Message:
    view, entry = action.after, action.entry
    pings = to_ping(action.before, view, entry.events, entry.actor)
    unmentioned = [person for person in pings if person not in players_of(view, waited_on)]
    more = [*more, *hand_offs.hand_off(view, view, (), unmentioned)]
    return replace(live_messages.new(view, of, kind, entry, more), pings=pings)


def _apart(views: ActionViews, more: Sequence[str], offered: Sequence[Button]) -> list[Message]:
    """For an action that is secret, or that belongs to another room than it was made in."""
    action = views.for_actor
    if action and action.entry.events:
        private = results.private(action, more, offered)
    else:
        private = Message(["Done.", *more], offered)
    # A cancel or an undo made from outside a room is posted there, if anyone must hear of it.
    room, scene = views.home
    there = views.rooms.get(room)
    if scene and there and there.entry.events and (reply := results.public(there)).pings:
        return [private, live_messages.post(there.after, reply, scene, there.entry.id)]
    return [private]


def _reports(views: ActionViews) -> Iterator[Message]:
    """Yield a report for each call and round that the action finished."""
    # The result of a call to one person does its own reporting.
    own = results.calls_answered(views.here) if views.here else []
    for action in views.rooms.values():
        for event in action.entry.events:
            match event:
                case e.CallFinished(id, room) if room == action.room:
                    if (call := action.after.call(id)) and call not in own:
                        yield live_messages.new(action.after, call, Kind.RESULTS, action.entry)
                case e.RoundFinished(id, _, room) if room == action.room:
                    if round := action.after.round(id):
                        yield live_messages.new(action.after, round, Kind.SUMMARY, action.entry)


# What it does to earlier messages


def added(action: ViewedAction, own: Message, more: Sequence[str]) -> Message | None:
    """Return an earlier message with the action added, if that can stand in for its `own`."""
    is_live = own.place and own.place.live.kind is not Kind.TEXT
    if own.pings or is_live or not (shown := _to_add_to(action)):  # an edit pings nobody
        return None
    reply, entry = results.public(action, _with_notices(action, more), shown), action.entry
    return live_messages.post(action.after, reply, entry.channel, entry.id, int(shown[-1].message))


def _on_one_message(action: ViewedAction, id: int) -> list[Seen]:
    """Return the standing actions that an action's message shows, oldest first."""
    entry = action.earlier.get(id)
    if entry is None or not entry.message:
        return []
    shared = (other for other in action.earlier.values() if other.message == entry.message)
    return sorted((entry for entry in shared if not entry.undone), key=lambda entry: entry.id)


def _tells_of_a_fall(entries: Sequence[Seen]) -> bool:
    """Such a message is never written over, since the narrator may have yet to read it."""
    return any(isinstance(event, e.DoomFell) for entry in entries for event in entry.events)


def _to_add_to(action: ViewedAction) -> list[Seen]:
    """Return the actions on the message that this one may be added to, if there is one.

    That is the last action's here, if it is recent, and shows the same hand or the same turn.
    """
    previous = action.previous
    if previous is None or action.entry.time - previous.time > turns.RECENT:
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
    held = (test for test in action.before.tests if test.hand and test.key in keys)
    # Of an action that is told late, it is not known where they were shown.
    return [test for test in held if (test.shown or test.revision) in action.earlier]


def _is_drawn(action: ViewedAction, test: Test) -> bool:
    return test.key in [each.key for each in turns.hands_in([action.entry])]


def _is_same_turn(action: ViewedAction, shown: Sequence[Seen]) -> bool:
    entry, round = action.entry, action.after.round_at(action.entry.channel)
    if round is None or not 0 < len(shown) < _MOST_ACTIONS or shown[0].id < round.id:
        return False
    whose = {(entry.actor, turns.whose(entry)) for entry in (*shown, entry)}
    # A hand that waits for the narrator has pinged them, and that line must stay.
    waiting = any(test.stage is Stage.WAITING for test in turns.hands_in(shown))
    has_room = len(turns.hands_in([*shown, entry])) <= _MOST_HANDS
    return len(whose) == 1 and turns.whose(entry) != 0 and has_room and not waiting


def superseded(views: ActionViews, link: str) -> Iterator[tuple[int, LiveMessage]]:
    """Yield each earlier action whose message shrinks to a `link`, and what is left of that.

    A hand has one message, so it shrinks there when it is shown anew. So does what is undone.
    """
    jump = f" · [jump](<{link}>)" if link else ""
    for action in views.rooms.values():
        now = {test.key: test for test in e.tests_in(action.entry.events)}
        for was in _continued(action):
            shown = _on_one_message(action, was.shown or was.revision)
            # A test can move into a private room, which then answers for its old message.
            if now[was.key].room == action.room and not _tells_of_a_fall(shown):
                # As it was posted, since its foe may have been unmasked further down.
                posted = next((test for test in turns.hands_in(shown) if test.key == was.key), was)
                line = hands.headline(action.before, posted)
                if now[was.key].stage is Stage.VOID:
                    line = f"~~{line}~~ · cancelled"
                rest = [_without(entry, was) for entry in shown]
                yield was.shown or was.revision, _shrunk(action, rest, line + jump)
        if action.undone and action.undone.room == action.room:
            undone = action.undone.entry
            rest = [entry for entry in _on_one_message(action, undone.id) if entry.id != undone.id]
            left = _shrunk(action, rest, f"~~{log.gist(action.before, undone)}~~ · undone{jump}")
            # If it is a secret again, the options under its message would give that away.
            yield undone.id, replace(left, unwanted=not undone.events and not rest)


def _without(entry: Seen, hand: Test) -> Seen:
    """Return an action without a hand. If that was all that it showed, nothing is left of it."""
    tests = e.tests_in(entry.events)
    if tests and all(test.key == hand.key for test in tests):
        return replace(entry, events=(), note="")
    others = (
        event
        for event in entry.events
        if not (isinstance(event, e.Tested) and event.test.key == hand.key)
    )
    return replace(entry, events=tuple(others))


def _shrunk(action: ViewedAction, rest: Sequence[Seen], line: str) -> LiveMessage:
    """`rest` is what else the message showed, which stays. The log has its id and its scene."""
    view = action.after
    buttons = offers.for_tests(view, (test for test in turns.hands_in(rest) if test in view.tests))
    blank = LiveMessage("", view.room, action=action.entry.id, bare=True)
    return live_messages.saying(blank, Message([*turns.lines(view, rest), f"-# {line}"], buttons))
