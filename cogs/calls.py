"""A player's own answers to a call: Another skill, and Pass."""

from dataclasses import replace

from bot.client import Bot
from bot.parse import act_form
from bot.rules.moves import testing
from bot.rules.turn import Turn
from cogs.ui import for_whom
from cogs.ui.announce import act
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles
from cogs.ui.forms import modal
from cogs.ui.forms.answer import show_answer_form, waiting_call


async def _for_whom(interaction: Interaction, verb: verbs.OnCall) -> int | None:
    table = origin(interaction).table or 0
    return verb.who or await for_whom.in_call(
        interaction, verb.call, lambda who, name: replace(verb, who=who).button(name, table)
    )


class Calls(Cog):
    @handles(verbs.AnotherSkill)
    async def press_another_skill(self, interaction: Interaction, verb: verbs.AnotherSkill) -> None:
        if who := await _for_whom(interaction, verb):
            await show_answer_form(interaction, verb.call, who)

    @handles(verbs.OwnAnswer)
    async def submit_answer(self, interaction: Interaction, verb: verbs.OwnAnswer) -> None:
        skill, quality, play, note, _ = modal.typed(interaction)

        def move(turn: Turn) -> None:
            table = turn.view
            called, sheet = waiting_call(table, turn.actor.person, verb.call, verb.who)
            using = act_form.answer(table, sheet, called.ask, skill, quality)
            testing.draw(turn, verb.who, verb.call, act_form.decided(play), using=using)

        await act(interaction, move, note)

    @handles(verbs.PassCall)
    async def press_pass(self, interaction: Interaction, verb: verbs.PassCall) -> None:
        if who := await _for_whom(interaction, verb):
            await act(interaction, lambda turn: testing.pass_call(turn, who, verb.call))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Calls(bot))
