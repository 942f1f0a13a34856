"""Deciding whether a linked channel is private, by asking Discord who can see it."""

import logging
from collections.abc import AsyncIterator, Collection

import discord

from bot.client import Bot
from bot.service.origin import Origin
from bot.service.play import Done
from bot.service.views import rooms_in_use, table_view
from bot.store.tables import Kept
from cogs.ui import delivery, reply
from cogs.ui.members import Answers, Members
from cogs.ui.present import live_messages

log = logging.getLogger(__name__)

_HOW_TO_OPEN = "A narrator can open it with `/table link` and `private:False`."


async def add(
    members: Members, origin: Origin, channel: str, parent: str | None, private: bool | None
) -> tuple[Done, list[str]]:
    """Link a channel. Return the action, and the lines that say why it is private or open."""
    service, answers = members.bot.service, Answers()
    players = (await service.play.look_as_narrator(origin)).view().players
    if private is None and not members.cannot_see(channel):
        answers = await members.can_view(parent or channel, players)
    seen_by = {player for player, can in answers.items() if can}
    done = await service.links.add(origin, channel, parent, private=private, seen_by=seen_by)
    if private:
        return done, []
    if private is None and not players <= seen_by:
        return done, [f"-# It is private, since {_why(answers)}. {_HOW_TO_OPEN}"]
    rest = " What began there in private ends in private." * (channel in rooms_in_use(done.kept))
    return done, [f"-# It is open: every player can look up what is played there.{rest}"]


def _why(answers: Answers) -> str:
    """It names nobody, since who is let into a channel may be a secret too."""
    if False in answers.values():
        return "not every player can see it"
    return "I cannot tell whether every player can see it"


def _now_private(channel: str, answers: Answers) -> str:
    return f"<#{channel}> is now private, since {_why(answers)}. {_HOW_TO_OPEN}"


async def review(members: Members, kept: Kept, newcomers: Collection[str] = ()) -> list[str]:
    """Decide a table's open links for the players who are new to them. Return what to say."""
    links, lines = members.bot.service.links, []
    for link in await links.open_ones(kept.id):
        if new := (kept.view().players - link.cleared).union(newcomers):
            answers = await members.can_view(link.parent or link.channel, new)
            if all(answers.values()):
                await links.keep_open(kept.id, link.channel, new)
            else:
                await links.make_private(link.channel)
                lines.append(_now_private(link.channel, answers))
    return lines


async def review_all(bot: Bot) -> AsyncIterator[Kept]:
    """Decide what is undecided, as after an upgrade or a crash. Yield each table it changes."""
    async for kept in bot.service.links.tables_with_open_ones():
        guild = bot.get_guild(int(kept.guild))
        if not (guild and guild.unavailable) and (lines := await review(Members(bot), kept)):
            await _tell(bot, kept, lines)
            yield kept


async def review_edit(
    bot: Bot, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
) -> None:
    """Make a channel private if an edit of its permissions has shut a player out."""
    members, links, edited = Members(bot), bot.service.links, str(after.id)
    async for kept in links.tables_with_open_ones(edited):
        could = await members.viewers(before, kept.view().players)
        answers = await members.viewers(after, [player for player, can in could.items() if can])
        if all(answers.values()):
            continue
        within = [
            x.channel for x in await links.open_ones(kept.id) if edited in (x.channel, x.parent)
        ]
        for channel in within:
            await links.make_private(channel)
        await _tell(bot, kept, [_now_private(channel, answers) for channel in within])


async def _tell(bot: Bot, kept: Kept, lines: list[str]) -> None:
    if not lines:
        return
    post = live_messages.post(table_view(kept), reply.Reply(lines), kept.channel, kept.counter)
    members = Members(bot)
    try:
        await delivery.adopt(members, post, await reply.post(members, kept.channel, post.reply))
    except reply.UNDELIVERED as error:
        log.warning("Table %d was not told of a private link: %s", kept.id, reply.cause(error))
