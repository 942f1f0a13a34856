"""The record of play, and its wording as pages, a recap and a transcript."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.judge import Outcome
from bot.rules.table import Table
from bot.text import events, markup
from bot.text.markup import count, dotted, escape, mention

_VERBS = {Outcome.SUCCESS: "won", Outcome.DRAW: "drew", Outcome.FAILURE: "lost"}


@dataclass(frozen=True)
class Entry:
    """One action: who, where and when, and what came of it."""

    id: int
    actor: str
    guild: str
    channel: str
    message: str
    time: int
    note: str
    undone: bool
    events: e.Events

    @property
    def link(self) -> str:
        path = "/".join(filter(None, (self.guild, self.channel, self.message)))
        return f"https://discord.com/channels/{path}"


def note(entry: Entry, here: str) -> list[str]:
    """A note shows only where it was written, so that a private scene stays private."""
    if not entry.note:
        return []
    return [
        f"*“{escape(entry.note)}”*"
        if entry.channel == here
        else f"-# With a [note](<{entry.link}>)"
    ]


def entry(table: Table, entry: Entry, here: str, limit: int = 1700) -> list[str]:
    heading = dotted(
        f"-# #{entry.id}",
        f"<t:{entry.time}:f>",
        mention(entry.actor),
        f"[jump](<{entry.link}>)",
        entry.undone and "**undone**",
    )
    lines = [
        heading,
        *note(entry, here),
        *(_flat(line) for line in events.word(table, entry.events)),
    ]
    kept = markup.first_lines(lines, limit)
    return kept if kept == lines else [*kept, "…"]


def _flat(line: str) -> str:
    return f"**{line.lstrip('# ')}**" if line.startswith("##") else line


def taken_back(table: Table, undone: Entry) -> list[str]:
    return [
        f"-# {_flat(line)}" for line in markup.first_lines(events.word(table, undone.events), 1000)
    ]


def page(table: Table, entries: Sequence[Entry], here: str) -> tuple[list[str], int]:
    """As many entries as one message holds, and how many that was."""
    blocks = markup.first_lines(
        ("\n".join(entry(table, each, here)) + "\n" for each in entries), 1900
    )
    return blocks or ["Nothing is in the log."], len(blocks)


def transcript(table: Table, entries: Iterable[Entry]) -> str:
    blocks = []
    for each in entries:
        time = datetime.fromtimestamp(each.time, UTC).strftime("%Y-%m-%d %H:%M UTC")
        lines = [*note(each, each.channel), *events.word(table, each.events)]
        heading = dotted(f"#{each.id}", time, each.undone and "UNDONE")
        blocks.append(heading + "\n" + markup.plain("\n".join(lines)) + "\n")
    return "\n".join(blocks)


def tests_of(entries: Iterable[Entry]) -> list[Test]:
    """Each hand that was drawn, as it last stood, oldest first."""
    standing = (test for each in entries if not each.undone for test in e.tests_in(each.events))
    return list({test.key: test for test in standing if test.hand}.values())


def recap(table: Table, entries: Sequence[Entry]) -> list[str]:
    """How a story went, from its part of the log."""
    tests = [t for t in tests_of(entries) if t.stage is not Stage.VOID and not t.awaited]
    tally: dict[int, Counter[str]] = defaultdict(Counter)
    luck: dict[int, float] = defaultdict(float)
    falls = doom = 0
    for test in tests:
        tally[test.who][test.verdict.outcome] += 1
    for event in (event for each in entries if not each.undone for event in each.events):
        match event:
            case e.Earned(who, _, taken):
                tally[who]["earned"] += taken
            case e.FortuneSpent(who, _, fresh, held, borrowed):
                tally[who].update(spent=fresh + held, borrowed=borrowed)
            case e.Drew(int(who), cards, hits, left, good) if left and not event.refilled:
                luck[who] += hits - len(cards) * good / left
            case e.DoomSpent(amount=amount):
                doom += amount
            case e.DoomFell():
                falls += 1
    days = (entries[-1].time - entries[0].time) // 86400 + 1
    fell = f"Doom fell {markup.times(falls)}" if falls else "Doom never fell"
    lines = [
        dotted(count(days, "day"), count(len(tests), "test"), fell, doom and f"{doom} Doom spent")
    ]
    for who, did in tally.items():
        results = ", ".join(
            f"{verb} {did[outcome]}" for outcome, verb in _VERBS.items() if did[outcome]
        )
        tokens = ", ".join(
            f"{did[use]} {use}" for use in ("earned", "spent", "borrowed") if did[use]
        )
        lucky = who in luck and f"luck {luck[who]:+.1f}"
        lines.append(
            dotted(
                f"• **{markup.name(table, who)}**", results, tokens and f"Fortune {tokens}", lucky
            )
        )
    if luck:
        lines.append("-# Luck is success cards drawn, less the number the deck made likely.")
    return lines
