"""A test from its call to the narrator's answer, by command or by button."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from bot.chat import attendance, forms, player_tests, suggest
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option, name_list
from bot.chat.player_tests import (
    decided,
    draw_or_show_form,
    for_whom_in_call,
    show_act_form,
    show_answer_form,
    waiting_call,
)
from bot.chat.questions import Question
from bot.parse import calls, cards_and_numbers, characters, opponents, own_tests, test_options
from bot.parse.test_options import REMEMBER, TestOptions
from bot.render import hand_offs, markup, verbs
from bot.rules import limits
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.moves import answers, cast, secrets, testing, waits
from bot.rules.sheets import Antagonist, Sheet
from bot.rules.turn import Turn, narrator_only
from bot.store import history

Decided = Literal["keep-fortune", "spend-fortune", "look-first"] | None

_WITH_NOTE = "note"
_AGAINST = Option("An antagonist", suggest.antagonists)
_WHO = Option("Whose hand (default: the one waiting here)", suggest.answerable)


def _test(
    turn: Turn, options: TestOptions, play: Play | None, as_: str | None, said: Mapping[str, int]
) -> None:
    view = turn.view
    view.running_story()
    tester = characters.character(view, as_)
    own_sheet = view.editable(view.person, tester.id).sheet

    def read(sheet: Sheet, called: Ask | None) -> Ask:
        return replace(options.answering(called), can_remember=True).ask(view, sheet)

    if isinstance(tester, Antagonist):
        answers.test_alone(turn, tester.id, options.ask(view, own_sheet))
    else:
        player_tests.make_test(turn, view, tester.id, read, play, said)


def _test_in_secret(turn: Turn, options: TestOptions, as_: str | None) -> None:
    view = turn.view
    tester = characters.character(view, as_, posted=False)
    ask = options.ask(view, tester.sheet)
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
        ctx: Context,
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
        if nothing_typed and await self._show_form(ctx, as_):
            return
        if secret:
            await ctx.narrate(lambda turn: _test_in_secret(turn, options, as_), note)
        else:
            said, how = ctx.answers, await decided(ctx, play)
            await ctx.act(lambda turn: _test(turn, options, how, as_, said), note)

    async def _show_form(self, ctx: Context, as_: str | None) -> bool:
        """Return whether the form was shown. An antagonist who tests has none."""
        view = await ctx.view()
        view.running_story()
        tester = view.editable(ctx.person, characters.sheet_owner(view, as_).id)
        if isinstance(tester, Antagonist):
            return False
        await show_act_form(ctx, tester.id)
        return True

    @slash(
        "call",
        "Narrator: ask for a test",
        who=name_list("Names, or everyone", suggest.protagonists, everyone=True),
        quality=Option(
            "A Quality, its suit, or “any” to let them choose", suggest.qualities_or_any
        ),
        skill=Option("A skill on their sheets, or a level from 0 to 5", suggest.party_skills),
        doom=Option("Doom to spend now on each test's Risk", span=limits.COST),
    )
    async def call(
        self,
        ctx: Context,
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
        present = await attendance.take(ctx)
        options = TestOptions(quality, skill, extra, risk, against, rank, posted=not secret)
        options = replace(options, is_call=not secret, can_remember=not secret)
        left_out = present.outside if secret else present.skipped

        def move(turn: Turn) -> None:
            party = characters.party(turn.view, who, left_out)
            asks = options.asks(turn.view, party)
            if secret and doom:
                raise RuleError(
                    "A secret test moves no token, so it cannot take `doom`. Use `risk`."
                )
            if secret:
                secrets.test(turn, asks)
            else:
                testing.call(turn, asks, doom)
            if ctx.answers.get(REMEMBER):
                for id, ask in asks.items():
                    cast.remember_quality(turn, id, ask)

        committed = await ctx.commit(narrator_only(present.asking_first(move)), note)
        view, away = committed.view(public=True), () if secret else present.away - present.outside
        skipped = hand_offs.skipped(view, away)
        skipped += hand_offs.shut_out(view, view.room, present.outside)
        await ctx.publish(committed, skipped if characters.is_everyone(view, who) else [])

    @handles(verbs.Reveal)
    async def press_reveal(self, ctx: Context, verb: verbs.Reveal) -> None:
        note = await history.secret_note(ctx.store, ctx.origin, verb.action)
        if note and _WITH_NOTE not in ctx.answers:
            raise Question(
                ["Post your note with the test?", f"*“{markup.escape(note)}”*"],
                Choice("Reveal without the note", answers={_WITH_NOTE: 0}),
                Choice("Reveal with the note", answers={_WITH_NOTE: 1}),
            )
        with_note = bool(ctx.answers.get(_WITH_NOTE))
        await ctx.publish(
            await history.reveal(ctx.store, ctx.origin, verb.action, with_note=with_note)
        )

    @slash(
        "draw", "Answer a call", call=Option("Which call (default: the oldest here)", suggest.calls)
    )
    async def draw(
        self,
        ctx: Context,
        call: str | None = None,
        play: Decided = None,
        as_: str | None = None,
    ) -> None:
        how = await decided(ctx, play)
        await draw_or_show_form(
            ctx, lambda turn: testing.draw(turn, *calls.call(turn.view, call, as_), how)
        )

    @slash("play", "Play your open hand")
    async def play(self, ctx: Context, as_: str | None = None) -> None:
        await ctx.act(lambda turn: testing.play(turn, characters.holder(turn.view, as_).id))

    @slash(
        "cancel",
        "Narrator: void a test or a call",
        who=Option("Who is waited on, or a test; a call's number takes all", suggest.any_tests),
    )
    async def cancel(self, ctx: Context, who: str) -> None:
        def move(turn: Turn) -> None:
            if call := calls.whole_call(turn.view, who):
                testing.cancel_call(turn, call)
                return
            protagonist, id = calls.test(turn.view, who)
            if id is None:
                waits.cancel(turn, protagonist)
            else:
                testing.cancel(turn, protagonist, id)

        await ctx.narrate(move)

    @handles(verbs.Draw)
    async def press_draw(self, ctx: Context, verb: verbs.Draw) -> None:
        who, how = await for_whom_in_call(ctx, verb), await decided(ctx)
        await draw_or_show_form(ctx, lambda turn: testing.draw(turn, who, verb.call, how))

    @handles(verbs.DrawAsBefore)
    async def press_draw_as_before(self, ctx: Context, verb: verbs.DrawAsBefore) -> None:
        how = await decided(ctx)
        await draw_or_show_form(
            ctx, lambda turn: testing.draw_as_before(turn, verb.who, verb.call, how)
        )

    @handles(verbs.PlayHand)
    async def press_play(self, ctx: Context, verb: verbs.PlayHand) -> None:
        await ctx.act(testing.unchanged(*verb.hand, lambda turn: testing.play(turn, verb.who)))


class Calls(Cog):
    @handles(verbs.AnotherSkill)
    async def press_another_skill(self, ctx: Context, verb: verbs.AnotherSkill) -> None:
        await show_answer_form(ctx, verb.call, await for_whom_in_call(ctx, verb))

    @handles(verbs.SubmitOwnAnswer)
    async def submit_answer(self, ctx: Context, verb: verbs.SubmitOwnAnswer) -> None:
        skill, quality, note, *_ = ctx.form_fields
        how = await decided(ctx)

        def move(turn: Turn) -> None:
            view = turn.view
            called, sheet = waiting_call(view, verb.call, verb.who)
            using = own_tests.answer(view, sheet, called.ask, skill, quality)
            testing.draw(turn, verb.who, verb.call, how, using=using)

        await ctx.act(move, note)

    @handles(verbs.PassCall)
    async def press_pass(self, ctx: Context, verb: verbs.PassCall) -> None:
        protagonist_id = await for_whom_in_call(ctx, verb)
        await ctx.act(lambda turn: testing.pass_call(turn, protagonist_id, verb.call))


class Answers(Cog):
    @slash("foil", "Narrator: answer a hand with foil cards", against=_AGAINST, who=_WHO)
    async def foil(
        self,
        ctx: Context,
        rank: int | None = None,
        against: str | None = None,
        who: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            view = turn.view
            opponent = opponents.opponent(view, against, rank) or Opponent()
            answers.foil(turn, opponent, *calls.which_test(view, who))

        await ctx.narrate(move)

    @slash(
        "contest",
        "Narrator: answer a hand with the antagonist's own",
        against=_AGAINST,
        quality=Option("The Quality it uses (default: the protagonist's)", suggest.qualities),
        skill=Option("A skill on its sheet, or a level from 0 to 5", suggest.rival_skills),
        who=_WHO,
    )
    async def contest(
        self,
        ctx: Context,
        against: str | None = None,
        quality: str | None = None,
        rating: str | None = None,
        skill: str | None = None,
        who: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            view = turn.view
            opponent = opponents.rival(view, against)
            filed = view.antagonist(opponent.antagonist)
            used, typed = test_options.skill(
                view.settings, filed.sheet if filed else Sheet(""), skill
            )
            answers.contest(
                turn,
                opponent,
                *calls.which_test(view, who),
                suit=test_options.quality(view.settings, quality) if quality else None,
                rating=cards_and_numbers.rating(rating) if rating else None,
                skill=used.name,
                level=used.level if typed else None,
            )

        await ctx.narrate(move)

    @handles(verbs.OpenAnswerForm)
    async def press_answer(self, ctx: Context, verb: verbs.OpenAnswerForm) -> None:
        view = await ctx.narrator_view()
        view.require_unchanged(*verb.hand)
        field = forms.field(0, "A rank, or an antagonist's name", max_length=100)
        press = verbs.SubmitAnswer(*verb.hand).press(view.id)
        await ctx.show_form(f"Answer {view.protagonist(verb.who).name}", press, field)

    @handles(verbs.SubmitAnswer)
    async def submit_answer(self, ctx: Context, verb: verbs.SubmitAnswer) -> None:
        typed = ctx.form_fields[0]

        def move(turn: Turn) -> None:
            opponent = opponents.rank_or_opponent(turn.view, typed)
            answers.answer(turn, opponent, verb.who, verb.test)

        await ctx.narrate(testing.unchanged(*verb.hand, move))
