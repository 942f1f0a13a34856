"""/join, /leave, /condition, /sheet and /antagonist."""

from discord.ext import commands

from bot.chat import attendance, suggest
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import Option, name_list
from bot.parse import cards_and_numbers, characters
from bot.render import unmasking, verbs
from bot.render.message import Style
from bot.rules import limits
from bot.rules.moves import cast, disguises, stage
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn, narrator_only
from bot.store import notes
from cogs.characters import new_sheets, notes_form, parse, text
from cogs.characters.forms import save_sheet, show_sheet
from cogs.characters.text import antagonist_list, who_is_who

_RATINGS = {
    suit: Option(f"Your rating in {suit}: 2 to 14, or J, Q, K, A", suggest.ratings)
    for suit in ("clubs", "diamonds", "hearts", "spades")
}

_ANTAGONIST = Option("Which antagonist", suggest.antagonists)


class Protagonists(Cog):
    @slash(
        "join",
        "Seat a protagonist. A name alone opens a new sheet, or brings back one of yours",
        name=Option("Your protagonist's name", suggest.left_behind, length=limits.NAME),
        **_RATINGS,
    )
    async def join(
        self,
        ctx: Context,
        name: str,
        clubs: str | None = None,
        diamonds: str | None = None,
        hearts: str | None = None,
        spades: str | None = None,
    ) -> None:
        typed = (clubs, diamonds, hearts, spades)
        if not any(typed):
            await new_sheets.bring_protagonist(ctx, name)
            return
        c, d, h, s = (cards_and_numbers.rating(each) if each else None for each in typed)
        committed = await ctx.commit(lambda turn: cast.join(turn, name, (c, d, h, s)))
        await new_sheets.publish_joined(ctx, committed)

    @handles(verbs.Join)
    async def press_join(self, ctx: Context, _: verbs.Join) -> None:
        await new_sheets.join_by_button(ctx)

    @slash("leave", "Take a protagonist out of play. The sheet is kept")
    async def leave(self, ctx: Context, as_: str | None = None) -> None:
        committed = await ctx.commit(
            lambda turn: cast.leave(turn, characters.protagonist(turn.view, as_).id)
        )
        undo = verbs.Undo(committed.view().counter).button(
            "Undo", committed.view().id, Style.DANGER
        )
        await ctx.publish(committed, offered=[undo])

    @slash(
        "condition",
        "Set or change a condition on protagonists or antagonists",
        who=name_list("Who has it: one name, or several", suggest.either_side),
        name=Option("What it is", suggest.conditions),
        level=Option("How bad it is; 0 removes it", span=limits.CONDITION),
        add=Option("Levels more, or with a minus, fewer", span=limits.CHANGE),
    )
    async def condition(
        self,
        ctx: Context,
        who: str,
        name: str,
        level: int | None = None,
        add: int | None = None,
    ) -> None:
        present = await attendance.take(ctx)

        def move(turn: Turn) -> None:
            amount = parse.level_or_add(name, level, add)
            bearers = parse.bearers(turn.view, who, present.outside)
            meant = parse.condition_to_set(bearers, name, lessening=amount <= 0)
            change = cast.add_to_condition if level is None else cast.set_condition
            having = [character for character in bearers if character.condition(meant)]
            for character in (having if amount <= 0 else None) or bearers:
                change(turn, character.id, meant, amount)

        await ctx.act(present.telling_of_wounds(move))


class Sheets(Cog, commands.GroupCog, group_name="sheet", description="Protagonists' sheets"):
    @slash("show", "Look at a sheet", who=Option("Whose (default: yours)", suggest.sheets))
    async def show(self, ctx: Context, who: str | None = None) -> None:
        view = await ctx.view()
        character = characters.sheet_owner(view, who)
        if isinstance(character, Antagonist):
            view.require_narrator(ctx.person)
        kept = await ctx.store.read(notes.of, view, character.id)
        await ctx.reply(text.whole_sheet(view, character, kept))

    @handles(verbs.ShareSheet)
    async def share_sheet(self, ctx: Context, verb: verbs.ShareSheet) -> None:
        view = await ctx.view(public=True)
        kept = await ctx.store.read(notes.of, view, verb.who)
        await ctx.share(text.whole_sheet(view, view.protagonist(verb.who), kept, shared=True))

    @handles(verbs.OpenNotes)
    async def press_notes(self, ctx: Context, verb: verbs.OpenNotes) -> None:
        await notes_form.show(ctx, verb.character)

    @handles(verbs.SaveNotes)
    async def submit_notes(self, ctx: Context, verb: verbs.SaveNotes) -> None:
        await notes_form.save(ctx, verb)

    @slash("edit", "Edit name, Qualities, skills, Gifts and Grit")
    async def edit(self, ctx: Context, as_: str | None = None) -> None:
        view = await ctx.view()
        id = characters.protagonist(view, as_).id
        await show_sheet(ctx, view, view.editable(ctx.person, id))

    @handles(verbs.SaveSheet)
    async def submit_sheet(self, ctx: Context, verb: verbs.SaveSheet) -> None:
        await (save_sheet if verb.character else new_sheets.save_newcomer)(ctx, verb)


