"""From a committed action to all that is said of it. Nothing here sends, reads or waits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from bot.rules import events as e
from bot.rules import views
from bot.rules.hands import Stage, Test
from bot.rules.pings import players_of, to_ping
from bot.rules.values import replace
from bot.rules.views import Seen, View, Viewer
from bot.service.play import Done
from bot.text import events, hands, log, replies
from bot.text.markup import count, dotted
from cogs.ui import offers, refreshes, standing, verbs
from cogs.ui.art import hand as art
from cogs.ui.buttons import Button
from cogs.ui.refreshes import Refresh
from cogs.ui.reply import Picture, Reply

RECENT = 15 * 60  # seconds for which a hand's message is edited, before talk buries it


@dataclass(frozen=True)
class Report:
    """A message of its own, beside the reply."""

    scene: str
    reply: Reply
    hands_back: bool = True  # it gives a narrator results, and is kept up to date


@dataclass(frozen=True)
class Showing:
    reply: Reply
    replaces: int = 0  # the action whose message it may be written over, if pressed there
    reports: Sequence[Report] = ()
    refreshes: Sequence[Refresh] = ()
    lasting: bool = False  # later actions will edit its message


@dataclass(frozen=True)
class _Telling:
    """An action as one viewer sees it."""

    done: Done
    viewer: Viewer
    before: View
    table: View
    entry: Seen

    @staticmethod
    def to(viewer: Viewer, done: Done) -> "_Telling | None":
        entry = views.seen(done.kept.table, done.entry, viewer)
        if entry is None or not entry.events:
            return None
        before, after = views.view(done.before, viewer), views.view(done.kept.table, viewer)
        return _Telling(done, viewer, before, after, entry)

    @cached_property
    def hand(self) -> Test | None:
        """The hand that the action is about, if it is about one."""
        shown = (test for test in e.tests_in(self.entry.events) if test.stage is not Stage.VOID)
        return next((test for test in shown if test.hand), None)


def present(done: Done, more: Sequence[str] = (), offered: Sequence[Button] = ()) -> Showing:
    """`more` and `offered` are what the command itself has to add."""
    kept, id = done.kept, done.entry.id
    older = refreshes.of(done)
    told = _Telling.to(kept.viewer(), done)
    if told is None:
        reports = [*_in_its_room(done), *_reports(done, None)]
        return Showing(_in_private(done, more, offered), 0, reports, older)
    inline = _answered_call(told)
    reports = _reports(done, inline)
    more = [*more, *(replies.shared_state(told.entry.events) if kept.room else ())]
    round, call = kept.table.round(id), kept.table.call(id)
    if round:
        reply = _opening(told, standing.board(kept, round, done.entry), more)
    elif call:
        spent = events.word(told.table, events.beside_tests(told.entry.events))
        reply = _opening(told, standing.call(kept, call, done.entry), [*spent, *more])
    elif _only_passes(told):
        board = next(each for each in kept.table.rounds if each.scene == done.entry.channel)
        return Showing(Reply(events.word(told.table, told.entry.events)), board.id, reports, older)
    else:
        reply = _telling(told, more, inline)
    reply = replace(reply, buttons=[*reply.buttons, *offered])
    return Showing(
        reply, 0 if reply.pings else _editable(told), reports, older, bool(round or call)
    )


def _only_passes(told: _Telling) -> bool:
    """The board says enough of a turn with no test, unless a narrator took it for a player."""
    kinds = set(map(type, told.entry.events))
    return e.Passed in kinds and e.StoodIn not in kinds


def _answered_call(told: _Telling) -> int | None:
    """A call to one person, which this result's own message reports."""
    hand = told.hand
    finished = hand and e.CallFinished(hand.id, hand.room) in told.entry.events
    return hand.id if hand and finished and not hand.party else None


def _reports(done: Done, inline: int | None) -> list[Report]:
    kept, actor, found = done.kept, done.entry.actor, []
    for event in done.entry.events:
        if isinstance(event, e.CallFinished) and event.call != inline:
            if call := kept.table.call(event.call):
                found.append(Report(call.scene, standing.call_report(kept, call, actor)))
        elif isinstance(event, e.RoundFinished) and (round := kept.table.round(event.round)):
            found.append(Report(round.scene, standing.round_report(kept, round, actor)))
    return found


def _editable(told: _Telling) -> int:
    """The action that last showed this hand, if that is recent and still the last thing here."""
    hand, previous = told.hand, told.done.previous
    was = told.before.story.test(*hand.key) if hand and told.before.story else None
    if not was or not was.hand or not previous or previous.id != was.shown:
        return 0
    return previous.id if told.entry.time - previous.time <= RECENT else 0


def _opening(told: _Telling, reply: Reply, more: Sequence[str]) -> Reply:
    """A call's message or a board, as first posted."""
    moved = replies.footer(told.table) if replies.pools_moved(told.before, told.table) else []
    pings = to_ping(told.before, told.table, told.entry.events, told.entry.actor)
    unnamed = [person for person in pings if person not in reply.pings]
    ending = [*reply.ending, *replies.hand_off(told.table, told.table, (), unnamed), *moved]
    return replace(reply, lines=[*reply.lines, *more], ending=ending, pings=pings)


def _in_private(done: Done, more: Sequence[str], offered: Sequence[Button]) -> Reply:
    """Nothing of it is for this place: it is secret, or it belongs to another room."""
    rooms = (test.room for test in e.tests_in(done.entry.events))
    told = _Telling.to(Viewer(done.entry.actor, next(rooms, done.kept.room)), done)
    if told is None:
        return Reply(["Done.", *more], offered)
    lines = [*_words(told), *more]
    if e.has_secret_test(told.entry.events):
        lines.append("-# Secret: only narrators see this, and it moved no cards or tokens.")
        offered = [verbs.Reveal(done.entry.id).button("Reveal", done.kept.id), *offered]
    return Reply(lines, offered, picture=_picture(told, lines))


