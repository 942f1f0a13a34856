"""What the bot must be allowed in a channel. Replies need nothing; reminders and edits do."""

import discord

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
    read_message_history=True,  # only for the chronicle
)
_NAMES = {  # as Discord's settings show them
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
}
_THREADED = (
    discord.ChannelType.public_thread,
    discord.ChannelType.private_thread,
    discord.ChannelType.news_thread,
    discord.ChannelType.forum,
    discord.ChannelType.media,
)


def to_post_in(kind: discord.ChannelType | None) -> discord.Permissions:
    """Return what it takes to post text in a channel of this kind. A forum is played in threads."""
    if kind in _THREADED:
        return discord.Permissions(view_channel=True, send_messages_in_threads=True)
    return discord.Permissions(view_channel=True, send_messages=True)


def of(member: discord.Member, channel: discord.abc.GuildChannel) -> discord.Permissions:
    """Return what roles and overwrites give a member in a channel, and so in its threads.

    discord.py's own answer leaves out whatever depends on a missing one, which would hide the rest.
    """
    return discord.abc.GuildChannel.permissions_for(channel, member)


def missing(needed: discord.Permissions, given: discord.Permissions) -> list[str]:
    return [name for flag, name in _NAMES.items() if getattr(needed & ~given, flag)]


def invite(application: int) -> str:
    """Return the link that adds the bot to a server, with the permissions it asks for."""
    return discord.utils.oauth_url(application, permissions=PERMISSIONS)
