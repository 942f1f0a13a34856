"""What someone comes back to: all that waits for them, and what they missed."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.rules.record import Entry
from bot.rules.scenes import Call
from bot.service import origin as place
from bot.service.origin import Origin
from bot.service.play import Play
from bot.service.reminders import Reminders, RoundWaiting, Waiting
from bot.store import actions, reminders, tables
from bot.store.database import Session
from bot.store.files import DamageError
from bot.store.reminders import Wait
from bot.store.tables import Kept, UnreadableError

log = logging.getLogger(__name__)

MISSED = 200  # the most actions read at one table
_DISMISSED = -1  # in place of a protagonist, in the wait that records a dismissal


@dataclass(frozen=True)
class Desk:
    """One person's, at one table."""

    kept: Kept
    tests: list[Waiting]
    rounds: list[RoundWaiting]
    calls: list[Call]  # finished since they last acted, and not dismissed
    entries: dict[int, Entry]  # those that began each of the above
    missed: list[Entry]  # oldest first


class Desks:
    def __init__(self, play: Play, reminders: Reminders) -> None:
        self._play = play
        self._reminders = reminders

    async def of(self, origin: Origin) -> list[Desk]:
        place.require_server(origin)
        async with self._play.database.session() as db:
            theirs = await tables.of_person(db, origin.guild, origin.person)
            with suppress(UnreadableError):  # which is not among theirs
                if here := await place.find(db, replace(origin, table=None)):
                    theirs = [here if here.id == kept.id else kept for kept in theirs]
        desks = []
        for kept in theirs:
            try:
                async with self._play.database.session() as db:  # one each, to let play between
                    if await tables.get(db, kept.id):
                        desks.append(await self._desk(db, kept, origin.person))
            except DamageError as error:
                log.error("Table %d was skipped: %s", kept.id, error)
        return desks

    async def _desk(self, db: Session, kept: Kept, person: str) -> Desk:
        table = kept.table
        tests, rounds = await self._reminders.waiting(db, kept)
        tests = [each for each in tests if person in table.waits_on(each.test)]
        rounds = [each for each in rounds if person in each.waits_on(table)]
        calls = [c for c in table.calls if c.unread and person in table.reports_to(c.caller)]
        dismissed = await reminders.waits(db, kept.id, {call.id for call in calls})
        calls = [call for call in calls if (call.id, _DISMISSED) not in dismissed]
        ids = {*(w.test.id for w in tests), *(w.round.id for w in rounds), *(c.id for c in calls)}
        last = await actions.last_by(db, kept.id, person)
        missed = await actions.newest(db, kept.id, MISSED, after=last)
        linked = [self._play.linked(kept.id, entry) for entry in reversed(missed)]
        return Desk(kept, tests, rounds, calls, await self._play.entries(db, kept.id, ids), linked)

    async def dismiss(self, origin: Origin, call: int) -> None:
        async with self._play.database.session() as db:
            kept = await place.require(db, origin)
            kept.table.require_narrator(origin.person)
            await reminders.put_waits(db, kept.id, [Wait(call, _DISMISSED, "", 0, origin.time)])
