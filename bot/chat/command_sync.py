"""Registering the commands with Discord: in one scope only, and only when they have changed."""

import hashlib
import json
import logging
from collections.abc import Iterable
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot.store import database
from bot.store.store import Store

log = logging.getLogger(__name__)
EVERYWHERE = 0  # a scope is this, or a server's id


_REFUSED = "commands refused"  # `nevermore doctor` reads it


class CommandsRefusedError(Exception):
    """Discord will not take the commands, and has none from before."""


def _server(scope: int) -> discord.Object | None:
    return None if scope == EVERYWHERE else discord.Object(scope)


class CommandSync:
    def __init__(self, tree: app_commands.CommandTree[Any], store: Store, scope: int) -> None:
        self._tree, self._store, self._scope = tree, store, scope
        self._synced = False
        self._checked = {scope}
        self.mentions: dict[str, str] = {}  # a command's full name to its tappable mention

    async def sync(self) -> None:
        if server := _server(self._scope):
            self._tree.copy_global_to(guild=server)
        wanted, last = (
            f"{self._scope}:{self._digest()}",
            await self._store.run(database.get_meta, "commands"),
        )
        if wanted != last or not await self._still_registered():
            try:
                self._cache_mentions(await self._tree.sync(guild=server))
            except discord.Forbidden:
                log.warning("The bot is not in server %s yet; invite it there", self._scope)
                return
            except discord.HTTPException as error:
                await self._go_on_without(error)
                return
            if last:
                last_scope = int(last.partition(":")[0])
                await self._set_stale_scopes(await self._stale_scopes() | {last_scope})
            await self._store.run(database.put_meta, "commands", wanted)
        if await self._store.run(database.get_meta, _REFUSED):
            await self._store.run(database.put_meta, _REFUSED, "")
        self._synced = True
        await self.remove_from_other_scopes(())

    async def _go_on_without(self, error: discord.HTTPException) -> None:
        """Serve the commands that Discord already has. With none, there is nothing to serve."""
        is_refusal = error.status < 500
        if is_refusal:
            log.error("Discord refused the list of commands. Please report this:\n%s", error)
            await self._store.run(database.put_meta, _REFUSED, str(error))
        registered = await self._tree.fetch_commands(guild=_server(self._scope))
        if not registered:
            raise CommandsRefusedError if is_refusal else error
        self._cache_mentions(registered)
        log.warning("Going on with the commands that Discord has; the next start tries again")

    def _digest(self) -> str:
        tree = json.dumps([each.to_dict(self._tree) for each in self._tree.get_commands()])
        return hashlib.sha256(f"{self._tree.client.application_id}{tree}".encode()).hexdigest()

    async def _still_registered(self) -> bool:
        """Return whether Discord still has the commands. It drops them if the bot is removed."""
        try:
            commands = await self._tree.fetch_commands(guild=_server(self._scope))
        except discord.HTTPException:
            return True
        self._cache_mentions(commands)
        return bool(commands)

    def _cache_mentions(self, commands: Iterable[app_commands.AppCommand]) -> None:
        for command in commands:
            subcommands = [
                o for o in command.options if isinstance(o, app_commands.AppCommandGroup)
            ]
            if subcommands:
                self.mentions |= {
                    subcommand.qualified_name: subcommand.mention for subcommand in subcommands
                }
            else:
                self.mentions[command.name] = command.mention

    async def remove_from_other_scopes(self, servers: Iterable[int]) -> None:
        """Remove the commands from every other scope, where they would show twice.

        A new database does not know where they were left, so each server is checked once a run.
        """
        if not self._synced:
            return
        stale = await self._stale_scopes()
        for scope in {EVERYWHERE, *servers, *stale} - self._checked:
            try:
                if scope in stale or await self._tree.fetch_commands(guild=_server(scope)):
                    await self._withdraw(scope)
            except (discord.Forbidden, discord.NotFound):
                pass  # the bot has no commands where it has no access
            except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
                log.warning("Old commands will be withdrawn later: %s", type(error).__name__)
                break
            self._checked.add(scope)
        if stale & self._checked:
            await self._set_stale_scopes(stale - self._checked)

    async def _withdraw(self, scope: int) -> None:
        client = self._tree.client
        if scope == EVERYWHERE:
            await client.http.bulk_upsert_global_commands(client.application_id, [])
        else:
            await client.http.bulk_upsert_guild_commands(client.application_id, scope, [])

    async def _stale_scopes(self) -> set[int]:
        """Return the scopes that were used before, and have not yet been emptied."""
        return set(map(int, (await self._store.run(database.get_meta, "commands left")).split()))

    async def _set_stale_scopes(self, scopes: set[int]) -> None:
        await self._store.run(database.put_meta, "commands left", " ".join(map(str, scopes)))
