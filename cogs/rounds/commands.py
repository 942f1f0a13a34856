"""/round and /track for the narrator, and a player's buttons in a round."""

from collections.abc import Callable, Collection

from bot.chat import attendance, player_tests, suggest
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option, name_list
from bot.render import hand_offs, verbs
from bot.rules import limits
from bot.rules.errors import Choice, RuleError
from bot.rules.moves import rounds
from bot.rules.turn import Turn, narrator_only
from bot.store import waits
from cogs.rounds import forms, parse, text
from cogs.rounds.parse import RoundOptions


class Rounds(Cog):
    async def _move_on(
        self, ctx: Context, move: Callable[[Turn, Collection[str]], None], note: str
    ) -> None:
        """Make a move that may open a round. It is given the players that `everyone` skips."""
        present = await attendance.take(ctx)
        asking = present.asking_first(lambda turn: move(turn, present.out_of_rounds))
        committed = await ctx.commit(narrator_only(present.telling_of_wounds(asking)), note)
        view, more = committed.view(public=True), []
        if round := view.round(committed.id):
            more += text.cut_short(committed.view_before().round_at(ctx.scene))
            wanted = view.seated if round.everyone else view.party_of(round)
            left_out = {
                protagonist.player for protagonist in wanted if not round.part(protagonist.id)
            }
            skipped = hand_offs.skipped(view, left_out & present.away - present.outside)
            more += (f"{line} Acting here rejoins." for line in skipped)
            more += hand_offs.shut_out(view, view.room, left_out & present.outside)
            more += text.all_away(view, round, present.away)
        await ctx.publish(committed, more, checking=[ctx.scene])

    @slash(
        "round",
        "Narrator: open a round here, or the next one",
        against=name_list("The foes, who come on stage", suggest.several_foes),
        defend=Option(
            "A skill or Quality: the first foe attacks each protagonist", suggest.defences
        ),
        who=name_list("Names (default: everyone)", suggest.protagonists, everyone=True),
        end="End the rounds here instead",
        plan="Choose the foes, and whom each attacks, in a form",
    )
    async def round(
        self,
        ctx: Context,
        against: str | None = None,
        defend: str | None = None,
        who: str | None = None,
        note: str | None = None,
        end: bool = False,
        plan: bool = False,
    ) -> None:
        options, note = RoundOptions(against, defend, who), note or ""
        if end and await self._offer_other_rounds(ctx):
            return
        if plan:
            await self._show_form(ctx, None if end else options, note=note)
        elif end:
            await ctx.narrate(rounds.end, note)
        else:
            await self._move_on(ctx, lambda turn, away: forms.begin(turn, options, away), note)

    async def _offer_other_rounds(self, ctx: Context) -> bool:
        """With no round here to end, ask about the others, and return whether that was done."""
        view = await ctx.narrator_view()
        others = view.rounds
        if not others or view.round_here:
            return False
        await ctx.reply(text.to_end_from_afar(view, others))
        return True

    @handles(verbs.EndRound)
    async def press_end(self, ctx: Context, verb: verbs.EndRound) -> None:
        def move(turn: Turn) -> None:
            rounds.current(turn.view, verb.round)  # refuses if it is over
            rounds.end(turn)

        await ctx.narrate(move)

    async def _show_form(
        self, ctx: Context, options: RoundOptions | None, id: int = 0, note: str = ""
    ) -> None:
        """With no `options`, the form ends the rounds. `id` is the round that it follows."""
        view = await ctx.narrator_view()
        round = rounds.current(view, id) if id else view.round_here
        if not round and not options:
            raise RuleError("No round is open here. `/round` opens one.")
        if round and options and options.who:
            raise RuleError(
                "The form keeps the same protagonists. To change them, use `who` without `plan`."
            ).offering(Choice("Keep them", {"who": None}), Choice("Skip the form", {"plan": False}))
        # A form cannot wait for Discord, so who can see this place is asked when it is submitted.
        away = await ctx.store.run(waits.away, ctx.origin.guild, view.id)
        await forms.show_next_round_form(ctx, view, away, options, note)

    @handles(verbs.OpenNextRoundForm)
    async def press_next_round(self, ctx: Context, verb: verbs.OpenNextRoundForm) -> None:
        await self._show_form(ctx, None if verb.end else RoundOptions(), verb.round)

    @handles(verbs.SubmitNextRound)
    async def submit_next_round(self, ctx: Context, verb: verbs.SubmitNextRound) -> None:
        form, shown = forms.read_next_round_form(ctx), ctx.answers.get(forms.SHOWN, 0)
        await self._move_on(
            ctx, lambda turn, away: forms.submit(turn, verb, form, away, shown), form.note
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
        ctx: Context,
        name: str,
        add: int = 0,
        of: int | None = None,
        remove: bool = False,
    ) -> None:
        def move(turn: Turn) -> None:
            meant = parse.track(turn.view, name, removing=remove)
            if remove:
                rounds.remove_track(turn, meant)
            else:
                rounds.advance_track(turn, meant, add, of)

        await ctx.narrate(move)


class PlayerTurns(Cog):
    async def _for_whom(self, ctx: Context, verb: verbs.InRound) -> int:
        """Return the protagonist that a press is for: of their own, one with a turn to take."""
        view = await ctx.view()
        if verb.who:
            return view.in_play(ctx.person, verb.who).id
        round, own = rounds.current(view, verb.round), [each.id for each in view.own]
        parts = list(filter(None, map(round.part, own)))
        able = [part.who for part in parts if part.owes_turn]
        # With none, the move says why the likeliest of them cannot.
        able = able or [part.who for part in parts][:1] or own[:1]
        return player_tests.for_whom(ctx, view, able, "That button is for the players.")

    @handles(verbs.OpenActForm)
    async def press_act(self, ctx: Context, verb: verbs.OpenActForm) -> None:
        await player_tests.show_act_form(ctx, await self._for_whom(ctx, verb), verb.round)

    @handles(verbs.SubmitAction)
    async def submit_act(self, ctx: Context, verb: verbs.SubmitAction) -> None:
        await player_tests.submit_act_form(ctx, verb)

    @handles(verbs.RepeatTurn)
    async def press_repeat_turn(self, ctx: Context, verb: verbs.RepeatTurn) -> None:
        who, how = await self._for_whom(ctx, verb), await player_tests.decided(ctx)

        def move(turn: Turn) -> None:
            rounds.to_act(turn.view, verb.round, who, verb.revision)
            rounds.repeat_turn(turn, verb.round, who, how)

        await player_tests.draw_or_show_form(ctx, move)

    @handles(verbs.Pass)
    async def press_pass(self, ctx: Context, verb: verbs.Pass) -> None:
        def move(turn: Turn) -> None:
            rounds.to_act(turn.view, verb.round, verb.who, verb.revision)
            rounds.pass_turn(turn, verb.round, verb.who, posted=bool(verb.posted))

        await ctx.act(move)
