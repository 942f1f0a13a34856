"""/my, which is personal across tables, and the narrator's buttons that end a wait."""

from contextlib import suppress
from typing import Literal

from discord.ext import commands

from bot.chat import publishing, sending
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.members import Members
from bot.render import markup, verbs
from bot.render.message import Button, Message, Style
from bot.rules.moves import waits
from bot.rules.moves.waits import Orders
from bot.store import erase_person, overviews, schedule, standing_orders
from bot.store.erase_person import ErasureResult
from bot.store.threads import in_thread
from cogs.waiting import my_turns, text


def _how_it_went(forgotten: ErasureResult) -> Message:
    if forgotten.failure:
        line = (
            f"⚠ I was cut short: my database could not be used ({forgotten.failure}). Some of your "
            "data may be erased, and some is not. Ask me again to finish, and tell the bot's host "
            "if it goes on."
        )
        return Message([line], [_erase_button()])
    erased = f"Your data is erased from {markup.count(forgotten.tables, 'table')}."
    nothing_found = not forgotten.tables and not forgotten.unreadable
    lines = ["No table has any data of yours." if nothing_found else erased]
    if forgotten.unreadable:
        lines.append(
            f"⚠ I had to skip {markup.count(forgotten.unreadable, 'damaged table')}. "
            "Ask the bot's host to fix or delete what the log names, and then ask me again."
        )
    return Message(lines)


def _erase_button() -> Button:
    return verbs.Forget().button("Erase my data", 0, Style.DANGER)


class My(
    Cog, commands.GroupCog, group_name="my", description="Your turns, orders, absence and data"
):
    async def _digests(self, ctx: Context) -> list[my_turns.Digest]:
        """A large table is slow to word, so that is done on another thread."""
        digests = []
        async for turns in overviews.my_turns(ctx.store, ctx.origin):
            digest = await in_thread(my_turns.digest, turns)
            digests.append(digest)
            await ctx.defer_if_late()
        return digests

    async def _turns(self, ctx: Context, *lead: str) -> Message:
        digests = await self._digests(ctx)
        return await in_thread(my_turns.present, digests, ctx.scene, *lead)

    @slash("turns", "See what waits for you on this server, and what you missed")
    async def turns(self, ctx: Context) -> None:
        await ctx.reply(await self._turns(ctx))

    @handles(verbs.Dismiss)
    async def press_dismiss(self, ctx: Context, verb: verbs.Dismiss) -> None:
        await ctx.store.run(overviews.dismiss, ctx.origin, verb.call)
        await ctx.reply(await self._turns(ctx), in_place=True)

    @slash(
        "away", "Leave rounds, and skip party calls and reminders. Use it again when you are back"
    )
    async def away(self, ctx: Context) -> None:
        await self._set_away(ctx, None)

    @handles(verbs.ComeBack)
    async def press_back(self, ctx: Context, _: verbs.ComeBack) -> None:
        await self._set_away(ctx, False)

    async def _set_away(self, ctx: Context, away: bool | None) -> None:
        """With None, it switches between away and back."""
        away = await ctx.store.run(schedule.set_away, ctx.origin, away)
        # Each table is told at once, so that none is kept in memory. That can outlast 3 seconds.
        async for committed in schedule.change_rounds(ctx.store, ctx.origin, away=away):
            with suppress(*sending.UNDELIVERED):  # the others must be told, whatever becomes of it
                await ctx.defer()
            await publishing.tell(Members(self.bot), committed)
        if not away:
            await ctx.reply(await self._turns(ctx, "Welcome back."))
            return
        # A call that already waits for them would hold the others up, so it is shown.
        lead = "You are away: rounds, party calls and reminders skip you until you act."
        digests = await self._digests(ctx)
        waiting = await in_thread(my_turns.only_what_waits, digests, lead)
        back = verbs.ComeBack().button("I am back")
        await ctx.reply(Message(waiting.lines, [back, *waiting.buttons]))

    @slash(
        "orders",
        "Say what to do for you when you are late. With no option, see it",
        late="wait: remind me. defend: draw my defences and calls, and pass. repeat: also act",
    )
    async def orders(
        self, ctx: Context, late: Literal["wait", "defend", "repeat"] | None = None
    ) -> None:
        given = await ctx.store.run(
            standing_orders.give, ctx.origin, Orders(late) if late else None
        )
        view = await ctx.find_view()
        await ctx.reply(Message(text.standing_orders(given, view.settings if view else None)))

    @handles(verbs.Skip)
    async def press_skip(self, ctx: Context, verb: verbs.Skip) -> None:
        await ctx.narrate(lambda turn: waits.skip(turn, verb.who, verb.newest))

    @handles(verbs.MarkAway)
    async def press_mark_away(self, ctx: Context, verb: verbs.MarkAway) -> None:
        committed = await ctx.store.change_player(
            ctx.origin, lambda turn: waits.mark_away(turn, verb.who, verb.newest)
        )
        await ctx.publish(committed)

    @slash("forget", "Erase your data from every table")
    async def forget(self, ctx: Context) -> None:
        question = (
            "Erase you from **every table on every server** that I keep? Your protagonists leave, "
            "and their sheets, your notes, your words in the journal and your id go for good. The "
            "others play on, but cannot undo past this. Messages already posted stay."
        )
        # A question would be stored, and this must work on a full disk.
        await ctx.reply(Message([question], [_erase_button()]))

    @handles(verbs.Forget)
    async def press_forget(self, ctx: Context, _: verbs.Forget) -> None:
        jobs = ctx.bot.jobs
        if await erase_person.has_data_on(ctx.store, ctx.person):
            async with ctx.queued(jobs), jobs.lock:
                forgotten = await erase_person.erase(ctx.store, ctx.origin, markup.escape)
        else:
            forgotten = await erase_person.erase(ctx.store, ctx.origin, markup.escape)
        try:
            await ctx.reply(_how_it_went(forgotten))
        finally:  # the others' boards and turns do not depend on that reply
            for committed in forgotten.departures:
                await publishing.tell(Members(self.bot), committed, in_private=True)
