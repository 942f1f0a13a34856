"""Refusals."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self, TypeVar

K = TypeVar("K")


@dataclass(frozen=True)
class Choice:
    """A button that makes a refused request again, changed so that it may go through.

    It sets `options`, or puts what was `meant` in place of what was `typed`. Its `answers` settle
    what no option can.
    """

    label: str
    options: Mapping[str, object] = field(default_factory=dict)
    typed: str = ""
    meant: str = ""
    answers: Mapping[str, int] = field(default_factory=dict)
    dangerous: bool = field(default=False, compare=False)  # its button is red

    def correct(self, texts: Mapping[K, str]) -> dict[K, str]:
        """Return the one text that has what was `typed`, corrected; or nothing.

        A text that is just that comes first, then an item of a list, then any run of words.
        """
        typed = re.escape(self.typed.strip())
        for pattern in (
            rf"^\s*({typed})\s*$",
            rf"(?:^|[,:] *)({typed}) *(?=$|[,:(])",
            rf"(?<![\w=])({typed})(?!\w)",
        ):
            for key, text in texts.items():
                if found := re.search(pattern, text):
                    return {key: text[: found.start(1)] + self.meant + text[found.end(1) :]}
        return {}


class RuleError(Exception):
    """Why something cannot be done, and what to do instead. With `choices`, it is a question.

    Whatever people typed goes in `typed`, one value for each {} in the template, so that it can
    be escaped for wherever it is shown.
    """

    def __init__(self, template: str, *typed: str) -> None:
        self.template = template
        self.typed = [text if len(text) <= 100 else text[:99] + "…" for text in typed]
        self.choices: tuple[Choice, ...] = ()
        super().__init__(self.word(str))

    def offering(self, *choices: Choice) -> Self:
        """Add choices, and return the error itself."""
        self.choices += choices
        return self

    def word(self, escape: Callable[[str], str]) -> str:
        """Return the message, with `escape` applied to what was typed."""
        return self.template.format(*map(escape, self.typed))


class StaleError(RuleError):
    """Play is not where the request expected, so the refusal should show what can be done now."""


class OpenHandError(StaleError):
    """An opposed hand must be played first. After that, the same request may go through."""


class NotCalledError(StaleError):
    """A call that was to be answered has been drawn for, passed or cancelled."""

    def __init__(self) -> None:
        super().__init__("That call is no longer waiting for a draw.")


class OpenQualityError(RuleError):
    """A call leaves the Quality to the player, who has yet to choose one."""

    def __init__(self, call: int, protagonist_id: int) -> None:
        super().__init__("That call leaves the Quality to you. Answer it with `/test`.")
        self.call = call
        self.who = protagonist_id


def require(holds: object, fault: str) -> None:
    if not holds:
        raise RuleError(fault)
