"""The wording of events: the one place that says what happened."""

from typing import assert_never

from bot.render import hands, sheets, spends
from bot.render.markup import count, escape, listing, mention, name, ordinal
from bot.rules import events as e
from bot.rules import limits
from bot.rules.events import Purpose
from bot.rules.hands import Stage
from bot.rules.views import View


def word(view: View, events: e.Events, *, flat: bool = False) -> list[str]:
    """Return the lines that tell these events.

    With `flat`, there are no headings or small print, so the lines can stand inside others.
    """
    calls = [test for test in e.tests_in(events) if test.stage is Stage.CALLED]
    rest = [event for event in events if not (isinstance(event, e.Tested) and event.test in calls)]
    if is_raise := raises_a_risk(events):
        rest.sort(key=lambda event: not isinstance(event, e.DoomSpent))
    lines = [line for event in rest for line in _word(view, event, flat=flat)]
    if calls and is_raise:
        return [*lines[:1], *hands.raised(view, calls), *lines[1:]]
    return [*hands.call(view, calls), *lines] if calls else lines


def raises_a_risk(events: e.Events) -> bool:
    """Return whether Doom raised the Risk of tests that were called or drawn before."""
    is_spent = any(
        isinstance(each, e.DoomSpent) and each.purpose is Purpose.RISK for each in events
    )
    return is_spent and all(test.since < test.revision for test in e.tests_in(events))


def in_brief(events: e.Events) -> e.Events:
    """Return the events with whatever made or dropped a round's attacks first, and not those."""
    causes: e.Events = tuple(
        event for event in events if isinstance(event, e.RoundOpened | e.FightEnded)
    )
    causes = causes or tuple(
        event for event in events if isinstance(event, e.Exited | e.MarkedAway)
    )
    rest = (
        event
        for event in events
        if event not in causes and (not isinstance(event, e.Tested) or event.test.hand)
    )
    return (*causes, *rest) if causes else events


def beside_tests(events: e.Events) -> e.Events:
    """Return the events that a test's own wording, with its tokens, does not already tell."""
    if not e.tests_in(events):
        return events
    return tuple(event for event in events if not _is_told_with_test(event))


def _is_told_with_test(event: e.Event) -> bool:
    match event:
        case e.Earned():
            return event.taken == event.due
        case e.FortuneSpent() | e.GritSpent():
            return event.purpose in (Purpose.SUCCESS, Purpose.CARD)
    return isinstance(event, e.Tested)


def stood_in(view: View, event: e.StoodIn) -> str:
    return f"A narrator acted for {name(view, event.who)}"


def _word(view: View, event: e.Event, *, flat: bool) -> list[str]:
    small = "" if flat else "-# "
    match event:
        case e.Tested(test) | e.SecretlyTested(test):
            return hands.test(view, test, small)
        case e.AntagonistTested():
            return hands.antagonist_test(view.settings, event, small)
        case e.Drew():
            return _refilled(view, event)
        case e.Revealed():
            return [f"{small}The narrator reveals a test made in secret. It moved nothing."]
        case e.StoodIn():
            return [f"{small}{stood_in(view, event)}."]
        case e.Entered() | e.Exited():
            return [f"{clause(view, event)}."]
        case e.ConditionChanged():
            return [clause(view, event) + ("" if event.after else ".")]
        case e.RoundOpened():
            return _round_opened(event, flat=flat)
        case e.Passed(who, posted):
            return [f"**{name(view, who)}** {'has posted' if posted else 'passes'}."]
        case e.FightEnded():
            return [_fight_ended(event)]
        case e.TrackChanged():
            return [_track_changed(event)]
        case e.Earned():
            return [spends.earned(view, event)]
        case e.FortuneSpent():
            return [spends.fortune_spent(view, event)]
        case e.DoomSpent():
            return [spends.doom_spent(view, event)]
        case e.GritSpent():
            return [spends.grit_spent(view, event)]
        case e.GritRestored(who, before, after):
            return [f"**{name(view, who)}**: Grit {before} → {after}"]
        case e.TokensMoved():
            return [spends.moved_by_hand(view, event)]
        case e.DoomFell():
            return _doom_fell(event, flat=flat)
        case e.StoryStarted():
            return _story_started(event, flat=flat)
        case e.StoryEnded():
            return _story_ended(event, flat=flat)
        case e.Joined():
            return _joined(view, event)
        case e.Left():
            return [_left(view, event)]
        case e.SheetChanged():
            return _sheet_changed(view, event)
        case e.Prepared(antagonist, change):
            return [f"Antagonist {escape(change)}: **{escape(antagonist)}**."]
        case e.PlayerChanged(who, person):
            return [f"**{name(view, who)}** is now played by {mention(person)}."]
        case e.MarkedAway():
            return [_marked_away(view, event)]
        case e.FollowedOrders(who):
            return [f"{small}Automatic, by {name(view, who)}'s standing orders."]
        case e.SettingsChanged():
            changes = sheets.settings_changes(event.before, event.after)
            return ["**The table's settings are saved.**", *changes]
        case e.NarratorChanged(person, removed):
            return [f"{mention(person)} is {'no longer' if removed else 'now'} a narrator."]
        case e.Linked():
            return [_linked(event)]
        case e.Undone():
            return [
                "**An action is undone**, and no longer counts. Tokens and decks are as they were."
            ]
        case e.Answered() | e.Numbered() | e.CallFinished() | e.RoundFinished():
            return []
        case _:
            assert_never(event)


