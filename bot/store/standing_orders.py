"""Standing orders: giving them, and carrying them out in place of a player's first reminder.

The moves are committed with the marks that say their reminders were sent, so neither a crash nor
an undo makes one twice. Orders lie beside the table, so that no undo or import can give them.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.rules import events as e
from bot.rules import legal, limits
from bot.rules.errors import RuleError
from bot.rules.hands import Test
from bot.rules.legal import Owed
from bot.rules.moves import cast
from bot.rules.moves.waits import Orders, follow_orders
from bot.rules.record import Entry
from bot.rules.turn import Move
from bot.store import actions, tables, waits
from bot.store.database import Session
from bot.store.origin import Origin, require_server
from bot.store.schedule import RoundWaiting, Waiting, waits_at
from bot.store.store import CommittedAction, Store
from bot.store.tables import StoredTable
from bot.store.waits import Run, Wait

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


@dataclass(frozen=True)
class _Wait:
    """One thing that is owed. Its `own` wait is marked as sent once orders have covered it."""

    own: Wait
    reminder: Wait  # the wait whose first reminder they replace, which may be the round's
    room: str
    test: Test | None = None  # None for a turn in a round


def _waits_for(
    owed: Owed, tests: list[Waiting], round: RoundWaiting | None, stored: waits.Waits
) -> list[_Wait]:
    found = []
    if round and owed.round:
        own = stored.get((owed.round, owed.who)) or replace(round.wait, who=owed.who)
        found.append(_Wait(own, round.wait, round.round.room))
    for waiting in tests:
        if waiting.test in owed.tests:
            reminder = round.wait if round and _goes_with(round, waiting) else waiting.wait
            found.append(_Wait(waiting.wait, reminder, waiting.test.room, waiting.test))
    return found


def _as_owed(protagonist_id: int, found: list[_Wait]) -> Owed:
    round = next((wait.own.since for wait in found if wait.test is None), 0)
    return Owed(protagonist_id, tuple(wait.test for wait in found if wait.test), round)


def _goes_with(round: RoundWaiting, waiting: Waiting) -> bool:
    """A call that joined a round later is given its own full time, and so is a late hand."""
    test = waiting.test
    return test.since == round.round.id or (bool(test.hand) and not round.wait.sent)


def _revives(entry: Entry, protagonist_id: int) -> bool:
    """Return whether someone's action may have made play wait for this protagonist again."""
    undoes = any(isinstance(event, e.Undone) for event in entry.events)
    return bool(entry.actor) and (undoes or protagonist_id in e.protagonists_in(entry.events))


async def given_on(db: Session, guild: str) -> dict[str, Orders]:
    """Return the orders of all on a server who have given any but `wait`."""
    return {person: Orders(late) for person, late in (await waits.orders_on(db, guild)).items()}


async def _mark_as_sent(db: Session, after: StoredTable, overdue: list[_Wait], now: int) -> None:
    """Mark the waits, so that after an undo it is the narrator who is reminded.

    A round that still waits for others keeps its own first reminder, for them.
    """
    unfinished = {round.id for round in after.table.rounds if not round.finished}
    covered = [wait.reminder for wait in overdue if wait.reminder.since not in unfinished]
    marked = [*(wait.own for wait in overdue), *covered]
    await waits.put_waits(db, after.id, [replace(wait, sent=1, time=now) for wait in marked])


async def due(store: Store, table: int, now: int) -> list[DueOrders]:
    """Return whose orders are due at a table, and where."""
    async with store.database.session() as db:
        stored = await tables.get(db, table)
        if stored is None:
            return []
        given = await given_on(db, stored.guild)
        late = [
            DueOrders(table, stored.guild, scene, protagonist.player)
            for scene in stored.table.waiting_scenes
            for protagonist in stored.table.seated
            if protagonist.player in given
            and await _overdue(store, db, stored, protagonist.id, scene, now)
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
            if overdue := await _overdue(store, db, stored, protagonist.id, late.scene, now):
                stored = replace(stored, room=max(wait.room for wait in overdue))
                if done := await _follow(
                    store, db, stored, late, _as_owed(protagonist.id, overdue), given, now
                ):
                    await _mark_as_sent(db, done[-1].stored, overdue, now)
                    made, stored = made + done, done[-1].stored
                    began = max(began, *(wait.reminder.since for wait in overdue))
        return CarriedOut(made, await _count(store, db, stored, late, began, now) if made else None)


async def _overdue(
    store: Store, db: Session, stored: StoredTable, protagonist_id: int, scene: str, now: int
) -> list[_Wait]:
    """Return what a protagonist owes in a scene whose first reminder is now due."""
    table, owed = stored.table, legal.owed(stored.table, protagonist_id, scene)
    period = table.settings.remind_after * 3600
    if not owed or not period or scene in await waits.refusals(db, stored.id):
        return []
    if table.protagonist(protagonist_id).player in await waits.away(db, stored.guild, stored.id):
        return []
    tests, rounds = await waits_at(store, db, stored)
    round = next((waiting for waiting in rounds if waiting.round.scene == scene), None)
    found = _waits_for(owed, tests, round, await waits.get(db, stored.id, {owed.round}))
    # A player who may have had no fair chance is reminded instead.
    interrupted = await waits.last_interrupted(db, stored.id, scene)
    fair = (wait for wait in found if wait.reminder.since > interrupted)
    unsent = [wait for wait in fair if not wait.own.sent and not wait.reminder.sent]
    due = min((wait.reminder.time + period for wait in unsent), default=now + 1)
    if due > now:
        return []
    # A hand that is still open blocks every draw, however new it is.
    found = [
        wait
        for wait in unsent
        if wait.reminder.time + period <= now or (wait.test and wait.test.hand)
    ]
    # An undo or a follow-up can reopen a wait that is overdue at once. That gets a reminder.
    recent = await actions.newest(db, stored.id, _RECENT)
    return (
        []
        if any(entry.time >= due and _revives(entry, protagonist_id) for entry in recent)
        else found
    )


async def _follow(
    store: Store,
    db: Session,
    stored: StoredTable,
    late: DueOrders,
    owed: Owed,
    given: Orders,
    now: int,
) -> list[CommittedAction]:
    """It takes one action, and one more after each fall of Doom."""
    made: list[CommittedAction] = []
    while owed := owed.left_in(stored.table, late.scene):
        move = partial(follow_orders, owed=owed, orders=given)
        try:
            made.append(await _commit(store, db, stored, move, late.scene, now))
        except RuleError as error:  # as when they hold a hand elsewhere. They get a reminder
            log.info("Orders at table %d were not carried out: %s", stored.id, error.template)
            break
        stored = made[-1].stored
    return made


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
