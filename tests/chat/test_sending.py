"""A reply's text goes out whatever becomes of its picture or its deadline."""

import pytest

from bot.render.art import hand as art


async def test_the_text_goes_out_when_the_upload_fails(p):
    p.env.inject_error("POST", "/interactions/*/callback", status=413, code=40005)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


@pytest.mark.logs_errors
async def test_the_text_goes_out_when_drawing_fails(p, monkeypatch):
    monkeypatch.setattr(art, "of_test", lambda test: 1 / 0)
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
