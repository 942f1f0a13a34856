"""The tables last played at, kept decoded, since decoding one costs as much as a move.

A table is used only if its row still holds the very same text. So a rollback, or a change made by
another program, needs no telling.
"""

from bot.rules.table import Table
from bot.store import codec, format1

# Of text, which is about a fifth of the memory that they take.
_TABLES, _LARGEST = 128, 2**15
# Each table's last two states, since a read can be answered just ahead of a write.
_recent: dict[int, dict[bytes, Table]] = {}


def load(id: int, state: bytes) -> Table:
    table = _recent.get(id, {}).get(state)
    if table is None:
        table = codec.load_table(state)
        _remember(id, state, table)
    return table


def dump(id: int, table: Table) -> str:
    state = codec.encoder.encode(table)
    _remember(id, state, format1.table(table))
    return state.decode()


def _remember(id: int, state: bytes, table: Table) -> None:
    before = list(_recent.pop(id, {}).items())[-1:]
    if len(state) <= _LARGEST:
        _recent[id] = dict([*before, (state, table)])
    if len(_recent) > _TABLES:
        del _recent[next(iter(_recent))]
