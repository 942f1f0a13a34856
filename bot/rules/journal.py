"""The journal of clues, people and places. It lies beside the state, and outlasts each story."""

import re
from dataclasses import dataclass, replace
from typing import Annotated

from bot.rules import limits
from bot.rules.errors import RuleError, require
from bot.rules.limits import AtMost
from bot.rules.names import check_page, check_text, visible
from bot.rules.table import Table

_LINK = re.compile(r"(https://discord\.com/channels(/[0-9]{1,20}){3})?")


@dataclass(frozen=True)
class JournalEntry:
    title: str
    text: Annotated[str, AtMost(limits.PAGE)] = ""
    author: str = ""  # who added it
    scene: str = ""
    room: str = ""
    # When it was added or revealed, and the table's last action then.
    time: Annotated[int, AtMost(2**33)] = 0
    action: int = 0
    secret: bool = False
    so_far: bool = False  # it is the story so far
    # If it was kept from a message: where that is, and who posted it or the name that a proxy wore.
    link: str = ""
    writer: str = ""
    persona: str = ""

    @property
    def is_open(self) -> bool:
        return not self.secret and not self.room


def worded(entry: JournalEntry, title: str, text: str) -> JournalEntry:
    """Return the entry with these words, or refuse them."""
    require(visible(title), "An entry needs a title. Type one.")
    title = check_text(title, "A title", limits.TITLE)
    return replace(entry, title=title, text=check_page(text, "An entry"))


def require_may_add(table: Table, person: str, *, secret: bool) -> None:
    require(table.is_at(person), "Only those at this table add to its journal. `/join` first.")
    require(person in table.narrators or not secret, "Only a narrator can keep a secret entry.")


def require_room(others_like_it: int) -> None:
    """Open entries are counted apart from the rest."""
    if others_like_it >= limits.JOURNAL:
        raise RuleError(f"The journal holds {limits.JOURNAL} such entries. Remove one first.")


def may_change(table: Table, person: str, entry: JournalEntry) -> bool:
    return person == entry.author or person in table.narrators


def check(entry: JournalEntry) -> None:
    """Refuse, on import, an entry that could not have been written."""
    require(worded(entry, entry.title, entry.text) == entry, "A journal entry has stray spacing.")
    require(_LINK.fullmatch(entry.link), "A journal entry's link is not to a Discord message.")
    require(entry.time >= 0, "A journal entry has an impossible time.")
    require(entry.is_open or not entry.so_far, "The story so far is secret or private.")
