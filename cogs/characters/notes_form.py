"""The form for a sheet's Notes and its portrait."""

from dataclasses import replace

import discord

from bot.chat import forms, questions
from bot.chat.context import Context
from bot.chat.request import download
from bot.parse.own_tests import Menu
from bot.render import verbs
from bot.rules.names import check_page
from bot.rules.sheets import Antagonist
from bot.store import notes, portraits
from bot.store.bounds import MIB
from bot.store.notes import Notes
from bot.store.threads import in_thread
from cogs.characters import text

_TEXT, _PORTRAIT, _OLD_PORTRAIT = range(3)
_REMOVE = "remove"


async def show(ctx: Context, id: int) -> None:
    """Open the form, or for one who may not edit a protagonist, show the Notes."""
    view = await ctx.view()
    kept = await ctx.store.read(notes.of, view, id)
    if not view.narrating and not view.may_act_for(ctx.person, id):
        await ctx.reply(text.notes_to_read(view.protagonist(id), kept))
        return
    character = view.editable(ctx.person, id)
    hint = "Concept, equipment, experience: anything. The whole table can read it."
    if is_foe := isinstance(character, Antagonist):
        hint = "Only narrators can read this."
    fields = [forms.long_field(_TEXT, "Notes", hint, kept.text)]
    if not is_foe:
        hint = f"A picture of up to {portraits.MOST_BYTES // MIB} MiB. It is cropped to a square."
        fields.append(forms.upload_field(_PORTRAIT, "Portrait", hint))
    if kept.portrait:
        choice = Menu({"keep": "Keep it, unless I upload another", _REMOVE: "Remove it"}, "keep")
        fields.append(forms.menu(_OLD_PORTRAIT, "Present portrait", choice, required=False))
    save = ctx.reopened or verbs.SaveNotes(id, forms.mark(kept.text))
    await ctx.show_form(character.name, save.press(view.id), *fields)


async def save(ctx: Context, verb: verbs.SaveNotes) -> None:
    typed, view = check_page(ctx.form_fields[_TEXT], "Notes"), await ctx.view()
    character = view.editable(ctx.person, verb.character)
    portrait = b"" if ctx.form_fields[_OLD_PORTRAIT] == _REMOVE else None
    if upload := ctx.upload(_PORTRAIT):
        portrait = await _portrait_from(ctx, upload)

    def changed(old: Notes) -> Notes:
        new = old if portrait is None else replace(old, portrait=portrait)
        if forms.mark(typed) == verb.mark:
            return new
        if (mark := forms.mark(old.text)) != verb.mark and old.text != typed:
            raise questions.changed_meanwhile(ctx, "The Notes", old.text, replace(verb, mark=mark))
        return replace(new, text=typed)

    saved = await notes.change(ctx.store, ctx.origin, verb.character, changed)
    sheet = text.whole_sheet(view, character, saved)
    await ctx.confirm(replace(sheet, ending=["-# Saved. Nothing was posted."]))


async def _portrait_from(ctx: Context, upload: discord.Attachment) -> bytes:
    portraits.check_size(upload.size)
    async with ctx.queued(ctx.bot.portraits):
        data = await download(upload, "Discord no longer has that file. Upload it again.")
        async with ctx.bot.portraits.lock:  # one large picture in memory at a time
            return await in_thread(portraits.make, data)
