"""Who is waited on, and when to say so: once to them, once to the narrator, then never."""

from collections.abc import AsyncIterator, Set
from dataclasses import dataclass, replace
from functools import partial

from bot.rules import duties, legal
from bot.rules.duties import Duty
from bot.rules.moves import cast
from bot.rules.scenes import Round
from bot.rules.table import Table
from bot.rules.views import View
from bot.store import database, tables, waits
from bot.store.clocks import Clocks, read_clocks
from bot.store.database import Session
from bot.store.origin import Origin, current_tables, require_server
from bot.store.store import CommittedAction, Store
from bot.store.tables import StoredTable
from bot.store.waits import Clock

_OUTAGE = 3600  # seconds for which the bot can be off, and standing orders still be fair
_HEARTBEAT = 30  # seconds, at the least, between records that it is running


@dataclass(frozen=True)
class Reminder:
    """One message, for all that is overdue in one channel."""

    view: View  # the public one, of the channel's room
    guild: str
    channel: str
    overdue: dict[Clock, list[Duty]]  # each clock as it stood before this reminder
    links: dict[Clock, str]
    people: list[str]
    gone: frozenset[str] = frozenset()  # the players that it was for, and cannot reach

    @property
    def key(self) -> str:
        """What tells it from any other reminder at its table. It is the same at each try."""
        clocks = (f"{clock.since}/{clock.who}/{clock.sent}" for clock in self.overdue)
        return " ".join([self.channel, *clocks])


def _narrators_over(table: Table, duty: Duty) -> list[str]:
    """Return who is told that a player is silent."""
    narrators = table.reports_to(duty.round.caller) if duty.round else table.narrators
    return [narrator for narrator in narrators if narrator not in duty.people]


def _to_tell(table: Table, clock: Clock, owed: list[Duty]) -> list[str]:
    """Return who a clock's next reminder is for: first whoever is waited on, then the narrators."""
    told = (_narrators_over(table, duty) if clock.sent else duty.people for duty in owed)
    return [person for people in told for person in people]


async def due(store: Store, table: int, now: int) -> list[Reminder]:
    """Return the reminders to send. Each stays due until `mark_sent`, so that none is lost."""
    async with store.database.session() as db:
        stored = await tables.get(db, table)
        if stored is None:
            return []
        refusing = await waits.refusals(db, table)
        away = await waits.away(db, stored.guild, table)
        owed = duties.at_table(stored.table) if stored.table.settings.remind_after else []
        clocks = await read_clocks(store, db, stored, owed)
        overdue: dict[Clock, list[Duty]] = {}
        # Standing orders can fall due for a call that has no reminder of its own.
        wakes = [time for duty in owed if (time := clocks.due(clocks.own(duty))) > now]
        for duty in owed:
            clock = clocks.of(duty)
            if clock.sent >= (1 if duty.is_narrators else 2) or clock.channel in refusing:
                continue
            if clocks.due(clock) <= now:
                overdue.setdefault(clock, []).append(duty)
            else:
                wakes.append(clocks.due(clock))
        by_channel: dict[str, dict[Clock, list[Duty]]] = {}
        for clock, late in overdue.items():
            if away.issuperset(_to_tell(stored.table, clock, late)):
                await waits.put_clocks(db, table, [replace(clock, sent=clock.sent + 1, time=now)])
            else:
                by_channel.setdefault(clock.channel, {})[clock] = late
        await waits.set_wake(db, table, now if overdue else min(wakes, default=None))
    return [_reminder(stored, clocks, channel, late, away) for channel, late in by_channel.items()]


def _reminder(
    stored: StoredTable,
    clocks: Clocks,
    channel: str,
    overdue: dict[Clock, list[Duty]],
    away: set[str],
) -> Reminder:
    people, rooms = [], []
    for clock, owed in overdue.items():
        people += _to_tell(stored.table, clock, owed)
        rooms += [duty.round.room if duty.round and not clock.who else duty.room for duty in owed]
    # One channel's duties are in the open, in its own private room, or in both.
    view = replace(stored, room=max(rooms)).view()
    present = [person for person in dict.fromkeys(people) if person not in away]
    links = {clock: clocks.link(clock) for clock in overdue}
    return Reminder(view, stored.guild, channel, overdue, links, present)


def _of_leavers(owed: list[Duty], gone: Set[str]) -> list[Duty]:
    return [duty for duty in owed if not duty.is_narrators and gone >= set(duty.people)]


def passing_over(reminder: Reminder, gone: frozenset[str]) -> Reminder:
    """Return a reminder that goes to the narrators in place of players who have left."""
    people = list(reminder.people)
    for clock, owed in reminder.overdue.items():
        for duty in () if clock.sent else _of_leavers(owed, gone):
            people += _narrators_over(reminder.view, duty)
    people = [person for person in dict.fromkeys(people) if person not in gone]
    return replace(reminder, people=people, gone=gone)


async def mark_sent(db: Session, reminder: Reminder, now: int) -> None:
    """Where all who owe have left, the narrators have now had their reminder too."""
    clocks = [
        replace(
            clock, sent=2 if _of_leavers(owed, reminder.gone) == owed else clock.sent + 1, time=now
        )
        for clock, owed in reminder.overdue.items()
    ]
    await waits.put_clocks(db, reminder.view.id, clocks)


async def note_running(db: Session, now: int) -> None:
    """Record that the bot is running. If it was off for long, every wait was interrupted."""
    last = await database.get_meta(db, "running")
    since = now - int(last) if last else _HEARTBEAT
    if since > _OUTAGE + _HEARTBEAT:
        await waits.interrupt(db, None)
    if abs(since) >= _HEARTBEAT:
        await database.put_meta(db, "running", str(now))


# Going away, and coming back


def _rounds_to_change(table: Table, person: str, *, away: bool) -> list[tuple[Round, int]]:
    """Return each round that a going or a return changes, those in the open first, and for whom."""

    def affected(round: Round) -> list[int]:
        if away:
            return duties.out_in(table, round)
        return legal.let_off(table, round)

    return [
        (round, protagonist.id)
        for round in sorted(table.rounds, key=lambda round: round.room)
        for protagonist in table.played_by(person)
        if protagonist.id in affected(round)
    ]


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


async def set_away(db: Session, origin: Origin, away: bool | None) -> bool:
    """Mark a person as away or back, or toggle with None. Return whether they are now away."""
    require_server(origin)
    was = await waits.end_absences(db, origin.guild, origin.person)
    await waits.end_runs(db, origin.guild, origin.person)
    away = not was if away is None else away
    if away:
        await waits.set_away(db, origin.guild, origin.person, away=True)
    return away
