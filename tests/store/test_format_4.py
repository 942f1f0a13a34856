"""A database and an export as format 4 wrote them. Never remake these: every version opens them."""

import json

import pytest

from bot.rules import events as e
from bot.rules.moves import rounds
from bot.store import codec, journal, look_first, notes, portraits
from bot.store.origin import Origin
from tests.helpers import FIXTURES, exported
from tests.store.formats import event_tags, holds, opened

WRITTEN = json.loads((FIXTURES / "format-4.json").read_bytes())
NARRATOR = Origin(
    WRITTEN["log"][-1]["guild"], WRITTEN["home"], WRITTEN["state"]["narrators"][-1], 0
)


def test_every_kind_of_event_that_it_had_is_in_the_fixture():
    kinds = event_tags(WRITTEN)
    assert len(kinds) == 37
    assert kinds <= codec.TAGS.keys()


@pytest.mark.parametrize("source", ["database", "export"])
async def test_it_opens_whole_keeps_its_secrets_and_plays_on(path, source):
    async with opened(path, 4, source, NARRATOR) as store:
        kept = await store.look(NARRATOR)
        data, transcript = await exported(store, kept.id)
        assert holds(json.loads(data) | {"format": 4}, WRITTEN)
        view, (honor, jasper) = kept.view(), kept.table.seated
        entries = (await store.read(journal.since, view)).values()
        assert [entry.title for entry in entries] == ["The key", "A warning", "So far"]
        read = [await store.read(notes.of, view, id) for id in kept.table.notes_owners]
        for secret in ("the verger", "Every lamp", "Fears bells", "The heir", "A pact"):
            assert secret.encode() in data
            assert secret not in transcript.decode() + repr([view, entries, read])
        hers = await store.read(notes.of, view, honor.id)
        assert hers.text == "A fencer's widow\nCarries: a sabre"
        portraits.check(hers.portrait)
        assert honor.sheet.gifts[0].description == "She sees the drowned"
        if source == "database":  # an export leaves this out
            assert not await store.read(look_first.is_on, Origin(kept.guild, "", honor.player, 0))
        round = kept.table.round_at(NARRATOR.channel)
        done = await store.act(NARRATOR, lambda turn: rounds.pass_turn(turn, round.id, jasper.id))
        assert e.Passed in map(type, done.entry.events)
