"""A board, a call or a report always reads as it would if it were posted now."""

import logging
import random
from functools import partial

import pytest

from bot.chat import publishing, refreshing
from bot.chat.members import Members
from bot.render import live_messages, offers
from bot.rules.hands import Play
from bot.rules.moves import testing
from bot.store import actions
from bot.store.live_messages import Kind
from bot.store.origin import Origin
from bot.store.viewed_actions import view_entries
from tests.parlour import as_it_comes, labels

EDIT, ANSWER = ("PATCH", "/channels/*/messages/*"), ("POST", "/interactions/*/callback")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(refreshing, "PAUSES", (0, 0, 0))


async def check_all_are_true(p, *places):
    """Compare the channel with renderings made from the table and its log, and nothing else."""
    await p.env.settle()
    kept, entries = await p.env.bot.store.with_live_entries(1)
    view, seen = kept.view(), view_entries(kept, entries.values())
    posted = {each.id: each for place in places for each in p.public(place)}
    checked = set()
    for blank in live_messages.in_the_log(view, seen):
        fresh, message = live_messages.fresh(view, blank, seen), posted[blank.id]
        shown = message.content.splitlines()
        assert shown[: len(fresh.lines)] == list(fresh.lines)
        assert {label for label, *_ in fresh.buttons} <= set(labels(message))
        if blank.kind is Kind.CALL:
            assert set(fresh.ending) <= set(shown)
        else:
            assert all(line.removeprefix("-# ") in message.content for line in fresh.ending)
        checked.add(blank.kind)
    assert all(len(labels(each)) <= offers.MOST_IN_PUBLIC for each in posted.values())
    for place in places:
        messages, round = p.public(place), kept.table.round_at(str(place.id))
        for each in messages[:-1] if round else messages:
            assert "Same again" not in labels(each), each.content
            assert not {"My turn", "Spend"} <= set(labels(each)), each.content
            assert " · Pool " not in each.content or "Waiting" not in each.content.splitlines()[-1]
        if round:
            ids = {b["custom_id"] for row in messages[-1].components for b in row["components"]}
            assert {str(each.press) for each in offers.for_round(view, round)} <= ids
            line = f"Pool {kept.table.story.pool} · Doom {kept.table.story.doom}"
            assert messages[-1].content.endswith(line)
    return checked


class Walk:
    """Anything that people can do to a table, in any order, with Discord failing now and then."""

    def __init__(self, p, places, seed):
        self.p, self.places, self.r = p, places, random.Random(seed)
        self.players = [p.ada, p.basil, p.cora]

    async def step(self):
        weights = {self.press: 12, self.narrate: 9, self.rename: 1, self.undo: 2, self.aside: 4}
        (do,) = self.r.choices(list(weights), list(weights.values()))
        if self.r.random() < 0.15:
            self.p.env.inject_error(*EDIT, status=503, times=1)
        await do(self.r.choices(self.places, (4, 1))[0])

    async def press(self, at):
        person = self.r.choice([*self.players, self.p.narrator])
        shown = next(iter(self.p.public(at)[-1:]), None)
        for _ in range(3):
            offered = labels(shown) if shown else []
            unique = [x for x in offered if offered.count(x) == 1 and not x.startswith("End")]
            if not unique:
                return
            answer = await self.p.press(person, shown, self.r.choice(unique))
            if answer.modal:
                fields = (label["component"] for label in answer.modal["components"])
                if all(as_it_comes(field) or not field.get("required") for field in fields):
                    await self.p.fill(person, answer)
                return
            shown = answer.panel

    async def narrate(self, at):
        r, table = self.r, await self.p.table()
        who = r.choice([each.name for each in table.seated])
        foe = r.choice([each.name for each in table.antagonists])
        command, options = r.choice(
            [
                ("round", {"against": foe, "defend": "Dodge"}),
                ("round", {"who": who}),
                ("call", {"who": r.choice([who, "everyone"]), "quality": "clubs"}),
                ("call", {"who": who, "skill": "Dodge", "against": foe}),
                ("cancel", {"who": who}),
                ("condition", {"who": r.choice([who, foe]), "name": "Cut", "add": 1}),
                ("track", {"name": "Ritual", "add": 1}),
                ("antagonist enter", {"name": "a thug", "count": 1}),
                ("antagonist exit", {"name": foe}),
                ("antagonist remove", {"name": f"thug {r.randint(1, 3)}"}),
                ("table player", {"who": who, "user": r.choice(self.players)}),
                ("table player", {"who": who, "away": r.random() < 0.5}),
                ("table tokens", {"from_": "pool", "to": "doom", "amount": 3}),
                ("round", {"end": r.random() < 0.5}),
            ]
        )
        await self.p.ask(self.p.narrator, command, at=at, **options)

    async def rename(self, _):
        who = self.r.choice((await self.p.table()).seated).name
        await self.p.edit(self.p.narrator, as_=who, name=who + "x")

    async def undo(self, at):
        asked = await self.p.ask(self.p.narrator, "undo", at=at)
        if asked.labels and "settings" not in asked.text:  # which is where the walk began
            await self.p.press(self.p.narrator, asked, "Undo it")

    async def aside(self, at):
        match self.r.randrange(5):
            case 0:
                await self.p.press(
                    self.p.ada, await self.p.ask(self.p.ada, "status", at=at), "Share"
                )
            case 1:
                await self.p.wait(50)
            case 2:
                late = self.r.choice(["wait", "defend", "repeat"])
                await self.p.ask(self.r.choice(self.players), "my orders", late=late)
            case 3:
                await self.p.ask(self.r.choice(self.players), "my away")
            case _:
                await self.p.restart()


