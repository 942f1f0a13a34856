"""The log of actions, and the states that undo returns to."""

from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate
from typing import Any

import msgspec

from bot.rules import events as e
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.store import codec, erasure
from bot.store.database import Session
from bot.store.files import DamageError

NEWEST = 2**62
# A long log is handled in pieces, so that it never holds up play.
PIECE = 100  # the most actions decoded or written at once
REACH = 1000  # the most actions that one query searches
_MOST_DECODED = 2**21  # characters of events. A search that finds more leaves the rest out
_COLUMNS = (
    "counter, actor, guild, channel, message, time, note, undone, events, room, report, note_at"
)
_EVENTS = _COLUMNS.split(", ").index("events")
_SELECT = f"SELECT {_COLUMNS} FROM actions WHERE table_id = ?1"
_INSERT = (
    f"INSERT INTO actions (table_id, {_COLUMNS}, secret, involved, interaction, before)"
    f" VALUES ({'?, ' * 16} (SELECT state FROM tables WHERE id = ?1 AND ?))"
)
Row = tuple[object, ...]


def _has_event_where(condition: str) -> str:
    """Return SQL that tests whether any event of an action, named `value`, meets a condition."""
    return f"EXISTS (SELECT 1 FROM json_each(events) WHERE {condition})"


def pieces(first: int, last: int) -> Iterator[tuple[int, int]]:
    """Split a range of action ids into pieces, and return the first and last id of each."""
    return ((start, min(start + PIECE - 1, last)) for start in range(first, last + 1, PIECE))


def entry_of(row: Any) -> Entry:
    """Decode a row of the log."""
    id, actor, guild, channel, message, time, note, undone, events, *later = row
    try:
        happened = codec.load_events(events)
    except msgspec.DecodeError as error:
        raise DamageError(f"action {id} cannot be read") from error
    return Entry(id, actor, guild, channel, message, time, note, bool(undone), happened, *later)


def _first_entries(rows: list[Any]) -> list[Entry]:
    """Decode as many rows as can be without holding up other tables, and at least one."""
    decoded_before = accumulate((len(row[_EVENTS]) for row in rows), initial=0)
    fitting = (row for row, size in zip(rows, decoded_before, strict=False) if size < _MOST_DECODED)
    return list(map(entry_of, fitting))


def row_of(entry: Entry) -> Row:
    """Encode an entry as a row, with the `secret` and `involved` columns that searches use."""
    return (
        *(entry.id, entry.actor, entry.guild, entry.channel, entry.message, entry.time),
        *(entry.note, entry.undone, codec.dump_events(entry.events)),
        *(entry.room, entry.report, entry.note_at, e.is_secret(entry.events)),
        "".join(f" {protagonist_id} " for protagonist_id in e.protagonists_in(entry.events)),
    )


async def append_rows(db: Session, table: int, rows: list[Row]) -> None:
    await db.run_many(_INSERT, [(table, *row, None, False) for row in rows])


async def set_messages(db: Session, posted: Mapping[tuple[int, int], tuple[str, str]]) -> None:
    """Store the ids of each table's and action's message and report. "" leaves one as it is."""
    await db.run_many(
        "UPDATE actions SET message = coalesce(nullif(?3, ''), message),"
        " report = coalesce(nullif(?4, ''), report) WHERE table_id = ?1 AND counter = ?2",
        [(*action, *ids) for action, ids in posted.items()],
    )


async def get(db: Session, table: int, ids: Collection[int]) -> dict[int, Entry]:
    if not ids:
        return {}
    rows = await db.run(f"{_SELECT} AND counter IN ({', '.join('?' for _ in ids)})", table, *ids)
    return {row[0]: entry_of(row) for row in rows}


async def was_played_here(db: Session, table: int, id: int) -> bool:
    """Return whether an action was made at this table, and not imported from another."""
    return bool(
        await db.run(
            "SELECT 1 FROM actions WHERE table_id = ? AND counter = ? AND interaction NOT NULL",
            *(table, id),
        )
    )


async def shown_with(db: Session, table: int, entry: Entry) -> dict[int, Entry]:
    """Return the actions that share this one's message. They are close to it in the log."""
    rows = await db.run(
        f"{_SELECT} AND counter BETWEEN ? AND ? AND message = ? AND message != ''",
        *(table, entry.id - PIECE, entry.id + PIECE, entry.message),
    )
    return {found.id: found for found in _first_entries(rows)}


