"""Queue a slow job and defer the reply."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.service.jobs import JobQueue
from bot.store.tables import Kept
from cogs.ui import reply
from cogs.ui.context import Interaction, origin

QUICK = 300  # actions that can be read well within Discord's 3 seconds


@asynccontextmanager
async def job(
    interaction: Interaction, queue: JobQueue, *, public: bool = False
) -> AsyncIterator[None]:
    """Reserve a place in the queue, then defer. Take the queue's `lock` inside to run the job.

    A full queue refuses before the defer, so that the refusal is private.
    """
    with queue.reserve(str(interaction.user.id)):
        await reply.defer(interaction, public=public)
        yield


async def recap(interaction: Interaction, kept: Kept, *, public: bool) -> list[str]:
    """Return the running story's recap, as anyone here may see it. A long one is queued."""
    service, now = interaction.client.service, origin(interaction).time
    if kept.counter - kept.view().running_story().id <= QUICK:
        return await service.records.recap(kept, "", now)
    async with job(interaction, service.jobs, public=public), service.jobs.lock:
        return await service.records.recap(kept, "", now)
