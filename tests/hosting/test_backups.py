"""Backups are made unasked and can be put back. A lost database is never replaced unasked."""

import asyncio
import shutil
import signal

import pytest

from tests.process.host import PROMPT, doctor, refusal, sql, stop, until
from tests.process.loopback import NARRATOR, TOKEN
from tests.process.terminal import terminal
from tests.store.damage import zero_a_page

DEFAULT = {"NEVERMORE_BACKUPS": ""}


def copies(folder):
    return sorted(folder.rglob("nevermore-*.sqlite3"))


def channels(database):
    return [int(id) for (id,) in sql(database, "SELECT channel FROM tables ORDER BY 1")]


async def run(discord, path, *command, **settings):
    """Give a command's exit code, and all that it printed."""
    process = await discord.spawn(path, None, *command, **DEFAULT | settings)
    printed, errors = await asyncio.wait_for(process.communicate(), 60)
    return process.returncode, (printed + errors).decode()


@pytest.fixture
async def bot(discord, path, data_folder):
    """It has made today's copy, and then two tables."""
    process = await discord.start(path, PROMPT, **DEFAULT)
    await until(lambda: copies(data_folder))
    for channel in (1, 2):
        await discord.slash(NARRATOR, channel, "story start")
    return process


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
async def test_a_stop_leaves_one_whole_file_and_a_fresh_copy(discord, bot, path, data_folder, how):
    bot.send_signal(how)
    await asyncio.wait_for(bot.communicate(), 60)
    assert bot.returncode == 0
    assert not list(path.parent.glob("*-wal"))
    (copy,) = copies(data_folder)
    assert channels(copy) == channels(path) == [1, 2]
    assert copy.stat().st_mode & 0o077 == 0


async def test_closing_the_terminal_is_a_clean_stop(discord, tmp_path, data_folder):
    async with terminal(discord, tmp_path, DISCORD_TOKEN=TOKEN) as host:
        await host.expect("Running as")
        await discord.slash(NARRATOR, 1, "story start")
        host.close()
        assert await asyncio.wait_for(host.process.wait(), 60) == 0
    assert not list(tmp_path.rglob("*-wal"))
    assert channels(copies(data_folder)[-1]) == [1]


async def test_off_makes_none_and_a_folder_that_fails_stops_nothing(discord, path, data_folder):
    await stop(await discord.start(path, PROMPT, NEVERMORE_BACKUPS="Off"))
    assert not copies(data_folder) + copies(path.parent.parent)
    bot = await discord.start(path, NEVERMORE_BACKUPS=f"{__file__}/nowhere")
    assert "The last backup failed" in await stop(bot)


async def test_a_backup_of_a_stopped_bot_does_not_make_it_look_running(discord, bot, path):
    await stop(bot)
    assert (await run(discord, path, "backup", str(path.with_name("mine"))))[0] == 0
    assert "The bot is not running" in (await doctor(discord, path))[0]


@pytest.mark.parametrize("loss", ["missing", "empty", "whole folder"])
async def test_a_lost_database_stops_the_start_until_it_is_restored(discord, bot, path, loss):
    await stop(bot)
    if loss == "whole folder":
        shutil.rmtree(path.parent)
    elif loss == "missing":
        path.unlink()
    else:
        path.write_bytes(b"")
    said = await refusal(await discord.spawn(path, **DEFAULT))
    assert f"{path} is empty or missing" in said
    assert all(words in said for words in ("2 tables", "nevermore restore", "nevermore afresh"))
    (failed,) = (await doctor(discord, path, **DEFAULT))[1]
    assert "nevermore restore" in failed
    assert (await run(discord, path, "restore"))[0] == 0
    await discord.start(path, **DEFAULT)
    assert "already running" in (await discord.slash(NARRATOR, 2, "story start")).text


async def test_beginning_afresh_keeps_the_backups(discord, bot, path, data_folder):
    await stop(bot)
    assert await run(discord, path, "afresh") == (
        1,
        f"There is a database at {path}, so nothing was changed.\n",
    )
    path.unlink()
    assert "restore FILE" in await refusal(await discord.spawn(path))  # with backups off
    assert (await run(discord, path, "afresh"))[0] == 0
    await stop(await discord.start(path, **DEFAULT))
    assert sorted(map(channels, copies(data_folder))) == [[], [1, 2]]
    await run(discord, path, "restore")  # it was a mistake
    assert channels(path) == [1, 2]


