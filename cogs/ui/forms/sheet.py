"""The form that edits a sheet. What was typed in a refused one rides on the refusal, in embeds."""

from collections.abc import Sequence

import discord

from bot.parse.sheet import form
from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Move
from bot.service.views import table_view
from bot.store.drafts import Draft, Fix
from bot.store.files import StoreError
from bot.store.tables import Kept
from bot.text import markup, sheet_form, sheets
from cogs.ui import reply
from cogs.ui.announce import announce
from cogs.ui.boundary import database_failed, require_running
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, custom_id, origin, request_id
from cogs.ui.forms import modal
from cogs.ui.present import disguises
from cogs.ui.reply import Reply
from cogs.ui.state import state_of

# Together they fit the 6,000 characters of embeds that carry a draft.
_LENGTHS = (100, 600, 3600, 1600, 20)
_HINTS = ("", "clubs 6", "Weaponry 2 clubs\nLore expert", "Its name, then its cost", "")
_OPEN, _CLOSE = "```\n", "\n```"
SHOWN = "shown"  # the answer that a preview's Save gives: a checksum of the reading


async def show_sheet(
    interaction: Interaction,
    kept: Kept,
    character: Character,
    draft: Sequence[str] = (),
    marks: Sequence[int] = (),
) -> None:
    """Open the form on a character's sheet, or on a `draft` with the `marks` it was opened with."""
    texts = draft or form.write(kept.view().settings, character.sheet)
    is_antagonist = isinstance(character, Antagonist)
    labels = form.labels(antagonist=is_antagonist)
    fields = [
        modal.field(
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
    await modal.show(interaction, character.name, save.press(kept.id), *fields)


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


async def save_sheet(
    interaction: Interaction, move: Move, id: int, hostile: int, marks: Sequence[int]
) -> None:
    """Make the move that saves the form. If it is refused, hand back all that was typed."""
    try:
        await _save_or_preview(interaction, move, id)
        return
    except RuleError as error:
        problem = error.word(markup.escape)
        marks = error.marks if isinstance(error, form.ConflictError) else marks
    except StoreError as error:
        problem = database_failed(error)
    embeds = [
        discord.Embed(title=label, description=_OPEN + text + _CLOSE)
        for label, text in zip(
            form.labels(antagonist=bool(hostile)), modal.typed(interaction), strict=True
        )
        if text.strip()
    ]
    table = origin(interaction).table or 0
    again = verbs.Redraft(id, *marks).button("Back to my form", table, discord.ButtonStyle.primary)
    await reply.send(
        interaction, Reply([problem, "What you typed is kept below."], [again], embeds=embeds)
    )


async def _save_or_preview(interaction: Interaction, move: Move, id: int) -> None:
    require_running(interaction)
    try:
        done = await interaction.client.service.play.act(origin(interaction), move)
    except form.UnconfirmedError as error:
        await _preview(interaction, error.reading)
        return
    view = table_view(done.kept, done.entry.actor)
    edited, renamed = view.table.antagonist(id), disguises.who_is_who(view, [id]) or Reply([])
    more = [*(sheets.edited_unseen(edited) if edited else ()), *renamed.lines]
    await announce(interaction, done, more, renamed.buttons)


async def _preview(interaction: Interaction, reading: sheet_form.Reading) -> None:
    """Its text is stored, since in embeds it would push the preview off a phone's screen."""
    typed = {str(place): text for place, text in enumerate(modal.typed(interaction))}
    save = Fix("Save", typed, answers={SHOWN: reading.checksum})
    draft = Draft(custom_id(interaction), typed, request_id(interaction), (save,))
    id = await interaction.client.service.drafts.keep(origin(interaction), interaction.id, draft)
    offered = [
        verbs.Retry(id, 0).button(save.label, style=discord.ButtonStyle.primary),
        verbs.Reopen(id).button("Back to my form"),
    ]
    again = SHOWN in state_of(interaction).answers
    lines, whole = (sheet_form.preview(reading, again=again, whole=x) for x in (False, True))
    # No guess is saved that could not be seen.
    files = [("sheet.txt", markup.plain("\n".join(whole)).encode("utf-8-sig"))] * (lines != whole)
    await reply.send(interaction, Reply(lines, offered, files=files))
