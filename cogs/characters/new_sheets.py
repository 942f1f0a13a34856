"""A new sheet at the table: offering its form, and bringing one from another table by name."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from discord import ButtonStyle

from bot.parse import saved_sheets
from bot.rules.errors import RuleError
from bot.rules.moves import cast
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View
from bot.service import their_tables
from bot.service.play import Done
from bot.text import markup, sheets
from cogs.ui.buttons import verbs
from cogs.ui.context import Context

Owned = Callable[[View], list[Character]]


@dataclass(frozen=True)
class _Saved:
    """A sheet that a person has at some table."""

    table_id: int
    character: Character
    summary: str


async def announce_joined(ctx: Context, done: Done) -> None:
    view = done.view()
    joined = view.own[0]
    label = "Edit the sheet" if joined.sheet.skills else "Add skills, Gifts and Grit"
    fill = verbs.EditSheet(joined.id).button(label, view.id, ButtonStyle.primary)
    await ctx.announce(done, (), [fill])


async def announce_filed(ctx: Context, done: Done) -> None:
    fill = verbs.EditSheet(done.id).button("Add Qualities, skills and Dark Gifts", done.view().id)
    await ctx.announce(done, ["-# Players learn its name when you first use it."], [fill])


async def _find(
    ctx: Context, name: str, owned: Owned, what: str, advice: str, *, skip: int = 0
) -> list[_Saved]:
    """Return the person's sheets of this name on the server, but for those at the table `skip`."""
    names, found = list[str](), list[_Saved]()
    async for view in their_tables.views_of(ctx.store.database, ctx.origin):
        theirs = owned(view) if view.id != skip else []
        names += (each.name for each in theirs)
        for each in saved_sheets.may_mean(name, theirs):
            summary = markup.dotted(f"<#{view.home}>", *sheets.sheet(view.settings, each)[:2])
            found.append(_Saved(view.id, each, summary))
    meant = await asyncio.to_thread(saved_sheets.meant, name, names, what, advice)
    return [each for each in found if fold(each.character.name) == meant]


async def bring_protagonist(ctx: Context, name: str) -> None:
    """Seat the person's protagonist of this name, from this table or another on the server."""
    table_id = (await ctx.view()).id
    advice = "To make a new one, give all four ratings: `clubs`, `diamonds`, `hearts`, `spades`."
    found = await _find(ctx, name, saved_sheets.protagonists, "protagonist", advice)
    await _bring_or_ask(ctx, table_id, [x for x in found if x.table_id == table_id] or found)


async def bring_antagonist(ctx: Context, name: str) -> None:
    """Copy the antagonist of this name from another table that the person narrates."""
    table_id = (await ctx.narrator_view()).id
    owned, advice = saved_sheets.antagonists, "To prepare a new one, give its `rank`."
    found = await _find(ctx, name, owned, "antagonist", advice, skip=table_id)
    await _bring_or_ask(ctx, table_id, found)


async def _bring_or_ask(ctx: Context, table_id: int, found: list[_Saved]) -> None:
    different = list({each.character.sheet: each for each in found}.values())
    if len(different) == 1:
        await _bring(ctx, different[0].character)
        return
    lines, offered = ["You have several sheets of that name. Which one?"], []
    for number, each in enumerate(different[:5], 1):
        lines.append(f"{number}. {each.summary}")
        offered.append(
            verbs.Bring(each.table_id, each.character.id).button(f"Sheet {number}", table_id)
        )
    await ctx.ask(lines, *offered)


async def bring_chosen(ctx: Context, verb: verbs.Bring) -> None:
    view = await ctx.view(table_id=verb.source)
    protagonists = saved_sheets.protagonists(view)
    for each in protagonists + saved_sheets.antagonists(view):
        if each.id == verb.character:
            await _bring(ctx, each)
            return
    raise RuleError("That sheet is no longer yours to bring, so nothing changed.")


async def _bring(ctx: Context, character: Character) -> None:
    """Only the sheet comes: no condition, and nothing of who has seen it."""
    sheet = character.sheet
    if isinstance(character, Antagonist):
        await announce_filed(ctx, await ctx.commit(lambda turn: cast.file_antagonist(turn, sheet)))
    else:
        await announce_joined(ctx, await ctx.commit(lambda turn: cast.bring(turn, sheet)))
