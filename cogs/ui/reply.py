"""Sending a reply within Discord's limits. It pings only whom it names, and text comes first."""

import io
import logging
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.text import markup
from cogs.ui import buttons
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, members
from cogs.ui.members import Members
from cogs.ui.state import Deferral, state_of

log = logging.getLogger(__name__)

CONTENT = 2000
# Pictures are dropped with more interactions than this unanswered, or this many seconds into one.
CROWDED, LATE = 50, 1.0
ALREADY_ANSWERED, EXPIRED = 40060, 10062
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)
_COMMAND = re.compile(r"(?<!\\)`/([a-z][a-z -]*)`")  # in users' text, backticks are escaped
_DONE = "-# Done."
_NOT_DONE = "-# That did not go through."
_OVERFLOW = "-# The rest is in the attached file."


class InDoubtError(ConnectionError):
    """A message's connection dropped. It may have arrived, and a repeat would then show twice."""


@dataclass(frozen=True)
class Picture:
    draw: Callable[[], bytes]
    alt: str

    @staticmethod
    def of(lines: Sequence[str], draw: Callable[[], bytes]) -> "Picture":
        return Picture(draw, markup.plain("\n".join(lines)))


@dataclass(frozen=True)
class Place:
    """Where a table's public message goes."""

    scene: str
    room: str
    names: Mapping[str, str]  # what to call each person who may not be mentioned there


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
    keeps_files: bool = False  # as an edit, it leaves the message's picture and files alone
    place: Place | None = None


def with_command_mentions(reply: Reply, mentions: Mapping[str, str]) -> Reply:
    """Return the reply with the commands that it names made tappable, if it has room."""
    lines = [_COMMAND.sub(lambda m: mentions.get(m[1], m[0]), line) for line in reply.lines]
    fits = lines != reply.lines and markup.size("\n".join([*lines, *reply.ending])) <= CONTENT
    return replace(reply, lines=lines) if fits else reply


async def as_sent(reply: Reply, members: Members) -> Reply:
    """Return a reply ready to go out. Every send and edit passes through here.

    A mention would add its person to a private thread, so one who is not in it is only named.
    """
    reply, place = with_command_mentions(reply, members.bot.command_sync.mentions), reply.place
    if place is None:
        return reply
    mentioned = markup.mentioned([*reply.lines, *reply.ending])
    outside = await members.outside_thread(place.scene, place.room, mentioned)
    names = {person: f"{place.names.get(person, 'someone')} (not here)" for person in outside}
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
    with _unrepeatable():
        return (await channel.send(**parts)).id


@contextmanager
def _unrepeatable() -> Iterator[None]:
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
        "embeds": reply.embeds,
        "view": buttons.view(reply.buttons) if reply.buttons else None,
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
    return [discord.File(png, "nevermore.png", description=markup.clip(picture.alt, 1024))]


def _only_pinging(people: Sequence[str]) -> discord.AllowedMentions:
    users = [discord.Object(int(person)) for person in people]
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def edit(reply: Reply, *, extras: bool = True) -> dict[str, Any]:
    """Return the arguments that replace a message with a reply, picture and buttons included."""
    parts = message(reply, extras=extras and not reply.keeps_files)
    if reply.keeps_files:
        return {"view": None, **parts}
    return {"view": None, "attachments": parts.pop("files", []), **parts}


def is_answered(interaction: Interaction) -> bool:
    """Return whether Discord has had the first answer."""
    return interaction.response.is_done() or state_of(interaction).receipt_lost


def _is_late(interaction: Interaction) -> bool:
    return interaction.client.loop.time() - state_of(interaction).began > LATE


def _is_short_of_time(interaction: Interaction) -> bool:
    if is_answered(interaction):  # deferred, so there is no deadline to miss
        return False
    return _is_late(interaction) or len(interaction.client.unanswered) > CROWDED


def _dropped(error: Exception) -> bool:
    """Return whether Discord gave no answer, so that the request may or may not have arrived."""
    return not isinstance(error, discord.HTTPException)


@contextmanager
def _if_it_had_arrived(interaction: Interaction) -> Iterator[None]:
    """Discord takes one first answer only, so it refuses a repeat of one that did arrive."""
    try:
        yield
    except discord.HTTPException as error:
        if error.code != ALREADY_ANSWERED:
            raise
        state_of(interaction).receipt_lost = True


async def _retry(interaction: Interaction, request: Awaitable[int | None]) -> int | None:
    """Make a request a second time, and return the message's id."""
    with _if_it_had_arrived(interaction):
        return await request
    with suppress(*UNDELIVERED):
        return (await interaction.original_response()).id
    return None


