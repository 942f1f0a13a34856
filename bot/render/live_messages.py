"""What each live message should read now. Every function takes the public view of its room."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bot.render import boards, events, hand_offs, hands, log, markup, offers, verbs
from bot.render.message import CONTENT, Button, Message, Place, Style, parse_press
from bot.rules import duties, views
from bot.rules import events as e
from bot.rules.scenes import Call, Round, Unmasking
from bot.rules.table import players_of
from bot.rules.views import Seen, View
from bot.store.live_messages import Kind, LiveMessage

Entries = Mapping[int, Seen]  # the actions that began or finished the table's rounds and calls
_CROWD = 12  # protagonists and foes, past which a board clips its note
_LAST_LINE = 240  # characters left on a board for who is waited on


def post(view: View, reply: Message, scene: str, action: int = 0, id: int = 0) -> Message:
    """Return a reply as a scene's message with fixed words, as of the table's last `action`."""
    live = saying(LiveMessage(scene, view.room, action=action or view.counter, id=id), reply)
    return replace(as_message(view, live, newest=True), picture=reply.picture, files=reply.files)


def saying(message: LiveMessage, reply: Message) -> LiveMessage:
    stored = tuple(
        (button.label, str(button.press), button.style.value) for button in reply.buttons
    )
    lines, ending, pings = tuple(reply.lines), tuple(reply.ending), tuple(reply.pings)
    return replace(message, lines=lines, ending=ending, buttons=stored, pings=pings)


def _buttons(message: LiveMessage) -> list[Button]:
    parsed = ((label, parse_press(id), style) for label, id, style in message.buttons)
    return [Button(label, press, Style(style)) for label, press, style in parsed if press]


def as_message(view: View, message: LiveMessage, *, newest: bool) -> Message:
    """Return a message in full. The `newest` in a scene has the open round's line and buttons."""
    own, ending = _buttons(message), list(message.ending)
    round = view.round_at(message.scene) if newest else None
    own = offers.within_limit(own, offers.for_round(view, round) if round else ())
    if round and not message.erased:  # a line could not be taken off it again
        ending = [line for line in ending if line != _pools(view)]
        ending.append(f"-# {boards.waiting_for(view, round)} · {hand_offs.pools(view)}")
    return Message(
        message.lines, own, ending, message.pings, public=True, place=Place(view, message)
    )


def fresh(view: View, message: LiveMessage, entries: Entries) -> LiveMessage:
    """Return a message as it should read now."""
    renewed = replace(message, more=(), erased=False) if message.erased else message
    later = _unmaskings_below(view, message)
    as_worn = views.before_unmaskings(view, later)
    if reply := _live_reply(as_worn, renewed, entries):
        if not all(each.foe for each in later):  # two of its foes are one now, which would show
            reply = replace(reply, lines=message.lines)
        return saying(renewed, reply)
    if message.kind is Kind.TEXT:
        offered = [
            button
            for button in offers.renewed(view, _buttons(message), message.action)
            if button.label
        ]
        return saying(message, Message(message.lines, offered, message.ending, message.pings))
    return saying(message, Message(message.lines, (), _last_words(view, message), message.pings))


def _unmaskings_below(view: View, message: LiveMessage) -> list[Unmasking]:
    """Return those since a message was posted, which someone catching up has yet to read of."""
    subject = _subject(view, message)
    return [each for each in subject.unmaskings if each.action > message.action] if subject else []


def _subject(view: View, message: LiveMessage) -> Round | Call | None:
    find = view.round if message.kind in (Kind.BOARD, Kind.SUMMARY) else view.call
    return find(message.subject)


def _live_reply(view: View, message: LiveMessage, entries: Entries) -> Message | None:
    """Return a board, a call or the report of either, or None if its subject is gone."""
    round, call = view.round(message.subject), view.call(message.subject)
    entry, more = entries.get(message.action), message.more
    match message.kind:
        case Kind.BOARD if round:
            return _board(view, round, entry, more)
        case Kind.SUMMARY if round and round.finished == message.action:
            return _summary(view, round, entry)
        case Kind.SUMMARY if round:
            return Message([f"-# ~~Round {round.number} is done.~~ · reopened"])
        case Kind.CALL if call:
            return _call(view, call, entry, more)
        case Kind.RESULTS if call and call.finished == message.action:
            return _results(view, call, entry)
        case Kind.RESULTS if call:
            return Message(["-# ~~All were done.~~ · undone"])
    return None


def _last_words(view: View, message: LiveMessage) -> Sequence[str]:
    """Return the ending of a message whose round or call is gone."""
    if message.kind is Kind.BOARD:
        return ["-# This round is over."]
    if message.kind is Kind.CALL and message.ending:
        return ["-# This call is over." if view.story else "-# The story ended first."]
    return message.ending


def can_change(view: View, message: LiveMessage, *, newest: bool) -> bool:
    """Return whether a message may need another edit, so that it must be remembered."""
    if newest and view.round_at(message.scene):
        return True
    if message.kind is Kind.TEXT:
        for_tests = verbs.OnHand | verbs.OnCall
        return any(isinstance(verbs.read(button.press), for_tests) for button in _buttons(message))
    subject = _subject(view, message)
    return subject is not None and message.action in (subject.id, subject.finished)


