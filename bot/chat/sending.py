"""Turning a message into a request within Discord's limits. It pings only whom it names.

A request that fails is simply made again. Discord refuses a second first answer, an edit can be
made twice, and a post's nonce gives back the message that had arrived. Only a follow-up has no
such guard.
"""

import asyncio
import io
import logging
import re
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from math import ceil
from typing import Any, TypeVar

import aiohttp
import discord

from bot.chat.members import Members
from bot.render import markup
from bot.render.markup import clip
from bot.render.message import CONTENT, MOST_BUTTONS, Button, Message, Picture, Style, parse_press
from bot.store import notes
from bot.store.files import StoreError
from bot.store.store import Store

log = logging.getLogger(__name__)
ALREADY_ANSWERED, EXPIRED = 40060, 10062
PATIENCE = 40  # seconds for a post, waits for rate limits included
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
_COMMAND = re.compile(r"(?<!\\)`/([a-z][a-z -]*)`")  # in users' text, backticks are escaped
_OVERFLOW = "-# The rest is in the attached file."

_ACROSS = 5  # buttons in a row
T = TypeVar("T")


def _with_command_mentions(content: Message, mentions: Mapping[str, str]) -> Message:
    """Return the message with the commands that it names made tappable, if it has room."""
    if not any("`/" in line for line in content.lines):
        return content
    lines = [_COMMAND.sub(lambda m: mentions.get(m[1], m[0]), line) for line in content.lines]
    fits = markup.size("\n".join([*lines, *content.ending])) <= CONTENT
    return replace(content, lines=lines) if fits else content


async def _with_portrait(picture: Picture, store: Store) -> Picture:
    """It is read only now, so that an action with no picture does not pay for it."""
    with suppress(StoreError):
        if picture.sitter and (portrait := await notes.portrait(store, *picture.sitter)):
            return replace(picture, draw=partial(picture.draw, portrait=portrait))
    return picture


async def as_sent(content: Message, members: Members) -> Message:
    """Return a message ready to go out. Every send and edit passes through here.

    A mention would add its person to a private thread, so one who is not in it is only named.
    """
    content, place = (
        _with_command_mentions(content, members.bot.command_sync.mentions),
        content.place,
    )
    if content.picture:
        content = replace(content, picture=await _with_portrait(content.picture, members.bot.store))
    if place is None:
        return content
    mentioned = markup.mentioned([*content.lines, *content.ending])
    outside = await members.outside_thread(place.scene, place.view.room, mentioned)
    if not outside:
        return content
    known = markup.bystanders(place.view)
    names = {person: f"{known.get(person, 'someone')} (not here)" for person in outside}
    return replace(
        content,
        lines=[markup.without_mentions(line, names) for line in content.lines],
        ending=[markup.without_mentions(line, names) for line in content.ending],
        pings=[person for person in content.pings if person not in outside],
    )


async def post(members: Members, scene: str, content: Message) -> int:
    """Post an ordinary message, and return its id."""
    channel, content = (
        members.bot.get_partial_messageable(int(scene)),
        await as_sent(content, members),
    )
    nonce = blake2b((content.key or secrets.token_hex()).encode(), digest_size=12).hexdigest()

    async def request(extras: bool) -> int:
        return (await channel.send(**message(content, extras=extras), nonce=nonce)).id

    async with asyncio.timeout(PATIENCE):
        return await with_second_try(request, content)


async def edit(members: Members, scene: str, id: int, content: Message) -> None:
    """Edit a message through its channel. With no lines, only its buttons change."""
    parts = replacement(await as_sent(content, members))
    posted = partial_message(members, scene, id)
    await posted.edit(**(parts if content.lines else {"view": parts["view"]}))


def partial_message(members: Members, scene: str, id: int) -> discord.PartialMessage:
    return members.bot.get_partial_messageable(int(scene)).get_partial_message(id)


