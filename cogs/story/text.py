"""What `/story end` asks, and a page of `/log` with its buttons."""

from collections.abc import Sequence

from bot.render import boards, hands, log, markup, verbs
from bot.render.message import Button, Message, Style
from bot.rules import events as e
from bot.rules.views import Seen, View
from bot.store.history import Page


def before_the_end(view: View) -> list[str]:
    story = view.running_story()
    lines = [f"End **{markup.escape(story.title) or 'this story'}**? Sheets are kept."]
    for heading, awaited in (("These will be dropped:", True), ("These will stand:", False)):
        if live := [test for test in story.tests if test.live and test.awaited == awaited]:
            lines += [heading, *(f"• {hands.awaiting(view, test)}" for test in live)]
    lines += (f"Round {round.number} in <#{round.scene}> will end." for round in view.rounds)
    return [*lines, *(f"These tracks will end: {line}" for line in boards.tracks(view.tracks))]


def to_chronicle(view: View) -> Button:
    return verbs.Chronicle.of(view.running_story().id).button("Chronicle", view.id, Style.MAIN)


def log_page(view: View, page: Page, asked: verbs.LogPage, most: int) -> Message:
    """Show at most `most` of the page's entries. Any more only tell that there are older ones."""
    lines, fitted = log.page(view, page.entries[:most])
    shown, left_out = page.entries[:fitted], page.entries[fitted:]
    if page.resume and not page.entries:
        lines = ["Nothing was found in this part of the log."]
    offered = []
    if asked.before:
        offered.append(verbs.LogPage(asked.who, 0).button("Newest", view.id))
    if older := left_out[0].id + 1 if left_out else page.resume:
        offered.append(verbs.LogPage(asked.who, older).button("Older", view.id))
    if view.story:
        offered.append(verbs.Recap(False).button("Recap so far", view.id))
    if not any(map(_is_secret, shown)):
        offered.append(verbs.ShareLog(asked.who, asked.before).button("Share", view.id))
    return Message(lines, offered + _reveal_buttons(view, shown, _revealed(page.entries)))


def _is_secret(entry: Seen) -> bool:
    return bool(entry.events) and e.is_secret(entry.events)


def _revealed(entries: Sequence[Seen]) -> set[int]:
    """Return the ids of the secret tests that these entries reveal."""
    standing = (event for entry in entries if not entry.undone for event in entry.events)
    return {event.action for event in standing if isinstance(event, e.Revealed)}


def _reveal_buttons(view: View, shown: Sequence[Seen], revealed: set[int]) -> list[Button]:
    return [
        verbs.Reveal(entry.id).button(f"Reveal #{entry.id}", view.id)
        for entry in shown
        if e.has_secret_test(entry.events) and not entry.undone and entry.id not in revealed
    ]
