"""The end of a reply, which lets it stand alone: who acts next, and the pools now."""

from collections.abc import Collection, Iterator, Sequence

from bot.rules import events as e
from bot.rules import legal
from bot.rules.hands import Stage, Test
from bot.rules.odds import Draw, odds
from bot.rules.pings import newly_awaited
from bot.rules.scenes import Round
from bot.rules.views import View
from bot.text.markup import dotted, listing, mention, name, percent


def chance_to_win(view: View, test: Test) -> list[str]:
    """Return an open hand's odds against a known opponent, or nothing."""
    opponent = test.ask.opponent
    if test.stage is not Stage.OPEN or not opponent or not opponent.ready:
        return []
    deck = view.running_story().deck
    counted = odds(test.quality, Draw(test.hand), opponent, deck, test.low_foils)
    now, more = (percent(counted.to_win(test.bought + n, test.ask.risk)) for n in (0, 1))
    return [f"Chance to win: {now} as it stands, {more} with one more success."]


def left_to_draw(view: View, call: int) -> str:
    out = [name(view, test.who) for test in view.still_out(call)]
    return f"Still to draw: {listing(out)}." if out else "Nobody is left to draw."


_TO_DEFEND = "{}, defend."
_PROMPTS = {
    Stage.CALLED: "{}, draw your cards.",
    Stage.OPEN: "{}, play your hand.",
    Stage.WAITING: "Narrator, answer {}.",
}


def _prompt(test: Test) -> str:
    return _TO_DEFEND if test.defence and test.stage is Stage.CALLED else _PROMPTS[test.stage]


def _prompts_for_tests(before: View, view: View, events: e.Events) -> Iterator[str]:
    tests = {t.key: t for t in (*newly_awaited(before, view), *e.tests_in(events)) if t.awaited}
    for prompt in (_TO_DEFEND, *_PROMPTS.values()):
        if names := dict.fromkeys(
            name(view, t.who) for t in tests.values() if _prompt(t) == prompt
        ):
            yield prompt.format(listing(names) if len(names) < 5 else f"{len(names)} protagonists")


def _prompts_for_events(view: View, events: e.Events) -> Iterator[str]:
    for event in events:
        match event:
            case e.DoomFell():
                yield "Narrator, say what happens."
            case e.CallFinished():
                yield "Back to the narrator."
            case e.Answered(who):
                yield f"Back to {name(view, who)}."
            case e.DoomSpent(who, turned=True):
                yield f"{name(view, who)}, you may buy successes."


def hand_off(before: View, view: View, events: e.Events, pinged: Sequence[str]) -> list[str]:
    """Return the line that says what to do next and mentions the people pinged, if any are."""
    if not pinged:
        return []
    prompts = [*_prompts_for_tests(before, view, events), *_prompts_for_events(view, events)]
    return [" ".join([*dict.fromkeys(prompts), *map(mention, pinged)])]


def pools_moved(before: View, view: View) -> bool:
    def tokens(view: View) -> object:
        story = view.story
        return story and (story.pool, story.doom, [seat.fortune for seat in story.seats])

    return tokens(before) != tokens(view)


def pools(view: View, involved: Sequence[int] = ()) -> str:
    """Return the pool and Doom, and the Fortune of those `involved` if they are one or two."""
    story = view.story
    if story is None:
        return ""
    return dotted(f"Pool {story.pool}", f"Doom {story.doom}", fortunes(view, involved))


def fortunes(view: View, involved: Sequence[int]) -> str:
    story, seated = view.running_story(), [each.id for each in view.seated if each.id in involved]
    held = (f"{name(view, who)}'s Fortune {story.seat(who).fortune}" for who in seated)
    return dotted(*held) if len(seated) <= 2 else ""


def footer(view: View, involved: Sequence[int] = ()) -> list[str]:
    return [f"-# {pools(view, involved)}"] if view.story else []


def shared_state(events: e.Events) -> list[str]:
    """Return a warning if an action in private changes what the whole table can look up."""
    if any(
        isinstance(event, e.Joined | e.SheetChanged | e.ConditionChanged | e.GritSpent)
        for event in events
    ):
        return ["-# The whole table shares sheets and conditions, so others can see this change."]
    return []


def cut_short(round: Round | None) -> list[str]:
    """Return a warning if the round that a new one replaces was not finished."""
    if round is None or round.finished:
        return []
    return [f"-# Round {round.number} was not finished. `/undo` goes back to it."]


def excused(before: View, view: View) -> list[str]:
    """Return whom being marked away took out of a round, and whose attacks it made lapse."""
    lines = []
    for was in before.rounds:
        round, attacks = view.round(was.id), legal.attacks(before, was)
        for part in was.parts:
            who = name(view, part.who)
            if round and not round.part(part.who):
                lines.append(f"-# {who} is out of round {was.number}. Acting there rejoins it.")
            if any(test.who == part.who and test not in view.tests for test in attacks):
                lines.append(
                    f"-# Attacks on {who} that were not yet defended lapse, unless they act."
                )
    return lines


def skipped(view: View, away: Collection[str]) -> list[str]:
    names = [name(view, each.id) for each in view.seated if each.player in away]
    return [f"-# Away, so skipped: {listing(names)}."] if names else []


def shut_out(view: View, room: str, outside: Collection[str]) -> list[str]:
    """In a private place it goes without saying."""
    names = [name(view, each.id) for each in view.seated if each.player in outside]
    return (
        [f"-# Cannot see this place, so skipped: {listing(names)}."] if names and not room else []
    )


def all_away(view: View, round: Round, away: Collection[str]) -> list[str]:
    """Return a warning if a round has opened with nobody in it who will be reminded."""
    if any(view.protagonist(part.who).player not in away for part in round.parts):
        return []
    return ["-# All who are in this round are away, so they will not be reminded."]
