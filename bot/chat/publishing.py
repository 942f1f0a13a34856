"""The one way to publish: answer whoever asked, post the rest, record it all, and refresh.

An action is committed as untold, and stays so until Discord has taken or refused its messages.
So a hand-off that a crash or an outage held back is found again, and posted late.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.chat import pressed, refreshing, sending
from bot.chat.bot import Bot, now
from bot.chat.members import NOT_IN_THREAD, Members
from bot.chat.panels import NextPanel
from bot.chat.responder import Responder
from bot.render import actions, live_messages, verbs
from bot.render.message import Button, Message, Style
from bot.rules.views import tells_a_secret
from bot.store import history, untold
from bot.store.files import DamageError, StoreError
from bot.store.live_messages import Kind
from bot.store.store import CommittedAction
from bot.store.viewed_actions import ActionViews, action_views

log = logging.getLogger(__name__)

_CANNOT_POST = "⚠ It is done, but I could not post here. Press the button to tell the players."


async def send(
    members: Members,
    content: Message,
    asker: Responder | None = None,
    *,
    when_sent: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Send a public message that tells of no action, or raise. In a round, it is the newest."""
    id = await _deliver(members, content, asker)
    if when_sent:  # before the edits, which may take long
        await when_sent()
    if id and content.at.view.id:
        await refreshing.remember(members.bot, content, id)
        await refreshing.refresh(members, content.at.view.id)


async def _deliver(members: Members, content: Message, asker: Responder | None) -> int | None:
    if asker and content.at.scene == asker.here:
        return await asker.reply(content)
    return await sending.post(members, content.at.scene, content)


async def tell(
    members: Members,
    committed: CommittedAction,
    more: Sequence[str] = (),
    offered: Sequence[Button] = (),
    *,
    asker: Responder | None = None,
    aside: Message | None = None,
    panel: NextPanel | None = None,
    in_private: bool = False,
) -> None:
    """Tell of an action. It is committed by now, so nothing that fails here may say otherwise.

    With an `aside`, that is the asker's answer, and all that is public is posted apart from it.
    Their `panel` ends up below whatever is sent.
    """
    bot, table = members.bot, committed.stored.id
    views = action_views(committed, in_private=in_private)
    answer, *reports = actions.messages(views, more, offered)
    bot.refusing.discard(committed.entry.channel)  # play there may mean that it is open again
    with bot.holding((table, committed.id)):
        id = (
            await pressed.answer(asker, committed, views, answer, more, offered, panel)
            if asker
            else None
        )
        is_unsaid = id is None
        if asker and is_unsaid:
            await _answer_first(asker, answer, aside)
        unsent = [answer, *reports] if is_unsaid and answer.public else reports
        if committed.is_late:
            unsent = await _still_owed(
                members, committed, answer, unsent, is_asked=asker is not None
            )
        sent, failures = await _send_each(
            members, committed, answer, unsent, None if aside else asker
        )
        id = id or sent or int(committed.entry.message or 0)
        link = replace(committed.entry, message=str(id)).link if id and answer.public else ""
        with suppress(StoreError):
            if asker or not in_private:
                await _supersede(bot, committed, views, id, link)
        if not any(map(sending.may_pass, failures)):
            bot.store.told(table, committed.id)
    if asker and aside and not (id if answer.public else not failures):
        await _offer_to_post(asker, committed, answer, aside)
    elif asker and is_unsaid and not aside and answer.public and answer.at.scene != asker.here:
        await _say_where(asker, answer.at.scene, link)
    if panel and (is_unsaid or unsent or not panel.is_shown):
        await panel.follow()
    with suppress(StoreError):
        # After a crash, nothing would show that it was private, or what an undo must delete.
        if not views.here or _may_reveal(committed):
            await bot.store.save_posted()
        if asker:
            await pressed.remove_stale_buttons(asker, committed, id)
        await refreshing.refresh_after(members, committed)
    if asker and asker.here in bot.refusing and not asker.warnings:
        await _ask_to_be_added(asker)


def _may_reveal(committed: CommittedAction) -> bool:
    foes_changed = committed.before.antagonists != committed.stored.table.antagonists
    return foes_changed or tells_a_secret(committed.entry.events)


async def _answer_first(asker: Responder, answer: Message, aside: Message | None) -> None:
    """Meet Discord's deadline, where the action's public message cannot be the answer."""
    if private := aside if answer.public else answer:
        await asker.confirm(private)
    elif answer.at.scene != asker.here:
        with suppress(*sending.UNDELIVERED):
            await asker.defer()


