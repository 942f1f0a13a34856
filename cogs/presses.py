"""Routing every button and form by its id. None is registered, so none can expire."""

from dataclasses import replace
from functools import partial
from typing import Any

from bot.client import Bot
from bot.parse import own_answers
from bot.rules import tokens
from bot.rules.errors import RuleError
from cogs.ui import buttons, links, transfer
from cogs.ui.announce import announce, announce_late, share
from cogs.ui.boundary import guard, require_running
from cogs.ui.buttons import retry, verbs
from cogs.ui.context import Interaction, custom_id, members, origin, request_id
from cogs.ui.declare import Cog, handles
from cogs.ui.forms import modal
from cogs.ui.reply import Picture, Reply
from cogs.ui.state import ReplayedForm, state_of


class Presses(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if custom_id(interaction):
            await guard(interaction, partial(self._route, interaction))

    async def _route(self, interaction: Interaction) -> None:
        press = buttons.parse(custom_id(interaction))
        verb = verbs.read(press) if press else None
        if verb is None:
            raise RuleError("I do not know that button. `/status` has fresh ones.")
        if isinstance(verb, verbs.Form):
            request = retry.draft_of(str(press), modal.values(interaction), request_id(interaction))
            state_of(interaction).request = request
        if not isinstance(verb, verbs.SaveSheet):  # which hands the sheet back with its refusal
            require_running(interaction)
        await self.bot.handlers[type(verb)](interaction, verb)

    @handles(verbs.Retry)
    async def press_retry(self, interaction: Interaction, verb: verbs.Retry) -> None:
        here, state = origin(interaction), state_of(interaction)
        draft = await self.service.drafts.recall(here, verb.draft)
        fix, linked = draft.mends[verb.mend], None
        if fix.table:
            there = replace(here, table=fix.table)
            private = here.private or None
            linked = await links.add(
                members(interaction), there, here.channel, here.parent, private
            )
        state.retry_of, state.outsiders = draft.once, fix.outsiders
        # A test that version 1.1.0 offered to draw was never the answer to a call.
        state.answers = own_answers.SEPARATE if fix.answers is None else fix.answers
        borrows = fix.options.get("borrow") != draft.options.get("borrow")
        state.unwarned = borrows and not fix.label.startswith(tokens.WARNING)
        if buttons.parse(draft.command):
            state.form = ReplayedForm(draft.command, fix.options)
            await self._route(interaction)
        else:
            commands = {each.qualified_name: each for each in self.bot.tree.walk_commands()}
            command: Any = commands[draft.command]
            await command.callback(command.binding, interaction, **fix.options)
        if linked:
            await announce(interaction, *linked)

    @handles(verbs.Reopen)
    async def press_reopen(self, interaction: Interaction, verb: verbs.Reopen) -> None:
        draft = await self.service.drafts.recall(origin(interaction), verb.draft)
        press = buttons.parse(draft.command)
        if press and isinstance(form := verbs.read(press), verbs.Form):
            opener = replace(form.opener().press(press.table), at=press.at)
            state_of(interaction).form = ReplayedForm(str(opener), draft.options)
            await self._route(interaction)

    @handles(verbs.Publish)
    async def press_publish(self, interaction: Interaction, verb: verbs.Publish) -> None:
        pressed = interaction.message.id if interaction.message else 0
        if self.bot.edits.is_busy(pressed):
            raise RuleError("That is being posted already.")
        with self.bot.edits.holding(pressed):
            done = await self.service.play.unposted(origin(interaction), verb.action)
            await announce_late(interaction, done)

    @handles(verbs.Repost)
    async def press_repost(self, interaction: Interaction, _: verbs.Repost) -> None:
        if interaction.message is None:
            return
        copy = Reply([interaction.message.content], public=True)
        for attachment in interaction.message.attachments:
            data = await transfer.download(attachment, "Use the command again.")
            if attachment.description:  # only a picture has alt text
                copy = replace(copy, picture=Picture(partial(bytes, data), attachment.description))
            else:
                copy = replace(copy, files=[(attachment.filename, data)])
        await share(interaction, copy)

    # Kept only for code written against version 1.0.0.

    async def share(self, interaction: Interaction) -> None:
        await self.press_repost(interaction, verbs.Repost())


async def setup(bot: Bot) -> None:
    await bot.add_cog(Presses(bot))
