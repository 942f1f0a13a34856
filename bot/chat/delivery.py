"""Sending a presentation to Discord: the answer, then reports, then edits of older messages.

The action is committed by now, so nothing that fails here may say otherwise.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import discord

from bot.chat import editor, members, sending
from bot.chat.bot import Bot
from bot.chat.editor import Editor
from bot.chat.members import Members
from bot.chat.responder import Responder
from bot.render import live_messages, offers, verbs
from bot.render.actions import Presentation, Rewrite, present
from bot.render.live_messages import Post
from bot.render.reply import Reply, Style
from bot.store.files import StoreError
from bot.store.live_messages import Kind, LiveMessage
from bot.store.store import CommittedAction
from bot.store.viewed_actions import action_views

log = logging.getLogger(__name__)
_CANNOT_POST = "⚠ It is done, but I could not post here. Press the button to tell the players."


async def remember(bot: Bot, post: Post, id: int) -> None:
    """Record a message that was just sent, so that it is kept up to date."""
    with suppress(StoreError):  # then it only goes without its edits
        async with bot.store.live_messages.at(post.view.id) as messages:
            if live_messages.can_change(post.view, post.message, newest=True):
                messages[id] = replace(post.message, id=id, shown=editor.checksum(post.reply))
            else:
                messages.pop(id, None)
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
    committed: CommittedAction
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
            self.bot.store.posted(self.committed, id)
            await remember(self.bot, post, id)

    async def _send(self, post: Post) -> int | None:
        return await self._post(post)

    async def _post(self, post: Post) -> int | None:
        """Post an ordinary message, without its picture or file if that fails. Return its id."""
        has_extras = post.picture or sending.overflows(post.reply)
        for extras in (True, False) if has_extras else (False,):
            try:
                return await sending.post(
                    self.members, post.message.scene, post.reply, extras=extras
                )
            except sending.UNDELIVERED as error:
                if await self._may_have_arrived(post, error):
                    break
        return None

    async def _may_have_arrived(self, post: Post, error: Exception) -> bool:
        """A message in doubt is sent again only if its channel shows that nothing has come."""
        if not isinstance(error, sending.InDoubtError):
            return False
        with suppress(*sending.UNDELIVERED):
            channel = await self.bot.fetch_channel(int(post.message.scene))
            if last := getattr(channel, "last_message_id", None):
                return bool(last > self._known)
        return True

    async def _report(self, report: Post) -> None:
        if id := await self._send(report):
            self._known = id
            # An action's entry has room for the id of one report.
            handing_back = [
                post for post in self.presentation.reports if post.message.kind is not Kind.TEXT
            ]
            if handing_back == [report]:
                self.bot.store.reported(self.committed, id)
            await remember(self.bot, report, id)

    async def _rewrite(self, rewrite: Rewrite) -> None:
        store, table = self.bot.store, self.committed.stored.id
        entry = await store.editable_entry(table, rewrite.action)
        if entry is None or not entry.message or int(entry.message) == self._message:
            return
        if rewrite.deletes and await self._delete(entry.channel, int(entry.message)):
            return
        *lines, last = rewrite.reply.lines
        link = f" · [jump](<{self._link}>)" if isinstance(self.presentation.answer, Post) else ""
        content, id = replace(rewrite.reply, lines=[*lines, last + link]), int(entry.message)
        post = live_messages.post(rewrite.view, content, entry.channel, self.committed.entry.id)
        async with store.live_messages.at(table) as messages:
            messages[id] = replace(post.message, id=id, bare=True)

    async def _delete(self, scene: str, id: int) -> bool:
        """Return whether the message is gone."""
        try:
            await self.bot.get_partial_messageable(int(scene)).get_partial_message(id).delete()
        except sending.UNDELIVERED:
            return False
        async with self.bot.store.live_messages.at(self.committed.stored.id) as messages:
            if id in messages:
                messages[id] = replace(messages[id], deleted=True)
        return True

    @property
    def _link(self) -> str:
        return replace(self.committed.entry, message=str(self._message or "")).link

    async def _update_older_messages(self) -> None:
        await self._run_if_needed(Editor(self.members, self.committed.stored.id))

    async def _run_if_needed(self, editing: Editor) -> None:
        with suppress(StoreError):
            async with self.bot.store.live_messages.at(editing.table) as messages:
                if (
                    messages
                    or self.committed.stored.table.rounds
                    or self.committed.stored.table.calls
                ):
                    await editing.run()


async def announce_unasked(
    bot: Bot, committed: CommittedAction, more: Sequence[str] = (), *, only_reports: bool = False
) -> None:
    """Tell of an action with no interaction to answer. Live messages follow it either way."""
    presentation = present(action_views(committed, in_private=only_reports), more)
    if only_reports:
        presentation = replace(presentation, rewrites=())
    await Delivery(Members(bot), committed, presentation).run()


@dataclass
class Answering(Delivery):
    """Tells of an action in answer to the command, press or form that made it."""

    responder: Responder
    # Set if what was typed is secret. It is the private reply, and all else is posted apart.
    aside: Reply | None = None
    # They go with the answer and are not kept, so the first edit that works takes them off.
    warnings: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.interaction = self.responder.interaction
        self._known = self.interaction.id  # ids rise with time, whatever they are of

    def _warning(self, content: Reply) -> Reply:
        if not self.warnings:
            return content
        return replace(content, ending=[*self.warnings, *content.ending])

    async def _answer(self) -> None:
        presentation, answer = self.presentation, self.presentation.answer
        on_panel = await self._update_panel()
        with suppress(StoreError):
            if presentation.addition and await self._add(presentation.addition, on_panel=on_panel):
                return
            if presentation.is_quiet and (on_panel or await self._update_pressed_message()):
                return
        if isinstance(answer, Reply):
            await self._try_reply(answer)
        elif self.aside:
            await self._answer_apart(answer, self.aside)
        elif answer.message.scene != str(self.interaction.channel_id):
            await self._answer_elsewhere(answer)
        else:
            await self._answered(answer, await self._reply_or_post(answer))

    async def _try_reply(self, content: Reply, *, in_place: bool = False) -> bool:
        """Return whether Discord took it."""
        try:
            await self.responder.reply(self._warning(content), in_place=in_place)
        except sending.UNDELIVERED as error:
            self._log_unanswered(error)
            return False
        return True

    def _log_unanswered(self, error: Exception) -> None:
        action, table = self.committed.entry.id, self.committed.stored.id
        log.warning(
            "Action %d at table %d was not answered: %s", action, table, sending.cause(error)
        )

    async def _reply_or_post(self, post: Post) -> int | None:
        try:
            return await self.responder.reply(self._warning(post.reply))
        except sending.UNDELIVERED as error:
            self._log_unanswered(error)
            if getattr(error, "code", 0) == sending.ALREADY_ANSWERED:
                return None
            if await self._may_have_arrived(post, error):
                return None
        # An ordinary message still carries the hand-off. Failing that, /status has it.
        return await self._post(replace(post, picture=None))

    async def _answer_apart(self, post: Post, aside: Reply) -> None:
        """Answer in private, and post the result as an ordinary message, which shows no options."""
        was_answered = await self._try_reply(aside)
        await self._answered(post, await self._post(post))
        if not self._message:
            publish = verbs.Publish(self.committed.entry.id).button(
                "Post it", post.view.id, Style.MAIN
            )
            offer = Reply([*aside.lines, _CANNOT_POST], [publish, *aside.buttons])
            await self._try_reply(offer, in_place=was_answered)

    async def _answer_elsewhere(self, post: Post) -> None:
        """Post the result in its scene, and tell only whoever pressed here."""
        with suppress(*sending.UNDELIVERED):
            await self.responder.defer()
        await self._answered(post, await self._post(post))
        where = f"<#{post.message.scene}>"
        done = f"Done, in {where} · [jump](<{self._link}>)"
        await self._try_reply(
            Reply([done if self._message else f"Done, but I could not post it in {where}."])
        )

    async def _send(self, post: Post) -> int | None:
        is_here = post.message.scene == str(self.interaction.channel_id)
        if is_here and self.responder.is_answered and not self.aside:
            try:
                return await self.responder.reply(post.reply)  # which needs no permission
            except sending.UNDELIVERED as error:
                if await self._may_have_arrived(post, error):
                    return None
        id = await self._post(post)
        if not id and is_here and self.aside and isinstance(self.presentation.answer, Reply):
            await self._try_reply(Reply([_CANNOT_POST], [verbs.ShareStatus().button("Post it")]))
        return id

    # The message that was pressed

    @property
    def _pressed(self) -> int:
        """The id of the message whose button made the action, while an answer can still edit it."""
        message = self.interaction.message
        return message.id if message and not self.responder.is_answered else 0

    async def _update_panel(self) -> bool:
        """If a private panel was pressed, answer by updating it. Return whether that was done."""
        message = self.interaction.message
        if not self._pressed or message is None or not message.flags.ephemeral:
            return False
        panel = self._panel_after_press(message)
        return panel is not None and await self._try_reply(panel, in_place=True)

    def _panel_after_press(self, message: discord.Message) -> Reply | None:
        """Return a private message as it should now be, or None if it is no panel."""
        view, had = self.committed.view(), sending.buttons_on(message)
        for button in had if view.story else ():
            if draw := self.bot.panels.get(type(verbs.read(button.press))):
                panel: Reply = draw(view, self.interaction.id)
                return panel
        if not any(map(offers.is_for_a_round, had)):
            return None
        return Reply([message.content], offers.renewed(view, had, view.counter), keeps_files=True)

    async def _add(self, post: Post, *, on_panel: bool) -> bool:
        """Add the action to an earlier message, if it was made there or on a panel."""
        id, store, previous = post.message.id, self.bot.store, self.committed.previous
        if id != self._pressed and not (
            on_panel and previous and await store.editable_entry(post.view.id, previous.id)
        ):
            return False
        async with store.live_messages.at(post.view.id) as messages:
            post = replace(post, newest=editor.is_newest(messages, post.message))
            if not await self._write(messages, post.message, post.reply):
                return False
            await self._answered(post, id)
        return True

    async def _update_pressed_message(self) -> bool:
        """Answer by bringing the pressed message up to date, if it needs that."""
        id, table = self._pressed, self.committed.stored.id
        async with self.bot.store.live_messages.at(table) as messages:
            content = (await Editor(self.members, table).fresh(messages)).get(id)
            if not content or not content.lines:
                return False
            return await self._write(messages, messages[id], content)

    async def _write(self, messages: editor.Messages, message: LiveMessage, content: Reply) -> bool:
        """Edit a message now, as the answer if it was pressed. Return whether that worked."""
        id, shown = message.id, 0
        if self.bot.edits.is_busy(id):
            return False
        with self.bot.edits.holding(id), suppress(*sending.UNDELIVERED):
            if id != self._pressed:
                await editor.edit(self.members, message, content)
                shown = editor.checksum(content)
            elif await self._try_reply(content, in_place=True):
                shown = editor.checksum(content)
        if id in messages:
            messages[id] = replace(messages[id], shown=shown)
        return shown != 0

    async def _update_older_messages(self) -> None:
        with suppress(*sending.UNDELIVERED, StoreError):
            await self._remove_stale_buttons()
        editing, here = (
            Editor(self.members, self.committed.stored.id),
            str(self.interaction.channel_id),
        )
        await self._run_if_needed(editing)
        refused = here in editing.forbidden and self.members.is_private_thread(here, "")
        if refused and not self.warnings:
            with suppress(*sending.UNDELIVERED):
                await self.responder.reply(Reply([members.NOT_IN_THREAD]))

    async def _remove_stale_buttons(self) -> None:
        """Take them off the message that was pressed, unless it is a live one."""
        message = self.interaction.message
        if message is None or message.flags.ephemeral or message.id == self._message:
            return
        async with self.bot.store.live_messages.at(self.committed.stored.id) as messages:
            if message.id in messages:
                return
        view, had = self.committed.view(public=True), sending.buttons_on(message)
        if any(isinstance(verbs.read(button.press), verbs.OpenSpendPanel) for button in had):
            return  # it was once the newest in a round, and has been dealt with since
        left = [button for button in had if not offers.is_stale(view, button.press)]
        if left != had:
            await message.edit(view=sending.component_view(left))
