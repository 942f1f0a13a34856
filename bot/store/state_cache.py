"""A cache of recently used table states, since decoding one costs as much as a move.

The key is the row's exact JSON, so a rollback or another program's change needs no invalidation.
"""

import asyncio
import threading

from bot.rules.table import Table
from bot.store import codec

_MOST_TABLES = 128
_MOST_BYTES = 2**15  # of one state's JSON; decoded, it takes about five times as much
# Each table's last two states, since a read can be answered just ahead of a write.
_cache: dict[int, dict[bytes, Table]] = {}
# The last larger one, so that many requests at once for it share one copy.
_large: list[tuple[bytes, Table]] = []
_decoding = threading.Lock()


async def load(id: int, state: bytes) -> Table:
    """Return the decoded state, from the cache if it is there."""
    if len(state) > _MOST_BYTES:  # on another thread, so that other tables play on
        return await asyncio.to_thread(_load_large, state)
    table = _cache.get(id, {}).get(state)
    if table is None:
        table = codec.load_table(state)
        _store(id, state, table)
    return table


def _load_large(state: bytes) -> Table:
    with _decoding:
        table = next((table for text, table in _large if text == state), None)
        if table is None:
            table = codec.load_table(state)
            _large[:] = [(state, table)]
        return table


def dump(id: int, table: Table) -> bytes:
    """Return the state as JSON, and cache what loading that would give."""
    state = codec.encode_table(table)
    _store(id, state, codec.filled_in(table))
    return state


def _store(id: int, state: bytes, table: Table) -> None:
    previous = list(_cache.pop(id, {}).items())[-1:]
    if len(state) <= _MOST_BYTES:
        _cache[id] = dict([*previous, (state, table)])
    else:
        _large[:] = [(state, table)]
    if len(_cache) > _MOST_TABLES:
        del _cache[next(iter(_cache))]  # the one stored longest ago
