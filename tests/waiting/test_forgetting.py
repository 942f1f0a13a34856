"""`/my forget` in the corners: a former narrator, a failed import, a failing disk."""

import pytest

from bot.store import actions, staging
from bot.store.files import StoreError
from tests.helpers import from_file


async def full_disk(*_):
    raise StoreError("database or disk is full")


async def test_a_former_narrator_goes_from_open_calls_rounds_and_what_others_typed(p):
    guest = p.member("guest")
    await p.do(p.narrator, "table narrator", user=guest)
    await p.do(guest, "call", who="Ada", quality="clubs")
    await p.do(guest, "round", who="Basil")
    await p.do(p.narrator, "table narrator", user=guest, remove=True)
    await p.do(
        p.cora, "test", at=await p.thread("yard"), quality="clubs", against=guest.mention, rank=1
    )
    await p.do(p.narrator, "track", name=f"Debt to {guest.mention}", add=1)
    assert "erased from 1 table" in (await p.confirm(guest, "my forget")).text
    await p.env.bot.store.save_posted()
    exported = await p.export()
    assert str(guest.id).encode() not in p.bytes_on_disk() + exported
    assert from_file(exported).table.rounds
    await p.turn(p.basil, "Pass")
    assert set(p.public()[-1].ping_user_ids) == {p.narrator.id}


@pytest.mark.logs_errors
async def test_the_log_of_an_import_that_failed_on_a_full_disk_goes_too(p, monkeypatch):
    file, attic = ("table.json", await p.export()), p.guild.create_text_channel("attic")
    await p.confirm(p.narrator, "table delete")
    with monkeypatch.context() as patch:
        for step in ("activate", "discard", "_delete"):
            patch.setattr(staging, step, full_disk)
        assert "disk is full" in (await p.ask(p.narrator, "table import", at=attic, file=file)).text
    assert str(p.ada.id).encode() in p.bytes_on_disk()
    await p.confirm(p.ada, "my forget")
    assert str(p.ada.id).encode() not in p.bytes_on_disk()


@pytest.mark.logs_errors
async def test_cut_short_it_says_so_and_its_button_finishes(p, monkeypatch):
    await p.do(p.narrator, "round", who="Ada, Basil")
    await p.turn(p.basil, "Pass")
    with monkeypatch.context() as patch:
        patch.setattr(actions, "remove_actor", full_disk)
        answer = await p.confirm(p.ada, "my forget")
    assert ("cut short" in answer.text, "nothing changed" in answer.text) == (True, False)
    assert "Round 1 is done" in p.public()[-1].content
    assert "erased from 1 table" in (await p.press(p.ada, answer, "Erase")).text
    assert str(p.ada.id).encode() not in p.bytes_on_disk()


async def test_names_that_differ_only_in_whom_they_mention_stay_distinct(p):
    for player in (p.ada, p.basil):
        await p.prepare(f"Double of {player.mention}", 1)
    await p.do(p.narrator, "round", who="Ada, Cora")
    await p.do(p.cora, "test", quality="clubs", against=p.ada.mention, rank=1, play="keep-fortune")
    for player in (p.ada, p.basil):
        await p.confirm(player, "my forget")
        assert str(player.id).encode() not in p.bytes_on_disk()
    assert len(from_file(await p.export()).table.antagonists) == 2


async def test_asking_again_takes_what_version_1_1_left_of_a_former_narrator(p):
    guest = p.member("guest")
    await p.do(p.narrator, "round")
    left = f"""'"caller":"{p.narrator.id}"', '"caller":"{guest.id}"'"""
    await p.sql(f"UPDATE tables SET state = replace(state, {left})")
    assert "erased from 1 table" in (await p.confirm(guest, "my forget")).text
    assert str(guest.id).encode() not in p.bytes_on_disk()
