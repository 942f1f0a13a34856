"""Buttons and their ids. A button holds only ids, so it outlives any restart."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

import discord
from discord import ButtonStyle

from bot.text.markup import clip

MOST, _ACROSS = 25, 5
_ID = re.compile(r"n1:([a-z-]+)((?::\d{1,18})+)(?:#[\w-]+)?(?:@(\d{1,20})/(\d{0,20}))?", re.ASCII)


@dataclass(frozen=True)
class Press:
    """The id of a button or a form, parsed. Those already posted must go on parsing."""

    verb: str
    table: int = 0
    ids: tuple[int, ...] = ()
    at: tuple[str, str] | None = None  # the scene and room to act in, wherever it is pressed

    def __str__(self) -> str:
        ids = ":".join(["n1", self.verb, *(f"{id:d}" for id in (self.table, *self.ids))])
        return f"{ids}@{'/'.join(self.at)}" if self.at else ids

    def opening(self) -> str:
        """Return an id for one opening of a form: a phone shows what it first saw under an id."""
        ids, sign, place = str(self).partition("@")
        return f"{ids}#{secrets.token_urlsafe(4)}{sign}{place}"


def parse(custom_id: str) -> Press | None:
    if match := _ID.fullmatch(custom_id):
        table, *ids = map(int, match[2][1:].split(":"))
        return Press(match[1], table, tuple(ids), (match[3], match[4]) if match[3] else None)
    return None


@dataclass(frozen=True)
class Button:
    label: str
    press: Press
    style: ButtonStyle = ButtonStyle.secondary

    def at(self, scene: str, room: str) -> "Button":
        """Return the button made to act in this scene and room, wherever it is pressed."""
        return replace(self, press=replace(self.press, at=(scene, room)))


def on(message: discord.Message) -> list[Button]:
    """Return the buttons on a posted message."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    found = (item for row in rows for item in row.children if isinstance(item, discord.Button))
    return [
        Button(item.label or "", press, item.style)
        for item in found
        if (press := parse(item.custom_id or ""))
    ]


def view(buttons: Sequence[Button]) -> discord.ui.View:
    """Return the buttons as the component view that discord.py sends."""
    view = discord.ui.View(timeout=None)
    distinct = list({each.press: each for each in buttons}.values())[:MOST]
    # Even rows, since a phone wraps each by itself, and would leave a sixth button alone.
    rows = ceil(len(distinct) / _ACROSS)
    for place, each in enumerate(distinct):
        item: discord.ui.Button[discord.ui.View] = discord.ui.Button(
            label=clip(each.label, 80),
            custom_id=str(each.press),
            style=each.style,
            row=place * rows // len(distinct),
        )
        view.add_item(item)
    # Stopped, so that discord.py neither stores it nor times it out; cogs.presses routes presses.
    view.stop()
    return view
