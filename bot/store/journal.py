"""A table's journal. Every read but an export's goes through the filter for secrets."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, fields, replace
from secrets import randbelow
from typing import Any

from bot.rules import journal, views
from bot.rules.errors import RuleError, require
from bot.rules.journal import JournalEntry
from bot.rules.views import View
from bot.store import erasure
from bot.store.database import Session
from bot.store.drafts import ID_LIMIT
from bot.store.origin import Origin, require_table

Entries = dict[int, JournalEntry]  # by id, oldest first

_COLUMNS = ", ".join(field.name for field in fields(JournalEntry))
_VALUES = ", ".join("?" for _ in fields(JournalEntry))
_INSERT = f"INSERT OR IGNORE INTO journal (table_id, id, {_COLUMNS}) VALUES (?, ?, {_VALUES})"
_DELETE = "DELETE FROM journal WHERE table_id = ? AND id = ?"
_THEIRS = "author = ?1 OR writer = ?1"


def _entry_of(row: Iterable[Any]) -> JournalEntry:
    entry = JournalEntry(*row)
    return replace(entry, secret=bool(entry.secret), so_far=bool(entry.so_far))


async def whole(db: Session, table: int, where: str = "1", *values: object) -> Entries:
    """Return a table's entries, secrets and all."""
    rows = await db.run(
        f"SELECT id, {_COLUMNS} FROM journal WHERE table_id = ? AND {where} ORDER BY place",
        *(table, *values),
    )
    return {id: _entry_of(row) for id, *row in rows}


async def _readable(db: Session, view: View, where: str, *values: object) -> Entries:
    found = await whole(db, view.id, where, *values)
    return {id: entry for id, entry in found.items() if views.may_read(view, entry)}


async def since(db: Session, view: View, action: int = 0) -> Entries:
    """Return what the viewer may read of all that was added since an action."""
    return await _readable(db, view, "action >= ?", action)


async def story_so_far(db: Session, view: View) -> Entries:
    return await _readable(db, view, "so_far")


async def get(db: Session, view: View, id: int) -> JournalEntry:
    if found := await _readable(db, view, "id = ?", id):
        return found[id]
    raise RuleError("That entry is no longer in the journal here. `/journal show` lists them.")


async def add(db: Session, origin: Origin, entry: JournalEntry) -> int:
    """Add an entry and return its id. That is the request's own, so a repeat adds nothing."""
    stored = await require_table(db, origin)
    journal.require_may_add(stored.table, origin.person, secret=entry.secret)
    entry = replace(entry, author=origin.person, scene=origin.channel, room=stored.room)
    id = int(origin.interaction) % ID_LIMIT
    await _append(db, stored.id, id, replace(entry, time=origin.time, action=stored.counter))
    return id


async def _append(db: Session, table: int, id: int, entry: JournalEntry) -> None:
    ((others,),) = await db.run(
        "SELECT count(*) FROM journal WHERE table_id = ? AND (NOT secret AND room = '') = ?",
        *(table, entry.is_open),
    )
    journal.require_room(others)
    await db.run(_INSERT, table, id, *astuple(entry))


async def to_change(db: Session, origin: Origin, id: int) -> tuple[View, JournalEntry]:
    """Return an entry, or refuse a person who may not change it."""
    view = (await require_table(db, origin)).view(origin.person, origin.channel)
    entry = await get(db, view, id)
    may = journal.may_change(view, origin.person, entry)
    require(may, "Only its author or a narrator can change that entry.")
    return view, entry


async def edit(
    db: Session, origin: Origin, id: int, edited: Callable[[JournalEntry], JournalEntry]
) -> None:
    view, entry = await to_change(db, origin, id)
    entry = edited(entry)
    await db.run(
        "UPDATE journal SET title = ?, text = ? WHERE table_id = ? AND id = ?",
        *(entry.title, entry.text, view.id, id),
    )


async def remove(db: Session, origin: Origin, id: int) -> None:
    view, _ = await to_change(db, origin, id)
    await db.run(_DELETE, view.id, id)


async def reveal(db: Session, origin: Origin, id: int) -> None:
    """To the players it is new, so it goes last, and nothing tells when it was written."""
    view, entry = await to_change(db, origin, id)
    require(entry.secret, "That entry is already revealed. **Share** posts it again.")
    await db.run(_DELETE, view.id, id)
    revealed = replace(entry, secret=False, time=origin.time, action=view.counter)
    await _append(db, view.id, id, revealed)


async def mark_so_far(db: Session, origin: Origin, id: int, *, on: bool) -> None:
    view, entry = await to_change(db, origin, id)
    view.require_narrator(origin.person)
    require(entry.is_open, "The story so far must be an entry that everyone can read.")
    await db.run(
        "UPDATE journal SET so_far = (id = ?2 AND ?3)"
        " WHERE table_id = ?1 AND (id = ?2 OR (so_far AND ?3))",
        *(view.id, id, on),
    )


async def put_imported(db: Session, table: int, entries: Iterable[JournalEntry]) -> None:
    await db.run_many(_INSERT, [(table, randbelow(ID_LIMIT), *astuple(each)) for each in entries])


async def tables_with(db: Session, person: str) -> set[int]:
    """Return the tables whose journals have what a person added or posted."""
    return {id for (id,) in await db.run(f"SELECT table_id FROM journal WHERE {_THEIRS}", person)}


async def erase_person(db: Session, person: str) -> bool:
    """Delete their entries, and their words from others'. Return whether there were any."""
    had = bool(await tables_with(db, person))
    await db.run("DELETE FROM journal WHERE author = ?", person)
    await db.run("UPDATE journal SET text = '', link = '', writer = '' WHERE writer = ?", person)
    return had


async def remove_mentions(db: Session, table: int, person: str) -> None:
    title, text = (erasure.sql_without_mentions(column, "?2") for column in ("title", "text"))
    await db.run(
        f"UPDATE journal SET title = {title}, text = {text}"
        " WHERE table_id = ?1 AND instr(title || text, ?2)",
        *(table, person),
    )
