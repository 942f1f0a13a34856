"""Who is waited on, and when to say so: once to them, once to the narrator, then never."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from functools import partial

from bot.rules import legal
from bot.rules.hands import Stage, Test
from bot.rules.moves import cast
from bot.rules.record import Entry
from bot.rules.scenes import Round
from bot.rules.table import Table, players_of
from bot.rules.views import View
from bot.store import database, tables, waits
from bot.store.database import Session
from bot.store.origin import Origin, current_tables, require_server
from bot.store.store import CommittedAction, Store
from bot.store.tables import StoredTable
from bot.store.waits import Wait, get

_OUTAGE = 3600  # seconds for which the bot can be off, and standing orders still be fair
_HEARTBEAT = 30  # seconds, at the least, between records that it is running


@dataclass(frozen=True)
class Waiting:
    """A test that waits for someone."""

    test: Test
    wait: Wait
    link: str

    @property
    def over(self) -> bool:
        """Whether every reminder has been sent. A hand that waits for the narrator gets one."""
        return self.wait.sent >= (1 if self.test.stage is Stage.WAITING else 2)

    def waits_on(self, table: Table) -> list[str]:
        return list(table.waits_on(self.test))

    def to_tell(self, table: Table) -> list[str]:
        """Return who the next reminder is for: first whoever is waited on, then the narrators."""
        waited = self.waits_on(table)
        return [n for n in table.narrators if n not in waited] if self.wait.sent else waited


@dataclass(frozen=True)
class RoundWaiting:
    """A round that waits: for whoever has yet to move, and once finished for its narrator."""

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

    view: View  # the public one, of the channel's room
    guild: str
    channel: str
    overdue: list[Waiting]
    people: list[str]
    rounds: list[RoundWaiting]
    gone: frozenset[str] = frozenset()  # the players that it was for, and cannot reach

    @property
    def key(self) -> str:
        """What tells it from any other reminder at its table. It is the same at each try."""
        waits = (f"{wait.since}/{wait.who}/{wait.sent}" for wait in self.waits)
        return " ".join([self.channel, *waits])

    @property
    def waits(self) -> list[Wait]:
        return [
            *(waiting.wait for waiting in self.overdue),
            *(waiting.wait for waiting in self.rounds),
        ]


def _wait_and_link(
    stored: StoredTable, entry: Entry, sent: Wait | None, protagonist_id: int, scene: str
) -> tuple[Wait, str]:
    """Return the wait that an action began, and a link to it in the wait's own channel."""
    wait = sent or Wait(entry.id, protagonist_id, scene, 0, entry.time)
    if wait.channel != entry.channel:
        entry = replace(entry, guild=stored.guild, channel=wait.channel, message="")
    return wait, entry.link


def _group_by_channel(
    stored: StoredTable, overdue: list[Waiting | RoundWaiting], away: set[str]
) -> list[Reminder]:
    """Return one reminder for each channel, leaving out waits with nobody present to tell."""
    by_channel: dict[str, list[Waiting | RoundWaiting]] = {}
    for waiting in overdue:
        if not away.issuperset(waiting.to_tell(stored.table)):
            by_channel.setdefault(waiting.wait.channel, []).append(waiting)
    return [_reminder(stored, channel, waits, away) for channel, waits in by_channel.items()]


def _reminder(
    stored: StoredTable, channel: str, overdue: list[Waiting | RoundWaiting], away: set[str]
) -> Reminder:
    tests = [waiting for waiting in overdue if isinstance(waiting, Waiting)]
    rounds = [waiting for waiting in overdue if isinstance(waiting, RoundWaiting)]
    to_tell = (person for waiting in overdue for person in waiting.to_tell(stored.table))
    people = [person for person in dict.fromkeys(to_tell) if person not in away]
    # One channel's waits are in the open, in its own private room, or in both.
    rooms = [*(waiting.test.room for waiting in tests), *(waiting.round.room for waiting in rounds)]
    view = replace(stored, room=max(rooms)).view()
    return Reminder(view, stored.guild, channel, tests, people, rounds)


def _to_remind(
    table: Table, tests: list[Waiting], rounds: list[RoundWaiting]
) -> list[Waiting | RoundWaiting]:
    """Return the waits to remind of. A round covers its tests, unless the narrator is due."""
    covered = [
        test for round in table.rounds if not round.finished for test in table.tests_in(round)
    ]
    return [
        *rounds,
        *(
            waiting
            for waiting in tests
            if waiting.test.stage is Stage.WAITING or waiting.test not in covered
        ),
    ]


def _rounds_to_change(table: Table, person: str, *, away: bool) -> list[tuple[Round, int]]:
    """Return each round that a going or a return changes, those in the open first, and for whom."""
    return [
        (round, protagonist.id)
        for round in sorted(table.rounds, key=lambda round: round.room)
        for protagonist in table.played_by(person)
        if protagonist.id in (legal.to_move if away else legal.let_off)(table, round)
    ]


