"""The whole state of a table. People, scenes and rooms are opaque strings."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from bot.rules import limits
from bot.rules.cards import PACK, Cards, Suit
from bot.rules.errors import RuleError, StaleError
from bot.rules.hands import Ask, Stage, Test
from bot.rules.judge import LowFoils
from bot.rules.limits import AtMost
from bot.rules.names import fold
from bot.rules.scenes import Call, Round, Track
from bot.rules.sheets import Antagonist, Protagonist


class Opposition(StrEnum):
    FOILS = "foils"
    CONTEST = "contest"


@dataclass(frozen=True)
class Settings:
    base_cards: int = 2
    low_foils: LowFoils = LowFoils.DISCARD
    opposition: Opposition = Opposition.FOILS
    remind_after: int = 48  # hours; 0 is off
    pictures: bool = True
    qualities: tuple[str, str, str, str] = ("Corpus", "Diamonds", "Hearts", "Spades")

    def quality(self, suit: Suit) -> str:
        return self.qualities[suit.place]

    def deed(self, ask: Ask) -> str:
        """Return what is tested, in a word or two."""
        return ask.skill or (self.quality(ask.suit) if ask.suit else "any Quality")

    def hand_size(self, level: int, extra: int = 0) -> int:
        return limits.HAND.clamp(self.base_cards + level + extra)


@dataclass(frozen=True)
class Seat:
    """A place in the story. It outlasts its protagonist, since the tokens it brought stay."""

    who: int
    fortune: int = 0
    deck: Cards = PACK
    cancelled: int = 0  # the last action that cancelled one of its tests


@dataclass(frozen=True)
class Story:
    id: int
    title: str = ""
    pool: int = 0
    doom: int = 0
    falls: int = 0
    deck: Cards = PACK  # the narrator's
    seats: Annotated[tuple[Seat, ...], AtMost(limits.PROTAGONISTS)] = ()
    # Oldest first: the live ones, and each seat's latest hand.
    tests: Annotated[tuple[Test, ...], AtMost(limits.TESTS)] = ()
    calls: Annotated[tuple[Call, ...], AtMost(limits.CALLS)] = ()
    rounds: Annotated[tuple[Round, ...], AtMost(limits.ROUNDS)] = ()
    tracks: Annotated[tuple[Track, ...], AtMost(limits.TRACKS)] = ()
    fell: int = 0  # the action in which Doom last fell, if that is known

    def seat(self, protagonist_id: int) -> Seat:
        return next(seat for seat in self.seats if seat.who == protagonist_id)

    def test(self, id: int, protagonist_id: int) -> Test | None:
        return next((test for test in self.tests if test.key == (id, protagonist_id)), None)

    def tests_of(self, protagonist_id: int, *stages: Stage) -> list[Test]:
        return [
            test
            for test in self.tests
            if test.who == protagonist_id and (not stages or test.stage in stages)
        ]

    def open_test(self, protagonist_id: int) -> Test | None:
        return next(iter(self.tests_of(protagonist_id, Stage.OPEN)), None)


@dataclass(frozen=True)
class Table:
    narrators: Annotated[tuple[str, ...], AtMost(limits.NARRATORS)] = ()
    settings: Settings = Settings()
    protagonists: Annotated[tuple[Protagonist, ...], AtMost(limits.SHEETS_KEPT)] = ()
    antagonists: Annotated[tuple[Antagonist, ...], AtMost(limits.FOES)] = ()
    story: Story | None = None

    @property
    def seated(self) -> list[Protagonist]:
        return [protagonist for protagonist in self.protagonists if protagonist.seated]

    @property
    def players(self) -> set[str]:
        """Those who play a seated protagonist."""
        return {protagonist.player for protagonist in self.seated}

    @property
    def people(self) -> set[str]:
        return {*self.narrators, *(protagonist.player for protagonist in self.protagonists)}

    @property
    def callers(self) -> set[str]:
        """Those who made the calls and rounds, who may have stopped narrating since."""
        return {*(call.caller for call in self.calls), *(round.caller for round in self.rounds)}

    @property
    def originals(self) -> list[Antagonist]:
        """The antagonists on file, without their copies and guises."""
        return [antagonist for antagonist in self.antagonists if not antagonist.original]

    @property
    def notes_owners(self) -> list[int]:
        """The ids that Notes are kept under."""
        foes = (antagonist.notes_owner for antagonist in self.antagonists)
        return list(dict.fromkeys([*(each.id for each in self.protagonists), *foes]))

    @property
    def short_of_grit(self) -> list[Protagonist]:
        return [
            protagonist
            for protagonist in self.seated
            if protagonist.sheet.grit < (protagonist.sheet.grit_max or 0)
        ]

    @property
    def tests(self) -> tuple[Test, ...]:
        return self.story.tests if self.story else ()

    @property
    def awaited(self) -> list[Test]:
        return [test for test in self.tests if test.awaited]

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.story.calls if self.story else ()

    @property
    def rounds(self) -> tuple[Round, ...]:
        return self.story.rounds if self.story else ()

    @property
    def tracks(self) -> tuple[Track, ...]:
        return self.story.tracks if self.story else ()

    @property
    def has_rooms(self) -> bool:
        """Whether anything of the story is in a private place."""
        return any(
            x.room for kind in (self.tests, self.calls, self.rounds, self.tracks) for x in kind
        )

    def call(self, id: int) -> Call | None:
        return next((call for call in self.calls if call.id == id), None)

    def round(self, id: int) -> Round | None:
        return next((round for round in self.rounds if round.id == id), None)

    def round_at(self, scene: str) -> Round | None:
        return next((round for round in self.rounds if round.scene == scene), None)

    def defences(self, round: Round) -> list[Test]:
        """Return the tests of every call that joined a round."""
        return [test for call in self.calls if call.round == round.id for test in call.tests]

    def foes_in(self, round: Round) -> list[Antagonist]:
        return list(filter(None, map(self.antagonist, round.foes)))

    def is_defence(self, test: Test) -> bool:
        """Return whether a test answers an attack. In format 2, only its call could tell."""
        call = self.call(test.id)
        return test.defence or bool(call and call.round and not call.is_turn and test.ask.opponent)

    def is_fight(self, round: Round) -> bool:
        """Return whether a round has had a foe. One without is a chase or an argument."""
        return bool(
            round.foes or round.gone or any(test.ask.antagonist for test in self.tests_in(round))
        )

    def fights_elsewhere(self, foe: int, scene: str, room: str = "") -> bool:
        """Return whether a foe is not in this scene's round, but in another that the room knows."""
        scenes = {
            round.scene for round in self.rounds if foe in round.foes and round.room in ("", room)
        }
        return bool(scenes) and scene not in scenes

    def foes_at(self, scene: str, room: str = "") -> list[Antagonist]:
        """Return the foes in a scene's round, and those that came on there and are in no other."""
        round = self.round_at(scene)

        def is_here(foe: Antagonist) -> bool:
            sighting = foe.sighting(room)
            if not sighting or not sighting.on_stage or self.fights_elsewhere(foe.id, scene, room):
                return False
            return sighting.scene in ("", scene) or bool(round and foe.id in round.foes)

        return list(filter(is_here, self.antagonists))

    def tracks_in(self, round: Round) -> list[Track]:
        """Return the tracks of a round's scene."""
        return [
            track
            for track in self.tracks
            if track.room in ("", round.room) and track.scene in ("", round.scene)
        ]

    def tracks_within_reach(self, scene: str, room: str) -> list[Track]:
        """Return a room's tracks, this scene's first, but for those of another scene's round."""
        others = {round.scene for round in self.rounds} - {scene}
        tracks = (
            track for track in self.tracks if track.room == room and track.scene not in others
        )
        return sorted(tracks, key=lambda track: track.scene != scene)

    def tests_in(self, round: Round) -> list[Test]:
        actions = (test for part in round.parts for test in part.actions)
        return list({test.key: test for test in (*actions, *self.defences(round))}.values())

    def party_of(self, round: Round) -> list[Protagonist]:
        """Return those who are in a round, and those who would be if they were not away."""
        seated = {protagonist.id: protagonist for protagonist in self.seated}
        ids = dict.fromkeys((*(part.who for part in round.parts), *round.absent))
        return [seated[id] for id in ids if id in seated]

    def holds_a_hand(self, protagonist_id: int) -> bool:
        """Return whether a protagonist must play an opposed hand before drawing another."""
        held = self.story.open_test(protagonist_id) if self.story else None
        return bool(held and held.awaited)

    def reports_to(self, caller: str) -> tuple[str, ...]:
        """Return who is told when a call or round finishes: its caller, or else every narrator."""
        return (caller,) if caller in self.narrators else self.narrators

    def running_story(self) -> Story:
        if self.story is None:
            raise RuleError("No story is running here. A narrator begins one with `/story start`.")
        return self.story

    def protagonist(self, protagonist_id: int) -> Protagonist:
        for protagonist in self.protagonists:
            if protagonist.id == protagonist_id:
                return protagonist
        raise RuleError("They are no longer at this table. `/status` shows who is.")

    def protagonists_named(self, name: str) -> list[Protagonist]:
        return [each for each in self.protagonists if fold(each.name) == fold(name)]

    def antagonist(self, id: int | None) -> Antagonist | None:
        return next((antagonist for antagonist in self.antagonists if antagonist.id == id), None)

    def played_by(self, person: str) -> list[Protagonist]:
        """Return a person's seated protagonists, the one they last used first."""
        own = [protagonist for protagonist in self.seated if protagonist.player == person]
        return sorted(own, key=lambda protagonist: -protagonist.used)

    def is_at(self, person: str) -> bool:
        """Return whether a person now plays or narrates."""
        return person in self.narrators or bool(self.played_by(person))

    def may_act_for(self, person: str, protagonist_id: int) -> bool:
        return person in self.narrators or self.protagonist(protagonist_id).player == person

    def label(self, test: Test) -> str:
        """Return a test's name as people type it in a command, such as "Ada #12"."""
        return f"{self.protagonist(test.who).name} #{test.id}"

    def still_out(self, call: int) -> list[Test]:
        """Return the tests of one call that have yet to be drawn."""
        return [test for test in self.tests if test.id == call and test.stage is Stage.CALLED]

    def require_unchanged(self, id: int, protagonist_id: int, revision: int) -> None:
        test = self.story.test(id, protagonist_id) if self.story else None
        if test is None or test.revision != revision:
            raise StaleError("That button is out of date.")

    def require_narrator(self, person: str) -> None:
        if person not in self.narrators:
            raise RuleError(
                "Only a narrator can do that. Ask one; if they are gone, anyone with Manage "
                "Channels can appoint another with `/table narrator`."
            )

    def editable(self, person: str, id: int) -> Protagonist | Antagonist:
        """Return the character with this id, or refuse a person who may not edit it."""
        if antagonist := self.antagonist(id):
            self.require_narrator(person)
            return antagonist
        return self.require_control(person, id)

    def in_play(self, person: str, protagonist_id: int) -> Protagonist:
        """Return a protagonist, or refuse unless they are seated and the person controls them."""
        protagonist = self.require_control(person, protagonist_id)
        if not protagonist.seated:
            raise RuleError("{} has left the table. `/join` brings them back.", protagonist.name)
        return protagonist

    def require_control(self, person: str, protagonist_id: int) -> Protagonist:
        protagonist = self.protagonist(protagonist_id)
        if not self.may_act_for(person, protagonist_id):
            raise RuleError("Only {}'s player or a narrator can do that.", protagonist.name)
        return protagonist


def players_of(table: Table, protagonists: list[int]) -> list[str]:
    players = {protagonist.id: protagonist.player for protagonist in table.seated}
    return list(
        dict.fromkeys(
            players[protagonist_id] for protagonist_id in protagonists if protagonist_id in players
        )
    )
