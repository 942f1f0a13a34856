"""Parse a form's field one line at a time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from bot.parse import phone
from bot.rules.errors import RuleError
from bot.rules.names import tidy

T = TypeVar("T")
_MOST_FAULTS = 5


def parse_each(field: str, text: str, parse: Callable[[str], Iterable[T]]) -> list[T]:
    """Return all that the lines mean, or refuse with a list of the faulty ones."""
    found: list[T] = []
    faults: dict[int, RuleError] = {}
    for number, line in enumerate(map(tidy, text.splitlines()), 1):
        try:
            found += parse(phone.without_stop(line)) if line else ()
        except RuleError as error:
            faults[number] = error
    if not faults:
        return found
    listed = list(faults.items())[:_MOST_FAULTS]
    template = "\n".join(f"{field}, line {number}: {error.template}" for number, error in listed)
    raise RuleError(template, *(typed for _, error in listed for typed in error.typed))
