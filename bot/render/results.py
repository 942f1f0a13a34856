"""The reply to an ordinary action: what happened, its picture, who is next, and the buttons."""

from collections.abc import Sequence
from functools import partial

from bot.render import events, hand_offs, hands, log, offers, spends, turns, verbs
from bot.render.art import hand as art
from bot.render.hand_offs import to_ping
from bot.render.markup import dotted
from bot.render.message import Button, Message, Picture
from bot.rules import events as e
from bot.rules.hands import Test
from bot.rules.scenes import Call
from bot.rules.table import players_of
from bot.rules.views import Seen, View
from bot.store.viewed_actions import ViewedAction

_TOKENS = e.Earned | e.FortuneSpent | e.DoomSpent


def public(action: ViewedAction, more: Sequence[str] = (), shown: Sequence[Seen] = ()) -> Message:
    """`shown` are the earlier actions on a message that this one is added to."""
    view, entries, pings = action.after, [*shown, action.entry], _pings(action)
    in_round = view.round_at(action.entry.channel) is not None
    in_full = _lines(action, entries)
    lines = _lines(action, entries, brief=True) if in_round and view.settings.pictures else in_full
    ending = [*_small_print(action, entries, in_round=in_round), *_hand_off(action, pings)]
    buttons = _buttons(action, entries)
    picture = _picture(action, entries, in_full)
    return Message([*lines, *more], buttons, ending, pings, picture, public=True)


def private(action: ViewedAction, more: Sequence[str], offered: Sequence[Button]) -> Message:
    """Return the reply that only the actor sees."""
    lines = [*_lines(action, [action.entry]), *more]
    if e.has_secret_test(action.entry.events):
        lines.append("-# Secret: only narrators see this, and it moved no cards or tokens.")
        offered = [verbs.Reveal(action.entry.id).button("Reveal", action.after.id), *offered]
    return Message(lines, offered, picture=_picture(action, [action.entry], lines))


def calls_answered(action: ViewedAction) -> list[Call]:
    """Return the calls to one protagonist that this action finished, by a hand or by a pass."""
    if not action.after.calls:
        return []
    happened = action.entry.events
    passed = [test for test in e.tests_in(happened) if test.passed]
    alone = (test for test in (*turns.hands_in([action.entry]), *passed) if not test.party)
    ids = {test.id for test in alone if e.CallFinished(test.id, test.room) in happened}
    return [call for call in action.after.calls if call.id in ids]


# What happened


def _lines(action: ViewedAction, entries: Sequence[Seen], *, brief: bool = False) -> list[str]:
    drawn = turns.hands_in(entries)
    described = [line for entry in entries for line in spends.described(action.after, entry)]
    if not drawn and len(entries) == 1:
        return [*_other_lines(action), *described]
    notes = {hand.key: _opening_note(action, hand) for hand in drawn}
    return [*turns.lines(action.after, entries, notes, brief=brief), *dict.fromkeys(described)]


def _opening_note(action: ViewedAction, hand: Test) -> list[str]:
    """Return the note that began a test, unless it still shows on its call or board."""
    first, previous = action.earlier.get(hand.id), action.previous
    if first is None:
        return []
    if call := action.after.call(hand.id):
        on_board = call.round == call.id
        just_above = previous and any(test.id == hand.id for test in e.tests_in(previous.events))
        if on_board or just_above:
            return []
    return log.note(first, action.entry.channel)


def _other_lines(action: ViewedAction) -> list[str]:
    # That a narrator stood in goes in the small print.
    happened = (event for event in action.entry.events if not isinstance(event, e.StoodIn))
    # Who did what comes first, since it is what a notification shows.
    ordered = sorted(
        happened, key=lambda event: (not isinstance(event, e.Left), isinstance(event, e.Revealed))
    )
    told = events.word(action.after, events.in_brief(tuple(ordered)))
    lines = [*told[:1], *log.note(action.entry, action.entry.channel), *told[1:]]
    if action.undone:
        lines += log.taken_back(action.before, action.undone.entry)
    return lines + [
        f"• {hands.awaiting(action.after, test)}" for test in _tests_to_point_out(action)
    ]


def _tests_to_point_out(action: ViewedAction) -> list[Test]:
    """Return the live tests that an undo has brought back or changed, or that outlast a fight."""
    if any(isinstance(event, e.FightEnded) for event in action.entry.events):
        return [test for test in action.after.awaited if test.scene == action.entry.channel]
    if not action.undone:
        return []
    live = (test for test in action.after.tests if test.live and test.room == action.room)
    return [test for test in live if test not in action.before.tests]


