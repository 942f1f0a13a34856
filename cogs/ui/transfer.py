"""The conversations of /table export, import and delete."""

import asyncio
from contextlib import suppress
from functools import partial

import discord

from bot.rules.errors import RuleError
from bot.service.origin import MovedOnError
from bot.service.views import table_view
from bot.store import exports
from bot.store.tables import Kept
from bot.text import markup, status
from cogs.ui import links, queued, reply
from cogs.ui.announce import share
from cogs.ui.buttons import offers, verbs
from cogs.ui.context import Interaction, members, origin
from cogs.ui.reply import Reply

_MOVED_ON = "Someone has acted since I asked."
_NO_UNDOING = "That cannot be undone, so `/table export` it first if you may want it."
_GONE = "Discord no longer has that file, so nothing changed."
_TOO_LARGE_TO_ASK = (
    "That file is too large for me to hold while I ask about the table here, so nothing changed. "
    "Import it in a channel with no table, or `/table delete` this one first."
)
_SEND_AGAIN = "Use `/table import` with it again."


async def download(file: discord.Attachment, advice: str) -> bytes:
    """Return an attachment. Discord keeps a private message's for no promised time."""
    try:
        return await file.read()
    except (discord.NotFound, discord.Forbidden):
        raise RuleError(f"{_GONE} {advice}") from None


async def export(interaction: Interaction) -> None:
    service = interaction.client.service
    kept = await service.records.to_export(origin(interaction))
    stem = f"nevermore-{discord.utils.utcnow():%Y-%m-%d}"
    upload = interaction.filesize_limit
    data, transcript = (exports.file_for(f"{stem}.{kind}", upload) for kind in ("json", "txt"))
    lines = [
        f"The table of <#{kept.channel}>, and its transcript. `/table import` loads the first.",
        "-# The first holds every secret and every note, so keep it to narrators. The transcript "
        "holds only what was played in the open, and is for the players.",
    ]
    async with queued.job(interaction, service.jobs):
        async with service.jobs.lock:
            writers = (partial(exports.write_to, each, upload) for each in (data, transcript))
            await service.records.write_export(kept.id, *writers)
        await reply.send(interaction, Reply(lines, files=[data.finish(), transcript.finish()]))


async def restore(
    interaction: Interaction, file: discord.Attachment | None, replacing: int | None = None
) -> None:
    """Import a file. `replacing` is the counter at which the table here was agreed to go."""
    service, here = interaction.client.service, origin(interaction)
    await service.records.table_to_replace(here)
    if file is None:
        raise RuleError(f"{_GONE} {_SEND_AGAIN}")
    exports.check_size(file.size)
    async with queued.job(interaction, service.jobs):
        async with service.jobs.lock:
            outcome = await _import(interaction, await download(file, _SEND_AGAIN), replacing)
        if isinstance(outcome, Reply):
            await reply.send(interaction, outcome)
            return
    kept, actions = outcome
    imported = f"Imported, with {markup.count(actions, 'action')} in the log."
    await reply.confirm(interaction, Reply([imported]))
    lines = ["**A table has been imported here.**", *status.status(kept.view(), (), here.channel)]
    lines += await links.review(members(interaction), kept)
    offered = offers.for_scene(table_view(kept), "", here.channel)
    await share(interaction, Reply(lines, offered), _post_apart)


async def _post_apart(interaction: Interaction, content: Reply) -> int | None:
    """Post an ordinary message: under a reply, readers could reach the file and its secrets."""
    with suppress(*reply.UNDELIVERED):
        return await reply.post(members(interaction), str(interaction.channel_id), content)
    offer = verbs.ShareStatus().button("Post it")
    await reply.confirm(interaction, Reply(["I could not post the table's status here."], [offer]))
    return None


async def _import(
    interaction: Interaction, data: bytes, replacing: int | None
) -> tuple[Kept, int] | Reply:
    """Return the new table and the length of its log, or the question to ask first."""
    records = interaction.client.service.records
    arrived = await asyncio.to_thread(exports.load, data)
    try:
        return await records.restore(origin(interaction), arrived, replacing), arrived.counter
    except MovedOnError:
        kept = await records.table_to_remove(origin(interaction))
    # The question carries the file, so its button needs nothing stored.
    sent = await asyncio.to_thread(exports.pack, "import.json", data, interaction.filesize_limit)
    if len(sent[1]) > interaction.filesize_limit:
        raise RuleError(_TOO_LARGE_TO_ASK)
    lines = [
        *([] if replacing is None else [_MOVED_ON]),
        f"Replace the table of <#{kept.channel}> and its log with this file? {_NO_UNDOING}",
    ]
    confirm = verbs.ReplaceTable(kept.counter).confirm("Replace the table", kept.id)
    return Reply(lines, [confirm], files=[sent])


async def ask_to_delete(interaction: Interaction, *lead: str) -> None:
    kept = await interaction.client.service.records.table_to_remove(origin(interaction))
    question = (
        f"Erase the table of <#{kept.channel}>, with its sheets and its whole log? {_NO_UNDOING}"
    )
    confirm = verbs.DeleteTable(kept.counter).confirm("Erase the table", kept.id)
    await reply.tell(interaction, [*lead, question], confirm)


async def delete(interaction: Interaction, counter: int) -> None:
    service = interaction.client.service
    try:
        await service.records.discard(origin(interaction), counter)
    except MovedOnError:
        await ask_to_delete(interaction, _MOVED_ON)
        return
    erased = f"{interaction.user.mention} has erased this table. `/story start` makes a new one."
    await reply.confirm(interaction, Reply([erased], public=True))
    async with service.jobs.lock:
        await service.records.purge()
