"""A table's record: reading, exporting, importing and erasing it."""

import asyncio
from dataclasses import dataclass

from bot.rules import views
from bot.rules.events import protagonists_in
from bot.rules.record import Entry
from bot.rules.views import Seen
from bot.service import erase_person, import_export, their_tables
from bot.service.erase_person import ErasureResult
from bot.service.origin import (
    Origin,
    find_removable,
    require_removable,
    require_server,
)
from bot.service.play import Play
from bot.store import actions, drafts, erasure, staging, tables
from bot.store.export_writer import Write
from bot.store.exports import Export
from bot.store.tables import Kept
from bot.text.recaps import Recap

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


class Records:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._database = play.database

    async def page(
        self, kept: Kept, person: str, count: int, before: int = 0, who: int = 0
    ) -> list[Seen]:
        """Like `search`, but return only the entries."""
        return (await self.search(kept, person, count, before, who)).entries

    async def search(
        self, kept: Kept, person: str, count: int, before: int = 0, who: int = 0
    ) -> Page:
        """Return the newest entries that this person may see here, skipping the private ones."""
        viewer, entries, seen = kept.viewer(person), list[Entry](), list[Seen]()
        start = before = min(before or actions.NEWEST, kept.counter + 1)
        while len(seen) < count and before > 1:
            decoded = sum(len(each.events) for each in entries)
            if decoded >= _MOST_DECODED or start - before >= _MOST_SEARCHED:
                return Page(seen, before)
            after = max(before - actions.REACH - 1, 0)
            wanted = actions.PIECE if entries else count
            async with self._database.session() as db:
                more = await actions.newest(
                    *(db, kept.id, wanted, before, who),
                    secrets=viewer.narrates(kept.table),
                    after=after,
                )
            before = more[-1].id if more else after + 1
            entries += (self._play.linked(kept.id, entry) for entry in more)
            seen = _involving(who, views.all_seen(kept.table, entries, viewer))
        return Page(seen[:count])

    async def recap(self, kept: Kept, person: str, now: int) -> list[str]:
        """Return the recap of the running story, as this person may see it here."""
        recap, viewer = Recap(), kept.viewer(person)

        def add(rows: list[actions.Row]) -> None:
            for seen in views.all_seen(kept.table, map(actions.entry_of, rows), viewer):
                recap.add(seen)

        async with self._database.snapshot() as db:
            for piece in actions.pieces(kept.table.running_story().id, kept.counter):
                await asyncio.to_thread(add, await actions.rows_between(db, kept.id, *piece))
        return await asyncio.to_thread(recap.lines, kept.view(person), now)

    async def to_export(self, origin: Origin) -> Kept:
        """Return the narrator's table here, or else one of theirs whose channel was deleted."""
        if origin.guild and not await self._play.find(origin):
            async for kept in their_tables.ever_joined(self._database, origin, abandoned=True):
                if origin.person in kept.table.narrators:
                    return kept
        return await self._play.look_as_narrator(origin)

    async def write_export(self, id: int, data: Write, transcript: Write) -> None:
        await import_export.export_table(self._play, id, data, transcript)

    async def table_to_replace(self, origin: Origin) -> Kept | None:
        """Return the table that an import would replace, if any. Refuse anyone who may not."""
        require_server(origin)
        async with self._database.session() as db:
            old = await find_removable(db, origin)
            await import_export.require_room(db, origin, old)
            return old

    async def table_to_remove(self, origin: Origin) -> Kept:
        """Return the table here, or refuse if there is none that this person may delete."""
        async with self._database.session() as db:
            return await require_removable(db, origin)

    async def restore(self, origin: Origin, export: Export, replacing: int | None = None) -> Kept:
        """Import a table. It replaces the one here only if `replacing` is that one's counter."""
        return await import_export.import_table(self._play, origin, export, replacing)

    async def discard(self, origin: Origin, counter: int) -> None:
        """Take a table out of play, which is quick. `purge` then deletes its log."""
        async with self._database.session() as db:
            await staging.discard(db, (await require_removable(db, origin, counter)).id)

    async def purge(self) -> None:
        """Delete the discarded tables, and clear what was erased from the disk."""
        await staging.clear(self._database)
        await erasure.shred(self._database)

    async def has_acted_in(self, channel: str, person: str) -> bool:
        async with self._database.shared_session() as db:
            return await actions.any_by(db, person, channel)

    async def has_data_on(self, person: str) -> bool:
        """Return whether any table or draft may hold something of this person's."""
        async with self._database.session() as db:
            if await staging.leftovers(self._database, db):
                return True
            return bool(await tables.touched_by(db, person)) or await drafts.has_any(db, person)

    async def erase(self, origin: Origin) -> ErasureResult:
        """Erase a person from every table of every server."""
        return await erase_person.erase(self._play, origin)
