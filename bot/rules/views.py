"""The one filter for secrets: a table, or an entry of its log, as someone in some place knows it.

Whatever words, suggests or draws takes a `View` or a `Seen`, which mypy checks. Only this module
makes them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NewType

from bot.rules import opponents
from bot.rules.events import Entered, Events, Revealed, is_secret
from bot.rules.hands import Test
from bot.rules.journal import JournalEntry
from bot.rules.record import Entry
from bot.rules.scenes import Round, Unmasking
from bot.rules.sheets import Antagonist, Protagonist
from bot.rules.table import Story, Table

Seen = NewType("Seen", Entry)


@dataclass(frozen=True)
class Viewer:
    """Who is looking, and from which room. With no `person`, it is anyone in that room."""

    person: str = ""
    room: str = ""  # a private thread or channel, or "" for the open
    scene: str = ""  # the channel or thread that they ask from, if any
    other_rooms: frozenset[str] = frozenset()  # for one who reads of several at once

    def narrates(self, table: Table) -> bool:
        return self.person in table.narrators

    def hears(self, room: str | None) -> bool:
        """Return whether the viewer may know what happens in a room."""
        return room in ("", self.room) or room in self.other_rooms

    def reaches(self, test: Test) -> bool:
        """Return whether a test can be played from where they are."""
        return test.room == self.room or (test.scene == self.scene and not test.room)


@dataclass(frozen=True, kw_only=True)
class View(Table):
    """A table as one viewer knows it. Nothing in it leads back to the whole."""

    viewer: Viewer
    id: int  # the table's, which its buttons carry. 0 inside a move, which makes none
    home: str = ""  # the table's own channel
    counter: int = 0  # its last action. Secret ones count, so it must not be shown

    @property
    def person(self) -> str:
        return self.viewer.person

    @property
    def room(self) -> str:
        return self.viewer.room

    @property
    def scene(self) -> str:
        return self.viewer.scene

    @property
    def narrating(self) -> bool:
        return self.viewer.narrates(self)

    @property
    def round_here(self) -> Round | None:
        return self.round_at(self.scene)

    @property
    def own(self) -> list[Protagonist]:
        """The viewer's seated protagonists, the one they last used first."""
        return self.played_by(self.person)


def view(table: Table, viewer: Viewer, id: int = 0, home: str = "", counter: int = 0) -> View:
    """Return the table as the viewer knows it.

    An antagonist that was met here keeps only that sighting, so no caller needs the room.
    """
    narrates, story = viewer.narrates(table), table.story
    met = (_as_known(antagonist, viewer.room, whole=narrates) for antagonist in table.antagonists)
    if story and not narrates and table.has_rooms:
        story = _without_other_rooms(story, viewer)
    antagonists = list(filter(None, met))
    if not narrates:
        antagonists.sort(key=public_order)
    return View(
        narrators=table.narrators,
        settings=table.settings,
        protagonists=table.protagonists,
        antagonists=tuple(antagonists),
        story=story,
        viewer=viewer,
        id=id,
        home=home,
        counter=counter,
    )


def _without_other_rooms(story: Story, viewer: Viewer) -> Story:
    return replace(
        story,
        tests=tuple(test for test in story.tests if viewer.hears(test.room)),
        calls=tuple(call for call in story.calls if viewer.hears(call.room)),
        rounds=tuple(round for round in story.rounds if viewer.hears(round.room)),
        tracks=tuple(track for track in story.tracks if viewer.hears(track.room)),
    )


def before_unmaskings(view: View, later: Sequence[Unmasking]) -> View:
    """Return the view with each of these foes under the name that it wore."""
    earlier: Table = view
    for unmasking in reversed(later):
        earlier = opponents.masked_again(earlier, unmasking)
    return replace(view, antagonists=earlier.antagonists, story=earlier.story)


