"""Routing every button and form by its id. None is registered, so none can expire."""

from dataclasses import replace
from functools import partial
from typing import Any

from bot.client import Bot
from bot.rules.errors import RuleError
from cogs.ui import buttons, forms, mending, reply, verbs
from cogs.ui.announce import announce
from cogs.ui.boundary import guard, require_running
from cogs.ui.context import Interaction, custom_id, origin
from cogs.ui.declare import Cog, pressed
from cogs.ui.reply import Reply


class Presses(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if custom_id(interaction):
            await guard(interaction, partial(self._route, interaction))

    async def _route(self, interaction: Interaction) -> None:
        press = buttons.parse(custom_id(interaction))
        verb = verbs.read(press) if press else None
        if press is None or verb is None:
            raise RuleError("I do not know that button. `/status` has fresh ones.")
        if isinstance(verb, verbs.Form):
            mending.remember(interaction, str(press), forms.values(interaction))
        if not isinstance(verb, verbs.SaveSheet):  # which hands the sheet back with its refusal
            require_running(interaction)
        await self.bot.presses[verb.word](interaction, *press.ids)

    @pressed(verbs.Retry)
    async def retry(self, interaction: Interaction, id: int, place: int) -> None:
        here = origin(interaction)
        draft = await self.service.drafts.recall(here, id)
        mend, linked = draft.mends[place], None
        if mend.table:
            there = replace(here, table=mend.table)
            linked = await self.service.play.link(there, here.channel, here.parent, remove=False)
        interaction.extras["once"] = draft.once
        if buttons.parse(draft.command):
            interaction.extras.update(form=draft.command, draft=mend.options)
            await self._route(interaction)
        else:
            commands = {each.qualified_name: each for each in self.bot.tree.walk_commands()}
            command: Any = commands[draft.command]
            await command.callback(command.binding, interaction, **mend.options)
        if linked:
            await announce(interaction, linked)

    @pressed(verbs.Reopen)
    async def reopen(self, interaction: Interaction, id: int) -> None:
        draft = await self.service.drafts.recall(origin(interaction), id)
        press = buttons.parse(draft.command)
        if press and isinstance(form := verbs.read(press), verbs.Form):
            opener = replace(form.opener().press(press.table), at=press.at)
            interaction.extras.update(form=str(opener), draft=draft.options)
            await self._route(interaction)

    @pressed(verbs.Repost)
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