async def newest(
    db: Session,
    table: int,
    count: int,
    before: int = NEWEST,
    protagonist_id: int = 0,
    *,
    secrets: bool = False,
    after: int = 0,
) -> list[Entry]:
    """Return up to `count` actions between `after` and `before`, newest first.

    With a protagonist, only those that involve them. If they are large, fewer come back.
    """
    rows = await db.run(
        f"{_SELECT} AND counter > ? AND counter < ? AND secret <= ? AND instr(involved, ?)"
        " AND events != '[]'"
        " ORDER BY counter DESC LIMIT ?",
        *(table, after, before, secrets, f" {protagonist_id} " if protagonist_id else "", count),
    )
    return _first_entries(rows)


async def falls_and_wounds(db: Session, table: int, after: int, before: int) -> list[Entry]:
    """Return the newest actions with a fall of Doom, a condition or a departure."""
    rows = await db.run(
        f"{_SELECT} AND counter > ? AND counter < ? AND (instr(events, '{{\"DoomFell\":')"
        " OR instr(events, '{\"Left\":')"
        " OR instr(events, '{\"ConditionChanged\":') AND involved != '')"
        " ORDER BY counter DESC LIMIT ?",
        *(table, max(after, before - REACH), before, PIECE),
    )
    return _first_entries(rows)


async def story_ends(db: Session, table: int) -> list[Entry]:
    """Return the actions that began or ended a story, newest first. It searches the whole log."""
    rows = await db.run(
        f"{_SELECT} AND NOT undone AND (instr(events, '{{\"StoryStarted\":')"
        " OR instr(events, '{\"StoryEnded\":')) ORDER BY counter DESC LIMIT ?",
        *(table, REACH),
    )
    return _first_entries(rows)


async def scenes_between(db: Session, table: int, first: int, last: int) -> list[str]:
    """Return the first channels in which a range of actions was made at this table itself."""
    rows = await db.run(
        "SELECT DISTINCT channel FROM actions WHERE table_id = ? AND counter BETWEEN ? AND ?"
        " AND interaction NOT NULL LIMIT ?",
        *(table, first, last, PIECE),
    )
    return [channel for (channel,) in rows]


async def rows_between(db: Session, table: int, first: int, last: int) -> list[Row]:
    """Return the rows undecoded, so that a long log can be decoded outside the lock."""
    return await db.run(
        f"{_SELECT} AND counter BETWEEN ? AND ? ORDER BY counter", table, first, last
    )


async def oldest_test(db: Session, table: int, first: int, last: int) -> int:
    """Return the id of the oldest test in a range of actions, or `NEWEST` if it has none."""
    ((id,),) = await db.run(
        "SELECT min(json_extract(value, '$.Tested.test.id')) FROM actions, json_each(events)"
        " WHERE table_id = ? AND counter BETWEEN ? AND ?",
        *(table, first, last),
    )
    return NEWEST if id is None else int(id)


async def secret_tests(db: Session, table: int, after: int, count: int) -> list[Entry]:
    """Return the newest actions that made a secret test, and were not undone."""
    rows = await db.run(
        f"{_SELECT} AND counter > ? AND secret AND NOT undone AND instr(events, 'Tested\":{{')"
        " ORDER BY counter DESC LIMIT ?",
        *(table, after, count),
    )
    return [entry for entry in _first_entries(rows) if e.has_secret_test(entry.events)]


async def last_in(
    db: Session, table: int, channel: str, room: str, first: int, last: int
) -> Entry | None:
    """Return a channel's last action that its room heard of, in a range of ids, if it is recent."""
    first = max(first, last - REACH)
    while rows := await db.run(
        f"{_SELECT} AND counter BETWEEN ? AND ? AND channel = ? AND NOT secret"
        " ORDER BY counter DESC LIMIT 1",
        *(table, first, last, channel),
    ):
        entry = entry_of(rows[0])
        if any(event.audience(entry.room or "") in ("", room) for event in entry.events):
            return entry
        last = entry.id - 1
    return None


async def last_by(db: Session, table: int, person: str) -> int:
    """Return the id of a person's last action at a table, or 0."""
    ((last,),) = await db.run(
        "SELECT max(counter) FROM actions WHERE actor = ? AND table_id = ?", person, table
    )
    return int(last or 0)


