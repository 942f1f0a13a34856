"""From a committed action to every message that is posted or edited because of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules.pings import to_ping
from bot.service.views import ActionViews, ViewedAction
from bot.text import events, replies
from cogs.ui.buttons import Button
from cogs.ui.present import live_messages, refreshes, results
from cogs.ui.present.refreshes import Refresh
from cogs.ui.reply import Reply


@dataclass(frozen=True)
class Report:
    """A message of its own, beside the reply."""

    scene: str
    reply: Reply
    hands_back: bool = True  # it gives a narrator results, and is kept up to date


@dataclass(frozen=True)
class Presentation:
    reply: Reply
    replaces: int = 0  # the action whose message the reply may overwrite, if pressed there
    reports: Sequence[Report] = ()
    refreshes: Sequence[Refresh] = ()
    is_live: bool = False  # the reply is a call or a board, which later actions will edit


def present(
    views: ActionViews, more: Sequence[str] = (), offered: Sequence[Button] = ()
) -> Presentation:
    """`more` and `offered` are the lines and buttons that the command itself adds."""
    own = _public_reply(views.here, more, offered) if views.here else _private(views, more, offered)
    return replace(
        own, reports=[*own.reports, *_reports(views)], refreshes=refreshes.for_action(views)
    )


def _public_reply(
    action: ViewedAction, more: Sequence[str], offered: Sequence[Button]
) -> Presentation:
    if round := _round_passed_in(action):
        # Pressed on the board, the board's own edit is the whole answer.
        return Presentation(Reply(events.word(action.table, action.entry.events)), round)
    if action.room:
        more = [*more, *replies.shared_state(action.entry.events)]
    live = _new_live_message(action, more)
    reply = live or results.public(action, more)
    return Presentation(
        replace(reply, buttons=[*reply.buttons, *offered]),
        replaces=0 if reply.pings else results.editable_message(action),  # an edit pings nobody
        is_live=live is not None,
    )


def _round_passed_in(action: ViewedAction) -> int:
    """Return the round in which a player has just taken their own turn with no test, or 0."""
    kinds = set(map(type, action.entry.events))
    round = action.table.round_at(action.entry.channel)
    return round.id if round and e.Passed in kinds and e.StoodIn not in kinds else 0


def _new_live_message(action: ViewedAction, more: Sequence[str]) -> Reply | None:
    """Return the board or the call's message as first posted, if the action made either."""
    table, entry = action.table, action.entry
    if round := table.round(entry.id):
        reply = live_messages.board(action.after, round, entry)
    elif call := table.call(entry.id):
        reply = live_messages.call(action.after, call, entry)
        more = [*events.word(table, events.beside_tests(entry.events)), *more]
    else:
        return None
    pings = to_ping(action.before.table, table, entry.events, entry.actor)
    not_yet_mentioned = [person for person in pings if person not in reply.pings]
    ending = [*reply.ending, *replies.hand_off(table, table, (), not_yet_mentioned)]
    if replies.pools_moved(action.before.table, table):
        ending += replies.footer(table)
    return replace(reply, lines=[*reply.lines, *more], ending=ending, pings=pings)


def _private(views: ActionViews, more: Sequence[str], offered: Sequence[Button]) -> Presentation:
    """For an action that is secret, or that belongs to another room than it was made in."""
    action = views.for_actor
    if action and action.entry.events:
        reply = results.private(action, more, offered)
    else:
        reply = Reply(["Done.", *more], offered)
    return Presentation(reply, reports=_post_in_its_own_room(views))


def _post_in_its_own_room(views: ActionViews) -> list[Report]:
    """A cancel or an undo made from outside a room is posted there, if anyone must hear of it."""
    room, scene = views.home
    action = views.rooms.get(room)
    if action and action.entry.events and (reply := results.public(action)).pings:
        return [Report(scene, reply, hands_back=False)]
    return []


def _reports(views: ActionViews) -> Iterator[Report]:
    """Yield a report for each call and round that the action finished."""
    # The result of a call to one person does its own reporting.
    own = results.call_answered(views.here) if views.here else None
    for action in views.rooms.values():
        table, view = action.table, action.after
        for event in action.entry.events:
            match event:
                case e.CallFinished(id, room) if room == view.room:
                    if (call := table.call(id)) and call != own:
                        yield Report(call.scene, live_messages.call_report(view, call, views.actor))
                case e.RoundFinished(id, _, room) if room == view.room:
                    if round := table.round(id):
                        report = live_messages.round_report(view, round, views.actor)
                        yield Report(round.scene, report)
