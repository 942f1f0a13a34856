"""Whether the bot is a member of each server. Its commands can be in one without it."""

from enum import StrEnum

from bot.store import meta
from bot.store.database import Session

_KEY = "server "


class Standing(StrEnum):
    UNKNOWN = ""
    MEMBER = "member"
    OUTSIDE = "outside"  # it has tables there, and no reason to think that they are finished with
    REMOVED = "removed"  # it was a member and was removed, and nobody has played since


async def standing(db: Session, guild: str) -> Standing:
    return Standing(await meta.get(db, _KEY + guild))


async def set_standing(db: Session, guild: str, standing: Standing) -> None:
    if standing is Standing.UNKNOWN:
        await meta.remove(db, _KEY + guild)
    else:
        await meta.put(db, _KEY + guild, standing)


async def known(db: Session) -> set[str]:
    return {key.removeprefix(_KEY) for key in await meta.keys(db, _KEY)}
