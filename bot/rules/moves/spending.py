"""What Fortune, Grit and Doom can buy: each move, then the list that the Spend panel sells."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.rules import limits, tokens
from bot.rules.cards import PACK, without
from bot.rules.errors import RuleError, StaleError
from bot.rules.events import DoomSpent, GritRestored, GritSpent, Pile, Purpose, TokensMoved
from bot.rules.hands import Stage, Test
from bot.rules.judge import Outcome
from bot.rules.moves import answers, cast, testing
from bot.rules.sheets import Character, Gift, Protagonist, Sheet
from bot.rules.table import Table
from bot.rules.tokens import Quote
from bot.rules.turn import Turn

# An antagonist on file by its id, or one that is not by whatever the narrator calls it.
Spender = int | str


def buy_success_at(turn: Turn, protagonist_id: int, shown: tokens.Price) -> None:
    """Buy one success, at no more than the price that a button showed."""
    testing.open_hand(turn, protagonist_id)
    if not tokens.price(turn.story, protagonist_id, Purpose.SUCCESS).within(shown):
        raise StaleError("The price has changed since that button was made.")
    testing.buy(turn, protagonist_id, 1, shown.borrow)


def spend_fortune(
    turn: Turn, protagonist_id: int, purpose: Purpose, amount: int = 1, borrow: int = 0
) -> None:
    """Pay for something that the bot only announces, such as survival."""
    turn.act_for(protagonist_id)
    tokens.pay(turn, protagonist_id, purpose, limits.AMOUNT.check(amount), borrow)


def shuffle_with_fortune(turn: Turn, protagonist_id: int, borrow: int = 0) -> None:
    protagonist = turn.act_for(protagonist_id)
    testing.close_static(turn, protagonist_id)
    test = turn.story.open_test(protagonist_id)
    deck = without(PACK, test.hand if test else ())
    if len(deck) == len(turn.story.seat(protagonist_id).deck):
        raise RuleError(
            "{}'s deck is full, so a shuffle would change nothing. No Fortune was spent.",
            protagonist.name,
        )
    tokens.pay(turn, protagonist_id, Purpose.SHUFFLE, 1, borrow)
    turn.put_seat(replace(turn.story.seat(protagonist_id), deck=deck))


def _is_typed(gift: Gift, sheet: Sheet) -> bool:
    known = sheet.gift(gift.name)
    return known is None or known.cost != gift.cost


def use_gift(turn: Turn, protagonist_id: int, gift: Gift, borrow: int = 0) -> None:
    typed = _is_typed(gift, turn.act_for(protagonist_id).sheet)
    cost = limits.COST.check(gift.cost)
    tokens.pay(turn, protagonist_id, Purpose.GIFT, cost, borrow, name=gift.name, typed=typed)


def reduce_with_fortune(
    turn: Turn, protagonist_id: int, name: str = "", amount: int = 1, borrow: int = 0
) -> None:
    spend_fortune(turn, protagonist_id, Purpose.DAMAGE, amount, borrow)
    cast.reduce_condition(turn, turn.table.protagonist(protagonist_id), name, amount)


def _pay_grit(turn: Turn, protagonist_id: int, purpose: Purpose, amount: int) -> None:
    protagonist = turn.act_for(protagonist_id)
    sheet = protagonist.sheet
    if limits.AMOUNT.check(amount) > sheet.grit:
        raise RuleError(
            f"{{}} has {sheet.grit} Grit, and this costs {amount}. `/sheet edit` sets Grit.",
            sheet.name,
        )
    turn.put_character(replace(protagonist, sheet=replace(sheet, grit=sheet.grit - amount)))
    turn.events.append(GritSpent(protagonist_id, purpose, amount, sheet.grit - amount))


def buy_card(turn: Turn, protagonist_id: int, amount: int = 1) -> None:
    test = testing.open_hand(turn, protagonist_id)
    _pay_grit(turn, protagonist_id, Purpose.CARD, amount)
    if len(test.hand) + amount > limits.HAND.high:
        raise RuleError(
            f"A hand holds {limits.HAND.high} cards at most, and this one has {len(test.hand)}. "
            "Fortune can still buy a success."
        )
    tally = replace(test.tally, grit=test.tally.grit + amount)
    testing.add_cards(turn, replace(test, tally=tally), amount)


def reduce_with_grit(turn: Turn, protagonist_id: int, name: str = "", amount: int = 1) -> None:
    turn.table.running_story()
    _pay_grit(turn, protagonist_id, Purpose.DAMAGE, amount)
    cast.reduce_condition(turn, turn.table.protagonist(protagonist_id), name, amount)


def restore_grit(turn: Turn, story: int) -> None:
    """Restore everyone's Grit to its maximum, if this is still the story that offered it."""
    turn.require_narrator()
    if turn.story.id != story:
        raise RuleError("That button is from an earlier story. `/sheet edit` sets Grit.")
    if not turn.table.short_of_grit:
        raise RuleError("Nobody's Grit is under its maximum, so nothing changed.")
    for protagonist in turn.table.short_of_grit:
        sheet = replace(protagonist.sheet, grit=protagonist.sheet.grit_max or 0)
        turn.put_character(replace(protagonist, sheet=sheet))
        turn.events.append(GritRestored(protagonist.id, protagonist.sheet.grit, sheet.grit))


