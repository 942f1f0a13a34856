"""Running the bot as a process: start, logs, signals and a clean stop."""

import asyncio
import logging
import signal
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.chat.bot import Bot
from bot.chat.command_sync import CommandsRefusedError
from bot.client import create_bot
from bot.hosting import portal, restoring
from bot.hosting.config import Config, ConfigError, TokenError
from bot.store import files

log = logging.getLogger(__name__)

PATIENCE = 20  # seconds that a stop waits for replies under way
START_TIMEOUT = 60  # seconds that a start waits for Discord
_NETWORK_ERRORS = (
    aiohttp.ClientError,
    OSError,
    discord.HTTPException,
    discord.ConnectionClosed,
    discord.GatewayNotFound,
)


class Redacting(logging.Formatter):
    """Keeps the token out of every line, tracebacks and libraries' lines included."""

    def __init__(self, secret: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = secret

    def format(self, record: logging.LogRecord) -> str:
        return super().format(record).replace(self._secret, "[token]")


class StartupFilter(logging.Filter):
    """Holds back discord.py's lines until it connects, so that a failed start is one sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.connected = False
        self.failure: BaseException | None = None  # the last that discord.py meant to retry

    def filter(self, record: logging.LogRecord) -> bool:
        if self.connected or not record.name.startswith("discord"):
            return True
        if record.exc_info:
            self.failure = record.exc_info[1]
        return False


def silence_voice_warnings() -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


@contextmanager
def without_logs() -> Iterator[None]:
    """For a short visit to Discord, of which the caller says all that is to be said."""
    silence_voice_warnings()
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def serve(config: Config) -> None:
    token = config.require_token()
    handler, startup = logging.StreamHandler(), StartupFilter()
    handler.addFilter(startup)
    handler.setFormatter(Redacting(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("bot", "cogs", "discord.gateway"):
        logging.getLogger(name).setLevel(logging.INFO)
    silence_voice_warnings()
    with files.claim(config.database):
        restoring.require_database(config)
        try:
            asyncio.run(_serve(config, token, startup))
        except files.StoreError:
            raise
        except Exception as error:
            if startup.connected and not isinstance(error, _NETWORK_ERRORS):
                log.exception("The bot stopped")
            kind = TokenError if isinstance(error, discord.LoginFailure) else ConfigError
            raise kind(explain(error, token)) from None


def explain(error: Exception, token: str) -> str:
    """Return one sentence that tells the host why the bot stopped, and what to do."""
    cause = " ".join(str(error).replace(token, "[token]").split())[:200] or type(error).__name__
    if isinstance(error, discord.LoginFailure):
        return (
            "Discord refused DISCORD_TOKEN; "
            f"reset it on the Bot page of your application at {portal.HOME}"
        )
    if isinstance(error, CommandsRefusedError):
        return (
            "Discord refused the bot's commands, as logged above, and has none from before; "
            "upgrade the bot, or report that refusal."
        )
    if isinstance(error, ssl.CertificateError):
        return (
            "Python does not trust Discord's certificate; on macOS run "
            "Install Certificates.command in Python's folder, and elsewhere check the clock, "
            "the ca-certificates package, and any proxy or antivirus that reads HTTPS."
        )
    if isinstance(error, TimeoutError):
        return "Could not connect to Discord (it did not answer in time); try again later."
    if isinstance(error, _NETWORK_ERRORS):
        return f"Could not connect to Discord ({cause}); try again later."
    return f"The bot could not run ({cause}); reinstall it, and report this if it goes on."


def _stop_signals() -> list[int]:
    """Closing the terminal is one, unless the bot was started to outlive it, as with nohup."""
    if sys.platform == "win32":
        closing = signal.SIGBREAK
    else:
        closing = signal.SIGHUP
    is_heeded = signal.getsignal(closing) is not signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *([closing] if is_heeded else [])]


async def _serve(config: Config, token: str, startup: StartupFilter) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in _stop_signals():
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    bot = create_bot(config.database, guild=config.guild, backups=config.backups)
    try:
        async with bot:
            files.clear_partials(config.database.parent)
            # Before logging in, which Discord rate-limits. A new one waits for a token that works.
            if not files.is_empty(config.database):
                await bot.store.open()
            running = asyncio.create_task(_run(bot, token, startup))
            stopped = asyncio.create_task(stop.wait())
            await asyncio.wait((running, stopped), return_when=asyncio.FIRST_COMPLETED)
            await bot.finish(PATIENCE)
            if running.done():
                running.result()
            running.cancel()
    finally:
        await bot.close()  # an open database would keep the process from exiting


async def _run(bot: Bot, token: str, startup: StartupFilter) -> None:
    """Run the bot, with a time limit on its first connection: discord.py would retry for ever."""
    limit = asyncio.timeout(START_TIMEOUT)

    @bot.listen()
    async def on_connect() -> None:
        if not startup.connected and not limit.expired():
            startup.connected = True
            limit.reschedule(None)
            _log_start(bot)

    try:
        async with limit:
            await bot.login(token)
            files.mark_in_use(bot.store.database.path)
            await bot.connect()
    except TimeoutError as error:
        raise startup.failure or error from None


def _log_start(bot: Bot) -> None:
    log.info("Database: %s", bot.store.database.path)
    log.info("Running as %s until it is stopped, as with Ctrl+C", bot.user)
    if bot.guilds:  # or else a warning has the link
        log.info("Invite the bot to another server: %s", bot.invite)
    for check in portal.checks_of(bot, [guild.id for guild in bot.guilds]):
        if check.fix:
            log.warning("%s", check)
