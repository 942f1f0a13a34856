"""Keeping Discord's list of the bot's commands right: each once, and synced only on a change."""

import hashlib
import json
import logging
from collections.abc import Iterable
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.service.upkeep import Upkeep

log = logging.getLogger(__name__)
EVERYWHERE = 0  # a scope is this, or a server's id


def _server(scope: int) -> discord.Object | None:
    return None if scope == EVERYWHERE else discord.Object(scope)


class Listing:
    def __init__(self, tree: app_commands.CommandTree[Any], notes: Upkeep, scope: int) -> None:
        self._tree, self._notes, self._scope = tree, notes, scope
        self._listed = False
        self._checked = {scope}
        self.mentions: dict[str, str] = {}  # by each command's full name, a tappable form of it

    async def sync(self) -> None:
        if server := _server(self._scope):
            self._tree.copy_global_to(guild=server)
        tree = json.dumps([each.to_dict(self._tree) for each in self._tree.get_commands()])
        digest = hashlib.sha256(f"{self._tree.client.application_id}{tree}".encode()).hexdigest()
        wanted, last = f"{self._scope}:{digest}", await self._notes.recall("commands")
        if wanted != last or not await self._still_listed():
            try:
                self._learn(await self._tree.sync(guild=server))
            except discord.Forbidden:
                log.warning("The bot is not in server %s yet; invite it there", self._scope)
                return
            if last:
                await self._set_left(await self._left() | {int(last.partition(":")[0])})
            await self._notes.remember("commands", wanted)
        self._listed = True
        await self.withdraw_strays(())

    async def _still_listed(self) -> bool:
        """Discord drops a server's commands when the bot is removed from it."""
        try:
            listed = await self._tree.fetch_commands(guild=_server(self._scope))
        except discord.HTTPException:
            return True
        self._learn(listed)
        return bool(listed)

    def _learn(self, listed: Iterable[app_commands.AppCommand]) -> None:
        for command in listed:
            inner = [o for o in command.options if isinstance(o, app_commands.AppCommandGroup)]
            self.mentions |= {each.qualified_name: each.mention for each in inner}
            self.mentions |= {} if inner else {command.name: command.mention}

    async def withdraw_strays(self, servers: Iterable[int]) -> None:
        """Commands left in another scope show twice.

        A new database does not know where they were left, so each server is looked at, once a run.
        """
        if not self._listed:
            return
        left = await self._left()
        for scope in {EVERYWHERE, *servers, *left} - self._checked:
            try:
                if scope in left or await self._tree.fetch_commands(guild=_server(scope)):
                    await self._withdraw(scope)
            except (discord.Forbidden, discord.NotFound):
                pass  # the bot has no commands where it has no access
            except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
                log.warning("Old commands will be withdrawn later: %s", type(error).__name__)
                break
            self._checked.add(scope)
        if left & self._checked:
            await self._set_left(left - self._checked)

    async def _withdraw(self, scope: int) -> None:
        client = self._tree.client
        if scope == EVERYWHERE:
            await client.http.bulk_upsert_global_commands(client.application_id, [])
        else:
            await client.http.bulk_upsert_guild_commands(client.application_id, scope, [])

    async def _left(self) -> set[int]:
        """Scopes that were used before, and have not yet been emptied."""
        return set(map(int, (await self._notes.recall("commands left")).split()))

    async def _set_left(self, scopes: set[int]) -> None:
        await self._notes.remember("commands left", " ".join(map(str, scopes)))
