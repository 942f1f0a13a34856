"""Who `everyone` leaves out here, and asking before one who cannot see this place is called."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from bot.client import Bot
from bot.rules import legal
from bot.rules.errors import Mend, RuleError
from bot.rules.hands import Stage
from bot.rules.moves import waits
from bot.rules.sheets import Protagonist
from bot.rules.turn import Move, Turn
from bot.rules.views import View
from bot.service.origin import Origin
from bot.service.views import rooms_in_use
from bot.text.markup import clip, listing
from cogs.ui.announce import announce_unasked
from cogs.ui.context import Interaction, members, now, origin
from cogs.ui.members import Members
from cogs.ui.state import state_of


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

    def asking_first(self, move: Move) -> Move:
        """Return the move, made to ask first if it calls on someone who cannot see this place."""

        def checked(turn: Turn) -> None:
            before, doubted = turn.view, (self.outside | self.unsure) - self.agreed
            move(turn)
            if called := [each for each in _newly_called(before, turn) if each.player in doubted]:
                raise self._question(called)

        return checked

    def _question(self, called: list[Protagonist]) -> RuleError:
        names, ids = [each.name for each in called], [each.id for each in called]
        whose = f"the player{'s' * (len(names) > 1)} of {listing('{}' for _ in names)}"
        anyway = dict.fromkeys(ids, False)
        if not self.in_thread:
            question = f"This channel is hidden from {whose}, so nothing was posted."
            return RuleError(question, *names).offering(Mend("Call anyway", outsiders=anyway))
        lead = f"This private thread does not have {whose}, so nothing was posted."
        if any(each.player in self.unsure for each in called):
            advice = "Mention me here once to add me" if self.is_shut_out else "Try again"
            lead = (
                f"I cannot see whether this private thread has {whose}, so nothing was posted. "
                f"{advice}, or call only those who are in it."
            )
        add = f"Call, and add {clip(listing(names), 40)}"
        return RuleError(f"{lead} Anyone who is added can read all of it.", *names).offering(
            Mend(add, dangerous=True, outsiders=dict.fromkeys(ids, True)),
            Mend("Call, but add nobody", outsiders=anyway),
        )


def _newly_called(before: View, turn: Turn) -> list[Protagonist]:
    """Return those whom a move has called or put in this scene's round, unless they were in it."""
    table, scene = turn.view, turn.actor.scene

    def in_round(table: View) -> Collection[int]:
        round = table.round_at(scene)
        return [part.who for part in round.parts] if round else []

    called = {test.who for test in table.tests if test.stage is Stage.CALLED and test.id >= turn.id}
    new = {*called, *in_round(table)} - set(in_round(before))
    return [each for each in table.seated if each.id in new]


async def take(interaction: Interaction) -> Attendance:
    """Return who is missing from the scene that an interaction acts in."""
    service, here, asking = interaction.client.service, origin(interaction), members(interaction)
    kept = await service.play.look(here)
    table = kept.view()
    players = {each.id: each.player for each in table.seated}
    answers = await asking.can_read(here.channel, kept.room, set(players.values()))
    decided = {
        players[id]: add for id, add in state_of(interaction).outsiders.items() if id in players
    }
    for player in (player for player, add in decided.items() if add):
        asking.admit(here.channel, player)  # so they are mentioned, which adds them
    round = table.round_at(here.channel)
    named = table.party_of(round) if round and not round.everyone else []
    unsure = {player for player, can_read in answers.items() if can_read is None}
    return Attendance(
        away=await service.reminders.away(kept.guild, kept.id),
        outside={player for player, can_read in answers.items() if can_read is False},
        unsure=unsure,
        agreed=set(decided),
        named={each.player for each in named},
        in_thread=asking.is_private_thread(here.channel, kept.room),
        is_shut_out=bool(unsure) and await asking.is_shut_out(here.channel),
    )


async def release_the_shut_out(bot: Bot, guild: str, table: int) -> None:
    """Stop waiting with `everyone` for players who have since lost sight of the place."""
    asking, nobody = Members(bot), Origin(guild, "", "", now(), table=table)
    kept = await bot.service.play.look(nobody)
    for room in rooms_in_use(kept):
        view = replace(kept, room=room).view()
        scenes = {each.scene for each in view.rounds if each.room == room}
        for scene in scenes | {each.scene for each in view.awaited if each.room == room}:
            waited_on = map(view.protagonist, legal.waited_on_with_everyone(view, scene))
            players = {each.id: each.player for each in waited_on}
            can = await asking.can_read(scene, room, set(players.values()))
            if out := [who for who, player in players.items() if can[player] is False]:
                there = replace(nobody, channel=scene, room=room)
                done = await bot.service.play.act(
                    there, partial(waits.go_on_without, protagonists=out)
                )
                await announce_unasked(bot, done, only_reports=True)
