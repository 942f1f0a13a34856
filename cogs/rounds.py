"""/round and /track: the narrator's side of keeping count in a scene."""

from collections.abc import Collection

from bot.client import Bot
from bot.parse import damage_form, spend_options
from bot.parse.round_options import RoundOptions
from bot.rules import limits
from bot.rules.moves import conditions, rounds, stage, tracks
from bot.rules.turn import Move, Turn
from bot.service.views import table_view, view_before
from bot.text import replies
from cogs.ui import suggest, targets
from cogs.ui.announce import announce, narrate, narrator_only
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.forms.next_round import NextRoundForm, read_next_round_form, show_next_round_form
from cogs.ui.options import LIST, Option


def _begin(turn: Turn, options: RoundOptions, away: Collection[str]) -> None:
    plan = options.plan(turn.view, turn.actor.person, turn.actor.scene, away)
    foes = [targets.shown_as_typed(turn, each) for each in plan.named]
    rounds.begin(turn, plan.party, foes, plan.attack, everyone=plan.everyone)


def _apply_form(turn: Turn, round_id: int, form: NextRoundForm) -> None:
    """Mark the form's damage, and take its leaving foes off the stage."""
    round = rounds.current(turn.view, round_id)
    fighters = damage_form.with_true_names(turn.view, damage_form.fighters(turn.view, round))
    for wound in damage_form.read(fighters, form.damage, form.condition):
        conditions.worsen(turn, wound.who, wound.condition, wound.add)
    if leaving := [foe.id for foe in turn.table.foes_in(round) if foe.id in form.leaving]:
        stage.exit(turn, leaving)


class Rounds(Cog):
    async def _move_on(
        self,
        interaction: Interaction,
        options: RoundOptions | None,
        note: str,
        first: Move | None = None,
    ) -> None:
        """Make the move `first`, then open the next round, or with no `options` end the fight."""
        here = origin(interaction)
        away = await self.service.reminders.away_at(here)

        def move(turn: Turn) -> None:
            if first:
                first(turn)
            if options:
                _begin(turn, options, away)
            else:
                rounds.end(turn)

        done = await self.service.play.act(here, narrator_only(move), note)
        table, more = done.kept.view(), []
        if round := table.round(done.entry.id):
            more += replies.cut_short(view_before(done, here.person).round_at(here.channel))
            more += replies.skipped(table, away if round.everyone else ())
        await announce(interaction, done, more)

    @slash(
        "round",
        "Narrator: open a round here, or the next one",
        against=Option("The foes, who come on stage", suggest.several_foes, length=LIST),
        defend=Option(
            "A skill or Quality: the first foe attacks each protagonist", suggest.defences
        ),
        who=Option("Names (default: everyone)", suggest.party, length=LIST),
        end="End the fight instead",
    )
    async def round(
        self,
        interaction: Interaction,
        against: str | None = None,
        defend: str | None = None,
        who: str | None = None,
        note: str | None = None,
        end: bool = False,
    ) -> None:
        await self._move_on(
            interaction, None if end else RoundOptions(against, defend, who), note or ""
        )

    @handles(verbs.MoveOn)
    async def press_move_on(self, interaction: Interaction, verb: verbs.MoveOn) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        await show_next_round_form(interaction, table_view(kept, here.person), verb)

    @handles(verbs.MovedOn)
    async def submit_move_on(self, interaction: Interaction, verb: verbs.MovedOn) -> None:
        form = read_next_round_form(interaction)
        options = None if verb.end else RoundOptions()
        await self._move_on(
            interaction, options, form.note, lambda turn: _apply_form(turn, verb.round, form)
        )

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
            meant = spend_options.track(turn.view, turn.actor.room, name, removing=remove)
            if remove:
                tracks.remove(turn, meant)
            else:
                tracks.advance(turn, meant, add, of)

        await narrate(interaction, move)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Rounds(bot))
