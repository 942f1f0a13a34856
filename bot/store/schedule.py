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
    def waits(self) -> list[Wait]:
        return [*(each.wait for each in self.overdue), *(each.wait for each in self.rounds)]


def _wait_and_link(
    kept: StoredTable, entry: Entry, stored: Wait | None, who: int, scene: str
) -> tuple[Wait, str]:
    """Return the wait that an action began, and a link to it in the wait's own channel."""
    wait = stored or Wait(entry.id, who, scene, 0, entry.time)
    if wait.channel != entry.channel:
        entry = replace(entry, guild=kept.guild, channel=wait.channel, message="")
    return wait, entry.link


def _group_by_channel(
    kept: StoredTable, overdue: list[Waiting | RoundWaiting], away: set[str]
) -> list[Reminder]:
    """Return one reminder for each channel, leaving out waits with nobody present to tell."""
    by_channel: dict[str, list[Waiting | RoundWaiting]] = {}
    for waiting in overdue:
        if not away.issuperset(waiting.to_tell(kept.table)):
            by_channel.setdefault(waiting.wait.channel, []).append(waiting)
    return [_reminder(kept, channel, waits, away) for channel, waits in by_channel.items()]


def _reminder(
    kept: StoredTable, channel: str, overdue: list[Waiting | RoundWaiting], away: set[str]
) -> Reminder:
    tests = [waiting for waiting in overdue if isinstance(waiting, Waiting)]
    rounds = [waiting for waiting in overdue if isinstance(waiting, RoundWaiting)]
    to_tell = (person for waiting in overdue for person in waiting.to_tell(kept.table))
    people = [person for person in dict.fromkeys(to_tell) if person not in away]
    # One channel's waits are in the open, in its own private room, or in both.
    rooms = [*(waiting.test.room for waiting in tests), *(waiting.round.room for waiting in rounds)]
    view = replace(kept, room=max(rooms)).view()
    return Reminder(view, kept.guild, channel, tests, people, rounds)


def _to_remind(
    table: Table, tests: list[Waiting], rounds: list[RoundWaiting]
) -> list[Waiting | RoundWaiting]:
    """Return the waits to remind of. A round covers its tests, unless the narrator is due."""
    covered = [t for r in table.rounds if not r.finished for t in table.tests_in(r)]
    return [*rounds, *(w for w in tests if w.test.stage is Stage.WAITING or w.test not in covered)]


def _rounds_to_change(table: Table, person: str, *, away: bool) -> list[tuple[Round, int]]:
    """Return each round that a going or a return changes, those in the open first, and for whom."""
    return [
        (round, each.id)
        for round in sorted(table.rounds, key=lambda each: each.room)
        for each in table.played_by(person)
        if each.id in (legal.to_move if away else legal.let_off)(table, round)
    ]


async def waits_at(
    store: Store, db: Session, kept: StoredTable
) -> tuple[list[Waiting], list[RoundWaiting]]:
    """Return the tests and the rounds that wait for someone at a table."""
    table = kept.table
    since = {t.since for t in table.awaited} | {r.finished or r.id for r in table.rounds}
    waits = await get(db, kept.id, since)
    entries = await store.entries(db, kept.id, since)

    def wait(since: int, who: int, scene: str) -> tuple[Wait, str]:
        return _wait_and_link(kept, entries[since], waits.get((since, who)), who, scene)

    return (
        [Waiting(t, *wait(t.since, t.who, t.scene)) for t in table.awaited],
        [RoundWaiting(r, *wait(r.finished or r.id, 0, r.scene)) for r in table.rounds],
    )


async def take_due(store: Store, table: int, now: int) -> list[Reminder]:
    """Return the due reminders, already marked sent: a crash may lose one, never repeat it."""
    async with store.database.session() as db:
        kept = await tables.get(db, table)
        if kept is None:
            return []
        period = kept.table.settings.remind_after * 3600
        refusing = await waits.refusals(db, table)
        away = await waits.away(db, kept.guild, table)
        tests, rounds = await waits_at(store, db, kept) if period else ([], [])
        overdue, sent = [], []
        # Standing orders can fall due for a test that has no reminder of its own.
        wakes = [w.wait.time + period for w in tests if w.wait.time + period > now]
        for waiting in _to_remind(kept.table, tests, rounds):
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
        return _group_by_channel(kept, overdue, away)


async def change_rounds(
    store: Store, origin: Origin, *, away: bool
) -> AsyncIterator[CommittedAction]:
    """Bring the server's rounds in line with a person who has just gone away or come back."""
    async for kept in current_tables(store.database, origin):
        if kept.table.rounds and (done := await _change_at(store, kept.id, origin, away=away)):
            yield done


async def _change_at(
    store: Store, table: int, origin: Origin, *, away: bool
) -> CommittedAction | None:
    async with store.database.session() as db:
        kept = await tables.get(db, table)
        if not kept or not (found := _rounds_to_change(kept.table, origin.person, away=away)):
            return None
        round, who = found[0]  # one action changes all
        request = f"away {kept.id} {kept.counter}"
        there = replace(origin, channel=round.scene, interaction=request)
        move = partial(cast.go_away, who=who) if away else partial(cast.come_back, who=who)
        done = await store.commit(db, replace(kept, room=round.room), there, move)
        await waits.set_away(db, origin.guild, origin.person, away=away)  # acting ended it
    return done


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
    for each in overdue:
        waited = set(each.waits_on(table))
        second = replace(each, wait=replace(each.wait, sent=1))
        if waited & gone and not each.wait.sent and not second.over:
            people += second.to_tell(table)
            if waited <= gone:  # or else the narrators are still to hear of the others
                told.append(replace(each.wait, sent=2, time=now))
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
