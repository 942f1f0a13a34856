"""Sending a presentation to Discord: the reply, then reports, then edits of older messages.

The action is committed by now, so nothing that fails here may say otherwise.
"""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import discord

from bot.service.play import Done
from bot.service.views import table_view
from bot.store.files import StoreError
from cogs.ui import buttons, reply
from cogs.ui.buttons import offers
from cogs.ui.context import Interaction, origin
from cogs.ui.present.actions import Presentation, Report
from cogs.ui.present.refreshes import Refresh
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)
NOT_IN_THREAD = (
    "I am not in this private thread, so I cannot update messages or send reminders here. "
    "Mention me in it once to add me."
)


class _MessageKey(NamedTuple):
    """Names a message in the edit queue, even before Discord has given it an id."""

    table: int
    action: int
    report: bool


class Delivery:
    def __init__(self, interaction: Interaction, done: Done, presentation: Presentation) -> None:
        self._interaction, self._done, self._presentation = interaction, done, presentation
        self._play, self._edits = interaction.client.service.play, interaction.client.edits
        self._message: int | None = None  # the reply's id, once it is posted
        self._written: set[str] = set()  # the ids of the messages posted or edited
        self._edit_forbidden = False

    async def run(self) -> None:
        presentation, id = self._presentation, self._done.entry.id
        own, own_report = self._key(id), self._key(id, report=True)
        # Queued before any await, so that edits keep the order of the commits.
        for refresh in presentation.refreshes:
            if not refresh.link:
                self._queue(refresh)
        with self._edits.holding(own), self._edits.holding(own_report):
            overwritten = await self._answer()
            for report in presentation.reports:
                await self._send_report(report)
        if presentation.is_live or presentation.reports:
            with suppress(StoreError):  # without its id, a message only goes without its edits
                await self._play.save_posted()
        await self._send_refreshes(overwritten)
        for key in (own, own_report):  # later actions may have queued edits of these meanwhile
            await self._edits.send(key)
        with suppress(*reply.UNDELIVERED):
            await self._remove_stale_buttons()
            if self._edit_forbidden and origin(self._interaction).private:
                await reply.tell(self._interaction, [NOT_IN_THREAD])

    def _key(self, action: int, *, report: bool = False) -> _MessageKey:
        return _MessageKey(self._done.kept.id, action, report)

    # The reply

    async def _answer(self) -> int:
        """Send the reply. Return the action whose message it overwrote, or 0."""
        answer, replaces = self._presentation.reply, self._presentation.replaces
        in_place = self._was_pressed_on(replaces) and not self._edits.is_busy(self._key(replaces))
        try:
            await self._send_reply(answer, in_place=in_place)
        except reply.UNDELIVERED as error:
            action, table = self._done.entry.id, self._done.kept.id
            log.warning(
                "Action %d at table %d was not answered: %s", action, table, reply.cause(error)
            )
            # An ordinary message still carries the hand-off. Failing that, /status has it.
            if answer.public and getattr(error, "code", 0) != reply.ALREADY_ANSWERED:
                self._message, in_place = await self._post(self._done.entry.channel, answer), False
        if self._message and answer.public:
            self._play.posted(self._done, self._message)
            self._written.add(str(self._message))
        return replaces if in_place else 0

    def _was_pressed_on(self, action: int) -> bool:
        """Return whether the interaction is a press on this action's message, still unanswered."""
        entry, message = self._done.earlier.get(action), self._interaction.message
        if entry is None or message is None or self._interaction.response.is_done():
            return False
        return entry.message == str(message.id)

    async def _send_reply(self, answer: Reply, *, in_place: bool) -> None:
        if in_place and not answer.public:
            await self._answer_on_board(self._presentation.replaces)
        elif answer.public and self._done.entry.channel != str(self._interaction.channel_id):
            self._message = await self._answer_elsewhere(answer)
        else:
            self._message = await reply.send(self._interaction, answer, in_place=in_place)

    async def _answer_on_board(self, round: int) -> None:
        """The board's own change is the whole answer."""
        key, refreshes = self._key(round), self._presentation.refreshes
        board = next(each.reply for each in refreshes if each.action == round and not each.report)
        self._edits.drop(key)
        with self._edits.holding(key):
            message = await reply.send(self._interaction, board or Reply([]), in_place=True)
        self._written.add(str(message))

    async def _answer_elsewhere(self, answer: Reply) -> int | None:
        """Post the result in its scene, and tell only whoever pressed here. Return its id."""
        scene = self._done.entry.channel
        await reply.defer(self._interaction)
        message = await self._post(scene, answer, extras=True)
        if message:
            receipt = f"Done, in <#{scene}> · [jump](<{self._link_to(message)}>)"
        else:
            receipt = f"Done, but I could not post it in <#{scene}>. `/status` there shows it."
        with suppress(*reply.UNDELIVERED):
            await reply.tell(self._interaction, [receipt])
        return message

    def _link_to(self, message: int | None) -> str:
        return replace(self._done.entry, message=str(message or "")).link

    async def _post(self, scene: str, content: Reply, *, extras: bool = False) -> int | None:
        """Post an ordinary message, without its extras if they fail. Return its id."""
        channel = self._interaction.client.get_partial_messageable(int(scene))
        for with_extras in (True, False) if extras else (False,):
            with suppress(*reply.UNDELIVERED):
                return (await channel.send(**reply.message(content, extras=with_extras))).id
        return None

    async def _send_report(self, report: Report) -> None:
        interaction, message = self._interaction, None
        if report.scene == str(interaction.channel_id) and interaction.response.is_done():
            with suppress(*reply.UNDELIVERED):  # a follow-up needs no permission
                message = await reply.send(interaction, report.reply)
        message = message or await self._post(report.scene, report.reply)
        # An action's entry has room for the id of one report.
        handing_back = [each for each in self._presentation.reports if each.hands_back]
        if message and handing_back == [report]:
            self._play.reported(self._done, message)

    # Older messages

    def _queue(self, refresh: Refresh) -> None:
        key = self._key(refresh.action, report=refresh.report)
        self._edits.put(key, partial(self._edit, refresh))

    async def _send_refreshes(self, overwritten: int) -> None:
        for refresh in self._presentation.refreshes:
            if refresh.link and refresh.action != overwritten:  # only now is there a link to give
                self._queue(refresh)
            await self._edits.send(self._key(refresh.action, report=refresh.report))

    async def _edit(self, refresh: Refresh) -> None:
        """An old message that stays as it was is harmless, so a failure is not retried."""
        try:
            message = await self._find_message(refresh)
            if message and self._interaction.app_permissions.view_channel:
                self._written.add(str(message.id))
                await message.edit(**self._edit_arguments(refresh))
        except (*reply.UNDELIVERED, StoreError) as error:
            self._edit_forbidden |= isinstance(error, discord.Forbidden)

    async def _find_message(self, refresh: Refresh) -> discord.PartialMessage | None:
        entry = await self._play.editable_entry(self._done.kept.id, refresh.action)
        if entry is None or not (id := entry.report if refresh.report else entry.message):
            return None
        scene = int(refresh.scene or entry.channel)
        return self._interaction.client.get_partial_messageable(scene).get_partial_message(int(id))

    def _edit_arguments(self, refresh: Refresh) -> dict[str, Any]:
        content = refresh.reply
        if content is None:
            return {"view": None}
        if refresh.link and self._presentation.reply.public:
            line = f"{content.lines[0]} · [jump](<{self._link_to(self._message)}>)"
            content = replace(content, lines=[line])
        return reply.edit(content, extras=False)

    async def _remove_stale_buttons(self) -> None:
        """Take them off the message that was pressed, unless something else rewrites it."""
        message = self._interaction.message
        if message is None or message.flags.ephemeral or self._is_rewritten(message):
            return
        view, counter = table_view(self._done.kept), self._done.kept.counter
        had = buttons.on(message)
        left = [button for button in had if not offers.is_stale(view, counter, button.press)]
        if left != had:
            await message.edit(view=buttons.view(left))

    def _is_rewritten(self, message: discord.Message) -> bool:
        refreshed = {each.action for each in self._presentation.refreshes if not each.report}
        queued = {entry.message for id, entry in self._done.earlier.items() if id in refreshed}
        return str(message.id) in self._written | queued
