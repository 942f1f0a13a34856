"""The form that edits a sheet."""

from dataclasses import replace

import discord

from bot.chat import forms
from bot.chat.context import Context
from bot.chat.questions import Question
from bot.render import markup, verbs
from bot.rules.errors import Choice
from bot.rules.moves import cast
from bot.rules.sheets import Antagonist, Character, Sheet
from bot.rules.table import Settings
from bot.rules.turn import Turn
from bot.rules.views import View
from bot.store import notes
from bot.store.notes import Notes
from cogs.characters import text
from cogs.characters.sheet_reader import form, preview

_LENGTHS = (100, 600, 3600, 4000, 20)
_EXAMPLES = (
    "",
    "6 8 9 5",
    "Weaponry 2 clubs\nLore 1 diamonds",
    "Second sight 2\n> See the dead",
    "",
)
_ANTAGONIST_HINTS = (None, None, None, "Describe a Gift on the line under it, after a >.", None)
BLANK = Sheet("")
_SHOWN = "shown"  # the answer that a preview's Save gives: a checksum of the reading


async def show_sheet(ctx: Context, view: View, character: Character) -> None:
    texts = form.write(view.settings, character.sheet)
    save = verbs.SaveSheet(character.id, isinstance(character, Antagonist), *form.marks(texts))
    await _show(ctx, view, character.name, texts, save)


async def show_new_sheet(ctx: Context, view: View, name: str = "") -> None:
    """Open the form for a protagonist who joins when it is saved."""
    blank = form.write(view.settings, BLANK)
    save = verbs.SaveSheet(0, False, *form.marks(blank))
    await _show(ctx, view, "Your protagonist", (name, *blank[1:]), save)


async def _show(
    ctx: Context, view: View, title: str, texts: form.Fields, save: verbs.SaveSheet
) -> None:
    labels, is_new = form.labels(antagonist=bool(save.hostile)), not save.character
    hints = _hints(view.settings) if not save.hostile else _ANTAGONIST_HINTS
    fields = [
        forms.field(
            place,
            labels[place],
            hints[place],
            default=texts[place] or None,
            placeholder=_EXAMPLES[place] or None,
            max_length=_LENGTHS[place],
            required=place == 0 or (is_new and place == 1),
            style=discord.TextStyle.long if _EXAMPLES[place] else discord.TextStyle.short,
        )
        for place in range(5)
    ]
    # One that is opened again goes on from the sheet as it was when it first opened.
    await ctx.show_form(title, (ctx.reopened or save).press(view.id), *fields)


def _hints(settings: Settings) -> list[str | None]:
    """Return what stays in view above each field, for a player who has read no manual."""
    names = ", ".join(markup.clip(name, 12) for name in settings.qualities)
    return [
        None,
        f"Rate {names} from 2 to 14, as in “6 8 9 5”.",
        "A line each: its name, its level from 0 to 5, and its usual Quality.",
        "A line each: its name, and its cost in Fortune. Describe it on the next line, after a >.",
        "Points that buy a card or less damage, as in “2”.",
    ]


def require_shown(reading: preview.Reading, ctx: Context) -> None:
    """Ask before a line is saved elsewhere. Call it last, to show only what the rules allow."""
    shown = ctx.answers.get(_SHOWN)
    if reading.checksum != shown and (shown is not None or reading.needs_preview):
        raise _preview(reading, again=shown is not None)


async def save_sheet(ctx: Context, verb: verbs.SaveSheet) -> None:
    typed, noted = ctx.form_fields, list[str]()

    def move(turn: Turn, old: Notes) -> Notes:
        sheet = turn.view.editable(ctx.person, verb.character).sheet
        reading = form.read(turn.view.settings, sheet, typed, verb.marks, old.text)
        cast.edit(turn, verb.character, reading.sheet)
        require_shown(reading, ctx)
        if reading.notes != old.text:
            noted.append("-# Its Notes were added to.")
        return replace(old, text=reading.notes)

    try:
        committed = await notes.commit_with(ctx.store, ctx.origin, verb.character, move)
    except form.ConflictError as error:  # they have now been told, so the next save goes through
        ctx.redraft(verbs.SaveSheet(verb.character, verb.hostile, *error.marks))
        raise
    view = committed.view()
    renamed = text.who_is_who(view, [verb.character])
    more = [*noted, *text.edited_unseen(view, verb.character), *(renamed.lines if renamed else ())]
    await ctx.publish(committed, more, renamed.buttons if renamed else ())


def _preview(reading: preview.Reading, *, again: bool) -> Question:
    lines, whole = (preview.preview(reading, again=again, whole=x) for x in (False, True))
    # Nothing is saved that could not be seen.
    rest = [("sheet.txt", markup.plain("\n".join(whole)).encode("utf-8-sig"))]
    save = Choice("Save", answers={_SHOWN: reading.checksum})
    return Question(lines, save, files=rest if lines != whole else ())
