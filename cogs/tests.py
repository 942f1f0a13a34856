"""A protagonist's tests: /test, /call, /draw, /play and /cancel, and their buttons."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from bot.client import Bot
from bot.parse import characters
from bot.parse.test_options import REMEMBER, TestOptions
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Play
from bot.rules.moves import answers, cast, fortune, secrets, testing, waits
from bot.rules.sheets import Antagonist, Sheet
from bot.rules.turn import Move, Turn
from bot.service.views import table_view
from bot.text import markup, replies
from cogs.ui import attendance, for_whom, own_tests, reply, suggest, targets
from cogs.ui.announce import act, announce, narrate, narrator_only
from cogs.ui.buttons import Button, verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.forms.act import show_act_form
from cogs.ui.forms.answer import draw_or_show_form
from cogs.ui.options import LIST, Option
from cogs.ui.state import state_of

Decided = Literal["keep-fortune", "spend-fortune"] | None


def _test(
    turn: Turn, options: TestOptions, play: Decided, as_: str | None, said: Mapping[str, int]
) -> None:
    table, person = turn.view, turn.actor.person
    table.running_story()
    tester = characters.character_to_post(table, person, as_)
    own_sheet = table.editable(person, tester.id).sheet

    def read(sheet: Sheet, called: Ask | None) -> Ask:
        return replace(options.answering(called), can_remember=True).ask(table, person, sheet)

    if isinstance(tester, Antagonist):
        answers.test_alone(turn, tester.id, options.ask(table, person, own_sheet))
    else:
        own_tests.make(turn, table, tester.id, read, Play(play) if play else None, said)


def _test_in_secret(turn: Turn, options: TestOptions, as_: str | None) -> None:
    table, person = turn.view, turn.actor.person
    tester = characters.in_disguise(table, characters.character(table, person, as_), as_)
    ask = options.ask(table, person, tester.sheet)
    if isinstance(tester, Antagonist):
        secrets.test_alone(turn, tester.id, ask)
    else:
        secrets.test(turn, {tester.id: ask})


def _if_unchanged(verb: verbs.OnHand, move: Move) -> Move:
    """Return the move, made only if the hand is still as its button showed it."""
    return testing.unchanged(verb.test, verb.who, verb.revision, move)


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
        options = TestOptions(quality, skill, extra, risk, against, rank, posted=not secret)
        nothing_typed = options == TestOptions() and (play, note) == (None, None)
        if nothing_typed and await self._show_form(interaction, as_):
            return
        if secret:
            await narrate(interaction, lambda turn: _test_in_secret(turn, options, as_), note)
        else:
            said = state_of(interaction).answers
            await act(interaction, lambda turn: _test(turn, options, play, as_, said), note)

    async def _show_form(self, interaction: Interaction, as_: str | None) -> bool:
        """Return whether the form was shown. An antagonist who tests has none."""
        here = origin(interaction)
        kept = await self.service.play.look(here)
        table = kept.view(here.person)
        table.running_story()
        tester = table.editable(here.person, characters.character(table, here.person, as_).id)
        if isinstance(tester, Antagonist):
            return False
        await show_act_form(interaction, table_view(kept), tester.id)
        return True

    @slash(
        "call",
        "Narrator: ask for a test",
        who=Option("Names, or everyone", suggest.party, length=LIST),
        quality=Option(
            "A Quality, its suit, or “any” to let them choose", suggest.qualities_or_any
        ),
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
        present = await attendance.take(interaction)
        options = TestOptions(quality, skill, extra, risk, against, rank, posted=not secret)
        options = replace(options, is_call=not secret, can_remember=not secret)
        left_out = present.outside if secret else present.skipped

        def move(turn: Turn) -> None:
            party = characters.party(turn.view, turn.actor.person, who, left_out)
            asks = options.asks(turn.view, turn.actor.person, party)
            if secret and doom:
                raise RuleError(
                    "A secret test moves no token, so it cannot take `doom`. Use `risk`."
                )
            if secret:
                secrets.test(turn, asks)
            else:
                testing.call(turn, asks, doom)
            if state_of(interaction).answers.get(REMEMBER):
                for id, ask in asks.items():
                    cast.remember_quality(turn, id, ask)

        done = await self.service.play.act(
            here, narrator_only(present.asking_first(move)), note or ""
        )
        table, away = done.kept.view(), () if secret else present.away - present.outside
        skipped = replies.skipped(table, away)
        skipped += replies.shut_out(table, done.kept.room, present.outside)
        await announce(interaction, done, skipped if characters.is_everyone(table, who) else [])

    @handles(verbs.Reveal)
    async def press_reveal(self, interaction: Interaction, verb: verbs.Reveal) -> None:
        here = origin(interaction)
        if note := await self.service.play.secret_note(here, verb.action):
            lines = ["Post your note with the test?", f"*“{markup.escape(note)}”*"]
            labels = {False: "Reveal without the note", True: "Reveal with the note"}
            offered = (
                verbs.RevealDecided(verb.action, with_note).button(label, here.table or 0)
                for with_note, label in labels.items()
            )
            await reply.tell(interaction, lines, *offered)
        else:
            await announce(interaction, await self.service.play.reveal(here, verb.action))

    @handles(verbs.RevealDecided)
    async def press_reveal_decided(
        self, interaction: Interaction, verb: verbs.RevealDecided
    ) -> None:
        here, with_note = origin(interaction), bool(verb.with_note)
        await announce(
            interaction, await self.service.play.reveal(here, verb.action, with_note=with_note)
        )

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
                *characters.call(turn.view, turn.actor.person, call, as_, turn.actor.scene),
                Play(play) if play else None,
            )

        await draw_or_show_form(interaction, move)

    @slash("play", "Play your open hand")
    async def play(self, interaction: Interaction, as_: str | None = None) -> None:
        await act(interaction, lambda turn: testing.play(turn, targets.hand_holder(turn, as_)))

    @slash(
        "cancel",
        "Narrator: void a test or a call",
        who=Option("Who is waited on, or a test; a call's number takes all", suggest.any_tests),
    )
    async def cancel(self, interaction: Interaction, who: str) -> None:
        def move(turn: Turn) -> None:
            if call := characters.whole_call(turn.view, who, turn.actor.scene):
                testing.cancel_call(turn, call)
                return
            protagonist, id = characters.test(turn.view, turn.actor.person, who)
            if id is None:
                waits.cancel(turn, protagonist)
            else:
                testing.cancel(turn, protagonist, id)

        await narrate(interaction, move)

    @handles(verbs.Draw)
    async def press_draw(self, interaction: Interaction, verb: verbs.Draw) -> None:
        decided = Play.KEEP_FORTUNE if verb.play else None
        await draw_or_show_form(
            interaction, lambda turn: testing.draw(turn, verb.who, verb.test, decided)
        )

    @handles(verbs.DrawInParty)
    async def press_draw_in_party(self, interaction: Interaction, verb: verbs.DrawInParty) -> None:
        """Draw for whoever pressed. Where that could be several protagonists, ask which."""
        table = origin(interaction).table or 0

        def button_for(who: int, name: str) -> Button:
            return verbs.Draw(verb.call, who, verb.play).button(name, table)

        if who := await for_whom.in_call(interaction, verb.call, button_for):
            await self.press_draw(interaction, verbs.Draw(verb.call, who, verb.play))

    @handles(verbs.PlayHand)
    async def press_play(self, interaction: Interaction, verb: verbs.PlayHand) -> None:
        await act(interaction, _if_unchanged(verb, lambda turn: testing.play(turn, verb.who)))

    @handles(verbs.Buy)
    async def press_buy(self, interaction: Interaction, verb: verbs.Buy) -> None:
        await act(
            interaction,
            _if_unchanged(verb, lambda turn: fortune.buy_at(turn, verb.who, verb.price)),
        )

    @handles(verbs.GritCard)
    async def press_grit_card(self, interaction: Interaction, verb: verbs.GritCard) -> None:
        await act(interaction, _if_unchanged(verb, lambda turn: fortune.grit_card(turn, verb.who)))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Tests(bot))
