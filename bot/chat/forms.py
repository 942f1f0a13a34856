"""Building a form and its fields. Like a button, a form holds only ids."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any
from zlib import crc32

import discord

from bot.parse.own_tests import Menu
from bot.render import markup
from bot.render.message import Press
from bot.rules import limits

LONGEST = 4000  # the characters that Discord lets a field have


def build(
    title: str, press: Press, fields: Iterable[discord.ui.Item[Any]], draft: Mapping[str, Any]
) -> discord.ui.Modal:
    """Return a form, with what is in the `draft` in place of its fields' defaults."""
    form = discord.ui.Modal(title=markup.clip(title, 45), custom_id=press.opening())
    for item in fields:
        _fill(item, draft)
        form.add_item(item)
    form.stop()  # as with buttons, so that it outlives a restart
    return form


def _fill(field: discord.ui.Item[Any], draft: Mapping[str, Any]) -> None:
    inner = field.component if isinstance(field, discord.ui.Label) else field
    if isinstance(inner, discord.ui.TextInput) and inner.custom_id in draft:
        inner.default = draft[inner.custom_id] or None
    elif isinstance(inner, discord.ui.Select) and inner.custom_id in draft:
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


def upload_field(place: int, label: str, hint: str) -> discord.ui.Item[Any]:
    box: discord.ui.Item[Any] = discord.ui.FileUpload(
        custom_id=str(place), required=False, min_values=0
    )
    return discord.ui.Label(text=label, description=hint, component=box)


def mark(*texts: str) -> int:
    """Return a checksum for a form to carry, which tells later if someone else changed its text."""
    return crc32("\0".join(texts).encode())


def menu(
    place: int,
    label: str,
    menu: Menu,
    several: Collection[str] | None = None,
    *,
    required: bool = True,
    hint: str | None = None,
) -> discord.ui.Item[Any]:
    """Return a select of one option, or of `several`, which are those that it opens with."""
    chosen = [menu.chosen] if several is None else several
    options = [
        discord.SelectOption(label=markup.clip(text, 100), value=value, default=value in chosen)
        for value, text in menu.labels.items()
    ]
    select: discord.ui.Item[Any] = discord.ui.Select(
        custom_id=str(place),
        options=options,
        required=required,
        min_values=int(required),
        max_values=1 if several is None else len(options),
    )
    return discord.ui.Label(text=label, description=hint, component=select)
