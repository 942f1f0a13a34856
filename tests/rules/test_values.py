import dataclasses

from bot.rules import values
from bot.rules.sheets import Antagonist, Sheet
from bot.store import codec, exports
from tests.helpers import FIXTURES


def test_the_quick_replace_gives_what_the_standard_one_does():
    table = exports.read((FIXTURES / "format-2.json").read_bytes()).table
    test = next(each for each in table.tests if each.answer)
    assert test.verdict is test.announced
    for value, changes in (
        (table, {"narrators": ()}),
        (test, {"bought": 9}),
        (Antagonist(1, Sheet("ghul", rank=2)), {"known": True}),
    ):
        quick, standard = values.replace(value, **changes), dataclasses.replace(value, **changes)
        assert codec.encoder.encode(quick) == codec.encoder.encode(standard)
    assert values.replace(test, bought=9).verdict.bought == 9