def _in_its_room(done: Done) -> list[Report]:
    """A cancel or an undo made from outside a room is posted there, if anyone must hear of it."""
    about = done.undid or done.entry
    places = [(test.room, test.scene) for test in e.tests_in(about.events)]
    room, scene = places[0] if places else (about.room or "", about.channel)
    there = replace(done, kept=replace(done.kept, room=room))
    told = _Telling.to(there.kept.viewer(), there)
    if told and (reply := _telling(told, (), None)).pings:
        return [Report(scene, reply, hands_back=False)]
    return []


def _telling(told: _Telling, more: Sequence[str], inline: int | None) -> Reply:
    table, hand = told.table, told.hand
    call = table.call(inline or 0)
    callers = set(table.reports_to(call.caller) if call else ()) - {told.entry.actor}
    happened = tuple(x for x in told.entry.events if callers or not isinstance(x, e.CallFinished))
    pings = [*to_ping(told.before, table, happened, told.entry.actor), *sorted(callers)]
    if undone := told.done.undid and views.seen(table, told.done.undid, told.viewer):
        pings += players_of(told.before, e.protagonists_in(undone.events))
    pings = [person for person in dict.fromkeys(pings) if person != told.entry.actor]
    ending = replies.hand_off(told.before, table, happened, pings)
    tokens = hands.moved(hand) if hand else ""
    # An edit must not take away the pools that the message showed before.
    shown_before = hand and hand.tally.tokens and not pings and _editable(told)
    moved = replies.pools_moved(told.before, table) or shown_before
    small = dotted(
        *(events.stood_in(table, x) for x in happened if isinstance(x, e.StoodIn)),
        tokens,
        moved and replies.pools(table, [hand.who] if hand else e.protagonists_in(happened)),
    )
    lines = [*_words(told), *more]
    picture, round = _picture(told, lines), table.round_at(told.entry.channel)
    if hand and round and not round.finished:  # results soon push the board off a phone's screen
        lines[-1] += f" · [back to the board](<{told.done.earlier[round.id].link}>)"
    ending = [*([f"-# {small}"] if small else []), *ending]
    return Reply(lines, _buttons(told), ending, pings, picture, public=True)


def _undone(told: _Telling) -> Seen | None:
    undid = told.done.undid
    return views.seen(told.table, replace(undid, undone=True), told.viewer) if undid else None


def _restored(told: _Telling) -> list[Test]:
    """The live tests that an undo has brought back or changed."""
    live = (test for test in told.table.tests if test.live and test.room == told.viewer.room)
    return [test for test in live if test not in told.before.tests] if told.done.undid else []


def _words(told: _Telling) -> list[str]:
    table, entry, hand = told.table, told.entry, told.hand
    happened = tuple(x for x in entry.events if not isinstance(x, e.StoodIn))
    own_note = log.note(entry, entry.channel)
    if hand:
        cards = [f"-# {line}" for line in hands.cards_of(table, hand)]
        if any(isinstance(x, e.Drew) and x.who == hand.who for x in happened):
            cards[0] += f" · {count(len(table.running_story().seat(hand.who).deck), 'card')} left"
        return [
            hands.headline(table, hand),
            *_earlier_note(told, hand),
            *own_note,
            *cards,
            *replies.chance_to_win(table, hand),
            *events.word(table, events.beside_tests(happened)),
        ]
    # Who did what comes first, since it is what a notification shows.
    ordered = sorted(happened, key=lambda x: (not isinstance(x, e.Left), isinstance(x, e.Revealed)))
    lines = events.word(table, events.in_brief(tuple(ordered)))
    lines[1:1] = own_note
    if undone := _undone(told):
        lines += log.taken_back(told.before, undone)
    return lines + [f"• {hands.awaiting(table, test)}" for test in _restored(told)]


def _earlier_note(told: _Telling, hand: Test) -> list[str]:
    """The note that began a test, unless its call, which keeps it, is still just above."""
    first, previous = told.done.earlier.get(hand.id), told.done.previous
    call = told.table.call(hand.id)
    above = previous and any(test.id == hand.id for test in e.tests_in(previous.events))
    if first is None or (call and (above or call.round == call.id)):
        return []
    seen = views.seen(told.table, first, told.viewer)
    return log.note(seen, told.entry.channel) if seen else []


def _picture(told: _Telling, lines: Sequence[str]) -> Picture | None:
    if not told.table.settings.pictures:
        return None
    secret = [x.test for x in told.entry.events if isinstance(x, e.SecretlyTested)]
    if hand := told.hand or (secret[0] if len(secret) == 1 else None):
        return Picture.of(lines, partial(art.of_test, hand))
    for event in told.entry.events:
        if isinstance(event, e.AntagonistTested):
            return Picture.of(lines, partial(art.of_antagonist, event))
    return None


def _buttons(told: _Telling) -> list[Button]:
    kept, table = told.done.kept, told.table
    found = offers.for_tests(kept, _restored(told))
    for test in e.tests_in(told.entry.events):
        found += offers.for_test(kept, test)
    changed = {x.who for x in told.entry.events if isinstance(x, e.ConditionChanged)}
    hurt = (c for c in (*table.protagonists, *table.antagonists) if {c.id, c.name} & changed)
    found += offers.for_conditions(kept, hurt, since=told.entry.id)
    falls = (x.fall for x in told.entry.events if isinstance(x, e.DoomFell))
    return [*found, *(offers.for_fall(kept, fall) for fall in falls)]
