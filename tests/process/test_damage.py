"""A damaged table troubles no other, and can be got rid of."""

import pytest

from tests.campaign import campaign
from tests.helpers import as_file
from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import NARRATOR
from tests.store.damage import zero_a_page

ADA, MANAGER = 101, 7
STATES = {
    "cut short": "substr(state, 1, 200)",
    "not a table": "'[]'",
    "not text": "replace(state, 'Ada', CAST(x'ff' AS TEXT))",
}


@pytest.fixture
async def stopped(discord, path):
    """Two tables, at each of which a reminder for Ada is due."""
    bot = await discord.start(path)
    for channel in (1, 2):
        await discord.seat(channel)
        await discord.slash(NARRATOR, channel, "call", who="Ada", quality="clubs")
    await stop(bot)
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET wake = id")
    discord.managers.add(MANAGER)


@pytest.mark.parametrize(
    "harm",
    [
        *(f"UPDATE tables SET state = {each} WHERE id = 1" for each in STATES.values()),
        "UPDATE actions SET events = '[{' WHERE table_id = 1",
    ],
    ids=[*STATES, "its log"],
)
async def test_a_damaged_table_is_skipped_and_named(discord, stopped, path, harm):
    sql(path, harm)
    bot = await discord.start(path, PROMPT)
    await until(lambda: discord.posts)
    assert "is damaged" in (await discord.slash(ADA, 1, "status")).text
    for channel in (1, 3):
        turns = (await discord.slash(ADA, channel, "my turns")).text
        assert ("<#2>" in turns, "<#1>" in turns) == (True, False)
    await discord.slash(NARRATOR, 3, "story start")
    brought = await discord.slash(ADA, 3, "join", name="Ada")
    assert "joins" in brought.text
    question = await discord.slash(ADA, 2, "my forget")
    forgotten = await discord.finished(await discord.press(ADA, question, "Erase"))
    assert "skip 1 damaged table" in forgotten.text
    assert sql(path, "SELECT DISTINCT table_id FROM actions WHERE actor = '101'") == [(1,)]
    log = await stop(bot)
    assert [each["channel_id"] for each in discord.posts] == ["2"]
    assert "Table 1 gets no reminders" in log
    assert "could not be forgotten at table 1" in log
    assert "Traceback" not in log


@pytest.mark.parametrize("command", ["table delete", "table import"])
async def test_manage_channels_can_remove_an_unreadable_table(discord, stopped, path, command):
    sql(path, "UPDATE tables SET state = '{' WHERE id = 1")
    bot = await discord.start(path)
    options = {"file": as_file(campaign(9))} if command == "table import" else {}
    assert "Manage Channels" in (await discord.slash(ADA, 1, command, **options)).text
    assert "Only a narrator" in (await discord.slash(MANAGER, 2, command, **options)).text
    question = await discord.finished(await discord.slash(MANAGER, 1, command, **options))
    assert "nothing changed" in (await discord.press(ADA, question, "the table")).text
    await discord.finished(await discord.press(MANAGER, question, "the table"))
    status = await discord.slash(ADA, 1, "status")
    assert ("Dunstan" if options else "no table") in status.text
    await stop(bot)
    assert sql(path, "SELECT id FROM tables WHERE id = 1") == []
    assert sql(path, "SELECT 1 FROM actions WHERE table_id = 1") == []


async def test_a_table_with_a_zeroed_page_can_be_deleted(discord, path):
    bot = await discord.start(path)
    file = as_file(campaign(400))
    await discord.finished(await discord.slash(NARRATOR, 1, "table import", file=file))
    await discord.seat(2)
    await stop(bot)
    zero_a_page(path, "actions")
    bot = await discord.start(path)
    export = await discord.finished(await discord.slash(NARRATOR, 1, "table export"))
    assert "is damaged" in export.text
    question = await discord.slash(NARRATOR, 1, "table delete")
    erased = await discord.press(NARRATOR, question, "Erase")
    assert "deleted table 1's log cannot be cleared" in await stop(bot)
    assert ("has erased" in erased.text, erased.followups) == (True, [])
    assert sql(path, "SELECT max(counter) FROM actions WHERE table_id = 1") == [(100,)]
    await discord.start(path)
    await discord.seat(1)
    assert not (await discord.slash(ADA, 2, "test", quality="clubs")).private
