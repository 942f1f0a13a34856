"""The form that edits a sheet. What was typed rides on its refusal or its preview, in embeds."""

from collections.abc import Sequence

import discord

from bot.parse.sheet import form
from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Move
from bot.service.views import table_view
from bot.store.files import StoreError
from bot.store.tables import Kept
from bot.text import markup, sheet_form, sheets
from cogs.ui import reply
from cogs.ui.announce import announce
from cogs.ui.boundary import database_failed, require_running
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.forms import modal
from cogs.ui.present import disguises
from cogs.ui.reply import Reply

# Together they fit the 6,000 characters of embeds that carry a draft.
_LENGTHS = (100, 600, 3600, 1600, 20)
_HINTS = ("", "clubs 6", "Weaponry 2 clubs\nLore expert", "Its name, then its cost", "")
_OPEN, _CLOSE = "```\n", "\n```"
_KEPT = "What you typed is kept below."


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
    """Return the five fields that the embeds of a refusal or a preview carry."""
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
    """Make the move that saves the form. If it saves nothing, hand back all that was typed."""
    table = origin(interaction).table or 0
    is_press = interaction.type is discord.InteractionType.component
    try:
        require_running(interaction)
        done = await interaction.client.service.play.act(origin(interaction), move)
        view = table_view(done.kept, done.entry.actor)
        edited, renamed = view.table.antagonist(id), disguises.who_is_who(view, [id]) or Reply([])
        more = [*(sheets.edited_unseen(edited) if edited else ()), *renamed.lines]
        await announce(interaction, done, more, renamed.buttons)
        return
    except form.UnconfirmedError as error:
        lines = sheet_form.preview(error.reading, again=is_press)
        save = verbs.SaveAsShown(id, hostile, *(*marks, error.reading.checksum))
        offered = [save.button("Save", table, discord.ButtonStyle.primary)]
    except RuleError as error:
        lines, offered = [error.word(markup.escape), _KEPT], []
        marks = error.marks if isinstance(error, form.ConflictError) else marks
    except StoreError as error:
        lines, offered = [database_failed(error), _KEPT], []
    typed = draft_in(interaction.message) if is_press else modal.typed(interaction)
    embeds = [
        discord.Embed(title=label, description=_OPEN + text + _CLOSE)
        for label, text in zip(form.labels(antagonist=bool(hostile)), typed, strict=True)
        if text.strip()
    ]
    style = discord.ButtonStyle.secondary if offered else discord.ButtonStyle.primary
    back = verbs.Redraft(id, *marks).button("Back to my form", table, style)
    await reply.send(interaction, Reply(lines, [*offered, back], embeds=embeds))