def _pay_doom(turn: Turn, cost: int, villain: Spender = "") -> str:
    """Pay Doom, bring any antagonist on stage, and return the name to announce."""
    turn.require_narrator()
    tokens.pay_doom(turn, cost)
    return villain if isinstance(villain, str) else turn.reveal(villain).seen_as(turn.actor.room)


def _at_risk(turn: Turn, protagonist_id: int | None, id: int | None) -> Test:
    """Return the one called or open test whose Risk is to be raised, or refuse."""
    tests = [
        test
        for test in turn.story.tests
        if test.at_risk
        and id in (None, test.id)
        and (
            test.scene == turn.actor.scene if protagonist_id is None else test.who == protagonist_id
        )
    ]
    if len(tests) > 1:
        raise answers.which_of(turn, "Several tests are called or open", tests)
    if not tests and protagonist_id is not None:
        raise RuleError(
            "{} has no such called or open test, and Doom can raise the Risk of no other. "
            "Use `/call` with `doom`.",
            turn.table.protagonist(protagonist_id).name,
        )
    if not tests:
        raise RuleError(
            "Doom raises the Risk of a called or open test, and there is none here. "
            "Name one with `who`, or use `/call` with `doom`."
        )
    return turn.take_up(tests[0])


def raise_risk(
    turn: Turn, amount: int = 1, protagonist_id: int | None = None, id: int | None = None
) -> None:
    _pay_doom(turn, limits.AMOUNT.check(amount))
    test = _at_risk(turn, protagonist_id, id)
    raised = _raised(turn, test, amount)
    turned = not test.awaited and raised.verdict.outcome is not test.verdict.outcome
    turn.events.append(DoomSpent(test.who, Purpose.RISK, amount, turned=turned))


def raise_risk_of_call(turn: Turn, id: int, amount: int = 1) -> None:
    """Raise the Risk of each test in a call that has yet to be drawn."""
    tests = turn.table.still_out(id)
    _pay_doom(turn, limits.AMOUNT.check(amount) * len(tests))
    if not tests:
        raise RuleError("Nobody is left to draw in that call, so no Doom was spent.")
    for test in tests:
        _raised(turn, turn.take_up(test), amount)
    target = "" if tests[1:] else tests[0].who
    turn.events.append(DoomSpent(target, Purpose.RISK, amount * len(tests)))


def _raised(turn: Turn, test: Test, amount: int) -> Test:
    ask = replace(test.ask, risk=limits.RAISED_RISK.check(test.ask.risk + amount))
    tally = replace(test.tally, doom=test.tally.doom + amount)
    return turn.put_test(replace(test, ask=ask, tally=tally))


def shuffle_with_doom(turn: Turn) -> None:
    _pay_doom(turn, 1)
    if len(turn.story.deck) == len(PACK):
        raise RuleError("Your deck is full, so a shuffle would change nothing. No Doom was spent.")
    turn.story = replace(turn.story, deck=PACK)
    turn.events.append(DoomSpent("", Purpose.SHUFFLE, 1))


def use_dark_gift(turn: Turn, villain: Spender, gift: Gift) -> None:
    name = _pay_doom(turn, limits.COST.check(gift.cost), villain)
    typed = isinstance(villain, int) and _is_typed(gift, turn.reveal(villain).sheet)
    turn.events.append(DoomSpent(name, Purpose.GIFT, gift.cost, gift.name, typed))


