"""Running the bot as a process: start, logs, signals and a clean stop."""

import asyncio
import logging
import signal

import aiohttp
import discord

from bot.client import create_bot
from bot.config import Config, ConfigError
from bot.store import files

PATIENCE = 20  # seconds that a stop waits for replies under way


class Redacting(logging.Formatter):
    """Keeps the token out of every line, tracebacks and libraries' lines included."""

    def __init__(self, secret: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._secret, "[token]")


def silence_voice_warnings() -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def serve(config: Config) -> None:
    token = config.require_token()
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("bot", "cogs", "discord.gateway"):
        logging.getLogger(name).setLevel(logging.INFO)
    silence_voice_warnings()
    with files.claim(config.database):
        try:
            asyncio.run(_serve(config, token))
        except discord.LoginFailure:
            raise ConfigError(
                "Discord refused DISCORD_TOKEN; reset it on the Bot page of the developer portal."
            ) from None
        except (
            aiohttp.ClientError,
            OSError,
            discord.HTTPException,
            discord.ConnectionClosed,
        ) as error:
            cause = " ".join(str(error).replace(token, "[token]").split())[:200]
            raise ConfigError(f"Could not connect to Discord ({cause}); try again later.") from None


async def _serve(config: Config, token: str) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    bot = create_bot(config.database, guild=config.guild)
    await bot.service.open()  # before logging in, which is rationed
    try:
        async with bot:
            running = asyncio.create_task(bot.start(token))
            stopped = asyncio.create_task(stop.wait())
            await asyncio.wait((running, stopped), return_when=asyncio.FIRST_COMPLETED)
            await bot.finish(PATIENCE)
            if running.done():
                running.result()
            running.cancel()
    finally:
        await bot.close()
