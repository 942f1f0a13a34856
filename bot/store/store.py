"""The one write path: load a table, apply a move, commit. Only then is anyone answered.

An action is its reads and then one insert into the `moves` view, whose trigger writes the log and
the state together. Actions at one table go one at a time; those at different tables overlap, and
share a sync. An interaction's id is unique in the log, so a repeat applies once.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from secrets import token_hex
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from bot.rules import events as e
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.moves import running
from bot.rules.names import check_text
from bot.rules.record import Entry
from bot.rules.scenes import Call, Round
from bot.rules.table import Table
from bot.rules.turn import Actor, Move, apply
from bot.rules.views import View
from bot.store import actions, backups, database, live_messages, staging, tables, untold, waits
from bot.store.database import Database, Session
from bot.store.files import StoreError
from bot.store.live_messages import LiveMessageStore
from bot.store.origin import (
    MovedOnError,
    Origin,
    RepeatError,
    create_table,
    find_table,
    require_table,
)
from bot.store.tables import StoredTable

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class TableQueue:
    """The actions waiting at one table. Each passes its result on, which saves reading it again.

    They all hold `Database.shared_session`, so nothing else writes while a queue lasts.
    """

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    last: StoredTable | None = None
    applied: set[str] = field(default_factory=set)

    def latest(self, stored: StoredTable, origin: Origin, counter: int | None) -> StoredTable:
        """Return `stored`, which was read before waiting, as the actions ahead have left it."""
        if self.last is None or self.last.counter <= stored.counter:
            return stored
        if origin.interaction and origin.interaction in self.applied:
            raise RepeatError
        if counter is not None:
            raise MovedOnError
        return replace(stored, counter=self.last.counter, table=self.last.table)

    def remember(self, committed: StoredTable, origin: Origin) -> None:
        self.last = committed
        self.applied.add(origin.interaction)


class TableLocks:
    def __init__(self) -> None:
        self._queues: dict[int, TableQueue] = {}

    @asynccontextmanager
    async def at(self, table: int) -> AsyncIterator[TableQueue]:
        """Wait for a table's lock, and hold it."""
        queue = self._queues.setdefault(table, TableQueue())
        queue.length += 1
        try:
            async with queue.lock:
                yield queue
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[table]


@dataclass(frozen=True)
class CommittedAction:
    """A committed action, with all that is needed to present it."""

    stored: StoredTable
    before: Table
    entry: Entry
    earlier: dict[int, Entry]  # the actions that began its tests, or share a message with them
    previous: Entry | None = None  # the channel's last action, if this may be added to it
    undid: Entry | None = None
    is_late: bool = False  # it was read back from the log, to be told of the table as it now is

    @property
    def id(self) -> int:
        return self.entry.id

    def view(self, *, public: bool = False) -> View:
        """Return the table after it, as its actor knows that, or as anyone there does."""
        return self.stored.view("" if public else self.entry.actor, self.entry.channel)

    def view_before(self) -> View:
        return replace(self.stored, table=self.before).view(self.entry.actor, self.entry.channel)


def _last_shown(before: Table, events: e.Events) -> set[int]:
    """Return the actions that last showed the hands in these events."""
    keys = {test.key for test in e.tests_in(events)}
    return {test.shown or test.revision for test in before.tests if test.hand and test.key in keys}


async def note_a_new_period(db: Session, committed: CommittedAction) -> None:
    if committed.stored.table.settings.remind_after != committed.before.settings.remind_after:
        await waits.interrupt(db, committed.stored.id)


async def _note_opening(db: Session, path: Path) -> str:
    """Have the database, and so each backup, say how old it is and where. Return its series."""
    series = await database.get_meta(db, "backups") or token_hex(4)
    await database.put_meta(db, "backups", series)
    await database.put_meta(
        db, "openings", str(int(await database.get_meta(db, "openings") or 0) + 1)
    )
    await database.put_meta(db, "location", str(path))
    return series


