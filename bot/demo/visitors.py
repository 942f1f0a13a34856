"""People at the demo's table. The page posts a typed command as chat, so they run it themselves."""

from collections.abc import Sequence
from typing import Any

import discord
import simcord
from discord.ext import commands
from simcord.actors import MessageLike

from bot.demo import typed
from bot.render import markup
from bot.rules.errors import RuleError

_PRIVATE = discord.MessageFlags.ephemeral.flag


class Visitor(simcord.MemberActor):
    def __init__(
        self, env: simcord.Env, member: simcord.MemberActor, people: Sequence[simcord.MemberActor]
    ) -> None:
        super().__init__(env, member.guild, member.user)
        self.env = env
        self.people = people

    async def send(
        self,
        channel: simcord.ChannelHandle,
        content: str = "",
        *,
        reply_to: MessageLike | None = None,
        attachments: Sequence[tuple[str, bytes]] = (),
    ) -> discord.Message:
        """Post chat as it is, or run a typed command. Return the message or the answer."""
        if not typed.is_command(content):
            return await super().send(channel, content, reply_to=reply_to, attachments=attachments)
        try:
            answer = await self._run(channel, content)
        except RuleError as error:
            # The page empties its box, so the text comes back to be copied.
            echo = markup.clip(content.replace("`", "").strip(), 1200)
            refusal = f"{error.word(markup.escape)}\n```\n{echo}\n```"
            answer = self._reply_privately(channel, refusal)
        self._scroll_to(answer.id)
        return answer

    async def click(self, message: MessageLike, **which: Any) -> simcord.InteractionResult:
        result = await super().click(message, **which)
        self._scroll_to_newest(result)
        return result

    async def submit_modal(
        self, shown: simcord.InteractionResult, values: dict[str, Any]
    ) -> simcord.InteractionResult:
        result = await super().submit_modal(shown, values)
        self._scroll_to_newest(result)
        return result

    def _scroll_to_newest(self, result: simcord.InteractionResult) -> None:
        if answer := result.followups[-1] if result.followups else result.response:
            there = self.env.backend.messages[answer.channel_id].values()
            public = (each.id for each in there if not each.flags & _PRIVATE)
            self._scroll_to(max([answer.id, *public]))  # a panel's result is posted below it

    def _scroll_to(self, message: int) -> None:
        """Scroll to a message, since a page stops following the channel if a picture loads late.

        simcord has no public way to move a browser's page.
        """
        preview = self.env._preview
        for page in preview._pages.values() if preview else ():
            if page.viewer is self:
                page.target_id, page.window_end_id = message, None

    async def _run(self, channel: simcord.ChannelHandle, content: str) -> discord.Message:
        command, options = typed.read(content, self._server(channel))
        try:
            result = await self.slash(channel, command, **options)
        except simcord.OptionError as error:
            raise RuleError("{}.", str(error)) from None
        if result.modal:
            raise RuleError(
                f"`/{command}` opens a form, which this page shows only for a command from its "
                f"menu. {typed.FROM_THE_MENU}"
            )
        if result.response is None:
            raise RuleError(f"`/{command}` ran, but the bot left no answer.")
        return result.response.message

    def _server(self, channel: simcord.ChannelHandle) -> typed.Server:
        bot = self.env.bot
        assert isinstance(bot, commands.AutoShardedBot)
        return typed.Server.of(
            bot.tree,
            {person.name: person for person in self.people},
            {str(each.name): each for each in (*self.guild.channels.values(), *channel.threads)},
        )

    def _reply_privately(self, channel: simcord.ChannelHandle, text: str) -> discord.Message:
        """Create a private reply directly, since there is no interaction for the bot to answer."""
        backend = self.env.backend
        user = {"id": str(self.id), "username": self.name, "discriminator": "0", "avatar": None}
        message = backend.create_message(
            channel.id,
            backend.bot_user.id,
            text,
            flags=discord.MessageFlags(ephemeral=True).value,
            interaction_metadata={
                "id": str(backend.snowflake()),
                "type": discord.InteractionType.application_command.value,
                "user": user,
                "authorizing_integration_owners": {},
            },
            broadcast=False,
        )
        return simcord.ResponseMessage(self.env, message).message
