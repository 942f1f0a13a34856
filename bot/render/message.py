"""A message as a value, with its buttons. A button holds only ids, so it outlives any restart."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from bot.rules.views import View
from bot.store.live_messages import LiveMessage

MOST_BUTTONS = 25
_ID = re.compile(r"n1:([a-z-]+)((?::\d{1,18})+)(?:#[\w-]+)?(?:@(\d{1,20})/(\d{0,20}))?", re.ASCII)

CONTENT = 2000


class Style(IntEnum):
    """A button's colour, by Discord's number for it."""

    MAIN = 1
    PLAIN = 2
    DANGER = 4


@dataclass(frozen=True)
class Press:
    """The id of a button or a form, parsed: `n1:verb:table:ids`, then `@scene/room` if it has one.

    Those already posted must go on parsing.
    """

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


def parse_press(custom_id: str) -> Press | None:
    if match := _ID.fullmatch(custom_id):
        table, *ids = map(int, match[2][1:].split(":"))
        return Press(match[1], table, tuple(ids), (match[3], match[4]) if match[3] else None)
    return None


@dataclass(frozen=True)
class Button:
    label: str
    press: Press
    style: Style = Style.PLAIN

    def at(self, scene: str, room: str) -> "Button":
        """Return the button made to act in this scene and room, wherever it is pressed."""
        return replace(self, press=replace(self.press, at=(scene, room)))


@dataclass(frozen=True)
class Picture:
    lines: Sequence[str]  # what it shows, for its alt text
    draw: Callable[..., bytes]
    # The ids of a table and a protagonist. If they have a `portrait`, `draw` is given it.
    sitter: tuple[int, int] | None = None
    name: str = "nevermore.png"


@dataclass(frozen=True)
class Place:
    """Where a table's public message goes, and what is kept to bring it up to date."""

    view: View  # the public one there, which has names for those who may not be mentioned
    live: LiveMessage

    @property
    def scene(self) -> str:
        return self.live.scene


@dataclass(frozen=True)
class Message:
    """All that the bot sends. Long `lines` go on in a file, but the `ending` is never cut."""

    lines: Sequence[str]
    buttons: Sequence[Button] = ()
    ending: Sequence[str] = ()
    pings: Sequence[str] = ()
    picture: Picture | None = None
    files: Sequence[tuple[str, bytes]] = ()
    public: bool = False
    keeps_files: bool = False  # as an edit, it leaves the message's picture and files alone
    place: Place | None = None
    key: str = ""  # posted twice with the same one, it shows once

    @property
    def at(self) -> Place:
        """The place of a message that is known to be a table's."""
        if self.place is None:
            raise ValueError("This message belongs to no table")
        return self.place
