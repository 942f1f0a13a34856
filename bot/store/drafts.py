"""Commands, presses and forms that were refused or asked about, kept for their buttons."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from bot.rules.errors import Choice, RuleError
from bot.store import erasure, old_formats, places, tables
from bot.store.database import Session
from bot.store.origin import Origin

KEPT_EACH = 20
LIFETIME = 30 * 86400
ID_LIMIT = 10**18  # a button holds 18 digits
_OF_PERSON = f"person = ?1 OR {erasure.sql_mentions('draft', '?1')}"


@dataclass(frozen=True)
class Draft:
    command: str  # a command's full name, or the id of a button or a form
    options: Mapping[str, object]
    once: str  # the interaction first refused, whose id all its choices share so that one applies
    choices: tuple[Choice, ...] = ()


async def keep(db: Session, origin: Origin, interaction: int, draft: Draft) -> int:
    """Store a draft, and return the id for its buttons."""
    # The table is not read, since the question may be whether to delete a damaged one.
    table = origin.table or await places.table_for(db, origin.channel, origin.parent)
    id = interaction % ID_LIMIT
    await db.run(
        "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)",
        *(
            id,
            origin.person,
            table if table and await tables.exists(db, table) else None,
            origin.time,
            msgspec.json.encode(draft).decode(),
        ),
    )
    await db.run(
        "DELETE FROM drafts WHERE id IN"
        " (SELECT id FROM drafts WHERE person = ? ORDER BY time DESC, id DESC LIMIT -1 OFFSET ?)",
        *(origin.person, KEPT_EACH),
    )
    return id


async def recall(db: Session, person: str, id: int) -> Draft:
    """Return one of this person's drafts, or refuse if it is gone."""
    rows = await db.run("SELECT draft FROM drafts WHERE id = ? AND person = ?", id, person)
    if not rows:
        raise RuleError("I no longer have that request, so nothing changed. Type it again.")
    return msgspec.convert(old_formats.with_choices(msgspec.json.decode(rows[0][0])), Draft)


async def remove(db: Session, id: int) -> None:
    await db.run("DELETE FROM drafts WHERE id = ?", id)


async def erase_old(db: Session, now: int) -> None:
    if await db.run("SELECT 1 FROM drafts WHERE time <= ? LIMIT 1", now - LIFETIME):
        await db.run("DELETE FROM drafts WHERE time <= ?", now - LIFETIME)


async def has_any(db: Session, person: str) -> bool:
    return bool(await db.run(f"SELECT 1 FROM drafts WHERE {_OF_PERSON} LIMIT 1", person))


async def erase_person(db: Session, person: str) -> bool:
    """Delete a person's drafts, and those that mention them. Return whether there were any."""
    had = await has_any(db, person)
    await db.run(f"DELETE FROM drafts WHERE {_OF_PERSON}", person)
    return had
