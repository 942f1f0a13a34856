"""`nevermore doctor`: a line for each thing that can be wrong with a set-up.

It only reads, and never joins the gateway, so it is safe beside a running bot.
"""

import asyncio
import os
import platform
import stat
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from random import Random

import discord

from bot.chat import permissions
from bot.chat.bot import Bot
from bot.client import find_cogs
from bot.hosting import config, portal, restoring, serve
from bot.hosting.config import Config, ConfigError, TokenError
from bot.hosting.portal import Check
from bot.render.markup import count, listing
from bot.rules.record import link_to
from bot.store import backups, database, health
from bot.store.files import StoreError
from bot.store.health import Health
from bot.store.store import Store

_RESTORE = "Stop the bot and restore a backup with `nevermore restore`."


class _Visitor(Bot):
    """The bot with its commands loaded, and its database left shut."""

    async def setup_hook(self) -> None:
        await self.load_cogs()


def doctor() -> bool:
    """Print every check, and return whether all passed."""
    system = f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    print(f"nevermore {version('nevermore-bot')}, {system}")
    with serve.without_logs():
        failed = asyncio.run(_report())
    print(f"{count(failed, 'check')} failed." if failed else "Every check passed.")
    return not failed


async def _report() -> int:
    """Return how many checks failed."""
    try:
        settings = config.load()
    except ConfigError as error:
        _print(_failed("Settings", error), "")
        print("skip  The other checks need the settings.")
        return 1
    on_disk, held = _on_this_machine(settings)
    failed = sum(_print(check, settings.token) for check in on_disk)
    async for check in _on_discord(settings, held):
        failed += _print(check, settings.token)
        if check.name == "Token" and check.fix:
            print("skip  The portal, servers, commands and channels need a token that works.")
    if not health.may_be_open(settings.database):
        print("note  The bot is not running, so commands get no answer until you start it.")
    return failed


def _print(check: Check, token: str) -> bool:
    line = str(check).replace(token, "[token]") if token else str(check)
    print("FAIL " if check.fix else "ok   ", config.TOKEN_SHAPED.sub("[token]", line), flush=True)
    return bool(check.fix)


def _failed(name: str, sentence: object) -> Check:
    """Return the check for one of the host's errors, which read "what is wrong; what to do"."""
    found, _, fix = str(sentence).rstrip(".").partition("; ")
    fix = fix or "fix that, and run this again"
    return Check(name, found, fix[0].upper() + fix[1:] + ("" if "https://" in fix else "."))


# This machine


def _on_this_machine(settings: Config) -> tuple[list[Check], Health]:
    checks, held = [_settings(settings)], Health()
    try:
        checks.append(Check("SQLite", f"version {database.require_sqlite()}"))
    except StoreError as error:
        return [*checks, _failed("SQLite", error)], held
    try:
        held = health.of(settings.database)
        checks += _database(settings, held)
    except StoreError as error:
        checks.append(_failed("Database", error))
    return [*checks, _backups(settings, held)], held


def _settings(settings: Config) -> Check:
    if settings.ignored:
        found = f"{settings.file} has {listing(settings.ignored)}, which the bot ignores"
        return Check("Settings", found, f"Its settings are {listing(config.NAMES)}.")
    if settings.file is None:
        return Check("Settings", f"there is no .env in {Path.cwd()} or above it")
    is_open = os.name == "posix" and settings.file.stat().st_mode & stat.S_IROTH
    remark = ", which other users here can read; `chmod 600` hides it" if is_open else ""
    return Check("Settings", f"read from {settings.file}{remark}")


def _database(settings: Config, held: Health) -> Iterator[Check]:
    name, path = "Database", settings.database
    if held.format:
        due = "" if held.format == len(database.migrations()) else ", upgraded at the next start"
        yield Check(name, f"{path} has {count(held.tables, 'table')}, in format {held.format}{due}")
    elif lost := restoring.what_is_lost(settings):
        yield _failed(name, lost)
    else:
        yield Check(name, f"none yet; the first start makes {path}")
    for place in held.unreadable:
        fix = f"{_RESTORE} Or use /table import or /table delete at {link_to(*place)}"
        yield Check(name, "one table cannot be read", fix)


def _backups(settings: Config, held: Health) -> Check:
    name, folder = "Backups", settings.backups
    if folder is None:
        return Check(name, "off" if settings.token else "off, or waiting for a token")
    if not health.can_write(folder):
        fix = "Point NEVERMORE_BACKUPS at a folder that can be."
        return Check(name, f"{folder} cannot be written in", fix)
    copies = backups.copies(folder, held.series if held.format else None)
    if not copies:
        return Check(name, f"none of this database yet in {folder}; one is made at the next start")
    newest, played = backups.day_of(copies[-1]), datetime.fromtimestamp(held.last_action, UTC)
    if played.date() - newest > timedelta(days=1):
        found = f"the newest in {folder} is of {newest}, though there was play on {played.date()}"
        return Check(name, found, "The bot's log says why they fail; check that the disk has room.")
    try:
        health.of_copy(copies[-1])
    except StoreError:
        fix = "Delete it. A running bot makes another within the hour."
        return Check(name, f"{copies[-1]} is damaged", fix)
    return Check(name, f"{len(copies)} in {folder}, the newest of {newest}")


