"""From an interaction to the plain facts that the service needs."""

from typing import Any

import discord

from bot.client import Bot
from bot.service.origin import Origin
from cogs.ui import buttons

Interaction = discord.Interaction[Bot]


def now() -> int:
    return int(discord.utils.utcnow().timestamp())


def data(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def custom_id(interaction: Interaction) -> str:
    return str(data(interaction).get("custom_id", ""))


def origin(interaction: Interaction) -> Origin:
    channel = interaction.channel
    thread = channel if isinstance(channel, discord.Thread) else None
    pressed = buttons.parse(custom_id(interaction))
    return Origin(
        guild=str(interaction.guild_id or ""),
        channel=str(interaction.channel_id),
        person=str(interaction.user.id),
        time=now(),
        interaction=str(interaction.id),
        parent=str(thread.parent_id) if thread else None,
        post=bool(thread and isinstance(thread.parent, discord.ForumChannel)),
        manager=interaction.permissions.manage_channels,
        table=(pressed.table or None) if pressed else None,
    )