async def waits_at(
    store: Store, db: Session, stored: StoredTable
) -> tuple[list[Waiting], list[RoundWaiting]]:
    """Return the tests and the rounds that wait for someone at a table."""
    table = stored.table
    since = {test.since for test in table.awaited} | {
        round.finished or round.id for round in table.rounds
    }
    waits = await get(db, stored.id, since)
    entries = await store.entries(db, stored.id, since)

    def wait(since: int, protagonist_id: int, scene: str) -> tuple[Wait, str]:
        return _wait_and_link(
            stored, entries[since], waits.get((since, protagonist_id)), protagonist_id, scene
        )

    return (
        [Waiting(test, *wait(test.since, test.who, test.scene)) for test in table.awaited],
        [
            RoundWaiting(round, *wait(round.finished or round.id, 0, round.scene))
            for round in table.rounds
        ],
    )


async def take_due(store: Store, table: int, now: int) -> list[Reminder]:
    """Return the due reminders, already marked sent: a crash may lose one, never repeat it."""
    async with store.database.session() as db:
        stored = await tables.get(db, table)
        if stored is None:
            return []
        period = stored.table.settings.remind_after * 3600
        refusing = await waits.refusals(db, table)
        away = await waits.away(db, stored.guild, table)
        tests, rounds = await waits_at(store, db, stored) if period else ([], [])
        overdue, sent = [], []
        # Standing orders can fall due for a test that has no reminder of its own.
        wakes = [
            waiting.wait.time + period for waiting in tests if waiting.wait.time + period > now
        ]
        for waiting in _to_remind(stored.table, tests, rounds):
            wait = waiting.wait
            if waiting.over or wait.channel in refusing:
                continue
            if wait.time + period <= now:
                overdue.append(waiting)
                wait = replace(wait, sent=wait.sent + 1, time=now)
                sent.append(wait)
            wakes.append(wait.time + period)
        await waits.put_waits(db, table, sent)
        await waits.set_wake(db, table, min(wakes, default=None))
        return _group_by_channel(stored, overdue, away)


async def change_rounds(
    store: Store, origin: Origin, *, away: bool
) -> AsyncIterator[CommittedAction]:
    """Bring the server's rounds in line with a person who has just gone away or come back."""
    async for stored in current_tables(store.database, origin):
        if stored.table.rounds and (
            committed := await _change_at(store, stored.id, origin, away=away)
        ):
            yield committed


async def _change_at(
    store: Store, table: int, origin: Origin, *, away: bool
) -> CommittedAction | None:
    async with store.database.session() as db:
        stored = await tables.get(db, table)
        if not stored or not (found := _rounds_to_change(stored.table, origin.person, away=away)):
            return None
        round, protagonist_id = found[0]  # one action changes all
        request = f"away {stored.id} {stored.counter}"
        there = replace(origin, channel=round.scene, interaction=request)
        move = (
            partial(cast.go_away, protagonist_id=protagonist_id)
            if away
            else partial(cast.come_back, protagonist_id=protagonist_id)
        )
        committed = await store.commit(db, replace(stored, room=round.room), there, move)
        await waits.set_away(db, origin.guild, origin.person, away=away)  # acting ended it
    return committed


async def note_running(db: Session, now: int) -> None:
    """Record that the bot is running. If it was off for long, every wait was interrupted."""
    last = await database.get_meta(db, "running")
    since = now - int(last) if last else _HEARTBEAT
    if since > _OUTAGE + _HEARTBEAT:
        await waits.interrupt(db, None)
    if abs(since) >= _HEARTBEAT:
        await database.put_meta(db, "running", str(now))


async def passing_over(db: Session, reminder: Reminder, gone: set[str], now: int) -> Reminder:
    """Return a reminder that goes to the narrators in place of players who have left."""
    table, people, told = reminder.view, list(reminder.people), []
    overdue: list[Waiting | RoundWaiting] = [*reminder.overdue, *reminder.rounds]
    for waiting in overdue:
        waited = set(waiting.waits_on(table))
        second = replace(waiting, wait=replace(waiting.wait, sent=1))
        if waited & gone and not waiting.wait.sent and not second.over:
            people += second.to_tell(table)
            if waited <= gone:  # or else the narrators are still to hear of the others
                told.append(replace(waiting.wait, sent=2, time=now))
    await waits.put_waits(db, reminder.view.id, told)
    people = [person for person in dict.fromkeys(people) if person not in gone]
    return replace(reminder, people=people, gone=frozenset(gone))


async def put_back(db: Session, reminder: Reminder, time: int) -> None:
    """Retry a reminder at `time`, since Discord was down."""
    await waits.put_waits(db, reminder.view.id, reminder.waits)
    await waits.set_wake(db, reminder.view.id, time)


async def refused(db: Session, reminder: Reminder) -> None:
    """Record that a channel refused a reminder, which is due once the channel is retried."""
    await waits.put_waits(db, reminder.view.id, reminder.waits)
    await waits.add_refusal(db, reminder.view.id, reminder.channel)


async def set_away(db: Session, origin: Origin, away: bool | None) -> bool:
    """Mark a person as away or back, or toggle with None. Return whether they are now away."""
    require_server(origin)
    was = await waits.end_absences(db, origin.guild, origin.person)
    await waits.end_runs(db, origin.guild, origin.person)
    away = not was if away is None else away
    if away:
        await waits.set_away(db, origin.guild, origin.person, away=True)
    return away
