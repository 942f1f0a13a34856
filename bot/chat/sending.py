"""Turning a reply into a request within Discord's limits. It pings only whom it names.

A dropped request is repeated only if that is safe. Discord refuses a second first answer, and an
edit can be made twice. Any other message is in doubt.
"""

import io
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import ceil
from typing import Any

import aiohttp
import discord

from bot.chat.members import Members
from bot.render import markup
from bot.render.markup import clip
from bot.render.reply import CONTENT, MOST_BUTTONS, Button, Picture, Reply, Style, parse_press

log = logging.getLogger(__name__)
ALREADY_ANSWERED, EXPIRED = 40060, 10062
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
_COMMAND = re.compile(r"(?<!\\)`/([a-z][a-z -]*)`")  # in users' text, backticks are escaped
_OVERFLOW = "-# The rest is in the attached file."

_ACROSS = 5  # buttons in a row


class InDoubtError(ConnectionError):
    """A message's connection dropped. It may have arrived, and a repeat would then show twice."""


def with_command_mentions(reply: Reply, mentions: Mapping[str, str]) -> Reply:
    """Return the reply with the commands that it names made tappable, if it has room."""
    if not any("`/" in line for line in reply.lines):
        return reply
    lines = [_COMMAND.sub(lambda m: mentions.get(m[1], m[0]), line) for line in reply.lines]
    fits = markup.size("\n".join([*lines, *reply.ending])) <= CONTENT
    return replace(reply, lines=lines) if fits else reply


async def as_sent(reply: Reply, members: Members) -> Reply:
    """Return a reply ready to go out. Every send and edit passes through here.

    A mention would add its person to a private thread, so one who is not in it is only named.
    """
    reply, place = with_command_mentions(reply, members.bot.command_sync.mentions), reply.place
    if place is None:
        return reply
    mentioned = markup.mentioned([*reply.lines, *reply.ending])
    outside = await members.outside_thread(place.scene, place.view.room, mentioned)
    if not outside:
        return reply
    known = markup.bystanders(place.view)
    names = {person: f"{known.get(person, 'someone')} (not here)" for person in outside}
    return replace(
        reply,
        lines=[markup.without_mentions(line, names) for line in reply.lines],
        ending=[markup.without_mentions(line, names) for line in reply.ending],
        pings=[person for person in reply.pings if person not in outside],
    )


async def post(members: Members, scene: str, reply: Reply, *, extras: bool = True) -> int:
    """Post an ordinary message, and return its id."""
    channel = members.bot.get_partial_messageable(int(scene))
    parts = message(await as_sent(reply, members), extras=extras)
    with unrepeatable():
        return (await channel.send(**parts)).id


@contextmanager
def unrepeatable() -> Iterator[None]:
    """Mark a request that Discord would carry out again if it were repeated."""
    try:
        yield
    except (aiohttp.ClientError, OSError) as error:
        if isinstance(error, aiohttp.ClientConnectorError):  # it never left
            raise
        raise InDoubtError from error


def cause(error: Exception) -> str:
    """Return an error's type and status. Its own text can hold an interaction's token."""
    first = error.__cause__ if isinstance(error, InDoubtError) else error
    return f"{type(first).__name__} {getattr(first, 'status', '')}".strip()


def overflows(reply: Reply) -> bool:
    return markup.size("\n".join([*reply.lines, *reply.ending])) > CONTENT


def message(reply: Reply, *, extras: bool = True) -> dict[str, Any]:
    """Return the arguments for any of discord.py's ways to send.

    Without `extras`, the picture and the overflow file are left out. The text stands alone.
    """
    text = "\n".join([*reply.lines, *reply.ending])
    files = [discord.File(io.BytesIO(data), name) for name, data in reply.files]
    if overflows(reply):
        if extras:
            whole = markup.plain(text).encode("utf-8-sig")
            files.append(discord.File(io.BytesIO(whole), "all.txt"))
        text = _cut_to_fit(reply, _OVERFLOW if extras else "…")
    if reply.picture and extras:
        files = _drawn(reply.picture) + files
    optional = {
        "files": files,
        "embeds": [discord.Embed(title=title, description=text) for title, text in reply.embeds],
        "view": component_view(reply.buttons) if reply.buttons else None,
    }
    parts = {"content": text, "allowed_mentions": _only_pinging(reply.pings)}
    return parts | {name: value for name, value in optional.items() if value}


def _cut_to_fit(reply: Reply, marker: str) -> str:
    ending = [marker, *reply.ending]
    kept = markup.first_lines(reply.lines, CONTENT - markup.size("\n".join(ending)))
    return "\n".join([*kept, *ending])


def _drawn(picture: Picture) -> list[discord.File]:
    """Return the picture's file, or none if drawing it fails."""
    try:
        png = io.BytesIO(picture.draw())
    except Exception:
        log.exception("A picture could not be drawn")
        return []
    alt = markup.clip(markup.plain("\n".join(picture.lines)), 1024)
    return [discord.File(png, "nevermore.png", description=alt)]


def _only_pinging(people: Sequence[str]) -> discord.AllowedMentions:
    users = [discord.Object(int(person)) for person in people]
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def edit(reply: Reply, *, extras: bool = True) -> dict[str, Any]:
    """Return the arguments that replace a message with a reply, picture and buttons included."""
    parts = message(reply, extras=extras and not reply.keeps_files)
    if reply.keeps_files:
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


def component_view(buttons: Sequence[Button]) -> discord.ui.View:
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
