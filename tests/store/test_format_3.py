"""A database and an export as format 3 wrote them. Never remake these: every version opens them."""

import json

import pytest

from bot.rules import events as e
from bot.rules.moves import rounds
from bot.store import codec
from bot.store.origin import Origin
from bot.store.standing_orders import given_on
from tests.helpers import FIXTURES, exported
from tests.store.formats import event_tags, holds, opened

EXPORT = (FIXTURES / "format-3.json").read_bytes()
WRITTEN = json.loads(EXPORT)
NARRATOR = Origin(WRITTEN["log"][0]["guild"], WRITTEN["home"], WRITTEN["log"][0]["actor"], 0)


def test_every_kind_of_event_that_it_had_is_in_the_fixture():
    kinds = event_tags(WRITTEN)
    assert len(kinds) == 37
    assert kinds <= codec.TAGS.keys()


@pytest.mark.parametrize("source", ["database", "export"])
async def test_it_opens_whole_keeps_its_secrets_and_plays_on(path, source):
    async with opened(path, 3, source, NARRATOR) as store:
        kept = await store.look(NARRATOR)
        data, transcript = await exported(store, kept.id)
        assert holds(json.loads(data) | {"format": 3}, WRITTEN)
        for secret in ("a cultist", "Wormwood", "Ashby"):
            assert secret.encode() in data
            assert secret not in transcript.decode() + repr(kept.view())
        if source == "database":  # an export leaves these out
            assert list((await store.run(given_on, kept.guild)).values()) == ["defend"]
            async with store.live_messages.at(kept.id) as messages:
                assert any("Round 1" in each.lines[0] for each in messages.values())
        round = kept.table.round_at(NARRATOR.channel)
        ada = kept.table.seated[0].id
        done = await store.act(NARRATOR, lambda turn: rounds.pass_turn(turn, round.id, ada))
        assert e.Passed in map(type, done.entry.events)
