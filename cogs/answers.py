"""The narrator's answers: /foil and /contest."""

from bot.client import Bot
from bot.parse import cards_and_numbers, characters, test_options
from bot.rules.hands import Opponent
from bot.rules.moves import answers, testing
from bot.rules.sheets import Sheet
from bot.rules.turn import Turn
from cogs.ui import suggest
from cogs.ui.announce import narrate
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.forms import modal
from cogs.ui.options import Option

_AGAINST = Option("An antagonist", suggest.antagonists)
_WHO = Option("Whose hand (default: the one waiting here)", suggest.answerable)


class Answers(Cog):
    @slash("foil", "Narrator: answer a hand with foil cards", against=_AGAINST, who=_WHO)
    async def foil(
        self,
        interaction: Interaction,
        rank: int | None = None,
        against: str | None = None,
        who: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            table, person = turn.view, turn.actor.person
            opponent = characters.opponent(table, person, against, rank) or Opponent()
            answers.foil(turn, opponent, *characters.which_test(table, person, who))

        await narrate(interaction, move)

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
        interaction: Interaction,
        against: str | None = None,
        quality: str | None = None,
        rating: str | None = None,
        skill: str | None = None,
        who: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            table, person = turn.view, turn.actor.person
            opponent = characters.stranger_or_opponent(table, person, against)
            filed = table.antagonist(opponent.antagonist)
            used, typed = test_options.skill(
                table.settings, filed.sheet if filed else Sheet(""), skill
            )
            answers.contest(
                turn,
                opponent,
                *characters.which_test(table, person, who),
                suit=test_options.quality(table.settings, quality) if quality else None,
                rating=cards_and_numbers.rating(rating) if rating else None,
                skill=used.name,
                level=used.level if typed else None,
            )

        await narrate(interaction, move)

    @handles(verbs.Answer)
    async def press_answer(self, interaction: Interaction, verb: verbs.Answer) -> None:
        here = origin(interaction)
        kept = await self.service.play.look_as_narrator(here)
        table = kept.view(here.person)
        table.require_unchanged(verb.test, verb.who, verb.revision)
        field = modal.field(0, "A rank, or an antagonist's name", max_length=100)
        press = verbs.Answered(verb.test, verb.who, verb.revision).press(kept.id)
        await modal.show(interaction, f"Answer {table.protagonist(verb.who).name}", press, field)

    @handles(verbs.Answered)
    async def submit_answer(self, interaction: Interaction, verb: verbs.Answered) -> None:
        typed = modal.typed(interaction)[0]

        def move(turn: Turn) -> None:
            opponent = characters.rank_or_opponent(turn.view, turn.actor.person, typed)
            answers.answer(turn, opponent, verb.who, verb.test)

        await narrate(interaction, testing.unchanged(verb.test, verb.who, verb.revision, move))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Answers(bot))
