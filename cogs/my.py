"""/my: what is personal, across tables."""

import asyncio
from contextlib import suppress
from typing import Literal

from discord import ButtonStyle
from discord.ext import commands

from bot.client import Bot
from bot.rules.moves.waits import Orders
from bot.service.erase_person import ErasureResult
from bot.text import markup, orders
from cogs.ui import queued, reply
from cogs.ui.announce import announce_unasked
from cogs.ui.buttons import Button, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.present import my_turns


def _how_it_went(forgotten: ErasureResult) -> reply.Reply:
    if forgotten.failure:
        line = (
            f"⚠ I was cut short: my database could not be used ({forgotten.failure}). Some of your "
            "data may be erased, and some is not. Ask me again to finish, and tell the bot's host "
            "if it goes on."
        )
        return reply.Reply([line], [_erase_button()])
    erased = f"Your data is erased from {markup.count(forgotten.tables, 'table')}."
    nothing_found = not forgotten.tables and not forgotten.unreadable
    lines = ["No table has any data of yours." if nothing_found else erased]
    if forgotten.unreadable:
        lines.append(
            f"⚠ I had to skip {markup.count(forgotten.unreadable, 'damaged table')}. "
            "Ask the bot's host to fix or delete what the log names, and then ask me again."
        )
    return reply.Reply(lines)


def _erase_button() -> Button:
    return verbs.Forget().button("Erase my data", 0, ButtonStyle.danger)


class My(
    Cog, commands.GroupCog, group_name="my", description="Your turns, orders, absence and data"
):
    async def _digests(self, interaction: Interaction) -> list[my_turns.Digest]:
        """A large table is slow to word, so that is done on another thread."""
        here, digests = origin(interaction), []
        async for turns in self.service.my_turns.find(here):
            digest = await asyncio.to_thread(my_turns.digest, turns, here.person, here.channel)
            digests.append(digest)
            await reply.defer_if_late(interaction)
        return digests

    async def _turns(self, interaction: Interaction, *lead: str) -> reply.Reply:
        digests, here = await self._digests(interaction), origin(interaction).channel
        return await asyncio.to_thread(my_turns.present, digests, here, *lead)

    @slash("turns", "See what waits for you on this server, and what you missed")
    async def turns(self, interaction: Interaction) -> None:
        await reply.send(interaction, await self._turns(interaction))

    @handles(verbs.Dismiss)
    async def press_dismiss(self, interaction: Interaction, verb: verbs.Dismiss) -> None:
        await self.service.my_turns.dismiss(origin(interaction), verb.call)
        await reply.send(interaction, await self._turns(interaction), in_place=True)

    @slash(
        "away", "Leave rounds, and skip party calls and reminders. Use it again when you are back"
    )
    async def away(self, interaction: Interaction) -> None:
        await self._set_away(interaction, None)

    @handles(verbs.ComeBack)
    async def press_back(self, interaction: Interaction, _: verbs.ComeBack) -> None:
        await self._set_away(interaction, False)

    async def _set_away(self, interaction: Interaction, away: bool | None) -> None:
        """With None, it switches between away and back."""
        here, reminders = origin(interaction), self.service.reminders
        away = await reminders.set_away(here, away)
        # Each table is told at once, so that none is kept in memory. That can outlast 3 seconds.
        async for done in reminders.change_rounds(here, away=away):
            with suppress(*reply.UNDELIVERED):  # the others must be told, whatever becomes of it
                await reply.defer(interaction)
            await announce_unasked(self.bot, done)
        if not away:
            await reply.send(interaction, await self._turns(interaction, "Welcome back."))
            return
        # A call that already waits for them would hold the others up, so it is shown.
        lead = "You are away: rounds, party calls and reminders skip you until you act."
        digests = await self._digests(interaction)
        waiting = await asyncio.to_thread(my_turns.only_what_waits, digests, lead)
        back = verbs.ComeBack().button("I am back")
        await reply.tell(interaction, waiting.lines, back, *waiting.buttons)

    @slash(
        "orders",
        "Say what to do for you when you are late. With no option, see it",
        late="wait: remind me. defend: draw my defences and calls, and pass. repeat: also act",
    )
    async def orders(
        self, interaction: Interaction, late: Literal["wait", "defend", "repeat"] | None = None
    ) -> None:
        here = origin(interaction)
        given = await self.service.orders.give(here, Orders(late) if late else None)
        kept = await self.service.play.find(here)
        await reply.tell(interaction, orders.word(given, kept.view().settings if kept else None))

    @slash("forget", "Erase your data from every table")
    async def forget(self, interaction: Interaction) -> None:
        question = (
            "Erase you from **every table on every server** that I keep? Your protagonists leave, "
            "and their sheets, your notes and your id go from the log for good. The others play "
            "on, but cannot undo past this. Messages already posted stay."
        )
        await reply.tell(interaction, [question], _erase_button())

    @handles(verbs.Forget)
    async def press_forget(self, interaction: Interaction, _: verbs.Forget) -> None:
        here, records, jobs = origin(interaction), self.service.records, self.service.jobs
        if await records.has_data_on(here.person):
            async with queued.job(interaction, jobs), jobs.lock:
                forgotten = await records.erase(here)
        else:
            forgotten = await records.erase(here)
        try:
            await reply.send(interaction, _how_it_went(forgotten))
        finally:  # the others' boards and turns do not depend on that reply
            for done in forgotten.departures:
                await announce_unasked(self.bot, done, only_reports=True)


async def setup(bot: Bot) -> None:
    await bot.add_cog(My(bot))
