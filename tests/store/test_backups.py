import sqlite3
from contextlib import closing
from datetime import date

import filelock
import pytest

from bot.store import backups, files
from bot.store.files import StoreError
from tests.helpers import FIXTURES
from tests.store.damage import zero_a_page

SERIES = "0123abcd"


@pytest.fixture
def path(path):
    path.parent.mkdir()
    path.write_bytes((FIXTURES / "format-1.sqlite3").read_bytes())
    return path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def names(folder):
    return {each.name for each in folder.iterdir()}


def test_the_last_seven_are_kept_with_everything_that_is_not_ours(path, folder):
    others = {
        "2020-01-01.sqlite3",
        "nevermore-2020-01-01.sqlite3",
        "nevermore-2020-01-01-ffffffff.sqlite3",
        f"nevermore-2020-01-01-{SERIES}.sqlite3.keep",
        "film.partial",
    }
    for name in others:
        (folder / name).write_text("mine")
    for day in range(1, 11):
        newest = backups.keep_daily(path, folder, SERIES, date(2026, 1, day))
        assert backups.keep_daily(path, folder, SERIES, date(2026, 1, day)) is None
    kept = {f"nevermore-2026-01-{day:02}-{SERIES}.sqlite3" for day in range(4, 11)}
    assert names(folder) == others | kept
    with closing(sqlite3.connect(newest)) as db:
        assert db.execute("SELECT count(*) FROM actions").fetchone() == (30,)


def test_a_damaged_database_pushes_out_no_good_copy(path, folder):
    for day in range(1, 8):
        backups.keep_daily(path, folder, SERIES, date(2026, 1, day))
    good = names(folder)
    zero_a_page(path, "actions")
    with pytest.raises(StoreError, match="damaged"):
        backups.keep_daily(path, folder, SERIES, date(2026, 1, 8))
    assert names(folder) == good


def test_what_a_stopped_backup_left_goes_and_a_running_one_is_let_be(path, folder):
    for name in ("stopped", "running"):
        (folder / f".nevermore-partial-{name}").mkdir()
        (folder / f".nevermore-partial-{name}" / "copy").write_text("half")
    (folder / "monday.sqlite3.partial").write_bytes(path.read_bytes()[:5000])
    with filelock.FileLock(folder / ".nevermore-partial-running" / "lock"):
        files.back_up(path, folder / "tuesday.sqlite3")
    assert names(folder) == {".nevermore-partial-running", "tuesday.sqlite3"}
