"""Each table's live messages, as one piece of JSON that the service reads and writes."""

from bot.store.database import Session


async def get(db: Session, table: int) -> str:
    rows = await db.run("SELECT messages FROM live_messages WHERE table_id = ?", table)
    return rows[0][0] if rows else "[]"


async def put(db: Session, messages: dict[int, str]) -> None:
    """Store them by table, passing over any table that has been deleted meanwhile."""
    await db.run_many(
        "REPLACE INTO live_messages SELECT id, ?2 FROM tables WHERE id = ?1 AND guild != ''",
        list(messages.items()),
    )
