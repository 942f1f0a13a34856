"""What a host does with the process and its files."""

import asyncio
import sqlite3
from contextlib import closing

from tests.process.loopback import TOKEN

BRISK, HASTY, PROMPT = (f"tests.process.{name}" for name in ("brisk", "hasty", "prompt"))


def sql(path, query, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(query, values).fetchall()


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110 (it is another process that is waited for)
            await asyncio.sleep(0.02)


async def stop(process):
    """Stop the bot, and give its log."""
    process.terminate()
    _, log = await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 0
    return log.decode()


async def refusal(process):
    _, said = await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 1
    (sentence,) = said.decode().splitlines()
    return sentence


async def doctor(discord, path, **settings):
    """Run `nevermore doctor`. Give all that it printed, and the lines of the checks that failed."""
    process = await discord.spawn(path, None, "doctor", **settings)
    printed, errors = await asyncio.wait_for(process.communicate(), 60)
    failed = [line for line in printed.decode().splitlines() if line.startswith("FAIL")]
    assert (process.returncode, errors) == (int(bool(failed)), b"")
    assert TOKEN not in printed.decode()
    return printed.decode(), failed
