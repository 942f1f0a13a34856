"""The least a bot can do: one durable SQLite write, and an answer in text."""

import asyncio
import os
import sys

import aiosqlite
import discord

from tests.process.launch import point_at


async def main():
    client = discord.Client(intents=discord.Intents(guilds=True))
    tree = discord.app_commands.CommandTree(client)
    async with aiosqlite.connect(os.environ["NEVERMORE_DATABASE"]) as db, client:
        await db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (id)"
        )

        @tree.command()
        async def test(interaction: discord.Interaction):
            await db.execute("INSERT INTO log VALUES (?)", (interaction.id,))
            await db.commit()
            await interaction.response.send_message("Done.")

        await client.start(os.environ["DISCORD_TOKEN"])


if __name__ == "__main__":
    point_at(sys.argv[1])
    asyncio.run(main())
