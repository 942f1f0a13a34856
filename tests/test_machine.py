"""Every move, in any order, by anyone, through the real store."""

import asyncio
import random
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.chat import sending
from bot.render import events, markup
from bot.render.hand_offs import to_ping
from bot.render.live_messages import hands_off
from bot.render.markup import escape
from bot.rules import duties, habits, legal, record, tokens, views
from bot.rules import events as e
from bot.rules.cards import PACK, SUITS
from bot.rules.checks import check_table
from bot.rules.errors import RuleError
from bot.rules.events import Joined, Pile, Purpose
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.judge import LowFoils
from bot.rules.moves import (
    answers,
    cast,
    copies,
    disguises,
    rounds,
    running,
    secrets,
    spending,
    stage,
    testing,
    waits,
)
from bot.rules.sheets import Gift, Sheet, Skill
from bot.rules.table import Opposition, Settings, Table
from bot.rules.turn import Actor, apply
from bot.store import actions
from bot.store.erase_person import erase
from bot.store.importing import import_table
from bot.store.origin import Origin
from bot.store.store import Store
from cogs.table import text
from tests.helpers import as_file, exported, from_file
from tests.presenting import Presenter

PEOPLE = tuple(f"77700077700077700{n}" for n in range(3))  # long, so that a search finds only them
NARRATOR = PEOPLE[0]
THREADS = ("12", "13")  # the second is private
SEEN = Counter()  # so that the run can show it reached every move


def dismiss(turn, person):
    running.appoint(turn, person, remove=True)


def answer_own_way(turn, who, ask, decided):
    testing.draw(turn, who, None, decided, using=ask)


def repeat_looking_first(turn, round, who):
    """Only the action is drawn."""
    attacks = legal.attacks(turn.table, rounds.current(turn.table, round))
    rounds.repeat_turn(turn, round, who, None)
    assert legal.attacks(turn.table, turn.table.round(round)) == attacks


def repeat_at_once(turn, round, who, decided):
    """Every defence is drawn too, but for one that needs a choice."""
    rounds.repeat_turn(turn, round, who, decided)
    left = [x for x in legal.attacks(turn.table, turn.table.round(round)) if x.who == who]
    assert turn.doom_fell or not any(habits.usual_answer(turn.table, test) for test in left)
    assert not turn.table.holds_a_hand(who)


def pass_turn(turn, round, who, posted):
    rounds.pass_turn(turn, round, who, posted=posted)
    part = turn.table.round(round).part(who)
    assert (part.acted, part.posted, bool(part.called)) == (True, posted, False)


def begin_by_form(turn, party, stopping, form_opened):
    """A call that is stopped is not made again, and one that is not stopped is."""
    last = turn.table.round_at(turn.actor.scene)
    again = rounds.repeated_calls(turn.table, last, party) if last else {}
    rounds.begin(turn, party, stopping=stopping, form_opened=form_opened)
    opened = turn.table.round_at(turn.actor.scene)
    called = {who for id, asks in again.items() if id not in stopping for who in asks}
    assert {part.who for part in opened.parts if part.called} == (set() if opened.foes else called)
    assert all(test.awaited or test.since > form_opened for test in opened.carried)
    SEEN["calls repeated"] += bool(called and not opened.foes)
    SEEN["calls stopped"] += bool(again.keys() & set(stopping) and not opened.foes)
    SEEN["hands carried"] += bool(opened.carried)


def buy_on_sale(turn, place):
    actor = turn.actor
    options = spending.on_sale(turn.table, actor.person, actor.scene, actor.room)
    if not options:
        raise RuleError("Nothing is on sale.")
    spending.buy(turn, options[place % len(options)])


