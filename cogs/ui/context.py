"""From an interaction to the plain facts that the service needs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import discord

from bot.client import Bot
from bot.service.origin import Origin
from cogs.ui import buttons
from cogs.ui.buttons import verbs
from cogs.ui.members import Granted, Members
from cogs.ui.state import state_of

Interaction = discord.Interaction[Bot]


def now() -> int:
    return int(discord.utils.utcnow().timestamp())


def data(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def custom_id(interaction: Interaction) -> str:
    """Return the id of the button or form, or of the refused form that it replays; else ""."""
    replayed = state_of(interaction).form
    return replayed.custom_id if replayed else str(data(interaction).get("custom_id", ""))


def request_id(interaction: Interaction) -> str:
    """Return the id under which it is applied once: its own, or that of the refusal it retries."""
    return state_of(interaction).retry_of or str(interaction.id)


def typed_options(interaction: Interaction) -> dict[str, str]:
    """Return the text options that readers of a public reply can see. A press or form has none."""
    if interaction.type is not discord.InteractionType.application_command:
        return {}
    return {name: value for name, value in interaction.namespace if isinstance(value, str)}


def members(interaction: Interaction) -> Members:
    """Return who can read each private place, as far as this interaction has asked."""
    state = state_of(interaction)
    if state.members is None:
        granted = dict(_granted(interaction))
        state.members = Members(interaction.client, interaction.channel, granted)
        state.members.admit(str(interaction.channel_id), str(interaction.user.id))
    return state.members


def _granted(interaction: Interaction) -> Iterator[tuple[str, Granted]]:
    """Yield what the bot may do where it was asked, and in any channel picked as an option."""
    for id, picked in data(interaction).get("resolved", {}).get("channels", {}).items():
        if may := picked.get("app_permissions"):  # discord.py does not read it
            kind = discord.enums.try_enum(discord.ChannelType, picked["type"])
            yield id, (kind, discord.Permissions(int(may)))
    kind_here = interaction.channel.type if interaction.channel else None
    yield str(interaction.channel_id), (kind_here, interaction.app_permissions)


def _is_post(thread: discord.Thread) -> bool:
    """Return whether a thread may be a forum's post. With no bot member, no parent is known.

    A guess of "post" gives one thread a table, and the other guess would give it a whole forum.
    """
    return not thread.is_private() and not isinstance(thread.parent, discord.TextChannel)


def origin(interaction: Interaction) -> Origin:
    """Return who asks, where and when. A button may name another table or scene."""
    channel = interaction.channel
    thread = channel if isinstance(channel, discord.Thread) else None
    pressed = buttons.parse(custom_id(interaction))
    pressed = pressed if pressed and verbs.read(pressed) else None
    here = Origin(
        guild=str(interaction.guild_id or ""),
        channel=str(interaction.channel_id),
        person=str(interaction.user.id),
        time=now(),
        interaction=request_id(interaction),
        parent=str(thread.parent_id) if thread else None,
        post=bool(thread and _is_post(thread)),
        manager=interaction.permissions.manage_channels,
        table=(pressed.table or None) if pressed else None,
        private=bool(thread and thread.is_private()),
    )
    if pressed and pressed.at:
        return replace(here, channel=pressed.at[0], parent=None, room=pressed.at[1])
    return here
