"""The words of a result: one hand, or all that a protagonist does in a turn."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from bot.render import events, hands, log
from bot.render.markup import card, cards, count, dotted, escape, name
from bot.rules import events as e
from bot.rules.cards import Cards, low_to_high, without
from bot.rules.hands import Stage, Test
from bot.rules.judge import Outcome
from bot.rules.views import Seen, View

RECENT = 15 * 60  # seconds for which a message is added to, before talk buries it
Key = tuple[int, int]  # a test's


def hands_in(entries: Sequence[Seen]) -> list[Test]:
    """Return each drawn hand that these actions show, as it last stood."""
    tests = {test.key: test for entry in entries for test in e.tests_in(entry.events)}
    return [test for test in tests.values() if test.hand and test.stage is not Stage.VOID]


def whose(entry: Seen) -> int:
    """Return the protagonist whose own move this is, or 0: a hand, a spend or a pass."""
    kinds, involved = set(map(type, entry.events)), e.protagonists_in(entry.events)
    is_theirs = hands_in([entry]) or kinds & {e.FortuneSpent, e.GritSpent, e.Passed}
    is_narrators = kinds & {e.Answered, e.DoomSpent}
    return involved[0] if is_theirs and not is_narrators and len(involved) == 1 else 0


def lines(
    view: View,
    entries: Sequence[Seen],
    notes: Mapping[Key, list[str]] | None = None,
    *,
    brief: bool = False,
) -> list[str]:
    """Return what these actions did, with each hand once. `notes` are those that began a hand.

    With `brief`, a hand has only its outcome and the cards that decided it.
    """
    blocks: dict[Key | int, list[str]] = {}
    noted = defaultdict(list, {key: list(each) for key, each in (notes or {}).items()})
    for entry in entries:
        drawn, note = hands_in([entry]), log.note(entry, entry.channel)
        if drawn:
            noted[drawn[0].key] += note
        if events.raises_a_risk(entry.events):  # so that the hand does not read as a new one
            blocks[entry.id] = []
        for test in drawn:
            first, *rest = _in_brief(view, test) if brief else _in_full(view, test, entry)
            note_lines = dict.fromkeys(noted[test.key])
            blocks[test.key] = [
                first,
                *hands.swap(view, test),
                *note_lines,
                *rest,
            ]
        for test in e.tests_in(entry.events):
            if test.passed:
                blocks[test.key] = hands.test(view, test)
        # That a narrator stood in goes in the small print.
        happened = tuple(event for event in entry.events if not isinstance(event, e.StoodIn))
        told = events.word(view, events.beside_tests(happened))
        blocks[entry.id] = told if drawn else [*told[:1], *note, *told[1:]]
    return [line for block in blocks.values() for line in block]


def _in_full(view: View, test: Test, entry: Seen) -> list[str]:
    own_cards, *opposing_cards = hands.cards_of(view, test)
    draws = [event for event in entry.events if isinstance(event, e.Drew) and event.who == test.who]
    if draws and test == hands_in([entry])[-1] and view.story and test in view.tests:
        deck = view.story.seat(test.who).deck
        own_cards = dotted(own_cards, f"{count(len(deck), 'card')} left")
    return [hands.headline(view, test), *(f"-# {line}" for line in (own_cards, *opposing_cards))]


def _in_brief(view: View, test: Test) -> list[str]:
    quality = hands.quality(view.settings, test.quality.suit)
    return [f"**{headline(view, test)}**", f"-# {dotted(quality, _deciding_cards(test))}"]


def headline(view: View, test: Test) -> str:
    """Return who did what and how it went, in the fewest words."""
    named, deed = name(view, test.who), hands.deed(view.settings, test.ask)
    lead = f"{hands.NOT_PLAYED} " if test.awaited and test.stage is Stage.OPEN else ""
    if view.is_defence(test) and test.answer is not None:
        return f"{named} defends with {deed}: {_against(test, defending=True)}"
    outcome = _against(test, defending=False) if test.ask.opponent else hands.outcome(test)
    return f"{lead}{named}'s {deed} {outcome}"


def _against(test: Test, *, defending: bool) -> str:
    """Return how an opposed hand stands."""
    opponent, net = escape(hands.opponent_name(test.ask.opponent)), test.verdict.net
    if test.answer is None:
        return f"has {count(net, 'success')} against {opponent}"
    if test.verdict.outcome is Outcome.SUCCESS:
        return f"beats {opponent} by {net}"
    if test.verdict.outcome is Outcome.DRAW:
        return f"ties with {opponent}" + (f", {net} of the {test.ask.risk} needed" if net else "")
    return f"{opponent} wins by {-net}" if defending else f"loses to {opponent} by {-net}"


def _deciding_cards(test: Test) -> str:
    """Return the successes, and those of the narrator's cards that counted against them."""
    verdict, foils = test.verdict, test.verdict.foils
    contest = test.ask.opponent.contest if test.ask.opponent else None
    covered: Cards = tuple(success for success, _ in foils.covers) if foils else ()
    opposing = contest.quality.successes(test.answer) if contest and test.answer else ()

    def marked(successes: Cards) -> str:
        return " ".join(card(other) + "✦" * (other in verdict.fortune) for other in successes)

    standing = low_to_high(without(verdict.successes, covered))
    stands = f" {'stand' if standing[1:] else 'stands'}" if covered else ""
    return dotted(
        standing and marked(standing) + stands,
        not verdict.successes and "no success",
        foils and ", ".join(f"foil {card(by)} covers {marked((hit,))}" for hit, by in foils.covers),
        foils and foils.spare and verdict.spare_foils_count and f"{cards(foils.spare)} left over",
        opposing and f"against {cards(opposing)}",
        test.bought and f"bought +{test.bought}",
    )