class Store:
    def __init__(self, path: Path, rng: Random) -> None:
        self.database = Database(path)
        self._rng = rng
        self._series = ""  # of its backups
        self._backup_lock = asyncio.Lock()
        self._locks = TableLocks()
        self._readers: WeakValueDictionary[int | str, asyncio.Lock] = WeakValueDictionary()
        self.live_messages = LiveMessageStore(self.database)
        self.portraits: dict[tuple[int, int], bytes] = {}  # the last read, by table and protagonist
        # Not yet saved, by table and action: the ids of its message and report, and if it is told.
        self._posted: dict[tuple[int, int], tuple[str, str]] = {}
        self._told: set[tuple[int, int]] = set()

    async def open(self) -> None:
        if not self.database.is_open:  # a process opens it before the bot's own set-up does
            await self.database.open()
            self._series = await self.run(_note_opening, self.database.path)
            await self.run(untold.make_all_overdue)
            await staging.purge(self.database, starting=True)

    async def close(self) -> None:
        try:
            await self.save_posted()
        except StoreError as error:
            log.warning("Some links to messages were not saved: %s", error)
        finally:
            await self.database.close()

    async def back_up(self, folder: Path, now: int, *, refresh: bool = False) -> Path | None:
        """Make today's backup and return its path, or None if it is left as it was."""
        today, path = datetime.fromtimestamp(now, UTC).date(), self.database.path
        async with self._backup_lock:
            return await asyncio.to_thread(
                backups.keep_daily, path, folder, self._series, today, refresh=refresh
            )

    async def run(
        self, work: Callable[Concatenate[Session, P], Awaitable[T]], *args: P.args, **more: P.kwargs
    ) -> T:
        """Call one of the store's functions in a transaction of its own."""
        async with self.database.session() as db:
            return await work(db, *args, **more)

    async def read(
        self, work: Callable[Concatenate[Session, P], Awaitable[T]], *args: P.args, **more: P.kwargs
    ) -> T:
        """Call one that only reads, and so need not wait for other tables' actions."""
        async with self.database.shared_session() as db:
            return await work(db, *args, **more)

    async def look(self, origin: Origin) -> StoredTable:
        """Return the table here, or refuse."""
        async with self._turn_to_read(origin), self.database.shared_session() as db:
            return await require_table(db, origin)

    async def find(self, origin: Origin) -> StoredTable | None:
        """Return the table here or None, for commands that also work without one."""
        async with self._turn_to_read(origin), self.database.shared_session() as db:
            return await find_table(db, origin)

    def _turn_to_read(self, origin: Origin) -> asyncio.Lock:
        """Look-ups from one place take turns, so that a large table's do not crowd others out."""
        place = origin.table or origin.parent or origin.channel
        return self._readers.setdefault(place, asyncio.Lock())

    async def act(
        self, origin: Origin, move: Move, note: str = "", counter: int | None = None
    ) -> CommittedAction:
        """Apply a move and commit it. With a `counter`, only if nobody has acted since then."""
        async with self.database.shared_session() as db:
            stored = await require_table(db, origin, counter)
            async with self._locks.at(stored.id) as queue:
                stored = queue.latest(stored, origin, counter)
                committed = await self.commit(db, stored, origin, move, note)
                await db.commit()
                queue.remember(committed.stored, origin)
        return committed

    async def begin(self, origin: Origin, move: Move, *, separate: bool) -> CommittedAction:
        """Start a story. The table is created if there is none, and refused reminders retried."""
        if separate and not origin.parent:
            raise RuleError("`separate` gives a thread its own table. Use it in a thread.")
        async with self.database.session() as db:
            stored = await find_table(db, replace(origin, parent=None) if separate else origin)
            stored = stored or await create_table(db, origin, separate=separate)
            await waits.clear_refusals(db, stored.id)
            return await self.commit(db, stored, origin, move)

    async def configure(self, origin: Origin, move: Move) -> CommittedAction:
        """Change settings. Refused reminders are retried, and a new period restarts waits."""
        async with self.database.session() as db:
            stored = await require_table(db, origin)
            await waits.clear_refusals(db, stored.id)
            committed = await self.commit(db, stored, origin, move)
            await note_a_new_period(db, committed)
            return committed

    async def commit(
        self,
        db: Session,
        stored: StoredTable,
        origin: Origin,
        move: Move,
        note: str = "",
        *,
        undoable: bool = True,
    ) -> CommittedAction:
        """Apply a move, and queue its write on `db`. It is stored when that session commits."""
        id, note = stored.counter + 1, check_text(note, "A note", limits.NOTE)
        actor = Actor(origin.person, origin.channel, origin.manager, stored.room)
        table, events = apply(stored.table, actor, id, self._rng, move)
        where = (origin.guild, origin.channel, "")
        entry = Entry(id, origin.person, *where, origin.time, note, False, events, stored.room)
        last = max((event.last for event in events if isinstance(event, e.Numbered)), default=id)
        after = replace(stored, table=table, counter=last)
        began = {test.id for test in e.tests_in(events)} - {id}
        round, previous = stored.table.round_at(origin.channel), None
        if since := [*began, *([round.id] if round else [])]:
            previous = await actions.last_in(
                db, stored.id, origin.channel, stored.room, min(since), id - 1
            )
            previous = previous and self.linked(stored.id, previous)
        shown = _last_shown(stored.table, events) | ({previous.id} if previous and round else set())
        earlier = await self.entries(db, stored.id, began | shown)
        for each in shown & earlier.keys():
            earlier |= await actions.shown_with(db, stored.id, earlier[each])
        undoable = undoable and running.is_undoable(events)
        tables.record(db, stored.table, after, entry, origin.interaction, undoable=undoable)
        return CommittedAction(after, stored.table, entry, earlier, previous)

    def posted(self, table: int, action: int, *, message: int = 0, report: int = 0) -> None:
        """Remember an action's message, or its report to a narrator, for links and edits."""
        known = self._posted.get((table, action), ("", ""))
        self._posted[table, action] = str(message or known[0]), str(report or known[1])

    def told(self, table: int, action: int) -> None:
        """Remember that nothing is left to post for an action."""
        self._told.add((table, action))

    async def save_posted(self) -> None:
        """Save all that is known of posted messages. Only a hand-off is worth a sync of its own.

        So after a crash, the last few links point at the channel instead.
        """
        if not (self._posted or self._told or self.live_messages.unsaved()):
            return
        async with self.database.session() as db:
            posted, told, live = dict(self._posted), set(self._told), self.live_messages.unsaved()
            await actions.set_messages(db, posted)
            await untold.remove(db, told)
            await live_messages.put(db, live)
        self._posted = dict(self._posted.items() - posted.items())
        self._told -= told
        self.live_messages.mark_saved(live)

    def linked(self, table: int, entry: Entry) -> Entry:
        """Return the entry with its message ids, even if they are not saved yet."""
        message, report = self._posted.get((table, entry.id), ("", ""))
        return replace(entry, message=message or entry.message, report=report or entry.report)

    async def entries(self, db: Session, table: int, ids: set[int]) -> dict[int, Entry]:
        found = await actions.get(db, table, ids)
        return {id: self.linked(table, entry) for id, entry in found.items()}

    async def editable_entry(self, table: int, id: int) -> Entry | None:
        """Return an action, or None if it was imported: then its messages are another table's."""
        async with self.database.shared_session() as db:
            if await actions.was_played_here(db, table, id):
                return (await self.entries(db, table, {id})).get(id)
        return None

    async def with_live_entries(self, id: int) -> tuple[StoredTable | None, dict[int, Entry]]:
        """Return a table, and the actions that began or finished its rounds and calls."""
        async with self.database.shared_session() as db:
            stored = await tables.get(db, id)
            ongoing: list[Round | Call] = (
                [*stored.table.rounds, *stored.table.calls] if stored else []
            )
            ids = {action for each in ongoing for action in (each.id, each.finished) if action}
            return stored, await self.entries(db, id, ids)

    async def change_player(self, origin: Origin, move: Move) -> CommittedAction:
        """Make a move, and store whom it marked away or back where undo cannot reach."""
        async with self.database.session() as db:
            committed = await self.commit(db, await require_table(db, origin), origin, move)
            for event in committed.entry.events:
                if isinstance(event, e.MarkedAway):
                    player = committed.stored.table.protagonist(event.who).player
                    if event.away:
                        await waits.set_absent(db, committed.stored.id, player)
                    else:
                        await waits.end_absences(db, origin.guild, player)
            return committed
