"""Sending a reply: within Discord's limits, pinging only whom it names, text above all."""

import io
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import aiohttp
import discord

from bot.text import markup
from cogs.ui import buttons
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction

log = logging.getLogger(__name__)

CONTENT = 2000
UPLOAD = 10 * 2**20
# Pictures are dropped with more replies than this under way, or this many seconds into one.
CROWDED, LATE = 8, 1.0
ALREADY_ANSWERED, EXPIRED = 40060, 10062
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
_OVERFLOW = "-# The rest is in the attached file."


@dataclass(frozen=True)
class Picture:
    draw: Callable[[], bytes]
    alt: str

    @staticmethod
    def of(lines: Sequence[str], draw: Callable[[], bytes]) -> "Picture":
        return Picture(draw, markup.plain("\n".join(lines)))


@dataclass(frozen=True)
class Reply:
    """If `lines` are too long, they go on in a file. The `ending` is never cut."""

    lines: Sequence[str]
    buttons: Sequence[Button] = ()
    ending: Sequence[str] = ()
    pings: Sequence[str] = ()
    picture: Picture | None = None
    files: Sequence[tuple[str, bytes]] = ()
    embeds: Sequence[discord.Embed] = ()
    public: bool = False


def cause(error: Exception) -> str:
    """Not the error's own text, which can hold an interaction's token."""
    return f"{type(error).__name__} {getattr(error, 'status', '')}".strip()


def message(reply: Reply, *, extras: bool = True) -> dict[str, Any]:
    """The arguments for any of discord.py's ways to send. The text stands without the extras."""
    text = "\n".join([*reply.lines, *reply.ending])
    files = [discord.File(io.BytesIO(data), name) for name, data in reply.files]
    if markup.size(text) > CONTENT:
        if extras:
            files.append(
                discord.File(io.BytesIO(markup.plain(text).encode("utf-8-sig")), "all.txt")
            )
        ending = [_OVERFLOW if extras else "…", *reply.ending]
        kept = markup.first_lines(reply.lines, CONTENT - markup.size("\n".join(ending)))
        text = "\n".join([*kept, *ending])
    if reply.picture and extras:
        try:
            drawn = io.BytesIO(reply.picture.draw())
            files.insert(
                0,
                discord.File(
                    drawn, "nevermore.png", description=markup.clip(reply.picture.alt, 1024)
                ),
            )
        except Exception:
            log.exception("A picture could not be drawn")
    pinged = [discord.Object(int(person)) for person in reply.pings]
    mentions = discord.AllowedMentions(
        everyone=False, roles=False, replied_user=False, users=pinged
    )
    parts = {
        "files": files,
        "embeds": reply.embeds,
        "view": reply.buttons and buttons.view(reply.buttons),
    }
    return {"content": text, "allowed_mentions": mentions} | {k: v for k, v in parts.items() if v}


def _under_pressure(interaction: Interaction) -> bool:
    if interaction.response.is_done():  # deferred, so there is no deadline to miss
        return False
    late = interaction.client.loop.time() - interaction.extras["began"] > LATE
    return late or interaction.client.under_way > CROWDED


async def send(interaction: Interaction, reply: Reply) -> int | None:
    """Answer an interaction, and give the message's id."""
    if reply.picture and _under_pressure(interaction):
        reply = replace(reply, picture=None)
    parts = message(reply)
    try:
        return await _send(interaction, parts, public=reply.public)
    except UNDELIVERED as error:
        spent = getattr(error, "code", 0) in (ALREADY_ANSWERED, EXPIRED)
        if spent or len(parts.get("files", ())) == len(reply.files):
            raise
        log.warning("An upload failed, so the text goes alone: %s", cause(error))
        return await _send(interaction, message(reply, extras=False), public=reply.public)


async def _send(interaction: Interaction, parts: dict[str, Any], *, public: bool) -> int | None:
    if not interaction.response.is_done():
        return (await interaction.response.send_message(**parts, ephemeral=not public)).message_id
    sent: discord.WebhookMessage = await interaction.followup.send(
        **parts, ephemeral=not public, wait=True
    )
    return sent.id


async def tell(interaction: Interaction, lines: Sequence[str], *offered: Button) -> None:
    """Answer in private."""
    await send(interaction, Reply(lines, offered))


async def turn_page(interaction: Interaction, page: Reply) -> None:
    """Put a reply in place of the one whose button was pressed."""
    parts = message(page, extras=False)
    await interaction.response.edit_message(view=parts.pop("view", None), **parts)


async def defer(interaction: Interaction) -> None:
    """For slow work, and always in private."""
    await interaction.response.defer(ephemeral=True, thinking=True)
