"""The bot: it holds the service, loads the cogs, and syncs commands when they change."""

import asyncio
import hashlib
import json
import logging
import random
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import discord
from discord.ext import commands

from bot.service import Service

log = logging.getLogger(__name__)

COGS = (
    "story", "table", "protagonists", "sheets", "antagonists", "tests", "answers", "fortune",
    "doom", "grit", "lookups", "odds", "history", "my", "reminders", "upkeep", "presses",
)  # fmt: skip
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
)


class Bot(commands.AutoShardedBot):
    def __init__(self, service: Service, guild: int | None) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.service = service
        self.guild = guild
        self.presses: dict[str, Callable[..., Awaitable[None]]] = {}
        self.under_way = 0
        self.stopping = False

    async def setup_hook(self) -> None:
        await self.service.open()
        for name in COGS:
            await self.load_extension(f"cogs.{name}")
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Database: %s", self.service.database.path)
        log.info("Invite the bot: %s", invite)
        await self.sync()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        if guild.id == self.guild:
            await self.sync()

    async def sync(self) -> None:
        scope = discord.Object(self.guild) if self.guild else None
        if scope:
            self.tree.copy_global_to(guild=scope)
        tree = json.dumps([each.to_dict(self.tree) for each in self.tree.get_commands()])
        digest = hashlib.sha256(f"{self.application_id}{tree}".encode()).hexdigest()
        last_scope, _, last_digest = (await self.service.upkeep.recall("commands")).partition(":")
        moved = last_scope not in ("", str(self.guild or 0))
        if digest == last_digest and not moved and await self._offered(scope):
            return
        try:
            await self.tree.sync(guild=scope)
        except discord.Forbidden:
            log.warning("The bot is not in server %s yet; invite it there", self.guild)
            return
        if moved:
            await self._withdraw(int(last_scope))
        await self.service.upkeep.remember("commands", f"{self.guild or 0}:{digest}")

    async def _offered(self, scope: discord.Object | None) -> bool:
        """Discord drops a server's commands when the bot is removed from it."""
        try:
            return bool(await self.tree.fetch_commands(guild=scope))
        except discord.HTTPException:
            return True

    async def _withdraw(self, guild: int) -> None:
        """Commands left in the scope last used would show twice."""
        application = self.application_id or 0
        try:
            if guild:
                await self.http.bulk_upsert_guild_commands(application, guild, [])
            else:
                await self.http.bulk_upsert_global_commands(application, [])
        except discord.HTTPException as error:
            log.warning("Could not withdraw the old commands: %s", error)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Work that a stop must wait for."""
        self.under_way += 1
        try:
            yield
        finally:
            self.under_way -= 1

    async def finish(self, patience: float) -> None:
        """Take no new work, and let what is under way end."""
        self.stopping = True
        for _ in range(round(patience / 0.05)):
            await asyncio.sleep(0.05)
            if not self.under_way:
                return

    async def close(self) -> None:
        try:
            await super().close()
        finally:
            await self.service.close()


def create_bot(
    database: Path, *, rng: random.Random | None = None, guild: int | None = None
) -> Bot:
    """The bot, not yet started. With a `guild`, its commands are offered only there."""
    return Bot(Service(database, rng or random.SystemRandom()), guild)
