"""Standing orders: giving them, and carrying them out in place of a player's first reminder.

The moves are committed with the marks that say their reminders were sent, so neither a crash nor
an undo makes one twice. Orders lie beside the table, so that no undo or import can give them.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.rules import duties, limits
from bot.rules import events as e
from bot.rules.duties import Duty, Task
from bot.rules.errors import RuleError
from bot.rules.moves import cast
from bot.rules.moves.waits import Orders, follow_orders
from bot.rules.record import Entry
from bot.rules.turn import Move
from bot.store import actions, tables, waits
from bot.store.clocks import Clocks, read_clocks
from bot.store.database import Session
from bot.store.origin import Origin, require_server
from bot.store.store import CommittedAction, Store
from bot.store.tables import StoredTable
from bot.store.waits import Clock, Run

log = logging.getLogger(__name__)

_RECENT = 20  # the actions searched for one that has brought an old wait back


@dataclass(frozen=True)
class DueOrders:
    """A player whose orders are due in a scene."""

    table_id: int
    guild: str
    scene: str
    person: str


@dataclass(frozen=True)
class CarriedOut:
    turns: Sequence[CommittedAction] = ()
    marked_away: CommittedAction | None = None  # if that made too many in a row


def _deadline(clocks: Clocks, duty: Duty) -> Clock:
    """Return the clock that orders go by. A call that joined a round later gets its full time."""
    joined_later = duty.round and duty.since != duty.round.id and duty.task is not Task.PLAY
    return clocks.own(duty) if joined_later else clocks.of(duty)


def _revives(entry: Entry, protagonist_id: int) -> bool:
    """Return whether someone's action may have made play wait for this protagonist again."""
    undoes = any(isinstance(event, e.Undone) for event in entry.events)
    return bool(entry.actor) and (undoes or protagonist_id in e.protagonists_in(entry.events))


async def given_on(db: Session, guild: str) -> dict[str, Orders]:
    """Return the orders of all on a server who have given any but `wait`."""
    return {person: Orders(late) for person, late in (await waits.orders_on(db, guild)).items()}


async def due(store: Store, table: int, now: int) -> list[DueOrders]:
    """Return whose orders are due at a table, and where."""
    async with store.database.session() as db:
        stored = await tables.get(db, table)
        if stored is None:
            return []
        given = await given_on(db, stored.guild)
        owed = [duty for duty in duties.at_table(stored.table) if not duty.is_narrators]
        candidates = dict.fromkeys(
            (duty.who, (duty.round or duty).scene, person)
            for duty in owed
            for person in duty.people
            if person in given
        )
        if not candidates:
            return []
        clocks = await read_clocks(store, db, stored, owed)
        late = [
            DueOrders(table, stored.guild, scene, person)
            for protagonist_id, scene, person in candidates
            if await _overdue(db, stored, clocks, protagonist_id, scene, now)
        ]
    return list(dict.fromkeys(late))


async def carry_out(store: Store, late: DueOrders, now: int) -> CarriedOut:
    """Make a late player's moves. They are stored with the mark that keeps them to once."""
    made: list[CommittedAction] = []
    async with store.database.session() as db:
        stored = await tables.get(db, late.table_id)
        given = (await given_on(db, stored.guild)).get(late.person) if stored else None
        if stored is None or given is None:
            return CarriedOut()
        began = 0
        for protagonist in stored.table.played_by(late.person):
            clocks = await read_clocks(store, db, stored, duties.at_table(stored.table))
            if overdue := await _overdue(db, stored, clocks, protagonist.id, late.scene, now):
                stored = replace(stored, room=max(duty.room for duty in overdue))
                if done := await _follow(store, db, stored, late, overdue, given, now):
                    made, stored = made + done, done[-1].stored
                    await _mark_as_sent(db, stored, clocks, overdue, now)
                    began = max(began, *(_deadline(clocks, duty).since for duty in overdue))
        return CarriedOut(made, await _count(store, db, stored, late, began, now) if made else None)


