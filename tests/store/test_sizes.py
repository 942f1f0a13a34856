"""Play and imports are held to one size, and whatever is exported can be imported."""

import gzip
import json
import random
from dataclasses import replace
from functools import partial

import pytest

from bot.rules import duties, limits
from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.moves import cast, stage, testing
from bot.store import bounds, codec, import_file
from bot.store.importing import import_table
from bot.store.origin import Origin
from bot.store.store import Store
from tests import outsized
from tests.campaign import campaign
from tests.helpers import FIXTURES, NARRATOR, as_file, exported, from_file
from tests.process.host import sql

HERE = Origin("5000", "1", NARRATOR, 0)


def test_a_log_far_longer_than_what_is_held_at_once_is_imported(monkeypatch):
    story = campaign(1500)
    monkeypatch.setattr("bot.store.splitting.PART_BYTES", 2**17)
    assert len(as_file(story)) > 10 * 2**17
    assert from_file(gzip.compress(as_file(story))) == story


@pytest.mark.parametrize("size", [1, 7, 4096])
def test_it_reads_the_same_wherever_the_pieces_of_a_file_end(monkeypatch, size):
    story = campaign(8)
    story.log[-1] = replace(story.log[-1], note='a \\"],{ [ é')
    monkeypatch.setattr("bot.store.splitting._CHUNK", size)
    assert from_file(json.dumps(json.loads(as_file(story)), indent=1).encode()) == story


async def test_sheets_that_many_places_have_met_are_kept_once_and_come_back_whole(store, soak):
    file = outsized.met_in_many_places((3 if soak else 1.2) * bounds.STATE_BYTES, edited=False)
    kept = await import_table(store, HERE, import_file.load(file))
    assert len(codec.encode_table(kept.table)) < bounds.STATE_BYTES
    assert codec.load_table(codec.encode_table(kept.table)) == kept.table
    state = json.loads((await exported(store, kept.id))[0])["state"]
    assert state == json.loads(gzip.decompress(file))["state"]


def test_unread_results_are_dropped_if_that_makes_a_file_fit():
    roomy, full = (
        import_file.load(outsized.met_in_many_places(size, calls=100)).table
        for size in (bounds.STATE_BYTES, 1.3 * bounds.STATE_BYTES)
    )
    assert sum(call.unread for call in roomy.calls) == 100
    assert sum(call.unread for call in full.calls) < 100
    assert full.awaited == roomy.awaited


@pytest.mark.parametrize("times_the_size", [1.01, 2])
async def test_a_stored_table_over_the_size_plays_and_cannot_grow(store, times_the_size):
    kept = await import_table(store, HERE, import_file.load(outsized.at_every_limit("")))
    large = outsized.met_in_many_places(times_the_size * bounds.STATE_BYTES)
    state = json.dumps(json.loads(gzip.decompress(large))["state"])
    async with store.database.session() as db:
        await db.run("UPDATE tables SET state = ?", state)
    act, ada = partial(store.act, HERE), kept.table.seated[0].id
    foe, other = (each.id for each in kept.table.antagonists[-2:])
    ask = Ask(Suit.CLUBS, opponent=Opponent(antagonist=foe))
    await act(lambda turn: testing.test(turn, ada, ask, Play.KEEP_FORTUNE))
    await act(lambda turn: cast.set_condition(turn, foe, "Wounded", 2))
    cellar = replace(HERE, channel="999", parent="1", private=True)
    with pytest.raises(RuleError, match="This table is full, at 4 MiB"):
        await store.act(cellar, lambda turn: stage.exit(turn, [foe]))
    await act(lambda turn: cast.remove_antagonist(turn, other))
    if times_the_size == 2:
        with pytest.raises(RuleError, match="could not be imported"):
            await exported(store, kept.id)
    else:
        assert (
            import_file.load((await exported(store, kept.id))[0]).table.antagonist(foe).conditions
        )


async def test_an_action_too_large_to_import_is_refused(store):
    kept = await import_table(store, HERE, import_file.load(outsized.long_round(1)))

    def move(turn):
        for n in range(bounds.SLACK * limits.EVENTS + 1):
            cast.set_condition(turn, kept.table.seated[0].id, "Cold", 1 + n % 2)

    with pytest.raises(RuleError, match="too many changes"):
        await store.act(HERE, move)


def test_a_long_round_that_version_1_1_stored_is_pruned_as_it_is_read():
    state = json.loads(gzip.decompress(outsized.long_round(1000)))["state"]
    assert len(codec.load_table(json.dumps(state)).calls) == 1 + limits.PENDING


async def test_what_was_stored_with_no_channel_can_be_exported_and_imported(path):
    path.parent.mkdir()
    path.write_bytes((FIXTURES / "format-3.sqlite3").read_bytes())
    ((home,),) = sql(path, "SELECT channel FROM tables")
    sql(path, "UPDATE actions SET channel = 'None' WHERE counter = 1")
    sql(
        path,
        "UPDATE tables SET state = replace(state, ?, ?)",
        f'"scene":"{home}"',
        '"scene":"None"',
    )
    store = Store(path, random.Random(1))
    await store.open()
    try:
        export = import_file.load((await exported(store, 1))[0])
    finally:
        await store.close()
    assert export.log[0].channel == "0"
    assert duties.in_scene(export.table, "0")
