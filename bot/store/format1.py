"""What format 1 did not store, filled in as it is read.

It kept cards but not results. The judging here is format 1's, and must not follow the rules if
they change: that is why it does not call them.
"""

from dataclasses import replace

from bot.rules import events as e
from bot.rules.cards import Card, Cards
from bot.rules.hands import Test
from bot.rules.judge import Foils, Outcome, Quality, Verdict
from bot.rules.scenes import Call
from bot.rules.table import Table


def _hits(quality: Quality, cards: Cards) -> Cards:
    return tuple(c for c in cards if c.value <= quality.rating or c.suit is quality.suit)


def _foils(quality: Quality, hits: Cards, answer: Cards, *, keep_low: bool) -> Foils:
    def order(card: Card) -> tuple[int, str]:
        return card.value, card.suit

    floor = 0 if keep_low else min((card.value for card in hits), default=0)
    spare: list[Card] = []
    low: list[Card] = []
    wrong: list[Card] = []
    for card in sorted(answer, key=order):
        pile = wrong if card.suit.red != quality.suit.red else low if card.value < floor else spare
        pile.append(card)
    covers = []
    for hit in sorted(hits, key=order):
        if able := [foil for foil in spare if foil.value >= hit.value]:
            spare.remove(able[0])
            covers.append((hit, able[0]))
    return Foils(tuple(covers), tuple(spare), tuple(low), tuple(wrong))


def _verdict(quality: Quality, hand: Cards, risk: int, test: Test | None = None) -> Verdict:
    hits, foils = _hits(quality, hand), None
    result, answer = len(hits), test.answer if test else None
    contest = test and test.ask.opponent and test.ask.opponent.contest
    if contest and answer is not None:
        result -= len(_hits(contest.quality, answer))
    elif test and answer is not None:
        foils = _foils(quality, hits, answer, keep_low=test.low_foils == "count")
        result = len(hits) - len(foils.covers) or -len(foils.spare)
    net = result + (test.bought if test else 0)
    short = Outcome.DRAW if answer is not None and net >= 0 else Outcome.FAILURE
    fortune = tuple(c for c in hand if c.value <= quality.rating and c.suit is quality.suit)
    return Verdict(hits, fortune, foils, result, net, Outcome.SUCCESS if net >= risk else short)


def _judge(test: Test) -> None:
    if test.hand and not test.announced:
        test.announce(_verdict(test.quality, test.hand, test.ask.risk, test))


def event(event: e.Event) -> e.Event:
    if isinstance(event, e.Tested):
        _judge(event.test)
    elif isinstance(event, e.AntagonistTested) and not event.announced:
        event.announce(_verdict(event.quality, event.hand, event.risk))
    return event


def table(table: Table) -> Table:
    """Its calls were only their tests, and did not say who made them."""
    if table.story is None:
        return table
    calls = {call.id: call for call in table.calls}
    for test in table.tests:
        _judge(test)
        if test.awaited and (test.party or not test.hand) and test.id not in calls:
            tests = tuple(each for each in table.tests if each.id == test.id)
            calls[test.id] = Call(test.id, "", test.scene, test.room, tests, whole=False)
    if len(calls) == len(table.calls):
        return table
    return replace(table, story=replace(table.story, calls=tuple(calls.values())))
