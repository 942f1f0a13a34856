"""Making a move, and delivering what `present` says of it."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.rules.hands import Stage
from bot.rules.moves import stage
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Move, Turn
from bot.service.play import Done
from bot.store.files import StoreError
from bot.text import lookup
from cogs.ui import buttons, offers, reply
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, origin
from cogs.ui.present import Report, Showing, present
from cogs.ui.refreshes import Refresh
from cogs.ui.reply import Reply

logger = logging.getLogger(__name__)
NOT_IN_THREAD = (
    "I am not in this private thread, so I cannot update messages or send reminders here. "
    "Mention me in it once to add me."
)


def who(turn: Turn, text: str | None) -> int:
    """The protagonist that an `as` option means."""
    return lookup.protagonist(turn.view, turn.actor.person, text).id


def holder(turn: Turn, text: str | None) -> int:
    """Like `who`, for a move that needs an open hand."""
    return lookup.holder(turn.view, turn.actor.person, text, Stage.OPEN, turn.actor.scene).id


def to_post(turn: Turn, character: Character) -> int:
    """The id of someone just looked up, who will be shown by the name that was typed."""
    if isinstance(character, Antagonist):
        stage.show_as(turn, character.id, character.name)
    return character.id


async def act(interaction: Interaction, move: Move, note: str | None = None) -> None:
    done = await interaction.client.service.play.act(origin(interaction), move, note or "")
    await announce(interaction, done)


def narrated(move: Move) -> Move:
    """Check the role before the options, so that an error cannot leak a secret."""

    def checked(turn: Turn) -> None:
        turn.require_narrator()
        move(turn)

    return checked


async def narrate(interaction: Interaction, move: Move, note: str | None = None) -> None:
    """Like `act`, for a move that only a narrator may make."""
    await act(interaction, narrated(move), note)


async def announce(
    interaction: Interaction, done: Done, more: Sequence[str] = (), offered: Sequence[Button] = ()
) -> None:
    """The action is committed, so nothing that fails from here on may say otherwise."""
    await _Delivery(interaction, done, present(done, more, offered)).run()


class _Delivery:
    def __init__(self, interaction: Interaction, done: Done, showing: Showing) -> None:
        self.interaction, self.done, self.showing = interaction, done, showing
        self.play, self.edits = interaction.client.service.play, interaction.client.edits
        self.message: int | None = None
        self.edited: set[str] = set()
        self.shut_out = False

    def _key(self, action: int, *, report: bool = False) -> tuple[int, int, bool]:
        return self.done.kept.id, action, report

    async def run(self) -> None:
        showing, id = self.showing, self.done.entry.id
        own = [self._key(id), self._key(id, report=True)]
        for each in showing.refreshes:
            if not each.link:
                self.edits.want(
                    self._key(each.action, report=each.report), partial(self._edit, each)
                )
        with self.edits.holding(own[0]), self.edits.holding(own[1]):
            replaced = await self._answer()
            for report in showing.reports:
                await self._report(report)
        with suppress(StoreError):  # without its id, a message only goes without its edits
            if showing.lasting or showing.reports:
                await self.play.save_posted()
        for each in showing.refreshes:
            key = self._key(each.action, report=each.report)
            if each.link and each.action != replaced:
                self.edits.want(key, partial(self._edit, each))
            await self.edits.send(key)
        for key in own:
            await self.edits.send(key)
        with suppress(*reply.UNDELIVERED):
            await self._retire_buttons()
            if self.shut_out and origin(self.interaction).private:
                await reply.tell(self.interaction, [NOT_IN_THREAD])

    def _pressed_on(self, action: int) -> bool:
        entry, message = self.done.earlier.get(action), self.interaction.message
        fresh = not self.interaction.response.is_done()
        return bool(entry and message and entry.message == str(message.id) and fresh)

    async def _answer(self) -> int:
        """Send the reply. Give the action whose message it was written over, or 0."""
        interaction, told, replaces = self.interaction, self.showing.reply, self.showing.replaces
        in_place = self._pressed_on(replaces) and not self.edits.is_busy(self._key(replaces))
        try:
            if in_place and not told.public:
                await self._answer_on_board(replaces)
            elif told.public and self.done.entry.channel != str(interaction.channel_id):
                self.message = await self._answer_elsewhere(told)
            else:
                self.message = await reply.send(interaction, told, in_place=in_place)
        except reply.UNDELIVERED as error:
            logger.warning(
                "Action %d at table %d was not answered: %s",
                *(self.done.entry.id, self.done.kept.id, reply.cause(error)),
            )
            # An ordinary message still carries the hand-off. Failing that, /status has it.
            if told.public and getattr(error, "code", 0) != reply.ALREADY_ANSWERED:
                self.message, in_place = await self._post(self.done.entry.channel, told), False
        if self.message and told.public:
            self.play.posted(self.done, self.message)
            self.edited.add(str(self.message))
        return replaces if in_place else 0

    async def _answer_on_board(self, round: int) -> None:
        """The board's own change is the whole answer."""
        key = self._key(round)
        board = next(r for r in self.showing.refreshes if r.action == round and not r.report)
        self.edits.drop(key)
        with self.edits.holding(key):
            self.edited.add(
                str(await reply.send(self.interaction, board.reply or Reply([]), in_place=True))
            )

    async def _answer_elsewhere(self, told: Reply) -> int | None:
        """The result belongs in its scene. Here, only whoever pressed hears of it."""
        scene = self.done.entry.channel
        await reply.defer(self.interaction)
        message = await self._post(scene, told, extras=True)
        with suppress(*reply.UNDELIVERED):
            if message:
                link = replace(self.done.entry, message=str(message)).link
                await reply.tell(self.interaction, [f"Done, in <#{scene}> · [jump](<{link}>)"])
            else:
                lead = f"Done, but I could not post it in <#{scene}>. `/status` there shows it."
                await reply.tell(self.interaction, [lead])
        return message

    async def _post(self, scene: str, told: Reply, *, extras: bool = False) -> int | None:
        channel = self.interaction.client.get_partial_messageable(int(scene))
        for attempt in dict.fromkeys((extras, False)):
            with suppress(*reply.UNDELIVERED):
                return (await channel.send(**reply.message(told, extras=attempt))).id
        return None

    async def _report(self, report: Report) -> None:
        message = None
        if report.scene == str(self.interaction.channel_id) and self.interaction.response.is_done():
            with suppress(*reply.UNDELIVERED):  # a follow-up needs no permission
                message = await reply.send(self.interaction, report.reply)
        message = message or await self._post(report.scene, report.reply)
        if message and [each for each in self.showing.reports if each.hands_back] == [report]:
            self.play.reported(self.done, message)

    async def _edit(self, refresh: Refresh) -> None:
        """An old message that stays as it was is harmless, so a failure is not retried."""
        try:
            entry = await self.play.ours(self.done.kept.id, refresh.action)
            id = entry and (entry.report if refresh.report else entry.message)
            if not entry or not id or not self.interaction.app_permissions.view_channel:
                return
            told, scene = refresh.reply, refresh.scene or entry.channel
            if told and refresh.link and self.showing.reply.public:
                link = replace(self.done.entry, message=str(self.message or "")).link
                told = replace(told, lines=[f"{told.lines[0]} · [jump](<{link}>)"])
            self.edited.add(id)
            channel = self.interaction.client.get_partial_messageable(int(scene))
            parts = reply.edit(told, extras=False) if told else {"view": None}
            await channel.get_partial_message(int(id)).edit(**parts)
        except (*reply.UNDELIVERED, StoreError) as error:
            self.shut_out |= isinstance(error, discord.Forbidden)

    async def _retire_buttons(self) -> None:
        """Take the spent buttons off the message that was pressed, if nothing else has."""
        message = self.interaction.message
        if message is None or message.flags.ephemeral or str(message.id) in self.edited:
            return
        kept_up = (entry.message for id, entry in self.done.earlier.items() if self._is_kept_up(id))
        had = buttons.on(message)
        left = [each for each in had if not offers.is_spent(self.done.kept, each.press)]
        if left != had and str(message.id) not in kept_up:
            await message.edit(view=buttons.view(left))

    def _is_kept_up(self, action: int) -> bool:
        return any(each.action == action and not each.report for each in self.showing.refreshes)
