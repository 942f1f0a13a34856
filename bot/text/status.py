"""The table at a glance, and a deck's cards."""

from collections.abc import Collection

from bot.rules.cards import SUITS, Cards, face
from bot.rules.table import Table
from bot.text import hands, sheets
from bot.text.markup import SIGNS, count, dotted, escape, listing, mention, times


def status(table: Table, away: Collection[str]) -> list[str]:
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
                each.sheet.grit and f"Grit {each.sheet.grit}",
                seat and count(len(seat.deck), "card"),
                sheets.conditions(each),
            )
        )
    narrators = listing(map(mention, table.narrators)) or "none; step up with `/table narrator`"
    lines.append(dotted(f"Narrator: {narrators}", story and count(len(story.deck), "card")))
    hurt = [each for each in table.antagonists if each.known and each.conditions]
    lines += [dotted(f"**{escape(each.name)}**", sheets.conditions(each)) for each in hurt]
    if story:
        lines.append("**Waiting on**" if table.awaited else "Nobody is waited on.")
        live = sorted(
            (test for test in story.tests if test.live), key=lambda test: not test.awaited
        )
        lines += [f"• {hands.awaiting(table, test)}" for test in live]
    return lines


def refusing(channels: Collection[str]) -> list[str]:
    if not channels:
        return []
    where = listing(f"<#{channel}>" for channel in sorted(channels)[:10])
    return [f"-# Reminders stopped at {where}. Setting `/table settings remind_after` tries again."]


def deck(owner: str, cards: Cards) -> list[str]:
    lines = [f"**{escape(owner)}**'s deck: {count(len(cards), 'card')} left"]
    for suit in SUITS:
        values = sorted(card.value for card in cards if card.suit is suit)
        lines.append(f"{SIGNS[suit]} {' '.join(map(face, values)) or 'none'}")
    return lines