def hands_off(content: Message) -> bool:
    """Return whether play waits on a message, so that it must not be lost."""
    live = content.at.live
    if live.kind is Kind.TEXT:
        return bool(content.pings)
    subject = _subject(content.at.view, live)
    is_report = live.kind in (Kind.SUMMARY, Kind.RESULTS)
    return subject is not None and subject.finished == (live.action if is_report else 0)


def in_the_log(view: View, entries: Entries) -> Iterator[LiveMessage]:
    """Yield, still blank, the messages that the log has for a room's rounds and calls.

    That finds those that an undo has revived, and those posted before an upgrade.
    """
    for round in view.rounds:
        yield from _logged(view, round, Kind.BOARD, entries.get(round.id))
        yield from _logged(view, round, Kind.SUMMARY, entries.get(round.finished))
    for call in view.calls:
        made = entries.get(call.id)
        if made and not any(isinstance(event, e.RoundOpened) for event in made.events):
            yield from _logged(view, call, Kind.CALL, made)
        # A call that was withdrawn had no report, and its action's may be of something else.
        last = entries.get(call.finished)
        if call.tests[1:] and last and e.CallFinished(call.id, call.room) in last.events:
            yield from _logged(view, call, Kind.RESULTS, last)


def _logged(view: View, of: Round | Call, kind: Kind, entry: Seen | None) -> Iterator[LiveMessage]:
    id = entry and (entry.message if kind in (Kind.BOARD, Kind.CALL) else entry.report)
    if entry and id and of.room == view.room:
        yield LiveMessage(of.scene, of.room, kind, of.id, entry.id, id=int(id))


def new(view: View, of: Round | Call, kind: Kind, entry: Seen, more: Sequence[str] = ()) -> Message:
    """Return a board, a call or the report of either, as the action `entry` first posts it."""
    blank = LiveMessage(of.scene, view.room, kind, of.id, entry.id, more=tuple(more))
    return as_message(view, fresh(view, blank, {entry.id: entry}), newest=True)


def _pools(view: View) -> str:
    return f"-# {hand_offs.pools(view)}"


def _call(view: View, call: Call, made: Seen | None, more: Sequence[str]) -> Message:
    lines = [
        *hands.call(view, list(call.tests)),
        *(log.note(made, call.scene) if made else ()),
        *hands.call_results(view, call),
        *more,
    ]
    out, is_party = hands.waited_for(call), len(call.tests) > 1
    ending = hands.waiting_line(view, out, names=is_party)
    if call.round and out:  # the round's own line says who is waited on
        ending[-1] = hands.mentions(view, out)
    return Message(lines, offers.for_call(view, call.id), ending, players_of(view, out))


def _board(view: View, round: Round, opened: Seen | None, more: Sequence[str]) -> Message:
    heading = [f"### Round {round.number}", *boards.falls(round)]
    heading += _opening(view, round, opened) if opened else ()
    out = duties.out_in(view, round)
    ending = list(filter(None, (hands.mentions(view, out), _pools(view))))
    space = CONTENT - _LAST_LINE - markup.size("\n".join([*heading, *more, *ending]))
    lines = [*heading, *boards.lines(view, round, space), *more]
    return Message(lines, (), ending, players_of(view, out))


def _opening(view: View, round: Round, opened: Seen) -> list[str]:
    """Return the round's note, and what changed in the scene as it opened."""
    # In a crowd, the note gives way to the lines that play depends on. /log has all of it.
    if len(round.parts) + len(round.foes) > _CROWD:
        opened = replace(opened, note=markup.clip(opened.note, 80))
    changes = [event for event in opened.events if isinstance(event, events.SceneChange)]
    entrances = [event for event in changes if isinstance(event, e.Entered) and not event.was]
    changes = [event for event in changes if event not in entrances]
    if entrances and round.number > 1:  # the foes' own lines have their ranks
        changes.append(e.Entered(tuple(name for event in entrances for name in event.names), None))
    clauses = markup.first_lines((events.clause(view, change) for change in changes), 200)
    return [*log.note(opened, round.scene), *([f"-# {markup.dotted(*clauses)}"] if clauses else [])]


def _summary(view: View, round: Round, finished: Seen | None) -> Message:
    heading, narrators = f"**Round {round.number} is done.**", _to_tell(view, round, finished)
    lines = [*boards.falls(round), _addressed(heading, narrators), *boards.results(view, round)]
    return Message(lines, (), [_pools(view)], narrators)


def _results(view: View, call: Call, finished: Seen | None) -> Message:
    narrators = _to_tell(view, call, finished)
    lines = [_addressed(hands.call_heading(view, call), narrators), *hands.call_results(view, call)]
    return Message(lines, pings=narrators)


def _to_tell(view: View, of: Round | Call, finished: Seen | None) -> list[str]:
    """Return the narrators whom a report pings. One who finished it is already looking."""
    return [each for each in view.reports_to(of.caller) if not finished or each != finished.actor]


def _addressed(heading: str, people: Sequence[str]) -> str:
    return " ".join([heading, *map(markup.mention, people)])
