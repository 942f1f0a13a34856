"""/fortune, /grit and /doom, and the buttons that spend."""

from discord.ext import commands

from bot.chat import panels, suggest
from bot.chat.commands import Cog, handles, slash
from bot.chat.context import Context
from bot.chat.options import CONDITION, COST, Option
from bot.parse import calls, characters
from bot.render import spend_panel, verbs
from bot.render.message import Message
from bot.rules.errors import StaleError
from bot.rules.events import Purpose
from bot.rules.moves import spending, testing
from bot.rules.turn import Move, Turn
from cogs.spending import omens, parse

_WHO = Option("Which antagonist", suggest.antagonists)


def _spend(purpose: Purpose, amount: int, borrow: int, as_: str | None) -> Move:
    """Return the move that pays for something which the bot only announces and logs."""
    return lambda turn: spending.spend_fortune(
        turn, characters.protagonist(turn.view, as_).id, purpose, amount, borrow
    )


class Fortune(Cog, commands.GroupCog, group_name="fortune", description="Spend Fortune"):
    @slash("survival", "Survive by a miracle")
    async def survival(
        self,
        ctx: Context,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        await ctx.act(_spend(Purpose.SURVIVAL, amount, borrow, as_), note)

    @slash("time", "Make a task take less time")
    async def time(
        self,
        ctx: Context,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        await ctx.act(_spend(Purpose.TIME, amount, borrow, as_), note)

    @slash("follow-up", "Take a follow-up action")
    async def follow_up(
        self,
        ctx: Context,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        await ctx.act(_spend(Purpose.FOLLOW_UP, amount, borrow, as_), note)

    @slash("success", "Buy successes for your open hand")
    async def success(
        self, ctx: Context, amount: int = 1, borrow: int = 0, as_: str | None = None
    ) -> None:
        await ctx.act(
            lambda turn: testing.buy(turn, characters.holder(turn.view, as_).id, amount, borrow)
        )

    @slash(
        "gift",
        "Use a Cabal Gift",
        name=Option("Which Gift", suggest.gifts),
        amount=COST,
    )
    async def gift(
        self,
        ctx: Context,
        name: str | None = None,
        amount: int | None = None,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            user = parse.gift_user(turn.view, as_, name)
            spending.use_gift(turn, user.id, parse.gift(user, name, amount), borrow)

        await ctx.act(move, note)

    @slash("shuffle", "Refill your deck")
    async def shuffle(self, ctx: Context, borrow: int = 0, as_: str | None = None) -> None:
        await ctx.act(
            lambda turn: spending.shuffle_with_fortune(
                turn, characters.protagonist(turn.view, as_).id, borrow
            )
        )

    @slash("damage", "Reduce incoming damage", name=CONDITION)
    async def damage(
        self,
        ctx: Context,
        name: str | None = None,
        amount: int = 1,
        borrow: int = 0,
        note: str | None = None,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            hurt = parse.damage_taker(turn.view, as_, name)
            spending.reduce_with_fortune(turn, hurt.id, parse.condition(hurt, name), amount, borrow)

        await ctx.act(move, note)

    @handles(verbs.BuySuccess)
    async def press_buy(self, ctx: Context, verb: verbs.BuySuccess) -> None:
        await ctx.act(
            testing.unchanged(
                *verb.hand, lambda turn: spending.buy_success_at(turn, verb.who, verb.price)
            )
        )


class Grit(Cog, commands.GroupCog, group_name="grit", description="Spend Grit"):
    @slash("card", "Draw one more card for your open hand")
    async def card(self, ctx: Context, amount: int = 1, as_: str | None = None) -> None:
        await ctx.act(
            lambda turn: spending.buy_card(turn, characters.holder(turn.view, as_).id, amount)
        )

    @slash("damage", "Avoid damage", name=CONDITION)
    async def damage(
        self,
        ctx: Context,
        name: str | None = None,
        amount: int = 1,
        as_: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            hurt = parse.damage_taker(turn.view, as_, name)
            spending.reduce_with_grit(turn, hurt.id, parse.condition(hurt, name), amount)

        await ctx.act(move)

    @handles(verbs.BuyCard)
    async def press_grit_card(self, ctx: Context, verb: verbs.BuyCard) -> None:
        await ctx.act(testing.unchanged(*verb.hand, lambda turn: spending.buy_card(turn, verb.who)))

    @handles(verbs.RestoreGrit)
    async def press_restore(self, ctx: Context, verb: verbs.RestoreGrit) -> None:
        await ctx.act(lambda turn: spending.restore_grit(turn, verb.story))


class Doom(Cog, commands.GroupCog, group_name="doom", description="Spend Doom"):
    @slash(
        "risk",
        "Narrator: raise a called or open test's Risk",
        who=Option("Whose test (default: the one here), or everyone", suggest.at_risk),
    )
    async def risk(
        self,
        ctx: Context,
        amount: int = 1,
        who: str | None = None,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            view = turn.view
            if who and (call := calls.whole_call(view, who)):
                spending.raise_risk_of_call(turn, call, amount)
            else:
                spending.raise_risk(turn, amount, *calls.which_test(view, who))

        await ctx.narrate(move, note)

    @slash(
        "gift",
        "Narrator: use a Dark Gift",
        name=Option("Which Dark Gift", suggest.dark_gifts),
        who=_WHO,
        amount=COST,
    )
    async def gift(
        self,
        ctx: Context,
        name: str | None = None,
        who: str | None = None,
        amount: int | None = None,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            user, filed = parse.doom_user(turn.view, who, name)
            spending.use_dark_gift(turn, user, parse.gift(filed, name, amount))

        await ctx.narrate(move, note)

    @slash("shuffle", "Narrator: refill your deck")
    async def shuffle(self, ctx: Context) -> None:
        await ctx.narrate(spending.shuffle_with_doom)

    @slash(
        "damage",
        "Narrator: reduce an antagonist's damage",
        who=_WHO,
        name=Option(CONDITION.description, suggest.antagonist_conditions),
    )
    async def damage(
        self,
        ctx: Context,
        who: str | None = None,
        name: str | None = None,
        amount: int = 1,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            parse.require_whose_damage(turn.view, who, name)
            user, filed = parse.doom_user(turn.view, who, name)
            spending.reduce_with_doom(turn, user, parse.condition(filed, name), amount)

        await ctx.narrate(move, note)

    @slash("survival", "Narrator: an antagonist survives by a miracle", who=_WHO)
    async def survival(
        self,
        ctx: Context,
        who: str | None = None,
        amount: int = 1,
        note: str | None = None,
    ) -> None:
        def move(turn: Turn) -> None:
            spending.survive_with_doom(turn, parse.doom_user(turn.view, who, None)[0], amount)

        await ctx.narrate(move, note)

    @handles(verbs.Omen)
    async def press_omen(self, ctx: Context, verb: verbs.Omen) -> None:
        view = await ctx.narrator_view()
        await panels.reply(ctx, Message(omens.omen(view.id + verb.story, verb.fall)))


def _purchase(turn: Turn, verb: verbs.Purchase) -> None:
    for option in spend_panel.on_sale(turn.view):
        if spend_panel.checksum(option) != verb.option:
            continue
        if not option.price.within(verb.price):
            falls = "⚠ That would now empty the pool, and Doom would fall."
            raise StaleError(falls if option.price.falls else "Its price has changed.")
        spending.buy(turn, option)
        return
    raise StaleError("That cannot be bought now.")


class Spend(Cog):
    @handles(verbs.OpenSpendPanel)
    async def press_spend(self, ctx: Context, _: verbs.OpenSpendPanel) -> None:
        await panels.show(ctx, spending=True)

    @handles(verbs.OpenSpendMenu)
    async def press_menu(self, ctx: Context, verb: verbs.OpenSpendMenu) -> None:
        await panels.show(ctx, menu=verb.menu, spending=True)

    @handles(verbs.Purchase)
    async def press_purchase(self, ctx: Context, verb: verbs.Purchase) -> None:
        ctx.apply_once_as(ctx.custom_id)  # so a double press buys once
        await ctx.act(lambda turn: _purchase(turn, verb))