SceneChange = e.ConditionChanged | e.Entered | e.Exited | e.TrackChanged


def clause(view: View, event: SceneChange) -> str:
    """Return a change to the scene with no full stop, so that a board can put several on a line."""
    match event:
        case e.Entered(names, rank, was):
            entering = _bold(names) + (f" (rank {rank})" if rank else "")
            if was:
                return f"**Unmasked!** {escape(was)} is really {entering}"
            return f"{entering} {'enter' if len(names) > 1 else 'enters'}"
        case e.Exited(names):
            return f"{_bold(names)} {'leave' if len(names) > 1 else 'leaves'} the scene"
        case e.ConditionChanged():
            return _condition_changed(view, event)
        case e.TrackChanged():
            return _track_changed(event)


def _condition_changed(view: View, event: e.ConditionChanged) -> str:
    named, condition = f"**{name(view, event.who)}**", escape(event.name) or "a condition"
    if not event.after:
        return f"{named} no longer has {condition}"
    if not event.before:
        return f"{named}: {condition} {event.after}"
    return f"{named}: {condition} {event.before} → {event.after}"


def _heading(level: int, text: str, *, flat: bool) -> str:
    return f"**{text}**" if flat else f"{'#' * level} {text}"


def _refilled(view: View, event: e.Drew) -> list[str]:
    whose = "The narrator" if event.who is None else name(view, event.who)
    return [f"{whose}'s deck ran out and was refilled."] if event.refilled else []


def _round_opened(event: e.RoundOpened, *, flat: bool) -> list[str]:
    against = [f"Against {_bold(event.foes)}."] if event.foes else []
    return [_heading(3, f"Round {event.number}", flat=flat), *against]


def _fight_ended(event: e.FightEnded) -> str:
    what = "The fight is over" if event.foes else "The rounds are over"
    return f"**{what}**, after {count(event.rounds, 'round')}."


def _track_changed(event: e.TrackChanged) -> str:
    track = f"**{escape(event.name)}**"
    if event.removed:
        return f"The track {track} is removed."
    change = f"{event.before} → {event.after}" if event.before != event.after else event.after
    of = f" of {event.of}" if event.of else ""
    full = ", and is full" if 0 < event.of <= event.after else ""
    return f"{track}: {change}{of}{full}"


def _doom_fell(event: e.DoomFell, *, flat: bool) -> list[str]:
    worse = " This fall is worse than the last." if event.fall > 1 else ""
    return [
        _heading(3, f"Doom falls for the {ordinal(event.fall)} time", flat=flat),
        f"The pool ran out, and {event.returned} Doom returns to it.{worse}",
    ]


def _story_started(event: e.StoryStarted, *, flat: bool) -> list[str]:
    deal = f"Dealt in: {count(event.dealt, 'protagonist')}, with 1 Fortune each and fresh decks."
    return [
        _heading(2, escape(event.title) or "A new story", flat=flat),
        deal if event.dealt else "The story begins. Players, press **Join** to take a seat.",
    ]


def _story_ended(event: e.StoryEnded, *, flat: bool) -> list[str]:
    dropped = [f"Dropped unfinished: {count(event.dropped, 'test')}."] if event.dropped else []
    return [_heading(2, f"{escape(event.title) or 'The story'} has ended", flat=flat), *dropped]


def _joined(view: View, event: e.Joined) -> list[str]:
    dealt = ["They get 1 Fortune. The pool gains 3, and Doom gains 1."] if event.dealt else []
    return [
        f"**{escape(event.sheet.name) or name(view, event.who)}** joins the table.",
        *sheets.entries(view.settings, event.sheet),
        *dealt,
    ]


def _left(view: View, event: e.Left) -> str:
    returned = f" {event.returned} Fortune returns to the pool." if event.returned else ""
    return f"**{name(view, event.who)}** leaves the table.{returned}"


def _sheet_changed(view: View, event: e.SheetChanged) -> list[str]:
    changes = sheets.sheet_changes(view.settings, event.before, event.after)
    saved = f"**{name(view, event.who)}**'s sheet is saved"
    return [f"{saved}:", *changes] if changes else [f"{saved}, unchanged."]


def _marked_away(view: View, event: e.MarkedAway) -> str:
    player = f"**{name(view, event.who)}**'s player"
    if event.automatic:
        why = f"after {limits.ORDERS_IN_A_ROW} automatic turns in a row"
        return f"{player} is marked away, {why}. Acting brings them back."
    state = "away, so calls to everyone and reminders skip them" if event.away else "back"
    return f"{player} is {state}."


def _linked(event: e.Linked) -> str:
    shares = "no longer shares" if event.removed else "now shares"
    how = ", and what happens there stays there" if event.private else ""
    return f"<#{event.channel}> {shares} this table{how}."


def _bold(names: tuple[str, ...]) -> str:
    return listing(f"**{escape(name)}**" for name in names)
