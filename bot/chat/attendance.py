"""Who `everyone` leaves out here, and asking before one who cannot see this place is called."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.chat.context import Context
from bot.render.markup import clip, listing
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Stage
from bot.rules.moves import cast
from bot.rules.sheets import Protagonist
from bot.rules.turn import Move, Turn
from bot.rules.views import View
from bot.store import waits


@dataclass(frozen=True)
class Attendance:
    """Each set holds players' ids."""

    away: set[str]
    outside: set[str]  # they cannot see this place
    unsure: set[str]  # Discord would not say whether they are in this thread
    agreed: set[str]  # the narrator has been asked about them, and has answered
    named: set[str]  # they were put in this scene's round by name
    in_thread: bool
    is_shut_out: bool  # the bot has not been added to this thread

    @property
    def skipped(self) -> set[str]:
        return self.away | self.outside

    @property
    def out_of_rounds(self) -> set[str]:
        """One who was named stays in the next round, whether or not they can see it."""
        return self.away | (self.outside - self.named)

    def telling_of_wounds(self, move: Move) -> Move:
        """Return the move, made to tell a player of a wound even if they cannot see this place."""
        return cast.telling_outsiders(self.outside | self.unsure, move)

    def asking_first(self, move: Move) -> Move:
        """Return the move, made to ask first if it calls on someone who cannot see this place."""

        def checked(turn: Turn) -> None:
            before, doubted = turn.view, (self.outside | self.unsure) - self.agreed
            move(turn)
            if called := [
                protagonist
                for protagonist in _newly_called(before, turn)
                if protagonist.player in doubted
            ]:
                raise self._question(called)

        return checked

    def _question(self, called: list[Protagonist]) -> RuleError:
        names, ids = (
            [protagonist.name for protagonist in called],
            [protagonist.id for protagonist in called],
        )
        whose = f"the player{'s' * (len(names) > 1)} of {listing('{}' for _ in names)}"
        anyway, adding = ({_answer(id): add for id in ids} for add in (0, 1))
        if not self.in_thread:
            question = f"This channel is hidden from {whose}, so nothing was posted."
            return RuleError(question, *names).offering(Choice("Call anyway", answers=anyway))
        lead = f"This private thread does not have {whose}, so nothing was posted."
        if any(protagonist.player in self.unsure for protagonist in called):
            advice = "Mention me here once to add me" if self.is_shut_out else "Try again"
            lead = (
                f"I cannot see whether this private thread has {whose}, so nothing was posted. "
                f"{advice}, or call only those who are in it."
            )
        add = f"Call, and add {clip(listing(names), 40)}"
        return RuleError(f"{lead} Anyone who is added can read all of it.", *names).offering(
            Choice(add, dangerous=True, answers=adding),
            Choice("Call, but add nobody", answers=anyway),
        )


def _answer(protagonist_id: int) -> str:
    """Return the name of the answer that says whether to add their player to the thread."""
    return f"add {protagonist_id}"


def _newly_called(before: View, turn: Turn) -> list[Protagonist]:
    """Return those whom a move has called or put in this scene's round, unless they were in it."""
    view = turn.view

    def in_round(view: View) -> Collection[int]:
        round = view.round_here
        return [part.who for part in round.parts] if round else []

    called = {test.who for test in view.tests if test.stage is Stage.CALLED and test.id >= turn.id}
    new = {*called, *in_round(view)} - set(in_round(before))
    return [protagonist for protagonist in view.seated if protagonist.id in new]


async def take(ctx: Context) -> Attendance:
    """Return who is missing from the scene that an interaction acts in."""
    view, asking = await ctx.view(public=True), ctx.members
    players = {protagonist.id: protagonist.player for protagonist in view.seated}
    answers = await asking.can_read(ctx.scene, view.room, set(players.values()))
    asked = (id for id in players if _answer(id) in ctx.answers)
    decided = {players[id]: ctx.answers[_answer(id)] for id in asked}
    for player in (player for player, add in decided.items() if add):
        asking.admit(ctx.scene, player)  # so they are mentioned, which adds them
    round = view.round_here
    named = view.party_of(round) if round and not round.everyone else []
    unsure = {player for player, can_read in answers.items() if can_read is None}
    return Attendance(
        away=await ctx.store.run(waits.away, ctx.origin.guild, view.id),
        outside={player for player, can_read in answers.items() if can_read is False},
        unsure=unsure,
        agreed=set(decided),
        named={protagonist.player for protagonist in named},
        in_thread=asking.is_private_thread(ctx.scene, view.room),
        is_shut_out=bool(unsure) and await asking.is_shut_out(ctx.scene),
    )
