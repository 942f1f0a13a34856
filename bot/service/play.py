"""The write path: load, apply a move, commit."""

from dataclasses import dataclass
from random import Random

from bot.rules import events as e
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Test
from bot.rules.moves import secrets, undoing
from bot.rules.names import check_text
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.turn import Move, apply
from bot.rules.values import replace
from bot.service import origin as place
from bot.service.origin import MovedOnError, Origin
from bot.service.turns import Turns
from bot.store import actions, reminders, tables
from bot.store.database import Database, Session
from bot.store.tables import Kept


@dataclass(frozen=True)
class Done:
    """A committed action, with all that is needed to present it."""

    kept: Kept
    before: Table
    entry: Entry
    earlier: dict[int, Entry]  # those that began or last showed its tests, calls and rounds
    previous: Entry | None = None  # the last in this channel, if it goes on with an older test
    undid: Entry | None = None


def _earlier_ids(before: Table, after: Table, events: e.Events) -> set[int]:
    kept_calls = [call for call in before.calls if call in after.calls]
    keys = {test.key for test in e.tests_in(events)}
    changed = (call for call in (*before.calls, *after.calls) if call not in kept_calls)
    return (
        {id for id, _ in keys}
        | {test.shown or test.revision for test in before.tests if test.key in keys}
        | {call.id for call in changed}
        | {round.id for round in (*before.rounds, *after.rounds)}
    )


