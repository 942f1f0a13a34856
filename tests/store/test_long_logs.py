"""Work on a long log comes in pieces, with play going on between them."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import pytest

from bot.render.markup import escape
from bot.render.recaps import Recap
from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.hands import Ask
from bot.rules.moves import cast, running, testing
from bot.store import actions, history, import_file, servers, staging, stories
from bot.store.erase_person import erase
from bot.store.files import StoreError
from bot.store.history import search_table
from bot.store.importing import import_table
from bot.store.origin import MovedOnError, Origin, discard_table
from tests.campaign import campaign
from tests.helpers import FIXTURES, as_file, exported, from_file, transcript_of

GONE = "777000777000777000"
NARRATOR = Origin("5000", "1", "100", 0)
LONG = campaign(450, players={"101": "Ada", GONE: "Ichabod"})
ADA, ICHABOD = (each.id for each in LONG.table.protagonists)


@pytest.fixture
async def kept(store):
    return await import_table(store, NARRATOR, import_file.load(as_file(LONG)))


async def ask(store, sql):
    async with store.database.session() as db:
        return await db.run(sql)


def draw(store, who, person="100", **where):
    origin = replace(NARRATOR, person=person, **where)
    return store.act(origin, lambda turn: testing.test(turn, who, Ask(Suit.CLUBS)), person)


async def test_pieces_add_up_to_the_whole(store, kept):
    data, transcript = await exported(store, kept.id)
    assert from_file(data) == LONG
    assert transcript.decode("utf-8-sig") == transcript_of(LONG, "1")
    recap = Recap()
    for entry in LONG.log:
        recap.add(entry)
    in_pieces = Recap()
    await stories.read_running(store, kept.view(), in_pieces.add)
    assert in_pieces.lines(kept.view(), 0) == recap.lines(LONG.table, 0)


@pytest.mark.parametrize("piece", [1, 2, 7])
async def test_tests_that_span_pieces_are_told_once(store, monkeypatch, piece):
    """This log has calls, hands played later, undoing and secrets."""
    kept = await import_table(
        store, NARRATOR, import_file.load((FIXTURES / "format-1.json").read_bytes())
    )
    for who in [each.id for each in kept.table.seated] * 2:
        for room in ("9", "9", "1"):
            with suppress(RuleError):  # some hold an opposed hand
                await draw(store, who, channel=room, parent="1", private=room == "9")
    monkeypatch.setattr(actions, "PIECE", piece)
    data, transcript = await exported(store, kept.id)
    whole = from_file(data)
    assert data == as_file(whole)
    assert transcript.decode("utf-8-sig") == transcript_of(whole, "1")
    assert "in private" in transcript.decode()


async def test_half_an_import_is_never_seen_and_outlasts_housekeeping(store, monkeypatch):
    monkeypatch.setattr(actions, "PIECE", 10)
    importing, looks = asyncio.create_task(import_table(store, NARRATOR, LONG)), set()
    while not importing.done():
        await servers.sweep(store.database, 0, None)
        ((rows,),) = await ask(store, "SELECT count(*) FROM actions")
        if rows < LONG.counter:
            looks.add(rows)
            guilds, seen = await store.run(servers.guilds), await store.find(NARRATOR)
            assert seen.counter == LONG.counter if seen else not guilds
    assert len(looks) > 2
    assert from_file((await exported(store, importing.result().id))[0]) == LONG


async def test_a_move_during_an_import_keeps_the_old_table(store, kept):
    importing = asyncio.create_task(import_table(store, NARRATOR, LONG, kept.counter))
    await asyncio.sleep(0)
    await draw(store, ADA)
    with pytest.raises(MovedOnError):
        await importing
    assert await ask(store, "SELECT table_id, count(*) FROM actions GROUP BY 1") == [(1, 451)]
    assert await ask(store, "SELECT id FROM tables") == [(1,)]


async def test_a_discarded_table_leaves_no_row_anywhere(store, kept):
    owned = await ask(
        store,
        "SELECT m.name FROM sqlite_master m, pragma_foreign_key_list(m.name) k"
        " WHERE k.\"table\" = 'tables'",
    )
    assert {name for (name,) in owned} == {"actions", *staging._BELONGINGS}
    await store.run(discard_table, NARRATOR, kept.counter)
    await store.close()
    await store.open()
    assert await ask(store, "SELECT id FROM tables UNION SELECT table_id FROM actions") == []


async def test_a_remembered_table_gives_way_to_what_is_stored(store, kept):
    with pytest.raises(LookupError):
        async with store.database.session() as db:
            await store.commit(db, kept, NARRATOR, running.end_story)
            raise LookupError
    assert await store.look(NARRATOR) == kept
    await ask(store, "UPDATE tables SET state = replace(state, 'Ada', 'Ida')")
    assert (await store.look(NARRATOR)).table.protagonist(ADA).name == "Ida"


async def test_overlapping_actions_at_one_table_each_build_on_the_last(store, kept):
    async def later(ticks):
        for _ in range(ticks):
            await asyncio.sleep(0)
        return await draw(store, ADA)

    done = await asyncio.gather(*(later(n * n) for n in range(60)))
    done.sort(key=lambda each: each.entry.id)
    assert [each.entry.id for each in done] == list(range(451, 511))
    assert [each.before for each in done[1:]] == [each.stored.table for each in done[:-1]]


def traces(path):
    disk = b"".join(file.read_bytes() for file in path.parent.iterdir())
    return [each for each in (GONE, "Ichabod") if each.encode() in disk]


@pytest.mark.logs_errors
@pytest.mark.parametrize("step", ["anonymise", "drop_undo", "remove_actor"])
async def test_an_erasure_that_is_cut_short_is_finished_by_asking_again(
    store, kept, path, monkeypatch, step
):
    real, calls = getattr(actions, step), []

    async def failing(*arguments):
        calls.append(arguments)
        if len(calls) == 2 or step == "drop_undo":
            raise StoreError("disk I/O error")
        return await real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(actions, step, failing)
        assert (await erase(store, replace(NARRATOR, person=GONE), escape)).failure
    assert GONE in traces(path)
    assert (await erase(store, replace(NARRATOR, person=GONE), escape)).tables == 1
    assert traces(path) == []


async def test_what_someone_does_while_being_erased_goes_too(store, kept, path):
    them = replace(NARRATOR, person=GONE)
    erasing = asyncio.create_task(erase(store, them, escape))
    while await ask(store, "SELECT 1 FROM actions WHERE instr(events, 'Ichabod')"):
        pass
    await store.act(them, lambda turn: cast.join(turn, "Ichabod's son", (6,) * 4))
    await draw(store, ICHABOD, GONE)
    await erasing
    assert traces(path) == []
    from_file((await exported(store, kept.id))[0])


async def test_forgetting_a_stranger_writes_nothing(store, kept, path):
    before = {file: file.read_bytes() for file in path.parent.iterdir() if "shm" not in file.name}
    assert (await erase(store, replace(NARRATOR, person="999"), escape)).tables == 0
    assert {file: file.read_bytes() for file in before} == before


async def test_a_page_stops_in_a_long_private_run_and_can_go_on(store, kept):
    await ask(
        store,
        "WITH RECURSIVE n(i) AS (SELECT 451 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)"
        " INSERT INTO actions (table_id, counter, actor, guild, channel, message, time, note,"
        " undone, secret, involved, events, room) SELECT 1, i, actor, guild, '9', '', 0, '', 0, 0,"
        ' involved, replace(events, \'"room":""\', \'"room":"9"\'), \'9\''
        " FROM n, actions WHERE counter = 450",
    )
    kept = replace(kept, counter=1200)
    first = await search_table(store, kept, "101", 3)
    assert ([each.events for each in first.entries], first.resume > 450) == ([()], True)
    second = await search_table(store, kept, "101", 3, first.resume)
    assert ([each.id for each in second.entries[1:]], second.resume) == ([450, 449], 0)


async def test_a_search_gives_a_protagonists_newest_actions_past_its_reach(
    store, kept, monkeypatch
):
    monkeypatch.setattr(actions, "REACH", 20)
    ichabods = (await history.search(store, kept.view(), 30, 300, ICHABOD)).entries
    assert [each.id for each in ichabods] == list(range(298, 238, -2))
