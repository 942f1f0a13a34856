"""The end of a reply, which lets it stand alone: who acts next, and the pools now."""

from collections.abc import Collection, Sequence

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.odds import Draw, odds
from bot.rules.pings import newly_awaited
from bot.rules.scenes import Round
from bot.rules.views import View
from bot.text import events as wording
from bot.text.markup import dotted, listing, mention, name, percent


def chance_to_win(table: View, test: Test) -> list[str]:
    opponent = test.ask.opponent
    if test.stage is not Stage.OPEN or not opponent or not opponent.ready:
        return []
    deck = table.running_story().deck
    counted = odds(test.quality, Draw(test.hand), opponent, deck, test.low_foils)
    now, more = (percent(counted.to_win(test.bought + n, test.ask.risk)) for n in (0, 1))
    return [f"Chance to win: {now} as it stands, {more} with one more success."]


def still_out(table: View, call: int) -> str:
    out = [name(table, test.who) for test in table.still_out(call)]
    return f"Still to draw: {listing(out)}." if out else "Nobody is left to draw."


def _next_steps(before: View, table: View, events: e.Events) -> list[str]:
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
            case e.CallFinished():
                steps.append("back to the narrator")
            case e.Answered(who):
                steps.append(f"back to {name(table, who)}")
            case e.DoomSpent(who, turned=True):
                steps.append(f"{name(table, who)} may buy successes")
    return steps


def ending(before: View, table: View, events: e.Events, pinged: Sequence[str]) -> list[str]:
    """Who is next, if anyone must be told; then the pools, if they moved."""
    moved = footer(table, e.protagonists_in(events)) if pools_moved(before, table) else []
    return [*hand_off(before, table, events, pinged), *moved]


def hand_off(before: View, table: View, events: e.Events, pinged: Sequence[str]) -> list[str]:
    if not pinged:
        return []
    steps = _next_steps(before, table, events)
    return [" ".join([*([f"Next: {'; '.join(steps)}."] if steps else []), *map(mention, pinged)])]


def pools_moved(before: View, table: View) -> bool:
    def tokens(table: View) -> object:
        story = table.story
        return story and (story.pool, story.doom, [seat.fortune for seat in story.seats])

    return tokens(before) != tokens(table)


def pools(table: View, involved: Sequence[int] = ()) -> str:
    story = table.story
    if story is None:
        return ""
    seated = [each.id for each in table.seated if each.id in involved]
    held = (f"{name(table, who)}'s Fortune {story.seat(who).fortune}" for who in seated)
    return dotted(f"Pool {story.pool}", f"Doom {story.doom}", *(held if len(seated) <= 2 else ()))


def footer(table: View, involved: Sequence[int] = ()) -> list[str]:
    return [f"-# {pools(table, involved)}"] if table.story else []


def stood_in(table: View, events: e.Events, actor: str) -> list[str]:
    """Discord does not show who pressed a button, so say when it was not the player."""
    return wording.word(table, tuple(each for each in events if isinstance(each, e.StoodIn)))


def shared_state(events: e.Events) -> list[str]:
    """For an action in private that changes what the whole table can look up."""
    if any(
        isinstance(event, e.Joined | e.SheetChanged | e.ConditionChanged | e.GritSpent)
        for event in events
    ):
        return [
            "-# Sheets and conditions are the table's, so this change can show outside here too."
        ]
    return []


def cut_short(round: Round | None) -> list[str]:
    """For the round before a new one."""
    if round is None or round.finished:
        return []
    return [f"-# Round {round.number} was not finished. `/undo` goes back to it."]


def excused(before: View, table: View) -> list[str]:
    """For those whom being marked away took out of a round."""
    return [
        f"-# {name(table, part.who)} is out of round {was.number}. Acting there rejoins it."
        for was in before.rounds
        for part in was.parts
        if (round := table.round(was.id)) and not round.part(part.who)
    ]


def skipped(table: View, away: Collection[str]) -> list[str]:
    names = [name(table, each.id) for each in table.seated if each.player in away]
    return [f"-# Skipped, being away: {listing(names)}."] if names else []
