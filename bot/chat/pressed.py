"""Answering a press with no new message: by editing the one pressed, or the turn it adds to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.chat import refreshing, sending
from bot.chat.panels import NextPanel
from bot.chat.responder import Responder
from bot.render import actions, live_messages, offers, verbs
from bot.render.message import Button, Message
from bot.store.files import StoreError
from bot.store.store import CommittedAction
from bot.store.viewed_actions import ActionViews


async def answer(
    asker: Responder,
    committed: CommittedAction,
    views: ActionViews,
    own: Message,
    more: Sequence[str],
    offered: Sequence[Button],
    panel: NextPanel | None,
) -> int | None:
    """Tell of an action by an edit, in place of its `own` message, or else return None.

    Return the id of the message that now shows it, or 0 if a board or a call says enough.
    """
    message = asker.interaction.message
    if message is None or asker.is_answered:
        return None
    if panel:
        await panel.update(own.lines if views.here and not own.public else ())
    on_panel = panel is not None and panel.is_shown
    if not views.here:
        return None
    with suppress(StoreError, *sending.UNDELIVERED):
        added = None if offered else actions.added(views.here, own, more)
        if added and await _add(asker, committed, added, message.id, on_panel=on_panel):
            return added.at.live.id
    return 0 if on_panel and not own.public else None


async def _add(
    asker: Responder, committed: CommittedAction, added: Message, pressed: int, *, on_panel: bool
) -> bool:
    """Write the action onto an earlier message, if it was made there or on a panel."""
    store, view, live = asker.bot.store, added.at.view, added.at.live
    previous = committed.previous
    if live.id != pressed and not (
        on_panel and previous and await store.editable_entry(view.id, previous.id)
    ):
        return False
    async with store.live_messages.at(view.id) as messages:
        if not refreshing.is_newest(messages, live):
            added = replace(
                live_messages.as_message(view, live, newest=False), picture=added.picture
            )
        if not await refreshing.write(asker.members, messages, added, None if on_panel else asker):
            return False
        store.posted(view.id, committed.id, message=live.id)
        await refreshing.remember(asker.bot, added, live.id)
    return True


async def remove_stale_buttons(
    asker: Responder, committed: CommittedAction, answer: int | None
) -> None:
    """Take them off the message that was pressed, unless it is a live one."""
    message = asker.interaction.message
    if message is None or message.flags.ephemeral or message.id == answer:
        return
    async with asker.bot.store.live_messages.at(committed.stored.id) as messages:
        if message.id in messages:
            return
    view, had = committed.view(public=True), sending.buttons_on(message)
    if any(isinstance(verbs.read(button.press), verbs.OpenSpendPanel) for button in had):
        return  # it was once the newest in a round, and has been dealt with since
    left = [button for button in had if not offers.is_stale(view, button.press)]
    if left != had:
        with suppress(*sending.UNDELIVERED):
            await sending.edit(asker.members, asker.here, message.id, Message([], left))
