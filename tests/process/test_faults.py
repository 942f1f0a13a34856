"""The real entry point in a subprocess: real time, overlap, signals and retries."""

import asyncio
import random
import sqlite3
import sys
from contextlib import closing

import pytest

from bot.__main__ import main
from bot.rules.checks import check_table
from bot.store import codec
from tests.process.host import until
from tests.process.loopback import NARRATOR, PLAYERS, TOKEN

ADA, BASIL = 101, 102


@pytest.fixture
async def bot(discord, path):
    process = await discord.start(path)
    await discord.seat(1)
    return process


def audit(path):
    """Check the whole database, and give each channel's story and the interactions applied."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        db.execute("BEGIN")
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        stories = {}
        for id, channel, counter, state in db.execute(
            "SELECT id, channel, counter, state FROM tables"
        ).fetchall():
            table = codec.load_table(state)
            check_table(table, counter)
            logged = db.execute(
                "SELECT count(*), max(counter) FROM actions WHERE table_id = ?", (id,)
            )
            assert logged.fetchone() == (counter, counter)
            stories[int(channel)] = table.story
        return stories, {id for (id,) in db.execute("SELECT interaction FROM actions")}


def accepted(answers):
    return {answer.interaction for answer in answers if answer and not answer.private}


async def test_twenty_presses_of_one_button_apply_once(discord, bot, path):
    drawn = await discord.slash(ADA, 1, "test", quality="clubs", rank=5)
    answers = await asyncio.gather(*(discord.press(ADA, drawn, "+1 success") for _ in range(20)))
    assert len(accepted(answers)) == 1
    assert audit(path)[0][1].tests[0].bought == 1


async def test_two_players_take_the_last_token_and_doom_falls_once(discord, bot, path):
    await discord.slash(NARRATOR, 1, "table tokens", from_="pool", to="doom", amount=11)
    answers = await asyncio.gather(
        *(discord.slash(who, 1, "fortune time", borrow=1) for who in (ADA, BASIL))
    )
    assert sorted("Doom falls" in answer.text for answer in answers) == [False, True]
    story = audit(path)[0][1]
    assert (story.pool, story.doom, story.falls) == (14, 2, 1)


async def test_an_interaction_delivered_twice_applies_once(discord, bot, path):
    answer = await discord.slash(ADA, 1, "fortune time", deliveries=2)
    await discord.slash(ADA, 1, "status")
    assert not answer.private
    assert None not in discord.answers, "the repeat was answered too"
    assert audit(path)[0][1].doom == 5


async def test_many_tables_never_share_a_transaction(discord, bot, path):
    """Every other table's action fails between its two writes. None may take a neighbour along."""
    channels = range(2, 42)
    await asyncio.gather(*map(discord.seat, channels))
    with closing(sqlite3.connect(path)) as db:
        db.execute(
            "CREATE TRIGGER trip BEFORE UPDATE OF state ON tables WHEN NEW.channel % 2"
            " BEGIN SELECT abs(-9223372036854775807 - 1); END"
        )
    await asyncio.gather(
        *(discord.slash(who, channel, "fortune time") for who in PLAYERS for channel in channels)
    )
    stories, applied = audit(path)
    assert [stories[channel].doom for channel in channels] == [8, 4] * 20
    assert applied == accepted(discord.answers)


async def test_kill_9_at_any_moment_loses_nothing_that_was_answered(discord, bot, path, soak):
    kills, rng, channels = 25 if soak else 3, random.Random(25), range(1, 5)
    await asyncio.gather(*map(discord.seat, channels[1:]))

    async def play(person, channel):
        for _ in range(500):
            await discord.slash(
                person, channel, "test", quality="clubs", rank=3, play="spend-fortune"
            )
            await discord.slash(person, channel, "fortune time", borrow=1)

    for _ in range(kills):
        before, enough = len(discord.answers), len(accepted(discord.answers)) + 4
        load = [asyncio.create_task(play(who, channel)) for who in PLAYERS for channel in channels]
        await discord.slash(ADA, 1, "status")
        await until(lambda enough=enough: len(accepted(discord.answers)) >= enough)
        await asyncio.sleep(rng.uniform(0.02, 0.25))
        bot.kill()
        await bot.communicate()
        for task in load:
            task.cancel()
        bot = await discord.start(path)
        assert len(discord.answers) > before
        assert accepted(discord.answers) <= audit(path)[1]
    assert len(accepted(discord.answers)) > 4 * kills
    assert discord.syncs == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_full_disk(discord, bot, path):
    import resource

    before, unlimited = audit(path), resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    # Room for one more page of the write-ahead log: the commit fails part-way through.
    room = path.with_name(path.name + "-wal").stat().st_size + 5000
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (room, unlimited[1]))
    refusal = await discord.slash(ADA, 1, "test", quality="clubs")
    assert refusal.private
    assert "disk" in refusal.text
    assert "nothing changed" in refusal.text
    assert "Pool **12**" in (await discord.slash(ADA, 1, "status")).text
    assert audit(path) == before
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, unlimited)
    assert "50 cards left" in (await discord.slash(ADA, 1, "test", quality="clubs")).text


