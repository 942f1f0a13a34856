"""Refused commands and forms, kept so that a button can run one again with a fix."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec

from bot.store import mentions
from bot.store.database import Session

KEPT_EACH = 20
LIFETIME = 30 * 86400
_OF_PERSON = f"person = ?1 OR {mentions.has('draft', '?1')}"


@dataclass(frozen=True)
class Fix:
    """A refused request's options with one fix made."""

    label: str
    options: Mapping[str, object]
    table: int = 0  # one to link the channel to first
    outsiders: Mapping[int, bool] = field(default_factory=dict)  # as in `Mend`
    # Likewise, with earlier ones. Format 2 stored none, and its tests never answered a call.
    answers: Mapping[str, int] = field(default_factory=lambda: {"call": 0})


@dataclass(frozen=True)
class Draft:
    command: str  # a command's full name, or a form's id
    options: Mapping[str, object]
    once: str  # the interaction first refused, whose id all its fixes share so that one applies
    mends: tuple[Fix, ...] = ()


async def put(
    db: Session, id: int, person: str, table: int | None, time: int, draft: Draft
) -> None:
    text = msgspec.json.encode(draft).decode()
    await db.run("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?)", id, person, table, time, text)
    await db.run(
        "DELETE FROM drafts WHERE id IN"
        " (SELECT id FROM drafts WHERE person = ? ORDER BY time DESC, id DESC LIMIT -1 OFFSET ?)",
        *(person, KEPT_EACH),
    )


async def get(db: Session, id: int, person: str) -> Draft | None:
    rows = await db.run("SELECT draft FROM drafts WHERE id = ? AND person = ?", id, person)
    return msgspec.json.decode(rows[0][0], type=Draft) if rows else None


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
