"""Whom each person spoke as through a story, as far as their actions tell.

Whoever began it is its narrator throughout. Anyone else is the protagonist that they last used,
even if they are made a narrator too.
"""

from bisect import bisect
from collections import defaultdict

from bot.render import turns
from bot.rules import events as e
from bot.rules.views import Seen

NARRATOR = 0  # any other role is a protagonist's id


class Roles:
    def __init__(self) -> None:
        self._changes: dict[str, list[tuple[int, int | None]]] = defaultdict(list)
        self._now: dict[str, int | None] = {}  # by person. None once they have given theirs up
        self._teller = ""
        self._left: set[int] = set()  # their players keep the name until they take another
        self._moment = 0

    def add(self, entry: Seen, moment: int) -> None:
        self._moment = moment
        is_own = not any(isinstance(event, e.StoodIn) for event in entry.events)
        if is_own and (who := turns.whose(entry)):
            self._take(entry.actor, who)
        for event in entry.events:
            match event:
                case e.StoryStarted():
                    self._take(entry.actor, NARRATOR)
                    self._teller = entry.actor
                case e.NarratorChanged(person, removed=False):
                    self._take_if_free(person, NARRATOR)
                case e.NarratorChanged(person) if self._now.get(person) == NARRATOR:
                    self._teller = "" if person == self._teller else self._teller
                    self._take(person, None)
                case e.Joined(who):
                    self._left.discard(who)
                    self._take(entry.actor, who)
                case e.Left(who):
                    self._left.add(who)
                case e.PlayerChanged(who, person):
                    for former in [each for each, role in self._now.items() if role == who]:
                        self._take(former, None)
                    self._take_if_free(person, who)

    def _take(self, person: str, role: int | None) -> None:
        if person and person != self._teller and role != self._now.get(person):
            self._now[person] = role
            self._changes[person].append((self._moment, role))

    def _take_if_free(self, person: str, role: int) -> None:
        if (held := self._now.get(person)) is None or held in self._left:
            self._take(person, role)

    def at(self, person: str, moment: int) -> int | None:
        """Return a person's role then, or before their first, that one. None if they had none."""
        changes = self._changes.get(person)
        if not changes:
            return None
        return changes[max(bisect(changes, moment, key=lambda change: change[0]) - 1, 0)][1]
