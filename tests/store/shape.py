"""Every stored field, by its path in the JSON. No class's name is in it, nor any field's order."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import get_args, get_type_hints

from bot.rules.record import Entry
from bot.rules.table import Table
from bot.store import codec, database
from tests.helpers import FIXTURES

RELEASED = 4  # the newest format that a release has stored


def _paths(kind, path):
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        for field in fields(kind):
            if (kind, field.name) != (Entry, "events"):
                yield from _paths(hints[field.name], f"{path}.{field.name}")
    elif inner := [each for each in get_args(kind) if each is not ...]:
        for each in inner:
            yield from _paths(each, path)
    elif issubclass(kind, Enum):
        yield from (f"{path} {each.value!r}" for each in kind)
    else:
        yield f"{path} {'str' if issubclass(kind, str) else kind.__name__}"


def shape():
    kinds = {"state": Table, "log": Entry, **codec.TAGS}
    values = {}
    for line in sorted({line for root, kind in kinds.items() for line in _paths(kind, root)}):
        path, value = line.split(" ", 1)
        values.setdefault(path, []).append(value)
    lines = [f"{path} {' '.join(each)}" for path, each in values.items()]
    with closing(sqlite3.connect(":memory:")) as db:
        for script in database.migrations():
            db.executescript(script)
        columns = db.execute(
            "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
            " WHERE m.type = 'table' ORDER BY 1, 2"
        )
        return lines + [f"sql.{table}.{column}" for table, column in columns]


if __name__ == "__main__":
    target = FIXTURES / f"format-{codec.FORMAT}-fields.txt"
    if codec.FORMAT <= RELEASED:
        sys.exit(f"Format {codec.FORMAT} is released, and cannot change. Raise FORMAT first.")
    target.write_text("\n".join([*shape(), ""]), "utf-8")
    print(f"Wrote {target}")
