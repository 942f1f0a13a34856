"""Routing every button and form by its id.

discord.py stores no view of ours, since a stored one times out with its private reply, and its
callbacks bypass the error boundary.
"""

from dataclasses import replace
from functools import partial

from bot.chat import link_privacy, panels, questions
from bot.chat.boundary import guard, require_running
from bot.chat.commands import Cog, handles, run_again
from bot.chat.context import Context
from bot.chat.responder import Interaction
from bot.render import verbs
from bot.render.message import Message, parse_press
from bot.store import drafts, look_first
from bot.store.drafts import Draft
from bot.store.origin import LINK


class Presses(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if "custom_id" in (interaction.data or ()):
            ctx = Context(interaction)
            await guard(ctx, partial(self._route, ctx))

    async def _route(self, ctx: Context) -> None:
        if (verb := ctx.verb) is None:
            await self._bring_fresh_buttons(ctx)
            return
        ctx.draft = Draft(str(ctx.press), ctx.form_values, ctx.origin.interaction)
        require_running(ctx)
        await self.bot.handlers[type(verb)](ctx, verb)

    async def _bring_fresh_buttons(self, ctx: Context) -> None:
        """Answer a button or a form that this version does not know."""
        what = "form" if ctx.form_values else "button"
        lines = [f"That {what} is from another version of me, so nothing changed."]
        fresh = await panels.with_refusal(ctx, lines) or Message(
            lines, [verbs.OpenHelp().button("Help")]
        )
        await panels.reply(ctx, questions.with_text_returned(ctx, fresh))

    @handles(verbs.MyTurn)
    async def press_my_turn(self, ctx: Context, verb: verbs.MyTurn) -> None:
        await panels.show(ctx, verb.who, verb.menu)

    @handles(verbs.SetLookFirst)
    async def press_look_first(self, ctx: Context, verb: verbs.SetLookFirst) -> None:
        await ctx.store.run(look_first.switch, ctx.origin, on=bool(verb.on))
        await panels.show(ctx, verb.who)

    @handles(verbs.Retry)
    async def press_choice(self, ctx: Context, verb: verbs.Retry) -> None:
        draft = await ctx.store.run(drafts.recall, ctx.person, verb.draft)
        choice, linked = draft.choices[verb.choice], None
        answers, options = dict(choice.answers), {**draft.options, **choice.options}
        if table := answers.pop(LINK, 0):
            there, private = replace(ctx.origin, table=table), ctx.origin.private or None
            linked = await link_privacy.add(ctx.members, there, ctx.scene, there.parent, private)
        ctx.resume(Draft(draft.command, options, draft.once), answers)
        is_press = parse_press(draft.command) is not None
        again = (
            partial(self._route, ctx)
            if is_press
            else partial(run_again, ctx, draft.command, options)
        )
        await guard(ctx, again)  # so that a link is told of, whatever comes of the request
        if linked:
            await ctx.publish(*linked)

    @handles(verbs.ReopenForm)
    async def press_reopen(self, ctx: Context, verb: verbs.ReopenForm) -> None:
        draft = await ctx.store.run(drafts.recall, ctx.person, verb.draft)
        press, opener = parse_press(draft.command), draft.command
        if press and isinstance(form := verbs.read(press), verbs.Form):
            ctx.reopened, opener = form, str(replace(form.opener().press(press.table), at=press.at))
        ctx.resume(Draft(opener, draft.options, str(ctx.interaction.id)), {})
        await self._route(ctx)
