"""One bot for each module of buttons, on the database of the module's RELEASE."""

import pytest_asyncio
import simcord

from bot.client import create_bot
from tests.release.posted import Server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def env(tmp_path_factory):
    bot = create_bot(tmp_path_factory.mktemp("empty") / "nevermore.sqlite3")
    env = simcord.Env(bot, shard_count=1, settle_timeout=30)
    await env.start()
    try:
        yield env
    finally:
        await env.bot.close()
        await env.shutdown()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(env, request, tmp_path_factory):
    server = Server(env)
    await server.open(request.module.RELEASE, tmp_path_factory.mktemp("kept") / "nevermore.sqlite3")
    return server


@pytest_asyncio.fixture(loop_scope="module")
async def s(env, server):
    """The server as the release left it, whatever earlier tests did."""
    cursor = env.error_cursor
    await server.rewind()
    yield server
    assert not env.errors_since(cursor)
