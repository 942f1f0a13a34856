"""The real entry point, pointed at the loopback Discord.

python -m tests.process.launch URL [COMMAND]
"""

import sys

import discord.gateway
import discord.http
import yarl


def point_at(url):
    assert yarl.URL(url).host == "127.0.0.1"
    discord.http.Route.BASE = url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url).with_scheme("ws") / "ws"


if __name__ == "__main__":
    from bot.__main__ import main

    point_at(sys.argv[1])
    sys.exit(main(sys.argv[2:]))
