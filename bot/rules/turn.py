"""One action at a table. `apply` is the pure function; a Turn is its scratch paper."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from bot.rules import limits, moving, progress
from bot.rules.cards import Card, Cards, draw
from bot.rules.errors import RuleError, StaleError
from bot.rules.events import DoomFell, Drew, Event, Events, Numbered, StoodIn, Tested, is_secret
from bot.rules.hands import Stage, Test
from bot.rules.names import check_new
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Character, Protagonist, Sheet, Sighting, check_not_reserved
from bot.rules.table import Seat, Story, Table
from bot.rules.views import View, Viewer, view

C = TypeVar("C", bound=Character)


@dataclass(frozen=True)
class Actor:
    person: str
    scene: str = ""
    manager: bool = False  # may appoint narrators without being one
    room: str = ""  # set if the scene is private

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.person, self.room, self.scene)


class Turn:
    def __init__(self, table: Table, actor: Actor, id: int, rng: Random) -> None:
        self.table = table
        self.actor = actor
        self.id = id
        self.rng = rng
        self.events: list[Event] = []
        self.shown: dict[tuple[int, int], Test] = {}
        self.last = id

    @property
    def view(self) -> View:
        """The table as the actor knows it. Read what they typed against this, never the whole."""
        return view(self.table, self.actor.viewer)

    @property
    def narrating(self) -> bool:
        return self.actor.person in self.table.narrators

    def number(self) -> int:
        """Return a new id, for an action that makes several things of a kind."""
        self.last += 1
        return self.last

    @property
    def story(self) -> Story:
        return self.table.running_story()

    @story.setter
    def story(self, story: Story) -> None:
        self.table = replace(self.table, story=story)

    def require_narrator(self) -> None:
        self.table.require_narrator(self.actor.person)

    def in_play(self, protagonist_id: int) -> Protagonist:
        return self.table.in_play(self.actor.person, protagonist_id)

    def act_for(self, protagonist_id: int) -> Protagonist:
        """Return a protagonist in play, noting that their player or a narrator acts for them."""
        protagonist = self.in_play(protagonist_id)
        if protagonist.player != self.actor.person:
            if StoodIn(protagonist_id) not in self.events:
                self.events.append(StoodIn(protagonist_id))
        elif protagonist.used != self.id:
            protagonist = replace(protagonist, used=self.id)
            self.put_character(protagonist)
        return protagonist

    def reaches(self, test: Test) -> bool:
        """Return whether a test can be played from where the actor is."""
        return self.actor.viewer.reaches(test)

    def take_up(self, test: Test) -> Test:
        """Return the test to play here. Refuse one from another room, so that nothing leaks."""
        if not self.reaches(test):
            raise RuleError(
                f"That test is {'in private' if test.room else 'in the open'}, at <#{{}}>. "
                "Continue it there, with its buttons. Failing that, a narrator can `/cancel` it.",
                test.scene,
            )
        # Its scene may have been made private since, or format 1 may not have recorded that.
        return test if test.room or not self.actor.room else replace(test, room=self.actor.room)

    def filed(self, id: int) -> Antagonist:
        """Return an antagonist, or refuse if the actor may not name it."""
        antagonist = self.table.antagonist(id)
        if antagonist is None or not (self.narrating or antagonist.sighting(self.actor.room)):
            raise RuleError("That antagonist is not on file. `/antagonist list` shows who is.")
        return antagonist

    def sighting(self, id: int) -> Sighting:
        """Return how an antagonist has been met here, or else how it would first be."""
        antagonist = self.filed(id)
        first = Sighting(antagonist.sheet, Sheet(antagonist.name_on_arrival))
        return antagonist.sighting(self.actor.room) or first

    def reveal(self, id: int) -> Antagonist:
        """Bring an antagonist on stage here, under the name that it is known by.

        One that is in another scene's round stays there.
        """
        antagonist, scene, room = self.filed(id), self.actor.scene, self.actor.room
        if antagonist.on_stage(room) and self.table.fights_elsewhere(id, scene, room):
            return antagonist
        return self.put_sighting(id, replace(self.sighting(id), on_stage=True))

    def put_sighting(self, id: int, sighting: Sighting) -> Antagonist:
        """Record a sighting. One that is on stage joins this scene's round."""
        antagonist, round = self.note_sighting(id, sighting), self.table.round_at(self.actor.scene)
        if round and sighting.on_stage and id not in round.foes:
            on_file = (foe.id for foe in self.table.foes_in(round))
            self.put_round(replace(round, foes=(*on_file, id)))
        return antagonist

    def note_sighting(self, id: int, sighting: Sighting) -> Antagonist:
        """Record what the players here know of an antagonist, and return it."""
        antagonist, room = self.filed(id), self.actor.room
        if not antagonist.sighting(room):
            self.check_shown_name(id, sighting.shown.name)
        if sighting.on_stage and not antagonist.on_stage(room):
            sighting = replace(sighting, scene=self.actor.scene)
        if sighting != antagonist.sighting(room):
            seen = {each.room: each for each in antagonist.seen}
            if room not in seen and len(seen) >= limits.ROOMS:
                raise RuleError(
                    f"{{}} has been met in {limits.ROOMS} places, and I can keep no more apart. "
                    "A narrator can file a new antagonist for this one.",
                    sighting.shown.name,
                )
            seen[room] = replace(sighting, room=room)
            antagonist = replace(antagonist, known="" in seen, seen=tuple(seen.values()))
            self.put_character(antagonist)
        return antagonist

    def check_shown_name(self, id: int, name: str) -> None:
        """Refuse to show an antagonist by a name that players here know another by."""
        check_not_reserved(name)
        room, others = (
            self.actor.room,
            (antagonist for antagonist in self.table.antagonists if antagonist.id != id),
        )
        taken = (antagonist.seen_as(room) for antagonist in others if antagonist.sighting(room))
        check_new(name, taken, "antagonists that players have met")

    def put_round(self, round: Round) -> None:
        rounds = {each.scene: each for each in (*self.story.rounds, round)}
        self.story = replace(self.story, rounds=tuple(rounds.values()))

    def put_character(self, character: Protagonist | Antagonist) -> None:
        if isinstance(character, Protagonist):
            self.table = replace(self.table, protagonists=_put(self.table.protagonists, character))
        else:
            self.table = replace(self.table, antagonists=_put(self.table.antagonists, character))

    def put_seat(self, seat: Seat) -> None:
        seats = tuple(seat if other.who == seat.who else other for other in self.story.seats)
        self.story = replace(self.story, seats=seats)

    def put_test(self, test: Test, *, latest: bool = False, show: bool = True) -> Test:
        """Store a test with its verdict, and return it as stored.

        `latest` makes it the protagonist's newest, and `show` puts it among the action's events.
        """
        shown = self.id if show else test.shown
        if (test.revision, test.shown) != (self.id, shown):
            test = replace(test, revision=self.id, shown=shown)
        test.announce(test.verdict if test.hand else None)
        tests = {each.key: each for each in self.story.tests}
        if latest:
            tests.pop(test.key, None)
        tests[test.key] = test
        kept = _still_needed(tests.values())
        self.story = progress.update_copies(replace(self.story, tests=kept), test)
        if show:
            self.shown[test.key] = test
        return test

    def doom_falls(self) -> None:
        """Turn Doom into the new pool, which has run out. It happens at most once in an action."""
        if not self.doom_fell:
            story, fall = self.story, self.story.falls + 1
            rounds = (
                replace(round, falls=(*round.falls, fall)[-limits.ROUND_FALLS :])
                for round in story.rounds
            )
            self.story = replace(
                story, pool=story.doom, doom=0, falls=fall, fell=self.id, rounds=tuple(rounds)
            )
            self.events.append(DoomFell(fall, story.doom))

    @property
    def doom_fell(self) -> bool:
        return any(isinstance(event, DoomFell) for event in self.events)