async def _send_each(
    members: Members,
    committed: CommittedAction,
    answer: Message,
    messages: Sequence[Message],
    asker: Responder | None,
) -> tuple[int | None, list[Exception]]:
    """Send an action's public messages. Return the answer's id, and any failures."""
    store, table, entry = members.bot.store, committed.stored.id, committed.entry
    others = [each for each in messages if each is not answer]
    reports = [each for each in others if each.at.live.subject] or others
    answer_id, failures = None, list[Exception]()
    for content in messages:
        live = content.at.live
        # A restored backup numbers its actions again, so the time is part of it.
        key = f"{table} {entry.id} {entry.time} {live.scene} {live.kind} {live.subject}"
        try:
            id = await _deliver(members, replace(content, key=key), asker)
        except sending.UNDELIVERED as error:
            cause = sending.cause(error)
            log.warning("Action %d at table %d was not posted: %s", entry.id, table, cause)
            failures.append(error)
            continue
        if id and content is answer:
            answer_id = id
            store.posted(table, entry.id, message=id)
        elif id and reports == [content]:  # an action's entry has room for one
            store.posted(table, entry.id, report=id)
        if asker and not id:  # its first edit then finds it gone, as if it had been deleted
            id = asker.interaction.id
        if id:  # a late one may be an earlier try, given back for its nonce with its old words
            await refreshing.remember(members.bot, content, id, is_true=not committed.is_late)
    return answer_id, failures


async def _still_owed(
    members: Members,
    committed: CommittedAction,
    answer: Message,
    messages: Sequence[Message],
    *,
    is_asked: bool,
) -> list[Message]:
    """Return those of an earlier action's messages that were never posted, and are wanted."""
    table = committed.stored.id
    async with members.bot.store.live_messages.at(table) as known:
        posted = {
            (live.kind, live.subject) for live in known.values() if live.action == committed.id
        }

    def is_owed(content: Message) -> bool:
        live = content.at.live
        if live.kind in (Kind.SUMMARY, Kind.RESULTS):
            return (live.kind, live.subject) not in posted and live_messages.hands_off(content)
        was_posted = committed.entry.message if content is answer else committed.entry.report
        return not was_posted and (is_asked or live_messages.hands_off(content))

    owed = filter(is_owed, messages)
    return [each for each in owed if is_asked or await members.plays_at(each.at.scene, table)]


async def _offer_to_post(
    asker: Responder, committed: CommittedAction, answer: Message, aside: Message
) -> None:
    """A press has no options, and the answer to one needs no permission."""
    said = aside if answer.public else answer
    verb = verbs.Publish(committed.id) if answer.public else verbs.ShareStatus()
    post = verb.button("Post it", committed.stored.id, Style.MAIN)
    offer = Message([*said.lines, _CANNOT_POST], [post, *said.buttons])
    await asker.confirm(offer, in_place=asker.is_answered)


async def _say_where(asker: Responder, scene: str, link: str) -> None:
    done = (
        f"in <#{scene}> · [jump](<{link}>)" if link else f"but I could not post it in <#{scene}>."
    )
    await asker.confirm(Message([f"Done, {done}"]))


async def _ask_to_be_added(asker: Responder) -> None:
    if asker.members.is_private_thread(asker.here, ""):
        await asker.confirm(Message([NOT_IN_THREAD]))


async def _supersede(
    bot: Bot, committed: CommittedAction, views: ActionViews, answer: int | None, link: str
) -> None:
    """Record what the action makes of earlier messages. The refresh then edits them."""
    table = committed.stored.id
    for action, live in actions.superseded(views, link):
        entry = await bot.store.editable_entry(table, action)
        if entry and entry.message and (id := int(entry.message)) != answer:
            async with bot.store.live_messages.at(table) as messages:
                messages[id] = replace(live, id=id, scene=entry.channel)


async def catch_up(bot: Bot) -> None:
    """Tell of every action that is still untold. No table waits for another."""
    await bot.store.save_posted()
    overdue = await bot.store.read(untold.overdue, now())
    await asyncio.gather(*(_catch_up_at(bot, table, ids) for table, ids in overdue.items()))
    await bot.store.save_posted()


async def _catch_up_at(bot: Bot, table: int, ids: Sequence[int]) -> None:
    for id in ids:
        try:
            async with asyncio.timeout(sending.PATIENCE):
                committed = await bot.store.read(history.to_tell_late, bot.store, table, id)
                if (table, id) in bot.writing:  # whoever made it is still at it
                    return
                if committed:
                    await tell(Members(bot), committed)
                    continue
        except DamageError as error:
            log.error("Action %d at table %d cannot be posted: %s", id, table, error)
        except (StoreError, *sending.UNDELIVERED) as error:
            if sending.may_pass(error):  # the next check tries again
                return
        except Exception:
            log.exception("Action %d at table %d cannot be posted", id, table)
        bot.store.told(table, id)
