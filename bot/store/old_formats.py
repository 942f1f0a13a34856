"""What earlier formats did not store, filled in as they are read.

Format 1 kept cards but not results. The judging here is format 1's, and must not follow the rules
if they change: that is why it does not call them. In format 2, a copy in disguise had only the name
that it wore, even on its sheet, and an open round kept all its calls.
"""

from dataclasses import replace
from typing import Any

from bot.rules import events as e
from bot.rules import limits, names, progress
from bot.rules.cards import Card, Cards
from bot.rules.hands import Test
from bot.rules.judge import Foils, Outcome, Quality, Verdict
from bot.rules.scenes import Call
from bot.rules.sheets import Antagonist
from bot.rules.table import Table


def _hits(quality: Quality, cards: Cards) -> Cards:
    return tuple(
        card for card in cards if card.value <= quality.rating or card.suit is quality.suit
    )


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


def _card_result(test: Test, hits: Cards) -> tuple[int, Foils | None]:
    """Return what the cards alone come to, and where the foils went if any were drawn."""
    if test.answer is None:
        return len(hits), None
    if contest := test.ask.opponent and test.ask.opponent.contest:
        return len(hits) - len(_hits(contest.quality, test.answer)), None
    foils = _foils(test.quality, hits, test.answer, keep_low=test.low_foils == "count")
    return len(hits) - len(foils.covers) or -len(foils.spare), foils


def _outcome(net: int, risk: int, *, opposed: bool) -> Outcome:
    if net >= risk:
        return Outcome.SUCCESS
    return Outcome.DRAW if opposed and net >= 0 else Outcome.FAILURE


def _fortune(quality: Quality, hand: Cards) -> Cards:
    return tuple(
        card for card in hand if card.value <= quality.rating and card.suit is quality.suit
    )


def _test_verdict(test: Test) -> Verdict:
    hits = _hits(test.quality, test.hand)
    result, foils = _card_result(test, hits)
    net = result + test.bought
    outcome = _outcome(net, test.ask.risk, opposed=test.answer is not None)
    return Verdict(hits, _fortune(test.quality, test.hand), foils, result, net, outcome)


def _antagonist_verdict(tested: e.AntagonistTested) -> Verdict:
    hits = _hits(tested.quality, tested.hand)
    outcome = _outcome(len(hits), tested.risk, opposed=False)
    return Verdict(hits, _fortune(tested.quality, tested.hand), None, len(hits), len(hits), outcome)


def _fill_in_verdict(test: Test) -> None:
    if test.hand and not test.announced:
        test.announce(_test_verdict(test))


def event_from_format_1(event: e.Event) -> e.Event:
    """Return the event, with its verdict filled in if it was stored without one."""
    if isinstance(event, e.Tested):
        _fill_in_verdict(event.test)
    elif isinstance(event, e.AntagonistTested) and not event.announced:
        event.announce(_antagonist_verdict(event))
    return event


def _belongs_to_a_call(test: Test) -> bool:
    return test.awaited and (test.party or not test.hand)


def from_format_1(table: Table) -> Table:
    """Return the table with its verdicts and calls filled in. Format 1 did not record callers."""
    if table.story is None:
        return table
    calls = {call.id: call for call in table.calls}
    for test in table.tests:
        _fill_in_verdict(test)
        if _belongs_to_a_call(test) and test.id not in calls:
            tests = tuple(other for other in table.tests if other.id == test.id)
            calls[test.id] = Call(test.id, "", test.scene, test.room, tests, whole=False)
    if len(calls) == len(table.calls):
        return table
    return replace(table, story=replace(table.story, calls=tuple(calls.values())))


def from_format_2(table: Table) -> Table:
    return _pruned(_with_true_names(table))


def _pruned(table: Table) -> Table:
    """Return the table without the calls that play would now have dropped, if it has many."""
    return progress.prune_finished_calls(table) if len(table.calls) > limits.CALLS else table


def _with_true_names(table: Table) -> Table:
    """Return the table with each disguised copy's true name on its sheet. No player sees that."""
    if all(antagonist.guise is not None for antagonist in table.antagonists if antagonist.original):
        return table
    filled: list[Antagonist] = []
    for antagonist in table.antagonists:
        is_old_copy = antagonist.original and antagonist.guise is None
        filled.append(_filled_in(antagonist, table, filled) if is_old_copy else antagonist)
    return replace(table, antagonists=tuple(filled))


def _filled_in(copy: Antagonist, table: Table, earlier: list[Antagonist]) -> Antagonist:
    original = table.antagonist(copy.original)
    was_renamed = all(sighting.shown.name != copy.name for sighting in copy.seen)
    if not original or was_renamed or names.is_numbered_after(copy.name, original.name):
        return replace(copy, guise=False)
    # One with no number came on as a stranger, and is the original itself. There is only one.
    is_first = not any(
        antagonist.guise and antagonist.original == original.id for antagonist in earlier
    )
    guise = is_first and copy.name == names.unnumbered(copy.name)
    return replace(copy, sheet=replace(copy.sheet, name=original.name), guise=guise)


def with_choices(draft: dict[str, Any]) -> dict[str, Any]:
    """Return a draft with the "mends" of formats 2 and 3 as its choices.

    Format 2 had no answers, and its tests never answered a call. Consent to a link, to calling an
    outsider or to a fall of Doom is not carried over, so it is asked for again.
    """
    choices = [
        {**mend, "answers": {"call": 0} if mend.get("answers") is None else mend["answers"]}
        for mend in draft.get("mends", ())
    ]
    return {"choices": choices, **draft}
