"""An import is refused if its record of who has seen an antagonist cannot be true."""

import json

import pytest

from bot.rules.errors import RuleError
from bot.store import import_file
from tests.helpers import FIXTURES

EXPORT = (FIXTURES / "format-2.json").read_bytes()
OPEN, CELLAR, ATTIC = "", "41", "42"


def export(known, rooms):
    """The fixture, with one antagonist seen in these rooms. Give the file and its id."""
    file = json.loads(EXPORT)
    antagonist = next(each for each in file["state"]["antagonists"] if each.get("seen"))
    antagonist.update(known=known, seen=[antagonist["seen"][0] | {"room": each} for each in rooms])
    return json.dumps(file).encode(), antagonist["id"]


@pytest.mark.parametrize(
    ("known", "rooms"),
    [(False, []), (False, [CELLAR, ATTIC]), (True, [OPEN]), (True, [CELLAR, OPEN])],
)
def test_an_antagonist_is_known_if_it_was_seen_in_the_open(known, rooms):
    data, id = export(known, rooms)
    antagonist = import_file.load(data).table.antagonist(id)
    assert (antagonist.known, [each.room for each in antagonist.seen]) == (known, rooms)


@pytest.mark.parametrize(
    ("known", "rooms", "saying"),
    [
        (False, [OPEN], "hidden"),
        (False, [CELLAR, OPEN], "hidden"),
        (True, [CELLAR], "hidden"),
        (True, [OPEN, OPEN], "twice"),
        (False, [CELLAR, CELLAR], "twice"),
    ],
)
def test_sightings_that_contradict_are_refused(known, rooms, saying):
    with pytest.raises(RuleError, match=saying):
        import_file.load(export(known, rooms)[0])