async def test_a_locked_database(discord, bot, path):
    before = audit(path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("BEGIN IMMEDIATE")
        refusal = await discord.slash(ADA, 1, "fortune time")
    assert refusal.private
    assert "locked), so nothing changed" in refusal.text
    assert audit(path) == before
    assert "Doom 5" in (await discord.slash(ADA, 1, "fortune time")).text


@pytest.mark.parametrize("status", [429, 500])
async def test_a_failed_callback_is_sent_again_and_applied_once(discord, bot, path, status):
    discord.faults.append(status)
    answer = await discord.slash(ADA, 1, "test", quality="clubs")
    assert (discord.faults, answer.picture) == ([], True)
    assert len(audit(path)[0][1].seats[0].deck) == 50


async def test_a_reply_that_never_lands_is_in_status(discord, bot):
    discord.faults += [400, 400]
    lost = asyncio.create_task(discord.slash(ADA, 1, "test", quality="clubs", rank=2))
    while discord.faults:
        await discord.faulted.wait()
        discord.faulted.clear()
    status = await discord.slash(ADA, 1, "status")
    lost.cancel()
    assert "is to play the hand" in status.text
    await discord.press(ADA, status, "Play hand")
    await until(lambda: any("Foils:" in each["content"] for each in discord.posts))


async def test_a_dropped_gateway_connection(discord, bot, path):
    drawn = await discord.slash(ADA, 1, "test", quality="clubs", rank=2)
    discord.drop()
    assert "Foils:" in (await discord.press(ADA, drawn, "Play hand")).text
    assert discord.resumes == 1
    assert audit(path)[1] == accepted(discord.answers)


async def test_sigterm_finishes_what_is_under_way_and_exits_0(discord, bot, path):
    discord.faults += [429, 429]
    pending = asyncio.create_task(discord.slash(ADA, 1, "fortune time"))
    await discord.faulted.wait()
    bot.terminate()
    assert "Doom 5" in (await pending).text
    _, log = await bot.communicate()
    assert bot.returncode == 0
    assert f"Database: {path}" in log.decode()
    assert "https://discord.com/oauth2/authorize?client_id=1" in log.decode()
    assert not [word for word in (TOKEN, "Traceback", "ERROR") if word in log.decode()]
    assert not path.with_name(path.name + "-wal").exists()


async def refusal_to_start(discord, path, **settings):
    process = await discord.spawn(path, **settings)
    _, said = await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 1
    (sentence,) = said.decode().splitlines()
    return sentence


async def test_a_second_process_is_refused(discord, bot, path):
    assert "already using" in await refusal_to_start(discord, path)
    assert not (await discord.slash(ADA, 1, "fortune time")).private


async def test_each_failure_to_start_gets_one_sentence(discord, path, tmp_path):
    (tmp_path / "file").write_text("not a folder, and not a database either")
    for database, settings, saying in [
        (path, {"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        (path, {"DISCORD_TOKEN": "wrong"}, "Discord refused DISCORD_TOKEN"),
        (path, {"NEVERMORE_GUILD": "my server"}, "NEVERMORE_GUILD must be"),
        (tmp_path / "file" / "db", {}, "Cannot use the database"),
        (tmp_path / "file", {}, "not a database"),
        (path.parent, {}, "Cannot use the database"),
    ]:
        assert saying in await refusal_to_start(discord, database, **settings)


async def test_a_live_backup_restores(discord, bot, path, tmp_path, monkeypatch):
    drawn = await discord.slash(ADA, 1, "test", quality="clubs", rank=2)
    monkeypatch.setenv("NEVERMORE_DATABASE", str(path))
    monkeypatch.chdir(tmp_path)
    copy = tmp_path / "backups" / "copy.sqlite3"
    load = asyncio.gather(*(discord.slash(BASIL, 1, "test", quality="hearts") for _ in range(200)))
    await discord.slash(ADA, 1, "status")
    assert await asyncio.to_thread(main, ["backup", str(copy)]) == 0
    assert len(accepted(await load)) == 200
    bot.kill()
    await bot.communicate()
    for suffix in ("", "-wal", "-shm"):  # the steps that docs/hosting.md gives
        path.with_name(path.name + suffix).unlink()
    path.write_bytes(copy.read_bytes())
    await discord.start(path)
    assert drawn.interaction in audit(path)[1]
    assert "Foils:" in (await discord.press(ADA, drawn, "Play hand")).text
