"""Everything that is true of a table reached by legal moves. Imports are held to it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, is_dataclass

from bot.rules import limits, tokens
from bot.rules.cards import Cards
from bot.rules.errors import RuleError
from bot.rules.events import AntagonistTested, Event, Joined, SheetChanged, Tested
from bot.rules.hands import Stage, Test
from bot.rules.moves.running import check_settings
from bot.rules.names import check_distinct, check_name, check_text, tidy
from bot.rules.sheets import Antagonist, Sheet, check_sheet
from bot.rules.table import Story, Table


def require(holds: object, fault: str) -> None:
    if not holds:
        raise RuleError(fault)


def _once(things: Iterable[object], fault: str) -> None:
    require(max(Counter(things).values(), default=0) <= 1, fault)


def _no_card_twice(cards: Cards, where: str) -> None:
    for card, count in Counter(cards).items():
        require(count == 1, f"The card {card} is in {where} twice.")


def _check_values(value: object) -> None:
    """No text that tidying would change, and no number too long to show, at any depth."""
    if type(value) is str:
        if len(value) > limits.TITLE or value != tidy(value):
            raise RuleError("The text {} is too long, or has stray spacing.", repr(value[:60]))
    elif type(value) is int:
        require(abs(value) < 10**9, "A number is too large.")
    elif type(value) is tuple:
        for each in value:
            _check_values(each)
    elif is_dataclass(value):
        for field in fields(value):
            _check_values(getattr(value, field.name))


def check_event(event: Event) -> None:
    _check_values(event)
    match event:
        case Tested(test):
            check_test(test)
        case AntagonistTested(_, quality, hand):
            limits.RATING.check(quality.rating)
            limits.HAND.check(len(hand))
            _no_card_twice(hand, "one hand")
        case Joined(_, sheet) if sheet != Sheet(""):
            check_sheet(sheet, antagonist=False)
        case SheetChanged(_, before, after) if (before, after) != (Sheet(""), Sheet("")):
            check_sheet(before, antagonist=False)
            check_sheet(after, antagonist=False)


def check_table(table: Table, counter: int) -> None:
    """`counter` is the table's last action: ids beyond it would be handed out again."""
    _check_values(table)
    check_settings(table.settings)
    _once(table.narrators, "A narrator is listed twice.")
    for what, count, most in (
        ("narrators", len(table.narrators), limits.NARRATORS),
        ("protagonists", len(table.seated), limits.PROTAGONISTS),
        ("sheets", len(table.protagonists), limits.SHEETS_KEPT),
        ("antagonists", len(table.antagonists), limits.ANTAGONISTS),
    ):
        require(count <= most, f"It has {count} {what}, and a table can have {most}.")
    cast = (*table.protagonists, *table.antagonists)
    _once((each.id for each in cast), "Two characters share an id.")
    check_distinct((each.name for each in table.protagonists), "protagonists")
    check_distinct((each.name for each in table.antagonists), "antagonists")
    ids = [each.id for each in cast] + [each.used or 1 for each in table.protagonists]
    for character in cast:
        hostile = isinstance(character, Antagonist)
        require(hostile or character.sheet.rank is None, "A protagonist has a rank.")
        check_sheet(character.sheet, antagonist=hostile)
        require(len(character.conditions) <= limits.CONDITIONS, "A sheet has too many conditions.")
        check_distinct((check_name(each.name) for each in character.conditions), "conditions")
        for condition in character.conditions:
            require(limits.CONDITION.check(condition.level), "A condition is at level 0.")
            ids.append(condition.revision)
    if story := table.story:
        _check_story(story, {each.id for each in table.seated})
        ids += [story.id, *(seat.who for seat in story.seats)]
        ids += (id for test in story.tests for id in (test.id, test.since, test.revision))
    require(all(0 < id <= counter for id in ids), "It refers to an action that never happened.")


def _check_story(story: Story, seated: set[int]) -> None:
    check_text(story.title, "A title", limits.TITLE)
    piles = [story.pool, story.doom, *(seat.fortune for seat in story.seats)]
    dealt = tokens.PER_SEAT * len(story.seats)
    require(min(*piles, story.falls) >= 0, "A count of tokens or falls is below zero.")
    require(sum(piles) == dealt, f"The tokens add up to {sum(piles)}, and {dealt} were dealt.")
    require(story.pool or not story.doom, "The pool is empty, and Doom has not fallen.")
    require(len(story.seats) <= limits.PROTAGONISTS, "The story has too many protagonists.")
    _once((seat.who for seat in story.seats), "A protagonist was dealt in twice.")
    require(seated <= {seat.who for seat in story.seats}, "A protagonist was never dealt in.")
    _no_card_twice(story.deck, "the narrator's deck")
    _once((test.key for test in story.tests), "A test is listed twice.")
    for test in story.tests:
        require(test.who in seated, "A test belongs to nobody at the table.")
        require(test.stage is not Stage.VOID, "A void test is still in play.")
        check_test(test)
    for seat in story.seats:
        stages = Counter(test.stage for test in story.tests_of(seat.who))
        require(max(stages.values(), default=0) <= limits.PENDING, "Too many tests are pending.")
        require(stages[Stage.OPEN] <= 1, "A protagonist has two open hands.")
        require(seat.who in seated or not seat.fortune, "Someone who left still holds Fortune.")
        opened = story.open_test(seat.who)
        _no_card_twice(seat.deck + (opened.hand if opened else ()), "a protagonist's cards")
        require(not opened or opened.fresh <= seat.fortune, "Fresh Fortune exceeds what is held.")


def check_test(test: Test) -> None:
    ask, opponent = test.ask, test.ask.opponent
    check_text(ask.skill, "A skill")
    limits.LEVEL.check(ask.level or 0)
    limits.LEVEL.check(test.level)
    limits.EXTRA.check(ask.extra)
    limits.RAISED_RISK.check(ask.risk)
    limits.BOUGHT.check(test.bought)
    require(
        test.fresh == 0 or (test.fresh > 0 and test.stage is Stage.OPEN), "Stray fresh Fortune."
    )
    if test.stage is Stage.CALLED:
        require(not test.hand and not test.bought, "A call already has a hand.")
    elif test.hand or test.stage is not Stage.VOID:
        limits.HAND.check(len(test.hand))
    if test.hand or test.rating:
        limits.RATING.check(test.rating)
    _no_card_twice(test.hand, "one hand")
    _no_card_twice(test.answer or (), "the narrator's draw")
    if opponent:
        check_text(opponent.name, "A name")
        limits.RANK.check(1 if opponent.rank is None else opponent.rank)
        if opponent.contest:
            limits.RATING.check(opponent.contest.quality.rating)
            limits.HAND.check(opponent.contest.cards)
    require(opponent or test.stage is not Stage.WAITING, "A static test waits for an answer.")
    if test.stage is not Stage.VOID:
        answered = bool(opponent) and test.stage is Stage.CLOSED
        require(answered == (test.answer is not None), "A test and its answer do not match.")
    require(len(test.answer or ()) <= limits.RANK.high, "The narrator drew too many cards.")