def _still_needed(tests: Collection[Test]) -> tuple[Test, ...]:
    """Return the live tests, and each protagonist's latest hand if it is closed.

    Older ones live only in the log, so that the state does not grow with play.
    """
    last = {test.who: test for test in tests if test.hand}
    return tuple(
        test
        for test in tests
        if test.live or (test.stage is Stage.CLOSED and test is last[test.who])
    )


def _put(characters: tuple[C, ...], character: C) -> tuple[C, ...]:
    return tuple({each.id: each for each in (*characters, character)}.values())


Move = Callable[[Turn], None]


def apply(table: Table, actor: Actor, id: int, rng: Random, move: Move) -> tuple[Table, Events]:
    """Return the table after a move, and what happened.

    `id` must exceed every earlier one, and the `last` of every earlier `Numbered` event.
    """
    table = moving.into_room(progress.prune_finished_calls(table), actor.scene, actor.room)
    turn = Turn(table, actor, id, rng)
    move(turn)
    story = turn.table.story
    if story and story.doom and not story.pool:
        turn.doom_falls()
    events = (*map(Tested, turn.shown.values()), *turn.events)
    if events and is_secret(events):
        return progress.mark_calls_read(turn.table, actor.person), events
    if round := turn.table.round_at(actor.scene):
        turn.put_round(progress.record_spends(turn.table, round, id, events))
    table, finished = progress.mark_finished(turn.table, actor.person, id)
    return table, (*events, *finished, *([Numbered(turn.last)] if turn.last > id else []))


def narrator_only(move: Move) -> Move:
    """Check the role before the move reads its options, so that an error cannot leak a secret."""

    def checked(turn: Turn) -> None:
        turn.require_narrator()
        move(turn)

    return checked


def unless_anothers(move: Move) -> Move:
    """Return a public button's move. A narrator who also plays may have taken it for their own."""

    def checked(turn: Turn) -> None:
        move(turn)
        for event in turn.events:
            if isinstance(event, StoodIn) and turn.table.played_by(turn.actor.person):
                name = turn.table.protagonist(event.who).name
                raise StaleError("That button is {}'s. You can act for them here.", name)

    return checked


def draw_from(
    turn: Turn,
    protagonist_id: int | None,
    count: int,
    good: Callable[[Card], bool],
    held: Cards = (),
) -> Cards:
    """Draw and return cards from a protagonist's deck, or with None from the narrator's."""
    deck = turn.story.deck if protagonist_id is None else turn.story.seat(protagonist_id).deck
    cards, left = draw(deck, count, turn.rng, held)
    if protagonist_id is None:
        turn.story = replace(turn.story, deck=left)
    else:
        turn.put_seat(replace(turn.story.seat(protagonist_id), deck=left))
    turn.events.append(
        Drew(protagonist_id, cards, sum(map(good, cards)), len(deck), sum(map(good, deck)))
    )
    return cards
