"""The real bot at a simulated table in the browser. It needs no token and keeps nothing."""

import asyncio
import contextlib
import tempfile
import webbrowser
from pathlib import Path

import simcord

from bot.client import create_bot
from bot.demo.opening import set_table
from bot.hosting.config import ConfigError
from bot.hosting.serve import silence_voice_warnings

__all__ = ["demo", "set_table"]


async def _run(database: Path, port: int | None, *, browser: bool) -> None:
    bot = create_bot(database)
    try:
        async with simcord.run(bot, shard_count=1) as env:
            channel, people = await set_table(env)
            async with env.preview(channel, viewers=people, layout="channel", port=port) as page:
                print(f"The table is set at {page.url}\nPress Ctrl+C to stop.", flush=True)
                if browser:
                    webbrowser.open(page.url)
                await page.wait_closed()
    finally:
        await bot.close()


def demo(port: int | None = None, *, browser: bool = True) -> None:
    silence_voice_warnings()
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(KeyboardInterrupt):
        try:
            asyncio.run(_run(Path(folder) / "demo.sqlite3", port, browser=browser))
        except (simcord.SetupError, OSError) as error:
            raise ConfigError(f"The demo could not start: {error}") from None
