"""Routing every button and form by its id. None is registered, so none can expire."""

from dataclasses import replace
from functools import partial

from bot.client import Bot
from bot.rules.errors import RuleError
from cogs.ui import buttons, reply
from cogs.ui.boundary import guard, require_running
from cogs.ui.context import Interaction, custom_id
from cogs.ui.declare import Cog, pressed
from cogs.ui.reply import Reply


class Presses(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if custom_id(interaction):
            await guard(interaction, partial(self._route, interaction))

    async def _route(self, interaction: Interaction) -> None:
        press = buttons.parse(custom_id(interaction))
        if press is None or press.verb not in self.bot.presses:
            raise RuleError("I do not know that button. `/status` has fresh ones.")
        if press.verb != "save":  # which hands the typed sheet back with its refusal
            require_running(interaction)
        await self.bot.presses[press.verb](interaction, *press.ids)

    @pressed("share")
    async def share(self, interaction: Interaction) -> None:
        if shown := interaction.message:
            told = Reply([shown.content], public=True)
            for attachment in shown.attachments:
                data = await attachment.read()
                if attachment.description:
                    told = replace(
                        told, picture=reply.Picture(partial(bytes, data), attachment.description)
                    )
                else:
                    told = replace(told, files=[(attachment.filename, data)])
            await reply.send(interaction, told)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Presses(bot))