async def any_by(db: Session, person: str, channel: str) -> bool:
    """Return whether a person has made an action in a channel."""
    made = "SELECT 1 FROM actions WHERE actor = ? AND channel = ? AND interaction NOT NULL LIMIT 1"
    return bool(await db.run(made, person, channel))


async def was_revealed(db: Session, table: int, id: int) -> bool:
    """Return whether the secret test of this action has been revealed."""
    return bool(
        await db.run(
            "SELECT 1 FROM actions INDEXED BY actions_revealing"
            " WHERE table_id = ?1 AND counter > ?2 AND NOT undone AND CASE WHEN json_valid(events)"
            " THEN json_extract(events, '$[0].Revealed.action') END IS NOT NULL"
            " AND json_extract(events, '$[0].Revealed.action') = ?2",
            *(table, id),
        )
    )


async def last_undoable(
    db: Session, table: int, *, secrets: bool = True
) -> tuple[Entry, Table] | None:
    """Return the last action that can be undone, and the table as it was before."""
    rows = await db.run(
        f"SELECT {_COLUMNS}, before FROM actions INDEXED BY actions_to_undo"
        " WHERE table_id = ? AND before IS NOT NULL AND secret <= ? ORDER BY counter DESC LIMIT 1",
        *(table, secrets),
    )
    try:
        return (entry_of(rows[0][:-1]), codec.load_table(rows[0][-1])) if rows else None
    except msgspec.DecodeError as error:
        raise DamageError(f"the state before action {rows[0][0]} cannot be read") from error


async def mark_undone(db: Session, table: int, id: int) -> None:
    await db.run(
        "UPDATE actions SET undone = 1, before = NULL WHERE table_id = ? AND counter = ?", table, id
    )


async def protagonists_made_by(db: Session, table: int, person: str) -> set[int]:
    """Return the protagonists that a person ever joined with.

    If the join was undone, the protagonist is in the log and nowhere else.
    """
    joining = _has_event_where("json_type(value, '$.Joined') IS NOT NULL")
    joins = await db.run(f"{_SELECT} AND actor = ? AND {joining}", table, person)
    events = (event for row in joins for event in entry_of(row).events)
    return {event.who for event in events if isinstance(event, e.Joined)}


async def anonymise(
    db: Session, table: int, person: str, theirs: set[int], first: int, last: int
) -> None:
    """Remove a person and their protagonists from the events and notes of a range of actions."""
    await db.run(
        f"UPDATE actions SET note = {erasure.sql_without_mentions('note', '?2')},"
        f" events = {erasure.sql_without_mentions('events', '?2')}"
        " WHERE table_id = ?1 AND counter BETWEEN ?3 AND ?4 AND instr(note || events, ?2 || '>')",
        *(table, person, first, last),
    )
    about = "".join(f"instr(involved, ' {protagonist_id:d} ') OR " for protagonist_id in theirs)
    naming = _has_event_where(
        "?2 IN (json_extract(value, '$.NarratorChanged.person'),"
        " json_extract(value, '$.PlayerChanged.person'))"
    )
    rows = await db.run(
        f"{_SELECT} AND counter BETWEEN ?3 AND ?4 AND ({about}{naming})", table, person, first, last
    )
    changed = []
    for entry in map(entry_of, rows):
        events = tuple(event.anonymous(person, theirs) for event in entry.events)
        changed.append((codec.dump_events(events), table, entry.id))
    await db.run_many("UPDATE actions SET events = ? WHERE table_id = ? AND counter = ?", changed)


async def remove_actor(db: Session, table: int, person: str) -> bool:
    """Remove a person's id and notes from one piece of their actions. Return whether any remain."""
    theirs = "SELECT rowid FROM actions WHERE actor = ? AND table_id = ? LIMIT ?"
    await db.run(
        f"UPDATE actions SET actor = '', note = '', message = '' WHERE rowid IN ({theirs})",
        *(person, table, PIECE),
    )
    return bool(await db.run(theirs, person, table, 1))


async def drop_undo(db: Session, table: int) -> None:
    """Delete the saved states that undo returns to."""
    await db.run(
        "UPDATE actions INDEXED BY actions_to_undo SET before = NULL"
        " WHERE table_id = ? AND before IS NOT NULL",
        table,
    )
