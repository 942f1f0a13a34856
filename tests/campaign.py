"""A long campaign, played by the rules alone."""

import random
from functools import partial

from bot.rules.cards import SUITS
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.moves import cast, running, testing
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.turn import Actor, apply
from bot.store.import_file import Export

NARRATOR = "100"
PLAYERS = {"101": "Ada", "102": "Basil", "103": "Cora", "104": "Dunstan"}
WORDS = "the a she he lifts lantern door stair listens cold under raven bell slowly crypt and"


def campaign(actions, guild="5000", channel="1", players=PLAYERS):
    """One story. Each action is a whole opposed test with a note: the largest of usual ones."""
    rng, table, log = random.Random(actions), Table(), []

    def do(person, move, note=""):
        nonlocal table
        id = len(log) + 1
        table, events = apply(table, Actor(person, channel), id, rng, move)
        message, time = str(10**18 + id * 10**12 + rng.getrandbits(39)), 1_700_000_000 + id * 600
        log.append(Entry(id, person, guild, channel, message, time, note, False, events, ""))

    do(NARRATOR, running.start_story)
    for person, name in players.items():
        do(person, partial(cast.join, name=name, ratings=(6, 7, 8, 9)))
    while len(log) < actions:
        who = table.protagonists[len(log) % len(players)]
        ask = Ask(rng.choice(SUITS), level=2, opponent=Opponent("the ghul", 5))
        do(
            who.player,
            lambda turn, who=who, ask=ask: testing.test(turn, who.id, ask, Play.SPEND_FORTUNE),
            " ".join(rng.choices(WORDS.split(), k=12)),
        )
    return Export(table, len(log), log, channel)
