"""A database and an export as format 1 wrote them. Never remake these: every version opens them."""

import json
from typing import get_args

import pytest

from bot.rules.events import Event
from bot.rules.moves import testing
from bot.store import history
from bot.store.origin import Origin
from tests.helpers import FIXTURES, exported
from tests.store.formats import event_tags, holds, opened

EXPORT = (FIXTURES / "format-1.json").read_bytes()
WRITTEN = json.loads(EXPORT)
FIRST = WRITTEN["log"][0]
NARRATOR = Origin(FIRST["guild"], FIRST["channel"], FIRST["actor"], 0)


@pytest.mark.parametrize("source", ["database", "export"])
async def test_it_opens_whole_and_plays_on(path, source):
    async with opened(path, 1, source, NARRATOR) as store:
        kept = await store.look(NARRATOR)
        data, transcript = await exported(store, kept.id)
        assert holds(json.loads(data) | {"format": 1}, WRITTEN)
        assert "4♣ covers 3♦, 9♠ covers 5♥" in transcript.decode()
        if source == "database":
            undone = await history.undo(store, NARRATOR, kept.counter)
            assert undone.stored.table != kept.table
        ada = kept.table.protagonists[0].id
        played = await store.act(NARRATOR, lambda turn: testing.play(turn, ada))
        assert played.entry.events[0].test.answer


def test_the_fixture_has_every_kind_of_event_that_format_1_had():
    kinds = event_tags(WRITTEN)
    assert len(kinds) == 21
    assert kinds <= {kind.__name__ for kind in get_args(Event)}
