"""Where a request comes from, and which table that means."""

from dataclasses import dataclass, replace

from bot.rules.errors import Mend, RuleError
from bot.rules.turn import Actor
from bot.store import tables
from bot.store.database import Session
from bot.store.tables import Kept, UnreadableError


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

    @property
    def actor(self) -> Actor:
        return Actor(self.person, self.channel, self.manager)


class RepeatError(Exception):
    """This interaction was already applied, and its first delivery sends the reply."""


class MovedOnError(Exception):
    """Someone acted at the table between a question and its answer."""


async def find_table(db: Session, origin: Origin) -> Kept | None:
    """Return the table that a request means, if any. Raise RepeatError if it was applied before."""
    kept, repeat = await tables.find(
        *(db, origin.guild, origin.table, origin.channel, origin.parent, origin.interaction),
        private=origin.private,
    )
    if repeat:
        raise RepeatError
    return replace(kept, room=origin.room) if kept and origin.room is not None else kept


def require_server(origin: Origin) -> None:
    if not origin.guild:
        raise RuleError("Tables live in server channels, not DMs. Use this where your group plays.")


async def require_table(db: Session, origin: Origin, counter: int | None = None) -> Kept:
    """Return the table that a request means, or refuse.

    With a `counter`, raise MovedOnError unless that is still the table's last action.
    """
    require_server(origin)
    if kept := await find_table(db, origin):
        if counter not in (None, kept.counter):
            raise MovedOnError
        return kept
    if origin.table is not None:
        raise RuleError("That button's table was deleted or replaced. Try `/status`.")
    raise _no_table_here(await tables.of_person(db, origin.guild, origin.person), origin.person)


def _no_table_here(theirs: list[Kept], person: str) -> RuleError:
    """Return the refusal, which offers a narrator of one or two tables to link this channel."""
    places = ", ".join(f"<#{each.channel}>" for each in theirs[:10])
    advice = f"You play at {places}. To make another here" if theirs else "To make one"
    narrated = [each for each in theirs if person in each.table.narrators]
    offered = narrated if len(narrated) <= 2 else []
    error = RuleError(f"There is no table in this channel. {advice}, use `/story start`.")
    return error.offering(*(Mend(_link_label(each), table=each.id) for each in offered))


def _link_label(kept: Kept) -> str:
    title = kept.table.story and kept.table.story.title
    return f"Link this channel to {title or 'my table'}"


async def find_removable(db: Session, origin: Origin) -> Kept | None:
    """Return the table here, if any. Refuse a person who may not replace or delete it.

    An unreadable table has no narrators that we know of, so Manage Channels is enough.
    """
    try:
        kept = await find_table(db, origin)
    except UnreadableError as error:
        if origin.manager:
            return error.kept
        raise
    if kept:
        kept.table.require_narrator(origin.person)
    return kept


async def require_removable(db: Session, origin: Origin, counter: int | None = None) -> Kept:
    require_server(origin)
    kept = await find_removable(db, origin) or await require_table(db, origin)
    if counter not in (None, kept.counter):
        raise MovedOnError
    return kept


def home_for(origin: Origin, *, separate: bool = False) -> str:
    """Return the channel that a new table would belong to.

    In a thread that is the parent, unless it is a forum post or `separate` is set.
    """
    return origin.parent if origin.parent and not origin.post and not separate else origin.channel


async def create_table(db: Session, origin: Origin, *, separate: bool = False, id: int = 0) -> Kept:
    """Create a table here, or with an `id` activate that staged table."""
    require_server(origin)
    if (home := home_for(origin, separate=separate)) != origin.channel:
        kept = await tables.create(db, origin.guild, home, None, id)
        return replace(kept, room=origin.channel if origin.private else "")
    return await tables.create(db, origin.guild, origin.channel, origin.parent, id)


# Kept only for code written against version 1.0.0.
find, require, found = find_table, require_table, create_table
