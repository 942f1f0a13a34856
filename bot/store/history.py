"""Looking back through a table's log, and undoing, revealing or posting what is in it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules import views
from bot.rules.errors import RuleError
from bot.rules.events import protagonists_in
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


def _involving(protagonist_id: int, entries: list[Seen]) -> list[Seen]:
    """Return the entries that involve a protagonist, or all of them if the id is 0."""
    return [
        entry
        for entry in entries
        if not protagonist_id or protagonist_id in protagonists_in(entry.events)
    ]


async def search(
    store: Store, view: View, count: int, before: int = 0, protagonist_id: int = 0
) -> Page:
    """Return the newest entries that the viewer may see, skipping the private ones."""
    # The log is filtered against all of the table, of which a view has only part.
    stored = replace(await store.read(tables.require, view.id), room=view.room)
    return await search_table(store, stored, view.person, count, before, protagonist_id)


async def search_table(
    store: Store,
    stored: StoredTable,
    person: str,
    count: int,
    before: int = 0,
    protagonist_id: int = 0,
) -> Page:
    viewer, entries, seen = stored.viewer(person), list[Entry](), list[Seen]()
    start = before = min(before or actions.NEWEST, stored.counter + 1)
    while len(seen) < count and before > 1:
        decoded = sum(len(entry.events) for entry in entries)
        if decoded >= _MOST_DECODED or start - before >= _MOST_SEARCHED:
            return Page(seen, before)
        after = max(before - actions.REACH - 1, 0)
        wanted = actions.PIECE if entries else count
        async with store.database.session() as db:
            more = await actions.newest(
                *(db, stored.id, wanted, before, protagonist_id),
                secrets=viewer.narrates(stored.table),
                after=after,
            )
        before = more[-1].id if more else after + 1
        entries += (store.linked(stored.id, entry) for entry in more)
        seen = _involving(protagonist_id, views.all_seen(stored.table, entries, viewer))
    return Page(seen[:count])


async def _require_undoable(
    store: Store, db: Session, stored: StoredTable, origin: Origin
) -> tuple[Entry, Table]:
    """Return the action that this person's undo would take back, and the table before it."""
    narrates = origin.person in stored.table.narrators
    last = await actions.last_undoable(db, stored.id, secrets=narrates)
    if not narrates:
        newest = await actions.newest(db, stored.id, 1)
        theirs = last and running.is_theirs_to_undo(last[0], origin.person)
        if not last or not theirs or [last[0]] != newest:
            raise RuleError(
                "Only a narrator can undo that. You can undo an action of your own while it "
                "is the table's last and drew no card."
            )
    if last:
        return store.linked(stored.id, last[0]), last[1]
    raise RuleError(
        "There is nothing left to undo: I keep the last 10 actions. "
        "`/table tokens` and `/cancel` fix things by hand."
    )


async def next_undo(store: Store, origin: Origin) -> tuple[View, Seen | None]:
    """Return the table, and the action that `undo` would take back, as the person knows them."""
    async with store.database.session() as db:
        stored = await require_table(db, origin)
        entry, _ = await _require_undoable(store, db, stored, origin)
    view = stored.view(origin.person, origin.channel)
    return view, views.seen(stored.table, entry, view.viewer)


async def undo(store: Store, origin: Origin, counter: int) -> CommittedAction:
    """Undo what was last when the table stood at `counter`, if nothing has happened since."""
    async with store.database.session() as db:
        stored = await require_table(db, origin)
        narrates = origin.person in stored.table.narrators
        newest = await actions.newest(db, stored.id, 3, secrets=narrates)
        if since := [entry for entry in newest if entry.id > counter]:
            if any(isinstance(event, e.Undone) for event in since[-1].events):
                raise RuleError("That was already undone, so nothing changed.")
            raise MovedOnError
        entry, before = await _require_undoable(store, db, stored, origin)
        await actions.mark_undone(db, stored.id, entry.id)
        committed = await store.commit(db, stored, origin, lambda t: running.undo(t, entry, before))
        await note_a_new_period(db, committed)
        for event in entry.events:
            if isinstance(event, e.MarkedAway) and event.away:  # play waits for them again
                player = committed.stored.table.protagonist(event.who).player
                await waits.clear_absent(db, stored.id, player)
        return await _undoing(db, committed, entry)


async def _undoing(db: Session, committed: CommittedAction, entry: Entry) -> CommittedAction:
    earlier = await actions.shown_with(db, committed.stored.id, entry) | {entry.id: entry}
    return replace(committed, earlier=earlier, undid=entry)


