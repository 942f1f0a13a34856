"""The form that edits a sheet. What was typed in a refused one rides on the refusal, in embeds."""

from collections.abc import Sequence

import discord

from bot.chat import forms
from bot.chat.boundary import database_failed, require_running
from bot.chat.context import Context
from bot.render import markup, verbs
from bot.render.reply import Reply, Style
from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Move
from bot.rules.views import View
from bot.store import drafts
from bot.store.drafts import Draft, Fix
from bot.store.files import StoreError
from cogs.characters import text
from cogs.characters.sheet_reader import form, preview
from cogs.characters.sheet_reader.form import write

# Together they fit the 6,000 characters of embeds that carry a draft.
_LENGTHS = (100, 600, 3600, 1600, 20)
_HINTS = ("", "clubs 6", "Weaponry 2 clubs\nLore expert", "Its name, then its cost", "")
_OPEN, _CLOSE = "```\n", "\n```"
SHOWN = "shown"  # the answer that a preview's Save gives: a checksum of the reading


async def show_sheet(
    ctx: Context,
    view: View,
    character: Character,
    draft: Sequence[str] = (),
    marks: Sequence[int] = (),
) -> None:
    """Open the form on a character's sheet, or on a `draft` with the `marks` it was opened with."""
    texts = draft or write(view.settings, character.sheet)
    is_antagonist = isinstance(character, Antagonist)
    labels = form.labels(antagonist=is_antagonist)
    fields = [
        forms.field(
            place,
            labels[place],
            default=texts[place] or None,
            placeholder=_HINTS[place] or None,
            max_length=_LENGTHS[place],
            required=place == 0,
            style=discord.TextStyle.long if _HINTS[place] else discord.TextStyle.short,
        )
        for place in range(5)
    ]
    save = verbs.SaveSheet(character.id, is_antagonist, *(marks or form.marks(texts)))
    await ctx.show_form(character.name, save.press(view.id), *fields)


def draft_in(message: discord.Message | None) -> list[str]:
    """Return the five fields that a refusal's embeds carry."""
    places = {
        label: place
        for antagonist in (False, True)
        for place, label in enumerate(form.labels(antagonist=antagonist))
    }
    texts = [""] * 5
    for embed in message.embeds if message else ():
        texts[places[embed.title or ""]] = (
            (embed.description or "").removeprefix(_OPEN).removesuffix(_CLOSE)
        )
    return texts


async def save_sheet(ctx: Context, move: Move, id: int, hostile: int, marks: Sequence[int]) -> None:
    """Make the move that saves the form. If it is refused, hand back all that was typed."""
    try:
        await _save_or_preview(ctx, move, id)
        return
    except RuleError as error:
        problem = error.word(markup.escape)
        marks = error.marks if isinstance(error, form.ConflictError) else marks
    except StoreError as error:
        problem = database_failed(error)
    embeds = [
        (label, _OPEN + text + _CLOSE)
        for label, text in zip(form.labels(antagonist=bool(hostile)), ctx.form_fields, strict=True)
        if text.strip()
    ]
    again = verbs.ReopenSheetForm(id, *marks).button("Back to my form", ctx.table_id, Style.MAIN)
    await ctx.reply(Reply([problem, "What you typed is kept below."], [again], embeds=embeds))


async def _save_or_preview(ctx: Context, move: Move, id: int) -> None:
    require_running(ctx)
    try:
        committed = await ctx.commit(move)
    except form.UnconfirmedError as error:
        await _preview(ctx, error.reading)
        return
    view = committed.view()
    edited, renamed = view.antagonist(id), text.who_is_who(view, [id]) or Reply([])
    more = [*(text.edited_unseen(edited) if edited else ()), *renamed.lines]
    await ctx.announce(committed, more, renamed.buttons)


async def _preview(ctx: Context, reading: preview.Reading) -> None:
    """Its text is stored, since in embeds it would push the preview off a phone's screen."""
    typed = {str(place): text for place, text in enumerate(ctx.form_fields)}
    save = Fix("Save", typed, answers={SHOWN: reading.checksum})
    draft = Draft(ctx.custom_id, typed, ctx.origin.interaction, (save,))
    id = await ctx.store.run(drafts.keep, ctx.origin, ctx.interaction.id, draft)
    offered = [
        verbs.Retry(id, 0).button(save.label, style=Style.MAIN),
        verbs.ReopenForm(id).button("Back to my form"),
    ]
    again = SHOWN in ctx.answers
    lines, whole = (preview.preview(reading, again=again, whole=x) for x in (False, True))
    # No guess is saved that could not be seen.
    files = []
    if lines != whole:
        files.append(("sheet.txt", markup.plain("\n".join(whole)).encode("utf-8-sig")))
    await ctx.reply(Reply(lines, offered, files=files))
