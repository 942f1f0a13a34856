"""The wording of a journal's entry."""

import re

from bot.render import verbs
from bot.render.markup import SPOILER, clip, dotted, escape, quoted
from bot.render.message import Message
from bot.rules.journal import JournalEntry
from bot.rules.names import tidy
from bot.rules.views import View

_MENTION = re.compile(r"<@!?(\d+)>")


def called(view: View, person: str) -> str:
    """Return a person's name in the story, not yet escaped, or "" if they have none."""
    if person in view.narrators:
        return "the narrator"
    kept = (each for each in view.protagonists if each.player == person)
    return next((each.name for each in (*view.played_by(person), *kept)), "")


def without_mentions(view: View, text: str) -> str:
    """Once escaped, a mention would show as a number."""
    return _MENTION.sub(lambda found: "@" + (called(view, found[1]) or "someone"), text)


def heading(view: View, entry: JournalEntry) -> str:
    return dotted(
        f"**{escape(without_mentions(view, entry.title))}**",
        entry.so_far and "the story so far",
        entry.secret and "secret",
        entry.room and "private",
    )


def start(view: View, entry: JournalEntry, letters: int) -> str:
    """Return the start of an entry's text, on one line."""
    text = SPOILER.sub("(spoiler)", entry.text) if entry.link else entry.text
    return escape(clip(tidy(without_mentions(view, text)), letters))


def _text(view: View, entry: JournalEntry) -> list[str]:
    """What a post hid as a spoiler stays hidden. Each line closes its own, since it may be last."""
    text = without_mentions(view, entry.text)
    if not entry.link:
        return quoted(text)
    lines, is_inside = [], False
    for line in quoted(SPOILER.sub(lambda found: f"\0{found[0][2:-2]}\0", text)):
        line = line.replace("> ", "> \0", is_inside)
        is_inside = line.count("\0") % 2 == 1
        lines.append((line + "\0" * is_inside).replace("\0\0", "").replace("\0", "||"))
    return lines


def whole(view: View, entry: JournalEntry, *lead: str) -> Message:
    """Return an entry. Where it came from is never cut, however long its text."""
    speaker = escape(entry.persona or called(view, entry.writer))
    source = f"from [a post](<{entry.link}>)" + (f" by {speaker}" if speaker else "")
    added = f"Added by {escape(called(view, entry.author)) or 'someone'}"
    lines = [*lead, heading(view, entry), *_text(view, entry)]
    return Message(
        lines, ending=["-# " + dotted(added, f"<t:{entry.time}:D>", entry.link and source)]
    )


def for_a_newcomer(view: View, entry: JournalEntry) -> Message:
    shown = whole(view, entry)
    return Message(shown.lines, [verbs.OpenJournal().button("Journal", view.id)], shown.ending)