def survive_with_doom(turn: Turn, villain: Spender, amount: int = 1) -> None:
    name = _pay_doom(turn, limits.AMOUNT.check(amount), villain)
    turn.events.append(DoomSpent(name, Purpose.SURVIVAL, amount))


def reduce_with_doom(turn: Turn, villain: Spender, condition: str = "", amount: int = 1) -> None:
    name = _pay_doom(turn, limits.AMOUNT.check(amount), villain)
    turn.events.append(DoomSpent(name, Purpose.DAMAGE, amount))
    if isinstance(villain, int):
        cast.reduce_condition(turn, turn.reveal(villain), condition, amount)
    elif condition:
        raise RuleError("Only an antagonist on file has conditions. Name one with `who`.")


def move_tokens(turn: Turn, source: Pile | int, target: Pile | int, amount: int) -> None:
    turn.require_narrator()
    story = turn.story
    for pile in (source, target):
        if isinstance(pile, int) and not turn.table.protagonist(pile).seated:
            raise RuleError("That protagonist has left the table. Pick another.")
    if source == target:
        raise RuleError("`from` and `to` are the same place. Change one of them.")
    if limits.AMOUNT.check(amount) > (there := tokens.count(story, source)):
        raise RuleError(f"You asked to move {amount}, and `from` holds {there}. Move fewer.")
    tokens.shift(turn, source, target, amount)
    turn.events.append(TokensMoved(source, target, amount))
    if source is Pile.POOL and not turn.story.pool:
        turn.doom_falls()


class Currency(StrEnum):
    FORTUNE = "Fortune"
    GRIT = "Grit"
    DOOM = "Doom"


@dataclass(frozen=True)
class PurchaseOption:
    """One thing to buy. Successes and cards belong to a hand, and have its buttons."""

    purpose: Purpose
    who: int  # the protagonist or foe that it is for; 0 for the narrator, or for a whole call
    price: Quote
    name: str = ""  # of a Gift, or of a condition
    test: int = 0  # the test or call whose Risk is raised
    currency: Currency = Currency.FORTUNE


def options_for_protagonist(
    table: Table, protagonist: Protagonist, scene: str
) -> Iterator[PurchaseOption]:
    story, protagonist_id = table.running_story(), protagonist.id
    one = tokens.quote(story, protagonist_id, 1)
    for gift in protagonist.sheet.gifts:
        yield PurchaseOption(
            Purpose.GIFT, protagonist_id, tokens.quote(story, protagonist_id, gift.cost), gift.name
        )
    round = table.round_at(scene)
    part = round.part(protagonist_id) if round else None
    if round is None or (part and part.acted):
        yield PurchaseOption(Purpose.FOLLOW_UP, protagonist_id, one)
    own = (test for test in _results(table, scene, Outcome.FAILURE) if test.who == protagonist_id)
    for name in _damage_to_reduce(protagonist, own):
        yield PurchaseOption(Purpose.DAMAGE, protagonist_id, one, name)
        if protagonist.sheet.grit:
            yield PurchaseOption(
                Purpose.DAMAGE,
                protagonist_id,
                Quote(1, 0, falls=False),
                name,
                currency=Currency.GRIT,
            )
    held = story.open_test(protagonist_id)
    if len(story.seat(protagonist_id).deck) + (
        len(held.hand) if held and held.awaited else 0
    ) < len(PACK):
        yield PurchaseOption(Purpose.SHUFFLE, protagonist_id, one)
    yield PurchaseOption(Purpose.SURVIVAL, protagonist_id, one)
    yield PurchaseOption(Purpose.TIME, protagonist_id, one)


def _results(table: Table, scene: str, outcome: Outcome) -> list[Test]:
    """Return the hands that ended so in this scene's round, or with none the latest hands."""
    round = table.round_at(scene)
    tests = (*round.carried, *table.tests_in(round)) if round else table.tests
    return [
        test for test in tests if test.stage is Stage.CLOSED and test.verdict.outcome is outcome
    ]


