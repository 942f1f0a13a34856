"""The button that posts a result where the bot could not."""

from bot.chat.commands import Cog, handles
from bot.chat.context import Context
from bot.render import verbs
from bot.rules.errors import RuleError
from bot.store import history


class PostIt(Cog):
    @handles(verbs.Publish)
    async def press_publish(self, ctx: Context, verb: verbs.Publish) -> None:
        committed = await history.unposted(ctx.store, ctx.origin, verb.action)
        if (ctx.table_id, committed.id) in self.bot.writing:
            raise RuleError("That is being posted already.")
        await ctx.publish(committed)
