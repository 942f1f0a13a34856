import json

import pytest

from bot.store import exports

DAY = 24


@pytest.fixture
async def p(p):
    await p.edit(p.ada, name="Adelheid", skills="Zymurgy 2 clubs", gifts="Xenoglossy 1")
    await p.prepare("the ghul", 5, gifts="Dread 1")
    await p.do(p.ada, "test", skill="Zymurgy", against="Quasimodo", rank=2, note="Wormwood")
    await p.do(p.ada, "fortune gift")
    await p.do(p.ada, "condition", who="Adelheid", name="Vertigo", level=2)
    await p.do(p.narrator, "call", who="everyone", quality="hearts", note="Hush")
    return p


async def test_export_import_export_gives_the_same_table(p):
    first, there = await p.export(), p.guild.create_text_channel("there")
    done = await p.ask(p.narrator, "table import", at=there, file=("table.json", first))
    assert "Imported" in done.text
    assert "has been imported" in there.last_message.content
    assert await p.export(at=there) == first
    assert "Hush" not in (await p.do(p.basil, "draw", at=there)).text
    assert "Adelheid, Basil and Cora to draw" in p.channel.history()[-1].content
    assert {message.channel_id for message in await p.wait(48)} == {p.channel.id, there.id}


async def test_an_importer_on_another_server_becomes_a_narrator(p):
    file = ("table.json", await p.export())
    p.guild = p.env.create_guild()
    p.channel, host = p.guild.create_text_channel("new"), p.member("host")
    await p.ask(host, "table import", file=file)
    assert "Foils:" in (await p.do(host, "play", as_="Adelheid")).text
    assert "Adelheid" in (await p.ask(host, "log")).text


async def test_replacing_asks_first_and_old_buttons_go_stale(p):
    file = ("table.json", await p.export())
    linked = p.guild.create_text_channel("chatter")
    await p.do(p.narrator, "table link", channel=linked)
    drawn = await p.do(p.basil, "draw")
    await p.refused(p.basil, "table import", "Only a narrator", file=file)
    question = await p.refused(p.narrator, "table import", "Replace the table", file=file)
    await p.do(p.cora, "draw")
    again = await p.unchanged(p.press(p.narrator, question, "Replace"), "Someone has acted")
    await p.restart()
    assert "Imported" in (await p.press(p.narrator, again, "Replace")).text
    assert await p.export(at=linked) == file[1]
    await p.unchanged(p.press(p.basil, drawn, "+1 success"), "deleted or replaced")
    await p.unchanged(p.press(p.narrator, again, "Replace"), "deleted or replaced")


async def test_a_bad_file_changes_nothing(p):
    data = await p.export()
    await p.refused(p.narrator, "table import", "cut short", file=("t.json", data[:-40]))


async def test_a_large_export_is_packed_and_loads(p, monkeypatch):
    plain = await p.export()
    monkeypatch.setattr(exports, "PACK_PAST", 2000)
    packed = (await p.ask(p.narrator, "table export")).file(".json.gz")
    await p.confirm(p.narrator, "table import", file=("t.json.gz", packed))
    monkeypatch.undo()
    assert await p.export() == plain


async def test_delete_erases_from_the_disk(p):
    assert b"Wormwood" in p.bytes_on_disk()
    assert not (await p.confirm(p.narrator, "table delete")).private
    for trace in ("Wormwood", "Adelheid", "ghul", p.ada.id, p.narrator.id, p.channel.id):
        assert str(trace).encode() not in p.bytes_on_disk()
    await p.do(p.ada, "story start")
    assert await p.sql("SELECT id FROM tables") == [(2,)]


async def test_forget_erases_from_the_disk_and_leaves_the_table_playable(p):
    await p.join(p.ada, "Undine")
    await p.confirm(p.narrator, "undo")
    await p.do(p.narrator, "table narrator", user=p.ada)
    await p.ask(p.ada, "my away")
    traces = (
        "Adelheid",
        '"Ada"',
        "Undine",
        "Zymurgy",
        "Xenoglossy",
        "Quasimodo",
        "Wormwood",
        "Vertigo",
        p.ada.id,
    )
    assert all(str(trace).encode() in p.bytes_on_disk() for trace in traces)
    assert "forgotten, at 1 table" in (await p.confirm(p.ada, "my forget")).text
    assert [trace for trace in traces if str(trace).encode() in p.bytes_on_disk()] == []
    await p.refused(p.narrator, "undo", "nothing left")
    assert "Hush" in (await p.do(p.basil, "draw")).text
    assert "Someone" in (await p.ask(p.basil, "log")).text
    assert len(exports.read(await p.export()).table.story.seats) == 3
    await p.confirm(p.narrator, "story end")
    await p.do(p.narrator, "story start")
    assert await p.pools() == (6, 2, 0)


async def test_a_player_can_step_up_when_the_only_narrator_is_forgotten(p):
    await p.confirm(p.narrator, "my forget")
    assert str(p.narrator.id).encode() not in p.bytes_on_disk()
    stranger = p.member("stranger")
    await p.refused(stranger, "table narrator", "Only a narrator", user=stranger)
    await p.do(p.basil, "table narrator", user=p.basil)
    assert json.loads(await p.export(p.basil))["state"]["narrators"] == [str(p.basil.id)]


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


async def test_a_deleted_channels_table_can_still_be_exported(p):
    data, elsewhere = await p.export(), p.guild.create_text_channel("elsewhere")
    p.env.backend.delete_channel(p.channel.id)
    await p.env.settle()
    await p.refused(p.ada, "table export", "no table", at=elsewhere)
    assert await p.export(at=elsewhere) == data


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
