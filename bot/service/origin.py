"""Where a request comes from, and which table that means."""

from dataclasses import dataclass

from bot.rules.errors import RuleError
from bot.rules.turn import Actor
from bot.store import tables
from bot.store.database import Session
from bot.store.tables import Kept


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

    @property
    def actor(self) -> Actor:
        return Actor(self.person, self.channel, self.manager)


class RepeatError(Exception):
    """This interaction was applied before. Its first delivery answers it."""


class MovedOnError(Exception):
    """Someone acted between a question and its answer."""


async def find(db: Session, origin: Origin) -> Kept | None:
    kept, repeat = await tables.find(
        db, origin.guild, origin.table, origin.channel, origin.parent, origin.interaction
    )
    if repeat:
        raise RepeatError
    return kept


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
    raise RuleError(f"There is no table in this channel. {advice}, use `/story start`.")


async def found(db: Session, origin: Origin, *, separate: bool = False) -> Kept:
    """Make a table. A thread makes it for its channel, but a forum post for itself."""
    require_server(origin)
    if origin.parent and not origin.post and not separate:
        return await tables.create(db, origin.guild, origin.parent, None)
    return await tables.create(db, origin.guild, origin.channel, origin.parent)
