"""Sending a reply: within Discord's limits, pinging only whom it names, text above all."""

import io
import logging
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import aiohttp
import discord

from bot.rules.values import replace
from bot.text import markup
from cogs.ui import buttons
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction

log = logging.getLogger(__name__)

CONTENT = 2000
UPLOAD = 10 * 2**20
# Pictures are dropped with more interactions than this unanswered, or this many seconds into one.
CROWDED, LATE = 50, 1.0
ALREADY_ANSWERED, EXPIRED = 40060, 10062
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
_COMMAND = re.compile(r"(?<!\\)`/([a-z][a-z -]*)`")  # in users' text, backticks are escaped
_NOT_DONE = "-# That did not go through."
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


def tappable(reply: Reply, mentions: Mapping[str, str]) -> Reply:
    """The reply with the commands that it names as mentions, if it has room for them."""
    lines = [_COMMAND.sub(lambda m: mentions.get(m[1], m[0]), line) for line in reply.lines]
    fits = lines != reply.lines and markup.size("\n".join([*lines, *reply.ending])) <= CONTENT
    return replace(reply, lines=lines) if fits else reply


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


def edit(reply: Reply, *, extras: bool = True) -> dict[str, Any]:
    """The arguments that put a reply in place of a message, picture and buttons included."""
    parts = message(reply, extras=extras)
    return {"view": None, "attachments": parts.pop("files", []), **parts}


def _answered(interaction: Interaction) -> bool:
    """discord.py does not know of a first answer that arrived but whose receipt was lost."""
    return interaction.response.is_done() or "answered" in interaction.extras


def _under_pressure(interaction: Interaction) -> bool:
    if _answered(interaction):  # deferred, so there is no deadline to miss
        return False
    late = interaction.client.loop.time() - interaction.extras["began"] > LATE
    return late or len(interaction.client.unanswered) > CROWDED


def _dropped(error: Exception) -> bool:
    """Discord gave no answer, so the request may or may not have arrived."""
    return not isinstance(error, discord.HTTPException)


async def _again(interaction: Interaction, request: Awaitable[int | None]) -> int | None:
    """Discord takes one first answer only, so it refuses a repeat of one that did arrive."""
    try:
        return await request
    except discord.HTTPException as error:
        if error.code != ALREADY_ANSWERED:
            raise
    interaction.extras["answered"] = True
    with suppress(*UNDELIVERED):
        return (await interaction.original_response()).id
    return None


async def send(interaction: Interaction, reply: Reply, *, in_place: bool = False) -> int | None:
    """Answer an interaction, and give the message's id.

    With `in_place`, the reply replaces the message whose button was pressed.
    """
    reply = tappable(reply, interaction.client.listing.mentions)
    if reply.picture and _under_pressure(interaction):
        reply = replace(reply, picture=None)
    interaction.client.unanswered.discard(interaction.id)
    deferred = interaction.extras.get("deferred")
    if deferred and not reply.public:
        # The first message after a public defer is public whatever its flag, so spend that one.
        await send(interaction, Reply([_NOT_DONE], public=True))
    editing = in_place or deferred == reply.public
    repeatable = editing or not _answered(interaction)  # a follow-up would be posted twice
    prepare = edit if editing else message
    parts = prepare(reply)
    try:
        id = await _send(interaction, parts, public=reply.public)
    except UNDELIVERED as error:
        uploads = len(parts.get("files") or parts.get("attachments") or ()) > len(reply.files)
        worth_it = uploads or (repeatable and _dropped(error))
        if getattr(error, "code", 0) in (ALREADY_ANSWERED, EXPIRED) or not worth_it:
            raise
        log.warning("A reply failed, so its text is sent again: %s", cause(error))
        text = prepare(reply, extras=False)
        id = await _again(interaction, _send(interaction, text, public=reply.public))
    interaction.extras.pop("deferred", None)
    return id


async def _send(interaction: Interaction, parts: dict[str, Any], *, public: bool) -> int | None:
    response, editing = interaction.response, "attachments" in parts
    if editing and _answered(interaction):
        return (await interaction.edit_original_response(**parts)).id
    if editing:
        await response.edit_message(**parts)
        return interaction.message.id if interaction.message else None
    if not _answered(interaction):
        return (await response.send_message(**parts, ephemeral=not public)).message_id
    sent: discord.WebhookMessage = await interaction.followup.send(
        **parts, ephemeral=not public, wait=True
    )
    return sent.id


async def confirm(interaction: Interaction, reply: Reply) -> None:
    """Report what is already done. It never raises, or they would be told that it failed."""
    for _ in range(2):
        try:
            await send(interaction, reply)
        except UNDELIVERED as error:
            log.warning("Discord did not take a confirmation: %s", cause(error))
            if getattr(error, "code", 0) == ALREADY_ANSWERED:
                return
        else:
            return
    if reply.public:
        channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        with suppress(*UNDELIVERED):
            await channel.send(**message(reply, extras=False))


async def tell(interaction: Interaction, lines: Sequence[str], *offered: Button) -> None:
    """Answer in private."""
    await send(interaction, Reply(lines, offered))


async def turn_page(interaction: Interaction, page: Reply) -> None:
    """Put a reply in place of the one whose button was pressed."""
    await send(interaction, page, in_place=True)


async def defer(interaction: Interaction, *, public: bool = False) -> None:
    """For slow work. It fixes who sees the reply, which cannot then ping anyone."""

    async def request() -> None:
        await interaction.response.defer(ephemeral=not public, thinking=True)

    interaction.client.unanswered.discard(interaction.id)
    try:
        await request()
    except UNDELIVERED as error:
        if not _dropped(error):
            raise
        await _again(interaction, request())
    interaction.extras["deferred"] = public
