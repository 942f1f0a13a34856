"""Reading people's posts from Discord. They are held only until the book is sent."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field

import discord

from bot.chat import sending
from bot.chat.bot import now
from bot.chat.context import Context
from bot.rules.record import link_to
from bot.store.bounds import MIB
from cogs.story.chronicle.passages import Post
from cogs.story.chronicle.scenes import Scenes

# One volume reads no more than this.
MOST_POSTS = 10_000
MOST_LETTERS = 5 * MIB
MOST_SECONDS = 12 * 60  # of the 15 minutes for which Discord takes the reply

_PAGE = 100
_SPOKEN = (discord.MessageType.default, discord.MessageType.reply)
_MENTION = re.compile(r"<(?:#|@&)(\d{1,20})>")


@dataclass
class Reading:
    """What was read. A moment is a Discord id, since those are in order of time."""

    posts: list[Post] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # of whom and what they mention, by id
    unread: list[str] = field(default_factory=list)  # the scenes that the bot may not read
    is_blanked: bool = False  # Message Content is off
    stop: int = 0  # posts before this moment may be missing
    is_full: bool = False  # it stopped at a volume's limit, and not for Discord


async def read(
    ctx: Context,
    scenes: Scenes,
    people: Collection[str],
    span: range,
    progress: Callable[[int], Awaitable[None]],
) -> Reading:
    """Read the scenes side by side, newest page first, so that a stop cuts all at one moment."""
    with_posts = {id: scene for id, scene in scenes.seen.items() if scene.has_posts}
    reading = Reading(unread=[id for id, scene in with_posts.items() if not scene.bot_reads])
    # By scene, the moment back to which it is read. Nothing in one is older than its own id.
    waiting = {
        id: span.stop for id in with_posts if id not in reading.unread and int(id) < span.stop
    }
    letters = 0
    while waiting:
        moment = waiting.pop(scene := max(waiting, key=waiting.__getitem__))
        is_full = len(reading.posts) >= MOST_POSTS or letters >= MOST_LETTERS
        reading.is_full = is_full and moment < span.stop
        if reading.is_full or ctx.bot.stopping or now() > ctx.origin.time + MOST_SECONDS:
            reading.stop = max(reading.stop, moment)
            break
        try:
            page = await _page(ctx, scene, moment)
        except sending.UNDELIVERED as error:
            if not sending.may_pass(error):
                reading.unread.append(scene)
                continue
            reading.stop = max(reading.stop, moment)
            if isinstance(error, TimeoutError):  # the other scenes would wait as long
                break
            continue
        for message in (each for each in page if each.id in span and _is_play(each, people)):
            if _is_blank(message):
                return Reading(unread=reading.unread, is_blanked=True)
            reading.posts.append(_post(ctx, scene, message))
            reading.names |= _names(ctx, message)
            letters += len(message.content)
        if len(page) == _PAGE and page[-1].id in span:
            waiting[scene] = page[-1].id
        await progress(len(reading.posts))
    return reading


async def _page(ctx: Context, scene: str, moment: int) -> list[discord.Message]:
    channel, before = ctx.bot.get_partial_messageable(int(scene)), discord.Object(moment)
    async with asyncio.timeout(sending.PATIENCE):
        return [each async for each in channel.history(limit=_PAGE, before=before)]


def _is_play(message: discord.Message, people: Collection[str]) -> bool:
    """A bot's reply to a command comes through a webhook too, as does a followed channel's news."""
    if message.type not in _SPOKEN or message.flags.is_crossposted or message.flags.ephemeral:
        return False
    if message.webhook_id:
        return not message.interaction_metadata and message.webhook_id != message.application_id
    return str(message.author.id) in people


def _is_blank(message: discord.Message) -> bool:
    """Nobody can send nothing, so Discord has withheld what this one says."""
    parts = (message.attachments, message.stickers, message.embeds, message.components)
    is_forwarded = (
        message.reference and message.reference.type is discord.MessageReferenceType.forward
    )
    return not (message.content or any(parts) or message.poll or is_forwarded)


def _post(ctx: Context, scene: str, message: discord.Message) -> Post:
    files = tuple(attachment.filename for attachment in message.attachments)
    return Post(
        message.id,
        scene,
        message.content,
        person="" if message.webhook_id else str(message.author.id),
        persona=message.author.name if message.webhook_id else "",
        files=files,
        link=link_to(ctx.origin.guild, scene, message.id) if files else "",
    )


def _names(ctx: Context, message: discord.Message) -> dict[str, str]:
    """Return the names of the people and roles that it mentions, and of channels in plain view."""
    names = {str(person.id): person.display_name for person in message.mentions}
    guild, asker = ctx.bot.get_guild(int(ctx.origin.guild)), ctx.interaction.user
    if guild and isinstance(asker, discord.Member):
        for id in _MENTION.findall(message.content):
            role, place = guild.get_role(int(id)), guild.get_channel(int(id))
            if role:
                names[id] = role.name
            elif place and place.permissions_for(asker).view_channel:
                names[id] = place.name
    return names
