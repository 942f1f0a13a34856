"""Notes, portraits and the journal in an export, an import and an erasure."""

import base64
import json

import pytest

from bot.rules.errors import RuleError
from bot.store import import_file
from tests.keepsakes import keep, photo, write_notes


@pytest.fixture
async def kept(p):
    await p.edit(p.ada, gifts="Second sight 1\n> She sees the drowned")
    await write_notes(p, p.ada, "A fencer's widow", portrait=photo())
    await write_notes(p, p.basil, f"Owes {p.ada.mention} a guinea")
    await p.prepare("the ghul", 3)
    await write_notes(p, p.narrator, "Fears bells", who="the ghul")
    await p.ask(p.ada, "journal add", title="Her own clue")
    await keep(p, p.basil, await p.ada.send(p.channel, "Her own words"), "What she said")
    await p.ask(p.narrator, "journal add", title="The heir", text=p.ada.mention, secret=True)
    await p.ask(p.narrator, "journal add", title="A pact", at=await p.thread("c", private=True))
    await p.press(p.narrator, await p.ask(p.narrator, "journal add", title="So far"), "Mark as")
    return p


async def test_all_of_it_is_exported_and_imported_with_its_secrets_kept(kept):
    p, there = kept, kept.guild.create_text_channel("crypt")
    exported = await p.ask(p.narrator, "table export")
    await p.ask(p.narrator, "table import", at=there, file=("t.json", exported.file(".json")))
    before, after = json.loads(exported.file(".json")), json.loads(await p.export(at=there))
    assert (len(before["notes"]), len(before["journal"])) == (3, 5)
    for part in ("notes", "journal"):
        assert after[part] == before[part]
    shown = await p.ask(p.cora, "journal show", at=there)
    assert shown.labels == ["So far", "What she said", "Her own clue", "Add"]
    assert b"bells" not in exported.file(".txt")


async def test_an_edited_file_is_held_to_what_play_can_make(kept):
    data = await kept.export()
    large = base64.b64encode(photo()).decode()
    for part, edit, saying in (
        ("notes", {"text": "x" * 4001}, "Notes can hold 4000"),
        ("notes", {"character": 999}, "belong to no sheet"),
        ("notes", {"portrait": "PHN2Zz4="}, "not a picture"),
        ("notes", {"portrait": large}, "not a picture"),
        ("notes", {"portrait": "?"}, "base64"),
        ("journal", {"link": "javascript:alert(1)"}, "link"),
        ("journal", {"text": "x" * 9000}, "too long"),
        ("journal", {"title": ""}, "needs a title"),
        ("journal", {"author": "me"}, "not a number"),
        ("journal", {"time": 2**40}, "too large"),
        ("journal", {"hidden": True}, "unknown field"),
        ("journal", {"so_far": True}, "Two entries"),
        ("journal", {"so_far": True, "secret": True}, "secret or private"),
    ):
        file = json.loads(data)
        file[part][0] |= edit
        with pytest.raises(RuleError, match=saying):
            import_file.load(json.dumps(file).encode())
    file = json.loads(data)
    file["journal"] = file["journal"][:1] * 501
    with pytest.raises(RuleError, match="journal is too long"):
        import_file.load(json.dumps(file).encode())


async def test_forgetting_takes_their_words_and_face_and_leaves_the_others(kept):
    p = kept
    await p.cora.context_menu(p.channel, "Add to journal", await p.ada.send(p.channel, "Her last"))
    await p.confirm(p.ada, "my forget")
    await p.env.bot.store.save_posted()
    for trace in (str(p.ada.id), "widow", "drowned", "Her own", "Her last", "JFIF"):
        assert trace.encode() not in p.bytes_on_disk(), trace
    file = json.loads(await p.export())
    assert [each["text"] for each in file["notes"]] == ["Owes @someone a guinea", "Fears bells"]
    assert [each["title"] for each in file["journal"]] == [
        "What she said",
        "The heir",
        "A pact",
        "So far",
    ]


async def test_an_onlooker_who_was_quoted_can_be_forgotten(p):
    lurker = p.member("lurker")
    await keep(p, p.ada, await lurker.send(p.channel, "It was the sexton"), "A theory")
    assert "erased from 1 table" in (await p.confirm(lurker, "my forget")).text
    assert b"sexton" not in p.bytes_on_disk()


async def test_deleting_the_table_erases_it_all(kept):
    await kept.confirm(kept.narrator, "table delete")
    for trace in (b"widow", b"bells", b"Her own", b"The heir", b"JFIF"):
        assert trace not in kept.bytes_on_disk()
