"""The actions whose messages may not have been posted. A trigger lists each as it is committed."""

from collections.abc import Iterable

from bot.store.database import Session

_GRACE = 30  # seconds for which an action is left to whoever made it


async def overdue(db: Session, now: int) -> dict[int, list[int]]:
    """Return, by table and oldest first, the actions that should have been told of by now."""
    found: dict[int, list[int]] = {}
    for table, action in await db.run(
        "SELECT table_id, action FROM untold WHERE time < ? ORDER BY table_id, action", now - _GRACE
    ):
        found.setdefault(table, []).append(action)
    return found


async def make_all_overdue(db: Session) -> None:
    """Call it at a start, when whoever made them has gone."""
    await db.run("UPDATE untold SET time = 0")


async def remove(db: Session, actions: Iterable[tuple[int, int]]) -> None:
    await db.run_many("DELETE FROM untold WHERE table_id = ? AND action = ?", list(actions))
