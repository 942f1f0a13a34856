"""The table at a glance, and a deck's cards."""

from collections.abc import Collection

from bot.rules import legal
from bot.rules.cards import SUITS, Cards, face
from bot.rules.views import View
from bot.text import boards, foes, hands, sheets
from bot.text.markup import SIGNS, count, dotted, escape, listing, mention, times


def status(table: View, away: Collection[str], here: str = "") -> list[str]:
    story = table.story
    lines = ["**Between stories.** A narrator begins the next with `/story start`."]
    if story:
        fallen = story.falls and f"Doom has fallen {times(story.falls)}"
        pools = dotted(f"Pool **{story.pool}**", f"Doom **{story.doom}**", fallen)
        lines = [f"### {escape(story.title) or 'The story so far'}", pools]
    for each in table.seated:
        seat = story.seat(each.id) if story else None
        lines.append(
            dotted(
                f"**{escape(each.name)}** {mention(each.player)}",
                each.player in away and "away",
                seat and f"Fortune {seat.fortune}",
                (each.sheet.grit or each.sheet.grit_max) and f"Grit {sheets.grit(each.sheet)}",
                seat and count(len(seat.deck), "card"),
                sheets.conditions(each),
            )
        )
    narrators = listing(map(mention, table.narrators)) or "none; step up with `/table narrator`"
    lines.append(dotted(f"Narrator: {narrators}", story and count(len(story.deck), "card")))
    if staged := foes.on_stage(table).values():
        lines.append("**On stage**")
        lines += [dotted(f"• **{escape(each.name)}**", sheets.conditions(each)) for each in staged]
    lines += boards.tracks(table.tracks)
    for round in table.rounds:
        lines.append(f"**Round {round.number}** in <#{round.scene}>")
        lines += boards.results(table, round) if round.scene == here else []
        lines += boards.still_out(table, round)
    if story:
        board = table.round_at(here)
        told = legal.to_defend(table, board) if board else []
        live = [test for test in story.tests if test.live and test not in told]
        if live or not table.rounds:
            lines.append(
                "**Waiting on**" if table.awaited or table.rounds else "Nobody is waited on."
            )
        lines += [
            f"• {hands.awaiting(table, t)}" for t in sorted(live, key=lambda t: not t.awaited)
        ]
    return lines


def scenes(table: View, *known: str) -> set[str]:
    """Where something waits, as far as the viewer knows."""
    return {*known, *(test.scene for test in table.awaited), *(r.scene for r in table.rounds)}


def refusing(channels: Collection[str]) -> list[str]:
    if not channels:
        return []
    where = listing(f"<#{channel}>" for channel in sorted(channels)[:10])
    return [
        f"-# Reminders stopped at {where}. If that is a private thread, mention me there to add me."
        " Then a narrator's `/table settings remind_after` sends them again."
    ]


def deck(owner: str, cards: Cards) -> list[str]:
    lines = [f"**{escape(owner)}**'s deck: {count(len(cards), 'card')} left"]
    for suit in SUITS:
        values = sorted(card.value for card in cards if card.suit is suit)
        lines.append(f"{SIGNS[suit]} {' '.join(map(face, values)) or 'none'}")
    return lines
