"""What someone missed, in lines that are ranked so that the least telling can be dropped."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from bot.render import boards, events, hands, journal, log, markup, turns
from bot.render.log import IN_PRIVATE
from bot.render.markup import count, dotted, listing, name, ordinal
from bot.rules import events as e
from bot.rules.events import Purpose
from bot.rules.journal import JournalEntry
from bot.rules.views import Seen, View

_ROUND_LINE = 400  # characters
_OWN = e.SheetChanged | e.GritRestored | e.TokensMoved | e.PlayerChanged | e.MarkedAway | e.Left
_ROUTINE = e.StoodIn | e.Drew | e.Undone | e.Passed | e.Revealed | e.DoomFell | e.FollowedOrders


class Rank(IntEnum):
    """The first are kept longest."""

    WAITS = auto()
    FALL = auto()
    OWN = auto()
    NOTE = auto()
    DETAIL = auto()  # of something that waits
    PLAY = auto()


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    rank: Rank
    time: int = 0  # within a rank, the earliest is dropped first
    link: str = ""  # shown only if there is room for every line

    @property
    def linked(self) -> str:
        return dotted(self.text, self.link and f"[jump](<{self.link}>)")


def that_fit(lines: Sequence[Line], room: int) -> set[Line]:
    """Return the lines to keep in this many characters."""
    kept: set[Line] = set()
    for rank in Rank:
        newest_first = sorted(
            (line for line in lines if line.rank is rank), key=lambda line: line.time
        )[::-1]
        texts = markup.first_lines((line.text for line in newest_first), room)
        kept.update(newest_first[: len(texts)])
        room -= sum(markup.size(text) + 1 for text in texts)
    return kept


def missed(
    view: View, entries: Sequence[Seen], own: set[int], noted: Collection[int]
) -> list[Line]:
    """Return falls, one's own changes, the narrators' notes, and then the play, oldest first.

    `noted` are the actions whose notes are shown already.
    """
    standing = [entry for entry in entries if not entry.undone]
    notes = (
        entry
        for entry in standing
        if entry.note and entry.actor in view.narrators and entry.id not in noted
    )
    return [
        *_falls(standing),
        *_own_changes(view, standing, own),
        *(_note(entry, view.scene) for entry in notes),
        *_play(view, standing, own),
    ]


def new_in_journal(view: View, entries: Sequence[JournalEntry]) -> list[Line]:
    return [
        Line(f"• In the journal: {journal.heading(view, entry)}", Rank.NOTE, entry.time)
        for entry in entries
    ]


def _line(text: str, rank: Rank, entry: Seen) -> Line:
    return Line(f"• {text}", rank, entry.time, entry.link if entry.channel else "")


def _falls(entries: Sequence[Seen]) -> list[Line]:
    falls = {
        event.fall: entry
        for entry in entries
        for event in entry.events
        if isinstance(event, e.DoomFell)
    }
    if not falls:
        return []
    which = f"for the {listing(map(ordinal, falls))} time"
    told = f"**Doom fell {count(len(falls), 'time') if len(falls) > 3 else which}.**"
    return [_line(told, Rank.FALL, falls[max(falls)])]


def _is_own_change(event: e.Event, own: set[int]) -> bool:
    is_change = isinstance(event, _OWN | e.ConditionChanged)
    return is_change and not own.isdisjoint(event.subjects.protagonists)


def _own_changes(view: View, entries: Sequence[Seen], own: set[int]) -> list[Line]:
    """A condition has one line, from its first level to its last."""
    latest: dict[object, tuple[e.Event, Seen]] = {}
    for entry in entries:
        for event in (event for event in entry.events if _is_own_change(event, own)):
            key: object = event
            if isinstance(event, e.ConditionChanged):
                key = event.who, event.name
                if key in latest and isinstance(first := latest[key][0], e.ConditionChanged):
                    event = replace(event, before=first.before)
            latest[key] = event, entry
    worded = ((events.word(view, (event,), flat=True), entry) for event, entry in latest.values())
    return [_line(" ".join(markup.first_lines(x, 200)), Rank.OWN, entry) for x, entry in worded]


def _note(entry: Seen, here: str) -> Line:
    if log.shows_note(entry, here):
        return _line(log.note(entry, here)[0], Rank.NOTE, entry)
    return Line(f"• The narrator left a [note](<{entry.link}>)", Rank.NOTE, entry.time)


def _rounds_of(view: View, entries: Sequence[Seen]) -> dict[int, tuple[str, int, int]]:
    """Return the scene, the fight and the number of the round in which each action was made.

    It works back from the rounds now open, since the first may have opened before these actions.
    """
    numbers = defaultdict(int, {round.scene: round.number for round in view.rounds})
    found, fights = {}, defaultdict[str, int](int)
    for entry in reversed(entries):
        scene = entry.channel
        if numbers[scene]:
            found[entry.id] = scene, fights[scene], numbers[scene]
        for event in entry.events:
            if isinstance(event, e.FightEnded):
                numbers[scene], fights[scene] = event.rounds, entry.id
            elif isinstance(event, e.RoundOpened):
                found[entry.id] = scene, fights[scene], event.number
                numbers[scene] = event.number - 1
    return found


def _play(view: View, entries: Sequence[Seen], own: set[int]) -> Iterator[Line]:
    """Yield a line for each round, for each test outside one, and for each other thing of note."""
    rounds = _rounds_of(view, entries)
    groups: dict[object, list[Seen]] = defaultdict(list)
    for entry in entries:
        keys = [test.key for test in e.tests_in(entry.events) if test.hand]
        for key in [rounds[entry.id]] if entry.id in rounds else [*keys, entry.id]:
            groups[key].append(entry)
    for key, group in groups.items():
        match key:
            case (str(), _, int(number)):
                text = _round(view, number, group)
            case (int(id), int(who)):
                text = _test(view, (id, who), group)
            case _:
                text = _beside_tests(view, group[0], own) if group[0].events else IN_PRIVATE
        if text:
            yield _line(text, Rank.PLAY, group[-1])


def _automatic(entries: Sequence[Seen], protagonist_id: int) -> str:
    return " (automatic)" * any(
        e.FollowedOrders(protagonist_id) in entry.events for entry in entries
    )


def _test(view: View, key: turns.Key, entries: Sequence[Seen]) -> str:
    """Return a test as it last stood, or "" if it was cancelled."""
    test = next((test for test in turns.hands_in(entries) if test.key == key), None)
    return hands.headline(view, test) + _automatic(entries, test.who) if test else ""


def _round(view: View, number: int, entries: Sequence[Seen]) -> str:
    """Return what each protagonist did in a round, and what became of its foes; or ""."""
    deeds: dict[int, list[str]] = defaultdict(list)
    happened = [event for entry in entries for event in entry.events]
    for event in happened:
        if isinstance(event, e.Passed):
            deeds[event.who].append("posted" if event.posted else "passed")
    for test in sorted(turns.hands_in(entries), key=lambda test: test.defence):
        deeds[test.who].append(boards.outcome(view, test))
    parts = [
        f"{name(view, protagonist_id)}{_automatic(entries, protagonist_id)} {', '.join(did)}"
        for protagonist_id, did in deeds.items()
    ]
    parts = [*_of_foes(view, happened), *parts]
    shown = markup.first_lines(parts, _ROUND_LINE)
    return f"**Round {number}**: {dotted(*shown, shown != parts and '…')}" if parts else ""


def _of_foes(view: View, happened: Sequence[e.Event]) -> Iterator[str]:
    for event in happened:
        match event:
            case e.Exited() | e.ConditionChanged(who=str()):
                yield events.clause(view, event)
            case e.Entered() if event.was:
                yield events.clause(view, event)
            case e.DoomSpent(who, Purpose.GIFT):
                gift = markup.escape(event.name) or "a Dark Gift"
                yield f"{name(view, who) or 'An antagonist'} used {gift}"


def _beside_tests(view: View, entry: Seen, own: set[int]) -> str:
    """Return the first few things of note that an action did, other than its tests."""
    others = (
        event for event in events.beside_tests(entry.events) if not isinstance(event, _ROUTINE)
    )
    notable = (event for event in others if not _is_own_change(event, own))
    worded = (events.word(view, (event,), flat=True) for event in notable)
    firsts = [lines[0].rstrip(":") for lines in worded if lines]
    return dotted(*firsts[:3], len(firsts) > 3 and "…")
