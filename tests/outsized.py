"""Exports at and past the limits: those that play can make, and those edited by hand."""

import gzip
import json
import random
from functools import cache, partial
from itertools import product

from bot.rules import events as e
from bot.rules import legal, limits
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.moves import cast, rounds, running, stage, testing
from bot.rules.record import Entry
from bot.rules.sheets import Gift, Sheet, Skill
from bot.rules.table import Table
from bot.rules.turn import Actor, apply
from bot.store.import_file import Export
from tests.helpers import NARRATOR, as_file

HUGE = 39 * 10**6


class Recorded:
    """A story played by the rules alone, with its log."""

    def __init__(self):
        self.table, self.log, self.rng = Table(), [], random.Random(1)
        self.do(running.start_story)

    def do(self, move, *args, by=NARRATOR, **options):
        """Return the action's id."""
        id = len(self.log) + 1
        self.table, events = apply(
            self.table, Actor(by, "1"), id, self.rng, lambda turn: move(turn, *args, **options)
        )
        last = max((each.last for each in events if isinstance(each, e.Numbered)), default=id)
        for number in range(id, last + 1):
            happened = events if number == id else ()
            self.log.append(Entry(number, by, "5000", "1", "", 10**9, "", False, happened, ""))
        return id

    def file(self):
        return as_file(Export(self.table, len(self.log), self.log, "1"))


def packed(file):
    return gzip.compress(json.dumps(file, separators=(",", ":")).encode(), 6)


def _name(number, letter):
    return f"{number} ".ljust(limits.NAME, letter) if letter else f"n{number}"


@cache
def at_every_limit(letter="x", turns=2):
    """Every sheet is full, and twelve protagonists each face five attacks a round."""
    game = Recorded()
    skills = tuple(Skill(_name(n, letter), 5, Suit.CLUBS) for n in range(limits.SKILLS))
    gifts = tuple(Gift(_name(n, letter), 60) for n in range(limits.GIFTS))
    sheet = partial(Sheet, ratings=(6, 7, 8, 9), skills=skills, gifts=gifts)
    party = [game.do(cast.bring, sheet(_name(n, letter)), by=str(101 + n)) for n in range(12)]
    for n in range(12, limits.SHEETS_KEPT):  # the ids of those who left are spare
        left = game.table.protagonists[0]
        kept = type(left)(n + 2, sheet(_name(n, letter)), player="101", seated=False)
        game.do(lambda turn, kept=kept: turn.put_character(kept))
    foes = [
        game.do(cast.file_antagonist, sheet(_name(200 + n, letter), rank=20))
        for n in range(limits.ANTAGONISTS)
    ]
    for id in foes:
        game.do(stage.take_stage, id)
    for id in party + foes[:5]:
        for n in range(limits.CONDITIONS):
            game.do(cast.set_condition, id, _name(n, letter), 20)
    asks = [Ask(Suit.CLUBS, skills[0].name, extra=5, opponent=Opponent(antagonist=f)) for f in foes]
    attacks = [rounds.Attack(dict.fromkeys(party, ask), True) for ask in asks[: limits.PENDING]]
    for _ in range(turns):
        round = game.do(rounds.begin, party, foes, attacks=attacks)
        for who in party:
            game.do(testing.test, who, asks[0], Play.KEEP_FORTUNE)
            for attack in legal.attacks(game.table, game.table.round(round)):
                if attack.who == who:
                    game.do(testing.draw, who, attack.id, Play.KEEP_FORTUNE)
    for _ in range(2):  # the largest action: it drops 60 attacks, and makes 60
        game.do(rounds.begin, party, foes, attacks=attacks)
    return game.file()


def small_fight():
    """Return the JSON of a round with one finished attack, which is its last action."""
    game = Recorded()
    ada = game.do(cast.join, "Ada", (6, 7, 8, 9), by="101")
    game.do(rounds.begin, [ada])
    call = game.do(testing.call, {ada: Ask(Suit.CLUBS, opponent=Opponent("the ghul", 5))})
    game.do(testing.draw, ada, call, Play.KEEP_FORTUNE, by="101")
    return json.loads(game.file())


def with_actions(file, events):
    """Add an action for each list of events."""
    first, last = file["counter"] + 1, file["log"][-1]
    file["log"] += [last | {"id": id, "events": each} for id, each in enumerate(events, first)]
    return file | {"counter": len(file["log"])}


def long_text(field):
    file = small_fight()
    file["log"][-1][field] = "1" * HUGE
    return packed(file)


def long_round(calls, **changed):
    """A round that has kept all its calls, as in version 1.1.0."""
    file = small_fight()
    (call,) = file["state"]["story"]["calls"]
    for id in range(file["counter"] + 1, file["counter"] + calls):
        tests = [test | {"id": id} for test in call["tests"]]
        file["state"]["story"]["calls"].append(call | {"id": id, "tests": tests} | changed)
    return packed(with_actions(file, [[]] * (calls - 1)))


def large_actions(count, size, every=1):
    """`count` actions with about `size` bytes of tests each, and `every - 1` empty ones between."""
    file = small_fight()
    tested = file["log"][-1]["events"][0]
    events = [tested] * (size // len(json.dumps(tested, separators=(",", ":"))))
    return packed(with_actions(file, [*[[]] * (every - 1), events] * count))


def met_in_many_places(size, *, calls=0, edited=True):
    """A table at every limit, whose antagonists were met in enough places to take `size` bytes.

    If they were `edited` between meetings, no two sightings have one sheet. Its names are
    short, since many small values cost more to read than a few large ones.
    """
    file = json.loads(at_every_limit(letter=""))
    state, story = file["state"], file["state"]["story"]
    hand = next(test for test in story["tests"] if test["hand"])
    for id in range(file["counter"] + 1, file["counter"] + calls + 1):
        tests = [hand | {"id": id, "who": seat["who"]} for seat in story["seats"]]
        story["calls"].append(story["calls"][0] | {"id": id, "tests": tests, "round": 0})
        story["calls"][-1] |= {"finished": id, "unread": True}
    left = size - len(json.dumps(state, separators=(",", ":")))
    for room, antagonist in product(range(1, limits.ROOMS), state["antagonists"]):
        sighting = antagonist["seen"][0] | {"room": str(room)}
        sighting["faced"] = sighting["faced"] | {"rank": 1 + room % 2 if edited else 20}
        if (left := left - len(json.dumps(sighting, separators=(",", ":"))) - 1) < 0:
            break
        antagonist["seen"].append(sighting)
    return packed(with_actions(file, [[]] * calls))
