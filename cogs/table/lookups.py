"""/status, /deck and /help."""

from bot.chat import suggest
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option
from bot.render import log, offers, panel, verbs
from bot.render.message import Message, Style
from bot.rules import duties
from bot.store import overviews
from cogs.table import parse, text


class Lookups(Cog):
    @slash("status", "See the pools, everyone's state, and who is waited on")
    async def status(self, ctx: Context) -> None:
        await self._status(ctx, public=False)

    @handles(verbs.ShareStatus)
    async def share_status(self, ctx: Context, _: verbs.ShareStatus) -> None:
        await self._status(ctx, public=True)

    async def _status(self, ctx: Context, *, public: bool) -> None:
        found = await overviews.status(ctx.store, ctx.origin, public=public)
        view = found.view
        lines = text.status(view, found.away, orders=found.orders, old=found.panel.old_hands)
        # A private thread that is not this one is not for everyone to hear of.
        known = {view.home, view.scene, *(duty.scene for duty in duties.at_table(view))}
        lines += text.refusing(found.refusing & known)
        if found.last_action:
            lines += ["**Last action**", *log.entry(view, found.last_action)]
        offered = [offers.my_turn(view)]
        if not public:
            offered = [
                *panel.present(found.panel).buttons,
                verbs.ShareStatus().button("Share", view.id),
            ]
        content = Message(lines, offered, await ctx.access_warnings(known))
        await (ctx.share(content) if public else ctx.reply(content))

    @slash(
        "deck", "See the cards left in a deck", who=Option("Whose (default: yours)", suggest.decks)
    )
    async def deck(self, ctx: Context, who: str | None = None) -> None:
        view = await ctx.view()
        owner = parse.deck_owner(view, who)
        sharing = verbs.ShareDeck(owner or 0).button("Share", view.id)
        await ctx.reply(Message(text.deck(*parse.deck_of(view, owner)), [sharing]))

    @handles(verbs.ShareDeck)
    async def share_deck(self, ctx: Context, verb: verbs.ShareDeck) -> None:
        view = await ctx.view(public=True)
        lines = text.deck(*parse.deck_of(view, verb.who or None))
        await ctx.share(Message(lines))

    @slash("help", "How to start, what to do next, the rules in brief, privacy")
    async def help(self, ctx: Context) -> None:
        await ctx.reply(await self._help(ctx, 0))

    @handles(verbs.OpenHelp)
    async def press_open_help(self, ctx: Context, _: verbs.OpenHelp) -> None:
        await ctx.reply(await self._help(ctx, 0))

    @handles(verbs.HelpPage)
    async def press_help(self, ctx: Context, verb: verbs.HelpPage) -> None:
        await ctx.reply(await self._help(ctx, verb.page), in_place=True)

    @handles(verbs.ShareHelp)
    async def share_help(self, ctx: Context, verb: verbs.ShareHelp) -> None:
        await ctx.share(Message([list(text.PAGES.values())[verb.page]]))

    async def _help(self, ctx: Context, page: int) -> Message:
        lines = [list(text.PAGES.values())[page]]
        if page == 0 and ctx.origin.guild:
            step = text.next_step(await ctx.find_view())
            lines.append(f"**Next, here:** {step}")
        tabs = [
            verbs.HelpPage(n).button(title, 0, Style.MAIN if n == page else Style.PLAIN)
            for n, title in enumerate(text.PAGES)
        ]
        return Message(lines, [*tabs, verbs.ShareHelp(page).button("Share")])