def follow_orders(turn, who, orders):
    turn.require_narrator()
    if not (owed := duties.of_protagonist(turn.table, who, turn.actor.scene)):
        raise RuleError("Nothing is owed.")
    narrator, had = turn.actor, turn.story.seat(who).fortune
    waits.follow_orders(turn, owed, orders)
    assert turn.story.seat(who).fortune >= had
    assert not [x for x in turn.events if isinstance(x, e.FortuneSpent | e.GritSpent)]
    assert turn.doom_fell or not duties.of_protagonist(turn.table, who, turn.actor.scene)
    turn.actor = narrator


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
        grit_max=None if character.sheet.rank else 12,
    )
    dealt = story and any(seat.who == who for seat in story.seats)
    price = (
        tokens.price(story, who, Purpose.SUCCESS)
        if dealt
        else tokens.Price(tokens.Source.HELD, False)
    )
    rules = Settings(r.randint(0, 3), r.choice(list(LowFoils)), r.choice(list(Opposition)))
    latest = table.tests[-1].key[::-1] if table.tests else (who, 0)
    round = r.choice(table.rounds) if table.rounds else None
    mover = r.choice(duties.protagonists(duties.in_round(table, round)) or [who]) if round else who
    party, round_id = [each.id for each in table.seated], round.id if round else 0
    attack = dict.fromkeys(party, replace(ask, opponent=Opponent(antagonist=foe)))
    called = r.choice([t.key[::-1] for t in table.awaited if not t.hand] or [(who, 0)])
    stopping = [each.id for each in table.calls if r.random() < 0.5]
    form_opened = r.choice([0, *(test.since for test in table.tests)])
    return [
        (2, testing.call, {who: replace(ask, suit=None)}),
        (4, answer_own_way, called[0], ask, decided),
        (4, testing.pass_call, *called),
        (2, waits.cancel, mover),
        (2, waits.skip, mover, 10**6),
        (1, waits.mark_away, mover, 10**6),
        (4, follow_orders, mover, r.choice(list(waits.Orders)[1:])),
        (4, rounds.begin, party, *r.choice(((), (), ([foe],), ([foe], attack)))),
        (1, rounds.end),
        (4, begin_by_form, party, stopping, form_opened),
        (4, pass_turn, round_id, mover, r.random() < 0.5),
        (11, repeat_looking_first, round_id, mover),
        (11, repeat_at_once, round_id, mover, r.choice(list(Play))),
        (2, spending.spend_fortune, mover, Purpose.FOLLOW_UP, 1, borrow),
        (4, spending.raise_risk_of_call, r.choice([x.id for x in table.calls if x.out] or [0])),
        (1, copies.enter_one, foe, f"ghul {r.randint(1, 4)}"),
        (8, testing.draw_as_before, *called, decided),
        (1, testing.cancel_call, r.choice([each.id for each in table.calls] or [0])),
        (4, stage.enter_as, foe, r.choice(("a shape", "a shade", "ghul")), r.choice((None, 1, 2))),
        (
            4,
            disguises.unmask,
            r.choice([a.id for a in table.antagonists if a.is_masked()] or [foe]),
        ),
        (2, stage.exit, [foe]),
        (1, secrets.test, dict.fromkeys(party, ask)),
        (1, secrets.test_alone, foe, replace(ask, opponent=None)),
        (1, rounds.advance_track, "Ritual", amount, 4),
        (1, rounds.remove_track, "Ritual"),
        (2, cast.add_to_condition, either, "Wounded", r.choice((-1, 1, 2))),
        (8, buy_on_sale, r.randrange(1000)),
        (1, spending.restore_grit, story.id if story else 0),
        (1, cast.hand_over, who, r.choice(PEOPLE[1:])),
        (1 if story else 60, running.start_story),
        (0.4, running.end_story),
        (2, running.configure, rules),
        (1, running.appoint, r.choice(PEOPLE)),
        (2, dismiss, r.choice(PEOPLE[1:])),
        (4, cast.join, name, (r.randint(2, 14), 14, 6, 9)),
        (0.5, cast.leave, who),
        (4, cast.edit, either, sheet),
        (2, cast.add_antagonist, name, r.randint(1, 20)),
        (1, cast.remove_antagonist, foe),
        (8, cast.set_condition, either, "Wounded", r.randint(0, 6)),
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
        (3, spending.buy_success_at, who, price),
        (3, spending.spend_fortune, who, Purpose.TIME, amount, borrow),
        (2, spending.shuffle_with_fortune, who, borrow),
        (3, spending.use_gift, who, Gift("Sight", amount), min(amount, 2 * borrow)),
        (3, spending.reduce_with_fortune, who, hurt, amount, borrow),
        (4, spending.buy_card, who, amount),
        (3, spending.reduce_with_grit, who, hurt, amount),
        (3, spending.raise_risk, amount, who),
        (1, spending.shuffle_with_doom),
        (1, spending.use_dark_gift, foe, Gift("Dread", amount)),
        (1, spending.survive_with_doom, r.choice((foe, "a shade")), amount),
        (2, spending.reduce_with_doom, foe, hurt, amount),
        (3, spending.move_tokens, r.choice((*Pile, who)), r.choice((*Pile, who)), amount),
    ]


def settled(table):
    """Without what undo leaves alone: who narrates and plays, and which results were read."""
    players = tuple(replace(each, player="") for each in table.protagonists)
    calls = tuple(replace(each, unread=False) for each in table.calls if each.out)
    story = table.story and replace(table.story, calls=calls)
    return replace(table, narrators=(), protagonists=players, story=story)


