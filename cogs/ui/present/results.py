"""The reply to an ordinary action: what happened, its picture, who is next, and the buttons."""

from collections.abc import Sequence
from functools import partial

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.pings import players_of, to_ping
from bot.rules.scenes import Call
from bot.service.views import ViewedAction
from bot.text import events, hands, log, replies
from bot.text.markup import count, dotted
from cogs.ui.art import hand as art
from cogs.ui.buttons import Button, offers, verbs
from cogs.ui.reply import Picture, Reply

RECENT = 15 * 60  # seconds for which a hand's message is edited, before talk buries it


def public(action: ViewedAction, more: Sequence[str] = ()) -> Reply:
    hand, pings = _hand(action), _pings(action)
    lines = [*_lines(action, hand), *more]
    picture = _picture(action, hand, lines)
    if hand:
        lines[-1] = dotted(lines[-1], _link_to_board(action))
    ending = [*_small_print(action, hand, may_edit=not pings), *_hand_off(action, pings)]
    return Reply(lines, _buttons(action), ending, pings, picture, public=True)


def private(action: ViewedAction, more: Sequence[str], offered: Sequence[Button]) -> Reply:
    """Return the reply that only the actor sees."""
    hand = _hand(action)
    lines = [*_lines(action, hand), *more]
    if e.has_secret_test(action.entry.events):
        lines.append("-# Secret: only narrators see this, and it moved no cards or tokens.")
        offered = [verbs.Reveal(action.entry.id).button("Reveal", action.after.id), *offered]
    return Reply(lines, offered, picture=_picture(action, hand, lines))


def call_answered(action: ViewedAction) -> Call | None:
    """Return the call to one protagonist that this action finished, if it finished one."""
    hand = _hand(action)
    if hand and not hand.party and e.CallFinished(hand.id, hand.room) in action.entry.events:
        return action.table.call(hand.id)
    return None


def editable_message(action: ViewedAction) -> int:
    """Return the action that last showed this hand, if it is recent and the last here; or 0."""
    hand, previous, story = _hand(action), action.previous, action.before.table.story
    if not (hand and previous and story):
        return 0
    was = story.test(*hand.key)
    is_last = was is not None and was.hand and was.shown == previous.id
    return previous.id if is_last and action.entry.time - previous.time <= RECENT else 0


def _hand(action: ViewedAction) -> Test | None:
    """Return the drawn hand that the action is about, if it is about one."""
    for test in e.tests_in(action.entry.events):
        if test.hand and test.stage is not Stage.VOID:
            return test
    return None


# What happened


def _lines(action: ViewedAction, hand: Test | None) -> list[str]:
    # That a narrator stood in goes in the small print.
    happened = tuple(event for event in action.entry.events if not isinstance(event, e.StoodIn))
    return _hand_lines(action, hand, happened) if hand else _other_lines(action, happened)


def _hand_lines(action: ViewedAction, hand: Test, happened: e.Events) -> list[str]:
    table = action.table
    own_cards, *opposing_cards = hands.cards_of(table, hand)
    if any(isinstance(event, e.Drew) and event.who == hand.who for event in happened):
        deck = table.running_story().seat(hand.who).deck
        own_cards = dotted(own_cards, f"{count(len(deck), 'card')} left")
    return [
        hands.headline(table, hand),
        *_opening_note(action, hand),
        *log.note(action.entry, action.entry.channel),
        *(f"-# {line}" for line in (own_cards, *opposing_cards)),
        *replies.chance_to_win(table, hand),
        *events.word(table, events.beside_tests(happened)),
    ]


def _opening_note(action: ViewedAction, hand: Test) -> list[str]:
    """Return the note that began a test, unless it still shows on its call or board."""
    first, previous = action.earlier.get(hand.id), action.previous
    if first is None:
        return []
    if call := action.table.call(hand.id):
        on_board = call.round == call.id
        just_above = previous and any(test.id == hand.id for test in e.tests_in(previous.events))
        if on_board or just_above:
            return []
    return log.note(first, action.entry.channel)