@pytest.mark.parametrize("seed", range(3))
async def test_after_any_change_every_live_message_equals_a_fresh_rendering(p, fight, seed, soak):
    await p.do(p.narrator, "table settings", pictures=False)
    p.rng.seed(seed)
    places = (p.channel, await p.thread("crypt"))
    walk, kinds = Walk(p, places, seed), set()
    await fight.open()
    for _ in range(300 if soak else 60):
        await walk.step()
        kinds |= await check_all_are_true(p, *places)
    assert kinds >= {Kind.BOARD, Kind.CALL}


async def test_removing_a_foe_takes_its_attacks_and_may_finish_the_round(p, fight):
    board = await fight.open(who="Ada")
    await fight.turn(p.ada, "Pass")
    assert (await p.ask(p.narrator, "antagonist remove", name="the ghul")).private
    assert ("→" in p.text_now(board), (await p.table()).awaited) == (False, [])
    assert "Round 1 is done" in fight.newest.content


async def test_when_the_last_player_waited_on_is_forgotten_the_narrator_is_told(p, fight):
    board = await fight.open("the ghul: nobody", who="Ada, Basil")
    await p.edit(p.basil, name="Zebedee")
    await fight.act(p.ada)
    await p.confirm(p.basil, "my forget")
    assert set(fight.newest.ping_user_ids) == {p.narrator.id}
    assert "Zebedee" not in p.text_now(board)
    await check_all_are_true(p, p.channel)
    await p.restart()
    assert [x for x in (b"Zebedee", str(p.basil.id).encode()) if x in p.bytes_on_disk()] == []


async def test_forgetting_one_player_leaves_no_trace_and_spares_the_others_messages(p, fight):
    await p.edit(p.ada, name="Zenobia")
    await fight.open()
    await p.do(p.narrator, "draw", as_="Zenobia")
    await p.look_first(True, p.basil)
    hand = await fight.act(p.basil)
    await p.confirm(p.ada, "my forget")
    await p.restart()
    await p.ask(p.narrator, "antagonist add", name="a rat", rank=1)
    assert "Waiting for Basil (to play) and Cora" in p.text_now(hand)
    assert "Play hand" in (await fight.turn(p.basil)).labels
    await p.restart()
    assert b"Zenobia" not in p.bytes_on_disk()


async def test_a_hand_keeps_its_buttons_when_its_words_are_erased(p):
    await p.do(p.narrator, "table narrator", user=p.cora)
    hand = await p.do(p.basil, "test", quality="clubs", rank=3)
    await p.confirm(p.narrator, "my forget")
    await p.restart()
    await p.do(p.cora, "track", name="Ritual")
    assert (p.text_now(hand), labels(p.now_showing(hand))) == (hand.text, hand.labels)


async def test_undoing_a_cancel_brings_the_calls_buttons_back(p):
    call = await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.do(p.narrator, "cancel", who="Ada")
    await p.do(p.basil, "fortune time")
    assert labels(p.now_showing(call)) == []
    for _ in range(2):
        await p.confirm(p.narrator, "undo")
    assert (p.text_now(call), labels(p.now_showing(call))) == (call.text, call.labels)


async def test_a_pass_whose_answer_is_refused_still_reaches_the_board(p, fight):
    board = await fight.open()
    panel = await fight.turn(p.ada)
    p.env.inject_error(*ANSWER, status=404, code=10062, times=None)
    await p.ada.click(panel.message, label="Pass")
    assert "**Ada** · passed" in p.text_now(board)


