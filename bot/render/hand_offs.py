"""The end of a reply, which lets it stand alone: who is pinged, who acts next, and the pools."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from bot.render.markup import dotted, listing, mention, name
from bot.rules import duties, legal
from bot.rules import events as e
from bot.rules.events import Events
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Round
from bot.rules.table import players_of
from bot.rules.views import View

_TO_DEFEND = "{}, defend."
_PROMPTS = {
    Stage.CALLED: "{}, draw your cards.",
    Stage.OPEN: "{}, play your hand.",
    Stage.WAITING: "Narrator, answer {}.",
}


def newly_awaited(before: View, after: View) -> list[Test]:
    known = {(test.key, test.stage) for test in before.awaited}
    return [test for test in after.awaited if (test.key, test.stage) not in known]


def to_ping(before: View, after: View, events: Events, actor: str) -> list[str]:
    """Return the people to ping, once each. The actor is already looking, and is left out.

    The report of a finished call or round has its own message, and pings for itself.
    """
    new = newly_awaited(before, after)
    people = [
        person for duty in duties.at_table(after) if duty.test in new for person in duty.people
    ]
    # Not in `to_tell`, which names protagonists: this ping is for the narrators.
    if any(isinstance(event, e.DoomFell) for event in events):
        people += after.narrators
    opened = [_still_to_play(after, round) for round in after.rounds if not before.round(round.id)]
    told = [protagonist_id for event in events for protagonist_id in event.to_tell(events, opened)]
    people += players_of(after, told)
    return [person for person in dict.fromkeys(people) if person != actor]


def _still_to_play(view: View, round: Round) -> Round:
    """Some may have had their turn by the time that a board is posted."""
    out = duties.out_in(view, round)
    return replace(round, parts=tuple(part for part in round.parts if part.who in out))


def _prompt(test: Test) -> str:
    return _TO_DEFEND if test.defence and test.stage is Stage.CALLED else _PROMPTS[test.stage]


def _prompts_for_tests(before: View, view: View, events: e.Events) -> Iterator[str]:
    tests = {
        test.key: test
        for test in (*newly_awaited(before, view), *e.tests_in(events))
        if test.awaited
    }
    for prompt in (_TO_DEFEND, *_PROMPTS.values()):
        if names := dict.fromkeys(
            name(view, test.who) for test in tests.values() if _prompt(test) == prompt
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
    story, seated = (
        view.running_story(),
        [protagonist.id for protagonist in view.seated if protagonist.id in involved],
    )
    held = (
        f"{name(view, protagonist_id)}'s Fortune {story.seat(protagonist_id).fortune}"
        for protagonist_id in seated
    )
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


def excused(before: View, view: View) -> list[str]:
    """Return whom being marked away took out of a round, and whose attacks it made lapse."""
    lines = []
    for was in before.rounds:
        round, attacks = view.round(was.id), legal.attacks(before, was)
        for part in was.parts:
            named = name(view, part.who)
            if round and not round.part(part.who):
                lines.append(f"-# {named} is out of round {was.number}. Acting there rejoins it.")
            if any(test.who == part.who and test not in view.tests for test in attacks):
                lines.append(
                    f"-# Attacks on {named} that were not yet defended lapse, unless they act."
                )
    return lines


def skipped(view: View, away: Collection[str]) -> list[str]:
    names = [
        name(view, protagonist.id) for protagonist in view.seated if protagonist.player in away
    ]
    return [f"-# Away, so skipped: {listing(names)}."] if names else []


def shut_out(view: View, room: str, outside: Collection[str]) -> list[str]:
    """In a private place it goes without saying."""
    names = [
        name(view, protagonist.id) for protagonist in view.seated if protagonist.player in outside
    ]
    return (
        [f"-# Cannot see this place, so skipped: {listing(names)}."] if names and not room else []
    )
