"""A table's record: reading it, carrying it elsewhere, and erasing it."""

import asyncio
from dataclasses import replace

from bot.rules.errors import RuleError
from bot.rules.moves import cast, running
from bot.service import origin as place
from bot.service.origin import Origin
from bot.service.play import Play
from bot.store import actions, erasure, exports, reminders, tables
from bot.store.exports import Export
from bot.store.tables import Kept
from bot.text import log
from bot.text.log import Entry


class Records:
    def __init__(self, play: Play) -> None:
        self._play = play
        self._database = play.database

    async def newest(
        self, kept: Kept, count: int, before: int = 0, who: int = 0, *, secrets: bool = False
    ) -> list[Entry]:
        async with self._database.session() as db:
            found = await actions.newest(
                db, kept.id, count, before or actions.NEWEST, who, secrets=secrets
            )
        return [self._play.linked(kept.id, entry) for entry in found]

    async def since(self, kept: Kept, first: int) -> list[Entry]:
        async with self._database.session() as db:
            rows = await actions.rows_between(db, kept.id, first, kept.counter)
        return await asyncio.to_thread(lambda: [actions.entry_of(row) for row in rows])

    async def to_export(self, origin: Origin) -> Kept:
        """The narrator's table here, or else one of theirs whose channel was deleted."""
        async with self._database.session() as db:
            if origin.guild and not await place.find(db, origin):
                for kept in reversed(
                    await tables.of_person(db, origin.guild, origin.person, abandoned=True)
                ):
                    if origin.person in kept.table.narrators:
                        return kept
            kept = await place.require(db, origin)
        kept.table.require_narrator(origin.person)
        return kept

    async def export(self, id: int) -> tuple[bytes, bytes]:
        """The table as JSON, and its transcript."""
        await self._play.save_posted()
        async with self._database.session() as db:  # one session, so that state and log agree
            kept = await tables.get(db, id)
            if kept is None:
                raise RuleError("That table has just been deleted or replaced.")
            rows = await actions.rows_between(db, kept.id, 1, kept.counter)

        def write() -> tuple[bytes, bytes]:
            entries = [actions.entry_of(row) for row in rows]
            data = exports.write(Export(kept.table, kept.counter, entries))
            return data, log.transcript(kept.table, entries).encode("utf-8-sig")

        return await asyncio.to_thread(write)

    async def restore(self, origin: Origin, export: Export, replacing: int | None = None) -> Kept:
        """Load an export as a new table. One here goes only if `replacing` is its counter."""
        rows = await asyncio.to_thread(lambda: [actions.row_of(entry) for entry in export.log])
        async with self._database.session() as db:
            if replacing is None and not await place.find(db, origin):
                kept = await place.found(db, origin)
            else:
                old = await place.require(db, origin, -1 if replacing is None else replacing)
                old.table.require_narrator(origin.person)
                kept = await tables.succeed(db, old)
            await actions.append_rows(db, kept.id, rows)
            tables.save(db, kept.id, export.table, export.counter, origin.time)
            # Its old channels may be on another server, so every wait starts again from here.
            waits = [
                reminders.Wait(t.since, t.who, origin.channel, 0, origin.time)
                for t in export.table.awaited
            ]
            await reminders.put_waits(db, kept.id, waits)
            kept = replace(kept, table=export.table, counter=export.counter)
            if origin.person not in kept.table.narrators:
                kept = (
                    await self._play.commit(db, kept, origin, running.adopt, undoable=False)
                ).kept
            return kept

    async def delete(self, origin: Origin, counter: int) -> None:
        async with self._database.session() as db:
            kept = await place.require(db, origin, counter)
            kept.table.require_narrator(origin.person)
            await tables.delete(db, kept.id)
        await erasure.shred(self._database)

    async def forget(self, origin: Origin) -> int:
        """Erase a person from every table of every server, and say how many that was."""
        await self._play.save_posted()
        person = origin.person
        async with self._database.session() as db:
            ids = await tables.touched_by(db, person)
            for kept in filter(None, [await tables.get(db, id) for id in ids]):
                theirs = {each.id for each in kept.table.protagonists if each.player == person}
                if theirs or person in kept.table.narrators:
                    there = Origin(kept.guild, kept.channel, person, origin.time)
                    await self._play.commit(db, kept, there, cast.forget, undoable=False)
                await actions.erase_person(db, kept.id, person, theirs)
            await reminders.erase_person(db, person)
            await erasure.mark(db)
        await erasure.shred(self._database)
        return len(ids)
