"""The real entry point, looking for reminders five times a second."""

import sys

from bot.__main__ import main
from bot.client import Bot
from tests.process.launch import point_at

if __name__ == "__main__":
    set_up = Bot.setup_hook

    async def setup_hook(bot):
        await set_up(bot)
        rounds = bot.get_cog("Reminders").rounds
        rounds.change_interval(seconds=0.2)

    Bot.setup_hook = setup_hook
    point_at(sys.argv[1])
    sys.exit(main([]))