class Antagonists(
    Cog, commands.GroupCog, group_name="antagonist", description="Prepare antagonists"
):
    @slash(
        "add",
        "Narrator: prepare an antagonist in private",
        name=Option("What it is called", length=limits.NAME),
        rank=Option(
            "1 to 20. Without one, it is copied from another table of yours", span=limits.RANK
        ),
    )
    async def add(self, ctx: Context, name: str, rank: int | None = None) -> None:
        if rank is None:
            await new_sheets.bring_antagonist(ctx, name)
            return
        committed = await ctx.commit(lambda turn: cast.add_antagonist(turn, name, rank))
        await new_sheets.publish_filed(ctx, committed)

    @slash(
        "enter",
        "Narrator: bring an antagonist on stage, with no test",
        name=_ANTAGONIST,
        count=Option("Bring on this many numbered copies", span=limits.COUNT),
        as_=Option("A name to wear: players see only this one", length=limits.NAME),
    )
    async def enter(
        self, ctx: Context, name: str, count: int | None = None, as_: str | None = None
    ) -> None:
        if names := ctx.answers.get(parse.UNMASK):
            await self.press_unmask(ctx, verbs.Unmask(names, enters=True))
            return
        entered: list[int] = []

        def move(turn: Turn) -> None:
            id, worn = parse.to_enter(turn.view, name, as_, count)
            entered.extend(stage.enter_as(turn, id, worn, count))

        committed = await ctx.commit(narrator_only(move))
        aside = who_is_who(committed.view(), entered)
        await ctx.publish(committed, aside=aside)

    @handles(verbs.Unmask)
    async def press_unmask(self, ctx: Context, verb: verbs.Unmask) -> None:
        def move(turn: Turn) -> None:
            for antagonist in unmasking.meant(turn.view, verb):
                if verb.enters:
                    stage.unmask_and_enter(turn, antagonist.id)
                else:
                    disguises.unmask(turn, antagonist.id)

        await ctx.narrate(move)

    @slash(
        "exit",
        "Narrator: take antagonists off the stage. Their sheets are kept",
        name=name_list("Names, or everyone", suggest.staged, everyone=True),
    )
    async def exit(self, ctx: Context, name: str) -> None:
        await ctx.narrate(lambda turn: stage.exit(turn, parse.to_exit(turn.view, name)))

    @slash("edit", "Narrator: edit rank, Qualities, skills and Dark Gifts", name=_ANTAGONIST)
    async def edit(self, ctx: Context, name: str) -> None:
        view = await ctx.narrator_view()
        found = parse.on_file(view, name)
        await show_sheet(ctx, view, found)

    @handles(verbs.EditSheet)
    async def press_edit(self, ctx: Context, verb: verbs.EditSheet) -> None:
        view = await ctx.view()
        character = view.editable(ctx.person, verb.character)
        await show_sheet(ctx, view, character)

    @slash("remove", "Narrator: take an antagonist off the file", name=_ANTAGONIST)
    async def remove(self, ctx: Context, name: str) -> None:
        warning = []

        def move(turn: Turn) -> None:
            removed = parse.to_remove(turn.view, name)
            if removed.seen:  # in any room
                warning.append("-# Players had met it, and will find it gone from `/status`.")
            cast.remove_antagonist(turn, removed.id)
            warning.extend(text.still_worn(turn.view, removed.name))

        committed = await ctx.commit(narrator_only(move))
        await ctx.publish(committed, warning, in_private=True)

    @slash("list", "Narrator: see your antagonists, in private")
    async def list_(self, ctx: Context) -> None:
        view = await ctx.narrator_view()
        await ctx.reply(antagonist_list(view))
