"""Every move, in any order, by anyone, through the real service and database."""

import asyncio
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from bot.rules import events as e
from bot.rules import tokens
from bot.rules.cards import PACK, SUITS
from bot.rules.checks import check_table
from bot.rules.errors import RuleError
from bot.rules.events import Pile, Purpose
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.judge import LowFoils
from bot.rules.moves import answers, cast, conditions, doom, fortune, running, testing
from bot.rules.pings import to_ping
from bot.rules.sheets import Gift, Skill
from bot.rules.table import Opposition, Settings, Table
from bot.service import Service
from bot.service.origin import Origin
from bot.store import exports
from bot.text import events, replies, status

NARRATOR, PEOPLE = "100", ("100", "1", "2")
SEEN = Counter()  # so that the run can show it reached every move


def moves(table, r):
    """One of each move, with arguments that are mostly, but not always, legal."""
    story = table.story
    busy = [test.who for test in table.tests if test.live]
    who = r.choice(busy * 3 + [each.id for each in table.protagonists] or [999])
    foe = r.choice([each.id for each in table.antagonists] or [998])
    amount, borrow, suit = r.choice((1, 1, 1, 2, 4, 0)), r.choice((0, 0, 1, 1, 2)), r.choice(SUITS)
    opponent = r.choice(
        (Opponent(rank=r.randint(0, 20)), Opponent(rank=3), Opponent(antagonist=foe))
    )
    against = r.choice((None, Opponent(), Opponent(), opponent))
    ask = Ask(suit, "Lore", r.choice((None, 2, 5)), r.choice((0, 9)), r.randint(1, 3), against)
    decided, name = r.choice((None, None, *Play)), r.choice(("Ada", "Basil", "Cora", "Dunstan"))
    hurt, either = r.choice(("", "Wounded")), r.choice((who, foe))
    character = next((c for c in (*table.protagonists, *table.antagonists) if c.id == either), None)
    sheet = character and replace(
        character.sheet,
        ratings=tuple(r.randint(2, 14) for _ in SUITS),
        skills=(Skill("Lore", r.randint(0, 5), suit),),
        grit=0 if character.sheet.rank else 9,
    )
    revision = character.conditions[0].revision if character and character.conditions else 0
    dealt = story and any(seat.who == who for seat in story.seats)
    price = (
        tokens.price(story, who, Purpose.SUCCESS)
        if dealt
        else tokens.Price(tokens.Source.HELD, False)
    )
    rules = Settings(r.randint(0, 3), r.choice(list(LowFoils)), r.choice(list(Opposition)))
    latest = table.tests[-1].key[::-1] if table.tests else (who, 0)
    return [
        (1 if story else 60, running.start_story),
        (0.4, running.end_story),
        (2, running.configure, rules),
        (1, running.appoint, r.choice(PEOPLE)),
        (4, cast.join, name, (r.randint(2, 14), 14, 6, 9)),
        (0.5, cast.leave, who),
        (4, cast.edit, either, sheet),
        (2, cast.add_antagonist, name, r.randint(1, 20)),
        (1, cast.remove_antagonist, foe),
        (8, conditions.inflict, either, "Wounded", r.randint(0, 6)),
        (16, testing.test, who, ask, decided),
        (4, testing.call, {each.id: ask for each in table.seated[:amount]}, borrow),
        (6, testing.draw, who, None, decided),
        (6, testing.buy, who, amount, borrow),
        (8, testing.play, who),
        (2, testing.cancel, who),
        (4, answers.foil, opponent, r.choice((None, who))),
        (4, answers.contest, opponent, who),
        (3, answers.answer, opponent, *latest),
        (3, answers.test_alone, foe, replace(ask, opponent=None)),
        (3, fortune.buy_at, who, price),
        (3, fortune.spend, who, Purpose.TIME, amount, borrow),
        (2, fortune.shuffle, who, borrow),
        (3, fortune.use_gift, who, Gift("Sight", amount), min(amount, 2 * borrow)),
        (3, fortune.reduce_damage, who, hurt, amount, borrow),
        (4, fortune.reduce_damage_at, who, revision, price),
        (4, fortune.grit_card, who, amount),
        (3, fortune.grit_damage, who, hurt, amount),
        (3, doom.raise_risk, amount, who),
        (1, doom.shuffle),
        (1, doom.use_gift, foe, Gift("Dread", amount)),
        (1, doom.survive, r.choice((foe, "a shade")), amount),
        (2, doom.reduce_damage, foe, hurt, amount),
        (4, doom.reduce_damage_at, foe, revision),
        (3, doom.move_tokens, r.choice((*Pile, who)), r.choice((*Pile, who)), amount),
    ]


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.service = Service(Path(self.folder.name) / "db", random.Random(1))
        self.play = self.service.play
        self.run(self.service.database.open())
        self.run(self.play.begin(self.origin(), running.start_story, separate=False))
        for person, name in (("1", "Ada"), ("2", "Basil")):
            self.run(
                self.play.act(self.origin(person), lambda t, n=name: cast.join(t, n, (6,) * 4))
            )
        self.run(self.play.act(self.origin(), lambda t: cast.add_antagonist(t, "ghul", 5)))
        self.history = []  # the states that undo should return to
        self.out = {}  # for each deck, the cards drawn since it was last refilled

    def origin(self, person=NARRATOR, channel="10"):
        return Origin("1", channel, person, 0)

    def look(self):
        return self.run(self.play.look(self.origin()))

    @rule(seed=st.integers(0, 2**32))
    def some_moves(self, seed):
        r = random.Random(seed)
        for _ in range(15):
            before = self.look()
            offered = moves(before.table, r)
            ((_, move, *args),) = r.choices(offered, [each[0] for each in offered])
            person = r.choice((NARRATOR,) * 6 + PEOPLE)
            try:
                done = self.run(
                    self.play.act(self.origin(person), lambda t, m=move, a=args: m(t, *a))
                )
            except RuleError:
                assert self.look() == before, "a refused move changed something"
                SEEN["refused"] += 1
                continue
            SEEN[move] += 1
            self.history = [*self.history[-9:], (before.table, self.out)]
            self.check(before.table, done, person)
            for _ in range(r.choices((0, 1, 10), (80, 19, 1))[0]):
                self.undo()

    def check(self, before, done, person):
        table, happened = done.kept.table, done.entry.events
        assert self.look().table == table, "the state did not survive being stored"
        assert self.run(self.service.records.newest(done.kept, 1, secrets=True)) == [done.entry]
        check_table(table, done.kept.counter)
        assert events.word(table, happened)
        assert status.status(table, ())
        pings = to_ping(before, table, happened, person)
        assert all(
            f"<@{each}>" in "".join(replies.ending(before, table, happened, pings))
            for each in pings
        )
        falls = sum(isinstance(event, e.DoomFell) for event in happened)
        assert falls <= 1
        SEEN["falls"] += falls
        if story := table.story:
            assert story.pool + story.doom + sum(s.fortune for s in story.seats) == 5 * len(
                story.seats
            )
            self.follow_the_cards(before, story, happened)

    def follow_the_cards(self, before, story, happened):
        """Keep our own account of each deck from the events alone, and hold the state to it."""
        out = self.out = dict(self.out) if before.story else {}
        for event in happened:
            who = getattr(event, "who", None)
            held = before.story.open_test(who) if before.story else None
            if isinstance(event, e.Drew):
                gone = out.get(who, set())
                if len(event.cards) > len(PACK) - len(gone):
                    assert set(PACK) - gone <= set(event.cards)
                    grit = any(isinstance(each, e.GritSpent) for each in happened)
                    gone = set(held.hand) if grit else set()
                    SEEN["refills"] += 1
                assert len(set(event.cards) - gone) == len(event.cards), "a card was drawn twice"
                out[who] = gone | set(event.cards)
            elif getattr(event, "purpose", None) is Purpose.SHUFFLE:
                out[who or None] = set(held.hand) if held and held.ask.opponent else set()
        for who, deck in ((None, story.deck), *((seat.who, seat.deck) for seat in story.seats)):
            assert set(deck) == set(PACK) - out.get(who, set())

    def undo(self):
        if self.history:
            table, self.out = self.history.pop()
            self.run(self.play.undo(self.origin(), self.look().counter))
            assert self.look().table == table, "undo did not restore the state before"
            SEEN["undo"] += 1

    def teardown(self):
        try:
            records, there = self.service.records, self.origin(channel="11")
            first, _ = self.run(records.export(self.look().id))
            copy = self.run(records.restore(there, exports.read(first)))
            assert self.run(records.export(copy.id))[0] == first
            self.run(records.forget(self.origin("1")))
            forgotten, _ = self.run(records.export(copy.id))
            assert all(each.player != "1" for each in exports.read(forgotten).table.protagonists)
        finally:
            self.run(self.service.database.close())
            self.runner.close()
            self.folder.cleanup()


def test_the_state_machine():
    run_state_machine_as_test(Machine, settings=settings(max_examples=12, stateful_step_count=25))
    wanted = {move for _, move, *_ in moves(Table(), random.Random(0))}
    assert wanted | {"refused", "falls", "refills", "undo"} == set(+SEEN)
