"""The token economy. Tokens only ever move: pool + Doom + all held is five for each seat."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.rules import limits
from bot.rules.errors import Choice, RuleError
from bot.rules.events import Earned, FortuneSpent, Pile, Purpose
from bot.rules.table import Seat, Story
from bot.rules.turn import Move, Turn

PER_SEAT = 5
WARNING = "⚠ Doom falls: "  # it leads a label, since a phone cuts the end
FALL_AGREED = "fall"  # an answer: the choice warned that Doom would fall


class Source(StrEnum):
    FRESH = "fresh"
    HELD = "held"
    BORROWED = "borrowed"


@dataclass(frozen=True)
class Price:
    """What the next token would cost a protagonist."""

    source: Source
    falls: bool

    def within(self, shown: "Price") -> bool:
        """Return whether this is paid as a button showed, with no fall that it did not warn of."""
        return self.source is shown.source and (shown.falls or not self.falls)

    @property
    def borrow(self) -> int:
        return int(self.source is Source.BORROWED)


def price(story: Story, protagonist_id: int, purpose: Purpose) -> Price:
    if _fresh(story, protagonist_id, purpose):
        return Price(Source.FRESH, falls=False)
    if story.seat(protagonist_id).fortune:
        return Price(Source.HELD, falls=story.pool == 0)
    return Price(Source.BORROWED, falls=story.pool <= 2)


@dataclass(frozen=True)
class Quote:
    """How a protagonist would pay for something other than a success."""

    cost: int
    borrow: int  # the part of it that they lack
    falls: bool

    def within(self, shown: "Quote") -> bool:
        """Return whether this is paid as a button showed, with no fall that it did not warn of."""
        return self in (shown, replace(shown, falls=False))


def quote(story: Story, protagonist_id: int, cost: int) -> Quote:
    borrow = max(0, cost - story.seat(protagonist_id).fortune)
    return Quote(cost, borrow, falls=cost > 0 and story.pool <= 2 * borrow)


def _fresh(story: Story, protagonist_id: int, purpose: Purpose) -> int:
    test = story.open_test(protagonist_id)
    return test.fresh if test and purpose is Purpose.SUCCESS else 0


def count(story: Story, pile: Pile | int) -> int:
    if isinstance(pile, Pile):
        return story.pool if pile is Pile.POOL else story.doom
    return story.seat(pile).fortune


def shift(turn: Turn, source: Pile | int, target: Pile | int, amount: int) -> None:
    if not amount:
        return
    for pile, change in ((source, -amount), (target, amount)):
        total = count(turn.story, pile) + change
        if pile is Pile.POOL:
            turn.story = replace(turn.story, pool=total)
        elif pile is Pile.DOOM:
            turn.story = replace(turn.story, doom=total)
        else:
            turn.put_seat(replace(turn.story.seat(pile), fortune=total))
            # Older tokens go first, so fresh ones are touched only when nothing else is left.
            test = turn.story.open_test(pile)
            if test and test.fresh > total:
                turn.put_test(replace(test, fresh=total), show=False)


def deal(turn: Turn, protagonist_id: int) -> None:
    story = turn.story
    turn.story = replace(
        story, pool=story.pool + PER_SEAT, seats=(*story.seats, Seat(protagonist_id))
    )
    shift(turn, Pile.POOL, protagonist_id, 1)
    shift(turn, Pile.POOL, Pile.DOOM, 1)


def earn(turn: Turn, protagonist_id: int, due: int) -> int:
    """Take what the pool can give, across a fall if need be. Return how much that was."""
    if not due:
        return 0
    place = len(turn.events)
    taken = min(due, turn.story.pool)
    shift(turn, Pile.POOL, protagonist_id, taken)
    if taken and not turn.story.pool:
        turn.doom_falls()
        rest = min(due - taken, turn.story.pool)
        shift(turn, Pile.POOL, protagonist_id, rest)
        taken += rest
    turn.events.insert(place, Earned(protagonist_id, due, taken))
    return taken


def pay(
    turn: Turn,
    protagonist_id: int,
    purpose: Purpose,
    cost: int,
    borrow: int,
    *,
    name: str = "",
    typed: bool = False,
) -> FortuneSpent:
    _check_means(turn, protagonist_id, purpose, cost, borrow)
    fresh = min(cost - borrow, _fresh(turn.story, protagonist_id, purpose))
    held = cost - borrow - fresh
    shift(turn, protagonist_id, Pile.POOL, fresh)
    shift(turn, protagonist_id, Pile.DOOM, held)
    forfeit = min(2 * borrow, turn.story.pool)
    shift(turn, Pile.POOL, Pile.DOOM, forfeit)
    spent = FortuneSpent(protagonist_id, purpose, fresh, held, borrow, forfeit, name, typed)
    turn.events.append(spent)
    if borrow and not turn.story.pool:
        turn.doom_falls()
    return spent


def _check_means(turn: Turn, protagonist_id: int, purpose: Purpose, cost: int, borrow: int) -> None:
    if limits.BORROW.check(borrow) > cost:
        raise RuleError(f"This costs {cost}, so {borrow} is too many to borrow. Lower `borrow`.")
    story = turn.story
    fortune = story.seat(protagonist_id).fortune
    # The borrowed part moves last, so it sees the fresh tokens back in the pool.
    pool = story.pool + min(cost - borrow, _fresh(story, protagonist_id, purpose))
    most = cost if purpose is Purpose.GIFT else max(1, (pool + 1) // 2)
    if cost - borrow > fortune:
        short = cost - fortune
        name = turn.table.protagonist(protagonist_id).name
        lead = f"{{}} holds {fortune} Fortune, and this costs {cost}."
        if short > most:
            raise RuleError(f"{lead} The pool can lend {most}, so spend less.", name)
        falls = story.pool + min(fortune, _fresh(story, protagonist_id, purpose)) <= 2 * short
        advice = f"Add `borrow:{short}` to take the rest from the pool, at 2 Doom a token."
        warning = " ⚠ That would empty the pool, and Doom would fall." if falls else ""
        raise RuleError(f"{lead} {advice}{warning}", name).offering(_borrowing(short, falls=falls))
    if borrow > most:
        raise RuleError(f"A pool of {pool} can lend {most} at most. Lower `borrow`.")


def _borrowing(amount: int, *, falls: bool) -> Choice:
    label = f"{WARNING}borrow {amount}" if falls else f"Borrow {amount} ({2 * amount} Doom)"
    return Choice(label, {"borrow": amount}, answers={FALL_AGREED: int(falls)}, dangerous=falls)


def unless_doom_falls(move: Move) -> Move:
    """Return the move, made to ask first if its borrowing would bring Doom down."""

    def checked(turn: Turn) -> None:
        move(turn)
        borrowed = sum(event.borrowed for event in turn.events if isinstance(event, FortuneSpent))
        if borrowed and turn.doom_fell:
            raise RuleError(
                "⚠ Borrowing would now empty the pool, and Doom would fall. Nothing was spent."
            ).offering(_borrowing(borrowed, falls=True))

    return checked


def pay_doom(turn: Turn, cost: int) -> None:
    if cost > turn.story.doom:
        raise RuleError(
            f"Doom holds {turn.story.doom}, and this costs {cost}. "
            "Spend less, or wait for the players to spend Fortune."
        )
    shift(turn, Pile.DOOM, Pile.POOL, cost)