async def _require_secret_test(
    db: Session, origin: Origin, action: int
) -> tuple[StoredTable, Entry]:
    """Return the table, and a secret test with only the note that may be posted here."""
    stored = await require_table(db, origin)
    stored.table.require_narrator(origin.person)
    entry = (await actions.get(db, stored.id, {action})).get(action)
    if entry is None or entry.undone:
        raise RuleError("That secret test was undone, so there is nothing to reveal.")
    if await actions.was_revealed(db, stored.id, action):
        raise RuleError("That test is already revealed. `/log` shows it.")
    if not stored.viewer().hears(entry.room or ""):
        raise RuleError("That test was made in private. Reveal it at <#{}>.", entry.channel)
    return stored, entry if entry.channel == origin.channel else replace(entry, note="")


async def secret_note(store: Store, origin: Origin, action: int) -> str:
    """Return the note that `reveal` could post with a secret test, or "" if there is none."""
    async with store.database.session() as db:
        return (await _require_secret_test(db, origin, action))[1].note


async def reveal(
    store: Store, origin: Origin, action: int, *, with_note: bool = False
) -> CommittedAction:
    async with store.database.session() as db:
        stored, entry = await _require_secret_test(db, origin, action)
        note = entry.note if with_note else ""
        return await store.commit(
            db, stored, origin, lambda turn: secrets.reveal(turn, action, entry.events), note
        )


async def unposted(store: Store, origin: Origin, action: int) -> CommittedAction:
    """Return an action that a narrator asks to have posted, or refuse."""
    async with store.database.session() as db:
        stored = await require_table(db, origin)
        stored.table.require_narrator(origin.person)
        committed = await to_tell_late(db, store, stored.id, action)
    if committed is None:
        raise RuleError("That was undone or is over, so there is nothing to post.")
    if committed.entry.message:
        raise RuleError("That is posted already.")
    return committed


async def to_tell_late(db: Session, store: Store, table: int, id: int) -> CommittedAction | None:
    """Return an earlier action with the table as it now is, or None if it is undone or over."""
    stored, entry = await tables.get(db, table), (await store.entries(db, table, {id})).get(id)
    if stored is None or entry is None or entry.undone or await _is_past(db, stored, entry):
        return None
    undone = {event.action for event in entry.events if isinstance(event, e.Undone)}
    undid = next(iter((await store.entries(db, table, undone)).values()), None)
    away = await waits.away(db, stored.guild, table)
    entry = replace(entry, events=tuple(_still_true(stored.table, entry.events, away)))
    stored, before = replace(stored, room=entry.room or ""), _before(stored.table, id, undid)
    late = CommittedAction(stored, before, entry, {}, is_late=True)
    if undid:  # as the undo found it, or a reveal would hide whom it was about
        return await _undoing(db, late, replace(undid, undone=False))
    return late if entry.events else None


def _still_true(table: Table, events: e.Events, away: Collection[str]) -> Iterator[e.Event]:
    """Leave out what play has overtaken: a wait that is over, a healed wound, an absence."""
    awaited = {(test.key, test.stage) for test in table.awaited}
    over = [t for t in e.tests_in(events) if t.awaited and (t.key, t.stage) not in awaited]
    cast = {protagonist.id: protagonist for protagonist in table.protagonists}
    for event in events:
        match event:
            case e.Tested(test) if test in over:
                pass
            case e.Answered(who) if any(test.who == who for test in over):
                pass
            case e.MarkedAway(who, automatic=True) if who in cast and cast[who].player not in away:
                pass
            case e.ConditionChanged(int(who), name, before, after) if (
                who in cast and after > before
            ):
                if (now := cast[who].condition(name)) and now.level > before:
                    yield replace(event, after=min(after, now.level))
            case _:
                yield event


async def _is_past(db: Session, stored: StoredTable, entry: Entry) -> bool:
    """Return whether an action's story is over, or the round that it opened."""
    if stored.table.story is None:  # it may have been made between stories
        since = await actions.newest(db, stored.id, actions.PIECE, after=entry.id)
        return any(isinstance(event, e.StoryEnded) for later in since for event in later.events)
    opened = any(isinstance(event, e.RoundOpened) for event in entry.events)
    return entry.id < stored.table.story.id or (opened and not stored.table.round(entry.id))


def _before(table: Table, action: int, undid: Entry | None) -> Table:
    """Return the table without the waits that an action began, so that only they count as new.

    For an undo, tests are as the undone action had left them.
    """
    had_ended = undid and any(isinstance(event, e.StoryEnded) for event in undid.events)
    if (story := table.story) is None or had_ended:
        return replace(table, story=None)
    left = {test.key: test for test in e.tests_in(undid.events)} if undid else {}
    tests = tuple(left.get(test.key, test) for test in story.tests if test.since != action)
    rounds = tuple(round for round in story.rounds if round.id != action)
    return replace(table, story=replace(story, tests=tests, rounds=rounds))
