"""What presenting is handed: tables and actions with their secrets already filtered out.

No value here leads back to a whole table or a raw log entry, so nothing that is worded or labelled
from one can leak.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules import views
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import Seen, View, Viewer
from bot.store.store import CommittedAction
from bot.store.tables import StoredTable


@dataclass(frozen=True)
class UndoneAction:
    """The action that an undo took back."""

    entry: Seen
    room: str
    protagonists: list[int]  # whom it was about


@dataclass(frozen=True)
class ViewedAction:
    """A committed action as one viewer in one room knows it."""

    entry: Seen  # it has no events if all of it happened in another room
    before: View
    after: View
    earlier: Mapping[int, Seen]  # the actions that began its tests, or share a message with them
    previous: Seen | None  # the last action in this channel, if this one may be added to it
    undone: UndoneAction | None

    @property
    def room(self) -> str:
        return self.after.room


@dataclass(frozen=True)
class ActionViews:
    """A committed action as each of its audiences knows it."""

    actor: str
    rooms: Mapping[str, ViewedAction]  # as anyone in each room does, the open first; none if secret
    here: ViewedAction | None  # the one for the room it was made in, if that may hear of it
    for_actor: ViewedAction | None = None  # only when there is no `here`
    home: tuple[str, str] = ("", "")  # likewise: the room and scene that the action belongs to


def view_entries(kept: StoredTable, entries: Iterable[Entry], person: str = "") -> dict[int, Seen]:
    """Return, by id, those of the actions that this person may see here."""
    seen = (views.seen(kept.table, entry, kept.viewer(person)) for entry in entries)
    return {each.id: each for each in seen if each}


def action_views(done: CommittedAction, *, in_private: bool = False) -> ActionViews:
    """With `in_private`, the actor alone is answered, even if others may know of the action."""
    viewed = (_view_action(done, Viewer("", room)) for room in _rooms(done))
    rooms = {action.room: action for action in viewed if action}
    here = rooms.get(done.kept.room)
    if here and here.entry.events and not in_private and not _takes_back_from_the_open(done):
        return ActionViews(done.entry.actor, rooms, here)
    tests = e.tests_in(done.entry.events)
    actor = Viewer(done.entry.actor, tests[0].room if tests else done.kept.room)
    home = ("", "") if in_private else _home(done.undid or done.entry)
    return ActionViews(actor.person, rooms, None, _view_action(done, actor), home)


def _takes_back_from_the_open(done: CommittedAction) -> bool:
    """Return whether a private room undid or cancelled what others, outside it, must hear of."""
    taking_back = e.Undone | e.Tested | e.CallFinished | e.RoundFinished
    does_no_more = all(isinstance(event, taking_back) for event in done.entry.events)
    room, _ = _home(done.undid or done.entry)
    return bool(done.kept.room) and not room and does_no_more


def _home(entry: Entry) -> tuple[str, str]:
    tests = e.tests_in(entry.events)
    return (tests[0].room, tests[0].scene) if tests else (entry.room or "", entry.channel)


def _rooms(done: CommittedAction) -> list[str]:
    """Return the open, then each private room that may have a message to post or edit."""
    rooms = {"", done.kept.room, *_rooms_in_use(done.before), *_rooms_in_use(done.kept.table)}
    if done.undid:
        rooms.add(done.undid.room or "")
    return sorted(rooms)


def room_of_round(kept: StoredTable, scene: str) -> str:
    """Return the room of a scene's round, which may have become private since it opened."""
    round = kept.table.round_at(scene)
    return round.room if round else ""


def rooms_in_use(kept: StoredTable) -> set[str]:
    """Return the rooms that have a test, a call or a round."""
    return _rooms_in_use(kept.table)


def _rooms_in_use(table: Table) -> set[str]:
    return {each.room for kind in (table.tests, table.calls, table.rounds) for each in kind}


def _view_action(done: CommittedAction, viewer: Viewer) -> ViewedAction | None:
    """Return None if the viewer may not know that the action happened."""
    stored, table = done.kept, done.kept.table
    entry = views.seen(table, done.entry, viewer)
    if entry is None:
        return None
    earlier = (views.seen(table, each, viewer) for each in done.earlier.values())
    return ViewedAction(
        entry,
        before=views.view(done.before, viewer, stored.id, stored.channel, done.id - 1),
        after=views.view(table, viewer, stored.id, stored.channel, stored.counter),
        earlier={each.id: each for each in earlier if each},
        previous=views.seen(table, done.previous, viewer) if done.previous else None,
        undone=_view_undone(table, done.undid, viewer) if done.undid else None,
    )


def _view_undone(table: Table, entry: Entry, viewer: Viewer) -> UndoneAction | None:
    # Once undone, an entry that revealed someone is hidden. Its players must still be told.
    was = views.seen(table, entry, viewer)
    now = views.seen(table, replace(entry, undone=True), viewer)
    if was is None or now is None:
        return None
    # A ping for a secret test would say again whose it was.
    about = [] if views.tells_a_secret(was.events) else e.protagonists_in(was.events)
    return UndoneAction(now, entry.room or "", about)
