"""/round and /track: the narrator's side of keeping count in a scene."""

from collections.abc import Callable, Collection
from dataclasses import replace

from bot.client import Bot
from bot.parse import spend_options
from bot.parse.round_options import RoundOptions
from bot.rules import limits
from bot.rules.errors import Mend, RuleError
from bot.rules.moves import rounds, tracks
from bot.rules.turn import Turn
from bot.service.views import table_view, view_before
from bot.text import replies
from cogs.ui import attendance, next_round, reply, suggest
from cogs.ui.announce import announce, narrate, narrator_only
from cogs.ui.buttons import offers, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.forms.next_round import read_next_round_form, show_next_round_form
from cogs.ui.options import LIST, Option


class Rounds(Cog):
    async def _move_on(
        self, interaction: Interaction, move: Callable[[Turn, Collection[str]], None], note: str
    ) -> None:
        """Make a move that may open a round. It is given the players that `everyone` skips."""
        here, present = origin(interaction), await attendance.take(interaction)
        asking = present.asking_first(lambda turn: move(turn, present.out_of_rounds))
        done = await self.service.play.act(here, narrator_only(asking), note)
        table, more = done.kept.view(), []
        if round := table.round(done.entry.id):
            more += replies.cut_short(view_before(done, here.person).round_at(here.channel))
            wanted = table.seated if round.everyone else table.party_of(round)
            left_out = {each.player for each in wanted if not round.part(each.id)}
            skipped = replies.skipped(table, left_out & present.away - present.outside)
            more += (f"{line} Acting here rejoins." for line in skipped)
            more += replies.shut_out(table, done.kept.room, left_out & present.outside)
            more += replies.all_away(table, round, present.away)
        await announce(interaction, done, more, checking=[here.channel])

    @slash(
        "round",
        "Narrator: open a round here, or the next one",
        against=Option("The foes, who come on stage", suggest.several_foes, length=LIST),
        defend=Option(
            "A skill or Quality: the first foe attacks each protagonist", suggest.defences
        ),
        who=Option("Names (default: everyone)", suggest.party, length=LIST),
        end="End the rounds here instead",
        plan="Choose the foes, and whom each attacks, in a form",
    )
    async def round(
        self,
        interaction: Interaction,
        against: str | None = None,
        defend: str | None = None,
        who: str | None = None,
        note: str | None = None,
        end: bool = False,
        plan: bool = False,
    ) -> None:
        options, note = RoundOptions(against, defend, who), note or ""
        if end and await self._offer_other_rounds(interaction):
            return
        if plan:
            await self._show_form(interaction, None if end else options, note=note)
        elif end:
            await narrate(interaction, rounds.end, note)
        else:
            await self._move_on(
                interaction, lambda t, away: next_round.begin(t, options, away), note
            )

    async def _offer_other_rounds(self, interaction: Interaction) -> bool:
        """With no round here to end, ask about the others, and return whether that was done."""
        here = origin(interaction)
        view = table_view(await self.service.play.look_as_narrator(here), here.person)
        others = view.table.rounds
        if not others or view.table.round_at(here.channel):
            return False
        lines = [f"{n}. Round {each.number} in <#{each.scene}>" for n, each in enumerate(others, 1)]
        lead = "No round is open here. End one from afar, as when its thread is gone?"
        await reply.tell(interaction, [lead, *lines], *offers.to_end_from_afar(view, others))
        return True

    @handles(verbs.EndRound)
    async def press_end(self, interaction: Interaction, verb: verbs.EndRound) -> None:
        def move(turn: Turn) -> None:
            rounds.current(turn.table, verb.round)  # refuses if it is over
            rounds.end(turn)

        await narrate(interaction, move)

    async def _show_form(
        self, interaction: Interaction, options: RoundOptions | None, id: int = 0, note: str = ""
    ) -> None:
        """With no `options`, the form ends the rounds. `id` is the round that it follows."""
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        view, actor = table_view(kept, here.person), replace(here.actor, room=kept.room)
        round = rounds.current(view.table, id) if id else view.table.round_at(here.channel)
        if not round and not options:
            raise RuleError("No round is open here. `/round` opens one.")
        if round and options and options.who:
            raise RuleError(
                "The form keeps the same protagonists. To change them, use `who` without `plan`."
            ).offering(Mend("Keep them", {"who": None}), Mend("Skip the form", {"plan": False}))
        # A form cannot wait for Discord, so who can see this place is asked when it is submitted.
        away = await self.service.reminders.away(kept.guild, kept.id)
        await show_next_round_form(interaction, view, actor, away, options, note)

    @handles(verbs.MoveOn)
    async def press_move_on(self, interaction: Interaction, verb: verbs.MoveOn) -> None:
        await self._show_form(interaction, None if verb.end else RoundOptions(), verb.round)

    @handles(verbs.Planned)
    async def submit_plan(self, interaction: Interaction, verb: verbs.Planned) -> None:
        form = read_next_round_form(interaction)

        def move(turn: Turn, away: Collection[str]) -> None:
            next_round.require_same_basis(turn, verb)
            next_round.mark(turn, verb.round, form, verb.remarks)
            if verb.end:
                next_round.dismiss(turn, form)
                rounds.end(turn)
            else:
                next_round.begin_as_planned(turn, form, away)

        await self._move_on(interaction, move, form.note)

    @slash(
        "track",
        "Narrator: keep a counter for a ritual or a chase",
        name=Option("What it counts", suggest.tracks),
        add=Option("How much to add, or with a minus, to take away", span=limits.TRACK_STEP),
        of=Option("Where it ends; 0 for no end", span=limits.TRACK),
    )
    async def track(
        self,
        interaction: Interaction,
        name: str,
        add: int = 0,
        of: int | None = None,
        remove: bool = False,
    ) -> None:
        def move(turn: Turn) -> None:
            meant = spend_options.track(turn.view, turn.actor, name, removing=remove)
            if remove:
                tracks.remove(turn, meant)
            else:
                tracks.advance(turn, meant, add, of)

        await narrate(interaction, move)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Rounds(bot))
