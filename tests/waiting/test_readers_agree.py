"""In seeded games, all that tell who is waited on tell the same. Each is read by what it shows."""

import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.render import boards, narrators_panel, verbs
from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.events import Purpose
from bot.rules.hands import Ask, Opponent, Play, Stage
from bot.rules.moves import answers, cast, rounds, running, spending, testing, waits
from bot.rules.turn import Actor, apply
from bot.store import overviews, panels, schedule
from bot.store.origin import Origin
from bot.store.store import Store
from cogs.table.text import next_step
from cogs.waiting import my_turns, text

NARRATORS = ("100", "101")
PLAYERS = {"Ada": "1", "Basil": "2", "Cora": "3"}
SCENES = ("10", "12", "13")  # a channel, its open thread and its private one
LATE = 48 * 3600


def origin(person, scene="10"):
    parent = None if scene == "10" else "10"
    return Origin("1", scene, person, 0, parent=parent, private=scene == "13")


def a_move(table, r):
    party = [protagonist.id for protagonist in table.seated]
    who, some = r.choice(party), r.sample(party, r.randint(1, 3))
    round = r.choice(table.rounds).id if table.rounds else 0
    ask = Ask(Suit.CLUBS, opponent=r.choice((None, Opponent(), Opponent(rank=2))))
    decided = r.choice((None, Play.KEEP_FORTUNE))
    moves = [
        (2, rounds.begin, some, (), r.choice((None, dict.fromkeys(some, ask)))),
        (1, rounds.end),
        (6, rounds.pass_turn, round, who),
        (1, testing.call, dict.fromkeys(some, ask)),
        (2, testing.test, who, ask, decided),
        (6, testing.draw, who, None, decided),
        (3, testing.play, who),
        (3, answers.foil, Opponent(rank=1), who),
        (1, spending.spend_fortune, who, Purpose.FOLLOW_UP, 1, 1),
        (1, cast.go_away, who),
        (1, cast.come_back, who),
        (2, waits.cancel, who),
        (2, waits.skip, who, 10**6),
    ]
    ((_, move, *args),) = r.choices(moves, [weight for weight, *_ in moves])
    return lambda turn: move(turn, *args)


async def shown_in_my_turns(store, person):
    """Return the scenes that `/my turns` lists, but for news, which holds nobody up."""
    (turns,) = [turns async for turns in overviews.my_turns(store, origin(person))]
    items = my_turns.digest(turns).waiting
    return {item.scene for item in items if not re.search("is answered|Doom fell", item.lines[0])}


async def both_reminders(store, table):
    """Return the first and the second in each channel, and leave them unsent."""
    first = await schedule.due(store, table, LATE)
    for reminder in first:
        await store.run(schedule.mark_sent, reminder, LATE)
    second = await schedule.due(store, table, 2 * LATE)
    async with store.database.session() as db:
        await db.run("DELETE FROM reminders")
    return [{each.channel: text.reminder(each) for each in sent} for sent in (first, second)]


def skippable(stored, scene):
    """Return the names that Skip does not turn down for having nothing to pass."""
    actor, names = Actor(NARRATORS[0], scene, room=scene if scene == "13" else ""), set()
    for protagonist in stored.table.seated:
        skip = partial(waits.skip, protagonist_id=protagonist.id, newest=10**6)
        try:
            apply(stored.table, actor, stored.counter + 1, random.Random(0), skip)
        except RuleError as error:
            if "no longer waits" in str(error):
                continue
        names.add(protagonist.name)
    return names


async def with_skip_buttons(store, stored, scene):
    """Return the names that a narrator's panel offers to skip."""
    facts = await store.read(panels.gather, store, stored, origin(NARRATORS[0], scene))
    pressed = (verbs.read(offer.button.press) for offer in narrators_panel.offers_for(facts))
    ways = (verb for verb in pressed if isinstance(verb, verbs.Skip))
    return {stored.table.protagonist(verb.who).name for verb in ways}


async def check(store, seen):
    stored = await store.look(origin(""))
    table, people = stored.table, (*NARRATORS, *PLAYERS.values())
    shown = {person: await shown_in_my_turns(store, person) for person in people}
    first, second = await both_reminders(store, stored.id)
    can_skip = {scene: skippable(stored, scene) for scene in SCENES}

    waited_on = {person for person in people if shown[person]}
    assert {person for reply in first.values() for person in reply.pings} == waited_on
    silent = set().union(*can_skip.values())
    assert {PLAYERS[name] for name in silent} == waited_on - set(NARRATORS)
    sent_to_panel = [scene for scene, reply in second.items() if "**Skip**" in str(reply.ending)]
    # A round's hand that was drawn in another scene can be skipped in both, and is told of in one.
    assert all(can_skip[scene] for scene in sent_to_panel)
    assert set().union(*(can_skip[scene] for scene in sent_to_panel)) == silent
    for scene in SCENES:
        assert (
            await with_skip_buttons(store, await store.look(origin("", scene)), scene)
            == can_skip[scene]
        )
    for person in people:
        step = next_step(replace(stored, room="13").view(person, "13"))
        is_told = re.search(r"(?<!Nothing) waits for you|You are called|Your hand|is done", step)
        assert bool(is_told) == (person in waited_on), step

    for round in table.rounds:
        line = boards.waiting_for(replace(stored, room=round.room).view(), round)
        named = {name for name in PLAYERS if name in line}
        beside_it = {
            table.protagonist(test.who).name
            for test in table.awaited
            if test.scene == round.scene and test.stage is not Stage.WAITING
        }
        assert named | beside_it == can_skip[round.scene]
        if not round.finished:
            assert all(PLAYERS[name] in first[round.scene].pings for name in named)
        held_up = any(test.stage is Stage.WAITING for test in table.tests_in(round))
        if "the narrator" in line:
            assert waited_on & set(NARRATORS)
            assert round.finished or held_up
        seen.update(re.findall(r"to \w+|(?:and|for) the narrator", line))


async def test_the_waiting_line_my_turns_help_reminders_and_skip_agree(path, soak):
    r, store, seen = random.Random(1), Store(path, random.Random(1)), Counter()
    await store.database.open()
    try:
        await store.begin(origin(NARRATORS[0]), running.start_story, separate=False)
        await store.act(origin(NARRATORS[0]), lambda turn: running.appoint(turn, NARRATORS[1]))
        for name, player in PLAYERS.items():
            await store.act(origin(player), lambda turn, n=name: cast.join(turn, n, (6, 6, 6, 6)))
        for _ in range(1000 if soak else 120):
            here = origin(r.choice(NARRATORS), r.choices(SCENES, (8, 1, 1))[0])
            done = None
            with suppress(RuleError):
                done = await store.act(here, a_move((await store.look(here)).table, r))
            if done:
                await check(store, seen)
    finally:
        await store.database.close()
    assert {"to play", "to draw", "for the narrator"} <= set(seen)
