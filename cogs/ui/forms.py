"""Forms. Like buttons they hold only ids, and a draft that fails lives on in its refusal."""

from collections.abc import Iterator, Sequence
from typing import Any

import discord

from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Move
from bot.store.files import StoreError
from bot.store.tables import Kept
from bot.text import forms, markup
from cogs.ui import reply
from cogs.ui.announce import act
from cogs.ui.boundary import database_failed, require_running
from cogs.ui.buttons import Button, Press
from cogs.ui.context import Interaction, data, origin
from cogs.ui.reply import Reply

# Together they fit the 6,000 characters of embeds that carry a draft.
_LENGTHS = (100, 300, 3600, 1600, 20)
_HINTS = ("", "clubs 6", "Weaponry 2 clubs\nLore expert", "Its name, then its cost", "")
_OPEN, _CLOSE = "```\n", "\n```"


async def show(
    interaction: Interaction, title: str, press: Press, *fields: discord.ui.Item[Any]
) -> None:
    form = discord.ui.Modal(title=markup.clip(title, 45), custom_id=str(press))
    for field in fields:
        form.add_item(field)
    form.stop()  # as with buttons, so that it outlives a restart
    await interaction.response.send_modal(form)


def field(place: int, label: str, **details: Any) -> discord.ui.Item[Any]:
    return discord.ui.Label(
        text=label, component=discord.ui.TextInput(custom_id=str(place), **details)
    )


def typed(interaction: Interaction) -> list[str]:
    def inputs(parts: Any) -> Iterator[Any]:
        for part in parts:
            inner = [part["component"]] if "component" in part else part.get("components")
            yield from inputs(inner) if inner else [part]

    values = {
        part["custom_id"]: part.get("value") for part in inputs(data(interaction)["components"])
    }
    return [values.get(str(place)) or "" for place in range(5)]


async def show_sheet(
    interaction: Interaction,
    kept: Kept,
    character: Character,
    draft: Sequence[str] = (),
    marks: Sequence[int] = (),
) -> None:
    texts = draft or forms.write(kept.table.settings, character.sheet)
    hostile = isinstance(character, Antagonist)
    labels = forms.labels(antagonist=hostile)
    fields = [
        field(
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
    press = Press("save", kept.id, (character.id, hostile, *(marks or forms.marks(texts))))
    await show(interaction, character.name, press, *fields)


def draft_in(message: discord.Message | None) -> list[str]:
    places = {
        label: place
        for antagonist in (False, True)
        for place, label in enumerate(forms.labels(antagonist=antagonist))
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
    try:
        require_running(interaction)
        await act(interaction, move)
        return
    except RuleError as error:
        problem = error.word(markup.escape)
        marks = error.marks if isinstance(error, forms.ConflictError) else marks
    except StoreError as error:
        problem = database_failed(error)
    embeds = [
        discord.Embed(title=label, description=_OPEN + text + _CLOSE)
        for label, text in zip(
            forms.labels(antagonist=bool(hostile)), typed(interaction), strict=True
        )
        if text.strip()
    ]
    press = Press("redraft", origin(interaction).table or 0, (id, *marks))
    again = Button("Back to my form", press, discord.ButtonStyle.primary)
    await reply.send(
        interaction, Reply([problem, "What you typed is kept below."], [again], embeds=embeds)
    )
