"""A new sheet at the table: offering its form, and bringing one from another table by name."""

from dataclasses import replace

from discord import ButtonStyle

from bot.rules.errors import RuleError
from bot.rules.events import Joined
from bot.rules.moves import cast
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Character
from bot.service.play import Done
from bot.text import bringing, markup, sheets
from cogs.ui import reply, verbs
from cogs.ui.announce import announce
from cogs.ui.context import Interaction, origin


async def joined(interaction: Interaction, done: Done) -> None:
    new = next(event for event in done.entry.events if isinstance(event, Joined))
    label = "Edit the sheet" if new.sheet.skills else "Add skills, Gifts and Grit"
    fill = verbs.EditSheet(new.who).button(label, done.kept.id, ButtonStyle.primary)
    await announce(interaction, done, (), [fill])


async def filed(interaction: Interaction, done: Done) -> None:
    fill = verbs.EditSheet(done.entry.id).button(
        "Add Qualities, skills and Dark Gifts", done.kept.id
    )
    await announce(interaction, done, ["-# Players learn its name when you first use it."], [fill])


async def by_name(interaction: Interaction, name: str, *, hostile: bool) -> None:
    service, here = interaction.client.service, origin(interaction)
    kept = await (service.play.look_as_narrator if hostile else service.play.look)(here)
    own = bringing.antagonists if hostile else bringing.protagonists
    tables = {each.id: each for each in await service.records.theirs(here)}
    owned = {id: own(each.table, here.person) for id, each in tables.items()}
    if hostile:
        owned.pop(kept.id, None)
        advice = "To prepare a new one, give its `rank`."
    else:
        advice = (
            "To make a new one, give all four ratings: `clubs`, `diamonds`, `hearts`, `spades`."
        )
    found = bringing.find(name, owned, "antagonist" if hostile else "protagonist", advice)
    wanted = {fold(each.name) for each in found.values()}
    at_home = [each for each in owned.get(kept.id, ()) if fold(each.name) in wanted]
    if at_home or len(found) == 1:
        await bring(interaction, (at_home or list(found.values()))[0])
        return
    lines, offered = ["You have several sheets of that name. Which one?"], []
    for number, (source, each) in enumerate(list(found.items())[:5], 1):
        summary = markup.dotted(*sheets.sheet(tables[source].table.settings, each)[:2])
        lines.append(f"{number}. <#{tables[source].channel}> · {summary}")
        offered.append(verbs.Bring(source, each.id).button(f"Sheet {number}", kept.id))
    await reply.tell(interaction, lines, *offered)


async def chosen(interaction: Interaction, source: int, id: int) -> None:
    here = origin(interaction)
    table = (await interaction.client.service.play.look(replace(here, table=source))).table
    for each in bringing.protagonists(table, here.person) + bringing.antagonists(
        table, here.person
    ):
        if each.id == id:
            await bring(interaction, each)
            return
    raise RuleError("That sheet is no longer yours to bring, so nothing changed.")


async def bring(interaction: Interaction, character: Character) -> None:
    """Only the sheet comes: no condition, and nothing of who has seen it."""
    act, here, sheet = interaction.client.service.play.act, origin(interaction), character.sheet
    if isinstance(character, Antagonist):
        await filed(interaction, await act(here, lambda turn: cast.file_antagonist(turn, sheet)))
    else:
        await joined(interaction, await act(here, lambda turn: cast.bring(turn, sheet)))