class Play:
    def __init__(self, database: Database, rng: Random) -> None:
        self.database = database
        self._rng = rng
        self._turns = Turns()
        self._posted: dict[tuple[int, int], str] = {}
        self._reported: dict[tuple[int, int], str] = {}

    async def look(self, origin: Origin) -> Kept:
        async with self.database.sharing() as db:
            return await place.require(db, origin)

    async def look_as_narrator(self, origin: Origin) -> Kept:
        kept = await self.look(origin)
        kept.table.require_narrator(origin.person)
        return kept

    async def glance(self, origin: Origin) -> Kept | None:
        """The table here, for what also works without one."""
        async with self.database.sharing() as db:
            return await place.find(db, origin)

    async def act(
        self, origin: Origin, move: Move, note: str = "", counter: int | None = None
    ) -> Done:
        async with self.database.sharing() as db:
            kept = await place.require(db, origin, counter)
            async with self._turns.at(kept.id) as line:
                kept = line.caught_up(kept, origin, counter)
                done = await self.commit(db, kept, origin, move, note)
                await db.commit()
                line.hand_on(done.kept, origin)
        return done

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
        actor = replace(origin.actor, room=kept.room)
        table, events = apply(kept.table, actor, id, self._rng, move)
        where = (origin.guild, origin.channel, "")
        entry = Entry(id, origin.person, *where, origin.time, note, False, events, kept.room)
        last = max((event.last for event in events if isinstance(event, e.Numbered)), default=id)
        after = replace(kept, table=table, counter=last)
        earlier = await self.entries(db, kept.id, _earlier_ids(kept.table, table, events) - {id})
        previous = None
        if older := [test.id for test in e.tests_in(events) if test.id < id]:
            previous = await actions.last_in(db, kept.id, origin.channel, min(older), id - 1)
        undoable = undoable and undoing.is_undoable(events)
        tables.record(db, kept.table, after, entry, origin.interaction, undoable=undoable)
        return Done(after, kept.table, entry, earlier, previous)

    def posted(self, done: Done, message: int) -> None:
        """Remember an action's message, for links and edits. It is saved later, in a batch."""
        self._posted[done.kept.id, done.entry.id] = str(message)

    def reported(self, done: Done, message: int) -> None:
        self._reported[done.kept.id, done.entry.id] = str(message)

    async def save_posted(self) -> None:
        for unsaved, save in (
            (self._posted, actions.set_messages),
            (self._reported, actions.set_reports),
        ):
            if posted := dict(unsaved):
                async with self.database.session() as db:
                    await save(db, [(id, *action) for action, id in posted.items()])
                for action in posted:
                    unsaved.pop(action, None)

    def linked(self, table: int, entry: Entry) -> Entry:
        """The entry with its messages, even if they are not saved yet."""
        message = self._posted.get((table, entry.id), entry.message)
        report = self._reported.get((table, entry.id), entry.report)
        return replace(entry, message=message, report=report)

    async def entries(self, db: Session, table: int, ids: set[int]) -> dict[int, Entry]:
        found = await actions.get(db, table, ids)
        return {id: self.linked(table, entry) for id, entry in found.items()}

    async def posting(self, table: int, id: int) -> tuple[Kept | None, Entry | None]:
        """A table now, and one of its actions if that has a message which is ours to edit."""
        async with self.database.session() as db:
            kept = await tables.get(db, table)
        entry = await self.ours(table, id)
        return kept, entry if entry and entry.message else None

    async def ours(self, table: int, id: int) -> Entry | None:
        """An action, unless it was imported: then its messages are another table's."""
        async with self.database.sharing() as db:
            if await actions.was_played_here(db, table, id):
                return (await self.entries(db, table, {id})).get(id)
        return None

    async def test_now(self, origin: Origin, id: int, who: int) -> tuple[Kept, Test | None]:
        """A test as it stands, or else as the log last saw it; None if it is another room's."""
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            test = kept.table.story.test(id, who) if kept.table.story else None
            if test is None and (entry := await actions.last_about(db, kept.id, id, who)):
                logged = (each for each in e.tests_in(entry.events) if each.key == (id, who))
                test = next((each for each in logged if not each.awaited), None)
        return kept, test if test and kept.viewer().hears(test.room) else None

    async def _undoable(self, db: Session, kept: Kept, origin: Origin) -> tuple[Entry, Table]:
        narrates = origin.person in kept.table.narrators
        last = await actions.last_undoable(db, kept.id, secrets=narrates)
        if not narrates:
            newest = await actions.newest(db, kept.id, 1)
            theirs = last and undoing.is_theirs_to_undo(last[0], origin.person)
            if not last or not theirs or [last[0]] != newest:
                raise RuleError(
                    "Only a narrator can undo that. You can undo an action of your own while it "
                    "is the table's last and drew no card."
                )
        if last:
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
        """Undo what was last when the table stood at `counter`, if nothing has happened since."""
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            narrates = origin.person in kept.table.narrators
            newest = await actions.newest(db, kept.id, 3, secrets=narrates)
            if since := [entry for entry in newest if entry.id > counter]:
                if any(isinstance(event, e.Undone) for event in since[-1].events):
                    raise RuleError("That is already undone, and nothing more was.")
                raise MovedOnError
            entry, before = await self._undoable(db, kept, origin)
            await actions.mark_undone(db, kept.id, entry.id)
            done = await self.commit(db, kept, origin, lambda t: undoing.undo(t, entry, before))
            return replace(done, undid=entry), entry

    async def reveal(self, origin: Origin, action: int) -> Done:
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            kept.table.require_narrator(origin.person)
            entry = (await actions.get(db, kept.id, {action})).get(action)
            if entry is None or entry.undone:
                raise RuleError("That secret test was undone, so there is nothing to reveal.")
            if await actions.was_revealed(db, kept.id, action):
                raise RuleError("That test is already revealed. `/log` shows it.")
            if not kept.viewer().hears(entry.room or ""):
                raise RuleError("That test was made in private. Reveal it at <#{}>.", entry.channel)
            note = entry.note if entry.channel == origin.channel else ""
            return await self.commit(
                db, kept, origin, lambda turn: secrets.reveal(turn, action, entry.events), note
            )

    async def recast(self, origin: Origin, move: Move) -> Done:
        """Like `act`, for a move that may mark a protagonist's player away or back."""
        async with self.database.session() as db:
            done = await self.commit(db, await place.require(db, origin), origin, move)
            for event in done.entry.events:
                if isinstance(event, e.MarkedAway):
                    player = done.kept.table.protagonist(event.who).player
                    if event.away:
                        await reminders.set_absent(db, done.kept.id, player)
                    else:
                        await reminders.end_absences(db, origin.guild, player)
            return done

    async def link(
        self,
        origin: Origin,
        channel: str,
        parent: str | None,
        *,
        remove: bool,
        private: bool | None = None,
    ) -> Done:
        async with self.database.session() as db:
            kept = await place.require(db, origin)
            kept.table.require_narrator(origin.person)
            there = await tables.table_at(db, channel)
            if channel == kept.channel:
                raise RuleError("That is this table's own channel. Name another.")
            if remove:
                if there != kept.id:
                    raise RuleError("That channel is not linked to this table, so nothing changed.")
                await tables.unlink(db, channel)
            elif (there or (parent and await tables.table_at(db, parent)) or kept.id) != kept.id:
                raise RuleError("That channel already plays at another table. Name another.")
            elif there is None:
                await tables.link(db, kept.id, channel, parent)
                await tables.set_private(db, channel, private=bool(private))
            elif private is None or not await tables.set_private(db, channel, private=private):
                raise RuleError("That channel already plays at this table. Name another.")
            event = e.Linked(channel, remove, bool(private) and not remove)
            return await self.commit(db, kept, origin, lambda turn: turn.events.append(event))