async def test_restoring_refuses_while_it_runs_checks_the_copy_and_keeps_what_it_replaces(
    discord, bot, path, tmp_path
):
    good, bad, other = (tmp_path / name for name in ("good", "bad", "notes.txt"))
    await run(discord, path, "backup", str(good))
    await discord.slash(NARRATOR, 3, "story start")
    assert "stop it first" in (await run(discord, path, "restore", str(good)))[1]
    bot.kill()  # so that the last table is in the -wal file alone
    await bot.communicate()
    shutil.copy(good, bad)
    zero_a_page(bad, "actions")
    other.write_text("shopping list" * 99)
    for file in (bad, other, tmp_path / "nowhere"):
        code, said = await run(discord, path, "restore", str(file))
        assert (code, "Nothing was changed" in said) == (1, True)
    assert (await run(discord, path, "restore", str(good)))[0] == 0
    (kept,) = path.parent.glob("*.bak")
    assert (channels(path), channels(kept)) == ([1, 2], [1, 2, 3])


@pytest.mark.parametrize(
    ("answer", "stopped", "tables"),
    [("yes", True, [1, 2]), ("yes", False, [1, 2]), ("no", True, [])],
)
async def test_a_first_run_in_a_new_folder_offers_the_games(
    discord, bot, path, tmp_path, answer, stopped, tables
):
    (bot.terminate if stopped else bot.kill)()
    await bot.communicate()
    (folder := tmp_path / "newer").mkdir()
    async with terminal(discord, folder) as host:
        await host.answer(f"{TOKEN}\n")
        await host.expect("2 tables, 20")
        await host.answer("what?\n")
        await host.answer(f"{answer}\n")
        await host.expect("Running as")
    assert str(path) in host.shown
    assert channels(folder / "data" / "nevermore.sqlite3") == tables
    assert channels(path) == [1, 2]


async def test_another_bot_is_offered_nothing(discord, bot, path, tmp_path):
    await stop(bot)
    other = await discord.spawn(tmp_path / "other.db", DISCORD_TOKEN="other.token", **DEFAULT)
    assert "Discord refused DISCORD_TOKEN" in await refusal(other)
    assert not (tmp_path / "other.db").exists()
    reset = await discord.spawn(tmp_path / "other.db", DISCORD_TOKEN=f"{TOKEN}2", **DEFAULT)
    assert "nevermore restore" in await refusal(reset)


async def test_starting_the_old_folder_again_writes_over_no_later_play(
    discord, bot, path, tmp_path, data_folder
):
    await stop(bot)
    shutil.copytree(path.parent, tmp_path / "newer")
    newer = await discord.start(tmp_path / "newer" / path.name, **DEFAULT)
    await discord.slash(NARRATOR, 3, "story start")
    sql(tmp_path / "newer" / path.name, "UPDATE actions SET time = time + 60")
    assert "older than its backup" not in await stop(newer)
    assert list(map(channels, copies(data_folder))) == [[1, 2, 3]]
    assert "older than its backup" in await stop(await discord.start(path, **DEFAULT))
    assert sorted(map(channels, copies(data_folder))) == [[1, 2], [1, 2, 3]]
    await run(discord, path, "restore")
    assert channels(path) == [1, 2, 3]


async def test_restoring_in_a_new_folder_takes_the_play_that_a_crash_left_out(
    discord, bot, tmp_path
):
    newer = tmp_path / "newer" / "games.db"
    assert "stop it first" in (await run(discord, newer, "restore"))[1]
    bot.kill()
    await bot.communicate()
    await run(discord, newer, "restore")
    assert channels(newer) == [1, 2]


async def test_a_damaged_newest_backup_names_the_one_before(discord, bot, path, data_folder):
    await stop(bot)
    (newest,) = copies(data_folder)
    older = shutil.copy(newest, newest.with_name(f"nevermore-2020-01-01{newest.name[20:]}"))
    zero_a_page(newest, "actions")
    path.unlink()
    assert str(older) in await refusal(await discord.spawn(path, **DEFAULT))
    code, said = await run(discord, path, "restore")
    assert (code, str(older) in said, path.exists()) == (1, True, False)
