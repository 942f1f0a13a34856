"""The buttons on a round's board, which work for whoever presses them."""

from dataclasses import replace

from bot.client import Bot
from bot.rules import legal
from bot.rules.errors import RuleError
from bot.rules.hands import Play
from bot.rules.moves import rounds, testing
from bot.rules.turn import Turn
from bot.store.tables import Kept
from bot.text import acting, markup
from cogs.ui import act_form, forms, reply, verbs
from cogs.ui.announce import act
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed


class Boards(Cog):
    async def _for_whom(self, interaction: Interaction, verb: verbs.InRound) -> tuple[Kept, int]:
        """The protagonist that a press is for. If it could be several, ask, and give 0."""
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        if verb.who:
            return kept, table.require_control(here.person, verb.who).id
        round, defending = rounds.current(table, verb.round), isinstance(verb, verbs.Defend)
        own, others = legal.movers(table, round, here.person, defending=defending)
        if len(own) == 1:
            return kept, own[0]
        if not own and not others:
            raise RuleError(_nothing_to_do(bool(table.played_by(here.person)), defending=defending))
        names = {who: markup.clip(table.protagonist(who).name, 38) for who in own or others}
        offered = (replace(verb, who=who).button(name, kept.id) for who, name in names.items())
        await reply.tell(
            interaction, ["For whom?"], *(b.at(round.scene, round.room) for b in offered)
        )
        return kept, 0

    @pressed(verbs.Act)
    async def act_pressed(self, interaction: Interaction, round: int, who: int) -> None:
        kept, who = await self._for_whom(interaction, verbs.Act(round, who))
        if who:
            await act_form.show(interaction, kept, who, round)

    @pressed(verbs.Acted)
    async def acted(self, interaction: Interaction, round: int, who: int) -> None:
        skill, against, play, note, quality = forms.typed(interaction)

        def move(turn: Turn) -> None:
            sheet = turn.in_play(who).sheet
            if round:
                rounds.to_act(turn.table, round, who)
            ask = acting.ask(turn.view, sheet, skill, against, quality)
            testing.test(turn, who, ask, acting.decided(play))

        await act(interaction, move, note)

    @pressed(verbs.SameAgain)
    async def again_pressed(self, interaction: Interaction, round: int, who: int) -> None:
        """With nothing to repeat, it opens the form instead."""
        kept, who = await self._for_whom(interaction, verbs.SameAgain(round, who))
        if who and rounds.can_repeat(kept.table, round, who):
            await act(interaction, lambda turn: rounds.repeat(turn, round, who))
        elif who:
            await act_form.show(interaction, kept, who, round)

    @pressed(verbs.Pass)
    async def pass_pressed(self, interaction: Interaction, round: int, who: int) -> None:
        _, who = await self._for_whom(interaction, verbs.Pass(round, who))
        if who:
            await act(interaction, lambda turn: rounds.pass_turn(turn, round, who))

    @pressed(verbs.Defend)
    async def defend_pressed(
        self, interaction: Interaction, round: int, who: int, play: int
    ) -> None:
        _, who = await self._for_whom(interaction, verbs.Defend(round, who, play))
        decided = Play.KEEP_FORTUNE if play else None
        if who:
            await act(interaction, lambda turn: rounds.defend(turn, round, who, decided))


def _nothing_to_do(seated: bool, *, defending: bool) -> str:
    if not seated:
        return "This round is not waiting for you, so nothing changed. `/join` seats a protagonist."
    if defending:
        return "No attack waits for your draw, so nothing changed. `/status` shows any hand."
    return "You have had your turn in this round, so nothing changed. `/test` draws another hand."


async def setup(bot: Bot) -> None:
    await bot.add_cog(Boards(bot))
