"""A reply's text goes out whatever becomes of its picture or its deadline, and after an outage."""

import pytest

from bot.render.art import hand as art


async def test_the_text_goes_out_when_the_upload_fails(p):
    p.env.inject_error("POST", "/interactions/*/callback", status=413, code=40005)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


@pytest.mark.logs_errors
async def test_the_text_goes_out_when_drawing_fails(p, monkeypatch):
    monkeypatch.setattr(art, "of_tests", lambda test: 1 / 0)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


async def test_the_text_goes_out_alone_when_time_is_short(p, monkeypatch):
    monkeypatch.setattr("bot.chat.responder.LATE", -1)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


async def test_a_reply_that_comes_too_late_still_hands_off(p):
    p.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await p.narrator.slash(p.channel, "call", who="Ada", quality="clubs")
    assert p.ada.mention in p.channel.last_message.content
    assert "is called to test" in (await p.ask(p.ada, "status")).text


async def in_an_outage(p, person, command, **options):
    """Discord passes the command on, and then takes neither its answer nor a post."""
    p.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    p.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    before = p.public()
    await person.slash(p.channel, command, **options)
    assert len(p.public()) == len(before)


async def test_a_hand_off_that_an_outage_held_back_is_posted_once_at_the_next_check(p):
    await in_an_outage(p, p.narrator, "call", who="Ada", quality="clubs")
    (call,) = await p.wait(0.02)
    assert set(call.ping_user_ids) == {p.ada.id}
    await p.restart()
    assert await p.wait(0.02) == []
    assert "Hand:" in (await p.press(p.ada, call, "Draw")).text


@pytest.mark.parametrize("fate", ["undone", "answered", "story ended"])
async def test_one_that_is_no_longer_wanted_is_not(p, fate):
    await in_an_outage(p, p.narrator, "call", who="Ada", quality="clubs")
    if fate == "answered":
        await p.do(p.ada, "draw", play="keep-fortune")
    else:
        await p.confirm(p.narrator, "undo" if fate == "undone" else "story end")
    assert await p.wait(0.02) == []
    assert await p.sql("SELECT * FROM untold") == []


async def test_a_late_post_keeps_a_private_threads_secrets_and_a_true_name(p):
    await p.prepare("Dr Crane", 3)
    await p.apart(p.narrator, "antagonist enter", name="Dr Crane", as_="the Stranger")
    crypt = await p.thread("crypt", private=True)
    p.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    await p.ask(p.narrator, "round", at=crypt, against="Dr Crane", defend="clubs")
    (board,) = await p.wait(0.02)
    assert (board.channel_id, set(board.ping_user_ids)) == (crypt.id, {p.ada.id})
    assert ("Stranger" in board.content, "Crane" in board.content) == (True, False)


async def test_an_import_posts_nothing_that_its_old_table_owed(p):
    await in_an_outage(p, p.narrator, "round")
    attic = p.guild.create_text_channel("attic")
    await p.ask(p.narrator, "table import", at=attic, file=("table.json", await p.export()))
    assert [each.channel_id for each in await p.wait(0.02)] == [p.channel.id]
