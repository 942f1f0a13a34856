"""The wording of events: the one place that says what happened."""

from typing import assert_never

from bot.rules import events as e
from bot.rules.events import Pile, Purpose
from bot.rules.hands import Stage
from bot.rules.views import View
from bot.text import hands, sheets
from bot.text.markup import count, escape, listing, mention, name, ordinal

_FORTUNE_BUYS = {
    Purpose.SHUFFLE: "shuffles the deck",
    Purpose.DAMAGE: "reduces damage",
    Purpose.SURVIVAL: "survives, by a miracle",
    Purpose.TIME: "makes a task take less time",
    Purpose.FOLLOW_UP: "takes a follow-up action",
}


def word(table: View, events: e.Events, *, flat: bool = False) -> list[str]:
    """With `flat`, there are no headings or small print, so the lines can stand inside others."""
    calls = [test for test in e.tests_in(events) if test.stage is Stage.CALLED]
    lines = hands.call(table, calls) if calls else []
    for event in events:
        if not (isinstance(event, e.Tested) and event.test in calls):
            lines += _word(table, event, flat=flat)
    return lines


def in_brief(happened: e.Events) -> e.Events:
    """What makes or drops a round's calls comes first, and those calls are left to the board."""
    turning: e.Events = tuple(x for x in happened if isinstance(x, e.RoundOpened | e.FightEnded))
    turning = turning or tuple(x for x in happened if isinstance(x, e.Exited | e.MarkedAway))
    rest = (x for x in happened if x not in turning and not isinstance(x, e.Tested))
    return (*turning, *rest) if turning else happened


def beside_tests(events: e.Events) -> e.Events:
    """The events that a test's own wording, with its tokens, does not already tell."""
    if not e.tests_in(events):
        return events

    def told(event: e.Event) -> bool:
        match event:
            case e.Earned(_, due, taken):
                return taken == due
            case e.FortuneSpent() | e.GritSpent():
                return event.purpose in (Purpose.SUCCESS, Purpose.CARD)
        return isinstance(event, e.Tested)

    return tuple(event for event in events if not told(event))


def stood_in(table: View, event: e.StoodIn) -> str:
    return f"A narrator acted for {name(table, event.who)}"


