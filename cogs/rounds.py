"""/round and /track: the narrator's side of keeping count in a scene."""

from collections.abc import Collection

import discord

from bot.client import Bot
from bot.rules import limits
from bot.rules.moves import conditions, rounds, stage, tracks
from bot.rules.turn import Move, Turn
from bot.text import damage, replies, spending
from bot.text.acting import MOST, Menu
from bot.text.rounds import Options
from cogs.ui import forms, suggest, verbs
from cogs.ui.announce import announce, narrate, narrated, to_post
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import LIST, Option


def _begin(turn: Turn, options: Options, away: Collection[str]) -> None:
    plan = options.plan(turn.view, turn.actor.person, turn.actor.scene, away)
    foes = [to_post(turn, each) for each in plan.named]
    rounds.begin(turn, plan.party, foes, plan.attack, everyone=plan.everyone)


class Rounds(Cog):
    async def _move_on(
        self,
        interaction: Interaction,
        options: Options | None,
        note: str,
        first: Move | None = None,
    ) -> None:
        """Open the next round, or with no `options` end the fight."""
        here = origin(interaction)
        away = await self.service.reminders.away_at(here)

        def move(turn: Turn) -> None:
            if first:
                first(turn)
            if options:
                _begin(turn, options, away)
            else:
                rounds.end(turn)

        done = await self.service.play.act(here, narrated(move), note)
        round, more = done.kept.table.round(done.entry.id), []
        if round:
            more += replies.cut_short(done.before.round_at(here.channel))
            more += replies.skipped(done.kept.view(), away if round.everyone else ())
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
        await self._move_on(interaction, None if end else Options(against, defend, who), note or "")

    @pressed(verbs.MoveOn)
    async def move_on_pressed(self, interaction: Interaction, id: int, end: int) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        table = kept.view(here.person)
        round = rounds.current(table, id)
        fighters = damage.fighters(table, round)
        foes = {str(each.id): each.seen_as() for each in table.foes_in(round)[:MOST]}
        long, hint = (
            discord.TextStyle.long,
            "Levels to add, as in “Ada: 2”. For another condition: “Ada: 1 Stunned”.",
        )
        fields = [
            forms.field(
                0,
                "Damage",
                hint,
                default=damage.write(table, round),
                style=long,
                required=False,
                max_length=4000,
            ),
            forms.field(
                1,
                "Condition",
                default=damage.usual(fighters),
                required=False,
                max_length=limits.NAME,
            ),
            *(
                [forms.menu(2, "Foes who leave", Menu(foes, ""), several=True, required=False)]
                if foes
                else []
            ),
            forms.field(3, "Note", style=long, required=False, max_length=limits.NOTE),
        ]
        title = "End the fight" if end else f"On to round {round.number + 1}"
        await forms.show(interaction, title, verbs.MovedOn(id, end).press(kept.id), *fields)

    @pressed(verbs.MovedOn)
    async def moved_on(self, interaction: Interaction, id: int, end: int) -> None:
        typed, condition, _, note, _ = forms.typed(interaction)
        leaving = [int(each) for each in forms.values(interaction).get("2", ())]

        def mark(turn: Turn) -> None:
            round = rounds.current(turn.view, id)
            fighters = damage.unmasked(turn.view, damage.fighters(turn.view, round))
            for wound in damage.read(fighters, typed, condition):
                conditions.worsen(turn, wound.who, wound.condition, wound.add)
            if gone := [foe.id for foe in turn.table.foes_in(round) if foe.id in leaving]:
                stage.exit(turn, gone)

        await self._move_on(interaction, None if end else Options(), note, mark)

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
            meant = spending.track(turn.view, turn.actor.room, name, removing=remove)
            if remove:
                tracks.remove(turn, meant)
            else:
                tracks.advance(turn, meant, add, of)

        await narrate(interaction, move)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Rounds(bot))
