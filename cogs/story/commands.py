"""/story, /log and /undo."""

import logging
from contextlib import AsyncExitStack, suppress

from discord.ext import commands

from bot.chat import questions, suggest
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option
from bot.parse.name_index import index
from bot.render import log, markup, offers, verbs
from bot.render.message import Message
from bot.render.recaps import Recap
from bot.rules import limits
from bot.rules.moves import running
from bot.rules.views import View
from bot.store import history, stories
from bot.store.files import DamageError
from bot.store.origin import MovedOnError
from bot.store.threads import in_thread
from cogs.story import text
from cogs.story.chronicle import making

logger = logging.getLogger(__name__)


QUICK = 300  # actions that can be read well within Discord's 3 seconds

PAGE = 8


async def _recap(ctx: Context, *, public: bool) -> list[str]:
    """Return the running story's recap, as anyone here may see it. A long one is queued."""
    view, recap = await ctx.view(public=True), Recap()
    async with AsyncExitStack() as queued:
        if view.counter - view.running_story().id > QUICK:
            await queued.enter_async_context(ctx.queued(ctx.bot.jobs, public=public))
            await queued.enter_async_context(ctx.bot.jobs.lock)
        await stories.read_running(ctx.store, view, recap.add)
        return await in_thread(recap.lines, view, ctx.origin.time)


class Story(Cog, commands.GroupCog, group_name="story", description="Begin and end stories"):
    @slash(
        "start",
        "Begin a story. At a new table you become the narrator",
        title=Option("What it is called", length=limits.TITLE),
        separate="Give this thread a table of its own",
    )
    async def start(self, ctx: Context, title: str = "", separate: bool = False) -> None:
        await self._start(ctx, title, separate=separate)

    @handles(verbs.StartStory)
    async def press_start(self, ctx: Context, _: verbs.StartStory) -> None:
        await self._start(ctx, "", separate=False)

    async def _start(self, ctx: Context, title: str, *, separate: bool) -> None:
        committed = await ctx.store.begin(
            ctx.origin, lambda turn: running.start_story(turn, title), separate=separate
        )
        view = committed.view(public=True)
        offered = [offers.to_join(view), offers.my_turn(view)]
        if view.short_of_grit:
            offered.append(
                verbs.RestoreGrit(committed.id).button("Restore everyone's Grit", view.id)
            )
        await ctx.publish(committed, offered=offered, checking=[ctx.scene])

    @slash("end", "Narrator: end the story, with a recap")
    async def end(self, ctx: Context) -> None:
        view = await ctx.narrator_view()
        if questions.confirmed(ctx, view) == view.counter:
            # The recap is read first, so that nothing can fail between the commit and its reply.
            recap = await self._last_recap(ctx)
            with suppress(MovedOnError):
                committed = await ctx.commit(running.end_story, counter=view.counter)
                await ctx.publish(committed, recap, [text.to_chronicle(view)])
                return
            view = await ctx.narrator_view()
        raise questions.confirmation(ctx, view, text.before_the_end(view), "End the story")

    @slash(
        "chronicle",
        "Get the story as a book to keep, in private",
        story=Option("An earlier story's title (default: the latest)", length=limits.TITLE),
    )
    async def chronicle(self, ctx: Context, story: str = "") -> None:
        await making.send(ctx, verbs.Chronicle.of(0), story)

    @handles(verbs.Chronicle)
    async def press_chronicle(self, ctx: Context, verb: verbs.Chronicle) -> None:
        await making.send(ctx, verb)

    async def _last_recap(self, ctx: Context) -> list[str]:
        try:
            return await _recap(ctx, public=True)
        except DamageError as error:
            logger.error("The table of channel %s has no recap: %s", ctx.scene, error)
            return ["-# There is no recap, since part of the log is damaged."]


class History(Cog):
    @slash(
        "log",
        "Page through what has happened, newest first",
        who=Option("Only this protagonist", suggest.protagonists),
    )
    async def log(self, ctx: Context, who: str | None = None) -> None:
        view = await ctx.view()
        id = index(view).protagonists(seated=False).one(who).id if who else 0
        await ctx.reply(await self._page(ctx, view, verbs.LogPage(id, 0)))

    @handles(verbs.LogPage)
    async def press_page(self, ctx: Context, verb: verbs.LogPage) -> None:
        view = await ctx.view()
        await ctx.reply(await self._page(ctx, view, verb), in_place=True)

    @handles(verbs.OpenLog)
    async def press_open(self, ctx: Context, _: verbs.OpenLog) -> None:
        view = await ctx.view()
        await ctx.reply(await self._page(ctx, view, verbs.LogPage(0, 0)))

    @handles(verbs.ShareLog)
    async def share_log(self, ctx: Context, verb: verbs.ShareLog) -> None:
        view = await ctx.view(public=True)
        page = await history.search(ctx.store, view, PAGE, verb.before, verb.who)
        lines, _ = log.page(view, page.entries)
        await ctx.share(Message(lines))

    async def _page(self, ctx: Context, view: View, asked: verbs.LogPage) -> Message:
        page = await history.search(ctx.store, view, PAGE + 1, asked.before, asked.who)
        return text.log_page(view, page, asked, PAGE)

    @handles(verbs.Recap)
    async def press_recap(self, ctx: Context, verb: verbs.Recap) -> None:
        view, public = await ctx.view(), bool(verb.shared)
        title = markup.escape(view.running_story().title) or "The story"
        lines = [f"**{title}, so far**", *await _recap(ctx, public=public)]
        if public:
            await ctx.share(Message(lines))
        else:
            await ctx.reply(Message(lines, [verbs.Recap(True).button("Share", view.id)]))

    @slash("undo", "Take back the last action: any for a narrator, your own for a player")
    async def undo(self, ctx: Context) -> None:
        await self._undo(ctx)

    @handles(verbs.Undo)
    async def press_undo(self, ctx: Context, verb: verbs.Undo) -> None:
        ctx.answers = ctx.answers or questions.as_of(ctx.table_id, verb.counter)
        await self._undo(ctx)

    async def _undo(self, ctx: Context) -> None:
        if (counter := questions.confirmed(ctx, await ctx.view())) is not None:
            with suppress(MovedOnError):
                await ctx.publish(await history.undo(ctx.store, ctx.origin, counter))
                return
        view, seen = await history.next_undo(ctx.store, ctx.origin)
        lines = ["Take this back?", *(log.entry(view, seen) if seen else [])]
        raise questions.confirmation(ctx, view, lines, "Undo it")
