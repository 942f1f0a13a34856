"""The transcript: the file that a narrator can hand to the players."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.ledger import Pools
from bot.rules.views import Seen, View
from bot.text import events, hands, markup
from bot.text.markup import dotted, escape
from bot.text.recaps import Recap

IN_PRIVATE = "Something happened in private."
Key = int | tuple[int, int]  # an action's id, or a test's key


class Transcript:
    """One entry for each test, as it last stood, and one for each other action."""

    def __init__(self, table: View) -> None:
        self._table = table
        self._blocks: dict[Key, str] = {}
        self._notes: dict[int, list[str]] = {}  # by the call or test that they began
        self._recap: Recap | None = None
        self._pools: Pools | None = None
        self._private: Key | None = None  # the last block, if it stands for what was private

    def add(self, entry: Seen, pools: Pools | None, *, with_note: bool) -> None:
        note = [f"*“{escape(entry.note)}”*"] if entry.note and with_note else []
        told = tuple(filter(None, map(_without_ids, entry.events)))
        if not entry.undone and any(isinstance(event, e.StoryStarted) for event in told):
            self._recap = Recap()
        if self._recap:
            self._recap.add(entry)
        if not entry.events:
            self._private = self._private or entry.id
            self._put(self._private, entry, [IN_PRIVATE], pools)
        elif told and entry.undone:
            self._put(entry.id, entry, [*note, *events.word(self._table, events.in_brief(told))])
        elif told:
            self._add_standing(entry, told, note, pools)

    def _add_standing(
        self, entry: Seen, told: e.Events, note: list[str], pools: Pools | None
    ) -> None:
        tests, rest = e.tests_in(told), events.beside_tests(told)
        opens = any(isinstance(event, e.RoundOpened) for event in rest)
        if tests and not opens:
            self._notes[tests[0].id] = self._notes.get(tests[0].id, []) + note
            rest, note = tuple(x for x in rest if not isinstance(x, e.DoomSpent | e.StoodIn)), []
        lines = [*note, *events.word(self._table, rest)]
        if self._recap and any(isinstance(event, e.StoryEnded) for event in rest):
            lines, self._recap = lines + self._recap.lines(self._table), None
        if opens:
            self._put(entry.id, entry, lines)
        for test in tests:
            self._put(test.key, entry, self._test(test), pools if test.hand else None)
        if lines and not opens:
            self._put(entry.id, entry, lines, pools if pools != self._pools else None)

    def _test(self, test: Test) -> list[str]:
        moved = hands.moved(test) if test.stage is not Stage.VOID else ""
        lines = hands.test(self._table, test, numbered=False)
        return [lines[0], *self._notes.get(test.id, ()), *lines[1:], *filter(None, [moved])]

    def _put(self, key: Key, entry: Seen, lines: list[str], pools: Pools | None = None) -> None:
        time = datetime.fromtimestamp(entry.time, UTC).strftime("%Y-%m-%d %H:%M UTC")
        after = [f"Pool {pools.pool} · Doom {pools.doom}"] if pools else []
        self._pools = pools or self._pools
        self._private = key if key == self._private else None
        self._blocks.pop(key, None)
        self._blocks[key] = markup.plain(
            "\n".join([dotted(time, entry.undone and "UNDONE"), *lines, *after, ""])
        )

    def take(self, oldest: int) -> str:
        """Give up the text that is settled, if no test older than `oldest` will come up again."""

        def settled(key: Key) -> bool:
            return key[0] < oldest if isinstance(key, tuple) else key != self._private

        self._notes = {id: notes for id, notes in self._notes.items() if id >= oldest}
        keys = list(takewhile(settled, self._blocks))
        return "".join(self._blocks.pop(key) + "\n" for key in keys)

    def text(self) -> str:
        so_far = ["The story so far", *self._recap.lines(self._table), ""] if self._recap else []
        return "\n".join([*self._blocks.values(), markup.plain("\n".join(so_far))])


def _without_ids(event: e.Event) -> e.Event | None:
    """We keep no usernames, and a Discord id means nothing on paper."""
    if isinstance(event, e.PlayerChanged):
        return replace(event, person="")
    return None if isinstance(event, e.NarratorChanged | e.Linked | e.Undone) else event