def _other_lines(action: ViewedAction, happened: e.Events) -> list[str]:
    # Who did what comes first, since it is what a notification shows.
    ordered = sorted(happened, key=lambda x: (not isinstance(x, e.Left), isinstance(x, e.Revealed)))
    told = events.word(action.table, events.in_brief(tuple(ordered)))
    lines = [*told[:1], *log.note(action.entry, action.entry.channel), *told[1:]]
    if action.undone:
        lines += log.taken_back(action.before.table, action.undone.entry)
    return lines + [f"• {hands.awaiting(action.table, test)}" for test in _restored_tests(action)]


def _restored_tests(action: ViewedAction) -> list[Test]:
    """Return the live tests that an undo has brought back or changed."""
    if not action.undone:
        return []
    live = (test for test in action.table.tests if test.live and test.room == action.room)
    return [test for test in live if test not in action.before.table.tests]


def _picture(action: ViewedAction, hand: Test | None, lines: Sequence[str]) -> Picture | None:
    if not action.table.settings.pictures:
        return None
    secret = [event.test for event in action.entry.events if isinstance(event, e.SecretlyTested)]
    if hand is None and len(secret) == 1:
        hand = secret[0]
    if hand:
        return Picture.of(lines, partial(art.of_test, hand))
    for event in action.entry.events:
        if isinstance(event, e.AntagonistTested):
            return Picture.of(lines, partial(art.of_antagonist, event))
    return None


def _link_to_board(action: ViewedAction) -> str:
    """Results soon push the board off a phone's screen."""
    round = action.table.round_at(action.entry.channel)
    opened = action.earlier.get(round.id) if round and not round.finished else None
    return f"[back to the board](<{opened.link}>)" if opened else ""


def _small_print(action: ViewedAction, hand: Test | None, *, may_edit: bool) -> list[str]:
    """Return the line that says who stood in, where the tokens went, and the pools now."""
    table, happened = action.table, action.entry.events
    parts = [events.stood_in(table, event) for event in happened if isinstance(event, e.StoodIn)]
    if hand:
        parts.append(hands.moved(hand))
    if (may_edit and _overwrites_pools(action, hand)) or replies.pools_moved(
        action.before.table, table
    ):
        parts.append(replies.pools(table, [hand.who] if hand else e.protagonists_in(happened)))
    line = dotted(*parts)
    return [f"-# {line}"] if line else []


def _overwrites_pools(action: ViewedAction, hand: Test | None) -> bool:
    """Return whether the message to be edited shows the pools, which an edit must not remove."""
    return bool(hand and hand.tally.tokens and editable_message(action))


# Who is next


def _callers(action: ViewedAction) -> list[str]:
    """Return the narrators, other than the actor, whose call this result answers."""
    call = call_answered(action)
    callers = action.table.reports_to(call.caller) if call else ()
    return sorted(set(callers) - {action.entry.actor})


def _pings(action: ViewedAction) -> list[str]:
    before, actor = action.before.table, action.entry.actor
    people = [*to_ping(before, action.table, action.entry.events, actor), *_callers(action)]
    if action.undone:
        people += players_of(before, action.undone.protagonists)
    return [person for person in dict.fromkeys(people) if person != actor]


def _hand_off(action: ViewedAction, pings: Sequence[str]) -> list[str]:
    happened = action.entry.events
    if not _callers(action):  # a finished call then hands back in its report, or not at all
        happened = tuple(event for event in happened if not isinstance(event, e.CallFinished))
    return replies.hand_off(action.before.table, action.table, happened, pings)


def _buttons(action: ViewedAction) -> list[Button]:
    view, happened = action.after, action.entry.events
    buttons = offers.for_tests(view, _restored_tests(action))
    for test in e.tests_in(happened):
        buttons += offers.for_test(view, test)
    changed = {event.who for event in happened if isinstance(event, e.ConditionChanged)}
    cast = (*view.table.protagonists, *view.table.antagonists)
    hurt = [each for each in cast if each.id in changed or each.name in changed]
    buttons += offers.for_conditions(view, hurt, since=action.entry.id)
    falls = [event.fall for event in happened if isinstance(event, e.DoomFell)]
    return buttons + [offers.for_fall(view, fall) for fall in falls]
