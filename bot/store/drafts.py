"""Refused commands and forms, kept so that a button can run one again with a fix."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import msgspec

from bot.rules.errors import RuleError
from bot.store import erasure
from bot.store.database import Session
from bot.store.origin import Origin, find_table

KEPT_EACH = 20
LIFETIME = 30 * 86400
_ID_LIMIT = 10**18  # a button holds 18 digits
_OF_PERSON = f"person = ?1 OR {erasure.sql_mentions('draft', '?1')}"


@dataclass(frozen=True)
class Fix:
    """A refused request's options with one fix made."""

    label: str
    options: Mapping[str, object]
    table: int = 0  # one to link the channel to first
    outsiders: Mapping[int, bool] = field(default_factory=dict)  # as in `Choice`
    # Likewise, with earlier ones. Format 2 stored none, and its tests never answered a call.
    answers: Mapping[str, int] = field(default_factory=lambda: {"call": 0})


@dataclass(frozen=True)
class Draft:
    command: str  # a command's full name, or a form's id
    options: Mapping[str, object]
    once: str  # the interaction first refused, whose id all its fixes share so that one applies
    mends: tuple[Fix, ...] = ()  # one for each choice that was offered. The name is stored


async def keep(db: Session, origin: Origin, interaction: int, draft: Draft) -> int:
    """Store a draft, and return the id for its buttons."""
    stored, id = await find_table(db, replace(origin, interaction="")), interaction % _ID_LIMIT
    await db.run(
        "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)",
        *(
            id,
            origin.person,
            stored and stored.id,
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
        raise RuleError("I no longer have what you typed, so nothing changed. Type it again.")
    return msgspec.json.decode(rows[0][0], type=Draft)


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
