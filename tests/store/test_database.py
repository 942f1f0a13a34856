import asyncio
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from bot.store import database, erasure, files
from bot.store.database import Database
from bot.store.files import StoreError
from tests.helpers import FIXTURES
from tests.store.damage import zero_a_page


@pytest.fixture
def path(path):
    path.parent.mkdir()
    path.write_bytes((FIXTURES / "format-1.sqlite3").read_bytes())
    return path


def run(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ("PRAGMA user_version = 99", "newer nevermore-bot"),
        ("PRAGMA application_id = 1", "another program"),
    ],
)
async def test_a_database_that_is_not_ours_to_open_is_refused_untouched(path, change, saying):
    run(path, change)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=saying):
        await Database(path).open()
    assert path.read_bytes() == before


async def test_a_migration_backs_up_first_and_is_all_or_nothing(path, monkeypatch):
    scripts, added = database.migrations(), "ALTER TABLE tables ADD COLUMN candle"
    run_with = Database(path)
    await run_with.open()
    await run_with.close()

    monkeypatch.setattr(database, "migrations", lambda: [*scripts, f"{added}; SELECT nonsense"])
    with pytest.raises(StoreError, match="nonsense"):
        await run_with.open()
    assert files.version_of(path) == len(scripts)
    run(path, "ANALYZE")  # a change since, which the first copy lacks

    monkeypatch.setattr(database, "migrations", lambda: [*scripts, added])
    await run_with.open()
    await run_with.close()
    assert run(path, "SELECT candle FROM tables") == [(None,)]
    backups = list(path.parent.glob(f"*.format-{len(scripts)}.*.bak"))
    assert [files.version_of(each) for each in backups] == [len(scripts)] * 2
    assert run(backups[0], "SELECT * FROM actions") == run(path, "SELECT * FROM actions")


async def test_an_upgrade_that_keeps_failing_keeps_one_copy_and_the_old_format(path, monkeypatch):
    scripts = [*database.migrations(), "SELECT nonsense"]
    monkeypatch.setattr(database, "migrations", lambda: scripts)
    for _ in range(3):
        with pytest.raises(StoreError, match="nonsense"):
            await Database(path).open()
    (copy,) = path.parent.glob("*.bak")
    assert files.version_of(path) == files.version_of(copy) == 1


@pytest.mark.parametrize("column", ["events", "before"])
@pytest.mark.parametrize("damage", ["'[{'", "''", "x'ff00'", """'["x"]'""", """'"x"'""", "7"])
async def test_a_damaged_undo_row_does_not_stop_an_upgrade(path, column, damage):
    last = "(SELECT max(counter) FROM actions WHERE before IS NOT NULL)"
    with closing(sqlite3.connect(path)) as db, db:
        assert db.execute(f"UPDATE actions SET {column} = {damage} WHERE counter = {last}").rowcount
    upgraded = Database(path)
    await upgraded.open()
    await upgraded.close()
    assert files.version_of(path) == len(database.migrations())
    assert run(path, "SELECT count(*) FROM actions") == [(30,)]


async def test_a_backup_of_a_live_database_is_one_file_with_nothing_erased_in_it(opened, tmp_path):
    async with opened.session() as db:
        await db.run("PRAGMA secure_delete = OFF")  # so that a trace is sure to be left
        await database.put_meta(db, "candle", "lit")
        await database.put_meta(db, "secret", "Lenore " * 5000)
    async with opened.session() as db:
        await database.remove_meta(db, "secret")
    files.back_up(opened.path, copy := tmp_path / "copies" / "copy")
    assert run(copy, "SELECT value FROM meta WHERE key = 'candle'") == [("lit",)]
    assert run(copy, "PRAGMA journal_mode") == [("delete",)]
    assert b"Lenore" not in copy.read_bytes()
    assert list(copy.parent.iterdir()) == [copy]


async def test_queued_writes_keep_their_order_and_stand_or_fall_together(path):
    kept, add = Database(path), "INSERT INTO meta VALUES ('candle', ?)"
    await kept.open()
    try:
        for fault in ("a refusal", "a failed write"):
            with pytest.raises((LookupError, sqlite3.IntegrityError)):
                async with kept.session() as db:
                    db.queue(add, "lost")
                    db.queue(add, "the same key again")
                    db.queue("DELETE FROM actions")
                    if fault == "a refusal":
                        raise LookupError
        async with kept.session() as db:
            db.queue(add, "a")
            await db.run_many("UPDATE meta SET value = value || ? WHERE key = 'candle'", [("b",)])
            db.queue("UPDATE meta SET value = value || 'c' WHERE key = 'candle'")
            assert await db.run("SELECT value FROM meta WHERE key = 'candle'") == [("abc",)]
        async with kept.session() as db:
            db.queue("UPDATE meta SET value = value || 'd' WHERE key = 'candle'")
        assert run(path, "SELECT value FROM meta WHERE key = 'candle'") == [("abcd",)]
        assert run(path, "SELECT count(*) FROM actions") == [(30,)]
    finally:
        await kept.close()


def test_a_backup_never_overwrites_and_never_invents(path, tmp_path):
    before = path.read_bytes()
    with pytest.raises(StoreError, match="already exists"):
        files.back_up(path, path)
    with pytest.raises(StoreError, match="no database"):
        files.back_up(tmp_path / "missing", tmp_path / "copy")
    assert path.read_bytes() == before
    assert [each.name for each in tmp_path.iterdir()] == ["data"]


