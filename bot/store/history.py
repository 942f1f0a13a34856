"""Looking back through a table's log, and undoing, revealing or posting what is in it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules import views
from bot.rules.errors import RuleError
from bot.rules.events import protagonists_in
from bot.rules.hands import Test
from bot.rules.moves import running, secrets
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import Seen, View
from bot.store import actions, tables, waits
from bot.store.database import Session
from bot.store.origin import MovedOnError, Origin, require_table
from bot.store.store import CommittedAction, Store, note_a_new_period
from bot.store.tables import StoredTable

# The most events that are decoded, and actions that are searched, for one page of the log.
_MOST_DECODED = 2000
_MOST_SEARCHED = 20 * actions.REACH


@dataclass(frozen=True)
class Page:
    entries: list[Seen]
    resume: int = 0  # if the search stopped short, the `before` from which to continue


def _involving(who: int, entries: list[Seen]) -> list[Seen]:
    """Return the entries that involve a protagonist, or all of them if `who` is 0."""
    return [each for each in entries if not who or who in protagonists_in(each.events)]


async def search(store: Store, view: View, count: int, before: int = 0, who: int = 0) -> Page:
    """Return the newest entries that the viewer may see, skipping the private ones."""
    kept = await store.read(_whole_table, view)
    return await search_table(store, kept, view.person, count, before, who)


async def _whole_table(db: Session, view: View) -> StoredTable:
    """The log is filtered against all of the table, of which a view has only part."""
    kept = await tables.get(db, view.id)
    if kept is None:
        raise RuleError("That table has just been deleted or replaced.")
    return replace(kept, room=view.room)


async def read_story(store: Store, view: View, add: Callable[[Seen], None]) -> None:
    """Pass each action of the running story that the viewer may see to `add`, on another thread."""
    async with store.database.snapshot() as db:
        table = (await _whole_table(db, view)).table

        def add_all(rows: list[actions.Row]) -> None:
            for seen in views.all_seen(table, map(actions.entry_of, rows), view.viewer):
                add(seen)

        for piece in actions.pieces(view.running_story().id, view.counter):
            await asyncio.to_thread(add_all, await actions.rows_between(db, view.id, *piece))


async def search_table(
    store: Store, kept: StoredTable, person: str, count: int, before: int = 0, who: int = 0
) -> Page:
    viewer, entries, seen = kept.viewer(person), list[Entry](), list[Seen]()
    start = before = min(before or actions.NEWEST, kept.counter + 1)
    while len(seen) < count and before > 1:
        decoded = sum(len(each.events) for each in entries)
        if decoded >= _MOST_DECODED or start - before >= _MOST_SEARCHED:
            return Page(seen, before)
        after = max(before - actions.REACH - 1, 0)
        wanted = actions.PIECE if entries else count
        async with store.database.session() as db:
            more = await actions.newest(
                *(db, kept.id, wanted, before, who),
                secrets=viewer.narrates(kept.table),
                after=after,
            )
        before = more[-1].id if more else after + 1
        entries += (store.linked(kept.id, entry) for entry in more)
        seen = _involving(who, views.all_seen(kept.table, entries, viewer))
    return Page(seen[:count])


async def test_now(store: Store, origin: Origin, id: int, who: int) -> tuple[View, Test | None]:
    """Return the public view, and a test as it stands or was last logged, unless another room's."""
    async with store.database.session() as db:
        kept = await require_table(db, origin)
        test = kept.table.story.test(id, who) if kept.table.story else None
        if test is None and (entry := await actions.last_about(db, kept.id, id, who)):
            logged = (each for each in e.tests_in(entry.events) if each.key == (id, who))
            test = next((each for each in logged if not each.awaited), None)
    return kept.view(), test if test and kept.viewer().hears(test.room) else None


async def _require_undoable(
    store: Store, db: Session, kept: StoredTable, origin: Origin
) -> tuple[Entry, Table]:
    """Return the action that this person's undo would take back, and the table before it."""
    narrates = origin.person in kept.table.narrators
    last = await actions.last_undoable(db, kept.id, secrets=narrates)
    if not narrates:
        newest = await actions.newest(db, kept.id, 1)
        theirs = last and running.is_theirs_to_undo(last[0], origin.person)
        if not last or not theirs or [last[0]] != newest:
            raise RuleError(
                "Only a narrator can undo that. You can undo an action of your own while it "
                "is the table's last and drew no card."
            )
    if last:
        return store.linked(kept.id, last[0]), last[1]
    raise RuleError(
        "There is nothing left to undo: I keep the last 10 actions. "
        "`/table tokens` and `/cancel` fix things by hand."
    )


async def next_undo(store: Store, origin: Origin) -> tuple[View, Seen | None]:
    """Return the table, and the action that `undo` would take back, as the person knows them."""
    async with store.database.session() as db:
        kept = await require_table(db, origin)
        entry, _ = await _require_undoable(store, db, kept, origin)
    view = kept.view(origin.person, origin.channel)
    return view, views.seen(kept.table, entry, view.viewer)


async def undo(store: Store, origin: Origin, counter: int) -> CommittedAction:
    """Undo what was last when the table stood at `counter`, if nothing has happened since."""
    async with store.database.session() as db:
        kept = await require_table(db, origin)
        narrates = origin.person in kept.table.narrators
        newest = await actions.newest(db, kept.id, 3, secrets=narrates)
        if since := [entry for entry in newest if entry.id > counter]:
            if any(isinstance(event, e.Undone) for event in since[-1].events):
                raise RuleError("That was already undone, so nothing changed.")
            raise MovedOnError
        entry, before = await _require_undoable(store, db, kept, origin)
        await actions.mark_undone(db, kept.id, entry.id)
        done = await store.commit(db, kept, origin, lambda t: running.undo(t, entry, before))
        await note_a_new_period(db, done)
        for event in entry.events:
            if isinstance(event, e.MarkedAway) and event.away:  # play waits for them again
                player = done.kept.table.protagonist(event.who).player
                await waits.clear_absent(db, kept.id, player)
        earlier = await actions.shown_with(db, kept.id, entry) | {entry.id: entry}
        return replace(done, earlier=earlier, undid=entry)


async def _require_secret_test(
    db: Session, origin: Origin, action: int
) -> tuple[StoredTable, Entry]:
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


async def secret_note(store: Store, origin: Origin, action: int) -> str:
    """Return the note that `reveal` could post with a secret test, or "" if there is none."""
    async with store.database.session() as db:
        return (await _require_secret_test(db, origin, action))[1].note


async def reveal(
    store: Store, origin: Origin, action: int, *, with_note: bool = False
) -> CommittedAction:
    async with store.database.session() as db:
        kept, entry = await _require_secret_test(db, origin, action)
        note = entry.note if with_note else ""
        return await store.commit(
            db, kept, origin, lambda turn: secrets.reveal(turn, action, entry.events), note
        )


async def unposted(store: Store, origin: Origin, action: int) -> CommittedAction:
    """Return an action that has no message yet, to be told of the table as it now is."""
    async with store.database.session() as db:
        kept = await require_table(db, origin)
        kept.table.require_narrator(origin.person)
        entry = (await store.entries(db, kept.id, {action})).get(action)
    if entry and entry.message:
        raise RuleError("That is posted already.")
    if entry is None or entry.undone or _is_past(kept.table, entry):
        raise RuleError("That was undone or is over, so there is nothing to post.")
    return CommittedAction(kept, _without(kept.table, entry), entry, {})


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
