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
    for each in tests:
        if each.test in owed.tests:
            reminder = round.wait if round and _goes_with(round, each) else each.wait
            found.append(_Wait(each.wait, reminder, each.test.room, each.test))
    return found


def _as_owed(who: int, found: list[_Wait]) -> Owed:
    round = next((each.own.since for each in found if each.test is None), 0)
    return Owed(who, tuple(each.test for each in found if each.test), round)


def _goes_with(round: RoundWaiting, waiting: Waiting) -> bool:
    """A call that joined a round later is given its own full time, and so is a late hand."""
    test = waiting.test
    return test.since == round.round.id or (bool(test.hand) and not round.wait.sent)


def _revives(entry: Entry, who: int) -> bool:
    """Return whether someone's action may have made play wait for this protagonist again."""
    undoes = any(isinstance(event, e.Undone) for event in entry.events)
    return bool(entry.actor) and (undoes or who in e.protagonists_in(entry.events))


async def given_on(db: Session, guild: str) -> dict[str, Orders]:
    """Return the orders of all on a server who have given any but `wait`."""
    return {person: Orders(late) for person, late in (await waits.orders_on(db, guild)).items()}


async def _mark_as_sent(db: Session, after: StoredTable, overdue: list[_Wait], now: int) -> None:
    """Mark the waits, so that after an undo it is the narrator who is reminded.

    A round that still waits for others keeps its own first reminder, for them.
    """
    unfinished = {round.id for round in after.table.rounds if not round.finished}
    covered = [each.reminder for each in overdue if each.reminder.since not in unfinished]
    marked = [*(each.own for each in overdue), *covered]
    await waits.put_waits(db, after.id, [replace(each, sent=1, time=now) for each in marked])


async def due(store: Store, table: int, now: int) -> list[DueOrders]:
    """Return whose orders are due at a table, and where."""
    async with store.database.session() as db:
        kept = await tables.get(db, table)
        if kept is None:
            return []
        given = await given_on(db, kept.guild)
        late = [
            DueOrders(table, kept.guild, scene, each.player)
            for scene in kept.table.waiting_scenes
            for each in kept.table.seated
            if each.player in given and await _overdue(store, db, kept, each.id, scene, now)
        ]
    return list(dict.fromkeys(late))


async def carry_out(store: Store, late: DueOrders, now: int) -> CarriedOut:
    """Make a late player's moves. They are stored with the mark that keeps them to once."""
    made: list[CommittedAction] = []
    async with store.database.session() as db:
        kept = await tables.get(db, late.table_id)
        given = (await given_on(db, kept.guild)).get(late.person) if kept else None
        if kept is None or given is None:
            return CarriedOut()
        began = 0
        for each in kept.table.played_by(late.person):
            if overdue := await _overdue(store, db, kept, each.id, late.scene, now):
                kept = replace(kept, room=max(wait.room for wait in overdue))
                if done := await _follow(
                    store, db, kept, late, _as_owed(each.id, overdue), given, now
                ):
                    await _mark_as_sent(db, done[-1].kept, overdue, now)
                    made, kept = made + done, done[-1].kept
                    began = max(began, *(wait.reminder.since for wait in overdue))
        return CarriedOut(made, await _count(store, db, kept, late, began, now) if made else None)


async def _overdue(
    store: Store, db: Session, kept: StoredTable, who: int, scene: str, now: int
) -> list[_Wait]:
    """Return what a protagonist owes in a scene whose first reminder is now due."""
    table, owed = kept.table, legal.owed(kept.table, who, scene)
    period = table.settings.remind_after * 3600
    if not owed or not period or scene in await waits.refusals(db, kept.id):
        return []
    if table.protagonist(who).player in await waits.away(db, kept.guild, kept.id):
        return []
    tests, rounds = await waits_at(store, db, kept)
    round = next((each for each in rounds if each.round.scene == scene), None)
    found = _waits_for(owed, tests, round, await waits.get(db, kept.id, {owed.round}))
    # A player who may have had no fair chance is reminded instead.
    interrupted = await waits.last_interrupted(db, kept.id, scene)
    fair = (each for each in found if each.reminder.since > interrupted)
    unsent = [each for each in fair if not each.own.sent and not each.reminder.sent]
    due = min((each.reminder.time + period for each in unsent), default=now + 1)
    if due > now:
        return []
    # A hand that is still open blocks every draw, however new it is.
    found = [x for x in unsent if x.reminder.time + period <= now or (x.test and x.test.hand)]
    # An undo or a follow-up can reopen a wait that is overdue at once. That gets a reminder.
    recent = await actions.newest(db, kept.id, _RECENT)
    return [] if any(x.time >= due and _revives(x, who) for x in recent) else found


async def _follow(
    store: Store,
    db: Session,
    kept: StoredTable,
    late: DueOrders,
    owed: Owed,
    given: Orders,
    now: int,
) -> list[CommittedAction]:
    """It takes one action, and one more after each fall of Doom."""
    made: list[CommittedAction] = []
    while owed := owed.left_in(kept.table, late.scene):
        move = partial(follow_orders, owed=owed, orders=given)
        try:
            made.append(await _commit(store, db, kept, move, late.scene, now))
        except RuleError as error:  # as when they hold a hand elsewhere. They get a reminder
            log.info("Orders at table %d were not carried out: %s", kept.id, error.template)
            break
        kept = made[-1].kept
    return made


async def _commit(
    store: Store, db: Session, kept: StoredTable, move: Move, scene: str, now: int
) -> CommittedAction:
    """It has no actor, so the player is not taken to have seen it, or to be back."""
    request = f"orders {kept.id} {kept.counter}"  # an action with none counts as imported
    return await store.commit(db, kept, Origin(kept.guild, scene, "", now, request), move)


async def _count(
    store: Store, db: Session, kept: StoredTable, late: DueOrders, began: int, now: int
) -> CommittedAction | None:
    """Count an automatic turn, and mark its player away if that makes too many in a row."""
    run = await waits.run_of(db, kept.id, late.person)
    if await actions.last_by(db, kept.id, late.person) > run.action:
        run = Run()
    if began < run.action:  # they have had no time to answer the last one's ping
        return None
    is_last = run.times + 1 >= limits.ORDERS_IN_A_ROW
    await waits.put_run(
        db, kept.id, late.person, Run(0 if is_last else run.times + 1, kept.counter)
    )
    if not is_last:
        return None
    await waits.set_absent(db, kept.id, late.person)
    move = partial(cast.go_away, who=kept.table.played_by(late.person)[0].id, automatic=True)
    return await _commit(store, db, kept, move, late.scene, now)


async def give(db: Session, origin: Origin, late: Orders | None) -> Orders:
    """Set a person's orders on this server, unless `late` is None. Return what they now are."""
    require_server(origin)
    if late:
        stored = None if late is Orders.WAIT else late.value
        await waits.put_orders(db, origin.guild, origin.person, stored)
    return (await given_on(db, origin.guild)).get(origin.person, Orders.WAIT)
