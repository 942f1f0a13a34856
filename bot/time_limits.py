"""A time limit on every request to Discord, which raises TimeoutError.

discord.py takes no timeout, and aiohttp's own is five minutes. But it does take a trace for its
one HTTP session, which replies, webhooks and downloads all use.
"""

import asyncio
from types import SimpleNamespace

import aiohttp

SECONDS = 10.0
BYTES_A_SECOND = 100_000  # a file earns the time that it would take on a line this slow


def trace() -> aiohttp.TraceConfig:
    config = aiohttp.TraceConfig()
    config.on_request_start.append(_begun)
    config.on_request_chunk_sent.append(_uploading)
    config.on_request_end.append(_answered)
    config.on_request_exception.append(_failed)
    return config


async def _begun(_: object, request: SimpleNamespace, __: object) -> None:
    # Entered here, and left by whichever of the last two callbacks aiohttp calls.
    request.limit = await asyncio.timeout(SECONDS).__aenter__()
    request.waiting = True


async def _uploading(
    _: object, request: SimpleNamespace, sent: aiohttp.TraceRequestChunkSentParams
) -> None:
    earned = len(sent.chunk) / BYTES_A_SECOND
    # A text earns too little to be worth a new timer.
    if earned > SECONDS / 100 and request.waiting and not request.limit.expired():
        request.limit.reschedule(request.limit.when() + earned)


async def _failed(
    _: object, request: SimpleNamespace, failure: aiohttp.TraceRequestExceptionParams
) -> None:
    request.waiting = False
    await request.limit.__aexit__(type(failure.exception), failure.exception, None)


async def _answered(
    _: object, request: SimpleNamespace, end: aiohttp.TraceRequestEndParams
) -> None:
    """The headers have come. The body gets a limit of its own, unless it is the gateway's."""
    request.waiting = False
    await request.limit.__aexit__(None, None, None)
    response = end.response
    if response.connection and response.status != 101:
        seconds = SECONDS + (response.content_length or 0) / BYTES_A_SECOND
        timer = asyncio.get_running_loop().call_later(
            seconds, response.content.set_exception, TimeoutError()
        )
        response.connection.add_callback(timer.cancel)
