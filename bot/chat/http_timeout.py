"""A time limit on every request to Discord, which raises TimeoutError.

discord.py takes no timeout, and aiohttp's own is five minutes. But it does take a trace for its
one HTTP session, which replies, webhooks and downloads all use.
"""

import asyncio
from types import SimpleNamespace

import aiohttp

SECONDS = 10.0
BYTES_A_SECOND = 100_000  # a file gets the extra time that it would take at this speed


def trace() -> aiohttp.TraceConfig:
    config = aiohttp.TraceConfig()
    config.on_request_start.append(_on_start)
    config.on_request_chunk_sent.append(_on_chunk_sent)
    config.on_request_end.append(_on_headers)
    config.on_request_exception.append(_on_exception)
    return config


async def _on_start(_: object, request: SimpleNamespace, __: object) -> None:
    # Entered here, and left by whichever of the last two callbacks aiohttp calls.
    request.limit = await asyncio.timeout(SECONDS).__aenter__()
    request.waiting = True


async def _on_chunk_sent(
    _: object, request: SimpleNamespace, sent: aiohttp.TraceRequestChunkSentParams
) -> None:
    extra = len(sent.chunk) / BYTES_A_SECOND
    # A plain message adds too little time to be worth a new timer.
    if extra > SECONDS / 100 and request.waiting and not request.limit.expired():
        request.limit.reschedule(request.limit.when() + extra)


async def _on_exception(
    _: object, request: SimpleNamespace, failure: aiohttp.TraceRequestExceptionParams
) -> None:
    request.waiting = False
    await request.limit.__aexit__(type(failure.exception), failure.exception, None)


async def _on_headers(
    _: object, request: SimpleNamespace, end: aiohttp.TraceRequestEndParams
) -> None:
    """End the request's limit. The body gets one of its own, unless it is the gateway's."""
    request.waiting = False
    await request.limit.__aexit__(None, None, None)
    response = end.response
    if response.connection and response.status != 101:
        seconds = SECONDS + (response.content_length or 0) / BYTES_A_SECOND
        timer = asyncio.get_running_loop().call_later(
            seconds, response.content.set_exception, TimeoutError()
        )
        response.connection.add_callback(timer.cancel)
