"""The conversations that carry a table out, bring one in, or erase one."""

import asyncio

import discord

from bot.rules.errors import RuleError
from bot.service.origin import MovedOnError, require_server
from bot.store import exports
from bot.text import markup, status
from cogs.ui import offers, reply
from cogs.ui.context import Interaction, origin
from cogs.ui.reply import Reply

_MOVED_ON = "Someone has acted since I asked."


async def export(interaction: Interaction) -> None:
    records = interaction.client.service.records
    kept = await records.to_export(origin(interaction))
    await reply.defer(interaction)
    data, transcript = await records.export(kept.id)
    stem = f"nevermore-{discord.utils.utcnow():%Y-%m-%d}"
    files = await asyncio.to_thread(
        lambda: [exports.pack(f"{stem}.json", data), exports.pack(f"{stem}.txt", transcript)]
    )
    if any(len(packed) > reply.UPLOAD for _, packed in files):
        raise RuleError("This table is too large to send. Ask the bot's host for a backup.")
    lines = [
        f"The table of <#{kept.channel}>, and its transcript. `/table import` loads the first.",
        "-# They hold every note, and the first holds your antagonists, so share them with care.",
    ]
    if len(data) > exports.MOST_BYTES:
        lines.append("⚠ It is too large to import. Only a backup by the bot's host can restore it.")
    await reply.send(interaction, Reply(lines, files=files))


async def restore(
    interaction: Interaction, file: discord.Attachment, replacing: int | None = None
) -> None:
    service, here = interaction.client.service, origin(interaction)
    require_server(here)
    if old := await service.play.glance(here):
        old.table.require_narrator(here.person)
    exports.check_size(file.size)
    await reply.defer(interaction)
    data = await file.read()
    arrived = await asyncio.to_thread(exports.read, data)
    try:
        kept = await service.records.restore(here, arrived, replacing)
    except MovedOnError:
        await _ask_to_replace(interaction, data, again=replacing is not None)
        return
    await reply.tell(
        interaction, [f"Imported, with {markup.count(len(arrived.log), 'action')} in the log."]
    )
    lines = ["**A table has been imported here.**", *status.status(kept.table, ())]
    await reply.send(
        interaction, Reply(lines, offers.for_tests(kept, kept.table.tests), public=True)
    )


async def _ask_to_replace(interaction: Interaction, data: bytes, *, again: bool) -> None:
    """The question carries the file, so its button needs nothing stored and cannot expire."""
    kept = await interaction.client.service.play.look(origin(interaction))
    name = "import.json.gz" if data.startswith(exports.PACKED) else "import.json"
    file = await asyncio.to_thread(exports.pack, name, data)
    lines = [
        *([_MOVED_ON] if again else []),
        f"Replace the table of <#{kept.channel}> and its log "
        "with this file? That cannot be undone, so `/table export` it first if you may want it.",
    ]
    confirm = offers.confirming("Replace the table", "replace", kept)
    await reply.send(interaction, Reply(lines, [confirm], files=[file]))


async def ask_to_delete(interaction: Interaction, *lead: str) -> None:
    kept = await interaction.client.service.play.look_as_narrator(origin(interaction))
    question = (
        f"Erase the table of <#{kept.channel}>, with its sheets and its whole log? "
        "That cannot be undone, so `/table export` it first if you may want it."
    )
    confirm = offers.confirming("Erase the table", "delete", kept)
    await reply.tell(interaction, [*lead, question], confirm)


async def delete(interaction: Interaction, counter: int) -> None:
    try:
        await interaction.client.service.records.delete(origin(interaction), counter)
    except MovedOnError:
        await ask_to_delete(interaction, _MOVED_ON)
    else:
        erased = (
            f"{interaction.user.mention} has erased this table. `/story start` makes a new one."
        )
        await reply.send(interaction, Reply([erased], public=True))
