"""Finding what a typed name means. An ambiguous one is never guessed."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from bot.rules.errors import RuleError
from bot.rules.names import fold

T = TypeVar("T")


def _bare(text: str) -> str:
    return re.sub(r"^(the|an?) ", "", fold(text))


def same(text: str, names: Iterable[str]) -> list[str]:
    """The names that are this one, give or take an article."""
    names, wanted = list(names), fold(text)
    exact = [name for name in names if fold(name) == wanted]
    return exact or [name for name in names if _bare(name) == _bare(text)]


def fitting(text: str, names: Iterable[str]) -> list[str]:
    """Those that are this name, or else have a word that starts with it."""
    names, start = list(names), " " + _bare(text)
    return same(text, names) or [name for name in names if start in " " + fold(name)]


def nearest(text: str, names: Iterable[str], cutoff: float = 0.7) -> list[str]:
    by_bare = {_bare(name): name for name in names}
    return [by_bare[bare] for bare in get_close_matches(_bare(text), by_bare, 3, cutoff)]


def resembles(text: str, names: Iterable[str]) -> bool:
    names = list(names)
    return bool(fitting(text, names) or nearest(text, names))


def choose(text: str, options: Mapping[str, T], what: str, advice: str = "") -> T:
    found = fitting(text, options) if fold(text) else []
    if len(found) == 1:
        return options[found[0]]
    offered = found[:5] or nearest(text, options, cutoff=0)
    slots = " or ".join("“{}”" for _ in offered)
    if found:
        raise RuleError(f"“{{}}” could be {slots}. Type more of the name.", text, *offered)
    hint = f" Did you mean {slots}?" if offered else ""
    raise RuleError(f"There is no {what} called “{{}}”.{hint} {advice}".strip(), text, *offered)


def labelled(**groups: Mapping[str, T]) -> dict[str, T]:
    """Several kinds of thing under one set of names. A name that two share gains its kind."""
    names = [fold(name) for group in groups.values() for name in group]
    return {
        f"{name} ({kind})" if names.count(fold(name)) > 1 else name: thing
        for kind, group in groups.items()
        for name, thing in group.items()
    }


def suggestions(text: str, names: Iterable[str]) -> list[str]:
    names, wanted = list(names), fold(text)
    found = [name for name in names if wanted in fold(name)]
    return sorted(found, key=lambda name: not fold(name).startswith(wanted)) or nearest(text, names)
