"""Deciding whether a linked channel is private, by asking Discord who can see it.

A link is open only while every seated player is cleared for it. So one that is yet to be decided,
after an upgrade or a crash, is private meanwhile.
"""

import logging
from collections.abc import Collection
from dataclasses import replace
from functools import partial

import discord

from bot.chat import publishing, sending
from bot.chat.bot import Bot, now
from bot.chat.members import Answers, Members
from bot.render import live_messages
from bot.render.message import Message
from bot.rules import duties
from bot.rules.moves import waits
from bot.rules.views import View
from bot.store import links, places
from bot.store.origin import Origin
from bot.store.store import CommittedAction
from bot.store.tables import StoredTable
from bot.store.viewed_actions import rooms_in_use

log = logging.getLogger(__name__)

_HOW_TO_OPEN = "A narrator can open it with `/table link` and `private:False`."


async def add(
    members: Members, origin: Origin, channel: str, parent: str | None, private: bool | None
) -> tuple[CommittedAction, list[str]]:
    """Link a channel. Return the action, and the lines that say why it is private or open."""
    store, answers = members.bot.store, Answers()
    view = (await store.look(origin)).view()
    view.require_narrator(origin.person)
    players = view.players
    if private is None and not members.cannot_see(channel):
        answers = await members.can_view(parent or channel, players)
    seen_by = {player for player, can in answers.items() if can}
    committed = await links.link_channel(
        store, origin, channel, parent, private=private, seen_by=seen_by
    )
    if private:
        return committed, []
    if private is None and not players <= seen_by:
        return committed, [f"-# It is private, since {_why(answers)}. {_HOW_TO_OPEN}"]
    rest = " What began there in private ends in private." * (
        channel in rooms_in_use(committed.stored)
    )
    return committed, [f"-# It is open: every player can look up what is played there.{rest}"]


def _why(answers: Answers) -> str:
    """It names nobody, since who is let into a channel may be a secret too."""
    if False in answers.values():
        return "not every player can see it"
    return "I cannot tell whether every player can see it"


def _now_private(channel: str, answers: Answers) -> str:
    return f"<#{channel}> is now private, since {_why(answers)}. {_HOW_TO_OPEN}"


async def review(members: Members, view: View, newcomers: Collection[str] = ()) -> list[str]:
    """Decide a table's open links for the players who are new to them. Return what to say."""
    store, lines = members.bot.store, []
    for link in await store.read(links.open_ones, view.id):
        if new := (view.players - link.cleared).union(newcomers):
            answers = await members.can_view(link.parent or link.channel, new)
            if all(answers.values()):
                await store.run(links.keep_open, view.id, link.channel, new)
            else:
                await store.run(places.make_private, link.channel)
                lines.append(_now_private(link.channel, answers))
    return lines


async def review_all(bot: Bot) -> None:
    """Decide what is undecided, as after an upgrade or a crash."""
    async for stored in links.tables_with_open_ones(bot.store):
        guild = bot.get_guild(int(stored.guild))
        if not (guild and guild.unavailable) and (
            lines := await review(Members(bot), stored.view())
        ):
            await _tell(bot, stored, lines)
            await release_the_shut_out(bot, stored.guild, stored.id)


async def review_edit(
    bot: Bot, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
) -> None:
    """Make a channel private if an edit of its permissions has shut a player out."""
    members, edited = Members(bot), str(after.id)
    async for stored in links.tables_with_open_ones(bot.store, edited):
        could = await members.viewers(before, stored.view().players)
        answers = await members.viewers(after, [player for player, can in could.items() if can])
        if all(answers.values()):
            continue
        within = [
            link.channel
            for link in await bot.store.read(links.open_ones, stored.id)
            if edited in (link.channel, link.parent)
        ]
        for channel in within:
            await bot.store.run(places.make_private, channel)
        await _tell(bot, stored, [_now_private(channel, answers) for channel in within])


async def _tell(bot: Bot, stored: StoredTable, lines: list[str]) -> None:
    if not lines:
        return
    notice = live_messages.post(stored.view(), Message(lines), stored.channel)
    try:
        await publishing.send(Members(bot), notice)
    except sending.UNDELIVERED as error:
        log.warning("Table %d was not told of a private link: %s", stored.id, sending.cause(error))


async def release_the_shut_out(bot: Bot, guild: str, table: int) -> None:
    """Stop waiting with `everyone` for players who have since lost sight of the place."""
    asking, nobody = Members(bot), Origin(guild, "", "", now(), table=table)
    stored = await bot.store.look(nobody)
    for room in rooms_in_use(stored):
        view = replace(stored, room=room).view()
        scenes = {round.scene for round in view.rounds if round.room == room}
        for scene in scenes | {test.scene for test in view.awaited if test.room == room}:
            owed = duties.in_scene(view, scene)
            players = {duty.who: duty.people[0] for duty in owed if duty.is_with_everyone}
            can = await asking.can_read(scene, room, set(players.values()))
            if out := [
                protagonist_id for protagonist_id, player in players.items() if can[player] is False
            ]:
                there = replace(nobody, channel=scene, room=room)
                committed = await bot.store.act(
                    there, partial(waits.go_on_without, protagonists=out)
                )
                await publishing.tell(asking, committed, in_private=True)
