"""Checks of what is set in Discord's developer portal, where a mistake raises no error."""

from collections.abc import Collection
from dataclasses import dataclass

import discord

from bot.chat.bot import Bot
from bot.chat.permissions import invite
from bot.render.markup import count

HOME = "https://discord.com/developers/applications"
_GUILD_INSTALL, _USER_INSTALL = "0", "1"


@dataclass(frozen=True)
class Check:
    """What was found. It has failed if there is something to `fix`."""

    name: str
    found: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.found}. {self.fix}".strip()


def _endpoint(app: discord.AppInfo) -> Check:
    name = "Interactions Endpoint URL"
    if not app.interactions_endpoint_url:
        return Check(name, "empty")
    fix = f"Empty that field and save, at {HOME}/{app.id}/information"
    return Check(name, "set, so no command can reach the bot", fix)


def _code_grant(app: discord.AppInfo) -> Check:
    name = "Require OAuth2 Code Grant"
    if not app.bot_require_code_grant:
        return Check(name, "off")
    fix = f"Turn it off and save, at {HOME}/{app.id}/bot"
    return Check(name, "on, so the invite link fails", fix)


def _installs(app: discord.AppInfo) -> Check:
    # discord.py's properties also parse each type's install link, and fail on one that is null.
    name, ticked = "Install types", app._integration_types_config or {_GUILD_INSTALL}
    fix = f"Leave only Guild Install ticked and save, at {HOME}/{app.id}/installation"
    if _GUILD_INSTALL not in ticked:
        return Check(name, "Guild Install is off, so no server can add the bot", fix)
    if _USER_INSTALL in ticked:
        return Check(name, "User Install is on, which adds the app to no server", fix)
    return Check(name, "Guild Install only")


def _servers(app: discord.AppInfo, servers: Collection[int], only: int | None) -> Check:
    name, link = "Servers", invite(app.id)
    if not servers:
        return Check(name, "the bot is in no server", f"Invite the bot: {link}")
    if only and only not in servers:
        found = f"the bot is not in server {only}, which NEVERMORE_GUILD names"
        return Check(name, found, f"Correct or empty that setting, or invite the bot: {link}")
    return Check(name, f"the bot is in {count(len(servers), 'server')}")


def message_content(bot: Bot) -> Check:
    """It is the host's choice, so it never fails."""
    name, flags = "Message Content Intent", bot.application_flags
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        return Check(name, "on, so the chronicle has the players' posts")
    return Check(
        name,
        "off, so the chronicle has only notes and the journal. For the players' posts too, turn "
        f"it on at {HOME}/{bot.application_id}/bot and save",
    )


def checks_of(bot: Bot, servers: Collection[int]) -> list[Check]:
    """Check the application's own record, which logging in fetched."""
    app = bot.application
    if app is None:
        return []
    return [_endpoint(app), _code_grant(app), _installs(app), _servers(app, servers, bot.guild)]
