"""The narrator's side of a test: foils, contests, and an antagonist's own hand."""

from dataclasses import replace

from bot.rules import limits, opponents
from bot.rules.cards import Suit
from bot.rules.errors import Choice, RuleError
from bot.rules.events import Answered, AntagonistTested
from bot.rules.hands import Ask, Contest, Opponent, Stage, Test
from bot.rules.judge import Quality
from bot.rules.moves import stage
from bot.rules.sheets import Sheet
from bot.rules.turn import Turn, draw_from


def oppose(turn: Turn, test: Test, opponent: Opponent) -> None:
    """Draw the opponent's foils or contest hand, and close the test."""
    if contest := opponent.contest:
        cards = draw_from(turn, None, contest.cards, contest.quality.succeeds)
    else:
        cards = draw_from(turn, None, opponent.rank or 0, test.quality.foiled_by)
    stage.show_strength(turn, opponent)
    ask = test.ask if opponent is test.ask.opponent else replace(test.ask, opponent=opponent)
    turn.put_test(replace(test, ask=ask, answer=cards, stage=Stage.CLOSED, since=turn.id, fresh=0))


def answerable(turn: Turn, protagonist_id: int | None = None, id: int | None = None) -> Test:
    """Return the hand to answer: the one that is waiting, or else the latest if it is static.

    It looks at one protagonist's hands, or else at this scene's, and refuses if it is unclear.
    """
    turn.require_narrator()
    hands = [test for test in turn.story.tests if test.hand and id in (None, test.id)]
    near = [
        test
        for test in hands
        if (
            test.scene == turn.actor.scene if protagonist_id is None else test.who == protagonist_id
        )
    ]
    waiting = [test for test in near if test.stage is Stage.WAITING]
    if len(waiting) > 1:
        raise which_of(turn, "Several hands are waiting", waiting)
    if waiting:
        return turn.take_up(waiting[0])
    unplayed = [test for test in near if test.awaited]
    if near and not near[-1].ask.opponent:
        # Answering a static hand can take its success away, so it must be the only one meant.
        rivals = [
            test for test in near[:-1] if test.since > near[-1].since or test.id == near[-1].id
        ]
        if protagonist_id is None and (unplayed or rivals):
            static = [test for test in near if not test.ask.opponent]
            lead = "No hand here is waiting, and answering a static one can change its result"
            raise which_of(turn, lead, static[::-1])
        return turn.take_up(near[-1])
    if unplayed:
        raise RuleError(
            "{} has not played that hand yet, and the player goes first. "
            "Wait, or play it for them with `/play as:`.",
            turn.table.protagonist(unplayed[-1].who).name,
        )
    if elsewhere := [test for test in hands if test.stage is Stage.WAITING]:
        raise which_of(turn, "Only other hands are waiting", elsewhere)
    raise RuleError("No hand is waiting for an answer. The player goes first, with `/test`.")


def which_of(turn: Turn, lead: str, tests: list[Test]) -> RuleError:
    """Return a refusal that asks which test is meant, and offers each as a choice."""
    labels = [turn.table.label(test) for test in tests[:8]]
    listed = ", ".join("{}" for _ in labels) + (" and more" if tests[8:] else "")
    error = RuleError(f"{lead}: {listed}. Say which with `who`.", *labels)
    return error.offering(*(Choice(label, {"who": label}) for label in labels))


def _filed(turn: Turn, opponent: Opponent, test: Test) -> tuple[Opponent, Sheet]:
    """Bring the opponent on, and return it and its sheet. A nameless one takes the test's name."""
    if not opponent.name and opponent.antagonist is None and test.ask.opponent:
        opponent = replace(opponent, name=test.ask.opponent.name)
    met = stage.bring(turn, opponent)
    filed = met.antagonist(opponent.antagonist)
    return opponents.as_filed(met, opponent), filed.sheet if filed else Sheet("")


def foil(
    turn: Turn, opponent: Opponent, protagonist_id: int | None = None, id: int | None = None
) -> None:
    test = answerable(turn, protagonist_id, id)
    opponent, _ = _filed(turn, opponent, test)
    if not opponent.rank:
        raise RuleError("How strong is the opposition? Give a `rank`, or `against` an antagonist.")
    oppose(turn, test, opponent)
    turn.events.append(Answered(test.who))


def contest(
    turn: Turn,
    opponent: Opponent,
    protagonist_id: int | None = None,
    id: int | None = None,
    *,
    suit: Suit | None = None,
    rating: int | None = None,
    skill: str = "",
    level: int | None = None,
) -> None:
    test = answerable(turn, protagonist_id, id)
    opponent, sheet = _filed(turn, opponent, test)
    suit = suit or test.quality.suit
    typed = opponent.antagonist is not None and (rating, level) != (None, None)
    if level is None:
        level = opponents.level_against(sheet, suit, skill or test.ask.skill)
    if rating is None:
        rating = sheet.rating(suit)
    if rating is not None:
        cards = turn.table.settings.hand_size(limits.LEVEL.check(level))
        hand = Contest(Quality(suit, limits.RATING.check(rating)), cards)
        opponent = replace(opponent, contest=hand, typed=typed)
    elif not opponent.rank:
        raise RuleError("What does it test with? Give a `rating`, or `against` an antagonist.")
    else:
        opponent = replace(opponent, unrated=True)
    oppose(turn, test, opponent)
    turn.events.append(Answered(test.who))


def answer(turn: Turn, opponent: Opponent, protagonist_id: int, id: int) -> None:
    """Answer a hand by foils or by contest, whichever the table's setting gives this opponent."""
    ask = replace(answerable(turn, protagonist_id, id).ask, opponent=opponent)
    facing = opponents.facing(turn.table, ask)
    (contest if facing and (facing.contest or facing.unrated) else foil)(
        turn, opponent, protagonist_id, id
    )


def own_hand(turn: Turn, id: int, ask: Ask) -> tuple[Quality, int]:
    """Return the Quality and the number of cards for an antagonist's static test."""
    turn.require_narrator()
    ask.check()
    antagonist = turn.filed(id)
    if ask.opponent:
        raise RuleError(
            "The player always goes first, even when attacked. Use `/call` with `against`."
        )
    suit = ask.chosen_suit
    rating = antagonist.sheet.rating(suit)
    if rating is None:
        raise RuleError(
            "{} has no rating in {}. Give it one with `/antagonist edit`.",
            antagonist.name,
            turn.table.settings.quality(suit),
        )
    size = turn.table.settings.hand_size(ask.level_on(antagonist.sheet), ask.extra)
    return Quality(suit, rating), size


def test_alone(turn: Turn, id: int, ask: Ask) -> None:
    """Make an antagonist's static test. Its cards earn nothing, so it closes at once."""
    quality, size = own_hand(turn, id, ask)
    name = turn.reveal(id).seen_as(turn.actor.room)
    hand = draw_from(turn, None, size, quality.succeeds)
    tested = AntagonistTested(name, quality, hand, ask.risk, ask.level is not None, id)
    turn.events.append(tested.announce(tested.verdict))