# Discord


async def _on_discord(settings: Config, held: Health) -> AsyncIterator[Check]:
    stage = "Token"
    try:
        async with _Visitor(Store(settings.database, Random()), find_cogs(), settings.guild) as bot:
            async with asyncio.timeout(serve.START_TIMEOUT):
                await bot.login(settings.require_token())
            yield Check(stage, f"Discord accepts it, for {bot.user}")
            stage = "Discord"
            servers = [guild.id async for guild in bot.fetch_guilds(limit=None)]
            for check in portal.checks_of(bot, servers):
                yield check
            yield portal.message_content(bot)
            yield await _commands(bot, held.refusal)
            for server in dict(held.places):
                channels = [channel for at, channel in held.places if at == server]
                async for check in _channels(bot, server, channels, is_member=server in servers):
                    yield check
    except (TokenError, discord.LoginFailure):
        yield _bad_token(settings)
    except Exception as error:
        yield _failed(stage, serve.explain(error, settings.token))


def _bad_token(settings: Config) -> Check:
    then = "start the bot at a terminal, which asks for it"
    if os.environ.get("DISCORD_TOKEN"):
        then = "put it in the environment's DISCORD_TOKEN, which wins over .env"
    found = (
        "Discord does not accept DISCORD_TOKEN" if settings.token else "DISCORD_TOKEN is not set"
    )
    fix = f"Press Reset Token on the Bot page of your application at {portal.HOME} and {then}."
    if not settings.token:
        fix = f"If you have set the bot up before, run this in that folder. If not: {fix}"
    return Check("Token", found, fix)


async def _commands(bot: Bot, refusal: str) -> Check:
    if refusal:
        found = f"Discord refused them at the last start ({' '.join(refusal.split())})"
        return Check("Commands", found, "Upgrade the bot and start it, or report this line.")
    scope = discord.Object(bot.guild) if bot.guild else None
    where = f"in server {bot.guild}" if scope else "for every server"
    try:
        registered = {each.name for each in await bot.tree.fetch_commands(guild=scope)}
    except (discord.Forbidden, discord.NotFound):
        fix = f"Invite the bot there: {bot.invite}"
        return Check("Commands", f"Discord refuses them {where}", fix)
    ours = {each.name for each in bot.tree.get_commands()}
    if missing := ours - registered:
        found = f"{len(missing)} of {len(ours)} are not registered {where}"
        return Check("Commands", found, "Start the bot, or restart it, which registers them.")
    return Check("Commands", f"all {len(ours)} are registered {where}")


async def _channels(
    bot: Bot, server: int, channels: list[int], *, is_member: bool
) -> AsyncIterator[Check]:
    if not is_member:
        found = f"the bot is not in server {server}, so boards and reminders there have stopped"
        yield Check("Channels", found, f"Invite the bot: {bot.invite}")
        return
    guild = await bot.fetch_guild(server, with_counts=False)
    me = await guild.fetch_member(bot.user.id if bot.user else 0)
    for channel in channels:
        yield await _channel(me, channel)


async def _channel(me: discord.Member, id: int) -> Check:
    guild, link = me.guild, link_to(me.guild.id, id)
    fix = f"Under Edit Channel > Permissions (for a thread, its channel's), add {me.name} and allow"
    try:
        channel = holder = await guild.fetch_channel(id)
        while isinstance(holder, discord.Thread):  # it has its parent's permissions
            holder = await guild.fetch_channel(holder.parent_id)
    except discord.NotFound:
        return Check(f"Channel {id} in {guild}", "deleted, so it needs nothing")
    except discord.Forbidden:
        found = "the bot cannot see it, so boards and reminders there have stopped"
        everything = listing(permissions.missing(permissions.PERMISSIONS, discord.Permissions()))
        fix = f"{fix} {everything}. In a private thread, mention the bot too. It is at {link}"
        return Check(f"Channel {id} in {guild}", found, fix)
    name, needed = f"Channel #{channel} in {guild}", permissions.to_post_in(channel.type)
    needed.update(attach_files=True, send_messages_in_threads=True)
    if missing := permissions.missing(needed, permissions.of(me, holder)):
        return Check(name, f"the bot lacks {listing(missing)}", f"{fix} that, at {link}")
    found = "the bot can see it and post there"
    if not permissions.of(me, holder).read_message_history:
        found += ", but the chronicle has none of its posts until you allow Read Message History"
    return Check(name, found)
