"""Showing a form and reading it back. Like a button, a form holds only ids."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import discord

from bot.parse.act_form import Menu
from bot.rules import limits
from bot.text import markup
from cogs.ui import buttons, reply
from cogs.ui.buttons import Press
from cogs.ui.context import Interaction, custom_id, data
from cogs.ui.state import state_of

LONGEST = 4000  # the characters that Discord lets a field have


async def show(
    interaction: Interaction, title: str, press: Press, *fields: discord.ui.Item[Any]
) -> None:
    """Open a form. It acts where its button would have, and is filled in if it is reopened."""
    pressed = buttons.parse(custom_id(interaction))
    press = replace(press, at=pressed.at) if pressed else press
    form = discord.ui.Modal(title=markup.clip(title, 45), custom_id=press.opening())
    reopened = state_of(interaction).form
    for field in fields:
        if reopened:
            _fill(field, reopened.values)
        form.add_item(field)
    form.stop()  # as with buttons, so that it outlives a restart
    await reply.open_form(interaction, form)


def _fill(field: discord.ui.Item[Any], draft: Mapping[str, Any]) -> None:
    inner = field.component if isinstance(field, discord.ui.Label) else field
    if isinstance(inner, discord.ui.TextInput) and inner.custom_id in draft:
        inner.default = draft[inner.custom_id] or None
    elif isinstance(inner, discord.ui.Select | discord.ui.RadioGroup) and inner.custom_id in draft:
        chosen = draft[inner.custom_id]
        for option in inner.options:
            option.default = option.value in ([chosen] if isinstance(chosen, str) else chosen)


def field(place: int, label: str, hint: str | None = None, **details: Any) -> discord.ui.Item[Any]:
    box: discord.ui.Item[Any] = discord.ui.TextInput(custom_id=str(place), **details)
    return discord.ui.Label(text=label, description=hint, component=box)


def note_field(place: int, note: str = "") -> discord.ui.Item[Any]:
    return long_field(place, "Note", None, note, max_length=limits.NOTE)


def long_field(
    place: int, label: str, hint: str | None, text: str, max_length: int = LONGEST, **details: Any
) -> discord.ui.Item[Any]:
    """Return a field of several lines, which may be left empty."""
    details |= {"style": discord.TextStyle.long, "required": False, "max_length": max_length}
    return field(place, label, hint, default=text or None, **details)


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


def radio(place: int, label: str, hint: str, menu: Menu) -> discord.ui.Item[Any]:
    options = [
        discord.RadioGroupOption(label=text, value=value, default=value == menu.chosen)
        for value, text in menu.labels.items()
    ]
    group: discord.ui.Item[Any] = discord.ui.RadioGroup(custom_id=str(place), options=options)
    return discord.ui.Label(text=label, description=hint, component=group)


def values(interaction: Interaction) -> dict[str, Any]:
    """Return each field's text, or the list of what was chosen, by the field's id."""

    def inputs(parts: Any) -> Iterator[Any]:
        for part in parts:
            inner = [part["component"]] if "component" in part else part.get("components")
            yield from inputs(inner) if inner else [part]

    if replayed := state_of(interaction).form:
        return dict(replayed.values)
    return {
        part["custom_id"]: part["values"] if "values" in part else part.get("value") or ""
        for part in inputs(data(interaction).get("components", ()))
    }


def typed(interaction: Interaction) -> list[str]:
    """Return the text or the one choice of each of the five fields, with "" for one left out."""
    given = (values(interaction).get(str(place)) or "" for place in range(5))
    return [each if isinstance(each, str) else each[0] for each in given]
