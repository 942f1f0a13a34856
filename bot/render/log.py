"""The wording of the log: its entries and its pages."""

import re
from collections.abc import Sequence

from bot.render import events, markup
from bot.render.markup import dotted, escape, mention
from bot.rules import events as e
from bot.rules import views
from bot.rules.views import Seen, View

IN_PRIVATE = "Something happened in private."
_MARKS = re.compile(r"(\\.)|\*\*|~~")  # ours, and not what was typed and escaped


def shows_note(entry: Seen, here: str) -> bool:
    """Return whether this is where an action's note was written, or was moved to by an import."""
    return here in (entry.channel, entry.note_at or None)


def note(entry: Seen, here: str) -> list[str]:
    """Return an action's note where it was written, and elsewhere only a link to it."""
    if not entry.note:
        return []
    if shows_note(entry, here):
        return [f"*“{escape(entry.note)}”*"]
    return [f"-# With a [note](<{entry.link}>)"]


def entry(view: View, entry: Seen, limit: int = 1700) -> list[str]:
    """Return an action as `/log` shows it, in at most `limit` characters."""
    heading = dotted(
        f"-# <t:{entry.time}:f>",
        entry.channel and ("automatic" if _is_automatic(entry) else mention(entry.actor)),
        entry.channel and f"[jump](<{entry.link}>)",
        entry.events and e.is_secret(entry.events) and "**secret**",
        e.has_secret_test(entry.events) and f"#{entry.id}",  # which its Reveal button has too
        entry.undone and "**undone**",
    )
    worded = events.word(view, events.in_brief(entry.events), flat=True) or [untold(entry)]
    lines = [heading, *note(entry, view.scene), *worded]
    kept = markup.first_lines(lines, limit)
    return kept if kept == lines else [*kept, "…"]


def _is_automatic(entry: Seen) -> bool:
    return any(
        isinstance(event, e.FollowedOrders) or (isinstance(event, e.MarkedAway) and event.automatic)
        for event in entry.events
    )


def taken_back(view: View, undone: Seen) -> list[str]:
    """Return what an undone action had done, struck out so that it cannot read as news."""
    lines = events.word(view, events.in_brief(undone.events), flat=True)
    struck = (f"-# ~~{_MARKS.sub(lambda mark: mark[1] or '', line)}~~" for line in lines)
    return markup.first_lines(struck, 1000)


def gist(view: View, entry: Seen) -> str:
    """Return an action in one line, for its message to shrink to."""
    lines = events.word(view, events.in_brief(entry.events), flat=True)
    return lines[0] if lines else untold(entry)


def page(view: View, entries: Sequence[Seen]) -> tuple[list[str], int]:
    """Return as many entries as one message holds, and how many that was."""
    blocks = markup.first_lines(("\n".join(entry(view, other)) + "\n" for other in entries), 1900)
    return blocks or ["Nothing is in the log."], len(blocks)


def untold(entry: Seen) -> str:
    """Return the line for an action of which the reader may know nothing."""
    return IN_PRIVATE if views.is_private(entry) else "An action was taken back."
