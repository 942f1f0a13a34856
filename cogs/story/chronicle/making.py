"""The conversation of /story chronicle. It holds no lock or snapshot while it waits for Discord."""

import re
from collections.abc import Sequence

from discord.utils import snowflake_time

from bot.chat.bot import now
from bot.chat.context import Context
from bot.parse import matching
from bot.render import verbs
from bot.render.message import Message
from bot.rules.errors import RuleError, require
from bot.rules.names import fold
from bot.rules.views import View
from bot.store import stories
from bot.store.bounds import MIB
from bot.store.stories import ToldStory
from bot.store.threads import in_thread
from cogs.story.chronicle import posts, scenes, text
from cogs.story.chronicle.book import Book
from cogs.story.chronicle.passages import Passages, moment_at, moment_of

MOST_BYTES = 6 * MIB  # of one volume's chapters

_BETWEEN_REPORTS = 3  # seconds
_AHEAD = 86400  # seconds. No post is later than that, even if our clock is slow


async def send(ctx: Context, asked: verbs.Chronicle, title: str = "") -> None:
    view = await ctx.view(public=True)
    require(ctx.person in view.people, "The chronicle is for those at this table. `/join` first.")
    async with ctx.queued(ctx.bot.chronicles):
        told = await stories.told(ctx.store, view)
        story = _chosen(told, asked.story, title)
        await ctx.confirm(Message([text.LOOKING]))
        book = await _gather(ctx, view, story, asked)
        upload = ctx.interaction.filesize_limit
        async with ctx.bot.chronicles.lock:
            volume = await in_thread(book.bind, min(MOST_BYTES, upload // 2), ctx.origin.time)
        require(len(volume.html) <= upload, text.TOO_LARGE)
        files = [(_file_name(story, asked.until), volume.html)]
        lines, offered = text.handing_over(book, volume, now()), text.buttons(book, volume, told)
        await ctx.reply(Message(lines, offered, files=files), in_place=True)


def _chosen(told: Sequence[ToldStory], id: int, title: str) -> ToldStory:
    require(told, "No story has been told here yet. A narrator begins one with `/story start`.")
    if title:
        return matching.choose(title, {each.title: each for each in told if each.title}, "story")
    if story := next((each for each in reversed(told) if id in (0, each.id)), None):
        return story
    raise RuleError("That story was undone. `/story chronicle` gives the latest.")


async def _gather(ctx: Context, view: View, story: ToldStory, asked: verbs.Chronicle) -> Book:
    """The log is read last, so that whoever was erased during the wait is not in the book."""
    start, end = moment_of(story.start), asked.until or moment_at(ctx.origin.time + _AHEAD)
    span = range(start, min(end, moment_of(story.end) + 1) if story.end else end)
    logged, people = await stories.scenes_and_people(ctx.store, view, story)
    found = await scenes.find(ctx, view, logged, snowflake_time(start).replace(microsecond=0))
    reported = now()

    async def progress(count: int) -> None:
        nonlocal reported
        if now() >= reported + _BETWEEN_REPORTS:
            reported = now()
            await ctx.confirm(Message([text.read_so_far(count)]), in_place=True)

    reading = await posts.read(ctx, found, people, span, progress)
    await ctx.confirm(Message([text.binding(len(reading.posts))]), in_place=True)
    passages = Passages(found, end)
    async with ctx.bot.chronicles.lock:
        kept = await stories.read_from_scenes(ctx.store, view.id, story, found.seen, passages.add)
    return Book(story, asked.until, ctx.origin.guild, found, passages, reading, kept)


def _file_name(story: ToldStory, until: int) -> str:
    words = re.findall(r"[a-z0-9]+", fold(story.title))[:8] or ["chronicle"]
    return "-".join([*words, f"to-{snowflake_time(until):%Y-%m-%d}"] if until else words) + ".html"
