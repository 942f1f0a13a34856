"""What a protagonist can spend: Fortune and Grit. Buying a success is part of testing."""

from dataclasses import replace

from bot.rules import limits, tokens
from bot.rules.cards import PACK, without
from bot.rules.errors import RuleError, StaleError
from bot.rules.events import GritRestored, GritSpent, Purpose
from bot.rules.moves import conditions, testing
from bot.rules.sheets import Gift
from bot.rules.turn import Turn


def buy_at(turn: Turn, who: int, shown: tokens.Price) -> None:
    """Buy one success, at no more than the price that a button showed."""
    test = testing.open_hand(turn, who)
    if not tokens.price(turn.story, who, Purpose.SUCCESS).within(shown):
        raise StaleError("The price has changed since this button was made.", test.id, who)
    testing.buy(turn, who, 1, shown.borrow)


def spend(turn: Turn, who: int, purpose: Purpose, amount: int = 1, borrow: int = 0) -> None:
    """Pay for something that the bot only announces, such as survival."""
    turn.act_for(who)
    tokens.pay(turn, who, purpose, limits.AMOUNT.check(amount), borrow)


def shuffle(turn: Turn, who: int, borrow: int = 0) -> None:
    protagonist = turn.act_for(who)
    testing.close_static(turn, who)
    test = turn.story.open_test(who)
    deck = without(PACK, test.hand if test else ())
    if len(deck) == len(turn.story.seat(who).deck):
        raise RuleError(
            "{}'s deck is full, so a shuffle would change nothing. No Fortune was spent.",
            protagonist.name,
        )
    tokens.pay(turn, who, Purpose.SHUFFLE, 1, borrow)
    turn.put_seat(replace(turn.story.seat(who), deck=deck))


def use_gift(turn: Turn, who: int, gift: Gift, borrow: int = 0) -> None:
    typed = gift not in turn.act_for(who).sheet.gifts
    cost = limits.COST.check(gift.cost)
    tokens.pay(turn, who, Purpose.GIFT, cost, borrow, name=gift.name, typed=typed)


def reduce_damage(turn: Turn, who: int, name: str = "", amount: int = 1, borrow: int = 0) -> None:
    spend(turn, who, Purpose.DAMAGE, amount, borrow)
    conditions.reduce(turn, turn.table.protagonist(who), name, amount)


def reduce_damage_at(turn: Turn, who: int, revision: int, shown: tokens.Price) -> None:
    condition = conditions.require_unchanged(turn.act_for(who), revision)
    price = tokens.price(turn.story, who, Purpose.DAMAGE)
    if not price.within(shown):
        warning = " ⚠ It would now empty the pool, and Doom would fall." if price.falls else ""
        raise RuleError(
            f"The price has changed since this button was made.{warning} "
            "**Spend**, in `/status`, has the new one."
        )
    reduce_damage(turn, who, condition.name, 1, shown.borrow)


def _pay_grit(turn: Turn, who: int, purpose: Purpose, amount: int) -> None:
    protagonist = turn.act_for(who)
    sheet = protagonist.sheet
    if limits.AMOUNT.check(amount) > sheet.grit:
        raise RuleError(
            f"{{}} has {sheet.grit} Grit, and this costs {amount}. `/sheet edit` sets Grit.",
            sheet.name,
        )
    turn.put_character(replace(protagonist, sheet=replace(sheet, grit=sheet.grit - amount)))
    turn.events.append(GritSpent(who, purpose, amount, sheet.grit - amount))


def grit_card(turn: Turn, who: int, amount: int = 1) -> None:
    test = testing.open_hand(turn, who)
    _pay_grit(turn, who, Purpose.CARD, amount)
    if len(test.hand) + amount > limits.HAND.high:
        raise RuleError(
            f"A hand holds {limits.HAND.high} cards at most, and this one has {len(test.hand)}. "
            "Fortune can still buy a success."
        )
    tally = replace(test.tally, grit=test.tally.grit + amount)
    testing.add_cards(turn, replace(test, tally=tally), amount)


def grit_damage(turn: Turn, who: int, name: str = "", amount: int = 1) -> None:
    turn.table.running_story()
    _pay_grit(turn, who, Purpose.DAMAGE, amount)
    conditions.reduce(turn, turn.table.protagonist(who), name, amount)


def grit_damage_at(turn: Turn, who: int, revision: int) -> None:
    grit_damage(turn, who, conditions.require_unchanged(turn.act_for(who), revision).name)


def restore_grit(turn: Turn, story: int) -> None:
    """Restore everyone's Grit to its maximum, if this is still the story that offered it."""
    turn.require_narrator()
    if turn.story.id != story:
        raise RuleError("That button is from an earlier story. `/sheet edit` sets Grit.")
    if not turn.table.short_of_grit:
        raise RuleError("Nobody's Grit is under its maximum, so nothing changed.")
    for each in turn.table.short_of_grit:
        sheet = replace(each.sheet, grit=each.sheet.grit_max or 0)
        turn.put_character(replace(each, sheet=sheet))
        turn.events.append(GritRestored(each.id, each.sheet.grit, sheet.grit))
