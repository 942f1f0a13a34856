"""What the tests of each stored format share."""

import random
from contextlib import asynccontextmanager

from bot.store import import_file
from bot.store.importing import import_table
from bot.store.store import Store
from tests.helpers import FIXTURES


def holds(now, then):
    """Later formats may add to what format 1 said, and never lose any of it."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def event_tags(export):
    return {tag for entry in export["log"] for event in entry["events"] for tag in event}


@asynccontextmanager
async def opened(path, format, source, narrator):
    """A store with a format's table, from its "database" or its "export"."""
    if source == "database":
        path.parent.mkdir()
        path.write_bytes((FIXTURES / f"format-{format}.sqlite3").read_bytes())
    store = Store(path, random.Random(1))
    await store.open()
    try:
        if source == "export":
            export = import_file.load((FIXTURES / f"format-{format}.json").read_bytes())
            await import_table(store, narrator, export)
        yield store
    finally:
        await store.close()
