"""/table: everything about running one, short of play."""

from dataclasses import replace
from typing import Any, Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import link_privacy, suggest
from bot.chat.bot import Bot
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option
from bot.parse import cards_and_numbers
from bot.parse.name_index import index
from bot.render import sheets, verbs
from bot.render.message import Message
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.judge import LowFoils
from bot.rules.moves import cast, running, spending
from bot.rules.names import tidy
from bot.rules.table import Opposition
from bot.rules.turn import Turn, narrator_only
from bot.store import links
from cogs.table import parse, transfer

Place = app_commands.AppCommandChannel | app_commands.AppCommandThread


_PILE = Option(
    "The pool, Doom, or a protagonist", lambda view, _: {x: x for x in parse.piles(view)}
)


class _Linkable(app_commands.transformers.RawChannelTransformer[Bot]):
    """Any channel but a media one, whose type Discord's published schema lacks."""

    def __init__(self) -> None:
        super().__init__(app_commands.AppCommandChannel, app_commands.AppCommandThread)
        self.channel_types.remove(discord.ChannelType.media)


class Table(Cog, commands.GroupCog, group_name="table", description="Run this channel's table"):
    @slash(
        "settings",
        "Narrator: change the table's settings. With no option, show them",
        base_cards=Option(
            "Cards drawn before a skill's level is added (default 2)", span=limits.BASE_CARDS
        ),
        low_foils="Whether foils below every success are discarded (default) or count",
        opposition="How antagonists on file oppose: by foils (default) or by contest",
        remind_after=Option("How long before a reminder, such as 48 hours; or off", suggest.waits),
        pictures="Draw a picture of each test",
        **{
            suit: Option(f"The name of the {suit} Quality", length=limits.NAME)
            for suit in ("clubs", "diamonds", "hearts", "spades")
        },
    )
    async def settings(
        self,
        ctx: Context,
        base_cards: int | None = None,
        low_foils: Literal["discard", "count"] | None = None,
        opposition: Literal["foils", "contest"] | None = None,
        remind_after: str | None = None,
        pictures: bool | None = None,
        clubs: str = "",
        diamonds: str = "",
        hearts: str = "",
        spades: str = "",
    ) -> None:
        names = [tidy(name) for name in (clubs, diamonds, hearts, spades)]
        given: dict[str, Any] = {
            "base_cards": base_cards,
            "low_foils": low_foils and LowFoils(low_foils),
            "opposition": opposition and Opposition(opposition),
            "remind_after": remind_after and cards_and_numbers.hours(remind_after),
            "pictures": pictures,
        }
        changes = {name: value for name, value in given.items() if value is not None}

        def move(turn: Turn) -> None:
            old = turn.view.settings
            c, d, h, s = (new or was for new, was in zip(names, old.qualities, strict=True))
            running.configure(turn, replace(old, qualities=(c, d, h, s), **changes))

        if changes or any(names):
            await ctx.publish(await ctx.store.configure(ctx.origin, move))
        else:
            view = await ctx.view()
            sharing = verbs.ShareSettings().button("Share", view.id)
            await ctx.reply(Message(sheets.settings(view.settings), [sharing]))

    @handles(verbs.ShareSettings)
    async def share_settings(self, ctx: Context, _: verbs.ShareSettings) -> None:
        view = await ctx.view(public=True)
        await ctx.share(Message(sheets.settings(view.settings)))

    @slash(
        "player",
        "Narrator: hand a protagonist to someone else, or mark their player away",
        who=Option("Which protagonist, seated or not", suggest.any_protagonists),
        user="Their new player",
        away="Whether calls to everyone and reminders skip their player",
    )
    async def player(
        self,
        ctx: Context,
        who: str,
        user: discord.User | None = None,
        away: bool | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            id = index(turn.view).protagonists(seated=False).one(who).id
            if user is None and away is None:
                raise RuleError("Give the `user` who is to play them, or set `away`.")
            if user and user.bot:
                raise RuleError("A bot cannot play. Pick a person.")
            if user:
                cast.hand_over(turn, id, str(user.id))
            if away is not None:
                cast.mark_away(turn, id, away=away)

        committed = await ctx.store.change_player(ctx.origin, narrator_only(move))
        await ctx.publish(committed)
        if user:
            await link_privacy.release_the_shut_out(self.bot, ctx.origin.guild, committed.view().id)

    @slash(
        "narrator",
        "Narrator, or Manage Channels: add or remove a narrator",
        user="Which person",
        remove="Remove them instead",
    )
    async def narrator(self, ctx: Context, user: discord.User, remove: bool = False) -> None:
        if user.bot and not remove:
            raise RuleError("A bot cannot narrate. Pick a person.")
        await ctx.act(lambda turn: running.appoint(turn, str(user.id), remove=remove))

    @slash(
        "link",
        "Narrator: let another channel or a forum share this table",
        channel="Which channel or forum",
        private="Keep what happens there from the rest (default: if a player cannot see it)",
    )
    async def link(
        self,
        ctx: Context,
        channel: app_commands.Transform[Place, _Linkable],
        remove: bool = False,
        private: bool | None = None,
    ) -> None:
        if channel.type is discord.ChannelType.category:
            raise RuleError("That is a category. Pick a channel or a forum.")
        parent = (
            str(channel.parent_id) if isinstance(channel, app_commands.AppCommandThread) else None
        )
        may = channel.permissions
        writes = may.send_messages_in_threads if parent else may.send_messages
        if remove:
            await ctx.publish(await links.unlink_channel(ctx.store, ctx.origin, str(channel.id)))
            return
        if not (may.view_channel and writes):
            raise RuleError("You can only link a channel that you can write in. Pick another.")
        if channel.type is discord.ChannelType.private_thread:
            if private is False:
                raise RuleError("A private thread is always a private place. Leave `private` out.")
            private = True
        committed, more = await link_privacy.add(
            ctx.members, ctx.origin, str(channel.id), parent, private
        )
        if ctx.origin.private and ctx.scene == committed.view().home:
            more.append(
                "⚠ This table lives in a private thread. That channel can now read its log."
            )
        await ctx.publish(committed, more, checking=(ctx.scene, str(channel.id)))

    @slash(
        "tokens",
        "Narrator: move tokens by hand, in the open",
        from_=_PILE,
        to=_PILE,
        amount=Option("How many", span=limits.AMOUNT),
    )
    async def tokens(self, ctx: Context, from_: str, to: str, amount: int) -> None:
        def move(turn: Turn) -> None:
            spending.move_tokens(
                turn,
                parse.pile(turn.view, from_),
                parse.pile(turn.view, to),
                amount,
            )

        await ctx.narrate(move)

    @slash("export", "Narrator: get the table as a file, with a transcript, in private")
    async def export(self, ctx: Context) -> None:
        await transfer.export(ctx)

    @slash(
        "import", "Load an exported table here, and become its narrator", file="From /table export"
    )
    async def import_(self, ctx: Context, file: discord.Attachment) -> None:
        await transfer.restore(ctx, file)

    @slash("delete", "Narrator: erase this table and its log for good")
    async def delete(self, ctx: Context) -> None:
        await transfer.delete(ctx)
