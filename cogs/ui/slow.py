"""Answering with slow work: a place in its queue, a defer, and then its turn."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.service.jobs import Queue
from bot.store.tables import Kept
from cogs.ui import reply
from cogs.ui.context import Interaction, origin

QUICK = 300  # actions that can be read well within Discord's 3 seconds


@asynccontextmanager
async def queued(
    interaction: Interaction, queue: Queue, *, public: bool = False
) -> AsyncIterator[None]:
    """A refusal comes before the defer, so it is private. Take the queue's `turn` inside."""
    with queue.place(str(interaction.user.id)):
        await reply.defer(interaction, public=public)
        yield


async def recap(interaction: Interaction, kept: Kept, *, public: bool) -> list[str]:
    """The running story's, as anyone here may see it. Only a long one is deferred."""
    service, now = interaction.client.service, origin(interaction).time
    if kept.counter - kept.table.running_story().id <= QUICK:
        return await service.records.recap(kept, "", now)
    async with queued(interaction, service.jobs, public=public), service.jobs.turn:
        return await service.records.recap(kept, "", now)
