"""From a committed action to the messages that tell of it, and what it does to earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.render import events, hand_offs, hands, live_messages, log, offers, results, turns
from bot.render.hand_offs import to_ping
from bot.render.live_messages import Post
from bot.render.reply import Button, Reply
from bot.rules import events as e
from bot.rules import legal
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Call, Round
from bot.rules.table import players_of
from bot.rules.views import Seen, View
from bot.store.live_messages import Kind
from bot.store.viewed_actions import ActionViews, ViewedAction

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
    shared = (other for other in action.earlier.values() if other.message == entry.message)
    return sorted((entry for entry in shared if not entry.undone), key=lambda entry: entry.id)


def _tells_of_a_fall(entries: Sequence[Seen]) -> bool:
    """Such a message is never written over, since the narrator may have yet to read it."""
    return any(isinstance(event, e.DoomFell) for entry in entries for event in entry.events)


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
    whose = {(entry.actor, turns.whose(entry)) for entry in (*shown, entry)}
    # A hand that waits for the narrator has pinged them, and that line must stay.
    waiting = any(test.stage is Stage.WAITING for test in turns.hands_in(shown))
    has_room = len(turns.hands_in([*shown, entry])) <= _MOST_HANDS
    return len(whose) == 1 and turns.whose(entry) != 0 and has_room and not waiting


def _rewrites(action: ViewedAction) -> Iterator[Rewrite]:
    """A hand has one message, so it shrinks there when it is shown anew. So does what is undone."""
    now = {test.key: test for test in e.tests_in(action.entry.events)}
    for was in _continued(action):
        shown = _on_one_message(action, was.shown or was.revision)
        # A test can move into a private room, which then answers for its old message.
        if now[was.key].room == action.room and not _tells_of_a_fall(shown):
            rest = [_without(entry, was) for entry in shown]
            fate = "cancelled" if now[was.key].stage is Stage.VOID else ""
            # As it was posted, since its foe may have been unmasked further down.
            posted = next((test for test in turns.hands_in(shown) if test.key == was.key), was)
            line = hands.headline(action.before, posted)
            yield _rewrite(action, was.shown or was.revision, rest, line, fate)
    if action.undone and action.undone.room == action.room:
        undone = action.undone.entry
        rest = [entry for entry in _on_one_message(action, undone.id) if entry.id != undone.id]
        gist = log.gist(action.before, undone)
        is_hidden_again = not undone.events and not rest
        yield replace(_rewrite(action, undone.id, rest, gist, "undone"), deletes=is_hidden_again)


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


def _rewrite(action: ViewedAction, id: int, rest: Sequence[Seen], line: str, fate: str) -> Rewrite:
    """`rest` is what else the message showed, which stays."""
    view = action.after
    lines = [*turns.lines(view, rest), f"-# ~~{line}~~ · {fate}" if fate else f"-# {line}"]
    buttons = [button for test in turns.hands_in(rest) for button in offers.for_test(view, test)]
    return Rewrite(view, id, Reply(lines, buttons))


@dataclass(frozen=True)
class Presentation:
    """Boards and calls are not here: they are compared with the table afterwards."""

    answer: Post | Reply  # a Reply is private
    addition: Post | None = None  # an earlier message with the action added, to use if it can be
    is_quiet: bool = False  # the round's own line, or the call's message, is answer enough
    reports: Sequence[Post] = ()  # messages of their own, beside the answer
    rewrites: Sequence[Rewrite] = ()


def present(
    views: ActionViews, more: Sequence[str] = (), offered: Sequence[Button] = ()
) -> Presentation:
    """`more` and `offered` are the lines and buttons that the command itself adds."""
    own = _public(views.here, more, offered) if views.here else _private(views, more, offered)
    rewrites = [each for action in views.rooms.values() for each in _rewrites(action)]
    reports = [*own.reports, *_reports(views)]
    return replace(own, reports=reports, rewrites=rewrites) if reports or rewrites else own


def _public(action: ViewedAction, more: Sequence[str], offered: Sequence[Button]) -> Presentation:
    view, entry = action.after, action.entry
    if action.room:
        more = [*more, *hand_offs.shared_state(entry.events)]
    if any(isinstance(event, e.MarkedAway) for event in entry.events):
        more = [*hand_offs.excused(action.before, view), *more]
    if round := view.round(entry.id):
        return Presentation(_board(action, round, more))
    if call := view.call(entry.id):
        return Presentation(_call(action, call, more))
    reply = results.public(action, more)
    answer = _post(action, replace(reply, buttons=[*reply.buttons, *offered]) if offered else reply)
    addition = None
    may_edit = not reply.pings and not offered  # an edit pings nobody
    if may_edit and (shown := to_add_to(action)):
        added = _post(action, results.public(action, more, shown))
        addition = replace(added, message=replace(added.message, id=int(shown[-1].message)))
    if not reply.pings and all(map(_is_part_of_a_pass, entry.events)):
        return Presentation(Reply(reply.lines), addition, is_quiet=True)
    return Presentation(answer, addition)


def _is_part_of_a_pass(event: e.Event) -> bool:
    if isinstance(event, e.Tested):
        return event.test.passed and event.test.party
    return isinstance(event, e.Passed | e.CallFinished | e.RoundFinished)


def _post(action: ViewedAction, reply: Reply, scene: str = "") -> Post:
    return live_messages.post(action.after, reply, scene or action.entry.channel, action.entry.id)


def _board(action: ViewedAction, round: Round, more: Sequence[str]) -> Post:
    return _first_posting(action, round, Kind.BOARD, legal.to_move(action.after, round), more)


def _call(action: ViewedAction, call: Call, more: Sequence[str]) -> Post:
    view = action.after
    more = [*events.word(view, events.beside_tests(action.entry.events)), *more]
    if hand_offs.pools_moved(action.before, view) and not call.round:
        more += hand_offs.footer(view)
    return _first_posting(action, call, Kind.CALL, hands.waited_for(call), more)


def _first_posting(
    action: ViewedAction, of: Round | Call, kind: Kind, waited_on: list[int], more: Sequence[str]
) -> Post:
    view, entry = action.after, action.entry
    pings = to_ping(action.before, view, entry.events, entry.actor)
    unmentioned = [person for person in pings if person not in players_of(view, waited_on)]
    more = [*more, *hand_offs.hand_off(view, view, (), unmentioned)]
    return Post(action.after, live_messages.new(action.after, of, kind, entry, more), pings)


def _private(views: ActionViews, more: Sequence[str], offered: Sequence[Button]) -> Presentation:
    """For an action that is secret, or that belongs to another room than it was made in."""
    action = views.for_actor
    if action and action.entry.events:
        reply = results.private(action, more, offered)
    else:
        reply = Reply(["Done.", *more], offered)
    return Presentation(reply, reports=_post_in_its_own_room(views))


def _post_in_its_own_room(views: ActionViews) -> list[Post]:
    """A cancel or an undo made from outside a room is posted there, if anyone must hear of it."""
    room, scene = views.home
    action = views.rooms.get(room)
    if scene and action and action.entry.events and (reply := results.public(action)).pings:
        return [_post(action, reply, scene)]
    return []


def _reports(views: ActionViews) -> Iterator[Post]:
    """Yield a report for each call and round that the action finished."""
    # The result of a call to one person does its own reporting.
    own = results.calls_answered(views.here) if views.here else []
    for action in views.rooms.values():
        for event in action.entry.events:
            match event:
                case e.CallFinished(id, room) if room == action.room:
                    if (call := action.after.call(id)) and call not in own:
                        yield _report(action, call, Kind.RESULTS)
                case e.RoundFinished(id, _, room) if room == action.room:
                    if round := action.after.round(id):
                        yield _report(action, round, Kind.SUMMARY)


def _report(action: ViewedAction, of: Round | Call, kind: Kind) -> Post:
    message = live_messages.new(action.after, of, kind, action.entry)
    return Post(action.after, message, message.pings)
