"""From an interaction to the plain facts that the service needs."""

from dataclasses import replace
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
    """Its own, or that of the refused form which it is carrying out again."""
    return str(interaction.extras.get("form") or data(interaction).get("custom_id", ""))


def once(interaction: Interaction) -> str:
    """The id that it applies once under: its own, or that of the refusal which it mends."""
    return interaction.extras.get("once") or str(interaction.id)


def origin(interaction: Interaction) -> Origin:
    channel = interaction.channel
    thread = channel if isinstance(channel, discord.Thread) else None
    pressed = buttons.parse(custom_id(interaction))
    here = Origin(
        guild=str(interaction.guild_id or ""),
        channel=str(interaction.channel_id),
        person=str(interaction.user.id),
        time=now(),
        interaction=once(interaction),
        parent=str(thread.parent_id) if thread else None,
        post=bool(thread and isinstance(thread.parent, discord.ForumChannel)),
        manager=interaction.permissions.manage_channels,
        table=(pressed.table or None) if pressed else None,
        private=bool(thread and thread.is_private()),
    )
    if pressed and pressed.at:
        return replace(here, channel=pressed.at[0], parent=None, room=pressed.at[1])
    return here
