"""A new sheet at the table: offering its form, and bringing one from another table by name."""

from dataclasses import replace

from discord import ButtonStyle

from bot.parse import saved_sheets
from bot.rules.errors import RuleError
from bot.rules.events import Joined
from bot.rules.moves import cast
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Character
from bot.service.play import Done
from bot.store.tables import Kept
from bot.text import markup, sheets
from cogs.ui import reply
from cogs.ui.announce import announce
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin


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


async def bring_protagonist(interaction: Interaction, name: str) -> None:
    """Seat the person's protagonist of this name, from this table or another on the server."""
    service, here = interaction.client.service, origin(interaction)
    kept, tables = await service.play.look(here), await service.records.tables_of(here)
    owned = {t.id: saved_sheets.protagonists(t.view(here.person), here.person) for t in tables}
    advice = "To make a new one, give all four ratings: `clubs`, `diamonds`, `hearts`, `spades`."
    found = saved_sheets.find(name, owned, "protagonist", advice)
    names = {fold(each.name) for each in found.values()}
    if at_this_table := [each for each in owned.get(kept.id, ()) if fold(each.name) in names]:
        await _bring(interaction, at_this_table[0])
    else:
        await _bring_or_ask(interaction, kept.id, tables, found)


async def bring_antagonist(interaction: Interaction, name: str) -> None:
    """Copy the antagonist of this name from another table that the person narrates."""
    service, here = interaction.client.service, origin(interaction)
    kept, tables = await service.play.look_as_narrator(here), await service.records.tables_of(here)
    others = (t for t in tables if t.id != kept.id)
    owned = {t.id: saved_sheets.antagonists(t.view(here.person), here.person) for t in others}
    found = saved_sheets.find(name, owned, "antagonist", "To prepare a new one, give its `rank`.")
    await _bring_or_ask(interaction, kept.id, tables, found)


async def _bring_or_ask(
    interaction: Interaction, table: int, tables: list[Kept], found: dict[int, Character]
) -> None:
    """`found` holds each different sheet of one name, by the id of the table that has it."""
    if len(found) == 1:
        await _bring(interaction, *found.values())
        return
    by_id = {each.id: each for each in tables}
    lines, offered = ["You have several sheets of that name. Which one?"], []
    for number, (source, each) in enumerate(list(found.items())[:5], 1):
        summary = markup.dotted(*sheets.sheet(by_id[source].view().settings, each)[:2])
        lines.append(f"{number}. <#{by_id[source].channel}> · {summary}")
        offered.append(verbs.Bring(source, each.id).button(f"Sheet {number}", table))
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
