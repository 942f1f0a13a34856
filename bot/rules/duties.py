"""The one list of what play waits for: who owes what, where, since when, and what they can do.

It is derived from the table and never stored. Given a view, it has only what that viewer may know.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.rules.hands import Stage, Test
from bot.rules.scenes import Part, Round
from bot.rules.table import Table


class Task(Enum):
    ACT = auto()  # take a turn in a round, or pass it
    DEFEND = auto()  # draw against an attack in a round, which cannot be passed
    DRAW = auto()  # draw for any other call, or pass it
    PLAY = auto()  # play an opposed hand
    ANSWER = auto()  # the narrator's: answer a played hand
    NEXT_ROUND = auto()  # the narrator's: go on from a finished round


@dataclass(frozen=True)
class Duty:
    """One thing that play waits for. It stays equal while other things change around it."""

    task: Task
    who: int  # the protagonist whose turn or test it is, or 0 for the next round
    people: tuple[str, ...]  # any of whom can do it
    scene: str
    room: str
    since: int  # the action from which it has waited
    test: Test | None = None
    round: Round | None = field(default=None, compare=False)  # that it is a part of
    blocked: bool = field(default=False, compare=False)  # no draw until their open hand is played

    @property
    def id(self) -> int:
        """The id of its call, hand or round. Whatever begins later has a greater one."""
        if self.test:
            return self.test.id
        return self.round.id if self.round and self.task is Task.ACT else self.since

    @property
    def is_narrators(self) -> bool:
        return self.task in (Task.ANSWER, Task.NEXT_ROUND)

    @property
    def is_with_everyone(self) -> bool:
        """Whether a player owes it as one of a crowd: in a round for all, or a call to several."""
        if self.task is Task.DRAW and self.test and self.test.party and not self.test.defence:
            return True
        return bool(self.round and self.round.everyone) and not self.is_narrators


def at_table(table: Table) -> list[Duty]:
    """Return every duty: each round's, and then the tests outside them, oldest first."""
    found = [duty for round in table.rounds for duty in in_round(table, round)]
    in_rounds = {duty.test.key for duty in found if duty.test}
    return found + [_for_test(table, test) for test in table.awaited if test.key not in in_rounds]


def in_round(table: Table, round: Round) -> list[Duty]:
    """Return a round's duties, in the order of its board. It finishes when there are none."""
    return list(_in_round(table, round))


def in_scene(table: Table, scene: str) -> list[Duty]:
    """Return a scene's duties, with any hand of its round that was drawn somewhere else."""
    return [duty for duty in at_table(table) if scene in (duty.scene, (duty.round or duty).scene)]


def of_person(table: Table, person: str) -> list[Duty]:
    return [duty for duty in at_table(table) if person in duty.people]


def of_protagonist(table: Table, protagonist_id: int, scene: str) -> list[Duty]:
    """Return what a protagonist's player owes in a scene."""
    here = in_scene(table, scene)
    return [duty for duty in here if duty.who == protagonist_id and not duty.is_narrators]


def protagonists(duties: Iterable[Duty]) -> list[int]:
    """Return the protagonists whose players owe any of these, each once."""
    return list(dict.fromkeys(duty.who for duty in duties if not duty.is_narrators))


def out_in(table: Table, round: Round) -> list[int]:
    """Return the protagonists whom a round still waits for."""
    return protagonists(in_round(table, round))


def _in_round(table: Table, round: Round) -> Iterator[Duty]:
    awaited = [test for test in table.tests_in(round) if test.awaited]
    for part in round.parts:
        if not part.acted:
            yield _for_turn(table, round, part)
        yield from (_for_test(table, test, round) for test in awaited if test.who == part.who)
    if round.finished:
        narrators = table.reports_to(round.caller)
        yield Duty(
            Task.NEXT_ROUND, 0, narrators, round.scene, round.room, round.finished, round=round
        )


def _for_turn(table: Table, round: Round, part: Part) -> Duty:
    return Duty(
        Task.ACT,
        part.who,
        (table.protagonist(part.who).player,),
        round.scene,
        round.room,
        part.since or round.id,
        round=round,
        blocked=table.holds_a_hand(part.who),
    )


def _for_test(table: Table, test: Test, round: Round | None = None) -> Duty:
    people: tuple[str, ...] = (table.protagonist(test.who).player,)
    if test.stage is Stage.WAITING:
        task, people = Task.ANSWER, table.narrators
    elif test.stage is Stage.OPEN:
        task = Task.PLAY
    else:
        task = Task.DEFEND if round and table.is_defence(test) else Task.DRAW
    blocked = test.stage is Stage.CALLED and table.holds_a_hand(test.who)
    return Duty(task, test.who, people, test.scene, test.room, test.since, test, round, blocked)