async def with_second_try(
    request: Callable[[bool], Awaitable[T]], content: Message | None = None, *, once: bool = False
) -> T:
    """Make a request with the message's extras, and if that fails, once more without.

    With `once`, not if it may have arrived.
    """
    try:
        return await request(True)
    except UNDELIVERED as error:
        has_extras = content and (content.picture or _overflows(content))
        is_final = getattr(error, "status", 0) in (403, 404, 413) and not has_extras
        may_have_arrived = may_pass(error) and not isinstance(error, aiohttp.ClientConnectorError)
        if is_final or (once and may_have_arrived):
            raise
        if getattr(error, "code", 0) in (ALREADY_ANSWERED, EXPIRED):
            raise
        log.info("A request failed, and is made again: %s", cause(error))
    return await request(False)


def may_pass(error: Exception) -> bool:
    """Return whether a failure is no refusal. The request may even have been carried out."""
    return (
        not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429
    )


def cause(error: Exception) -> str:
    """Return an error's type and status. Its own text can hold an interaction's token."""
    return f"{type(error).__name__} {getattr(error, 'status', '')}".strip()


def _overflows(content: Message) -> bool:
    return markup.size("\n".join([*content.lines, *content.ending])) > CONTENT


def message(content: Message, *, extras: bool = True) -> dict[str, Any]:
    """Return the arguments for any of discord.py's ways to send.

    Without `extras`, the picture and the overflow file are left out. The text stands alone.
    """
    text = "\n".join([*content.lines, *content.ending])
    files = [discord.File(io.BytesIO(data), name) for name, data in content.files]
    if _overflows(content):
        if extras:
            whole = markup.plain(text).encode("utf-8-sig")
            files.append(discord.File(io.BytesIO(whole), "all.txt"))
        text = _cut_to_fit(content, _OVERFLOW if extras else "…")
    if content.picture and extras:
        files = _drawn(content.picture) + files
    optional = {
        "files": files,
        "view": _component_view(content.buttons) if content.buttons else None,
    }
    parts = {"content": text, "allowed_mentions": _only_pinging(content.pings)}
    return parts | {name: value for name, value in optional.items() if value}


def _cut_to_fit(content: Message, marker: str) -> str:
    ending = [marker, *content.ending]
    kept = markup.first_lines(content.lines, CONTENT - markup.size("\n".join(ending)))
    return "\n".join([*kept, *ending])


def _drawn(picture: Picture) -> list[discord.File]:
    """Return the picture's file, or none if drawing it fails."""
    try:
        png = io.BytesIO(picture.draw())
    except Exception:
        log.exception("A picture could not be drawn")
        return []
    alt = markup.clip(markup.plain("\n".join(picture.lines)), 1024)
    return [discord.File(png, picture.name, description=alt)]


def _only_pinging(people: Sequence[str]) -> discord.AllowedMentions:
    users = [discord.Object(int(person)) for person in people]
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def replacement(content: Message, *, extras: bool = True) -> dict[str, Any]:
    """Return the arguments that replace the whole of a message, picture and buttons included."""
    parts = message(content, extras=extras and not content.keeps_files)
    if content.keeps_files:
        return {"view": None, **parts}
    return {"view": None, "attachments": parts.pop("files", []), **parts}


def buttons_on(message: discord.Message) -> list[Button]:
    """Return the buttons on a posted message."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    found = (item for row in rows for item in row.children if isinstance(item, discord.Button))
    return [
        Button(item.label or "", press, Style(item.style.value))
        for item in found
        if (press := parse_press(item.custom_id or ""))
    ]


def _component_view(buttons: Sequence[Button]) -> discord.ui.View:
    """Return the buttons as the component view that discord.py sends."""
    view = discord.ui.View(timeout=None)
    distinct = list({button.press: button for button in buttons}.values())[:MOST_BUTTONS]
    # Even rows, since a phone wraps each by itself, and would leave a sixth button alone.
    rows = ceil(len(distinct) / _ACROSS)
    for place, button in enumerate(distinct):
        item: discord.ui.Button[discord.ui.View] = discord.ui.Button(
            label=clip(button.label, 80),
            custom_id=str(button.press),
            style=discord.ButtonStyle(button.style),
            row=place * rows // len(distinct),
        )
        view.add_item(item)
    # Stopped, so that discord.py neither stores it nor times it out. `presses` routes them.
    view.stop()
    return view
