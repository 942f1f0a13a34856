"""A player's buttons in a round, which work for whoever presses them."""

from collections.abc import Mapping
from dataclasses import replace

from bot.client import Bot
from bot.parse import act_form, own_answers, test_options
from bot.rules import legal
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Play
from bot.rules.moves import rounds
from bot.rules.sheets import Sheet
from bot.rules.turn import Turn
from bot.service.views import table_view
from bot.store.tables import Kept
from cogs.ui import for_whom, own_tests
from cogs.ui.announce import act
from cogs.ui.buttons import Button, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles
from cogs.ui.forms import modal
from cogs.ui.forms.act import show_act_form
from cogs.ui.forms.answer import draw_or_show_form, show_answer_form
from cogs.ui.state import state_of


class Boards(Cog):
    async def _for_whom(
        self, interaction: Interaction, verb: verbs.InRound
    ) -> tuple[Kept, int | None]:
        """Return the table and the protagonist that a press is for, or None after asking which."""
        here = origin(interaction)
        kept = await self.service.play.look(here)
        view = table_view(kept, here.person)
        table = view.table
        if verb.who:
            return kept, table.require_control(here.person, verb.who).id
        round, defending = rounds.current(table, verb.round), isinstance(verb, verbs.Defending)
        own, others = legal.movers(table, round, here.person, defending=defending)
        played = table.played_by(here.person)
        if not own and not others:
            raise RuleError(_nothing_to_do(bool(played), defending=defending))

        def button_for(who: int, name: str) -> Button:
            return replace(verb, who=who).button(name, view.id).at(round.scene, round.room)

        takes_part = any(round.part(each.id) for each in played)
        return kept, await for_whom.among(interaction, view, own, others, takes_part, button_for)

    @handles(verbs.Act)
    async def press_act(self, interaction: Interaction, verb: verbs.Act) -> None:
        kept, who = await self._for_whom(interaction, verb)
        if who:
            await show_act_form(interaction, table_view(kept), who, verb.round)

    @handles(verbs.Acted)
    async def submit_act(self, interaction: Interaction, verb: verbs.Acted) -> None:
        await self._submit(interaction, verb.who, verb.round, own_answers.SEPARATE)

    @handles(verbs.Tested)
    async def submit_test(self, interaction: Interaction, verb: verbs.Tested) -> None:
        await self._submit(interaction, verb.who, 0, state_of(interaction).answers)

    async def _submit(
        self, interaction: Interaction, who: int, round: int, answers: Mapping[str, int]
    ) -> None:
        skill, against, play, note, quality = modal.typed(interaction)
        answers = {**answers, test_options.REMEMBER: act_form.is_to_remember(quality)}

        def move(turn: Turn) -> None:
            table = turn.view

            def read(sheet: Sheet, _: Ask | None) -> Ask:
                return act_form.ask(table, sheet, skill, against, quality)

            turn.in_play(who)
            if round:
                rounds.to_act(turn.table, round, who)  # refuses if they have acted
            own_tests.make(turn, table, who, read, act_form.decided(play), answers)

        await act(interaction, move, note)

    @handles(verbs.SameTurn)
    async def press_same_turn(self, interaction: Interaction, verb: verbs.SameTurn) -> None:
        """For someone with nothing to repeat, it opens the form instead."""
        kept, who = await self._for_whom(interaction, verb)
        if who and rounds.can_repeat(kept.view(origin(interaction).person), verb.round, who):
            await act(interaction, lambda turn: rounds.repeat_turn(turn, verb.round, who))
        elif who:
            await show_act_form(interaction, table_view(kept), who, verb.round)

    @handles(verbs.Pass)
    async def press_pass(self, interaction: Interaction, verb: verbs.Pass) -> None:
        _, who = await self._for_whom(interaction, verb)
        if who:
            await act(interaction, lambda turn: rounds.pass_turn(turn, verb.round, who))

    @handles(verbs.Defend)
    async def press_defend(self, interaction: Interaction, verb: verbs.Defend) -> None:
        _, who = await self._for_whom(interaction, verb)
        decided = Play.KEEP_FORTUNE if verb.play else None
        if who:
            await draw_or_show_form(
                interaction, lambda turn: rounds.defend(turn, verb.round, who, decided)
            )

    @handles(verbs.DefendWithAnother)
    async def press_another_skill(
        self, interaction: Interaction, verb: verbs.DefendWithAnother
    ) -> None:
        kept, who = await self._for_whom(interaction, verb)
        if who:
            attack = rounds.next_defence(kept.view(origin(interaction).person), verb.round, who)
            await show_answer_form(interaction, attack.id, who)


def _nothing_to_do(seated: bool, *, defending: bool) -> str:
    if not seated:
        return "This round is not waiting for you, so nothing changed. `/join` seats a protagonist."
    if defending:
        return "You have no attack to defend against, so nothing changed. See `/status`."
    return "You have had your turn in this round, so nothing changed. **Spend** buys a follow-up."


async def setup(bot: Bot) -> None:
    await bot.add_cog(Boards(bot))
