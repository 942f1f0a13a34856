"""One action at a table. `apply` is the pure function; a Turn is its scratch paper."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from bot.rules.errors import RuleError
from bot.rules.events import DoomFell, Event, Events, Tested
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.table import Seat, Story, Table

C = TypeVar("C", bound=Character)


@dataclass(frozen=True)
class Actor:
    person: str
    scene: str = ""
    manager: bool = False  # may appoint narrators without being one


class Turn:
    def __init__(self, table: Table, actor: Actor, id: int, rng: Random) -> None:
        self.table = table
        self.actor = actor
        self.id = id
        self.rng = rng
        self.events: list[Event] = []
        self.shown: dict[tuple[int, int], Test] = {}

    @property
    def story(self) -> Story:
        return self.table.running_story()

    @story.setter
    def story(self, story: Story) -> None:
        self.table = replace(self.table, story=story)

    def require_narrator(self) -> None:
        self.table.require_narrator(self.actor.person)

    def act_for(self, who: int) -> Protagonist:
        protagonist = self.table.require_control(self.actor.person, who)
        if not protagonist.seated:
            raise RuleError("{} has left the table. `/join` brings them back.", protagonist.name)
        if protagonist.player == self.actor.person:
            protagonist = replace(protagonist, used=self.id)
            self.put_character(protagonist)
        return protagonist

    def reveal(self, id: int) -> Antagonist:
        """Use an antagonist in the open."""
        for antagonist in self.table.antagonists_seen_by(self.actor.person):
            if antagonist.id == id:
                antagonist = replace(antagonist, known=True)
                self.put_character(antagonist)
                return antagonist
        raise RuleError("That antagonist is not on file. `/antagonist list` shows who is.")

    def put_character(self, character: Protagonist | Antagonist) -> None:
        if isinstance(character, Protagonist):
            self.table = replace(self.table, protagonists=_put(self.table.protagonists, character))
        else:
            self.table = replace(self.table, antagonists=_put(self.table.antagonists, character))

    def put_seat(self, seat: Seat) -> None:
        seats = tuple(seat if each.who == seat.who else each for each in self.story.seats)
        self.story = replace(self.story, seats=seats)

    def put_test(self, test: Test, *, latest: bool = False, show: bool = True) -> Test:
        test = replace(test, revision=self.id)
        tests = {each.key: each for each in self.story.tests}
        if latest:
            tests.pop(test.key, None)
        tests[test.key] = test
        # Older closed tests live only in the log, so the state does not grow with play.
        last = {each.who: each for each in tests.values() if each.hand}
        kept = (
            t for t in tests.values() if t.live or (t.stage is Stage.CLOSED and t is last[t.who])
        )
        self.story = replace(self.story, tests=tuple(kept))
        if show:
            self.shown[test.key] = test
        return test

    def doom_falls(self) -> None:
        """The pool has run out. One action brings Doom down at most once."""
        if not any(isinstance(event, DoomFell) for event in self.events):
            story = self.story
            self.story = replace(story, pool=story.doom, doom=0, falls=story.falls + 1)
            self.events.append(DoomFell(story.falls + 1, story.doom))


def _put(characters: tuple[C, ...], character: C) -> tuple[C, ...]:
    return tuple({each.id: each for each in (*characters, character)}.values())


Move = Callable[[Turn], None]


def apply(table: Table, actor: Actor, id: int, rng: Random, move: Move) -> tuple[Table, Events]:
    """The table after a move, and what happened. `id` must exceed every earlier one."""
    turn = Turn(table, actor, id, rng)
    move(turn)
    story = turn.table.story
    if story and story.doom and not story.pool:
        turn.doom_falls()
    return turn.table, (*map(Tested, turn.shown.values()), *turn.events)
