"""Asking the host for a token at a terminal, so that nobody has to edit a hidden file."""

import asyncio
import getpass
import os
import sys

import discord

from bot.chat import http_timeout
from bot.hosting import config, portal, serve
from bot.hosting.config import ConfigError, TokenError
from bot.render.markup import count

_STEPS = f"""\
To play on Discord, the bot needs a token. (`nevermore demo` needs none.)
If you have set the bot up before, copy the .env file from that folder to this one and start
again; or reset that application's token at step 3. Either way, its games are offered back.

1. Open {portal.HOME} and press New Application.
2. On its Installation page, untick User Install, set Install Link to None, and save.
3. On its Bot page, turn Public Bot off and save. Then press Reset Token, and Copy.
   For the chronicle to have your players' posts, turn on Message Content Intent there too.
"""
_AGAIN = (
    f"To get a new one, open your application at {portal.HOME}\n"
    "and on its Bot page press Reset Token, and Copy.\n"
)
_PROMPT = "Paste the token once and press Enter (it will not show; Ctrl+C stops): "
_NOT_IT = (
    "Discord does not accept that, which had {}. Over 100 is a double paste.\n"
    "The token is on the Bot page: it is not the Application ID, Public Key or Client Secret.\n"
)


def can_ask() -> bool:
    """Return whether someone is there, and a saved token would be used: the environment's wins."""
    return bool(sys.stdin and sys.stdin.isatty()) and not os.environ.get("DISCORD_TOKEN")


def ask_for_token(*, had_one: bool) -> None:
    """Ask until Discord accepts a token, and save that one."""
    print(f"The saved token does not work.\n{_AGAIN}" if had_one else _STEPS, flush=True)
    while not (name := _bot_of(token := _read())):
        print(_NOT_IT.format(count(len(token), "character")), flush=True)
    path = config.save_token(token)
    print(f"That is the token of {name}. It is saved in {path}; keep that file to yourself.\n")
    sys.stdout.flush()


def _read() -> str:
    try:
        while not (token := config.as_token(getpass.getpass(_PROMPT))):
            print("Nothing was pasted. If Ctrl+V does nothing here, try a right-click.", flush=True)
    except (EOFError, UnicodeError):
        raise ConfigError("\nNo token was given, so nothing was saved.") from None
    print("Checking it with Discord...", flush=True)  # or the silence invites a second paste
    return token


def _bot_of(token: str) -> str | None:
    """Return the name of the bot whose token this is, or None if it is nobody's."""

    async def log_in() -> str:
        client = discord.Client(intents=discord.Intents.none(), http_trace=http_timeout.trace())
        async with client, asyncio.timeout(serve.START_TIMEOUT):
            await client.login(config.well_formed(token))
        return str(client.user)

    try:
        with serve.without_logs():  # the start that follows gives its warnings with their fixes
            return asyncio.run(log_in())
    except (TokenError, discord.LoginFailure):
        return None
    except Exception as error:
        raise ConfigError(f"The token was not saved. {serve.explain(error, token)}") from None
