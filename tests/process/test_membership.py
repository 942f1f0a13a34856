"""Commands can be in a server without the bot. Only a removal, and then silence, erases."""

import pytest

from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import GUILD

MONTH = 31 * 86400


def a_month_passes(path):
    sql(path, "UPDATE tables SET removed = removed - ?", MONTH)
    sql(path, "UPDATE actions SET time = time - ?", MONTH)


async def one_round(discord, path):
    """Run the bot until its first round of upkeep is over, which the day's backup shows."""
    folder = path.parent / "backups"
    for copy in folder.glob("*"):
        copy.unlink()
    bot = await discord.start(path, PROMPT, NEVERMORE_BACKUPS=str(folder))
    await until(lambda: list(folder.glob("nevermore-*")))
    assert "ERROR" not in await stop(bot)


@pytest.mark.parametrize("marked", [None, 1], ids=["new", "marked by the first release"])
async def test_a_server_that_the_bot_was_never_in_keeps_its_table(discord, path, marked):
    discord.guilds.clear()
    bot = await discord.start(path)
    await discord.seat(1)
    await stop(bot)
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET removed = ?", marked)
    await one_round(discord, path)
    assert sql(path, "SELECT removed FROM tables") == [(None,)]


@pytest.mark.parametrize("played", [True, False])
async def test_a_removal_erases_unless_someone_plays_after_it(discord, path, played):
    bot = await discord.start(path)
    await discord.seat(1)
    await discord.remove_bot()
    await until(lambda: sql(path, "SELECT 1 FROM tables WHERE removed"))
    a_month_passes(path)
    if played:
        assert not (await discord.slash(101, 1, "test", quality="clubs")).private
    await stop(bot)
    a_month_passes(path)
    await one_round(discord, path)
    assert sql(path, "SELECT removed FROM tables") == ([(None,)] if played else [])
    assert (str(GUILD) in str(sql(path, "SELECT key FROM meta"))) == played
