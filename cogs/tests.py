"""A protagonist's tests: /test, /call, /draw, /play and /cancel, and their buttons."""

from typing import Literal

from bot.client import Bot
from bot.rules.hands import Play
from bot.rules.moves import answers, fortune, testing
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import lookup, replies
from bot.text.asking import Options
from cogs.ui import offers, reply, suggest
from cogs.ui.announce import act, narrate, who
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option

Decided = Literal["keep-fortune", "spend-fortune"] | None


class Tests(Cog):
    @slash(
        "test",
        "Draw a hand",
        as_=Option("Who tests (default: your own that you last used)", suggest.either_side),
    )
    async def test(
        self,
        interaction: Interaction,
        quality: str | None = None,
        skill: str | None = None,
        extra: int = 0,
        risk: int = 1,
        against: str | None = None,
        rank: int | None = None,
        play: Decided = None,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            table, person = turn.table, turn.actor.person
            table.running_story()
            tester = table.editable(person, lookup.character(table, person, as_).id)
            ask = Options(quality, skill, extra, risk, against, rank).ask(
                table, person, tester.sheet
            )
            if isinstance(tester, Antagonist):
                answers.test_alone(turn, tester.id, ask)
            else:
                testing.test(turn, tester.id, ask, Play(play) if play else None)

        await act(interaction, move, note)

    @slash(
        "call",
        "Narrator: ask for a test",
        who=Option("Names, or everyone", suggest.party),
        skill=Option("A skill on their sheets, or a level from 0 to 5", suggest.party_skills),
        doom="Doom to spend now on each test's Risk",
    )
    async def call(
        self,
        interaction: Interaction,
        who: str,
        quality: str | None = None,
        skill: str | None = None,
        extra: int = 0,
        risk: int = 1,
        against: str | None = None,
        rank: int | None = None,
        doom: int = 0,
        note: str | None = None,
    ) -> None:
        away = await self.service.reminders.away(origin(interaction).guild)

        def move(turn: Turn) -> None:
            party = lookup.party(turn.table, turn.actor.person, who, away)
            options = Options(quality, skill, extra, risk, against, rank)
            testing.call(turn, options.asks(turn.table, turn.actor.person, party), doom)

        await narrate(interaction, move, note)

    @slash("draw", "Answer a call", call=Option("Which call (default: the oldest)", suggest.calls))
    async def draw(
        self,
        interaction: Interaction,
        call: str | None = None,
        play: Decided = None,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            testing.draw(
                turn,
                *lookup.call(turn.table, turn.actor.person, call, as_),
                Play(play) if play else None,
            )

        await act(interaction, move)

    @slash("play", "Play your open hand")
    async def play(self, interaction: Interaction, as_: str | None = None) -> None:
        await act(interaction, lambda turn: testing.play(turn, who(turn, as_)))

    @slash(
        "cancel",
        "Narrator: void a test or a call",
        who=Option("Whose latest, or which", suggest.any_tests),
    )
    async def cancel(self, interaction: Interaction, who: str) -> None:
        await narrate(
            interaction,
            lambda turn: testing.cancel(turn, *lookup.test(turn.table, turn.actor.person, who)),
        )

    @pressed("draw")
    async def draw_pressed(self, interaction: Interaction, id: int, who: int, play: int) -> None:
        await act(
            interaction,
            lambda turn: testing.draw(turn, who, id, Play.KEEP_FORTUNE if play else None),
        )

    @pressed("party")
    async def party_pressed(self, interaction: Interaction, id: int, play: int) -> None:
        """Draws for whoever presses it. Where that could be several protagonists, it asks."""
        here = origin(interaction)
        kept = await self.service.play.look(here)
        own, others = kept.table.calls_open_to(here.person, id)
        if len(own) == 1:
            await self.draw_pressed(interaction, id, own[0].who, play)
        elif own or others:
            await reply.tell(
                interaction, ["Draw for whom?"], *offers.for_tests(kept, own or others)
            )
        else:
            out = replies.still_out(kept.table, id)
            await reply.tell(
                interaction, [f"This call is not waiting for you, so nothing changed. {out}"]
            )

    @pressed("play")
    async def play_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int
    ) -> None:
        await act(
            interaction, testing.unchanged(id, who, revision, lambda turn: testing.play(turn, who))
        )

    @pressed("buy")
    async def buy_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int, *price: int
    ) -> None:
        shown = offers.shown_price(*price)
        await act(
            interaction,
            testing.unchanged(id, who, revision, lambda turn: fortune.buy_at(turn, who, shown)),
        )

    @pressed("grit")
    async def grit_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int
    ) -> None:
        await act(
            interaction,
            testing.unchanged(id, who, revision, lambda turn: fortune.grit_card(turn, who)),
        )


async def setup(bot: Bot) -> None:
    await bot.add_cog(Tests(bot))
