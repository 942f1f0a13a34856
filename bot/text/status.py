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
    view: View,
    away: Collection[str],
    *,
    orders: Mapping[str, Orders] | None = None,
    old: Collection[Test] = (),
) -> list[str]:
    """Return `/status`, as the viewer may see it.

    Only the round in their scene is shown in full, and `old` hands are left out.
    """
    return [
        *_heading(view.story),
        *(_protagonist(view.story, each, away, orders or {}) for each in view.seated),
        _narrators(view),
        *_stage(view),
        *boards.tracks(view.tracks),
        *_rounds(view),
        *(_live_tests(view, old) if view.story else ()),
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


def _narrators(view: View) -> str:
    names = listing(map(mention, view.narrators)) or "none; become one with `/table narrator`"
    return dotted(f"Narrator: {names}", view.story and count(len(view.story.deck), "card"))


def _stage(view: View) -> list[str]:
    foes = sorted((each for each in view.antagonists if each.on_stage()), key=public_order)
    lines = [dotted(f"• **{escape(foe.seen_as())}**", sheets.conditions(foe)) for foe in foes]
    return ["**On stage**", *lines] if lines else []


def _rounds(view: View) -> Iterator[str]:
    for round in view.rounds:
        yield dotted(
            f"**Round {round.number}** in <#{round.scene}>", boards.waiting_for(view, round)
        )
        if round.scene == view.scene:
            yield from boards.results(view, round)


def _live_tests(view: View, old: Collection[Test]) -> list[str]:
    """Return the live tests, those that hold up play first, but for the attacks of this round."""
    round = view.round_here
    on_board = legal.to_defend(view, round) if round else []
    live = [test for test in view.tests if test.live and test not in (*on_board, *old)]
    if view.rounds and not live:
        return []
    heading = "**Waiting on**" if view.awaited or view.rounds else "Nobody needs to act."
    ordered, numbered = sorted(live, key=lambda test: not test.awaited), view.narrating
    return [heading, *(f"• {hands.awaiting(view, test, numbered=numbered)}" for test in ordered)]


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
