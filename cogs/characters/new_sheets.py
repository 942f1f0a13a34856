"""A new sheet at the table: offering its form, and bringing one from another table by name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.chat.context import Context
from bot.parse import matching
from bot.render import markup, verbs
from bot.render.reply import Style
from bot.rules.errors import Choice, RuleError
from bot.rules.moves import cast
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View
from bot.store import origin
from bot.store.store import CommittedAction
from bot.store.threads import in_thread
from cogs.characters import text

Owned = Callable[[View], list[Character]]


@dataclass(frozen=True)
class _Saved:
    """A sheet that a person has at some table."""

    table_id: int
    character: Character
    summary: str


async def announce_joined(ctx: Context, committed: CommittedAction) -> None:
    view = committed.view()
    joined = view.own[0]
    label = "Edit the sheet" if joined.sheet.skills else "Add skills, Gifts and Grit"
    fill = verbs.EditSheet(joined.id).button(label, view.id, Style.MAIN)
    await ctx.announce(committed, (), [fill])


async def announce_filed(ctx: Context, committed: CommittedAction) -> None:
    fill = verbs.EditSheet(committed.id).button(
        "Add Qualities, skills and Dark Gifts", committed.view().id
    )
    await ctx.announce(committed, ["-# Players learn its name when you first use it."], [fill])


async def _find(
    ctx: Context, name: str, owned: Owned, what: str, advice: str, *, skip: int = 0
) -> list[_Saved]:
    """Return the person's sheets of this name on the server, but for those at the table `skip`."""
    names, found = list[str](), list[_Saved]()
    async for view in origin.views_of(ctx.store.database, ctx.origin):
        theirs = owned(view) if view.id != skip else []
        names += (character.name for character in theirs)
        for character in _may_mean(name, theirs):
            summary = markup.dotted(f"<#{view.home}>", *text.sheet(view.settings, character)[:2])
            found.append(_Saved(view.id, character, summary))
    meant = await in_thread(_name_meant, name, names, what, advice)
    return [saved for saved in found if fold(saved.character.name) == meant]


async def bring_protagonist(ctx: Context, name: str) -> None:
    """Seat the person's protagonist of this name, from this table or another on the server."""
    table_id = (await ctx.view()).id
    advice = "To make a new one, give all four ratings: `clubs`, `diamonds`, `hearts`, `spades`."
    found = await _find(ctx, name, _own_protagonists, "protagonist", advice)
    await _bring_or_ask(
        ctx, table_id, [saved for saved in found if saved.table_id == table_id] or found
    )


async def bring_antagonist(ctx: Context, name: str) -> None:
    """Copy the antagonist of this name from another table that the person narrates."""
    table_id = (await ctx.narrator_view()).id
    owned, advice = _own_antagonists, "To prepare a new one, give its `rank`."
    found = await _find(ctx, name, owned, "antagonist", advice, skip=table_id)
    await _bring_or_ask(ctx, table_id, found)


async def _bring_or_ask(ctx: Context, table_id: int, found: list[_Saved]) -> None:
    different = list({saved.character.sheet: saved for saved in found}.values())
    if len(different) == 1:
        await _bring(ctx, different[0].character)
        return
    lines, offered = ["You have several sheets of that name. Which one?"], []
    for number, saved in enumerate(different[:5], 1):
        lines.append(f"{number}. {saved.summary}")
        offered.append(
            verbs.CopySheet(saved.table_id, saved.character.id).button(f"Sheet {number}", table_id)
        )
    await ctx.ask(lines, *offered)


async def bring_chosen(ctx: Context, verb: verbs.CopySheet) -> None:
    view = await ctx.view(table_id=verb.source)
    protagonists = _own_protagonists(view)
    for character in protagonists + _own_antagonists(view):
        if character.id == verb.character:
            await _bring(ctx, character)
            return
    raise RuleError("That sheet is no longer yours to bring, so nothing changed.")


async def _bring(ctx: Context, character: Character) -> None:
    """Only the sheet comes: no condition, and nothing of who has seen it."""
    sheet = character.sheet
    if isinstance(character, Antagonist):
        await announce_filed(ctx, await ctx.commit(lambda turn: cast.file_antagonist(turn, sheet)))
    else:
        await announce_joined(ctx, await ctx.commit(lambda turn: cast.bring(turn, sheet)))


def _own_protagonists(view: View) -> list[Character]:
    """Return the person's own protagonists, seated or not."""
    return [protagonist for protagonist in view.protagonists if protagonist.player == view.person]


def _own_antagonists(view: View) -> list[Character]:
    """Return the table's antagonists, without copies, if the person narrates there."""
    return list(view.originals) if view.narrating else []


def _may_mean(name: str, characters: Iterable[Character]) -> list[Character]:
    """Return those of one table that `_name_meant` could pick."""
    return [character for character in characters if matching.same(name, [character.name])]


def _name_meant(name: str, owned: Iterable[str], what: str, advice: str) -> str:
    """Return, folded, the one of the names of a person's sheets that they typed."""
    names = dict.fromkeys(owned)
    same = matching.same(name, names)
    if len(set(map(fold, same))) != 1:
        near = same or matching.fitting(name, names) or matching.nearest(name, names)
        raise RuleError(
            f"You have no {what} called “{{}}” on this server. {advice}", name
        ).offering(*(Choice(f"Bring {each}", typed=name, meant=each) for each in near[:3]))
    return fold(same[0])
