"""From a committed action to the messages that tell of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules import legal
from bot.rules.pings import players_of, to_ping
from bot.rules.scenes import Call, Round
from bot.service.live_messages import Kind
from bot.service.views import ActionViews, ViewedAction
from bot.text import calls, events, replies
from cogs.ui.buttons import Button
from cogs.ui.present import earlier, live_messages, results
from cogs.ui.present.earlier import Rewrite
from cogs.ui.present.live_messages import Post
from cogs.ui.reply import Reply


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
    rewrites = [each for action in views.rooms.values() for each in earlier.rewrites(action)]
    return replace(own, reports=[*own.reports, *_reports(views)], rewrites=rewrites)


def _public(action: ViewedAction, more: Sequence[str], offered: Sequence[Button]) -> Presentation:
    view, entry = action.after, action.entry
    if action.room:
        more = [*more, *replies.shared_state(entry.events)]
    if any(isinstance(event, e.MarkedAway) for event in entry.events):
        more = [*replies.excused(action.before, view), *more]
    if round := view.round(entry.id):
        return Presentation(_board(action, round, more))
    if call := view.call(entry.id):
        return Presentation(_call(action, call, more))
    reply = results.public(action, more)
    answer = _post(action, replace(reply, buttons=[*reply.buttons, *offered]))
    addition = None
    may_edit = not reply.pings and not offered  # an edit pings nobody
    if may_edit and (shown := earlier.to_add_to(action)):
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
    if replies.pools_moved(action.before, view) and not call.round:
        more += replies.footer(view)
    return _first_posting(action, call, Kind.CALL, calls.waited_for(call), more)


def _first_posting(
    action: ViewedAction, of: Round | Call, kind: Kind, waited_on: list[int], more: Sequence[str]
) -> Post:
    view, entry = action.after, action.entry
    pings = to_ping(action.before, view, entry.events, entry.actor)
    unmentioned = [person for person in pings if person not in players_of(view, waited_on)]
    more = [*more, *replies.hand_off(view, view, (), unmentioned)]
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
