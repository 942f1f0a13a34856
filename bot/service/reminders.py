"""Who is waited on, and when to say so: once to them, once to the narrator, then never."""

from dataclasses import dataclass, field, replace

from bot.rules import legal
from bot.rules.hands import Stage, Test
from bot.rules.pings import players_of
from bot.rules.record import Entry
from bot.rules.scenes import Round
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
class RoundWaiting:
    """A round waits as one: for whoever is still out, and once it is finished for its narrator."""

    round: Round
    wait: Wait
    link: str

    @property
    def over(self) -> bool:
        return self.wait.sent >= (1 if self.round.finished else 2)

    def waits_on(self, table: Table) -> list[str]:
        if self.round.finished:
            return list(table.reports_to(self.round.caller))
        return players_of(table, legal.to_move(table, self.round))

    def to_tell(self, table: Table) -> list[str]:
        waited = self.waits_on(table)
        if not self.wait.sent or not waited:
            return waited
        return [n for n in table.reports_to(self.round.caller) if n not in waited]


@dataclass(frozen=True)
class Reminder:
    """One message, for all that is overdue in one channel."""

    kept: Kept
    channel: str
    overdue: list[Waiting] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    rounds: list[RoundWaiting] = field(default_factory=list)

    @property
    def waits(self) -> list[Wait]:
        return [*(each.wait for each in self.overdue), *(each.wait for each in self.rounds)]


def _wait(kept: Kept, entry: Entry, stored: Wait | None, who: int, scene: str) -> tuple[Wait, str]:
    """A wait that began with an action, and a link to it. It is in the scene of what waits."""
    wait = stored or Wait(entry.id, who, scene, 0, entry.time)
    if wait.channel != entry.channel:
        entry = replace(entry, guild=kept.guild, channel=wait.channel, message="")
    return wait, entry.link


class Reminders:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._database = play.database

    async def waiting(self, db: Session, kept: Kept) -> tuple[list[Waiting], list[RoundWaiting]]:
        table = kept.table
        since = {t.since for t in table.awaited} | {r.finished or r.id for r in table.rounds}
        waits = await reminders.waits(db, kept.id, since)
        entries = await self._play.entries(db, kept.id, since)

        def wait(since: int, who: int, scene: str) -> tuple[Wait, str]:
            return _wait(kept, entries[since], waits.get((since, who)), who, scene)

        return (
            [Waiting(t, *wait(t.since, t.who, t.scene)) for t in table.awaited],
            [RoundWaiting(r, *wait(r.finished or r.id, 0, r.scene)) for r in table.rounds],
        )

    async def _to_remind(self, db: Session, kept: Kept) -> list[Waiting | RoundWaiting]:
        """A round speaks for its own tests, but for those that wait for the narrator."""
        tests, rounds = await self.waiting(db, kept)
        table = kept.table
        covered = [t for r in table.rounds if not r.finished for t in table.tests_in(r)]
        return [
            *rounds,
            *(w for w in tests if w.test.stage is Stage.WAITING or w.test not in covered),
        ]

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
            away = await reminders.away(db, kept.guild, table)
            due: dict[str, Reminder] = {}
            wakes, sent = [], []
            for waiting in await self._to_remind(db, kept) if period else ():
                wait = waiting.wait
                if waiting.over or wait.channel in refusing:
                    continue
                if wait.time + period <= now:
                    if people := [p for p in waiting.to_tell(kept.table) if p not in away]:
                        reminder = due.setdefault(wait.channel, Reminder(kept, wait.channel))
                        if isinstance(waiting, Waiting):
                            reminder.overdue.append(waiting)
                        else:
                            reminder.rounds.append(waiting)
                        reminder.people.extend(p for p in people if p not in reminder.people)
                    wait = replace(wait, sent=wait.sent + 1, time=now)
                    sent.append(wait)
                wakes.append(wait.time + period)
            await reminders.put_waits(db, table, sent)
            await reminders.set_wake(db, table, min(wakes, default=None))
            return list(due.values())

    async def postpone(self, table: int, time: int) -> None:
        async with self._database.session() as db:
            await reminders.set_wake(db, table, time)

    async def plays_at(self, table: int, channel: str) -> bool | None:
        """Whether a channel is one of a table's places. None if it is no table's."""
        async with self._database.session() as db:
            there = await tables.table_at(db, channel)
        return None if there is None else there == table

    async def put_back(self, reminder: Reminder, time: int) -> None:
        """Discord was down, so try this one again at `time`."""
        async with self._database.session() as db:
            await reminders.put_waits(db, reminder.kept.id, reminder.waits)
            await reminders.set_wake(db, reminder.kept.id, time)

    async def refused(self, reminder: Reminder) -> None:
        """It was not sent, so it is due again as soon as the channel is tried again."""
        async with self._database.session() as db:
            await reminders.put_waits(db, reminder.kept.id, reminder.waits)
            await reminders.add_refusal(db, reminder.kept.id, reminder.channel)

    async def refusing(self, kept: Kept) -> set[str]:
        async with self._database.session() as db:
            return await reminders.refusals(db, kept.id)

    async def away(self, guild: str, table: int | None = None) -> set[str]:
        async with self._database.session() as db:
            return await reminders.away(db, guild, table)

    async def away_at(self, origin: Origin) -> set[str]:
        async with self._database.session() as db:
            return await reminders.away(db, origin.guild, (await place.require(db, origin)).id)

    async def set_away(self, origin: Origin, away: bool | None) -> bool:
        """With `away=None`, toggle. Say whether they are now away."""
        place.require_server(origin)
        async with self._database.session() as db:
            was = await reminders.end_absences(db, origin.guild, origin.person)
            away = not was if away is None else away
            if away:
                await reminders.set_away(db, origin.guild, origin.person, away=True)
        return away

    async def turns(self, origin: Origin) -> list[tuple[Kept, Waiting]]:
        """The tests that wait for a person across a server."""
        place.require_server(origin)
        async with self._database.session() as db:
            return [
                (kept, waiting)
                for kept in await tables.of_person(db, origin.guild, origin.person)
                for waiting in (await self.waiting(db, kept))[0]
                if origin.person in kept.table.waits_on(waiting.test)
            ]
