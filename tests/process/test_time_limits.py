"""No request to Discord waits for ever."""

import asyncio
import io

import discord as library
import pytest

from bot.chat import http_timeout
from bot.chat.sending import UNDELIVERED
from bot.client import create_bot
from tests.process.host import HASTY
from tests.process.loopback import TOKEN


@pytest.fixture
async def client(discord, path, monkeypatch):
    """The bot's own client, logged in at the loopback, with no gateway."""
    monkeypatch.setattr(library.http.Route, "BASE", discord.url)
    async with create_bot(path) as bot:
        await bot.http.static_login(TOKEN)
        monkeypatch.setattr(http_timeout, "SECONDS", 0.2)
        yield bot


def webhook(client):
    return library.Webhook.partial(1, "token", client=client)


@pytest.mark.parametrize("way", ["silence", "half a body"])
@pytest.mark.parametrize("kind", ["message", "follow-up", "upload", "download"])
async def test_a_hung_request_fails_as_undelivered(discord, client, kind, way):
    discord.broken[""] = way
    file = library.File(io.BytesIO(bytes(1000)), "table.json")
    requests = {
        "message": lambda: client.get_partial_messageable(1).send("Hush"),
        "follow-up": lambda: webhook(client).send("Hush"),
        "upload": lambda: webhook(client).send(file=file),
        "download": lambda: client.http.get_from_cdn(f"{discord.url}/attachments/1"),
    }
    request = asyncio.create_task(requests[kind]())
    await asyncio.wait([request], timeout=30)
    assert isinstance(request.exception(), TimeoutError)
    assert isinstance(request.exception(), UNDELIVERED)
    assert not request.cancelling()


async def test_an_upload_is_given_longer_and_can_still_be_cancelled(discord, client):
    discord.broken[""] = "silence"
    file = library.File(io.BytesIO(bytes(10 * 2**20)), "table.json")
    upload = asyncio.create_task(webhook(client).send(file=file))
    await discord.faulted.wait()
    with pytest.raises(TimeoutError):
        await client.get_partial_messageable(1).send("Hush")
    assert not upload.done()
    upload.cancel()
    with pytest.raises(asyncio.CancelledError):
        await upload


async def test_a_hung_reply_is_given_up_and_the_gateway_is_not(discord, path):
    await discord.start(path, HASTY)
    discord.broken["POST /interactions/"] = "silence"
    asked = asyncio.create_task(discord.slash(101, 1, "help"))
    await discord.faulted.wait()
    discord.broken.clear()
    assert (await asked).private  # the bot's second request
    await discord.seat(1)
    assert discord.resumes == 0
