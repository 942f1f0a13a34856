"""The table at a glance, and a deck's cards."""

from collections.abc import Collection, Iterator, Mapping

from bot.rules import legal
from bot.rules.cards import SUITS, Cards, face
from bot.rules.hands import Test
from bot.rules.moves.waits import Orders
from bot.rules.sheets import Protagonist
from bot.rules.table import Story
from bot.rules.views import View, public_order
from bot.text import boards, hands, sheets
from bot.text.markup import SIGNS, count, dotted, escape, listing, mention, times


def status(
    table: View,
    away: Collection[str],
    here: str = "",
    person: str = "",
    *,
    orders: Mapping[str, Orders] | None = None,
    old: Collection[Test] = (),
) -> list[str]:
    """Return `/status`, for this `person` alone if one is given.

    Only the round in the scene `here` is shown in full, and `old` hands are left out.
    """
    return [
        *_heading(table.story),
        *(_protagonist(table.story, each, away, orders or {}) for each in table.seated),
        _narrators(table),
        *_stage(table),
        *boards.tracks(table.tracks),
        *_rounds(table, here),
        *(_live_tests(table, here, person, old) if table.story else ()),
    ]


def _heading(story: Story | None) -> list[str]:
    if story is None:
        return ["**Between stories.** A narrator begins the next with `/story start`."]
    fallen = story.falls and f"Doom has fallen {times(story.falls)}"
    pools = dotted(f"Pool **{story.pool}**", f"Doom **{story.doom}**", fallen)
    return [f"### {escape(story.title) or 'The story so far'}", pools]


def _protagonist(
    story: Story | None,
    protagonist: Protagonist,
    away: Collection[str],
    orders: Mapping[str, Orders],
) -> str:
    seat, sheet = story.seat(protagonist.id) if story else None, protagonist.sheet
    late = orders.get(protagonist.player)
    return dotted(
        f"**{escape(sheet.name)}** {mention(protagonist.player)}",
        "away" if protagonist.player in away else late and f"if late: {late}",
        seat and f"Fortune {seat.fortune}",
        (sheet.grit or sheet.grit_max) and f"Grit {sheets.grit(sheet)}",
        seat and count(len(seat.deck), "card"),
        sheets.conditions(protagonist),
    )


def _narrators(table: View) -> str:
    names = listing(map(mention, table.narrators)) or "none; become one with `/table narrator`"
    return dotted(f"Narrator: {names}", table.story and count(len(table.story.deck), "card"))


def _stage(table: View) -> list[str]:
    foes = sorted((each for each in table.antagonists if each.on_stage()), key=public_order)
    lines = [dotted(f"• **{escape(foe.seen_as())}**", sheets.conditions(foe)) for foe in foes]
    return ["**On stage**", *lines] if lines else []


def _rounds(table: View, here: str) -> Iterator[str]:
    for round in table.rounds:
        yield dotted(
            f"**Round {round.number}** in <#{round.scene}>", boards.waiting_for(table, round)
        )
        if round.scene == here:
            yield from boards.results(table, round)


def _live_tests(table: View, here: str, person: str, old: Collection[Test]) -> list[str]:
    """Return the live tests, those that hold up play first, but for the attacks of this round."""
    round = table.round_at(here)
    on_board = legal.to_defend(table, round) if round else []
    live = [test for test in table.tests if test.live and test not in (*on_board, *old)]
    if table.rounds and not live:
        return []
    heading = "**Waiting on**" if table.awaited or table.rounds else "Nobody needs to act."
    ordered, numbered = sorted(live, key=lambda test: not test.awaited), person in table.narrators
    return [heading, *(f"• {hands.awaiting(table, test, numbered=numbered)}" for test in ordered)]


def scenes(table: View, *known: str) -> set[str]:
    """Return the `known` scenes, and those where the viewer can see that something waits."""
    return {*known, *table.waiting_scenes}


def refusing(channels: Collection[str]) -> list[str]:
    """Return a warning about the channels that have refused a reminder."""
    if not channels:
        return []
    where = listing(f"<#{channel}>" for channel in sorted(channels)[:10])
    return [
        f"-# Reminders stopped at {where}, until I may post. Unlock a locked thread; in a "
        "private one, mention me there."
    ]


def deck(owner: str, cards: Cards) -> list[str]:
    lines = [f"**{escape(owner)}**'s deck: {count(len(cards), 'card')} left"]
    for suit in SUITS:
        values = sorted(card.value for card in cards if card.suit is suit)
        lines.append(f"{SIGNS[suit]} {' '.join(map(face, values)) or 'none'}")
    return lines