async def test_an_edit_that_is_given_up_is_logged_and_made_after_the_next_action(p, fight, caplog):
    board = await fight.open()
    p.env.inject_error(*EDIT, status=503, times=len(refreshing.PAUSES) + 1)
    await fight.act(p.ada)
    assert p.text_now(board) == board.text
    assert [r.levelno for r in caplog.records if "given up" in r.getMessage()] == [logging.WARNING]
    await p.ask(p.narrator, "antagonist add", name="a rat", rank=1)
    await check_all_are_true(p, p.channel)


async def test_with_the_board_deleted_and_no_edit_allowed_a_round_plays_on(p, fight):
    board = await fight.open()
    await fight.act(p.ada)
    p.env.backend.delete_message(p.channel.id, board.posted.id)
    p.env.inject_error(*EDIT, status=403, code=50001, times=None)
    await fight.turn(p.ada, "Defend:")
    for player in (p.basil, p.cora):
        passed = await fight.turn(player, "Pass")
        assert "Defend against the ghul" in passed.panel.content
        await fight.press(player, "Defend:", passed.panel)
    assert "Round 2" in (await fight.next_round()).text


async def test_a_deleted_board_is_posted_again_at_the_next_action_with_no_ping(p, fight):
    board = await fight.open()
    p.env.backend.delete_message(p.channel.id, board.posted.id)
    await p.do(p.ada, "test", quality="clubs")
    again = fight.newest
    assert ("### Round 1" in again.content, set(again.ping_user_ids)) == (True, set())
    await p.restart()
    await fight.turn(p.basil, "Pass")
    (now,) = (each for each in p.public() if "### Round 1" in each.content)
    assert (now.id, "**Basil** · passed" in now.content) == (again.id, True)
    await check_all_are_true(p, p.channel)


async def test_a_board_found_deleted_as_its_round_ends_is_there_when_that_reopens(p, fight):
    board = await p.do(p.narrator, "round", who="Ada")
    p.env.backend.delete_message(p.channel.id, board.posted.id)
    await p.press(p.ada, await p.ask(p.ada, "status"), "Pass")
    await p.confirm(p.narrator, "undo")
    (now,) = (each for each in p.public() if "### Round 1" in each.content)
    assert "**Ada** · to act" in now.content


async def test_a_reveals_message_is_saved_at_once_so_that_an_undo_can_delete_it(p):
    async def is_saved():
        (last,) = await p.env.bot.store.read(actions.newest, 1, 1)
        return last.message == str(p.public()[-1].id)

    await p.ask(p.narrator, "antagonist add", name="Dr Crane", rank=2)
    entered = await p.ask(p.narrator, "antagonist enter", name="Dr Crane", as_="a leech")
    assert await is_saved()
    await p.press(p.narrator, entered, "Unmask")
    assert await is_saved()
    secret = await p.ask(p.narrator, "call", who="Ada", quality="clubs", secret=True)
    await p.press(p.narrator, secret, "Reveal")
    assert await is_saved()


async def test_a_place_that_refuses_edits_is_asked_once_and_is_owed_only_so_many(p, fight):
    crypt = await p.thread("crypt")
    await p.do(p.narrator, "round", at=crypt)
    p.env.inject_error(*EDIT, status=403, code=50001, times=None)
    for _ in range(refreshing.MOST_STUCK + 5):
        await p.do(p.narrator, "track", at=crypt, name="Ritual", add=1)
    await p.do(p.ada, "fortune time")
    edits = [each for each in p.env.http_requests if each.method == "PATCH"]
    assert len(edits) == refreshing.MOST_STUCK + 5
    async with p.env.bot.store.live_messages.at(1) as messages:
        assert len(messages) == refreshing.MOST_STUCK + 2  # the board, and the newest


async def test_an_action_is_delivered_with_no_interaction(p, fight):
    await fight.open(who="Ada")
    await fight.turn(p.ada, "Pass")
    table, bot = await p.table(), p.env.bot
    here = Origin(str(p.guild.id), str(p.channel.id), str(p.ada.id), 0)
    move = partial(
        testing.draw_as_before,
        id=table.awaited[0].id,
        protagonist_id=table.seated[0].id,
        decided=Play.KEEP_FORTUNE,
    )
    await publishing.tell(Members(bot), await bot.store.act(here, move))
    result, summary = p.public()[-2:]
    assert (result.content.startswith("**Ada defends"), len(result.attachments)) == (True, 1)
    assert set(summary.ping_user_ids) == {p.narrator.id}
    await check_all_are_true(p, p.channel)


async def test_a_board_posted_before_an_upgrade_is_found_through_the_log(p, fight):
    board = await fight.open()
    await p.restart()
    await p.sql("DELETE FROM live_messages")
    await fight.act(p.ada)
    assert ("**Ada** · to act" in p.text_now(board), labels(p.now_showing(board))) == (False, [])
