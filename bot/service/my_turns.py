"""Gathering `/my turns`: all that waits for someone on a server, and what they missed."""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.rules import views
from bot.rules.scenes import Call
from bot.rules.views import Seen
from bot.service import their_tables
from bot.service.origin import Origin, require_server, require_table
from bot.service.play import Play
from bot.service.reminders import Reminders, RoundWaiting, Waiting
from bot.service.views import TableView, table_view, view_entries
from bot.store import actions, reminders, tables
from bot.store.database import Session
from bot.store.files import DamageError
from bot.store.reminders import Wait
from bot.store.tables import Kept, UnreadableError

log = logging.getLogger(__name__)

MISSED = 200  # the most actions read at one table. Of older ones, only falls and wounds are
_DISMISSED = -1  # in place of a protagonist, in the wait that records a dismissal


@dataclass(frozen=True)
class InPrivate:
    """Stands for a test or a round in a private room that the person is not asking from."""

    scene: str


@dataclass(frozen=True)
class MyTurns:
    """What waits for one person at one table, as they may see it from where they ask."""

    view: TableView
    channel: str  # the table's own
    rounds: list[RoundWaiting | InPrivate]
    tests: list[Waiting | InPrivate]
    calls: list[Call]  # finished since they last acted, and not dismissed
    entries: dict[int, Seen]  # the actions that began each of the above
    missed: list[Seen]  # oldest first
    fall: Seen | None = None  # for a narrator, a fall of Doom since they last acted


class MyTurnsFinder:
    def __init__(self, play: Play, reminders: Reminders) -> None:
        self._play = play
        self._reminders = reminders

    async def find(self, origin: Origin) -> AsyncIterator[MyTurns]:
        """Yield one for each table on the server where the person plays or narrates.

        The table here is seen from this room, and the rest from the open.
        """
        require_server(origin)
        here, database = None, self._play.database
        with suppress(UnreadableError):  # which is not among theirs
            here = await self._play.find(replace(origin, table=None))
        async for kept in their_tables.current(database, origin):
            room = here.room if here and here.id == kept.id else ""
            try:
                async with database.shared_session() as db:
                    if not await tables.exists(db, kept.id):
                        continue
                    turns = await self._at_table(db, replace(kept, room=room), origin.person)
            except DamageError as error:
                log.error("Table %d was skipped: %s", kept.id, error)
            else:
                yield turns

    async def dismiss(self, origin: Origin, call: int) -> None:
        """Take a finished call's results out of its narrator's list."""
        async with self._play.database.session() as db:
            kept = await require_table(db, origin)
            kept.table.require_narrator(origin.person)
            await reminders.put_waits(db, kept.id, [Wait(call, _DISMISSED, "", 0, origin.time)])

    async def _at_table(self, db: Session, kept: Kept, person: str) -> MyTurns:
        view = table_view(kept, person)
        tests, rounds = await self._waiting_for(db, kept, person)
        calls = await self._unread_calls(db, view, person)
        ids = {*(w.test.id for w in tests), *(w.round.id for w in rounds), *(c.id for c in calls)}
        story, last = view.table.story, await actions.last_by(db, kept.id, person)
        fell = story.fell if story and story.fell > last and person in view.table.narrators else 0
        entries = (await self._play.entries(db, kept.id, ids | {fell})).values()
        seen = view_entries(kept, entries, person)
        return MyTurns(
            view,
            kept.channel,
            rounds=[_round_if_visible(view, each) for each in rounds],
            tests=[_test_if_visible(view, each) for each in tests],
            calls=calls,
            entries=seen,
            missed=await self._missed(db, kept, person, last),
            fall=seen.get(fell),
        )

    async def _waiting_for(
        self, db: Session, kept: Kept, person: str
    ) -> tuple[list[Waiting], list[RoundWaiting]]:
        tests, rounds = await self._reminders.waiting(db, kept)
        return (
            [each for each in tests if person in kept.table.waits_on(each.test)],
            [each for each in rounds if person in each.waits_on(kept.table)],
        )

    async def _unread_calls(self, db: Session, view: TableView, person: str) -> list[Call]:
        table = view.table
        calls = [c for c in table.calls if c.unread and person in table.reports_to(c.caller)]
        dismissed = await reminders.waits(db, view.id, {call.id for call in calls})
        return [call for call in calls if (call.id, _DISMISSED) not in dismissed]

    async def _missed(self, db: Session, kept: Kept, person: str, last: int) -> list[Seen]:
        newest = await actions.newest(db, kept.id, MISSED, after=last)
        older = []
        if newest and newest[-1].id > last + 1:
            older = await actions.falls_and_wounds(db, kept.id, last, newest[-1].id)
        linked = [self._play.linked(kept.id, entry) for entry in reversed([*newest, *older])]
        return views.all_seen(kept.table, linked, kept.viewer(person))


def _round_if_visible(view: TableView, waiting: RoundWaiting) -> RoundWaiting | InPrivate:
    return waiting if view.table.round(waiting.round.id) else InPrivate(waiting.round.scene)


def _test_if_visible(view: TableView, waiting: Waiting) -> Waiting | InPrivate:
    return waiting if waiting.test in view.table.tests else InPrivate(waiting.test.scene)
