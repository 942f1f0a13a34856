"""The button that posts a result where the bot could not."""

from dataclasses import replace

from bot.chat.commands import Cog, handles
from bot.chat.context import Context
from bot.chat.delivery import Answering
from bot.render import verbs
from bot.render.actions import present
from bot.rules.errors import RuleError
from bot.store import history
from bot.store.viewed_actions import action_views


class PostIt(Cog):
    @handles(verbs.Publish)
    async def press_publish(self, ctx: Context, verb: verbs.Publish) -> None:
        pressed = ctx.interaction.message.id if ctx.interaction.message else 0
        if self.bot.edits.is_busy(pressed):
            raise RuleError("That is being posted already.")
        with self.bot.edits.holding(pressed):
            committed = await history.unposted(ctx.store, ctx.origin, verb.action)
            # Older messages had their edits when it was made.
            presentation = replace(present(action_views(committed)), rewrites=())
            await Answering(ctx.members, committed, presentation, ctx).run()
