"""Erasure after long play, when rows have moved between the file's pages many times."""

import random

import pytest

from bot.render.markup import escape
from bot.rules.cards import Suit
from bot.rules.hands import Ask
from bot.rules.moves import cast, running, testing
from bot.store import erasure, staging
from bot.store.erase_person import erase
from bot.store.origin import Origin, discard_table
from bot.store.store import Store

GONE = "777000777000777000"


# With these two table seeds, secure_delete and a checkpoint alone leave a trace.
@pytest.mark.parametrize(
    ("erased", "seed", "large"), [("person", 0, False), ("table", 23, False), ("table", 34, True)]
)
async def test_no_trace_is_left_in_the_file(path, monkeypatch, erased, seed, large):
    if large:
        monkeypatch.setattr(erasure, "REBUILD_LIVE", 0)
    rng, store = random.Random(seed), Store(path, random.Random(seed))
    await store.database.open()
    try:
        seats = [("1", GONE), ("2", "5"), ("3", "6"), *([("1", "4")] if erased == "person" else [])]
        for channel in "123":
            await store.begin(Origin("1", channel, "9", 0), running.start_story, separate=False)
        ids = {}
        for channel, person in seats:
            done = await store.act(
                Origin("1", channel, person, 0),
                lambda turn, name=f"N{person}": cast.join(turn, name, (6,) * 4),
            )
            ids[person] = done.entry.id
        for _ in range(400):
            channel, person = rng.choice(seats)
            await store.act(
                Origin("1", channel, person, 0),
                lambda turn, who=ids[person]: testing.test(turn, who, Ask(Suit.CLUBS)),
                note=f"{person} " * rng.randint(1, 14),
            )
        if erased == "person":
            await erase(store, Origin("1", "1", GONE, 0), escape)
        else:
            narrator = Origin("1", "1", "9", 0)
            await store.run(discard_table, narrator, (await store.look(narrator)).counter)
            await staging.purge(store.database)
        if large:
            await store.close()
            await store.open()
        assert sum(file.read_bytes().count(GONE.encode()) for file in path.parent.iterdir()) == 0
    finally:
        await store.database.close()
