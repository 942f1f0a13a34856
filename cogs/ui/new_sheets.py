"""A new sheet at the table: offering its form, and bringing one from another table by name."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from discord import ButtonStyle

from bot.parse import saved_sheets
from bot.rules.errors import RuleError
from bot.rules.events import Joined
from bot.rules.moves import cast
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Character
from bot.rules.table import Table
from bot.service import their_tables
from bot.service.play import Done
from bot.text import markup, sheets
from cogs.ui import reply
from cogs.ui.announce import announce
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin

Owned = Callable[[Table, str], list[Character]]


@dataclass(frozen=True)
class _Saved:
    """A sheet that a person has at some table."""

    table: int
    character: Character
    summary: str


async def announce_joined(interaction: Interaction, done: Done) -> None:
    new = next(event for event in done.entry.events if isinstance(event, Joined))
    label = "Edit the sheet" if new.sheet.skills else "Add skills, Gifts and Grit"
    fill = verbs.EditSheet(new.who).button(label, done.kept.id, ButtonStyle.primary)
    await announce(interaction, done, (), [fill])


async def announce_filed(interaction: Interaction, done: Done) -> None:
    fill = verbs.EditSheet(done.entry.id).button(
        "Add Qualities, skills and Dark Gifts", done.kept.id
    )
    await announce(interaction, done, ["-# Players learn its name when you first use it."], [fill])


async def _find(
    interaction: Interaction, name: str, owned: Owned, what: str, advice: str, *, skip: int = 0
) -> list[_Saved]:
    """Return the person's sheets of this name on the server, but for those at the table `skip`."""
    here, names, found = origin(interaction), list[str](), list[_Saved]()
    async for kept in their_tables.ever_joined(interaction.client.service.database, here):
        table = kept.view(here.person)
        theirs = owned(table, here.person) if kept.id != skip else []
        names += (each.name for each in theirs)
        for each in saved_sheets.may_mean(name, theirs):
            summary = markup.dotted(f"<#{kept.channel}>", *sheets.sheet(table.settings, each)[:2])
            found.append(_Saved(kept.id, each, summary))
    meant = await asyncio.to_thread(saved_sheets.meant, name, names, what, advice)
    return [each for each in found if fold(each.character.name) == meant]


async def bring_protagonist(interaction: Interaction, name: str) -> None:
    """Seat the person's protagonist of this name, from this table or another on the server."""
    table = (await interaction.client.service.play.look(origin(interaction))).id
    advice = "To make a new one, give all four ratings: `clubs`, `diamonds`, `hearts`, `spades`."
    found = await _find(interaction, name, saved_sheets.protagonists, "protagonist", advice)
    await _bring_or_ask(interaction, table, [x for x in found if x.table == table] or found)


async def bring_antagonist(interaction: Interaction, name: str) -> None:
    """Copy the antagonist of this name from another table that the person narrates."""
    table = (await interaction.client.service.play.look_as_narrator(origin(interaction))).id
    owned, advice = saved_sheets.antagonists, "To prepare a new one, give its `rank`."
    found = await _find(interaction, name, owned, "antagonist", advice, skip=table)
    await _bring_or_ask(interaction, table, found)


async def _bring_or_ask(interaction: Interaction, table: int, found: list[_Saved]) -> None:
    different = list({each.character.sheet: each for each in found}.values())
    if len(different) == 1:
        await _bring(interaction, different[0].character)
        return
    lines, offered = ["You have several sheets of that name. Which one?"], []
    for number, each in enumerate(different[:5], 1):
        lines.append(f"{number}. {each.summary}")
        offered.append(verbs.Bring(each.table, each.character.id).button(f"Sheet {number}", table))
    await reply.tell(interaction, lines, *offered)


async def bring_chosen(interaction: Interaction, verb: verbs.Bring) -> None:
    here = origin(interaction)
    source = await interaction.client.service.play.look(replace(here, table=verb.source))
    table = source.view(here.person)
    protagonists = saved_sheets.protagonists(table, here.person)
    for each in protagonists + saved_sheets.antagonists(table, here.person):
        if each.id == verb.character:
            await _bring(interaction, each)
            return
    raise RuleError("That sheet is no longer yours to bring, so nothing changed.")


async def _bring(interaction: Interaction, character: Character) -> None:
    """Only the sheet comes: no condition, and nothing of who has seen it."""
    act, here, sheet = interaction.client.service.play.act, origin(interaction), character.sheet
    if isinstance(character, Antagonist):
        await announce_filed(
            interaction, await act(here, lambda turn: cast.file_antagonist(turn, sheet))
        )
    else:
        await announce_joined(interaction, await act(here, lambda turn: cast.bring(turn, sheet)))