def _picture(action: ViewedAction, entries: Sequence[Seen], lines: Sequence[str]) -> Picture | None:
    if not action.after.settings.pictures:
        return None
    secret = [event.test for event in action.entry.events if isinstance(event, e.SecretlyTested)]
    if drawn := turns.hands_in(entries) or (secret if len(secret) == 1 else []):
        is_one_sitter = all(test.who == drawn[0].who for test in drawn)
        sitter = (action.after.id, drawn[0].who) if is_one_sitter else None
        return Picture(lines, partial(art.of_tests, *drawn), sitter)
    for event in action.entry.events:
        if isinstance(event, e.AntagonistTested):
            return Picture(lines, partial(art.of_antagonist, event))
    return None


def _small_print(action: ViewedAction, entries: Sequence[Seen], *, in_round: bool) -> list[str]:
    """Return the line that says who stood in, where the tokens went, and what is left."""
    view, drawn = action.after, turns.hands_in(entries)
    happened = tuple(event for entry in entries for event in entry.events)
    stood_in = {
        events.stood_in(view, event): None for event in happened if isinstance(event, e.StoodIn)
    }
    moved, left = hands.tallied(*(hand.tally for hand in drawn)), ""
    # An edit must not take away the count that the message had.
    had_a_count = entries[1:] and any(isinstance(event, _TOKENS) for event in happened)
    if had_a_count or hand_offs.pools_moved(action.before, view):
        involved = [drawn[0].who] if drawn else e.protagonists_in(happened)
        # A round's newest message has the pools already.
        left = hand_offs.fortunes(view, involved) if in_round else hand_offs.pools(view, involved)
    line = dotted(*stood_in, moved, left)
    return [f"-# {line}"] if line else []


# Who is next


def _callers(action: ViewedAction) -> list[str]:
    """Return the narrators, other than the actor, whose call this result answers."""
    callers = {x for call in calls_answered(action) for x in action.after.reports_to(call.caller)}
    return sorted(callers - {action.entry.actor})


def _told_otherwise(action: ViewedAction) -> list[str]:
    """Return the narrators who were told of a static result that this action has changed.

    One more success on a result that is only minutes old is not worth a second ping.
    """
    before, people = action.before, list[str]()
    held = {test.key: test for test in before.tests if test.hand}
    for test in turns.hands_in([action.entry]):
        was = held.get(test.key)
        if was is None or test.ask.opponent or was.verdict.net == test.verdict.net:
            continue
        shown = action.earlier.get(was.shown)
        is_recent = shown and action.entry.time - shown.time <= turns.RECENT
        if not is_recent or was.verdict.outcome is not test.verdict.outcome:
            people += _told_of(before, was)
    return [person for person in people if person != action.entry.actor]


def _told_of(view: View, test: Test) -> tuple[str, ...]:
    call, round = view.call(test.id), view.round_at(test.scene)
    if call and call.finished and not view.round(call.round):
        return view.reports_to(call.caller)
    if round and (round.finished or test.id < round.id):
        return view.reports_to(round.caller)
    return ()


def _pings(action: ViewedAction) -> list[str]:
    before, actor = action.before, action.entry.actor
    people = [*to_ping(before, action.after, action.entry.events, actor), *_callers(action)]
    people += _told_otherwise(action)
    if action.undone:
        people += players_of(before, action.undone.protagonists)
    return [person for person in dict.fromkeys(people) if person != actor]


def _hand_off(action: ViewedAction, pings: Sequence[str]) -> list[str]:
    happened = action.entry.events
    if not _callers(action):  # a finished call then hands back in its report, or not at all
        happened = tuple(event for event in happened if not isinstance(event, e.CallFinished))
    lines = hand_offs.hand_off(action.before, action.after, happened, pings)
    return (
        [f"This changes the result. {line}" for line in lines] if _told_otherwise(action) else lines
    )


def _buttons(action: ViewedAction, entries: Sequence[Seen]) -> list[Button]:
    view, happened = action.after, action.entry.events
    if view.round_at(action.entry.channel) or view.story is None:
        return []
    shown = {test.key for entry in entries for test in e.tests_in(entry.events)}
    shown.update(test.key for test in _tests_to_point_out(action))
    buttons = offers.for_tests(view, (test for test in view.tests if test.key in shown))
    if any(isinstance(event, e.ConditionChanged) and event.is_wound for event in happened):
        buttons.append(offers.to_spend(view))
    if any(isinstance(event, e.FightEnded) for event in happened):
        buttons.append(offers.my_turn(view))
    falls = [event.fall for event in happened if isinstance(event, e.DoomFell)]
    buttons += (offers.for_fall(view, fall) for fall in falls)
    # If there are too many, it is the way to a panel that is left out.
    return sorted(buttons, key=lambda button: button.press.verb == verbs.MyTurn.word)
