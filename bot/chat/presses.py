"""Routing every button and form by its id.

discord.py stores no view of ours, since a stored one times out with its private reply, and its
callbacks bypass the error boundary.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from bot.chat import boundary, link_privacy
from bot.chat.boundary import guard, require_running
from bot.chat.commands import Cog, handles, run_again
from bot.chat.context import Context
from bot.chat.responder import Interaction
from bot.render import markup, offers, reply, verbs
from bot.render.reply import MOST_BUTTONS
from bot.rules import tokens
from bot.store import drafts


class Presses(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if "custom_id" in (interaction.data or ()):
            ctx = Context(interaction)
            await guard(ctx, partial(self._route, ctx))

    async def _route(self, ctx: Context) -> None:
        verb = ctx.press and verbs.read(ctx.press)
        if verb is None:
            await self._bring_fresh_buttons(ctx, ctx.form_values)
            return
        if isinstance(verb, verbs.Form):
            ctx.request = boundary.draft_of(str(ctx.press), ctx.form_values, ctx.origin.interaction)
        if not isinstance(verb, verbs.SaveSheet):  # which hands the sheet back with its refusal
            require_running(ctx)
        await self.bot.handlers[type(verb)](ctx, verb)

    async def _bring_fresh_buttons(self, ctx: Context, typed: Mapping[str, object]) -> None:
        """Answer a button or a form that this version does not know, giving back its text."""
        view = await ctx.find_view()
        fresh = offers.for_scene(view) if view else []
        # It stays above the fresh buttons as they are used, so it must not say "nothing changed".
        lines = [
            f"The {'form' if typed else 'button'} that brought you here is from another version "
            "of me, and no longer does anything.",
            "The buttons below are current." if fresh else "`/status` shows how things stand.",
        ]
        texts = (text for text in typed.values() if isinstance(text, str))
        if quoted := [f"> {markup.escape(line)}" for text in texts for line in text.splitlines()]:
            lines += ["You had typed:", *quoted]
        await ctx.ask(lines, *fresh[: MOST_BUTTONS - 1], verbs.OpenHelp().button("Help"))

    @handles(verbs.Retry)
    async def press_retry(self, ctx: Context, verb: verbs.Retry) -> None:
        draft = await ctx.store.run(drafts.recall, ctx.person, verb.draft)
        fix, linked = draft.mends[verb.choice], None
        if fix.table:
            there = replace(ctx.origin, table=fix.table)
            private = ctx.origin.private or None
            linked = await link_privacy.add(
                ctx.members, there, ctx.scene, ctx.origin.parent, private
            )
        ctx.apply_once_as(draft.once)
        ctx.answers, ctx.outsiders = fix.answers, fix.outsiders
        borrows = fix.options.get("borrow") != draft.options.get("borrow")
        ctx.unwarned = borrows and not fix.label.startswith(tokens.WARNING)
        if reply.parse_press(draft.command):
            ctx.replay(draft.command, fix.options)
            await self._route(ctx)
        else:
            await run_again(ctx, draft.command, fix.options)
        if linked:
            await ctx.announce(*linked)

    @handles(verbs.ReopenForm)
    async def press_reopen(self, ctx: Context, verb: verbs.ReopenForm) -> None:
        draft = await ctx.store.run(drafts.recall, ctx.person, verb.draft)
        press = reply.parse_press(draft.command)
        if press and isinstance(form := verbs.read(press), verbs.Form):
            opener = replace(form.opener().press(press.table), at=press.at)
            ctx.replay(str(opener), draft.options)
            await self._route(ctx)
        else:
            await self._bring_fresh_buttons(ctx, draft.options)
