"""The narrator's answers: /foil and /contest."""

from bot.client import Bot
from bot.rules.hands import Opponent
from bot.rules.moves import answers, testing
from bot.rules.sheets import Sheet
from bot.rules.turn import Turn
from bot.text import asking, lookup, reading
from cogs.ui import forms, suggest, verbs
from cogs.ui.announce import narrate
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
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
            opponent = lookup.opponent(table, person, against, rank) or Opponent()
            answers.foil(turn, opponent, *lookup.which_test(table, person, who))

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
            opponent = lookup.stranger_or_opponent(table, person, against)
            filed = table.antagonist(opponent.antagonist)
            used, typed = asking.skill(table.settings, filed.sheet if filed else Sheet(""), skill)
            answers.contest(
                turn,
                opponent,
                *lookup.which_test(table, person, who),
                suit=asking.quality(table.settings, quality) if quality else None,
                rating=reading.rating(rating) if rating else None,
                skill=used.name,
                level=used.level if typed else None,
            )

        await narrate(interaction, move)

    @pressed(verbs.Answer)
    async def answer_pressed(
        self, interaction: Interaction, id: int, who: int, revision: int
    ) -> None:
        kept = await self.service.play.look_as_narrator(origin(interaction))
        kept.table.require_unchanged(id, who, revision)
        asked = forms.field(0, "A rank, or an antagonist's name", max_length=100)
        title = f"Answer {kept.table.protagonist(who).name}"
        await forms.show(
            interaction, title, verbs.Answered(id, who, revision).press(kept.id), asked
        )

    @pressed(verbs.Answered)
    async def answered(self, interaction: Interaction, id: int, who: int, revision: int) -> None:
        typed = forms.typed(interaction)[0]

        def move(turn: Turn) -> None:
            opponent = lookup.rank_or_opponent(turn.view, turn.actor.person, typed)
            answers.answer(turn, opponent, who, id)

        await narrate(interaction, testing.unchanged(id, who, revision, move))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Answers(bot))
