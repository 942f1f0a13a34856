"""Imports, exports, recaps, erasures and odds, beside everyone else's play."""

import asyncio
import sys

import pytest

from bot.chat import queues
from bot.store import import_file
from tests.campaign import campaign
from tests.helpers import as_file
from tests.process.host import sql, stop, until
from tests.process.loopback import NARRATOR

ADA = 101


@pytest.fixture(scope="module")
def long():
    return as_file(campaign(1500))


@pytest.fixture
async def bot(discord, path):
    process = await discord.start(path)
    await discord.seat(1)
    return process


async def imported(discord, channel, file):
    answer = await discord.finished(
        await discord.slash(NARRATOR, channel, "table import", file=file)
    )
    assert "Imported" in answer.text
    await until(lambda: any(each["channel_id"] == str(channel) for each in discord.posts))


async def test_jobs_are_one_a_person_in_a_short_queue(discord, bot, path):
    file = as_file(campaign(10))
    discord.broken["GET /attachments/"] = ["silence"]  # which holds the turn until it is given up
    queued = [
        await discord.slash(n, n, "table import", file=file) for n in range(2, 2 + queues.MOST_JOBS)
    ]
    again = await discord.slash(2, 50, "table import", file=file)
    full = await discord.slash(NARRATOR, 1, "table export")
    assert (again.private, "still working on your last" in again.text) == (True, True)
    assert (full.private, "did not start yours" in full.text) == (True, True)
    assert (await discord.slash(ADA, 1, "test", quality="clubs")).picture
    stranger = await discord.press(999, await discord.slash(999, 1, "my forget"), "Erase")
    assert "No table has any data of yours" in stranger.text
    assert [each.text for each in queued] == [""] * queues.MOST_JOBS
    texts = [(await discord.finished(each)).text for each in queued]
    assert ["Imported" in each for each in texts] == [False] + [True] * (queues.MOST_JOBS - 1)
    await imported(discord, 50, file)


async def test_queued_odds_cost_nobody_a_picture(discord, bot):
    largest = {"quality": "clubs", "rating": "A", "extra": 10, "rank": 20}
    asked = await asyncio.gather(*(discord.slash(n, 2, "odds", **largest) for n in range(200, 300)))
    assert (await discord.slash(ADA, 1, "test", quality="clubs")).picture
    texts = [(await discord.finished(each)).text for each in asked]
    assert all("%" in each or "did not start" in each for each in texts)
    assert queues.MOST_JOBS <= sum("%" in each for each in texts) < 100


async def test_an_import_that_is_killed_leaves_nothing(discord, bot, path, long):
    before = [sql(path, f"SELECT * FROM {each}") for each in ("places", "people")]
    sql(  # so that the import cannot finish before it is killed
        path,
        "CREATE TRIGGER stall BEFORE INSERT ON actions WHEN NEW.counter = 1000 BEGIN SELECT max(i)"
        " FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n); END",
    )
    await discord.slash(NARRATOR, 2, "table import", file=long)
    await until(lambda: sql(path, "SELECT 1 FROM actions WHERE table_id = 2"))
    bot.kill()
    await bot.communicate()
    assert 0 < len(sql(path, "SELECT 1 FROM actions WHERE table_id = 2")) < 1500
    sql(path, "DROP TRIGGER stall")
    await discord.start(path)
    assert "no table" in (await discord.slash(ADA, 2, "status")).text
    assert sql(path, "SELECT id FROM tables UNION SELECT table_id FROM actions") == [(1,)]
    assert [sql(path, f"SELECT * FROM {each}") for each in ("places", "people")] == before


async def test_a_long_story_ends_in_public_with_its_recap(discord, bot, long):
    await imported(discord, 2, long)
    question = await discord.slash(NARRATOR, 2, "story end")
    assert "nothing changed" in (await discord.press(ADA, question, "End")).text
    ended = await discord.finished(await discord.press(NARRATOR, question, "End"))
    assert (ended.private, "1495 tests" in ended.text, ended.followups) == (False, True, [])


async def test_a_question_after_a_public_defer_stays_private(discord, bot, long):
    await imported(discord, 2, long)
    question = await discord.slash(NARRATOR, 2, "story end")
    discord.broken["GET /attachments/"] = download = asyncio.Event()
    await discord.slash(ADA, 3, "table import", file=long)  # ahead of the recap in the queue
    ending = await discord.press(NARRATOR, question, "End")
    await discord.slash(ADA, 2, "test", quality="clubs")
    download.set()
    await stop(bot)
    (asked,) = ending.followups
    assert ending.text == "-# That did not go through."
    assert (asked["flags"] & 64, "Someone has acted" in asked["content"]) == (64, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_an_export_works_on_a_full_disk(discord, bot):
    import resource

    drawn = await discord.slash(ADA, 1, "test", quality="clubs")
    await discord.slash(ADA, 1, "status")
    most = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)[1]
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, most))
    assert "disk" in (await discord.slash(ADA, 1, "fortune time")).text
    answer = await discord.finished(await discord.slash(NARRATOR, 1, "table export"))
    assert import_file.load(discord.file(answer, ".json")).log[-1].message == drawn.message["id"]
    assert b"Ada" in discord.file(answer, ".txt")


async def test_an_export_goes_by_the_upload_limit_that_discord_gives(discord, path):
    await discord.start(path)
    file = as_file(campaign(600))

    async def ask(channel, command, **options):
        return await discord.finished(await discord.slash(NARRATOR, channel, command, **options))

    await ask(1, "table import", file=file)
    discord.upload_limit = len(file) // 2
    packed = discord.file(await ask(1, "table export"), ".json.gz")
    assert "Imported" in (await ask(2, "table import", file=packed)).text
    assert "Replace the table" in (await ask(2, "table import", file=file)).text
    discord.upload_limit = len(packed) // 2
    assert "too large to send" in (await ask(1, "table export")).text
