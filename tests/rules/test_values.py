"""A changed copy of a test is judged again, and never keeps the old verdict."""

from dataclasses import replace

from bot.store import import_file
from tests.helpers import FIXTURES


def stored_test():
    table = import_file.load((FIXTURES / "format-2.json").read_bytes()).table
    return next(each for each in table.tests if each.answer)


def test_replace_drops_an_announced_verdict():
    test = stored_test()
    assert test.verdict is test.announced
    changed = replace(test, bought=9)
    assert changed.announced is None
    assert changed.verdict.bought == 9


def test_replace_drops_a_cached_verdict():
    test = replace(stored_test(), bought=1)
    assert test.verdict is test.verdict
    assert replace(test, bought=9).verdict.bought == 9
