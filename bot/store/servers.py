"""Whether the bot is a member of each server. Its commands can be in one without it."""

from enum import StrEnum

from bot.store import meta
from bot.store.database import Session

_KEY_PREFIX = "server "


class Membership(StrEnum):
    UNKNOWN = ""
    MEMBER = "member"
    OUTSIDE = "outside"  # not a member, but the server has tables that may still be in use
    REMOVED = "removed"  # it was a member and was removed, and nobody has played since


async def membership(db: Session, guild: str) -> Membership:
    return Membership(await meta.get(db, _KEY_PREFIX + guild))


async def set_membership(db: Session, guild: str, membership: Membership) -> None:
    if membership is Membership.UNKNOWN:
        await meta.remove(db, _KEY_PREFIX + guild)
    else:
        await meta.put(db, _KEY_PREFIX + guild, membership)


async def known(db: Session) -> set[str]:
    """Return the servers for which a membership is recorded."""
    return {key.removeprefix(_KEY_PREFIX) for key in await meta.keys(db, _KEY_PREFIX)}
