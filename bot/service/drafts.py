"""Keeping what someone typed while they choose how to fix it."""

from dataclasses import replace

from bot.rules.errors import RuleError
from bot.service.origin import Origin, find_table
from bot.store import drafts
from bot.store.database import Database
from bot.store.drafts import Draft

_ID_LIMIT = 10**18  # a button holds 18 digits


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def keep(self, origin: Origin, interaction: int, draft: Draft) -> int:
        """Store a draft, and return the id for its buttons."""
        async with self._database.session() as db:
            kept = await find_table(db, replace(origin, interaction=""))
            id = interaction % _ID_LIMIT
            await drafts.put(db, id, origin.person, kept.id if kept else None, origin.time, draft)
        return id

    async def recall(self, origin: Origin, id: int) -> Draft:
        """Return one of this person's drafts, or refuse if it is gone."""
        async with self._database.session() as db:
            if draft := await drafts.get(db, id, origin.person):
                return draft
        raise RuleError("I no longer have what you typed, so nothing changed. Type it again.")

    async def erase_old(self, now: int) -> None:
        async with self._database.session() as db:
            await drafts.erase_old(db, now)