async def send(interaction: Interaction, reply: Reply, *, in_place: bool = False) -> int | None:
    """Answer an interaction, and return the message's id.

    With `in_place`, the reply replaces the message whose button was pressed.
    """
    state = state_of(interaction)
    reply = await as_sent(reply, members(interaction))
    if reply.picture and _is_short_of_time(interaction):
        reply = replace(reply, picture=None)
    interaction.client.unanswered.discard(interaction.id)
    if state.deferral is Deferral.PRIVATE and reply.public:
        return await _send_beside_private_defer(interaction, reply, in_place=in_place)
    if state.deferral is Deferral.PUBLIC and not reply.public:
        # The first message after a public defer is public whatever its flag, so spend that one.
        await send(interaction, Reply([_NOT_DONE], public=True))
        editing = in_place
    else:
        editing = in_place or state.deferral is _deferral(public=reply.public)
    id = await _send_or_send_text(interaction, reply, editing=editing)
    state.deferral = None
    return id


async def _send_beside_private_defer(
    interaction: Interaction, reply: Reply, *, in_place: bool
) -> int | None:
    """A private "thinking" cannot turn public, so the reply goes through the channel."""
    await send(interaction, Reply([_DONE]))
    if in_place and interaction.message:
        return (await interaction.message.edit(**edit(reply))).id
    try:
        return await post(members(interaction), str(interaction.channel_id), reply)
    except discord.Forbidden:
        return await _send_or_send_text(interaction, reply, editing=False)  # which needs no leave


def _deferral(*, public: bool) -> Deferral:
    return Deferral.PUBLIC if public else Deferral.PRIVATE


async def _send_or_send_text(
    interaction: Interaction, reply: Reply, *, editing: bool
) -> int | None:
    """Send a reply. If an upload or the connection fails it, send its text again alone."""
    prepare = edit if editing else message
    request = partial(_request, interaction, editing=editing, public=reply.public)
    parts = prepare(reply)
    try:
        return await request(parts)
    except InDoubtError:
        raise
    except UNDELIVERED as error:
        has_extras = len(parts.get("attachments" if editing else "files", ())) > len(reply.files)
        worth_it = has_extras or _dropped(error)
        if getattr(error, "code", 0) in (ALREADY_ANSWERED, EXPIRED) or not worth_it:
            raise
        log.warning("A reply failed, so its text is sent again: %s", cause(error))
    return await _retry(interaction, request(prepare(reply, extras=False)))


async def _request(
    interaction: Interaction, parts: dict[str, Any], *, editing: bool, public: bool
) -> int | None:
    """Make whichever of Discord's four requests fits, and return the message's id."""
    response = interaction.response
    if editing and is_answered(interaction):
        return (await interaction.edit_original_response(**parts)).id
    if editing:
        await response.edit_message(**parts)
        return interaction.message.id if interaction.message else None
    if not is_answered(interaction):
        return (await response.send_message(**parts, ephemeral=not public)).message_id
    with _unrepeatable():
        sent: discord.WebhookMessage = await interaction.followup.send(
            **parts, ephemeral=not public, wait=True
        )
    return sent.id


async def confirm(interaction: Interaction, reply: Reply) -> int | None:
    """Report what is already done. It never raises, or people would be told that it failed."""
    for _ in range(2):
        try:
            return await send(interaction, reply)
        except UNDELIVERED as error:
            log.warning("Discord did not take a confirmation: %s", cause(error))
            if getattr(error, "code", 0) == ALREADY_ANSWERED or isinstance(error, InDoubtError):
                return None
    if reply.public:
        with suppress(*UNDELIVERED):
            return await post(
                members(interaction), str(interaction.channel_id), reply, extras=False
            )
    return None


async def tell(interaction: Interaction, lines: Sequence[str], *offered: Button) -> None:
    """Answer in private."""
    await send(interaction, Reply(lines, offered))


async def _first_answer(interaction: Interaction, answer: Callable[[], Awaitable[object]]) -> None:
    """Give a first answer that is no message, and again if its connection drops."""
    interaction.client.unanswered.discard(interaction.id)
    try:
        await answer()
    except UNDELIVERED as error:
        if not _dropped(error):
            raise
        with _if_it_had_arrived(interaction):
            await answer()


async def open_form(interaction: Interaction, form: discord.ui.Modal) -> None:
    await _first_answer(interaction, partial(interaction.response.send_modal, form))


async def defer(interaction: Interaction, *, public: bool = False) -> None:
    """Show "thinking" during slow work. This fixes who sees the reply, which cannot then ping."""
    if not is_answered(interaction):
        thinking = partial(interaction.response.defer, ephemeral=not public, thinking=True)
        await _first_answer(interaction, thinking)
        state_of(interaction).deferral = _deferral(public=public)


async def defer_if_late(interaction: Interaction) -> None:
    """Defer in private if work that is usually quick has taken long."""
    if _is_late(interaction):
        await defer(interaction)
