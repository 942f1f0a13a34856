import sqlite3
from contextlib import closing

import pytest

from bot.store import database, files
from bot.store.database import Database
from bot.store.files import StoreError
from tests.helpers import FIXTURES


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

    monkeypatch.setattr(database, "migrations", lambda: [*scripts, added])
    await run_with.open()
    await run_with.close()
    assert run(path, "SELECT candle FROM tables") == [(None,)]
    backups = list(path.parent.glob(f"*.format-{len(scripts)}.*.bak"))
    assert [files.version_of(each) for each in backups] == [len(scripts)] * 2
    assert run(backups[0], "SELECT * FROM actions") == run(path, "SELECT * FROM actions")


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
