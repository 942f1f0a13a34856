"""Routing every button and form by its id. None is registered, so none can expire."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from bot.client import Bot
from bot.rules import tokens
from bot.rules.errors import RuleError
from bot.service.views import table_view
from bot.text import markup
from cogs.ui import buttons, links, reply
from cogs.ui.announce import announce, announce_late
from cogs.ui.boundary import guard, require_running
from cogs.ui.buttons import MOST, offers, retry, verbs
from cogs.ui.context import Interaction, custom_id, members, origin, request_id
from cogs.ui.declare import Cog, handles
from cogs.ui.forms import modal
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
            await self._bring_fresh_buttons(interaction, modal.values(interaction))
            return
        if isinstance(verb, verbs.Form):
            request = retry.draft_of(str(press), modal.values(interaction), request_id(interaction))
            state_of(interaction).request = request
        if not isinstance(verb, verbs.SaveSheet):  # which hands the sheet back with its refusal
            require_running(interaction)
        await self.bot.handlers[type(verb)](interaction, verb)

    async def _bring_fresh_buttons(
        self, interaction: Interaction, typed: Mapping[str, object]
    ) -> None:
        """Answer a button or a form that this version does not know, giving back its text."""
        here = origin(interaction)
        kept = await self.service.play.find(here)
        view = kept and table_view(kept, here.person)
        fresh = offers.for_scene(view, here.person, here.channel) if view else []
        lead = "That button is from another version of me, so nothing changed."
        texts = (text for text in typed.values() if isinstance(text, str))
        quoted = [f"> {markup.escape(line)}" for text in texts for line in text.splitlines()]
        await reply.tell(
            interaction,
            [f"{lead} The ones below are current.", *quoted],
            *fresh[: MOST - 1],
            verbs.OpenHelp().button("Help"),
        )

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
        state.answers = fix.answers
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
        else:
            await self._bring_fresh_buttons(interaction, draft.options)

    @handles(verbs.Publish)
    async def press_publish(self, interaction: Interaction, verb: verbs.Publish) -> None:
        pressed = interaction.message.id if interaction.message else 0
        if self.bot.edits.is_busy(pressed):
            raise RuleError("That is being posted already.")
        with self.bot.edits.holding(pressed):
            done = await self.service.play.unposted(origin(interaction), verb.action)
            await announce_late(interaction, done)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Presses(bot))
