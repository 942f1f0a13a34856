"""A new sheet at the table: making one by its form, or bringing one back or from another table."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.chat.context import Context
from bot.chat.questions import Question
from bot.parse import matching
from bot.render import markup, offers, verbs
from bot.render.journal import for_a_newcomer
from bot.render.message import Style
from bot.rules.errors import Choice, RuleError, StaleError
from bot.rules.moves import cast
from bot.rules.names import fold
from bot.rules.sheets import Character, Sheet
from bot.rules.turn import Move, Turn
from bot.rules.views import View
from bot.store import journal, notes, origin
from bot.store.files import StoreError
from bot.store.notes import Notes
from bot.store.store import CommittedAction
from bot.store.threads import in_thread
from cogs.characters import forms, text
from cogs.characters.sheet_reader import form

_SOURCE = "source"  # an answer: the table to bring the sheet from
_KEPT = "kept"  # an answer: the protagonist to bring back
_NEW = "new"  # an answer: they want a new sheet, and none of those offered
_A_NEW_ONE = Choice("A new protagonist", answers={_NEW: 1})
Owned = Callable[[View], list[Character]]


@dataclass(frozen=True)
class _Saved:
    """A sheet that a person has at some table."""

    table_id: int
    character: Character
    summary: str
    notes: Notes


async def publish_joined(ctx: Context, committed: CommittedAction) -> None:
    view = committed.view()
    joined = view.own[0]
    label = "Edit the sheet" if joined.sheet.skills else "Add skills, Gifts and Grit"
    first, second = (Style.PLAIN, Style.MAIN) if joined.sheet.skills else (Style.MAIN, Style.PLAIN)
    fill = verbs.EditSheet(joined.id).button(label, view.id, first)
    to_notes = verbs.OpenNotes(joined.id).button("Notes and portrait", view.id)
    await ctx.publish(committed, (), [fill, to_notes, offers.my_turn(view, second)])
    with suppress(StoreError):  # they have joined, whatever comes of this
        for entry in (await ctx.store.read(journal.story_so_far, view)).values():
            await ctx.confirm(for_a_newcomer(view, entry))


async def join_by_button(ctx: Context) -> None:
    """Open a new sheet, unless they are seated already, or would rather have an old one back."""
    view = await ctx.view()
    kept = {each.id: each for each in _own_protagonists(view)}
    if ctx.reopened or _NEW in ctx.answers or not kept:
        await forms.show_new_sheet(ctx, view)
    elif view.own:
        raise StaleError("You already play {}. `/join` seats another.", view.own[0].name)
    elif chosen := kept.get(ctx.answers.get(_KEPT, 0)):
        await _seat(ctx, chosen.sheet, Notes())
    else:
        back = (Choice(f"Bring {each.name}", answers={_KEPT: id}) for id, each in kept.items())
        raise RuleError("You have played here before. Who joins?").offering(_A_NEW_ONE, *back)


async def save_newcomer(ctx: Context, verb: verbs.SaveSheet) -> None:
    typed = ctx.form_fields

    def move(turn: Turn, _: Notes) -> Notes:
        view = turn.view
        reading = form.read(view.settings, forms.BLANK, typed, verb.marks)
        # Joining would bring the old sheet back, and drop all that they have just typed.
        for kept in _own_protagonists(view):
            if fold(kept.name) == fold(reading.sheet.name):
                advice = "Pick another name, or use that sheet with `/join`."
                raise RuleError(f"You have a sheet called {{}} here. {advice}", kept.name)
        cast.bring(turn, reading.sheet)
        forms.require_shown(reading, ctx)
        return Notes(reading.notes)

    await publish_joined(ctx, await notes.commit_with(ctx.store, ctx.origin, 0, move))


async def _bring(ctx: Context, move: Move, kept: Notes) -> CommittedAction:
    """Make a move that may make a character, who then has these Notes."""

    def with_notes(turn: Turn, _: Notes) -> Notes:
        move(turn)
        return kept

    return await notes.commit_with(ctx.store, ctx.origin, 0, with_notes)


async def _seat(ctx: Context, sheet: Sheet, kept: Notes) -> None:
    await publish_joined(ctx, await _bring(ctx, lambda turn: cast.bring(turn, sheet), kept))


async def publish_filed(ctx: Context, committed: CommittedAction) -> None:
    fill = verbs.EditSheet(committed.id).button(
        "Add Qualities, skills and Dark Gifts", committed.view().id
    )
    to_notes = verbs.OpenNotes(committed.id).button("Notes", committed.view().id)
    more = ["-# Players learn its name when you first use it."]
    await ctx.publish(committed, more, [fill, to_notes])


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
            kept = await ctx.store.read(notes.of, view, character.id)
            found.append(_Saved(view.id, character, summary, kept))
    meant = await in_thread(_name_meant, name, names, what, advice)
    return [saved for saved in found if fold(saved.character.name) == meant]


async def bring_protagonist(ctx: Context, name: str) -> None:
    """Seat the person's protagonist of this name on the server, or else open a new sheet."""
    view = await ctx.view()
    try:
        found = await _find(ctx, name, _own_protagonists, "protagonist", "")
    except RuleError as error:
        if error.choices and _NEW not in ctx.answers:  # it may be a slip for one that they have
            raise error.offering(_A_NEW_ONE) from None
        cast.require_free_name(view, ctx.person, name)
        await forms.show_new_sheet(ctx, view, name)
        return
    chosen = _chosen(ctx, [saved for saved in found if saved.table_id == view.id] or found)
    await _seat(ctx, chosen.character.sheet, chosen.notes)


async def bring_antagonist(ctx: Context, name: str) -> None:
    """Copy the antagonist of this name from another table that the person narrates."""
    table_id = (await ctx.narrator_view()).id
    owned, advice = _own_antagonists, "To prepare a new one, give its `rank`."
    found = await _find(ctx, name, owned, "antagonist", advice, skip=table_id)
    chosen = _chosen(ctx, found)
    file = partial(cast.file_antagonist, sheet=chosen.character.sheet)
    await publish_filed(ctx, await _bring(ctx, file, chosen.notes))


def _chosen(ctx: Context, found: list[_Saved]) -> _Saved:
    """Return the one sheet that is meant. It brings no condition, and nothing of who has met it."""
    if _SOURCE in ctx.answers:
        found = [saved for saved in found if saved.table_id == ctx.answers[_SOURCE]]
    different = list({(saved.character.sheet, saved.notes): saved for saved in found}.values())[:5]
    if not different:
        raise RuleError("That sheet is no longer yours to bring, so nothing changed.")
    if len(different) == 1:
        return different[0]
    numbered = list(enumerate(different, 1))
    raise Question(
        ["You have several sheets of that name. Which one?"]
        + [f"{number}. {saved.summary}" for number, saved in numbered],
        *(
            Choice(f"Sheet {number}", answers={_SOURCE: saved.table_id})
            for number, saved in numbered
        ),
    )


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
            f"You have no {what} called “{{}}” on this server. {advice}".strip(), name
        ).offering(*(Choice(f"Bring {each}", typed=name, meant=each) for each in near[:3]))
    return fold(same[0])