def _word(table: View, event: e.Event, *, flat: bool) -> list[str]:
    def heading(level: int, text: str) -> str:
        return f"**{text}**" if flat else f"{'#' * level} {text}"

    small = "" if flat else "-# "
    match event:
        case e.Tested(test) | e.SecretlyTested(test):
            return hands.test(table, test, small)
        case e.AntagonistTested():
            return hands.antagonist_test(table.settings, event, small)
        case e.Drew(who):
            whose = "The narrator" if who is None else name(table, who)
            return [f"{whose}'s deck ran out and was refilled."] if event.refilled else []
        case e.Revealed():
            return [f"{small}The narrator reveals a test made in secret. It moved nothing."]
        case e.Answered() | e.Numbered() | e.CallFinished() | e.RoundFinished():
            return []
        case e.StoodIn():
            return [f"{small}{stood_in(table, event)}."]
        case e.Entered(names, rank, was):
            entering = _bold(names) + (f" (rank {rank})" if rank else "")
            if was:
                return [f"**{escape(was)}** is now known as {entering}."]
            return [f"{entering} {'enter' if names[1:] else 'enters'}."]
        case e.Exited(names):
            return [f"{_bold(names)} {'leave' if names[1:] else 'leaves'} the scene."]
        case e.RoundOpened(number, foes):
            return [heading(3, f"Round {number}"), *([f"Against {_bold(foes)}."] if foes else [])]
        case e.Passed(who):
            return [f"**{name(table, who)}** is done for this round."]
        case e.FightEnded(rounds, foes_):
            what = "The fight is over" if foes_ else "The rounds are over"
            return [f"**{what}**, after {count(rounds, 'round')}."]
        case e.TrackChanged(track, before, after, of, removed):
            if removed:
                return [f"The track **{escape(track)}** is put away."]
            change = f"{before} → {after}" if before != after else str(after)
            full = ", and is full" if 0 < of <= after else ""
            return [f"**{escape(track)}**: {change}{f' of {of}' if of else ''}{full}"]
        case e.GritRestored(who, before, after):
            return [f"**{name(table, who)}**: Grit {before} → {after}"]
        case e.PlayerChanged(who, person):
            return [f"**{name(table, who)}** is now played by {mention(person)}."]
        case e.MarkedAway(who, away):
            state = "away, so calls to everyone and reminders skip them" if away else "back"
            return [f"**{name(table, who)}**'s player is {state}."]
        case e.Earned(who, due, taken):
            short = f", and the pool had no more of the {due} due" if taken < due else ""
            return [f"✦ {name(table, who)} earns {taken} Fortune from the pool{short}."]
        case e.FortuneSpent():
            return [_fortune_spent(table, event)]
        case e.DoomSpent(amount=amount):
            cost = f"{amount} Doom returns to the pool" if amount else "it costs nothing"
            return [f"{_doom_buys(table, event)}: {cost}."]
        case e.GritSpent(who, purpose, amount, left):
            use = (
                f"draw {count(amount, 'more card')}" if purpose is Purpose.CARD else "avoid damage"
            )
            return [f"{name(table, who)} spends {amount} Grit to {use}, and has {left} left."]
        case e.TokensMoved(source, target, amount):
            route = f"from {_pile(table, source)} to {_pile(table, target)}"
            return [f"The narrator moves {count(amount, 'token')} {route}."]
        case e.DoomFell(fall, returned):
            return [
                heading(3, f"Doom falls for the {ordinal(fall)} time"),
                f"The pool ran out, and {returned} Doom returns to it."
                + (" This fall is worse than the last." if fall > 1 else ""),
            ]
        case e.ConditionChanged(who, condition, before, after):
            lead, condition = f"**{name(table, who)}**", escape(condition) or "a condition"
            if not after:
                return [f"{lead} is rid of {condition}."]
            return [f"{lead}: {condition} " + (f"{before} → {after}" if before else str(after))]
        case e.StoryStarted(title, dealt):
            deal = f"Dealt in: {count(dealt, 'protagonist')}, with 1 Fortune each and fresh decks."
            return [
                heading(2, escape(title) or "A new story"),
                deal if dealt else "The story begins. Players, take a seat with `/join`.",
            ]
        case e.StoryEnded(title=title, dropped=dropped):
            unfinished = [f"Dropped unfinished: {count(dropped, 'test')}."] if dropped else []
            return [heading(2, f"{escape(title) or 'The story'} has ended"), *unfinished]
        case e.Joined(who, sheet, dealt):
            return [
                f"**{escape(sheet.name) or name(table, who)}** joins the table.",
                *sheets.entries(table.settings, sheet),
                *(["Five tokens come too: 3 to the pool, 1 held, 1 to Doom."] if dealt else []),
            ]
        case e.Left(who, returned):
            tokens = f" {returned} Fortune returns to the pool." if returned else ""
            return [f"**{name(table, who)}** leaves the table.{tokens}"]
        case e.SheetChanged(who, before_, after_):
            changes = sheets.sheet_changes(table.settings, before_, after_)
            return [
                f"**{name(table, who)}**'s sheet is saved{':' if changes else ', unchanged.'}",
                *changes,
            ]
        case e.Prepared(antagonist, change):
            return [f"Antagonist {escape(change)}: **{escape(antagonist)}**."]
        case e.SettingsChanged():
            changes = sheets.settings_changes(event.before, event.after)
            return ["**The table's settings are saved.**", *changes]
        case e.NarratorChanged(person, removed):
            return [f"{mention(person)} is {'no longer' if removed else 'now'} a narrator."]
        case e.Linked(channel, removed, private):
            how = ", and what happens there stays there" if private else ""
            shares = "no longer shares" if removed else "now shares"
            return [f"<#{channel}> {shares} this table{how}."]
        case e.Undone(action):
            return [f"**Action #{action} is undone.** Tokens and decks are as they were."]
        case _:
            assert_never(event)


def _bold(names: tuple[str, ...]) -> str:
    return listing(f"**{escape(each)}**" for each in names)


def _pile(table: View, pile: Pile | int) -> str:
    if isinstance(pile, Pile):
        return "the pool" if pile is Pile.POOL else "Doom"
    return name(table, pile)


def _gift(kind: str, gift: str, *, typed: bool) -> str:
    used = f"uses the {kind} Gift **{escape(gift)}**" if gift else f"uses a {kind} Gift"
    return used + (" (cost typed)" if typed else "")


def _fortune_spent(table: View, spent: e.FortuneSpent) -> str:
    if spent.purpose is Purpose.SUCCESS:
        deed = f"buys {count(spent.fresh + spent.held + spent.borrowed, 'success')}"
    else:
        deed = _FORTUNE_BUYS.get(spent.purpose) or _gift("Cabal", spent.name, typed=spent.typed)
    payments = (
        (spent.fresh, f"{spent.fresh} fresh Fortune returns to the pool"),
        (spent.held, f"{spent.held} Fortune becomes Doom"),
        (spent.borrowed, f"borrowing {spent.borrowed} moves {spent.forfeit} from the pool to Doom"),
    )
    paid = listing(words for amount, words in payments if amount) or "it costs nothing"
    return f"{name(table, spent.who)} {deed}: {paid}."


def _doom_buys(table: View, spent: e.DoomSpent) -> str:
    who = name(table, spent.who)
    villain = f"**{who}**" if who else "An antagonist"
    match spent.purpose:
        case Purpose.RISK:
            turned = ", which changes the result" if spent.turned else ""
            return f"The narrator raises the Risk{f' for {who}' if who else ''}{turned}"
        case Purpose.SHUFFLE:
            return "The narrator shuffles the deck"
        case Purpose.GIFT:
            return f"{villain} {_gift('Dark', spent.name, typed=spent.typed)}"
        case _:
            return f"{villain} {_FORTUNE_BUYS.get(spent.purpose, 'acts')}"
