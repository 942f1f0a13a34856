"""The bot as a host runs it: at a terminal, in a folder, with no settings in the environment."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

from bot.hosting import config
from tests.process.host import BRISK, until
from tests.process.loopback import ROOT


class Terminal:
    def __init__(self, process, screen):
        self.process, self._screen, self.shown, self._read = process, screen, "", 0
        asyncio.get_running_loop().add_reader(screen, self._show)

    def _show(self):
        self.shown += os.read(self._screen, 4096).decode()

    async def expect(self, words):
        """Wait for words that come after the last that were waited for."""
        await until(lambda: words in self.shown[self._read :])
        self._read = self.shown.index(words, self._read) + len(words)

    def close(self):
        """Close the window."""
        asyncio.get_running_loop().remove_reader(self._screen)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self._screen)

    async def answer(self, keys):
        await self.expect("Ctrl+C stops): ")
        os.write(self._screen, keys.encode())


@asynccontextmanager
async def terminal(discord, folder, *command, **settings):
    screen, device = os.openpty()
    inherited = {name: value for name, value in os.environ.items() if name not in config.NAMES}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", BRISK, discord.url, *command),
        env=inherited | {"PYTHONPATH": str(ROOT)} | settings,
        cwd=folder,
        pass_fds=[device],
        preexec_fn=lambda: os.login_tty(os.dup(device)),
    )
    try:
        yield Terminal(process, screen)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        asyncio.get_running_loop().remove_reader(screen)
        os.close(screen)
        os.close(device)
