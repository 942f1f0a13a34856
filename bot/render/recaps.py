"""How a story went. It is counted an entry at a time, so a long log need not be held."""

from collections import Counter, defaultdict

from bot.render import boards, markup
from bot.render.markup import count, dotted
from bot.rules import events as e
from bot.rules.hands import Stage
from bot.rules.judge import Outcome
from bot.rules.scenes import Track
from bot.rules.views import Seen, View

_VERBS = {Outcome.SUCCESS: "won", Outcome.DRAW: "tied", Outcome.FAILURE: "lost"}


class Recap:
    def __init__(self) -> None:
        self._outcomes: dict[tuple[int, int], Outcome] = {}
        self._tokens: dict[int, Counter[str]] = defaultdict(Counter)
        self._luck: dict[int, float] = defaultdict(float)
        self._falls = self._doom = self._last = 0
        self._first: int | None = None
        self._last_tracks: tuple[Track, ...] | None = None  # set once the story has ended

    def add(self, entry: Seen) -> None:
        if self._first is None:
            self._first = entry.time
        self._last = entry.time
        if not entry.undone:
            for event in entry.events:
                self._count(event)

    def _count(self, event: e.Event) -> None:
        match event:
            case e.Tested(test) if test.awaited or test.stage is Stage.VOID:
                self._outcomes.pop(test.key, None)
            case e.Tested(test):
                self._outcomes[test.key] = test.verdict.outcome
            case e.Earned(who, _, taken):
                self._tokens[who]["earned"] += taken
            case e.FortuneSpent(who, _, fresh, held, borrowed):
                self._tokens[who].update(spent=fresh + held, borrowed=borrowed)
            case e.Drew(int(who), cards, hits, left, good) if left and not event.refilled:
                self._luck[who] += hits - len(cards) * good / left
            case e.DoomSpent(amount=amount):
                self._doom += amount
            case e.DoomFell():
                self._falls += 1
            case e.StoryEnded():
                self._last_tracks = event.tracks

    def lines(self, view: View, until: int = 0) -> list[str]:
        """Return the recap of a story that lasted `until` that time, or until its last action."""
        days = (max(until, self._last) - (self._first or 0)) // 86400 + 1
        fell = f"Doom fell {markup.times(self._falls)}" if self._falls else "Doom never fell"
        spent = self._doom and f"{self._doom} Doom spent"
        lines = [dotted(count(days, "day"), count(len(self._outcomes), "test"), fell, spent)]
        lines += boards.tracks(view.tracks if self._last_tracks is None else self._last_tracks)
        outcomes: dict[int, Counter[Outcome]] = defaultdict(Counter)
        for (_, protagonist_id), outcome in self._outcomes.items():
            outcomes[protagonist_id][outcome] += 1
        for protagonist_id in dict.fromkeys([*outcomes, *self._tokens, *self._luck]):
            lines.append(self._protagonist_line(view, protagonist_id, outcomes[protagonist_id]))
        if self._luck:
            lines.append("-# Luck is success cards drawn, less the number the deck made likely.")
        return lines

    def _protagonist_line(self, view: View, protagonist_id: int, outcomes: Counter[Outcome]) -> str:
        used = self._tokens.get(protagonist_id, Counter())
        results = [
            f"{verb} {outcomes[outcome]}" for outcome, verb in _VERBS.items() if outcomes[outcome]
        ]
        tokens = [f"{used[use]} {use}" for use in ("earned", "spent", "borrowed") if used[use]]
        return dotted(
            f"• **{markup.name(view, protagonist_id)}**",
            ", ".join(results),
            tokens and f"Fortune {', '.join(tokens)}",
            protagonist_id in self._luck and f"luck {self._luck[protagonist_id]:+z.1f}",
        )
