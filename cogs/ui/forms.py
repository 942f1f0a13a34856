"""Forms. Like buttons they hold only ids, and a draft that fails lives on in its refusal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import discord

from bot.rules.errors import RuleError
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Move
from bot.store.files import StoreError
from bot.store.tables import Kept
from bot.text import forms, markup, sheets
from bot.text.acting import Menu
from cogs.ui import buttons, reply, verbs
from cogs.ui.announce import announce
from cogs.ui.boundary import database_failed, require_running
from cogs.ui.buttons import Button, Press
from cogs.ui.context import Interaction, custom_id, data, origin
from cogs.ui.reply import Reply

# Together they fit the 6,000 characters of embeds that carry a draft.
_LENGTHS = (100, 300, 3600, 1600, 20)
_HINTS = ("", "clubs 6", "Weaponry 2 clubs\nLore expert", "Its name, then its cost", "")
_OPEN, _CLOSE = "```\n", "\n```"


async def show(
    interaction: Interaction, title: str, press: Press, *fields: discord.ui.Item[Any]
) -> None:
    """A form acts where its button would have, and holds a draft if one is being reopened."""
    pressed = buttons.parse(custom_id(interaction))
    press = replace(press, at=pressed.at) if pressed else press
    form = discord.ui.Modal(title=markup.clip(title, 45), custom_id=str(press))
    for field in fields:
        _fill(field, interaction.extras.get("draft", {}))
        form.add_item(field)
    form.stop()  # as with buttons, so that it outlives a restart
    await interaction.response.send_modal(form)


def _fill(field: discord.ui.Item[Any], draft: dict[str, Any]) -> None:
    inner = field.component if isinstance(field, discord.ui.Label) else field
    if isinstance(inner, discord.ui.TextInput) and inner.custom_id in draft:
        inner.default = draft[inner.custom_id] or None
    elif isinstance(inner, discord.ui.Select) and inner.custom_id in draft:
        for option in inner.options:
            option.default = option.value in draft[inner.custom_id]


def field(place: int, label: str, hint: str | None = None, **details: Any) -> discord.ui.Item[Any]:
    box: discord.ui.Item[Any] = discord.ui.TextInput(custom_id=str(place), **details)
    return discord.ui.Label(text=label, description=hint, component=box)


def menu(
    place: int, label: str, menu: Menu, *, several: bool = False, required: bool = True
) -> discord.ui.Item[Any]:
    options = [
        discord.SelectOption(
            label=markup.clip(text, 100), value=value, default=value == menu.chosen
        )
        for value, text in menu.labels.items()
    ]
    select: discord.ui.Item[Any] = discord.ui.Select(
        custom_id=str(place),
        options=options,
        required=required,
        min_values=int(required),
        max_values=len(options) if several else 1,
    )
    return discord.ui.Label(text=label, component=select)


def values(interaction: Interaction) -> dict[str, Any]:
    """By each field's place: its text, or the list of what was chosen."""

    def inputs(parts: Any) -> Iterator[Any]:
        for part in parts:
            inner = [part["component"]] if "component" in part else part.get("components")
            yield from inputs(inner) if inner else [part]

    if "form" in interaction.extras:
        return dict(interaction.extras["draft"])
    return {
        part["custom_id"]: part["values"] if "values" in part else part.get("value") or ""
        for part in inputs(data(interaction)["components"])
    }


def typed(interaction: Interaction) -> list[str]:
    """Each field's text, or its one choice."""
    given = (values(interaction).get(str(place)) or "" for place in range(5))
    return [each if isinstance(each, str) else each[0] for each in given]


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
    press = verbs.SaveSheet(character.id, hostile, *(marks or forms.marks(texts))).press(kept.id)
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
        done = await interaction.client.service.play.act(origin(interaction), move)
        foe = done.kept.view(done.entry.actor).antagonist(id)
        await announce(interaction, done, sheets.edited_unseen(foe) if foe else ())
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
    press = verbs.Redraft(id, *marks).press(origin(interaction).table or 0)
    again = Button("Back to my form", press, discord.ButtonStyle.primary)
    await reply.send(
        interaction, Reply([problem, "What you typed is kept below."], [again], embeds=embeds)
    )
