"""The form that edits a sheet."""

import discord

from bot.chat import forms
from bot.chat.context import Context
from bot.chat.questions import Question
from bot.render import markup, verbs
from bot.rules.errors import Choice
from bot.rules.moves import cast
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Turn
from bot.rules.views import View
from bot.store.drafts import Draft
from cogs.characters import text
from cogs.characters.sheet_reader import form, preview

_LENGTHS = (100, 600, 3600, 1600, 20)
_HINTS = ("", "clubs 6", "Weaponry 2 clubs\nLore expert", "Its name, then its cost", "")
_SHOWN = "shown"  # the answer that a preview's Save gives: a checksum of the reading


async def show_sheet(ctx: Context, view: View, character: Character) -> None:
    texts = form.write(view.settings, character.sheet)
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
    # One that is opened again goes on from the sheet as it was when it first opened.
    save = ctx.reopened or verbs.SaveSheet(character.id, is_antagonist, *form.marks(texts))
    await ctx.show_form(character.name, save.press(view.id), *fields)


async def save_sheet(ctx: Context, verb: verbs.SaveSheet) -> None:
    typed, shown = ctx.form_fields, ctx.answers.get(_SHOWN)

    def move(turn: Turn) -> None:
        sheet = turn.view.editable(ctx.person, verb.character).sheet
        reading = form.read(turn.view.settings, sheet, typed, verb.marks)
        cast.edit(turn, verb.character, reading.sheet)
        # Last, so as to show only what the rules allow.
        if reading.checksum != shown and (shown is not None or reading.guesses or reading.left_out):
            raise _preview(reading, again=shown is not None)

    try:
        committed = await ctx.commit(move)
    except form.ConflictError as error:  # they have now been told, so the next save goes through
        told = verbs.SaveSheet(verb.character, verb.hostile, *error.marks).press(ctx.table_id)
        ctx.draft = Draft(str(told), ctx.form_values, ctx.origin.interaction)
        raise
    view = committed.view()
    renamed = text.who_is_who(view, [verb.character])
    more = [*text.edited_unseen(view, verb.character), *(renamed.lines if renamed else ())]
    await ctx.publish(committed, more, renamed.buttons if renamed else ())


def _preview(reading: preview.Reading, *, again: bool) -> Question:
    lines, whole = (preview.preview(reading, again=again, whole=x) for x in (False, True))
    # No guess is saved that could not be seen.
    rest = [("sheet.txt", markup.plain("\n".join(whole)).encode("utf-8-sig"))]
    save = Choice("Save", answers={_SHOWN: reading.checksum})
    return Question(lines, save, files=rest if lines != whole else ())
