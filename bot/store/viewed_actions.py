"""What presenting is handed: tables and actions with their secrets already filtered out.

No value here leads back to a whole table or a raw log entry, so nothing that is worded or labelled
from one can leak. A public reply is worded from the view of nobody in particular.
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


def view_entries(
    stored: StoredTable, entries: Iterable[Entry], person: str = ""
) -> dict[int, Seen]:
    """Return, by id, those of the actions that this person may see here."""
    seen = (views.seen(stored.table, entry, stored.viewer(person)) for entry in entries)
    return {entry.id: entry for entry in seen if entry}


def action_views(committed: CommittedAction, *, in_private: bool = False) -> ActionViews:
    """With `in_private`, the actor alone is answered, even if others may know of the action."""
    viewed = (_view_action(committed, Viewer("", room)) for room in _rooms(committed))
    rooms = {action.room: action for action in viewed if action}
    here = rooms.get(committed.stored.room)
    if here and here.entry.events and not in_private and not _takes_back_from_the_open(committed):
        return ActionViews(committed.entry.actor, rooms, here)
    tests = e.tests_in(committed.entry.events)
    actor = Viewer(committed.entry.actor, tests[0].room if tests else committed.stored.room)
    home = ("", "") if in_private else _home(committed.undid or committed.entry)
    return ActionViews(actor.person, rooms, None, _view_action(committed, actor), home)


def _takes_back_from_the_open(committed: CommittedAction) -> bool:
    """Return whether a private room undid or cancelled what others, outside it, must hear of."""
    taking_back = e.Undone | e.Tested | e.CallFinished | e.RoundFinished
    does_no_more = all(isinstance(event, taking_back) for event in committed.entry.events)
    room, _ = _home(committed.undid or committed.entry)
    return bool(committed.stored.room) and not room and does_no_more


def _home(entry: Entry) -> tuple[str, str]:
    tests = e.tests_in(entry.events)
    return (tests[0].room, tests[0].scene) if tests else (entry.room or "", entry.channel)


def _rooms(committed: CommittedAction) -> list[str]:
    """Return the open, then each private room that may have a message to post or edit."""
    rooms = {
        "",
        committed.stored.room,
        *(test.room for test in e.tests_in(committed.entry.events)),
        *_rooms_in_use(committed.before),
        *_rooms_in_use(committed.stored.table),
    }
    if committed.undid:
        rooms.add(committed.undid.room or "")
    return sorted(rooms)


def room_of_round(stored: StoredTable, scene: str) -> str:
    """Return the room of a scene's round, which may have become private since it opened."""
    round = stored.table.round_at(scene)
    return round.room if round else ""


def rooms_in_use(stored: StoredTable) -> set[str]:
    """Return the rooms that have a test, a call or a round."""
    return _rooms_in_use(stored.table)


def _rooms_in_use(table: Table) -> set[str]:
    return {each.room for kind in (table.tests, table.calls, table.rounds) for each in kind}


def _view_action(committed: CommittedAction, viewer: Viewer) -> ViewedAction | None:
    """Return None if the viewer may not know that the action happened."""
    stored, table = committed.stored, committed.stored.table
    entry = views.seen(table, committed.entry, viewer)
    if entry is None:
        return None
    earlier = (views.seen(table, entry, viewer) for entry in committed.earlier.values())
    return ViewedAction(
        entry,
        before=views.view(committed.before, viewer, stored.id, stored.channel, committed.id - 1),
        after=views.view(table, viewer, stored.id, stored.channel, stored.counter),
        earlier={entry.id: entry for entry in earlier if entry},
        previous=views.seen(table, committed.previous, viewer) if committed.previous else None,
        undone=_view_undone(table, committed.undid, viewer) if committed.undid else None,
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
