"""The end of a reply, which lets it stand alone: who acts next, and the pools now."""

from collections.abc import Sequence

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.odds import Draw, odds
from bot.rules.pings import newly_awaited
from bot.rules.table import Table
from bot.text.markup import count, dotted, listing, mention, name, percent


def chance_to_win(table: Table, test: Test) -> list[str]:
    opponent = test.ask.opponent
    if test.stage is not Stage.OPEN or not opponent or not opponent.ready:
        return []
    deck = table.running_story().deck
    counted = odds(test.quality, Draw(test.hand), opponent, deck, test.low_foils)
    now, more = (percent(counted.to_win(test.bought + n, test.ask.risk)) for n in (0, 1))
    return [f"Chance to win: {now} as it stands, {more} with one more success."]


def still_out(table: Table, call: int) -> str:
    out = [name(table, test.who) for test in table.still_out(call)]
    return f"Still to draw: {listing(out)}." if out else "Nobody is left to draw."


def _next_steps(before: Table, table: Table, events: e.Events) -> list[str]:
    tests = {t.key: t for t in (*newly_awaited(before, table), *e.tests_in(events)) if t.awaited}
    steps = []
    for stage, step in (
        (Stage.CALLED, "{} to draw"),
        (Stage.OPEN, "{} to play the hand"),
        (Stage.WAITING, "the narrator to answer {}"),
    ):
        if names := dict.fromkeys(name(table, t.who) for t in tests.values() if t.stage is stage):
            steps.append(
                step.format(listing(names) if len(names) < 5 else f"{len(names)} protagonists")
            )
    for event in events:
        match event:
            case e.DoomFell():
                steps.append("the narrator to say what befalls")
            case e.Answered(who):
                steps.append(f"back to {name(table, who)}")
            case e.DoomSpent(who, turned=True):
                steps.append(f"{name(table, who)} may buy successes")
    return steps


def ending(before: Table, table: Table, events: e.Events, pinged: Sequence[str]) -> list[str]:
    lines = []
    if steps := _next_steps(before, table, events):
        lines.append(" ".join([f"Next: {'; '.join(steps)}.", *map(mention, pinged)]))
    return lines + footer(table, e.protagonists_in(events))


def footer(table: Table, involved: Sequence[int] = ()) -> list[str]:
    story = table.story
    if story is None:
        return []
    parts = [f"-# Pool {story.pool}", f"Doom {story.doom}"]
    seated = [each.id for each in table.seated if each.id in involved]
    for who in seated if len(seated) <= 2 else ():
        parts.append(f"{name(table, who)}'s Fortune {story.seat(who).fortune}")
    if len(seated) == 1:
        parts.append(f"{count(len(story.seat(seated[0]).deck), 'card')} left")
    return [dotted(*parts)]


def stood_in(table: Table, events: e.Events, actor: str) -> list[str]:
    """Discord does not show who pressed a button, so say when it was not the player."""
    if any(isinstance(event, e.Answered | e.DoomSpent) for event in events):
        return []
    for test in e.tests_in(events):
        played = test.hand and test.stage is not Stage.VOID
        if played and table.protagonist(test.who).player != actor:
            return [f"-# A narrator acted for {name(table, test.who)}."]
    return []
