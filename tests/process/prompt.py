"""The real entry point, ready at once, and looking for reminders five times a second."""

from tests.process.brisk import run

if __name__ == "__main__":
    from bot.chat.bot import Bot

    set_up = Bot.setup_hook

    async def setup_hook(bot):
        await set_up(bot)
        bot._connection.guild_ready_timeout = 0.1  # discord.py waits 2 s for more servers
        rounds = bot.get_cog("Reminders").every_minute
        rounds.change_interval(seconds=0.2)

    Bot.setup_hook = setup_hook
    run()
