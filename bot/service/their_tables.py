"""One person's tables on a server. They come one at a time, so that play goes on between them."""

from collections.abc import AsyncIterator

from bot.rules.errors import Mend, RuleError
from bot.rules.views import View
from bot.service.origin import NoTableError, Origin
from bot.store import tables
from bot.store.database import Database
from bot.store.tables import Kept

_MOST_NAMED = 10


async def ever_joined(
    database: Database, origin: Origin, *, abandoned: bool = False
) -> AsyncIterator[Kept]:
    """Yield the tables where they have ever played or narrated, oldest first. Each may be large.

    With `abandoned`, yield those whose channels are all deleted instead, newest first.
    """
    async with database.shared_session() as db:
        ids = await tables.ever_joined_by(db, origin.guild, origin.person, abandoned=abandoned)
    for id in reversed(ids) if abandoned else ids:
        async with database.shared_session() as db:
            kept = await tables.get_if_readable(db, id)
        if kept:
            yield kept


async def current(database: Database, origin: Origin) -> AsyncIterator[Kept]:
    """Yield the tables where they now play or narrate."""
    async for kept in ever_joined(database, origin):
        if kept.table.is_at(origin.person):
            yield kept


async def no_table_here(database: Database, origin: Origin) -> RuleError:
    """Return the refusal that says where they play. It offers to link a narrator's one or two."""
    places, links = [], []
    async for kept in current(database, origin):
        places.append(f"<#{kept.channel}>")
        if origin.person in kept.table.narrators:
            title = kept.table.story and kept.table.story.title
            links.append(Mend(f"Link this channel to {title or 'my table'}", table=kept.id))
        if len(places) == _MOST_NAMED:
            break
    return NoTableError(*places).offering(*(links if len(links) <= 2 else []))


async def views_of(database: Database, origin: Origin) -> AsyncIterator[View]:
    """Yield each table where they have ever played or narrated, as they know it in the open."""
    async for kept in ever_joined(database, origin):
        yield kept.view(origin.person)
