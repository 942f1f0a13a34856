"""The transcript: the file that a narrator can hand to the players."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile

from bot.render import events, hands, markup
from bot.render.log import IN_PRIVATE, untold
from bot.render.markup import dotted, escape
from bot.render.recaps import Recap
from bot.rules import events as e
from bot.rules import views
from bot.rules.hands import Stage, Test
from bot.rules.record import Pools
from bot.rules.views import Seen, View

Key = int | tuple[int, int]  # an action's id, or a test's key


class Transcript:
    """One entry for each test, as it last stood, and one for each other action."""

    def __init__(self, view: View) -> None:
        self._table = view
        self._blocks: dict[Key, str] = {}
        self._notes: dict[int, list[str]] = {}  # by the call or test that they began
        self._recap: Recap | None = None
        self._pools: Pools | None = None
        self._private: Key | None = None  # the last block, if it stands for what was private

    def add(self, entry: Seen, pools: Pools | None) -> None:
        """`pools` are those after the action."""
        self._add_to_recap(entry)
        note = [f"*“{escape(entry.note)}”*"] if entry.note else []
        told = tuple(filter(None, map(_without_ids, entry.events)))
        if views.is_private(entry):
            self._private = self._private or entry.id
            self._put(self._private, entry, [IN_PRIVATE], pools)
        elif not entry.events:
            self._put(entry.id, entry, [untold(entry)])
        elif entry.undone and told:
            self._put(entry.id, entry, [*note, *events.word(self._table, events.in_brief(told))])
        elif _has(told, e.RoundOpened):
            self._put(entry.id, entry, [*note, *self._word(events.beside_tests(told))])
            self._put_tests(entry, pools)
        elif told:
            self._add_action(entry, told, note, pools)

    def _add_to_recap(self, entry: Seen) -> None:
        if not entry.undone and _has(entry.events, e.StoryStarted):
            self._recap = Recap()
        if self._recap:
            self._recap.add(entry)

    def _add_action(
        self, entry: Seen, told: e.Events, note: list[str], pools: Pools | None
    ) -> None:
        rest = events.beside_tests(told)
        if tests := e.tests_in(told):  # the note and the spends then go with the test
            self._notes.setdefault(tests[0].id, []).extend(note)
            rest, note = (
                tuple(event for event in rest if not isinstance(event, e.DoomSpent | e.StoodIn)),
                [],
            )
        self._put_tests(entry, pools)
        if lines := [*note, *self._word(rest)]:
            self._put(entry.id, entry, lines, pools if pools != self._pools else None)

    def _word(self, told: e.Events) -> list[str]:
        """Return the events' lines, and after the end of a story its recap."""
        lines = events.word(self._table, told)
        if self._recap and _has(told, e.StoryEnded):
            lines += self._recap.lines(self._table)
            self._recap = None
        return lines

    def _put_tests(self, entry: Seen, pools: Pools | None) -> None:
        for test in e.tests_in(entry.events):
            self._put(test.key, entry, self._test(test), pools if test.hand else None)

    def _test(self, test: Test) -> list[str]:
        moved = hands.moved(test) if test.stage is not Stage.VOID else ""
        lines = hands.test(self._table, test)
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
        """Remove and return the text that is final, given that no test before `oldest` recurs."""

        def settled(key: Key) -> bool:
            return key[0] < oldest if isinstance(key, tuple) else key != self._private

        self._notes = {id: notes for id, notes in self._notes.items() if id >= oldest}
        keys = list(takewhile(settled, self._blocks))
        return "".join(self._blocks.pop(key) + "\n" for key in keys)

    def text(self) -> str:
        """Return all that has not been taken, and the recap of a story still running."""
        so_far = ["The story so far", *self._recap.lines(self._table), ""] if self._recap else []
        return "\n".join([*self._blocks.values(), markup.plain("\n".join(so_far))])


def _has(happened: e.Events, kind: type[e.Event]) -> bool:
    return any(isinstance(event, kind) for event in happened)


def _without_ids(event: e.Event) -> e.Event | None:
    """Return the event as the transcript tells it, or None. A Discord id means nothing on paper."""
    if isinstance(event, e.PlayerChanged):
        return replace(event, person="")
    return None if isinstance(event, e.NarratorChanged | e.Linked | e.Undone) else event
