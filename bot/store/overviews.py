"""Gathering `/status` and `/my turns`, which need the log and the waits beside a table."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.rules import duties, views
from bot.rules import events as e
from bot.rules.duties import Duty
from bot.rules.journal import JournalEntry
from bot.rules.moves.waits import Orders
from bot.rules.scenes import Call, Round
from bot.rules.views import Seen, View
from bot.store import actions, history, journal, panels, tables, waits
from bot.store.clocks import read_clocks
from bot.store.database import Session
from bot.store.files import DamageError
from bot.store.origin import Origin, require_server, require_table, tables_ever_joined
from bot.store.panels import PanelFacts
from bot.store.standing_orders import given_on
from bot.store.store import Store
from bot.store.tables import StoredTable, UnreadableError
from bot.store.viewed_actions import view_entries
from bot.store.waits import Clock

log = logging.getLogger(__name__)

MISSED = 200  # the most actions read at one table. Of older ones, only falls and wounds are
_OLD_NEWS = 30 * 86400  # seconds for which one who lost a seat is told so
_DISMISSED = -1  # in place of a protagonist, in the clock that records a dismissal


@dataclass(frozen=True)
class MyTurns:
    """What waits for one person at one table, as they may see it from where they ask."""

    view: View
    owed: dict[Duty, str]  # each with a link to where it began
    in_private: list[str]  # the scenes of their other duties, in rooms that they are not in
    calls: list[Call]  # finished since they last acted, and not dismissed
    entries: dict[int, Seen]  # the actions that began each of the above
    missed: list[Seen]  # oldest first
    theirs: set[int]  # the protagonists whose changes are their own news
    panels: dict[str, PanelFacts]  # by scene: where they ask from, and where something waits
    fall: Seen | None = None  # for a narrator, a fall of Doom since they last acted
    journal: Sequence[JournalEntry] = ()  # what others have added since then


@dataclass(frozen=True)
class Status:
    view: View
    away: set[str]
    orders: dict[str, Orders]
    panel: PanelFacts
    refusing: set[str]  # the channels that have refused a reminder
    last_action: Seen | None  # that anyone here may see


async def status(store: Store, origin: Origin, *, public: bool) -> Status:
    stored = await store.look(origin)
    async with store.database.session() as db:
        panel = await panels.gather(db, store, stored, origin)
        away = await waits.away(db, stored.guild, stored.id)
        refusing = await waits.refusals(db, stored.id)
        orders = await given_on(db, stored.guild)
    view = stored.view("", origin.channel) if public else panel.view
    newest = (await history.search_table(store, stored, "", 1)).entries
    return Status(view, away, orders, panel, refusing, next(iter(newest), None))


async def my_turns(store: Store, origin: Origin) -> AsyncIterator[MyTurns]:
    """Yield one for each table on the server where the person plays or narrates, or just did.

    The table here is seen from this room, and the rest from the open.
    """
    require_server(origin)
    here, database = None, store.database
    with suppress(UnreadableError):  # which is not among theirs
        here = await store.find(replace(origin, table=None))
    async for stored in tables_ever_joined(database, origin):
        is_here = here is not None and here.id == stored.id
        stored = replace(stored, room=here.room if here and is_here else "")
        try:
            async with database.shared_session() as db:
                if not await tables.exists(db, stored.id):
                    continue
                if is_here or stored.table.is_at(origin.person):
                    turns = await _at_table(store, db, stored, origin, is_here)
                else:
                    turns = await _after_losing_a_seat(store, db, stored, origin)
        except DamageError as error:
            log.error("Table %d was skipped: %s", stored.id, error)
        else:
            yield turns


async def _after_losing_a_seat(
    store: Store, db: Session, stored: StoredTable, origin: Origin
) -> MyTurns:
    """They may no longer be able to see its channel, so they are told only that they lost it."""
    view, last = stored.view(origin.person), await actions.last_by(db, stored.id, origin.person)
    theirs = await _once_played(db, view, last)
    news = [
        replace(entry, events=lost, note="")
        for entry in await _missed(store, db, stored, origin.person, last)
        if entry.time + _OLD_NEWS > origin.time
        and (lost := tuple(event for event in entry.events if _unseats(event, theirs)))
    ]
    return MyTurns(view, {}, [], [], {}, news, theirs, {})


def _unseats(event: e.Event, theirs: set[int]) -> bool:
    return isinstance(event, e.Left | e.PlayerChanged) and event.who in theirs


async def _once_played(db: Session, view: View, last: int) -> set[int]:
    """Return their protagonists, seated or not, and any that they last acted for and handed on."""
    theirs = {each.id for each in view.protagonists if each.player == view.person}
    if view.is_at(view.person):
        return theirs
    acted = (await actions.get(db, view.id, {last})).values()
    return theirs.union(*(e.protagonists_in(entry.events) for entry in acted))


async def _at_table(
    store: Store, db: Session, stored: StoredTable, origin: Origin, is_here: bool
) -> MyTurns:
    person, view = origin.person, stored.view(origin.person, origin.channel)
    owed = [duty for duty in duties.of_person(view, person) if duty.test in (None, *view.tests)]
    hidden = [duty for duty in duties.of_person(stored.table, person) if duty not in owed]
    clocks = await read_clocks(store, db, stored, owed)
    calls = await _unread_calls(db, view)
    ids = {each.id for duty in owed for each in (duty.test, duty.round) if each}
    ids |= {call.id for call in calls}
    story, last = view.story, await actions.last_by(db, stored.id, person)
    fell = story.fell if story and story.fell > last and view.narrating else 0
    entries = (await store.entries(db, stored.id, ids | {fell})).values()
    seen = view_entries(stored, entries, person)
    rooms = {(duty.round or duty).scene: (duty.round or duty).room for duty in owed}
    rooms |= {round.scene: round.room for round in rounds_to_rejoin(view)}
    rooms |= {origin.channel: stored.room} if is_here else {}
    added = await journal.since(db, view, last)
    return MyTurns(
        view,
        owed={duty: clocks.link(clocks.own(duty)) for duty in owed},
        in_private=list(dict.fromkeys(duty.scene for duty in hidden)),
        calls=calls,
        entries=seen,
        missed=await _missed(store, db, stored, person, last),
        theirs=await _once_played(db, view, last),
        panels={
            scene: await panels.gather(
                db, store, replace(stored, room=room), replace(origin, channel=scene)
            )
            for scene, room in rooms.items()
        },
        fall=seen.get(fell),
        journal=[each for each in added.values() if each.author != person],
    )


def rounds_to_rejoin(view: View) -> list[Round]:
    """Return the rounds that go on without a person who was away."""
    own = [protagonist.id for protagonist in view.own]
    if not own or any(round.part(id) for round in view.rounds for id in own):
        return []
    return [
        round
        for round in view.rounds
        if not round.finished
        and ((round.everyone and not round.room) or any(id in round.absent for id in own))
    ]


async def _unread_calls(db: Session, view: View) -> list[Call]:
    calls = [
        call for call in view.calls if call.unread and view.person in view.reports_to(call.caller)
    ]
    dismissed = await waits.clocks(db, view.id, {call.id for call in calls})
    return [call for call in calls if (call.id, _DISMISSED) not in dismissed]


async def _missed(
    store: Store, db: Session, stored: StoredTable, person: str, last: int
) -> list[Seen]:
    newest = await actions.newest(db, stored.id, MISSED, after=last)
    older = []
    if newest and newest[-1].id > last + 1:
        older = await actions.falls_and_wounds(db, stored.id, last, newest[-1].id)
    linked = [store.linked(stored.id, entry) for entry in reversed([*newest, *older])]
    return views.all_seen(stored.table, linked, stored.viewer(person))


async def dismiss(db: Session, origin: Origin, call: int) -> None:
    """Take a finished call's results out of its narrator's list."""
    stored = await require_table(db, origin)
    stored.table.require_narrator(origin.person)
    await waits.put_clocks(db, stored.id, [Clock(call, _DISMISSED, "", 0, origin.time)])
