"""Buttons that last. Each holds only ids, so nothing about it is kept in memory."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import discord
from discord import ButtonStyle

from bot.text.markup import clip

MOST = 25
_ID = re.compile(r"n1:([a-z-]+)((?::\d{1,18})+)", re.ASCII)


@dataclass(frozen=True)
class Press:
    """What a button or form asks for. Those already posted must go on parsing."""

    verb: str
    table: int = 0
    ids: tuple[int, ...] = ()

    def __str__(self) -> str:
        return ":".join(["n1", self.verb, *(f"{id:d}" for id in (self.table, *self.ids))])


def parse(custom_id: str) -> Press | None:
    if match := _ID.fullmatch(custom_id):
        table, *ids = map(int, match[2][1:].split(":"))
        return Press(match[1], table, tuple(ids))
    return None


@dataclass(frozen=True)
class Button:
    label: str
    press: Press
    style: ButtonStyle = ButtonStyle.secondary


SHARE = Button("Share", Press("share"))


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
