"""What is gone is erased after 30 days, and nothing else ever is."""

import pytest

from bot.store import servers

DAY = 24


@pytest.fixture
async def p(p):
    await p.do(p.ada, "test", quality="clubs", rank=2, note="Wormwood")
    await p.do(p.narrator, "call", who="everyone", quality="hearts")
    return p


@pytest.mark.parametrize("gone", ["channel", "server"])
@pytest.mark.parametrize("seen", [True, False], ids=["while up", "while down"])
async def test_what_is_gone_is_erased_after_30_days(p, gone, seen):
    if not seen:
        await p.env.bot.remove_cog("Upkeep")
    if gone == "channel":
        p.env.backend.delete_channel(p.channel.id)
    else:
        p.env.backend.remove_guild(p.guild.id)
    await p.restart()
    await p.wait(30 * DAY - 1)
    assert await p.dump()
    await p.wait(1)
    assert not await p.dump()
    assert b"Wormwood" not in p.bytes_on_disk()


async def test_a_table_still_played_in_a_linked_channel_is_kept(p):
    linked = p.guild.create_text_channel("chatter")
    await p.do(p.narrator, "table link", channel=linked)
    p.env.backend.delete_channel(p.channel.id)
    await p.wait(31 * DAY)
    await p.do(p.basil, "draw", at=linked)


async def test_an_outage_and_a_return_erase_nothing(p):
    bot = p.env.bot
    bot.dispatch("guild_remove", bot.get_guild(p.guild.id))  # and it is back by the next round
    await p.wait(1)
    p.env.backend.emit("GUILD_DELETE", {"id": str(p.guild.id), "unavailable": True})
    await p.wait(1)
    await p.wait(40 * DAY)
    assert await p.sql("SELECT removed FROM tables") == [(None,)]


async def test_a_mark_that_the_first_release_left_stops_no_reminder(p):
    await p.sql("DELETE FROM meta WHERE key LIKE 'server %'")
    await p.sql("UPDATE tables SET removed = 1")
    await p.restart()
    assert len(await p.wait(48)) == 1


async def test_reminders_refused_while_the_bot_was_out_resume_when_it_is_invited(p):
    bot = p.env.bot
    await p.sql("UPDATE tables SET wake = NULL")
    await p.sql("INSERT INTO refusals (table_id, channel) SELECT id, channel FROM tables")
    await bot.store.run(servers.record_removed, str(p.guild.id), 0)
    bot.dispatch("guild_join", bot.get_guild(p.guild.id))
    assert len(await p.wait(48)) == 1


async def test_a_server_with_no_table_is_forgotten_when_it_removes_the_bot(bare):
    await bare.env.settle()
    assert str(bare.guild.id) in str(await bare.sql("SELECT * FROM meta"))
    bare.env.backend.remove_guild(bare.guild.id)
    await bare.env.settle()
    assert str(bare.guild.id) not in str(await bare.sql("SELECT * FROM meta"))


async def test_a_copy_is_made_each_day(p, tmp_path):
    folder = p.env.bot.backups = tmp_path / "backups"
    for hours in (1, 1, DAY):
        await p.wait(hours)
    assert [b"Wormwood" in copy.read_bytes() for copy in folder.iterdir()] == [True, True]


@pytest.mark.logs_errors
async def test_a_failed_copy_is_logged_and_play_goes_on(p, caplog):
    p.env.bot.backups = p.path  # a file, and so no folder
    await p.wait(1)
    assert "The daily backup failed" in caplog.text
    await p.do(p.basil, "draw")
