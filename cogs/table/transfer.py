"""The conversations of /table export, import and delete.

A file that would replace a table rides on the question, since it is too large for a draft.
"""

from contextlib import suppress
from functools import partial

import discord

from bot.chat import link_privacy, questions
from bot.chat.context import Context
from bot.chat.request import download
from bot.render import markup, offers, verbs
from bot.render.message import Message
from bot.rules.errors import RuleError
from bot.rules.views import View
from bot.store import exporting, import_file, importing, splitting, staging
from bot.store.origin import MovedOnError, discard_table, table_to_remove
from bot.store.threads import in_thread
from cogs.table import text
from cogs.table.transcript import Transcript

_NO_UNDOING = "That cannot be undone, so `/table export` it first if you may want it."
_GONE = "Discord no longer has that file, so nothing changed. Use `/table import` with it again."
_TOO_LARGE_TO_ASK = (
    "That file is too large for me to hold while I ask about the table here, so nothing changed. "
    "Import it in a channel with no table, or `/table delete` this one first."
)


async def export(ctx: Context) -> None:
    view = await exporting.table_to_export(ctx.store, ctx.origin)
    stem = f"nevermore-{discord.utils.utcnow():%Y-%m-%d}"
    upload = ctx.interaction.filesize_limit
    data, transcript = (exporting.file_for(f"{stem}.{kind}", upload) for kind in ("json", "txt"))
    lines = [
        f"The table of <#{view.home}>, and its transcript. `/table import` loads the first.",
        "-# The first holds every secret and every note, so keep it to narrators. The transcript "
        "holds only what was played in the open, and is for the players.",
    ]
    async with ctx.queued(ctx.bot.jobs):
        async with ctx.bot.jobs.lock:
            write_data, write_text = (
                partial(exporting.write_to, file, upload) for file in (data, transcript)
            )
            await exporting.export_table(ctx.store, view.id, write_data, write_text, Transcript)
        await ctx.reply(Message(lines, files=[data.finish(), transcript.finish()]))


async def restore(ctx: Context, file: discord.Attachment | None) -> None:
    """Import a file. With none, it is the one on the question that was answered."""
    await ctx.store.run(importing.require_may_import, ctx.origin)
    asked = ctx.interaction.message
    if (file := file or next(iter(asked.attachments if asked else ()), None)) is None:
        raise RuleError(_GONE)
    splitting.check_size(file.size)
    async with ctx.queued(ctx.bot.jobs), ctx.bot.jobs.lock:
        view, actions = await _import(ctx, await download(file, _GONE))
    imported = f"Imported, with {markup.count(actions, 'action')} in the log."
    await ctx.confirm(Message([imported]))
    lines = ["**A table has been imported here.**", *text.status(view, ())]
    lines += await link_privacy.review(ctx.members, view)
    offered = [offers.my_turn(view)]
    # Under a reply, readers could reach the file and its secrets.
    if not await ctx.share(Message(lines, offered), apart=True):
        offer = verbs.ShareStatus().button("Post it")
        await ctx.confirm(Message(["I could not post the table's status here."], [offer]))


async def _import(ctx: Context, data: bytes) -> tuple[View, int]:
    """Return the new table and the length of its log. Ask before one is replaced."""
    arrived = await in_thread(import_file.load, data)
    old = await ctx.store.run(table_to_remove, ctx.origin) if ctx.answers else None
    with suppress(MovedOnError):
        replacing = questions.confirmed(ctx, old) if old else None
        imported = await importing.import_table(ctx.store, ctx.origin, arrived, replacing)
        return imported.view(scene=ctx.scene), arrived.counter
    view = await ctx.store.run(table_to_remove, ctx.origin)
    sent = await in_thread(exporting.pack, "import.json", data, ctx.interaction.filesize_limit)
    if len(sent[1]) > ctx.interaction.filesize_limit:
        raise RuleError(_TOO_LARGE_TO_ASK)
    question = f"Replace the table of <#{view.home}> and its log with this file? {_NO_UNDOING}"
    raise questions.confirmation(ctx, view, [question], "Replace the table", [sent])


async def delete(ctx: Context) -> None:
    view = await ctx.store.run(table_to_remove, ctx.origin)
    if (counter := questions.confirmed(ctx, view)) is not None:
        with suppress(MovedOnError):
            await _erase(ctx, counter)
            return
    question = f"Erase the table of <#{view.home}>, with its sheets and its whole log?"
    raise questions.confirmation(ctx, view, [f"{question} {_NO_UNDOING}"], "Erase the table")


async def _erase(ctx: Context, counter: int) -> None:
    await ctx.store.run(discard_table, ctx.origin, counter)
    erased = (
        f"{ctx.interaction.user.mention} has erased this table. `/story start` makes a new one."
    )
    await ctx.confirm(Message([erased], public=True))
    async with ctx.bot.jobs.lock:
        await staging.purge(ctx.store.database)
