"""Sending a presentation to Discord: the answer, then reports, then edits of older messages.

The action is committed by now, so nothing that fails here may say otherwise.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bot.client import Bot
from bot.service.live_messages import Kind
from bot.service.play import Done
from bot.service.views import action_views
from bot.store.files import StoreError
from cogs.ui import editor, reply
from cogs.ui.editor import Editor
from cogs.ui.members import Members
from cogs.ui.present import live_messages
from cogs.ui.present.actions import Presentation, present
from cogs.ui.present.earlier import Rewrite
from cogs.ui.present.live_messages import Post


async def remember(bot: Bot, post: Post, id: int) -> None:
    """Record a message that was just sent, so that it is kept up to date."""
    with suppress(StoreError):  # then it only goes without its edits
        async with bot.store.live_messages.at(post.view.id) as messages:
            messages[id] = replace(post.message, id=id, shown=editor.checksum(post.reply))
            if not live_messages.can_change(post.view, post.message, newest=True):
                del messages[id]
        if post.view.rounds or post.message.kind is not Kind.TEXT:
            await bot.store.save_posted()  # the rest can wait for the next batch


async def adopt(members: Members, post: Post, id: int) -> None:
    """Take in a message that is no action's. In a round, it is now the newest."""
    await remember(members.bot, post, id)
    await Editor(members, post.view.id).run()


@dataclass
class Delivery:
    """Tells of an action with ordinary messages. It needs no interaction."""

    members: Members
    done: Done
    presentation: Presentation
    _message: int | None = field(default=None, init=False)  # the answer's id, if it is public
    _known: int = field(default=0, init=False)  # the newest id from before the next message

    @property
    def bot(self) -> Bot:
        return self.members.bot

    async def run(self) -> None:
        await self._answer()
        for report in self.presentation.reports:
            await self._report(report)
        with suppress(StoreError):
            for rewrite in self.presentation.rewrites:
                await self._rewrite(rewrite)
        await self._update_older_messages()

    async def _answer(self) -> None:
        if isinstance(answer := self.presentation.answer, Post):
            await self._answered(answer, await self._post(answer))

    async def _answered(self, post: Post, id: int | None) -> None:
        if id:
            self._message, self._known = id, max(id, self._known)
            self.bot.store.posted(self.done, id)
            await remember(self.bot, post, id)

    async def _send(self, post: Post) -> int | None:
        return await self._post(post)

    async def _post(self, post: Post) -> int | None:
        """Post an ordinary message, without its picture or file if that fails. Return its id."""
        has_extras = post.picture or reply.overflows(post.reply)
        for extras in (True, False) if has_extras else (False,):
            try:
                return await reply.post(self.members, post.message.scene, post.reply, extras=extras)
            except reply.UNDELIVERED as error:
                if await self._may_have_arrived(post, error):
                    break
        return None

    async def _may_have_arrived(self, post: Post, error: Exception) -> bool:
        """A message in doubt is sent again only if its channel shows that nothing has come."""
        if not isinstance(error, reply.InDoubtError):
            return False
        with suppress(*reply.UNDELIVERED):
            channel = await self.bot.fetch_channel(int(post.message.scene))
            if last := getattr(channel, "last_message_id", None):
                return bool(last > self._known)
        return True

    async def _report(self, report: Post) -> None:
        if id := await self._send(report):
            self._known = id
            # An action's entry has room for the id of one report.
            handing_back = [x for x in self.presentation.reports if x.message.kind is not Kind.TEXT]
            if handing_back == [report]:
                self.bot.store.reported(self.done, id)
            await remember(self.bot, report, id)

    async def _rewrite(self, rewrite: Rewrite) -> None:
        store, table = self.bot.store, self.done.kept.id
        entry = await store.editable_entry(table, rewrite.action)
        if entry is None or not entry.message or int(entry.message) == self._message:
            return
        if rewrite.deletes and await self._delete(entry.channel, int(entry.message)):
            return
        *lines, last = rewrite.reply.lines
        link = f" · [jump](<{self._link}>)" if isinstance(self.presentation.answer, Post) else ""
        content, id = replace(rewrite.reply, lines=[*lines, last + link]), int(entry.message)
        post = live_messages.post(rewrite.view, content, entry.channel, self.done.entry.id)
        async with store.live_messages.at(table) as messages:
            messages[id] = replace(post.message, id=id, bare=True)

    async def _delete(self, scene: str, id: int) -> bool:
        """Return whether the message is gone."""
        try:
            await self.bot.get_partial_messageable(int(scene)).get_partial_message(id).delete()
        except reply.UNDELIVERED:
            return False
        async with self.bot.store.live_messages.at(self.done.kept.id) as messages:
            if id in messages:
                messages[id] = replace(messages[id], deleted=True)
        return True

    @property
    def _link(self) -> str:
        return replace(self.done.entry, message=str(self._message or "")).link

    async def _update_older_messages(self) -> None:
        await self._run_if_needed(Editor(self.members, self.done.kept.id))

    async def _run_if_needed(self, editing: Editor) -> None:
        with suppress(StoreError):
            async with self.bot.store.live_messages.at(editing.table) as messages:
                if messages or self.done.kept.table.rounds or self.done.kept.table.calls:
                    await editing.run()


async def announce_unasked(
    bot: Bot, done: Done, more: Sequence[str] = (), *, only_reports: bool = False
) -> None:
    """Tell of an action with no interaction to answer. Live messages follow it either way."""
    presentation = present(action_views(done, in_private=only_reports), more)
    if only_reports:
        presentation = replace(presentation, rewrites=())
    await Delivery(Members(bot), done, presentation).run()
