"""The write path: load, apply a move, commit."""

import asyncio
from dataclasses import dataclass, replace
from random import Random
from weakref import WeakValueDictionary

from bot.rules import events as e
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Test
from bot.rules.moves import secrets, undoing
from bot.rules.names import check_text
from bot.rules.record import Entry
from bot.rules.scenes import Call, Round
from bot.rules.table import Table
from bot.rules.turn import Move, apply
from bot.service.live_messages import LiveMessageStore
from bot.service.origin import MovedOnError, Origin, create_table, find_table, require_table
from bot.service.table_locks import TableLocks
from bot.store import actions, reminders, tables
from bot.store.database import Database, Session
from bot.store.tables import Kept


@dataclass(frozen=True)
class Done:
    """A committed action, with all that is needed to present it."""

    kept: Kept
    before: Table
    entry: Entry
    earlier: dict[int, Entry]  # the actions that began its tests, or share a message with them
    previous: Entry | None = None  # the channel's last action, if this may be added to it
    undid: Entry | None = None


def _last_shown(before: Table, events: e.Events) -> set[int]:
    """Return the actions that last showed the hands in these events."""
    keys = {test.key for test in e.tests_in(events)}
    return {test.shown or test.revision for test in before.tests if test.hand and test.key in keys}


def _is_past(table: Table, entry: Entry) -> bool:
    """Return whether an action's story is over, or the round that it opened."""
    opened = any(isinstance(event, e.RoundOpened) for event in entry.events)
    return entry.id < table.running_story().id or (opened and not table.round(entry.id))


def _without(table: Table, entry: Entry) -> Table:
    """Return the table without an action's tests and round, so that only they count as new."""
    story, keys = table.running_story(), {test.key for test in e.tests_in(entry.events)}
    tests = tuple(test for test in story.tests if test.key not in keys)
    rounds = tuple(round for round in story.rounds if round.id != entry.id)
    return replace(table, story=replace(story, tests=tests, rounds=rounds))


async def _note_a_new_period(db: Session, done: Done) -> None:
    if done.kept.table.settings.remind_after != done.before.settings.remind_after:
        await reminders.interrupt(db, done.kept.id)