class Machine:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.store = Store(Path(self.folder.name) / "db", random.Random(1))
        self.play, self.presenter = self.store, Presenter(self.store)
        self.run(self.store.database.open())
        self.run(self.play.begin(self.origin(), running.start_story, separate=False))
        for person, name in zip(PEOPLE[1:], ("Ada", "Basil"), strict=True):
            sheet = Sheet(name, (6,) * 4, grit=40)  # so that spending Grit needs no lucky edit
            self.run(self.play.act(self.origin(person), partial(cast.bring, sheet=sheet)))
        self.run(self.play.act(self.origin(), lambda t: cast.add_antagonist(t, "ghul", 5)))
        self.history = []  # the states that undo should return to
        self.out = {}  # for each deck, the cards drawn since it was last refilled

    def origin(self, person=NARRATOR, channel="10"):
        parent = "10" if channel in THREADS else None
        return Origin("1", channel, person, 0, parent=parent, private=channel == "13")

    def look(self):
        return self.run(self.play.look(self.origin()))

    async def newest(self, kept):
        async with self.store.database.session() as db:
            return await actions.newest(db, kept.id, 1, secrets=True)

    def some_moves(self, seed):
        r = random.Random(seed)
        for _ in range(15):
            before = self.look()
            offered = moves(before.table, r)
            ((_, move, *args),) = r.choices(offered, [each[0] for each in offered])
            person = r.choice((NARRATOR,) * 6 + PEOPLE)
            here = self.origin(person, r.choices(("10", *THREADS), (8, 1, 1))[0])
            if move in (pass_turn, repeat_looking_first, repeat_at_once) and args[0]:
                here = self.origin(person, before.table.round(args[0]).scene)
            try:
                said = self.run(self.presenter.act(here, lambda t, m=move, a=args: m(t, *a)))
            except RuleError:
                assert self.look() == before, "a refused move changed something"
                SEEN["refused"] += 1
                continue
            SEEN[move] += 1
            if running.is_undoable(said.done.entry.events):
                self.history = [*self.history[-9:], (before.table, self.out, said.done.entry)]
            self.check(before.table, said.done)
            self.check_what_is_said(said, person)
            for _ in range(r.choices((0, 1, 10), (80, 19, 1))[0]):
                self.undo()

    def check(self, before, done):
        table, happened = done.stored.table, done.entry.events
        assert self.look().table == table, "the state did not survive being stored"
        assert self.run(self.newest(done.stored)) == [done.entry]
        check_table(table, done.stored.counter)
        assert events.word(table, happened)
        assert text.status(done.view(), ())
        self.check_what_is_offered(table, done.stored.counter)
        self.check_the_turn_comes_back(before, table, happened)
        falls = sum(isinstance(event, e.DoomFell) for event in happened)
        assert falls <= 1
        SEEN["falls"] += falls
        if story := table.story:
            assert story.pool + story.doom + sum(s.fortune for s in story.seats) == 5 * len(
                story.seats
            )
            self.follow_the_cards(before, story, happened)

    def check_what_is_said(self, said, person):
        done = said.done
        for told in (said.reply, *said.reports):
            text = sending.message(told, extras=False)["content"]
            assert 0 < markup.size(text) <= 2000
            # One who acts in another place is not already looking.
            assert person not in told.pings or told.place.scene != done.entry.channel
            assert all(f"<@{each}>" in text for each in told.pings)
        self.check_what_is_said_late(said)
        if seen := views.seen(done.stored.table, done.entry, done.stored.viewer()):
            before = views.view(done.before, done.stored.viewer())
            needed = to_ping(before, done.stored.view(), seen.events, person)
            # What is done from a private place to something in the open is told in the open.
            posts = [said.reply] if said.reply.public else said.reports
            assert set(needed) <= {each for post in posts for each in post.pings}
        else:
            assert not (said.reply.public or said.superseded or said.reports)
            for room in ("", "13"):
                anyone = views.Viewer("", room)
                old, new = (views.view(t, anyone) for t in (done.before, done.stored.table))
                assert (old.tests, old.rounds, old.seated) == (new.tests, new.rounds, new.seated)

    def check_what_is_said_late(self, said):
        """After a crash, nobody loses a ping. An older action can still be worded."""

        def hand_offs(said):
            public = (each for each in (said.reply, *said.reports) if each.public)
            return {(x.at.scene, ping) for x in public if hands_off(x) for ping in (*x.pings, None)}

        table, id = said.done.stored.id, said.done.id
        late = self.run(self.presenter.late(table, id))
        # Nobody waits for one whose joining was undone, and the table no longer seats them.
        undone = said.done.undid.events if said.done.undid else ()
        if not any(isinstance(event, Joined) for event in undone):
            assert hand_offs(said) <= (hand_offs(late) if late else set())
        self.run(self.presenter.late(table, id - 3))

    def check_what_is_offered(self, table, counter):
        """Whatever the rules call legal for an open hand, they then allow."""
        self.check_what_is_on_sale(table, counter)
        for test in filter(partial(legal.is_open, table), table.tests):
            actor = Actor(NARRATOR, test.scene, room=test.room)
            moves = {testing.play: test.awaited, spending.buy_card: legal.can_buy_card(table, test)}
            for move in filter(moves.get, moves):
                apply(table, actor, counter + 1, random.Random(0), lambda t: move(t, test.who))  # noqa: B023

    def check_what_is_on_sale(self, table, counter):
        """Whatever Spend offers can be bought, and Doom falls just when it warns of that."""
        if not table.story or counter % 3:
            return
        on_sale = [(x, option) for x in PEOPLE for option in spending.on_sale(table, x, "10", "")]
        for person, option in on_sale:
            move, actor = partial(spending.buy, option=option), Actor(person, "10")
            _, happened = apply(table, actor, counter + 1, random.Random(0), move)
            assert any(isinstance(event, e.DoomFell) for event in happened) == option.price.falls

    def check_the_turn_comes_back(self, before, table, happened):
        for round in table.rounds:
            assert round.finished or duties.in_round(table, round)
            was = before.round(round.id)
            told = e.RoundFinished(round.id, round.number, round.room) in happened
            assert told == bool(round.finished and not (was and was.finished))
            SEEN["rounds finished"] += told
        for call in table.calls:
            assert bool(call.finished) != bool(call.out)
            assert all(test in table.tests for test in call.out)
            SEEN["calls finished"] += e.CallFinished(call.id, call.room) in happened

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
            (table, self.out, entry), now = self.history.pop(), self.look()
            said = self.run(self.presenter.undo(self.origin(), now.counter))
            after = self.look().table
            assert settled(after) == settled(table), "undo did not restore the state before"
            assert after.narrators == now.table.narrators
            self.check_what_is_said_late(said)
            players = {each.id: each.player for each in now.table.protagonists}
            assert all(players.get(p.id, p.player) == p.player for p in after.protagonists)
            check_table(after, said.done.stored.counter)
            seen = views.seen(after, entry, views.Viewer())
            assert said.reply.public == bool(seen and seen.events)
            SEEN["undo"] += 1

    def check_forgetting(self, person, tables):
        assert not self.run(erase(self.store, self.origin(person), escape)).failure
        files = [self.run(exported(self.store, id)) for id in tables]
        assert all(from_file(data) for data, _ in files)
        on_disk = (each.read_bytes() for each in Path(self.folder.name).iterdir())
        assert person.encode() not in b"".join([*on_disk, *(x for pair in files for x in pair)])

    def teardown(self):
        try:
            there = self.origin(channel="11")
            first, _ = self.run(exported(self.store, self.look().id))
            export, pools = from_file(first), None
            assert as_file(export) == first
            for entry in export.log:
                pools = pools if entry.undone else record.pools_after(pools, entry.events)
            story = export.table.story
            assert pools == (story and record.Pools(story.pool, story.doom))
            copy = self.run(import_table(self.store, there, export))
            moved = from_file(self.run(exported(self.store, copy.id))[0])
            assert moved.log == export.log
            assert {test.scene for test in moved.table.tests if not test.room} <= {"11"}
            for person in reversed(PEOPLE):
                self.check_forgetting(person, (self.look().id, copy.id))
        finally:
            self.run(self.store.database.close())
            self.runner.close()
            self.folder.cleanup()


def test_the_state_machine(soak):
    games, steps = (12, 25) if soak else (4, 10)
    for game in range(games):  # plain seeds, since Hypothesis's vary with the modules loaded
        machine = Machine()
        try:
            for step in range(steps):
                machine.some_moves(100 * game + step)
        finally:
            machine.teardown()
    wanted = {move for _, move, *_ in moves(Table(), random.Random(0))}
    reached = {"refused", "falls", "refills", "undo", "rounds finished", "calls finished"}
    reached |= {"calls repeated", "calls stopped", "hands carried"}
    if soak:
        assert wanted | reached == set(+SEEN)
    else:
        assert len(wanted & set(SEEN)) > len(wanted) / 2
