"""Kept only for code written against version 1.0.0."""

from collections.abc import Iterable

from discord import ButtonStyle

from bot.rules.hands import Test
from bot.rules.sheets import Character, Condition
from bot.rules.tokens import Price
from bot.service.views import table_view
from bot.store.tables import Kept
from cogs.ui.buttons import Button, Press, offers, verbs

ABOUT_A_TEST = tuple(word for word, verb in verbs.VERBS.items() if issubclass(verb, verbs.OnTest))


def shown_price(source: int, falls: int) -> Price:
    return Price(verbs.SOURCES[source], bool(falls))


def for_party(kept: Kept, call: int) -> list[Button]:
    return offers.for_party(table_view(kept), call)


def for_test(kept: Kept, test: Test) -> list[Button]:
    return offers.for_test(table_view(kept), test)


def for_tests(kept: Kept, tests: Iterable[Test]) -> list[Button]:
    return offers.for_tests(table_view(kept), tests)


def for_fall(kept: Kept, fall: int) -> Button:
    return offers.for_fall(table_view(kept), fall)


def for_condition(kept: Kept, character: Character, condition: Condition) -> list[Button]:
    return offers.for_condition(table_view(kept), character, condition)


def confirming(label: str, verb: str, kept: Kept) -> Button:
    return Button(label, Press(verb, kept.id, (kept.counter,)), ButtonStyle.danger)
