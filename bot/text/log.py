"""The wording of the log: its entries, its pages, and what someone missed."""

from collections.abc import Iterable, Sequence

from bot.rules import events as e
from bot.rules.hands import Stage
from bot.rules.record import Entry as Entry
from bot.rules.record import tests_of as tests_of
from bot.rules.table import Table
from bot.rules.views import Seen, View
from bot.text import events, hands, markup
from bot.text.markup import dotted, escape, mention
from bot.text.recaps import Recap
from bot.text.transcribing import Transcriber
from bot.text.transcripts import IN_PRIVATE


def note(entry: Seen, here: str) -> list[str]:
    """A note shows only where it was written, so that a private scene stays private."""
    if not entry.note:
        return []
    if here in (entry.channel, entry.note_at or None):
        return [f"*“{escape(entry.note)}”*"]
    return [f"-# With a [note](<{entry.link}>)"]


def entry(table: View, entry: Seen, here: str, limit: int = 1700) -> list[str]:
    heading = dotted(
        f"-# #{entry.id}",
        f"<t:{entry.time}:f>",
        entry.channel and mention(entry.actor),
        entry.channel and f"[jump](<{entry.link}>)",
        entry.events and e.is_secret(entry.events) and "**secret**",
        entry.undone and "**undone**",
    )
    worded = events.word(table, events.in_brief(entry.events), flat=True) or [IN_PRIVATE]
    lines = [heading, *note(entry, here), *worded]
    kept = markup.first_lines(lines, limit)
    return kept if kept == lines else [*kept, "…"]


def taken_back(table: View, undone: Seen) -> list[str]:
    lines = events.word(table, events.in_brief(undone.events), flat=True)
    return [f"-# {line}" for line in markup.first_lines(lines, 1000)]


def gist(table: View, entry: Seen) -> str:
    """An action in one line, for a message that has been overtaken."""
    lines = events.word(table, events.in_brief(entry.events), flat=True)
    return lines[0] if lines else f"Action #{entry.id}"


def page(table: View, entries: Sequence[Seen], here: str) -> tuple[list[str], int]:
    """As many entries as one message holds, and how many that was."""
    blocks = markup.first_lines(
        ("\n".join(entry(table, each, here)) + "\n" for each in entries), 1900
    )
    return blocks or ["Nothing is in the log."], len(blocks)


def missed(table: View, entries: Iterable[Seen]) -> list[str]:
    """A line for each test as it last stood, and for each other thing of note, oldest first."""
    lines: dict[object, str] = {}
    for each in entries:
        if each.undone:
            continue
        link = f" · [jump](<{each.link}>)" if each.channel else ""
        for test in e.tests_in(each.events):
            if test.hand and test.stage is not Stage.VOID:
                lines[test.key] = f"• {hands.headline(table, test)}{link}"
            else:
                lines.pop(test.key, None)
        rest = (x for x in events.beside_tests(each.events) if not isinstance(x, _ROUTINE))
        if others := [told[0] for x in rest if (told := events.word(table, (x,), flat=True))]:
            lines[each.id] = f"• {dotted(*others[:3], others[3:] and '…')}{link}"
        elif not each.events:
            lines[each.id] = f"• {IN_PRIVATE}"
    return list(lines.values())


_ROUTINE = e.StoodIn | e.Drew | e.Undone | e.Passed | e.Revealed


def transcript(table: Table, entries: Iterable[Entry], home: str = "") -> str:
    """What a player who was in no private room may read. `home` is the table's own channel."""
    transcriber = Transcriber(table, home)
    transcriber.add(entries)
    return transcriber.transcript.text()


def recap(table: View, entries: Sequence[Seen], until: int = 0) -> list[str]:
    """How a story went, from its part of the log. It lasted `until` then, or its last action."""
    recap = Recap()
    for each in entries:
        recap.add(each)
    return recap.lines(table, until)
