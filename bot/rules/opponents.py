"""How an antagonist opposes a test, and its name in tests before and after an unmasking."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeVar

from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Contest, Opponent, Test
from bot.rules.judge import Quality
from bot.rules.scenes import Call, Part, Round, Spend, Unmasking
from bot.rules.sheets import Antagonist, Sheet
from bot.rules.table import Opposition, Story, Table

Subject = TypeVar("Subject", Call, Round)


def level_against(sheet: Sheet, suit: Suit, skill: str) -> int:
    """Return the level of the sheet's skill of this name, or else of its best in this Quality."""
    if same := sheet.skill(skill):
        return same.level
    return max((each.level for each in sheet.skills if each.suit is suit), default=0)


def as_filed(table: Table, opponent: Opponent) -> Opponent:
    """Return the opponent with its antagonist's present name and rank. A typed rank stays."""
    if opponent.rank is not None:
        limits.RANK.check(opponent.rank)
    antagonist = table.antagonist(opponent.antagonist)
    if antagonist is None:
        return opponent
    rank = opponent.rank if opponent.typed else antagonist.sheet.rank
    return replace(opponent, name=antagonist.name, rank=rank, contest=None, unrated=False)


def facing(table: Table, ask: Ask) -> Opponent | None:
    """Return the opponent as it would answer this test now, by the table's setting."""
    if ask.opponent is None:
        return None
    opponent = as_filed(table, ask.opponent)
    antagonist = table.antagonist(opponent.antagonist)
    by_foils = opponent.typed or table.settings.opposition is Opposition.FOILS
    if by_foils or not antagonist:
        return opponent
    if ask.suit is None:  # how it answers is not known until the Quality is
        return replace(opponent, rank=None)
    rating = antagonist.sheet.rating(ask.suit)
    if not rating:
        return replace(opponent, unrated=True)
    cards = table.settings.hand_size(level_against(antagonist.sheet, ask.suit, ask.skill))
    return replace(opponent, contest=Contest(Quality(ask.suit, rating), cards))


def unmasked(
    table: Table, action: int, masked: Antagonist, ids: Collection[int], foe: Antagonist
) -> Story:
    """Return the story with `foe` in place of each of `ids`, of which one was `masked`."""
    story = table.running_story()

    def noted(subject: Subject) -> Subject:
        past = [replace(u, foe=foe.id) if u.foe in ids else u for u in subject.unmaskings]
        there, worn = _foes_of(table, subject).intersection(ids), masked.seen_as(subject.room)
        if masked.id in there and worn != foe.seen_as(subject.room):
            past.append(Unmasking(action, foe.id if len(there) == 1 else 0, worn))
        return replace(subject, unmaskings=tuple(past[-limits.UNMASKINGS :]))

    calls, rounds = tuple(map(noted, story.calls)), tuple(map(noted, story.rounds))
    return _renamed(replace(story, calls=calls, rounds=rounds), ids, foe.id, foe.seen_as)


def _foes_of(table: Table, subject: Call | Round) -> set[int | None]:
    if isinstance(subject, Call):
        return {test.ask.antagonist for test in subject.tests}
    tested = (test.ask.antagonist for test in table.tests_in(subject))
    return {*subject.foes, *tested, *(spend.foe for spend in subject.spends)}


def masked_again(table: Table, unmasking: Unmasking) -> Table:
    """Return the table with a foe under the name that it wore."""
    id, worn = unmasking.foe, unmasking.worn

    def wearing(foe: Antagonist) -> Antagonist:
        seen = (
            replace(sighting, shown=replace(sighting.shown, name=worn)) for sighting in foe.seen
        )
        return replace(foe, sheet=replace(foe.sheet, name=worn), seen=tuple(seen))

    antagonists = tuple(
        wearing(antagonist) if antagonist.id == id else antagonist
        for antagonist in table.antagonists
    )
    story = _renamed(table.running_story(), [id], id, lambda _: worn)
    return replace(table, antagonists=antagonists, story=story)


def _renamed(story: Story, ids: Collection[int], id: int, name_in: Callable[[str], str]) -> Story:
    """Return the story with one `id` for all of `ids`, under its name in each room."""

    def ask(old: Ask, room: str) -> Ask:
        if old.opponent is None or old.antagonist not in ids:
            return old
        return replace(old, opponent=replace(old.opponent, antagonist=id, name=name_in(room)))

    def tests(old: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(
            replace(test, ask=ask(test.ask, test.room)).announce(test.announced) for test in old
        )

    def part(old: Part, room: str) -> Part:
        last_action = old.habit and replace(old.habit, ask=ask(old.habit.ask, room))
        return replace(old, actions=tests(old.actions), habit=last_action)

    def spend(old: Spend, room: str) -> Spend:
        return replace(old, foe=id, spender=name_in(room)) if old.foe in ids else old

    def round(old: Round) -> Round:
        return replace(
            old,
            foes=tuple(dict.fromkeys(id if foe in ids else foe for foe in old.foes)),
            parts=tuple(part(other, old.room) for other in old.parts),
            spends=tuple(spend(other, old.room) for other in old.spends),
            carried=tests(old.carried),
        )

    calls = tuple(replace(call, tests=tests(call.tests)) for call in story.calls)
    rounds = tuple(map(round, story.rounds))
    return replace(story, tests=tests(story.tests), calls=calls, rounds=rounds)