class Play:
    def __init__(self, database: Database, rng: Random) -> None:
        self.database = database
        self._rng = rng
        self._locks = TableLocks()
        self._readers: WeakValueDictionary[int | str, asyncio.Lock] = WeakValueDictionary()
        self.live_messages = LiveMessageStore(database)
        self._unsaved_messages: dict[tuple[int, int], str] = {}
        self._unsaved_reports: dict[tuple[int, int], str] = {}

    async def look(self, origin: Origin) -> Kept:
        """Return the table here, or refuse."""
        async with self._turn_to_read(origin), self.database.shared_session() as db:
            return await require_table(db, origin)

    async def look_as_narrator(self, origin: Origin) -> Kept:
        kept = await self.look(origin)
        kept.table.require_narrator(origin.person)
        return kept

    async def find(self, origin: Origin) -> Kept | None:
        """Return the table here or None, for commands that also work without one."""
        async with self._turn_to_read(origin), self.database.shared_session() as db:
            return await find_table(db, origin)

    def _turn_to_read(self, origin: Origin) -> asyncio.Lock:
        """Look-ups from one place take turns, so that a large table's do not crowd others out."""
        place = origin.table or origin.parent or origin.channel
        return self._readers.setdefault(place, asyncio.Lock())

    async def act(
        self, origin: Origin, move: Move, note: str = "", counter: int | None = None
    ) -> Done:
        """Apply a move and commit it. With a `counter`, only if nobody has acted since then."""
        async with self.database.shared_session() as db:
            kept = await require_table(db, origin, counter)
            async with self._locks.at(kept.id) as queue:
                kept = queue.latest(kept, origin, counter)
                done = await self.commit(db, kept, origin, move, note)
                await db.commit()
                queue.remember(done.kept, origin)
        return done

    async def begin(self, origin: Origin, move: Move, *, separate: bool) -> Done:
        """Like `act`, but create the table if there is none, and retry refused reminders."""
        if separate and not origin.parent:
            raise RuleError("`separate` gives a thread its own table. Use it in a thread.")
        async with self.database.session() as db:
            kept = await find_table(db, replace(origin, parent=None) if separate else origin)
            kept = kept or await create_table(db, origin, separate=separate)
            await reminders.clear_refusals(db, kept.id)
            return await self.commit(db, kept, origin, move)

    async def configure(self, origin: Origin, move: Move) -> Done:
        """Like `act`, but retry refused reminders."""
        async with self.database.session() as db:
            kept = await require_table(db, origin)
            await reminders.clear_refusals(db, kept.id)
            done = await self.commit(db, kept, origin, move)
            await _note_a_new_period(db, done)
            return done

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
        """Apply a move, and queue its write on `db`. It is stored when that session commits."""
        id, note = kept.counter + 1, check_text(note, "A note", limits.NOTE)
        actor = replace(origin.actor, room=kept.room)
        table, events = apply(kept.table, actor, id, self._rng, move)
        where = (origin.guild, origin.channel, "")
        entry = Entry(id, origin.person, *where, origin.time, note, False, events, kept.room)
        last = max((event.last for event in events if isinstance(event, e.Numbered)), default=id)
        after = replace(kept, table=table, counter=last)
        began = {test.id for test in e.tests_in(events)} - {id}
        round, previous = kept.table.round_at(origin.channel), None
        if since := [*began, *([round.id] if round else [])]:
            previous = await actions.last_in(db, kept.id, origin.channel, min(since), id - 1)
            previous = previous and self.linked(kept.id, previous)
        shown = _last_shown(kept.table, events) | ({previous.id} if previous and round else set())
        earlier = await self.entries(db, kept.id, began | shown)
        for each in shown & earlier.keys():
            earlier |= await self._shown_with(db, kept.id, earlier[each])
        undoable = undoable and undoing.is_undoable(events)
        tables.record(db, kept.table, after, entry, origin.interaction, undoable=undoable)
        return Done(after, kept.table, entry, earlier, previous)

    async def _shown_with(self, db: Session, table: int, entry: Entry) -> dict[int, Entry]:
        return {each.id: each for each in await actions.shown_with(db, table, entry)}

    def posted(self, done: Done, message: int) -> None:
        """Remember an action's message, for links and edits. It is saved later, in a batch."""
        self._unsaved_messages[done.kept.id, done.entry.id] = str(message)

    def reported(self, done: Done, message: int) -> None:
        """Like `posted`, for the report that an action sent to a narrator."""
        self._unsaved_reports[done.kept.id, done.entry.id] = str(message)

    async def save_posted(self) -> None:
        """Save the message ids that `posted` and `reported` have collected, and live messages."""
        for unsaved, save in (
            (self._unsaved_messages, actions.set_messages),
            (self._unsaved_reports, actions.set_reports),
        ):
            if posted := dict(unsaved):
                async with self.database.session() as db:
                    await save(db, [(id, *action) for action, id in posted.items()])
                for action in posted:
                    unsaved.pop(action, None)
        await self.live_messages.save()

    def linked(self, table: int, entry: Entry) -> Entry:
        """Return the entry with its message ids, even if they are not saved yet."""
        message = self._unsaved_messages.get((table, entry.id), entry.message)
        report = self._unsaved_reports.get((table, entry.id), entry.report)
        return replace(entry, message=message, report=report)

    async def entries(self, db: Session, table: int, ids: set[int]) -> dict[int, Entry]:
        found = await actions.get(db, table, ids)
        return {id: self.linked(table, entry) for id, entry in found.items()}

    async def editable_entry(self, table: int, id: int) -> Entry | None:
        """Return an action, or None if it was imported: then its messages are another table's."""
        async with self.database.shared_session() as db:
            if await actions.was_played_here(db, table, id):
                return (await self.entries(db, table, {id})).get(id)
        return None

    async def with_live_entries(self, id: int) -> tuple[Kept | None, dict[int, Entry]]:
        """Return a table, and the actions that began or finished its rounds and calls."""
        async with self.database.shared_session() as db:
            kept = await tables.get(db, id)
            ongoing: list[Round | Call] = [*kept.table.rounds, *kept.table.calls] if kept else []
            ids = {action for each in ongoing for action in (each.id, each.finished) if action}
            return kept, await self.entries(db, id, ids)

    async def test_now(self, origin: Origin, id: int, who: int) -> tuple[Kept, Test | None]:
        """Return the table, and a test as it stands or was last logged, unless another room's."""
        async with self.database.session() as db:
            kept = await require_table(db, origin)
            test = kept.table.story.test(id, who) if kept.table.story else None
            if test is None and (entry := await actions.last_about(db, kept.id, id, who)):
                logged = (each for each in e.tests_in(entry.events) if each.key == (id, who))
                test = next((each for each in logged if not each.awaited), None)
        return kept, test if test and kept.viewer().hears(test.room) else None

    async def _require_undoable(
        self, db: Session, kept: Kept, origin: Origin
    ) -> tuple[Entry, Table]:
        """Return the action that this person's undo would take back, and the table before it."""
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
            "`/table tokens` and `/cancel` fix things by hand."
        )

    async def next_undo(self, origin: Origin) -> tuple[Kept, Entry]:
        """Return the table, and the action that `undo` would take back."""
        async with self.database.session() as db:
            kept = await require_table(db, origin)
            return kept, (await self._require_undoable(db, kept, origin))[0]

    async def undo(self, origin: Origin, counter: int) -> tuple[Done, Entry]:
        """Undo what was last when the table stood at `counter`, if nothing has happened since."""
        async with self.database.session() as db:
            kept = await require_table(db, origin)
            narrates = origin.person in kept.table.narrators
            newest = await actions.newest(db, kept.id, 3, secrets=narrates)
            if since := [entry for entry in newest if entry.id > counter]:
                if any(isinstance(event, e.Undone) for event in since[-1].events):
                    raise RuleError("That was already undone, so nothing changed.")
                raise MovedOnError
            entry, before = await self._require_undoable(db, kept, origin)
            await actions.mark_undone(db, kept.id, entry.id)
            done = await self.commit(db, kept, origin, lambda t: undoing.undo(t, entry, before))
            await _note_a_new_period(db, done)
            for event in entry.events:
                if isinstance(event, e.MarkedAway) and event.away:  # play waits for them again
                    player = done.kept.table.protagonist(event.who).player
                    await reminders.clear_absent(db, kept.id, player)
            earlier = await self._shown_with(db, kept.id, entry) | {entry.id: entry}
            return replace(done, earlier=earlier, undid=entry), entry

    async def _require_secret_test(
        self, db: Session, origin: Origin, action: int
    ) -> tuple[Kept, Entry]:
        """Return the table, and a secret test with only the note that may be posted here."""
        kept = await require_table(db, origin)
        kept.table.require_narrator(origin.person)
        entry = (await actions.get(db, kept.id, {action})).get(action)
        if entry is None or entry.undone:
            raise RuleError("That secret test was undone, so there is nothing to reveal.")
        if await actions.was_revealed(db, kept.id, action):
            raise RuleError("That test is already revealed. `/log` shows it.")
        if not kept.viewer().hears(entry.room or ""):
            raise RuleError("That test was made in private. Reveal it at <#{}>.", entry.channel)
        return kept, entry if entry.channel == origin.channel else replace(entry, note="")

    async def secret_note(self, origin: Origin, action: int) -> str:
        """Return the note that `reveal` could post with a secret test, or "" if there is none."""
        async with self.database.session() as db:
            return (await self._require_secret_test(db, origin, action))[1].note

    async def reveal(self, origin: Origin, action: int, *, with_note: bool = False) -> Done:
        async with self.database.session() as db:
            kept, entry = await self._require_secret_test(db, origin, action)
            note = entry.note if with_note else ""
            return await self.commit(
                db, kept, origin, lambda turn: secrets.reveal(turn, action, entry.events), note
            )

    async def unposted(self, origin: Origin, action: int) -> Done:
        """Return an action that has no message yet, to be told of the table as it now is."""
        async with self.database.session() as db:
            kept = await require_table(db, origin)
            kept.table.require_narrator(origin.person)
            entry = (await self.entries(db, kept.id, {action})).get(action)
        if entry and entry.message:
            raise RuleError("That is posted already.")
        if entry is None or entry.undone or _is_past(kept.table, entry):
            raise RuleError("That was undone or is over, so there is nothing to post.")
        return Done(kept, _without(kept.table, entry), entry, {})

    async def change_player(self, origin: Origin, move: Move) -> Done:
        """Like `act`, for a move that may mark a protagonist's player away or back."""
        async with self.database.session() as db:
            done = await self.commit(db, await require_table(db, origin), origin, move)
            for event in done.entry.events:
                if isinstance(event, e.MarkedAway):
                    player = done.kept.table.protagonist(event.who).player
                    if event.away:
                        await reminders.set_absent(db, done.kept.id, player)
                    else:
                        await reminders.end_absences(db, origin.guild, player)
            return done
