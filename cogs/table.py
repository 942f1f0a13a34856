"""/table: everything about running one, short of play."""

from dataclasses import replace
from typing import Any, Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Bot
from bot.parse import cards_and_numbers, characters, spend_options
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.judge import LowFoils
from bot.rules.moves import cast, doom, running
from bot.rules.names import tidy
from bot.rules.table import Opposition
from bot.rules.turn import Turn
from bot.text import sheets
from cogs.ui import attendance, links, reply, suggest, transfer
from cogs.ui.announce import act, announce, narrate, narrator_only, share
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, members, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import Option

Place = app_commands.AppCommandChannel | app_commands.AppCommandThread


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
        interaction: Interaction,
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
            old = turn.table.settings
            c, d, h, s = (new or was for new, was in zip(names, old.qualities, strict=True))
            running.configure(turn, replace(old, qualities=(c, d, h, s), **changes))

        if changes or any(names):
            await announce(
                interaction, await self.service.play.configure(origin(interaction), move)
            )
        else:
            kept = await self.service.play.look(origin(interaction))
            sharing = verbs.ShareSettings().button("Share", kept.id)
            await reply.tell(interaction, sheets.settings(kept.view().settings), sharing)

    @handles(verbs.ShareSettings)
    async def share_settings(self, interaction: Interaction, _: verbs.ShareSettings) -> None:
        table = (await self.service.play.look(origin(interaction))).view()
        await share(interaction, reply.Reply(sheets.settings(table.settings)))

    @slash(
        "player",
        "Narrator: hand a protagonist to someone else, or mark their player away",
        who=Option("Which protagonist, seated or not", suggest.any_protagonists),
        user="Their new player",
        away="Whether calls to everyone and reminders skip their player",
    )
    async def player(
        self,
        interaction: Interaction,
        who: str,
        user: discord.User | None = None,
        away: bool | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            id = characters.any_protagonist(turn.view, turn.actor.person, who).id
            if user is None and away is None:
                raise RuleError("Give the `user` who is to play them, or set `away`.")
            if user and user.bot:
                raise RuleError("A bot cannot play. Pick a person.")
            if user:
                cast.hand_over(turn, id, str(user.id))
            if away is not None:
                cast.mark_away(turn, id, away=away)

        done = await self.service.play.change_player(origin(interaction), narrator_only(move))
        await announce(interaction, done)
        if user:
            await attendance.release_the_shut_out(self.bot, done.kept.guild, done.kept.id)

    @slash(
        "narrator",
        "Narrator, or Manage Channels: add or remove a narrator",
        user="Which person",
        remove="Remove them instead",
    )
    async def narrator(
        self, interaction: Interaction, user: discord.User, remove: bool = False
    ) -> None:
        if user.bot and not remove:
            raise RuleError("A bot cannot narrate. Pick a person.")
        await act(interaction, lambda turn: running.appoint(turn, str(user.id), remove=remove))

    @slash(
        "link",
        "Narrator: let another channel or a forum share this table",
        channel="Which channel or forum",
        private="Keep what happens there from the rest (default: if a player cannot see it)",
    )
    async def link(
        self,
        interaction: Interaction,
        channel: app_commands.Transform[Place, _Linkable],
        remove: bool = False,
        private: bool | None = None,
    ) -> None:
        if channel.type is discord.ChannelType.category:
            raise RuleError("That is a category. Pick a channel or a forum.")
        parent = (
            str(channel.parent_id) if isinstance(channel, app_commands.AppCommandThread) else None
        )
        may, here = channel.permissions, origin(interaction)
        writes = may.send_messages_in_threads if parent else may.send_messages
        if remove:
            await announce(interaction, await self.service.links.remove(here, str(channel.id)))
            return
        if not (may.view_channel and writes):
            raise RuleError("You can only link a channel that you can write in. Pick another.")
        if channel.type is discord.ChannelType.private_thread:
            if private is False:
                raise RuleError("A private thread is always a private place. Leave `private` out.")
            private = True
        done, more = await links.add(members(interaction), here, str(channel.id), parent, private)
        if here.private and here.channel == done.kept.channel:
            more.append(
                "⚠ This table lives in a private thread. That channel can now read its log."
            )
        await announce(interaction, done, more, checking=(here.channel, str(channel.id)))

    @slash(
        "tokens",
        "Narrator: move tokens by hand, in the open",
        from_=Option("The pool, Doom, or a protagonist", suggest.piles),
        to=Option("The pool, Doom, or a protagonist", suggest.piles),
        amount=Option("How many", span=limits.AMOUNT),
    )
    async def tokens(self, interaction: Interaction, from_: str, to: str, amount: int) -> None:
        def move(turn: Turn) -> None:
            doom.move_tokens(
                turn,
                spend_options.pile(turn.view, from_),
                spend_options.pile(turn.view, to),
                amount,
            )

        await narrate(interaction, move)

    @slash("export", "Narrator: get the table as a file, with a transcript, in private")
    async def export(self, interaction: Interaction) -> None:
        await transfer.export(interaction)

    @slash(
        "import", "Load an exported table here, and become its narrator", file="From /table export"
    )
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        await transfer.restore(interaction, file)

    @handles(verbs.ReplaceTable)
    async def press_replace(self, interaction: Interaction, verb: verbs.ReplaceTable) -> None:
        files = interaction.message.attachments if interaction.message else []
        await transfer.restore(interaction, files[0] if files else None, verb.counter)

    @slash("delete", "Narrator: erase this table and its log for good")
    async def delete(self, interaction: Interaction) -> None:
        await transfer.ask_to_delete(interaction)

    @handles(verbs.DeleteTable)
    async def press_delete(self, interaction: Interaction, verb: verbs.DeleteTable) -> None:
        await transfer.delete(interaction, verb.counter)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Table(bot))
