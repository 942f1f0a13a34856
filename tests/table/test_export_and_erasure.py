import json

import pytest

from bot.store import exporting, import_file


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
    moved = (await p.export(at=there)).replace(b"%d" % there.id, b"%d" % p.channel.id)
    assert moved.replace(b'"note_at":"%d"' % p.channel.id, b'"note_at":""') == first
    assert "Hush" in (await p.do(p.basil, "draw", at=there)).text
    assert "Waiting for Adelheid, Basil and Cora" in p.channel.history()[-1].content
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
    await p.unchanged(p.press(p.narrator, again, "Replace"), "no longer have that request")


async def test_an_import_by_a_new_narrator_leaves_nothing_to_post_later(p):
    file, there = ("table.json", await p.export()), p.guild.create_text_channel("there")
    assert "Imported" in (await p.ask(p.basil, "table import", at=there, file=file)).text
    await p.env.bot.store.save_posted()
    assert await p.sql("SELECT * FROM untold") == []


async def test_a_bad_file_changes_nothing(p):
    data = await p.export()
    await p.refused(p.narrator, "table import", "cut short", file=("t.json", data[:-40]))


async def test_a_large_export_is_packed_and_loads(p, monkeypatch):
    plain = await p.export()
    monkeypatch.setattr(exporting, "PACK_PAST", 2000)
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
    assert "erased from 1 table" in (await p.confirm(p.ada, "my forget")).text
    assert [trace for trace in traces if str(trace).encode() in p.bytes_on_disk()] == []
    await p.refused(p.narrator, "undo", "nothing left")
    await p.do(p.basil, "draw")
    assert "Hush" in (await p.ask(p.basil, "log")).text
    assert "Someone" in (await p.ask(p.basil, "log")).text
    assert len(import_file.load(await p.export()).table.story.seats) == 3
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


async def test_a_deleted_channels_table_can_still_be_exported(p):
    data, elsewhere = await p.export(), p.guild.create_text_channel("elsewhere")
    p.env.backend.delete_channel(p.channel.id)
    await p.env.settle()
    await p.refused(p.ada, "table export", "no table", at=elsewhere)
    assert await p.export(at=elsewhere) == data
