"""Many actions at once: they share the disk's syncs, and never each other's fate."""

import asyncio
import random
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from bot.rules.moves import rounds, running
from bot.store.origin import MovedOnError, Origin, RepeatError
from bot.store.store import Store

TICK = partial(rounds.advance_track, name="Ritual", add=1, of=None)


def at(channel, interaction=""):
    return Origin("5000", str(channel), "100", 0, interaction)


@pytest.fixture
async def play(path):
    store = Store(path, random.Random(1))
    await store.open()
    for channel in range(5):
        await store.begin(at(channel), running.start_story, separate=False)
    yield store
    await store.close()


async def ticks(play):
    tables = [(await play.look(at(channel))).table for channel in range(5)]
    return [sum(track.count for track in table.tracks) for table in tables]


async def test_each_action_in_a_line_builds_on_the_last_and_applies_once(play):
    ends = await asyncio.gather(
        *(play.act(at(0, id), TICK) for id in "abac"),
        play.act(at(0, "d"), TICK, counter=1),
        return_exceptions=True,
    )
    assert [type(each) for each in ends[2::2]] == [RepeatError, MovedOnError]
    assert await ticks(play) == [3, 0, 0, 0, 0]


async def test_a_write_that_fails_takes_none_of_its_batch_along(play, path):
    with closing(sqlite3.connect(path)) as db:
        db.execute(
            "CREATE TRIGGER cursed BEFORE INSERT ON actions WHEN NEW.interaction = '3a'"
            " BEGIN SELECT RAISE(ABORT, 'cursed'); END"
        )
    acts = (
        play.act(at(channel, f"{channel}{turn}"), TICK) for turn in "ab" for channel in range(5)
    )
    ends = await asyncio.gather(*acts, return_exceptions=True)
    assert [str(each) for each in ends if isinstance(each, Exception)] == ["cursed"]
    assert await ticks(play) == [2, 2, 2, 1, 2]


async def test_a_write_that_is_given_up_before_its_batch_is_never_made(play):
    async def write(key, *, giving_up=False):
        async with play.database.shared_session() as db:
            db.queue("INSERT INTO meta VALUES (?, 'lit')", key)
            if giving_up:
                asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)

    await asyncio.gather(write("a", giving_up=True), write("b"), write("c"), return_exceptions=True)
    async with play.database.session() as db:
        assert await db.run("SELECT key FROM meta WHERE value = 'lit'") == [("b",), ("c",)]