def _damage_to_reduce(character: Character, losses: Iterable[Test]) -> list[str]:
    """Return "" for damage that may be on its way from a loss, and then each condition's name."""
    marks = (condition.revision for condition in character.conditions)
    settled = character.damage_settled or max(marks, default=0)  # format 3 did not record it
    incoming = [""] if any(test.since > settled for test in losses) else []
    return [*incoming, *(condition.name for condition in character.conditions)]


def options_for_narrator(table: Table, scene: str, room: str = "") -> list[PurchaseOption]:
    """Return what Doom can pay for in a scene."""
    doom = table.running_story().doom
    affordable = (
        option for option in _doom_options(table, scene, room) if option.price.cost <= doom
    )
    return [replace(option, currency=Currency.DOOM) for option in affordable]


def _in_doom(cost: int) -> Quote:
    return Quote(cost, 0, falls=False)


def _doom_options(table: Table, scene: str, room: str) -> Iterator[PurchaseOption]:
    foes = table.foes_at(scene, room)
    for foe in foes:
        yield from (
            PurchaseOption(Purpose.GIFT, foe.id, _in_doom(gift.cost), gift.name)
            for gift in foe.sheet.gifts
        )
    yield from _risk_options(table, scene)
    if len(table.running_story().deck) < len(PACK):
        yield PurchaseOption(Purpose.SHUFFLE, 0, _in_doom(1))
    attacks = [test for test in _results(table, scene, Outcome.SUCCESS) if not test.defence]
    for foe in foes:
        names = _damage_to_reduce(foe, (test for test in attacks if test.ask.antagonist == foe.id))
        yield from (PurchaseOption(Purpose.DAMAGE, foe.id, _in_doom(1), name) for name in names)
    yield from (PurchaseOption(Purpose.SURVIVAL, foe.id, _in_doom(1)) for foe in foes)


def _risk_options(table: Table, scene: str) -> Iterator[PurchaseOption]:
    here = (test for test in table.tests if test.at_risk and test.scene == scene)
    tests = [test for test in here if test.ask.risk < limits.RAISED_RISK.high]
    for id in dict.fromkeys(test.id for test in tests):
        undrawn = table.still_out(id)
        if len(undrawn) > 1 and all(test in tests for test in undrawn):
            yield PurchaseOption(Purpose.RISK, 0, _in_doom(len(undrawn)), test=id)
    yield from (PurchaseOption(Purpose.RISK, test.who, _in_doom(1), test=test.id) for test in tests)


def on_sale(table: Table, person: str, scene: str, room: str) -> list[PurchaseOption]:
    """Return all that a person can buy in a scene: with Doom, and then for their protagonists."""
    options = options_for_narrator(table, scene, room) if person in table.narrators else []
    for protagonist in table.played_by(person):
        options += options_for_protagonist(table, protagonist, scene)
    return options


def buy(turn: Turn, option: PurchaseOption) -> None:
    (_buy_with_doom if option.currency is Currency.DOOM else _buy_for_protagonist)(turn, option)


def _buy_for_protagonist(turn: Turn, option: PurchaseOption) -> None:
    protagonist_id, borrow = option.who, option.price.borrow
    match option.purpose:
        case Purpose.GIFT:
            use_gift(turn, protagonist_id, Gift(option.name, option.price.cost), borrow)
        case Purpose.DAMAGE if option.currency is Currency.GRIT:
            reduce_with_grit(turn, protagonist_id, option.name)
        case Purpose.DAMAGE:
            reduce_with_fortune(turn, protagonist_id, option.name, 1, borrow)
        case Purpose.SHUFFLE:
            shuffle_with_fortune(turn, protagonist_id, borrow)
        case other:
            spend_fortune(turn, protagonist_id, other, 1, borrow)


def _buy_with_doom(turn: Turn, option: PurchaseOption) -> None:
    match option.purpose:
        case Purpose.GIFT:
            use_dark_gift(turn, option.who, Gift(option.name, option.price.cost))
        case Purpose.DAMAGE:
            reduce_with_doom(turn, option.who, option.name)
        case Purpose.RISK if option.who:
            raise_risk(turn, 1, option.who, option.test)
        case Purpose.RISK:
            raise_risk_of_call(turn, option.test)
        case Purpose.SHUFFLE:
            shuffle_with_doom(turn)
        case _:
            survive_with_doom(turn, option.who)
