"""Where a request comes from, and which table that means."""

from dataclasses import dataclass

from bot.rules.errors import Mend, RuleError
from bot.rules.turn import Actor
from bot.rules.values import replace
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
    """This interaction was applied before. Its first delivery answers it."""


class MovedOnError(Exception):
    """Someone acted between a question and its answer."""


async def find(db: Session, origin: Origin) -> Kept | None:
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


async def require(db: Session, origin: Origin, counter: int | None = None) -> Kept:
    """The table meant. With a `counter`, only if that is still its last action."""
    require_server(origin)
    if kept := await find(db, origin):
        if counter not in (None, kept.counter):
            raise MovedOnError
        return kept
    if origin.table is not None:
        raise RuleError("That button's table was deleted or replaced. Try `/status`.")
    theirs = await tables.of_person(db, origin.guild, origin.person)
    places = ", ".join(f"<#{each.channel}>" for each in theirs[:10])
    advice = f"You play at {places}. To make another here" if theirs else "To make one"
    narrated = [each for each in theirs if origin.person in each.table.narrators]
    raise RuleError(f"There is no table in this channel. {advice}, use `/story start`.").offering(
        *(Mend(_link_label(each), table=each.id) for each in narrated[:2] if not narrated[2:])
    )


async def removable(db: Session, origin: Origin) -> Kept | None:
    """The table here, if this person may replace or delete it.

    An unreadable one has no narrators that we know of, so Manage Channels stands in for that.
    """
    try:
        kept = await find(db, origin)
    except UnreadableError as error:
        if origin.manager:
            return error.kept
        raise
    if kept:
        kept.table.require_narrator(origin.person)
    return kept


async def require_removable(db: Session, origin: Origin, counter: int | None = None) -> Kept:
    require_server(origin)
    kept = await removable(db, origin) or await require(db, origin)
    if counter not in (None, kept.counter):
        raise MovedOnError
    return kept


def _link_label(kept: Kept) -> str:
    title = kept.table.story and kept.table.story.title
    return f"Link this channel to {title or 'my table'}"


def home_for(origin: Origin, *, separate: bool = False) -> str:
    """A thread makes a table for its channel, but a forum post for itself."""
    return origin.parent if origin.parent and not origin.post and not separate else origin.channel


async def found(db: Session, origin: Origin, *, separate: bool = False, id: int = 0) -> Kept:
    """Make a table, or with an `id` bring on one that was prepared offstage."""
    require_server(origin)
    if (home := home_for(origin, separate=separate)) != origin.channel:
        kept = await tables.create(db, origin.guild, home, None, id)
        return replace(kept, room=origin.channel if origin.private else "")
    return await tables.create(db, origin.guild, origin.channel, origin.parent, id)
