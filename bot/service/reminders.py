"""Who is waited on, and when to say so: once to them, once to the narrator, then never."""

from dataclasses import dataclass, field, replace

from bot.rules.hands import Stage, Test
from bot.rules.table import Table
from bot.service import origin as place
from bot.service.origin import Origin
from bot.service.play import Play
from bot.store import reminders, tables
from bot.store.database import Session
from bot.store.reminders import Wait
from bot.store.tables import Kept

TABLES_A_ROUND = 500
MESSAGES_A_ROUND = 30  # so that a long outage ends in a trickle


@dataclass(frozen=True)
class Waiting:
    test: Test
    wait: Wait
    link: str

    @property
    def over(self) -> bool:
        """A hand that waits for the narrator has nobody further to tell."""
        return self.wait.sent >= (1 if self.test.stage is Stage.WAITING else 2)

    def to_tell(self, table: Table) -> list[str]:
        waited = table.waits_on(self.test)
        return [n for n in table.narrators if n not in waited] if self.wait.sent else list(waited)


@dataclass(frozen=True)
class Reminder:
    """One message, for all that is overdue in one channel."""

    kept: Kept
    channel: str
    overdue: list[Waiting] = field(default_factory=list)
    people: list[str] = field(default_factory=list)


class Reminders:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._database = play.database

    async def _waiting(self, db: Session, kept: Kept) -> list[Waiting]:
        since = {test.since for test in kept.table.awaited}
        waits = await reminders.waits(db, kept.id, since)
        entries = await self._play.entries(db, kept.id, since)
        found = []
        for test in kept.table.awaited:
            entry = entries[test.since]
            fresh = Wait(test.since, test.who, entry.channel, 0, entry.time)
            wait = waits.get((test.since, test.who), fresh)
            if wait.channel != entry.channel:
                entry = replace(entry, guild=kept.guild, channel=wait.channel, message="")
            found.append(Waiting(test, wait, entry.link))
        return found

    async def awake(self, now: int) -> list[int]:
        async with self._database.session() as db:
            return await reminders.awake(db, now, TABLES_A_ROUND)

    async def take_due(self, table: int, now: int) -> list[Reminder]:
        """A table's reminders, marked as sent first: a crash may lose one, never double it."""
        async with self._database.session() as db:
            kept = await tables.get(db, table)
            if kept is None:
                return []
            period = kept.table.settings.remind_after * 3600
            refusing = await reminders.refusals(db, table)
            away = await reminders.away(db, kept.guild)
            due: dict[str, Reminder] = {}
            wakes, sent = [], []
            for waiting in await self._waiting(db, kept) if period else ():
                wait = waiting.wait
                if waiting.over or wait.channel in refusing:
                    continue
                if wait.time + period <= now:
                    if people := [p for p in waiting.to_tell(kept.table) if p not in away]:
                        reminder = due.setdefault(wait.channel, Reminder(kept, wait.channel))
                        reminder.overdue.append(waiting)
                        reminder.people.extend(p for p in people if p not in reminder.people)
                    wait = replace(wait, sent=wait.sent + 1, time=now)
                    sent.append(wait)
                wakes.append(wait.time + period)
            await reminders.put_waits(db, table, sent)
            await reminders.set_wake(db, table, min(wakes, default=None))
            return list(due.values())

    async def put_back(self, reminder: Reminder, time: int) -> None:
        """Discord was down, so try this one again at `time`."""
        async with self._database.session() as db:
            await reminders.put_waits(
                db, reminder.kept.id, [each.wait for each in reminder.overdue]
            )
            await reminders.set_wake(db, reminder.kept.id, time)

    async def refused(self, reminder: Reminder) -> None:
        async with self._database.session() as db:
            await reminders.add_refusal(db, reminder.kept.id, reminder.channel)

    async def refusing(self, kept: Kept) -> set[str]:
        async with self._database.session() as db:
            return await reminders.refusals(db, kept.id)

    async def away(self, guild: str) -> set[str]:
        async with self._database.session() as db:
            return await reminders.away(db, guild)

    async def set_away(self, origin: Origin, away: bool | None) -> bool:
        """None turns it about."""
        place.require_server(origin)
        async with self._database.session() as db:
            if away is None:
                away = origin.person not in await reminders.away(db, origin.guild)
            await reminders.set_away(db, origin.guild, origin.person, away=away)
        return away

    async def turns(self, origin: Origin) -> list[tuple[Kept, Waiting]]:
        """All that waits for a person across a server."""
        place.require_server(origin)
        async with self._database.session() as db:
            return [
                (kept, waiting)
                for kept in await tables.of_person(db, origin.guild, origin.person)
                for waiting in await self._waiting(db, kept)
                if origin.person in kept.table.waits_on(waiting.test)
            ]
