"""Writing an entry of the journal: a new one, one kept from a message, or an edit."""

from dataclasses import replace
from typing import Any

import discord

from bot.chat import forms, questions
from bot.chat.boundary import require_running
from bot.chat.context import Context
from bot.parse.own_tests import Menu
from bot.render import markup, verbs
from bot.render.journal import without_mentions
from bot.render.message import Message
from bot.rules import limits
from bot.rules.errors import require
from bot.rules.journal import JournalEntry, require_may_add, worded
from bot.rules.names import tidy
from bot.rules.record import link_to
from bot.store import drafts, journal
from bot.store.drafts import Draft
from cogs.story.journal import text

_TITLE, _TEXT, _READERS = range(3)
_SECRET = "secret"
_READER_CHOICES = {"open": "The players", _SECRET: "Narrators only, until I reveal it"}


def _fields(entry: JournalEntry) -> list[discord.ui.Item[Any]]:
    hint = "A clue, a person or a place."
    return [
        forms.field(_TITLE, "Title", hint, default=entry.title or None, max_length=limits.TITLE),
        forms.long_field(_TEXT, "Text", None, entry.text),
    ]


async def show_new(ctx: Context, entry: JournalEntry, message: int = 0) -> None:
    """Open the form for a new entry. With the draft of a `message`, it asks only for a title."""
    view = await ctx.view()
    require_may_add(view, ctx.person, secret=entry.secret)
    fields = _fields(entry)[:1] if message else _fields(entry)
    if view.narrating and not message:
        readers = Menu(_READER_CHOICES, _SECRET if entry.secret else "open")
        fields.append(forms.menu(_READERS, "Who reads it", readers))
    await ctx.show_form("Add to journal", verbs.AddEntry(message).press(view.id), *fields)


async def show_for_message(ctx: Context, message: discord.Message) -> None:
    """A form does not come back with its message, so that waits as a draft."""
    require_running(ctx)
    require(
        not message.flags.ephemeral,
        "That reply is only yours to see, so I did not keep it. `/journal add` writes an entry.",
    )
    view = await ctx.view()
    require_may_add(view, ctx.person, secret=False)
    said = message.content or "\n".join(each.content for each in message.message_snapshots)
    is_ours = message.author == ctx.bot.user
    kept = {
        "text": markup.plain(without_mentions(view, said)) if is_ours else said,
        "link": link_to(ctx.origin.guild, ctx.here, message.id),
        # As a mention, by which erasing that person finds the draft.
        "writer": "" if message.author.bot else message.author.mention,
        "persona": tidy(message.author.name) if message.webhook_id and not is_ours else "",
    }
    draft = Draft("Add to journal", kept, ctx.origin.interaction)
    id = await ctx.store.run(drafts.keep, ctx.origin, ctx.interaction.id, draft)
    await show_new(ctx, JournalEntry(""), id)


async def save_new(ctx: Context, verb: verbs.AddEntry) -> None:
    typed = ctx.form_fields
    entry = JournalEntry("", typed[_TEXT], secret=typed[_READERS] == _SECRET)
    if verb.message:
        draft = await ctx.store.run(drafts.recall, ctx.person, verb.message)
        kept: dict[str, Any] = dict(draft.options)
        entry = JournalEntry("", **kept | {"writer": kept["writer"].strip("<@>")})
    await add(ctx, worded(entry, typed[_TITLE], entry.text))
    if verb.message:
        await ctx.store.run(drafts.remove, verb.message)


async def add(ctx: Context, entry: JournalEntry) -> None:
    id = await ctx.store.run(journal.add, ctx.origin, entry)
    await ctx.confirm(await entry_shown(ctx, id, "-# Added to the journal. Nothing was posted."))


def _mark(entry: JournalEntry) -> int:
    """Revealing changes it too, so that nothing typed for a secret is published unawares."""
    return forms.mark(entry.title, entry.text, str(entry.secret))


async def show_edit(ctx: Context, id: int) -> None:
    view, entry = await ctx.store.read(journal.to_change, ctx.origin, id)
    save = ctx.reopened or verbs.SaveEntry(id, _mark(entry))
    await ctx.show_form("Edit the entry", save.press(view.id), *_fields(entry))


async def save_edit(ctx: Context, verb: verbs.SaveEntry) -> None:
    def edited(old: JournalEntry) -> JournalEntry:
        new = worded(old, ctx.form_fields[_TITLE], ctx.form_fields[_TEXT])
        if (mark := _mark(old)) != verb.mark and new != old:
            now = f"{old.title}\n{old.text}"
            what = "This secret entry" if old.secret else "This entry, which players can read,"
            raise questions.changed_meanwhile(ctx, what, now, replace(verb, mark=mark))
        return new

    await ctx.store.run(journal.edit, ctx.origin, verb.entry, edited)
    shown = await entry_shown(ctx, verb.entry, "-# Saved.")
    await ctx.confirm(shown, in_place=ctx.interaction.message is not None)


async def entry_shown(ctx: Context, id: int, *lead: str) -> Message:
    view = await ctx.view()
    return text.with_buttons(view, id, await ctx.store.read(journal.get, view, id), *lead)
