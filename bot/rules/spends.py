"""What a round remembers of spending, so that its board and summary can tell all of it."""

from dataclasses import replace

from bot.rules import events as e
from bot.rules import limits
from bot.rules.events import Purpose
from bot.rules.scenes import Round, Spend
from bot.rules.table import Table


def noted(table: Table, round: Round, events: e.Events) -> Round:
    """Return the round with what an action in its scene has spent."""
    reduced = next((each.name for each in events if isinstance(each, e.ConditionChanged)), "")
    for event in events:
        match event:
            case e.FortuneSpent():
                paid = event.fresh + event.held + event.borrowed
                round = _by_protagonist(
                    round, event.who, _spend(event, paid, event.name or reduced)
                )
            case e.GritSpent():
                round = _by_protagonist(round, event.who, _spend(event, event.amount, reduced))
            case e.DoomSpent():
                spend = _spend(event, event.amount, event.name or reduced)
                round = _by_narrator(table, round, event.who, spend)
    return round


def _spend(event: e.FortuneSpent | e.GritSpent | e.DoomSpent, paid: int, name: str) -> Spend:
    is_one_thing = event.purpose in (Purpose.GIFT, Purpose.FOLLOW_UP)  # whatever it cost
    return Spend(event.purpose.value, name, 1 if is_one_thing else paid)


def _by_protagonist(round: Round, who: int, spend: Spend) -> Round:
    part = round.part(who)
    if part is None:
        return round
    part = replace(part, spends=_added(part.spends, spend))
    if spend.purpose == Purpose.FOLLOW_UP:  # so the round waits for them again
        return replace(round.with_part(replace(part, follow_ups=part.follow_ups + 1)), finished=0)
    return round.with_part(part)


def _by_narrator(table: Table, round: Round, who: int | str, spend: Spend) -> Round:
    if isinstance(who, str):  # a number is the protagonist whose Risk was raised
        named = (foe.id for foe in table.foes_in(round) if foe.seen_as(round.room) == who)
        spend = replace(spend, foe=next(named, 0), spender=who)
    return replace(round, spends=_added(round.spends, spend))


def _added(spends: tuple[Spend, ...], new: Spend) -> tuple[Spend, ...]:
    """Return the spends with one more. The same thing bought again is added to the first."""
    amounts = {replace(each, amount=0): each.amount for each in spends}
    thing = replace(new, amount=0)
    amounts[thing] = amounts.get(thing, 0) + new.amount
    merged = tuple(replace(each, amount=amount) for each, amount in amounts.items())
    return merged[-limits.ROUND_SPENDS :]
