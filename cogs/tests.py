"""A protagonist's tests: /test, /call, /draw, /play and /cancel, and their buttons."""

from typing import Literal

from bot.client import Bot
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Play
from bot.rules.moves import answers, fortune, secrets, testing
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.text import lookup, replies
from bot.text.asking import Options
from cogs.ui import act_form, offers, reply, suggest, verbs
from cogs.ui.announce import act, announce, holder, narrate, narrated, to_post
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import LIST, Option

Decided = Literal["keep-fortune", "spend-fortune"] | None


def _test(turn: Turn, options: Options, play: Decided, as_: str | None) -> None:
    table, person = turn.view, turn.actor.person
    table.running_story()
    tester = lookup.character_to_post(table, person, as_)
    ask = options.ask(table, person, table.editable(person, tester.id).sheet)
    if isinstance(tester, Antagonist):
        answers.test_alone(turn, to_post(turn, tester), ask)
    else:
        testing.test(turn, tester.id, ask, Play(play) if play else None)


def _test_in_secret(turn: Turn, options: Options, as_: str | None) -> None:
    table, person = turn.view, turn.actor.person
    tester = lookup.character(table, person, as_)
    ask = options.ask(table, person, tester.sheet)
    if isinstance(tester, Antagonist):
        secrets.test_alone(turn, tester.id, ask)
    else:
        secrets.test(turn, {tester.id: ask})


class Tests(Cog):
    @slash(
        "test",
        "Draw a hand. With no options, choose from a form",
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
        secret: bool = False,
    ) -> None:
        options = Options(quality, skill, extra, risk, against, rank, posted=not secret)
        if (
            options == Options()
            and (play, note) == (None, None)
            and await self._form(interaction, as_)
        ):
            return
        if secret:
            await narrate(interaction, lambda turn: _test_in_secret(turn, options, as_), note)
        else:
            await act(interaction, lambda turn: _test(turn, options, play, as_), note)

    async def _form(self, interaction: Interaction, as_: str | None) -> bool:
        """Show the form, unless it is an antagonist who tests."""
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        table.running_story()
        tester = table.editable(here.person, lookup.character(table, here.person, as_).id)
        if not isinstance(tester, Antagonist):
            await act_form.show(interaction, kept, tester.id)
        return not isinstance(tester, Antagonist)

    @slash(
        "call",
        "Narrator: ask for a test",
        who=Option("Names, or everyone", suggest.party, length=LIST),
        skill=Option("A skill on their sheets, or a level from 0 to 5", suggest.party_skills),
        doom=Option("Doom to spend now on each test's Risk", span=limits.COST),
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
        secret: bool = False,
    ) -> None:
        here = origin(interaction)
        away = () if secret else await self.service.reminders.away_at(here)
        options = Options(quality, skill, extra, risk, against, rank, posted=not secret)

        def move(turn: Turn) -> None:
            party = lookup.party(turn.view, turn.actor.person, who, away)
            asks = options.asks(turn.view, turn.actor.person, party)
            if secret and doom:
                raise RuleError(
                    "A secret test moves no token, so it cannot take `doom`. Use `risk`."
                )
            if secret:
                secrets.test(turn, asks)
            else:
                testing.call(turn, asks, doom)

        done = await self.service.play.act(here, narrated(move), note or "")
        table = done.kept.view()
        await announce(
            interaction,
            done,
            replies.skipped(table, away) if lookup.is_everyone(table, who) else (),
        )

    @pressed(verbs.Reveal)
    async def reveal_pressed(self, interaction: Interaction, action: int) -> None:
        await announce(interaction, await self.service.play.reveal(origin(interaction), action))

    @slash(
        "draw", "Answer a call", call=Option("Which call (default: the oldest here)", suggest.calls)
    )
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
                *lookup.call(turn.view, turn.actor.person, call, as_, turn.actor.scene),
                Play(play) if play else None,
            )

        await act(interaction, move)

    @slash("play", "Play your open hand")
    async def play(self, interaction: Interaction, as_: str | None = None) -> None:
        await act(interaction, lambda turn: testing.play(turn, holder(turn, as_)))

    @slash(
        "cancel",
        "Narrator: void a test or a call",
        who=Option("Whose latest, or which; a call's number takes all of it", suggest.any_tests),
    )
    async def cancel(self, interaction: Interaction, who: str) -> None:
        def move(turn: Turn) -> None:
            if call := lookup.whole_call(turn.view, who, turn.actor.scene):
                testing.cancel_call(turn, call)
            else:
                testing.cancel(turn, *lookup.test(turn.view, turn.actor.person, who))

        await narrate(interaction, move)

    @pressed(verbs.Draw)
    async def draw_pressed(self, interaction: Interaction, id: int, who: int, play: int) -> None:
        await act(
            interaction,
            lambda turn: testing.draw(turn, who, id, Play.KEEP_FORTUNE if play else None),
        )

    @pressed(verbs.DrawInParty)
    async def party_pressed(self, interaction: Interaction, id: int, play: int) -> None:
        """Draws for whoever presses it. Where that could be several protagonists, it asks."""
        here = origin(interaction)
        kept = await self.service.play.look(here)
        own, others = kept.view(here.person).calls_open_to(here.person, id)
        if len(own) == 1:
            await self.draw_pressed(interaction, id, own[0].who, play)
        elif own or others:
            await reply.tell(
                interaction, ["Draw for whom?"], *offers.for_tests(kept, own or others)
            )
        else:
            out = replies.still_out(kept.view(here.person), id)
            await reply.tell(
                interaction, [f"This call is not waiting for you, so nothing changed. {out}"]
            )

    @pressed(verbs.PlayHand)
    async def play_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int
    ) -> None:
        await act(
            interaction, testing.unchanged(id, who, revision, lambda turn: testing.play(turn, who))
        )

    @pressed(verbs.Buy)
    async def buy_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int, *price: int
    ) -> None:
        shown = offers.shown_price(*price)
        await act(
            interaction,
            testing.unchanged(id, who, revision, lambda turn: fortune.buy_at(turn, who, shown)),
        )

    @pressed(verbs.GritCard)
    async def grit_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int
    ) -> None:
        await act(
            interaction,
            testing.unchanged(id, who, revision, lambda turn: fortune.grit_card(turn, who)),
        )


async def setup(bot: Bot) -> None:
    await bot.add_cog(Tests(bot))
