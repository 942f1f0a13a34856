"""Refusals."""

from collections.abc import Callable


class RuleError(Exception):
    """Why something cannot be done, and what to do instead.

    Whatever people typed goes in `typed`, one value for each {} in the template, so that it can
    be escaped for wherever it is shown.
    """

    def __init__(self, template: str, *typed: str) -> None:
        self.template = template
        self.typed = [text if len(text) <= 100 else text[:99] + "…" for text in typed]
        super().__init__(self.word(str))

    def word(self, escape: Callable[[str], str]) -> str:
        return self.template.format(*map(escape, self.typed))


class StaleError(RuleError):
    """A button was pressed for a test that has moved on since."""

    def __init__(self, reason: str, test: int, who: int) -> None:
        super().__init__(reason)
        self.test = test
        self.who = who