def public_order(antagonist: Antagonist) -> tuple[int, str]:
    """Return a sort key that hides the order of preparation. Copies sort as they entered."""
    return antagonist.id if antagonist.copy else 0, antagonist.seen_as()


def _as_known(antagonist: Antagonist, room: str, *, whole: bool) -> Antagonist | None:
    """Return an antagonist as a room knows it, or None. With `whole`, as a narrator there does."""
    sighting = antagonist.sighting(room)
    if sighting is None:
        return antagonist if whole else None
    if whole:
        return replace(antagonist, known=True, seen=(replace(sighting, room=""),))
    if antagonist.copy and not sighting.on_stage:
        return None
    told = replace(sighting, faced=sighting.shown, room="", masked=False)
    # Players may see that it is a copy, and never of whom.
    original = antagonist.id if antagonist.copy else 0
    return Antagonist(
        antagonist.id,
        sighting.shown,
        conditions=antagonist.conditions,
        known=True,
        seen=(told,),
        original=original,
    )


def notes_owner(view: View, character: int) -> int | None:
    """Return the id that a character's Notes are kept under, or None if they are a secret."""
    if antagonist := view.antagonist(character):
        return antagonist.notes_owner if view.narrating else None
    return character if any(each.id == character for each in view.protagonists) else None


def may_read(view: View, entry: JournalEntry) -> bool:
    """Like a note, an entry made in private is read only there, even by a narrator."""
    is_here = view.viewer.hears(entry.room) or entry.scene == view.scene != ""
    return is_here and (view.narrating or not entry.secret)


def seen(table: Table, entry: Entry, viewer: Viewer) -> Seen | None:
    """Return an entry as the viewer knows it, or None if they may not know that it happened.

    Of an action in another room, only what belongs to the whole table is left, and no `channel`.
    """
    if viewer.narrates(table):
        return Seen(entry) if entry.events else None
    if is_secret(entry.events):
        return None
    return _seen_by_player(table, entry, viewer)


def _seen_by_player(table: Table, entry: Entry, viewer: Viewer) -> Seen:
    room = entry.room or ""
    events = tuple(event for event in entry.events if viewer.hears(event.audience(room)))
    if entry.undone and (tells_a_secret(events) or _names_the_unknown(table, events, viewer.room)):
        return _redacted(entry, (), undone=True)
    if events and viewer.hears(room):
        return Seen(entry if len(events) == len(entry.events) else replace(entry, events=events))
    return _redacted(entry, events, undone=entry.undone and bool(events))


def tells_a_secret(events: Events) -> bool:
    """Return whether an action unmasked a foe, or revealed a secret test."""
    return any(
        isinstance(event, Revealed) or (isinstance(event, Entered) and event.was)
        for event in events
    )


def _redacted(entry: Entry, events: Events, *, undone: bool) -> Seen:
    """Return the entry with only these events, and without its actor, place or note."""
    return Seen(Entry(entry.id, "", entry.guild, "", "", entry.time, "", undone, events, ""))


def _names_the_unknown(table: Table, events: Events, room: str) -> bool:
    """Return whether the events name an antagonist unknown here, as after a reveal is undone."""
    sightings = filter(None, (antagonist.sighting(room) for antagonist in table.antagonists))
    known = {name for sighting in sightings for name in (sighting.shown.name, *sighting.former)}
    return any(name not in known for event in events for name in event.subjects.antagonists)


def all_seen(table: Table, entries: Iterable[Entry], viewer: Viewer) -> list[Seen]:
    """Return the entries as seen. A run of private ones becomes one, to hide its length."""
    kept: list[Seen] = []
    for entry in filter(None, (seen(table, entry, viewer) for entry in entries)):
        if not (kept and is_private(entry) and is_private(kept[-1])):
            kept.append(entry)
    return kept


def is_private(entry: Seen) -> bool:
    """Return whether an entry stands for what another room did, and not for an undone reveal."""
    return not entry.events and not entry.undone


NO_TABLE = view(Table(), Viewer())
