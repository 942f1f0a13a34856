"""`create_bot`, the one Python name that other programs can rely on."""

import importlib
import pkgutil
import random
from pathlib import Path

import cogs
from bot.chat.bot import Bot
from bot.chat.commands import Cog
from bot.chat.presses import Presses
from bot.store.store import Store


def find_cogs() -> list[type[Cog]]:
    """Return the router of buttons, and every cog that a module under `cogs/` defines."""
    found: list[type[Cog]] = [Presses]
    for listed in pkgutil.walk_packages(cogs.__path__, "cogs."):
        for kind in vars(importlib.import_module(listed.name)).values():
            if isinstance(kind, type) and issubclass(kind, Cog) and kind.__module__ == listed.name:
                found.append(kind)
    return found


def create_bot(
    database: Path,
    *,
    rng: random.Random | None = None,
    guild: int | None = None,
    backups: Path | None = None,
) -> Bot:
    """Return the bot, not yet started. With a `guild`, its commands are offered only there."""
    return Bot(Store(database, rng or random.SystemRandom()), find_cogs(), guild, backups)
