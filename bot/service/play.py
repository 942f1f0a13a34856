"""The write path: load, apply a move, commit."""

from dataclasses import dataclass, replace
from random import Random

from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import Linked, Undone, is_secret, tests_in
from bot.rules.hands import Test
from bot.rules.names import check_text
from bot.rules.table import Table
from bot.rules.turn import Move, Turn, apply
from bot.service import origin as place
from bot.service.origin import Origin
from bot.store import actions, reminders, tables
from bot.store.database import Database, Session
from bot.store.tables import Kept
from bot.text.log import Entry


@dataclass(frozen=True)
class Done:
    """A committed action. `earlier` holds the entries that began the tests it touched."""

    kept: Kept
    before: Table
    entry: Entry
    earlier: dict[int, Entry]


class Play:
    def __init__(self, database: Database, rng: Random) -> None:
        self.database = database
        self._rng = rng
        self._posted: dict[tuple[int, int], str] = {}

    async def look(self, origin: Origin) -> Kept:
        async with self.database.session() as db:
            return await place.require(db, origin)

    async def look_as_narrator(self, origin: Origin) -> Kept:
        kept = await self.look(origin)
        kept.table.require_narrator(origin.person)
        return kept

    async def glance(self, origin: Origin) -> Kept | None:
        """The table here, for what also works without one."""
        async with self.database.session() as db:
            return await place.find(db, origin)

    async def act(
        self, origin: Origin, move: Move, note: str = "", counter: int | None = None
    ) -> Done:
        async with self.database.session() as db:
            return await self.commit(
                db, await place.require(db, origin, counter), origin, move, note
            )

    async def begin(self, origin: Origin, move: Move, *, separate: bool) -> Done:
        """Like `act`, but it makes the table if there is none, and tries reminders afresh."""
        if separate and not origin.parent:
            raise RuleError("`separate` gives a thread its own table. Use it in a thread.")
        async with self.database.session() as db:
            kept = await place.find(db, replace(origin, parent=None) if separate else origin)
            kept = kept or await place.found(db, origin, separate=separate)
            await reminders.clear_refusals(db, kept.id)
            return await self.commit(db, kept, origin, move)

    async def configure(self, origin: Origin, move: Move) -> Done:
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            await reminders.clear_refusals(db, kept.id)
            return await self.commit(db, kept, origin, move)

    async def commit(
        self,
        db: Session,
        kept: Kept,
        origin: Origin,
        move: Move,
        note: str = "",
        *,
        undoable: bool = True,
    ) -> Done:
        id, note = kept.counter + 1, check_text(note, "A note", limits.NOTE)
        table, events = apply(kept.table, origin.actor, id, self._rng, move)
        entry = Entry(
            id, origin.person, origin.guild, origin.channel, "", origin.time, note, False, events
        )
        actions.append(db, kept.id, entry, origin.interaction, undoable=undoable)
        tables.save(db, kept.id, table, id, origin.time)
        earlier = await self.entries(db, kept.id, {test.id for test in tests_in(events)} - {id})
        return Done(replace(kept, table=table, counter=id), kept.table, entry, earlier)

    def posted(self, done: Done, message: int) -> None:
        """Remember an action's message, for links. It is saved later, not at a write of its own."""
        self._posted[done.kept.id, done.entry.id] = str(message)

    async def save_posted(self) -> None:
        if posted := dict(self._posted):
            async with self.database.session() as db:
                await actions.set_messages(db, [(id, *action) for action, id in posted.items()])
            for action in posted:
                self._posted.pop(action, None)

    def linked(self, table: int, entry: Entry) -> Entry:
        """The entry with its message, even if that is not saved yet."""
        return replace(entry, message=self._posted.get((table, entry.id), entry.message))

    async def entries(self, db: Session, table: int, ids: set[int]) -> dict[int, Entry]:
        found = await actions.get(db, table, ids)
        return {id: self.linked(table, entry) for id, entry in found.items()}

    async def posting(self, table: int, id: int) -> tuple[Kept | None, Entry | None]:
        """A table now, and one of its actions if that has a message which is ours to edit."""
        async with self.database.session() as db:
            kept, entry = await tables.get(db, table), (await self.entries(db, table, {id})).get(id)
            ours = entry and entry.message and await actions.was_played_here(db, table, id)
        return kept, entry if ours else None

    async def test_now(self, origin: Origin, id: int, who: int) -> tuple[Kept, Test | None]:
        """A test as it stands: at the table, or failing that as the log last saw it."""
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            if test := kept.table.story and kept.table.story.test(id, who):
                return kept, test
            entry = await actions.last_about(db, kept.id, id, who)
        logged = [test for test in tests_in(entry.events) if test.key == (id, who)] if entry else []
        return kept, logged[0] if logged and not logged[0].awaited else None

    async def _undoable(self, db: Session, kept: Kept, origin: Origin) -> tuple[Entry, Table]:
        kept.table.require_narrator(origin.person)
        if last := await actions.last_undoable(db, kept.id):
            return self.linked(kept.id, last[0]), last[1]
        raise RuleError(
            "There is nothing left to undo: I keep the last 10 actions. "
            "`/table tokens` and `/cancel` mend things by hand."
        )

    async def next_undo(self, origin: Origin) -> tuple[Kept, Entry]:
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            return kept, (await self._undoable(db, kept, origin))[0]

    async def undo(self, origin: Origin, counter: int) -> tuple[Done, Entry]:
        async with self.database.session() as db:
            kept = await place.require(db, origin, counter)
            entry, before = await self._undoable(db, kept, origin)

            def restore(turn: Turn) -> None:
                turn.table = before
                turn.events.append(Undone(entry.id, is_secret(entry.events)))

            await actions.mark_undone(db, kept.id, entry.id)
            return await self.commit(db, kept, origin, restore, undoable=False), entry

    async def link(self, origin: Origin, channel: str, parent: str | None, *, remove: bool) -> Done:
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            kept.table.require_narrator(origin.person)
            there = await tables.table_at(db, channel)
            if channel == kept.channel:
                raise RuleError("That is this table's own channel. Name another.")
            if remove and there != kept.id:
                raise RuleError("That channel is not linked to this table, so nothing changed.")
            if not remove and there is not None:
                whose = "this table" if there == kept.id else "another table"
                raise RuleError(f"That channel already plays at {whose}. Name another.")
            await (
                tables.unlink(db, channel) if remove else tables.link(db, kept.id, channel, parent)
            )
            event = Linked(channel, remove)
            return await self.commit(
                db, kept, origin, lambda turn: turn.events.append(event), undoable=False
            )
