"""Buttons that last. Each holds only ids, so nothing about it is kept in memory."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import discord
from discord import ButtonStyle

from bot.text.markup import clip

MOST = 25
_ID = re.compile(r"n1:([a-z-]+)((?::\d{1,18})+)(?:@(\d{1,20})/(\d{0,20}))?", re.ASCII)


@dataclass(frozen=True)
class Press:
    """What a button or form asks for. Those already posted must go on parsing."""

    verb: str
    table: int = 0
    ids: tuple[int, ...] = ()
    at: tuple[str, str] | None = None  # the scene and room to act in, wherever it is pressed

    def __str__(self) -> str:
        ids = ":".join(["n1", self.verb, *(f"{id:d}" for id in (self.table, *self.ids))])
        return f"{ids}@{'/'.join(self.at)}" if self.at else ids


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
        return replace(self, press=replace(self.press, at=(scene, room)))


SHARE = Button("Share", Press("share"))  # no longer offered: see `verbs.Repost`


def on(message: discord.Message) -> list[Button]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    found = (item for row in rows for item in row.children if isinstance(item, discord.Button))
    return [
        Button(item.label or "", press, item.style)
        for item in found
        if (press := parse(item.custom_id or ""))
    ]


def view(buttons: Sequence[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for each in list({each.press: each for each in buttons}.values())[:MOST]:
        item: discord.ui.Button[discord.ui.View] = discord.ui.Button(
            label=clip(each.label, 80), custom_id=str(each.press), style=each.style
        )
        view.add_item(item)
    # Stopped, so that discord.py neither stores it nor times it out; cogs.presses routes presses.
    view.stop()
    return view
