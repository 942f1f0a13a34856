"""A table's record: reading it, carrying it elsewhere, and erasing it."""

import asyncio
import io
from dataclasses import dataclass

from bot.rules import views
from bot.rules.events import protagonists_in
from bot.rules.record import Entry
from bot.rules.views import Seen
from bot.service import carrying, forgetting
from bot.service import origin as place
from bot.service.forgetting import Forgotten
from bot.service.origin import Origin
from bot.service.play import Play
from bot.store import actions, drafts, erasure, offstage, tables
from bot.store.exporting import Write
from bot.store.exports import Export
from bot.store.tables import Kept
from bot.text.recaps import Recap

# How far one page of the log looks: at actions that may be for it, and at any.
_DECODED, _SEARCHED = 5 * actions.PIECE, 20 * actions.REACH


@dataclass(frozen=True)
class Page:
    entries: list[Seen]
    resume: int = 0  # if the search stopped short, the `before` that goes on with it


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

    async def page(
        self, kept: Kept, person: str, count: int, before: int = 0, who: int = 0
    ) -> list[Seen]:
        return (await self.search(kept, person, count, before, who)).entries

    async def search(
        self, kept: Kept, person: str, count: int, before: int = 0, who: int = 0
    ) -> Page:
        """The newest entries as a person here may see them, looking past the private ones."""
        viewer, entries, seen = kept.viewer(person), list[Entry](), list[Seen]()
        start = before = min(before or actions.NEWEST, kept.counter + 1)
        while len(seen) < count and before > 1:
            if len(entries) >= _DECODED or start - before >= _SEARCHED:
                return Page(seen, before)
            after = max(before - actions.REACH - 1, 0)
            wanted = actions.PIECE if entries else count
            async with self._database.session() as db:
                more = await actions.newest(
                    *(db, kept.id, wanted, before, who),
                    secrets=viewer.narrates(kept.table),
                    after=after,
                )
            before = more[-1].id if len(more) == wanted else after + 1
            entries += (self._play.linked(kept.id, entry) for entry in more)
            seen = views.all_seen(kept.table, entries, viewer)
            seen = [each for each in seen if not who or who in protagonists_in(each.events)]
        return Page(seen[:count])

    async def recap(self, kept: Kept, person: str, now: int) -> list[str]:
        """The running story's, of what a person here may see."""
        recap, viewer = Recap(), kept.viewer(person)

        def add(rows: list[actions.Row]) -> None:
            for seen in views.all_seen(kept.table, map(actions.entry_of, rows), viewer):
                recap.add(seen)

        async with self._database.reading() as db:
            for piece in actions.pieces(kept.table.running_story().id, kept.counter):
                await asyncio.to_thread(add, await actions.rows_between(db, kept.id, *piece))
        return await asyncio.to_thread(recap.lines, kept.view(person), now)

    async def since(self, kept: Kept, first: int) -> list[Entry]:
        async with self._database.reading() as db:
            rows = await actions.rows_between(db, kept.id, first, kept.counter)
        return await asyncio.to_thread(lambda: [actions.entry_of(row) for row in rows])

    async def theirs(self, origin: Origin) -> list[Kept]:
        """The tables on this server at which a person has ever played or narrated."""
        async with self._database.session() as db:
            return await tables.ever_of_person(db, origin.guild, origin.person)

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

    async def write_out(self, id: int, data: Write, transcript: Write) -> None:
        await carrying.write_out(self._play, id, data, transcript)

    async def export(self, id: int) -> tuple[bytes, bytes]:
        """The table as JSON, and its transcript, whole."""
        data, transcript = io.BytesIO(), io.BytesIO()
        await self.write_out(id, data.write, transcript.write)
        return data.getvalue(), transcript.getvalue()

    async def to_replace(self, origin: Origin) -> Kept | None:
        """The table here, if there is one. It refuses anyone who may not remove that."""
        place.require_server(origin)
        async with self._database.session() as db:
            return await place.removable(db, origin)

    async def to_remove(self, origin: Origin) -> Kept:
        async with self._database.session() as db:
            return await place.require_removable(db, origin)

    async def restore(self, origin: Origin, export: Export, replacing: int | None = None) -> Kept:
        """Load an export as a new table. One here goes only if `replacing` is its counter."""
        kept = await carrying.bring_in(self._play, origin, export, replacing)
        await offstage.clear(self._database)
        return kept

    async def discard(self, origin: Origin, counter: int) -> None:
        """Delete a table, which is quick. `clear_up` then gets its log off the disk."""
        async with self._database.session() as db:
            await offstage.discard(db, (await place.require_removable(db, origin, counter)).id)

    async def clear_up(self) -> None:
        await offstage.clear(self._database)
        await erasure.shred(self._database)

    async def delete(self, origin: Origin, counter: int) -> None:
        await self.discard(origin, counter)
        await self.clear_up()

    async def knows(self, person: str) -> bool:
        """Whether there is anything of theirs to get off the disk."""
        async with self._database.session() as db:
            return bool(await tables.touched_by(db, person)) or await drafts.has_any(db, person)

    async def erase(self, origin: Origin) -> Forgotten:
        """Erase a person from every table of every server."""
        return await forgetting.forget(self._play, origin)

    async def forget(self, origin: Origin) -> int:
        """Like `erase`, and say how many tables that was."""
        return (await self.erase(origin)).tables