async def _overdue(
    db: Session, stored: StoredTable, clocks: Clocks, protagonist_id: int, scene: str, now: int
) -> list[Duty]:
    """Return what a protagonist owes in a scene whose first reminder is now due."""
    owed = duties.of_protagonist(stored.table, protagonist_id, scene)
    if not owed or not clocks.period or scene in await waits.refusals(db, stored.id):
        return []
    if (await waits.away(db, stored.guild, stored.id)).issuperset(owed[0].people):
        return []
    # A player who may have had no fair chance is reminded instead.
    interrupted = await waits.last_interrupted(db, stored.id, scene)
    times = {
        duty: clocks.due(clock)
        for duty in owed
        if (clock := _deadline(clocks, duty)).since > interrupted
        and not (clock.sent or clocks.own(duty).sent)
    }
    first = min(times.values(), default=now + 1)
    if first > now:
        return []
    # An undo or a follow-up can reopen a wait that is overdue at once. That gets a reminder.
    recent = await actions.newest(db, stored.id, _RECENT)
    if any(entry.time >= first and _revives(entry, protagonist_id) for entry in recent):
        return []
    # A hand that is still open blocks every draw, however new it is.
    return [duty for duty, time in times.items() if time <= now or duty.task is Task.PLAY]


async def _follow(
    store: Store,
    db: Session,
    stored: StoredTable,
    late: DueOrders,
    overdue: list[Duty],
    given: Orders,
    now: int,
) -> list[CommittedAction]:
    """It takes one action, and one more after each fall of Doom."""
    made: list[CommittedAction] = []
    while owed := [duty for duty in duties.at_table(stored.table) if duty in overdue]:
        move = partial(follow_orders, owed=owed, orders=given)
        try:
            made.append(await _commit(store, db, stored, move, late.scene, now))
        except RuleError as error:  # as when they hold a hand elsewhere. They get a reminder
            log.info("Orders at table %d were not carried out: %s", stored.id, error.template)
            break
        stored = made[-1].stored
    return made


async def _mark_as_sent(
    db: Session, after: StoredTable, clocks: Clocks, done: list[Duty], now: int
) -> None:
    """Mark the duties' clocks, so that after an undo it is the narrator who is reminded.

    A round that still waits for other players keeps its own first reminder, for them.
    """
    left = (duty for duty in duties.at_table(after.table) if not duty.is_narrators)
    running = {duty.round.id for duty in left if duty.round}
    deadlines = (_deadline(clocks, duty) for duty in done)
    marked = [*map(clocks.own, done), *(each for each in deadlines if each.since not in running)]
    await waits.put_clocks(db, after.id, (replace(clock, sent=1, time=now) for clock in marked))


async def _commit(
    store: Store, db: Session, stored: StoredTable, move: Move, scene: str, now: int
) -> CommittedAction:
    """It has no actor, so the player is not taken to have seen it, or to be back."""
    request = f"orders {stored.id} {stored.counter}"  # an action with none counts as imported
    return await store.commit(db, stored, Origin(stored.guild, scene, "", now, request), move)


async def _count(
    store: Store, db: Session, stored: StoredTable, late: DueOrders, began: int, now: int
) -> CommittedAction | None:
    """Count an automatic turn, and mark its player away if that makes too many in a row."""
    run = await waits.run_of(db, stored.id, late.person)
    if await actions.last_by(db, stored.id, late.person) > run.action:
        run = Run()
    if began < run.action:  # they have had no time to answer the last one's ping
        return None
    is_last = run.times + 1 >= limits.ORDERS_IN_A_ROW
    await waits.put_run(
        db, stored.id, late.person, Run(0 if is_last else run.times + 1, stored.counter)
    )
    if not is_last:
        return None
    await waits.set_absent(db, stored.id, late.person)
    move = partial(
        cast.go_away, protagonist_id=stored.table.played_by(late.person)[0].id, automatic=True
    )
    return await _commit(store, db, stored, move, late.scene, now)


async def give(db: Session, origin: Origin, late: Orders | None) -> Orders:
    """Set a person's orders on this server, unless `late` is None. Return what they now are."""
    require_server(origin)
    if late:
        stored = None if late is Orders.WAIT else late.value
        await waits.put_orders(db, origin.guild, origin.person, stored)
    return (await given_on(db, origin.guild)).get(origin.person, Orders.WAIT)
