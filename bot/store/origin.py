"""Where a request comes from, and which table or tables that means."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace

from bot.rules import duties
from bot.rules.errors import Choice, RuleError
from bot.rules.views import View
from bot.store import staging, tables
from bot.store.database import Database, Session
from bot.store.tables import StoredTable, UnreadableError

TABLES_A_SERVER = 200

_MOST_NAMED = 10
LINK = "link"  # an answer: the table to link this channel to first


@dataclass(frozen=True)
class Origin:
    guild: str  # empty in a DM
    channel: str
    person: str
    time: int
    interaction: str = ""
    parent: str | None = None  # set in a thread
    post: bool = False  # that thread is a forum post
    manager: bool = False
    table: int | None = None  # set by a button, which names its table
    private: bool = False  # the channel is a private thread
    room: str | None = None  # set by a button that acts in another place than it was pressed in


class RepeatError(Exception):
    """This interaction was already applied, and its first delivery sends the reply."""


class MovedOnError(Exception):
    """Someone acted at the table between a question and its answer."""


class NoTableError(RuleError):
    """A command needs a table, and its channel has none. `places` are where the person plays."""

    def __init__(self, *places: str) -> None:
        elsewhere = f"You play at {', '.join(places)}. To make another here"
        advice = elsewhere if places else "To make one"
        super().__init__(f"There is no table in this channel. {advice}, use `/story start`.")


async def find_table(db: Session, origin: Origin) -> StoredTable | None:
    """Return the table that a request means, if any. Raise RepeatError if it was applied before."""
    stored, repeat = await tables.find(
        *(db, origin.guild, origin.table, origin.channel, origin.parent, origin.interaction),
        private=origin.private,
    )
    if repeat:
        raise RepeatError
    if stored is None:
        return None
    room = (
        origin.room if origin.room is not None else stored.room or _lingering_room(stored, origin)
    )
    return stored if room == stored.room else replace(stored, room=room)


def _lingering_room(stored: StoredTable, origin: Origin) -> str:
    """What began in private is finished in private, though its channel has been opened since."""
    table, round = stored.table, stored.table.round_at(origin.channel)
    stands_in = origin.table is not None and origin.person in table.narrators  # by a button
    owed = duties.at_table(table) if table.has_rooms else []
    here = (duty for duty in owed if duty.room and duty.scene == origin.channel)
    theirs = (duty.room for duty in here if stands_in or origin.person in duty.people)
    return (round and round.room) or next(theirs, "")


def require_server(origin: Origin) -> None:
    if not origin.guild:
        raise RuleError("Tables live in server channels, not DMs. Use this where your group plays.")


async def require_table(db: Session, origin: Origin, counter: int | None = None) -> StoredTable:
    """Return the table that a request means, or refuse.

    With a `counter`, raise MovedOnError unless that is still the table's last action.
    """
    require_server(origin)
    if stored := await find_table(db, origin):
        if counter not in (None, stored.counter):
            raise MovedOnError
        return stored
    if origin.table is not None:
        raise RuleError("That button's table was deleted or replaced. Try `/status`.")
    raise NoTableError


async def find_removable(db: Session, origin: Origin) -> StoredTable | None:
    """Return the table here, if any. Refuse a person who may not replace or delete it.

    An unreadable table has no narrators that we know of, so Manage Channels is enough.
    """
    try:
        stored = await find_table(db, origin)
    except UnreadableError as error:
        if origin.manager:
            return error.stored
        raise
    if stored:
        stored.table.require_narrator(origin.person)
    return stored


async def require_removable(db: Session, origin: Origin, counter: int | None = None) -> StoredTable:
    require_server(origin)
    stored = await find_removable(db, origin) or await require_table(db, origin)
    if counter not in (None, stored.counter):
        raise MovedOnError
    return stored


def home_for(origin: Origin, *, separate: bool = False) -> str:
    """Return the channel that a new table would belong to.

    In a thread that is the parent, unless it is a forum post or `separate` is set.
    """
    return origin.parent if origin.parent and not origin.post and not separate else origin.channel


async def require_room_on_server(db: Session, origin: Origin) -> None:
    if await tables.count_on(db, origin.guild) >= TABLES_A_SERVER:
        raise RuleError(
            f"A server can have {TABLES_A_SERVER} tables, and this one is full. A narrator can "
            "`/table export` an old one and `/table delete` it."
        )


async def create_table(
    db: Session, origin: Origin, *, separate: bool = False, id: int = 0
) -> StoredTable:
    """Create a table here, or with an `id` activate that staged table."""
    require_server(origin)
    await require_room_on_server(db, origin)
    if (home := home_for(origin, separate=separate)) != origin.channel:
        stored = await tables.create(db, origin.guild, home, None, id)
        return replace(stored, room=origin.channel if origin.private else "")
    return await tables.create(db, origin.guild, origin.channel, origin.parent, id)


async def discard_table(db: Session, origin: Origin, counter: int) -> None:
    """Take a table out of play, which is quick. `staging.purge` then deletes its log."""
    await staging.discard(db, (await require_removable(db, origin, counter)).id)


async def table_to_remove(db: Session, origin: Origin) -> View:
    """Return the table here, or refuse if there is none that this person may delete."""
    return (await require_removable(db, origin)).view()


async def tables_ever_joined(
    database: Database, origin: Origin, *, abandoned: bool = False
) -> AsyncIterator[StoredTable]:
    """Yield the tables where they have ever played or narrated, oldest first. Each may be large.

    With `abandoned`, yield those whose channels are all deleted instead, newest first.
    """
    async with database.shared_session() as db:
        ids = await tables.ever_joined_by(db, origin.guild, origin.person, abandoned=abandoned)
    for id in reversed(ids) if abandoned else ids:
        async with database.shared_session() as db:
            stored = await tables.get_if_readable(db, id)
        if stored:
            yield stored


async def current_tables(database: Database, origin: Origin) -> AsyncIterator[StoredTable]:
    """Yield the tables where they now play or narrate."""
    async for stored in tables_ever_joined(database, origin):
        if stored.table.is_at(origin.person):
            yield stored


async def no_table_here(database: Database, origin: Origin) -> RuleError:
    """Return the refusal that says where they play. It offers to link a narrator's one or two."""
    places, links = [], []
    async for stored in current_tables(database, origin):
        places.append(f"<#{stored.channel}>")
        if origin.person in stored.table.narrators:
            title = stored.table.story and stored.table.story.title
            label = f"Link this channel to {title or 'my table'}"
            links.append(Choice(label, answers={LINK: stored.id}))
        if len(places) == _MOST_NAMED:
            break
    return NoTableError(*places).offering(*(links if len(links) <= 2 else []))


async def views_of(database: Database, origin: Origin) -> AsyncIterator[View]:
    """Yield each table where they have ever played or narrated, as they know it in the open."""
    async for stored in tables_ever_joined(database, origin):
        yield stored.view(origin.person)
