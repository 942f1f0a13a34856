"""/journal, and Add to journal in a message's Apps menu. Only Share and Reveal post anything."""

from dataclasses import replace
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.boundary import guard
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option
from bot.chat.responder import Interaction
from bot.render import verbs
from bot.render.journal import whole
from bot.rules import limits
from bot.rules.errors import Choice, RuleError
from bot.rules.journal import JournalEntry, worded
from bot.store import drafts, journal
from bot.store.drafts import Draft
from bot.store.threads import in_thread
from cogs.story.journal import forms, text

_SURE = "sure"  # an answer


class Journal(Cog, commands.GroupCog, group_name="journal", description="Clues, people and places"):
    async def cog_load(self) -> None:
        menu = app_commands.ContextMenu(name="Add to journal", callback=self._keep_message)
        self.bot.tree.add_command(menu, override=True)

    async def _keep_message(self, interaction: Interaction, message: discord.Message) -> None:
        ctx = Context(interaction)
        await guard(ctx, partial(forms.show_for_message, ctx, message))

    @slash(
        "add",
        "Write an entry. With no title, in a form",
        title=Option("A clue, a person or a place", length=limits.TITLE),
        text=Option("What is known of it", length=limits.PAGE),
        secret="Narrator: keep it from the players until you reveal it",
    )
    async def add(
        self, ctx: Context, title: str = "", text: str = "", secret: bool = False
    ) -> None:
        entry = JournalEntry("", text, secret=secret)
        if title:
            await forms.add(ctx, worded(entry, title, text))
        else:
            await forms.show_new(ctx, entry)

    @handles(verbs.NewEntry)
    async def press_new(self, ctx: Context, verb: verbs.NewEntry) -> None:
        await forms.show_new(ctx, JournalEntry(""), verb.message)

    @handles(verbs.AddEntry)
    async def submit_new(self, ctx: Context, verb: verbs.AddEntry) -> None:
        await forms.save_new(ctx, verb)

    @handles(verbs.EditEntry)
    async def press_edit(self, ctx: Context, verb: verbs.EditEntry) -> None:
        await forms.show_edit(ctx, verb.entry)

    @handles(verbs.SaveEntry)
    async def submit_edit(self, ctx: Context, verb: verbs.SaveEntry) -> None:
        await forms.save_edit(ctx, verb)

    @slash("show", "Read the journal, or search it", search="Words in a title or a text")
    async def show(self, ctx: Context, search: str = "") -> None:
        await self._list(ctx, search)

    @handles(verbs.OpenJournal)
    async def press_open(self, ctx: Context, _: verbs.OpenJournal) -> None:
        await self._list(ctx)

    @handles(verbs.JournalPage)
    async def press_page(self, ctx: Context, verb: verbs.JournalPage) -> None:
        search = ""
        if verb.search:
            draft = await ctx.store.run(drafts.recall, ctx.person, verb.search)
            search = str(draft.options["search"])
        await self._list(ctx, search, verb)

    async def _list(
        self, ctx: Context, search: str = "", turned: verbs.JournalPage | None = None
    ) -> None:
        view, page = await ctx.view(), turned or verbs.JournalPage(0, 0)
        found = await in_thread(text.matching, await ctx.store.read(journal.since, view), search)
        if search and len(found) == 1 and not turned:
            await ctx.reply(text.with_buttons(view, *found.popitem()))
            return
        if search and len(found) > text.PAGE and not turned:  # a button has no room for words
            draft = Draft("journal show", {"search": search}, ctx.origin.interaction)
            id = await ctx.store.run(drafts.keep, ctx.origin, ctx.interaction.id, draft)
            page = replace(page, search=id)
        await ctx.reply(text.page(view, found, search, page), in_place=turned is not None)

    @handles(verbs.OpenEntry)
    async def press_entry(self, ctx: Context, verb: verbs.OpenEntry) -> None:
        await ctx.reply(await forms.entry_shown(ctx, verb.entry), in_place=True)

    @handles(verbs.MarkSoFar)
    async def press_so_far(self, ctx: Context, verb: verbs.MarkSoFar) -> None:
        await ctx.store.run(journal.mark_so_far, ctx.origin, verb.entry, on=bool(verb.on))
        lead = ["-# Whoever joins will be shown this."] if verb.on else []
        await ctx.confirm(await forms.entry_shown(ctx, verb.entry, *lead), in_place=True)

    @handles(verbs.RemoveEntry)
    async def press_remove(self, ctx: Context, verb: verbs.RemoveEntry) -> None:
        view, entry = await ctx.store.read(journal.to_change, ctx.origin, verb.entry)
        if _SURE not in ctx.answers:
            raise RuleError("Remove “{}”? `/undo` cannot bring it back.", entry.title).offering(
                Choice("Remove it", answers={_SURE: 1}, dangerous=True)
            )
        await ctx.store.run(journal.remove, ctx.origin, verb.entry)
        await ctx.confirm(text.removed(view, entry), in_place=True)

    @handles(verbs.RevealEntry)
    async def press_reveal(self, ctx: Context, verb: verbs.RevealEntry) -> None:
        await ctx.store.run(journal.reveal, ctx.origin, verb.entry)
        await ctx.confirm(await forms.entry_shown(ctx, verb.entry), in_place=True)
        await self._share(ctx, verb.entry, "-# The narrator reveals an entry of the journal.")

    @handles(verbs.ShareEntry)
    async def press_share(self, ctx: Context, verb: verbs.ShareEntry) -> None:
        await self._share(ctx, verb.entry, "-# From the journal")

    async def _share(self, ctx: Context, id: int, lead: str) -> None:
        view = await ctx.view(public=True)
        await ctx.share(whole(view, await ctx.store.read(journal.get, view, id), lead))