@pytest.fixture
async def opened(path):
    kept = Database(path)
    await kept.open()
    yield kept
    await kept.close()


async def test_commits_are_flushed_as_macos_needs(opened):
    async with opened.session() as db:
        assert await db.run("PRAGMA fullfsync") == [(1,)]
        assert await db.run("PRAGMA synchronous") == [(2,)]


async def test_a_failing_or_cancelled_session_takes_no_neighbour_along(opened, path):
    async def act(n):
        async with opened.session() as db:
            db.queue("INSERT INTO meta VALUES (?, 'lit')", f"candle {n}")
            if n % 3 == 1:
                db.queue("SELECT nonsense")
            if n % 3 == 2:
                asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)
                await db.run("SELECT 1")

    await asyncio.gather(*map(act, range(9)), return_exceptions=True)
    lit = run(path, "SELECT key FROM meta WHERE value = 'lit' ORDER BY key")
    assert lit == [("candle 0",), ("candle 3",), ("candle 6",)]


async def test_sharers_overlap_but_never_meet_a_transaction(opened, path):
    candles, together = "SELECT key FROM meta WHERE value = 'lit' ORDER BY 1", asyncio.Barrier(2)

    async def share(key):
        async with opened.shared_session() as db:
            await together.wait()
            seen = await db.run(candles)
            db.queue("INSERT INTO meta VALUES (?, 'lit')", key)
        return seen

    async def fail():
        async with opened.session() as db:
            await database.put_meta(db, "never", "lit")
            await db.run("SELECT nonsense")

    async with asyncio.timeout(30):
        ends = await asyncio.gather(fail(), share("a"), share("b"), fail(), return_exceptions=True)
    assert (ends[1:3], run(path, candles)) == ([[], []], [("a",), ("b",)])
    with pytest.raises(RuntimeError, match="session of its own"):
        async with opened.shared_session() as db:
            await database.put_meta(db, "c", "lit")


async def test_reading_sees_one_moment_and_holds_nobody_up(opened):
    count = "SELECT count(*) FROM actions"
    async with opened.snapshot() as earlier:
        async with opened.session() as db:
            await db.run("DELETE FROM actions")
            async with opened.snapshot() as meanwhile:
                assert await meanwhile.run(count) == [(30,)]
        assert await earlier.run(count) == [(30,)]
    async with opened.snapshot() as later:
        assert await later.run(count) == [(0,)]
    with pytest.raises(StoreError, match="readonly"):
        async with opened.snapshot() as db:
            db.queue("DELETE FROM tables")


async def test_reading_works_on_a_full_disk(opened):
    resource = pytest.importorskip("resource")
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, unlimited[1]))
    try:
        with pytest.raises(StoreError, match="disk"):
            async with opened.session() as db:
                await database.put_meta(db, "candle", "lit")
        async with opened.snapshot() as db:
            rows = await db.run("SELECT zeroblob(200000) FROM actions ORDER BY events")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
    assert len(rows) == 30


async def test_a_corrupt_page_is_a_store_error_and_never_fails_a_shred(opened, path, caplog):
    await opened.close()
    zero_a_page(path, "actions")
    await opened.open()
    for way in (opened.session, opened.snapshot):
        with pytest.raises(StoreError, match="malformed"):
            async with way() as db:
                await db.run("SELECT events FROM actions")
    async with opened.session() as db:
        await erasure.mark(db)
    await erasure.shred(opened)
    assert "cleared from the file later" in caplog.text
    assert path.with_name(f"{path.name}-wal").stat().st_size == 0


@pytest.mark.parametrize(
    ("erased", "limit", "rebuilt"), [(True, 2**23, True), (False, 2**23, False), (True, 0, False)]
)
async def test_only_a_small_file_is_rebuilt_live_and_only_after_erasing(
    opened, path, monkeypatch, erased, limit, rebuilt
):
    monkeypatch.setattr(erasure, "REBUILD_LIVE", limit)
    async with opened.session() as db:
        await db.run("DELETE FROM actions")
        if erased:
            await erasure.mark(db)
    await erasure.shred(opened)
    assert (run(path, "PRAGMA freelist_count") == [(0,)]) == rebuilt


@pytest.mark.parametrize(
    ("place", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\n.db"), "file:////nas/games/n.db?mode=ro"),
        (PureWindowsPath(r"C:\O'Brien\n.db"), "file:///C:/O%27Brien/n.db?mode=ro"),
        (PurePosixPath("/why?/n#.db"), "file:///why%3F/n%23.db?mode=ro"),
    ],
)
def test_any_path_can_be_opened_to_read(place, uri):
    assert files.read_only_uri(place) == uri


async def test_the_newest_actions_of_a_moved_database_are_kept(path):
    live, wal = Database(path), path.with_name(path.name + "-wal")
    await live.open()
    async with live.session() as db:
        db.queue("INSERT INTO meta VALUES ('candle', 'lit')")
    moved, newest = path.with_name("moved"), wal.read_bytes()
    moved.write_bytes(path.read_bytes())
    await live.close()
    path.unlink()
    wal.write_bytes(newest)  # as a kill, and then moving the one file, leaves things
    await live.open()
    await live.close()
    (orphan,) = path.parent.glob("*.replaced.1.bak-wal")
    orphan.rename(path.with_name("moved-wal"))
    assert run(moved, "SELECT value FROM meta WHERE key = 'candle'") == [("lit",)]


def test_a_backup_to_a_folder_says_so(path, tmp_path):
    with pytest.raises(StoreError, match="is a folder"):
        files.back_up(path, tmp_path)
