"""The Discord client: it holds the store, loads the cogs, and finishes its work before it stops."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import http_timeout, permissions
from bot.chat.command_sync import EVERYWHERE, CommandSync
from bot.chat.queues import JobQueue
from bot.store.files import StoreError
from bot.store.store import Store

log = logging.getLogger(__name__)


def now() -> int:
    """The one clock. Cogs pass the time down, and nothing below them reads it."""
    return int(discord.utils.utcnow().timestamp())


MakeCog = Callable[["Bot"], commands.Cog]


def _trace() -> aiohttp.TraceConfig:
    """discord.py repeats a follow-up after any 5xx, though only a 503 says that it did not show."""

    async def stop_repeats(_: object, __: object, end: aiohttp.TraceRequestEndParams) -> None:
        is_follow_up = end.method == "POST" and "/webhooks/" in end.url.path
        if is_follow_up and end.response.status >= 500 and end.response.status != 503:
            end.response.close()
            raise aiohttp.ClientError

    config = http_timeout.trace()
    config.on_request_end.insert(0, stop_repeats)  # while the time limit has yet to be ended
    return config


class Bot(commands.AutoShardedBot):
    def __init__(
        self,
        store: Store,
        cog_classes: Sequence[MakeCog],
        guild: int | None,
        backups: Path | None = None,
    ) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=_trace(),
            # Left unsaid, a new application also lets a person carry the commands into any server.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=False
            ),
        )
        self.store = store
        self._cog_classes = cog_classes
        self.guild = guild
        self.backups = backups
        self.command_sync = CommandSync(self.tree, store, guild or EVERYWHERE)
        # By the class of each verb, what to call with the context and the verb's value.
        self.handlers: dict[Any, Callable[[Any, Any], Awaitable[None]]] = {}
        self.jobs = JobQueue("import, export, recap or erasure")  # each goes through a whole log
        self.chronicles = JobQueue("chronicle")  # apart, since each may wait long for Discord
        self.portraits = JobQueue("portrait")
        self.writing: set[object] = set()  # the messages being edited, and actions being told of
        self.to_refresh: dict[int, bool] = {}  # by table under way, whether to go round again
        self.refusing: set[str] = set()  # the scenes that refused their last edit
        self.under_way = 0
        self.unanswered: set[int] = set()  # interactions whose first answer is not yet on its way
        self.stopping = False

    @property
    def invite(self) -> str:
        """The link that adds the bot to a server, with the permissions it asks for."""
        return permissions.invite(self.application_id or 0)

    def is_member(self, guild_id: int) -> bool:
        """Return whether the bot's user is in a server. Its commands can be there without it."""
        return self.get_guild(guild_id) is not None

    async def setup_hook(self) -> None:
        await self.store.open()
        await self.load_cogs()
        await self.sync()

    async def load_cogs(self) -> None:
        for kind in self._cog_classes:
            await self.add_cog(kind(self))

    async def connect(self, *, reconnect: bool = True) -> None:
        gc.freeze()  # what is loaded by now stays, so no collection need go through it again
        gc.set_threshold(50_000)  # a burst's waiting replies are not garbage either
        await super().connect(reconnect=reconnect)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        if guild.id == self.guild:
            await self.sync()

    async def sync(self) -> None:
        await self.command_sync.sync()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Count the block as work under way, which a stop waits for."""
        self.under_way += 1
        try:
            yield
        finally:
            self.under_way -= 1

    @contextmanager
    def holding(self, what: object) -> Iterator[None]:
        """Mark a message or an action as being written, so that others leave it alone."""
        self.writing.add(what)
        try:
            yield
        finally:
            self.writing.discard(what)

    async def finish(self, patience: float) -> None:
        """Take no new work, and let what is under way end."""
        self.stopping = True
        for _ in range(round(patience / 0.05)):
            await asyncio.sleep(0.05)
            if not self.under_way:
                return

    async def close(self) -> None:
        was_serving = self.user is not None and self.store.database.is_open
        try:
            await super().close()
        finally:
            await self.store.close()
        if was_serving and self.backups:
            await self._back_up_last_play(self.backups)

    async def _back_up_last_play(self, folder: Path) -> None:
        try:
            log.info("Backed up to %s", await self.store.back_up(folder, now(), refresh=True))
        except StoreError as error:
            log.error("The last backup failed: %s", error)
