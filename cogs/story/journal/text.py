"""Finding entries of the journal, and showing them with their buttons."""

from dataclasses import replace

from bot.render import verbs
from bot.render.journal import heading, start, whole, without_mentions
from bot.render.markup import clip, dotted, escape, size
from bot.render.message import CONTENT, Message, Style
from bot.rules.journal import JournalEntry, may_change
from bot.rules.names import fold, tidy
from bot.rules.views import View
from bot.store.journal import Entries

PAGE = 6

_EMPTY = (
    "The journal is empty. Write an entry with **Add**, or keep any post: hold it down or "
    "right-click it, then **Apps › Add to journal**."
)


def matching(entries: Entries, search: str) -> Entries:
    """Return the entries that have every word: the story so far, and then the newest first."""
    wanted = fold(search).split()

    def has_all(entry: JournalEntry) -> bool:
        words = set(f"{entry.title} {entry.persona} {entry.text}".split())
        folded = " ".join(word.lower() if word.isascii() else fold(word) for word in words)
        return all(word in folded for word in wanted)

    found = [each for each in reversed(entries.items()) if not wanted or has_all(each[1])]
    return dict(sorted(found, key=lambda each: not each[1].so_far))


def page(view: View, found: Entries, search: str, asked: verbs.JournalPage) -> Message:
    last = max(len(found) - 1, 0) // PAGE
    number = min(asked.page, last)
    shown = list(found.items())[number * PAGE :][:PAGE]
    counted = f"{len(found)} with “{escape(tidy(search))}”" if search else ""
    title = dotted("**The journal**", counted, last and f"page {number + 1} of {last + 1}")
    lines = [title, *(line for _, entry in shown for line in _listed(view, entry))]
    if size("\n".join(lines)) > CONTENT:
        lines = [title, *(heading(view, entry) for _, entry in shown)]
    if not found:
        lines = [f"Nothing in the journal has “{escape(tidy(search))}”." if search else _EMPTY]
    offered = [
        verbs.OpenEntry(id).button(clip(without_mentions(view, entry.title), 30), view.id)
        for id, entry in shown
    ]
    if number:
        offered.append(replace(asked, page=number - 1).button("Newer", view.id, Style.MAIN))
    if number < last:
        offered.append(replace(asked, page=number + 1).button("Older", view.id, Style.MAIN))
    if view.is_at(view.person):
        offered.append(verbs.NewEntry(0).button("Add", view.id, Style.MAIN))
    return Message(lines, offered)


def _listed(view: View, entry: JournalEntry) -> list[str]:
    return [heading(view, entry), *([f"-# {start(view, entry, 100)}"] if entry.text else [])]


def with_buttons(view: View, id: int, entry: JournalEntry, *lead: str) -> Message:
    """Return an entry, with what this person can do to it."""
    if entry.secret:
        offered = [verbs.RevealEntry(id).button("Reveal", view.id, Style.DANGER)]
    else:
        offered = [verbs.ShareEntry(id).button("Share", view.id)]
    if may_change(view, view.person, entry):
        offered.append(verbs.EditEntry(id).button("Edit", view.id))
        offered.append(verbs.RemoveEntry(id).button("Remove", view.id))
    if view.narrating and entry.is_open:
        label = "Unmark" if entry.so_far else "Mark as the story so far"
        offered.append(verbs.MarkSoFar(id, not entry.so_far).button(label, view.id))
    offered.append(verbs.JournalPage(0, 0).button("Journal", view.id))
    return replace(whole(view, entry, *lead), buttons=offered)


def removed(view: View, entry: JournalEntry) -> Message:
    back = verbs.JournalPage(0, 0).button("Journal", view.id)
    return Message([f"Removed from the journal: {heading(view, entry)}"], [back])
