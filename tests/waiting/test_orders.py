"""Standing orders, which are carried out in place of a player's first reminder."""

from types import SimpleNamespace

import pytest

from bot.chat.bot import Bot
from bot.rules.cards import Suit


async def give(p, late, *players):
    for player in players:
        assert f": {late}." in (await p.ask(player, "my orders", late=late)).text


def automatic(messages):
    return [each for each in messages if "Automatic" in each.content]


def pinged(messages):
    return [set(each.ping_user_ids) for each in messages]


async def second_round(p, fight):
    p.rng.barren = True
    await fight.open()
    await fight.first_turns()
    await fight.next_round()


async def test_with_all_on_repeat_a_silent_round_comes_back_to_the_narrator(p, fight):
    await give(p, "repeat", *fight.players)
    await second_round(p, fight)
    assert await p.wait(47) == []
    await p.restart()
    sent = await p.wait(1)
    assert pinged(sent) == [{each.id} for each in (*fight.players, p.narrator)]
    assert all("Weaponry" in x.content and "defends" in x.content for x in automatic(sent))
    assert len(automatic(sent)) == 3
    assert fight.labels == ["My turn", "Next round", "End fight", "Spend"]
    await p.restart()
    assert await p.wait(1) == []


async def test_defend_draws_and_passes_and_only_the_others_are_reminded(p, fight):
    await give(p, "defend", p.cora)
    await second_round(p, fight)
    made, reminder = await p.wait(48)
    assert ("Cora defends" in made.content, "passes" in made.content) == (True, True)
    assert pinged([made, reminder]) == [{p.cora.id}, {p.ada.id, p.basil.id}]
    assert "if late: defend" in (await p.ask(p.narrator, "status")).text
    assert "Cora (automatic) passed" in (await p.ask(p.cora, "my turns")).text


async def test_wait_is_the_default_and_can_be_gone_back_to(p):
    assert ": wait." in (await p.ask(p.ada, "my orders")).text
    await give(p, "defend", p.ada)
    assert ": defend." in (await p.ask(p.ada, "my orders")).text
    await give(p, "wait", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    assert automatic(await p.wait(48)) == []


async def test_orders_spend_nothing_and_leave_the_players_own_choices(p, fight):
    await give(p, "repeat", p.ada)
    await fight.open(who="Ada")
    await p.look_first(True, p.ada)
    await fight.act(p.ada)
    await fight.turn(p.ada, "Play hand", "Defend: the ghul", "Play hand")
    await fight.next_round()
    table = await p.table()
    held, was = table.story.seats[0].fortune, table.rounds[0].parts[0]
    p.rng.top = [next(c for c in table.story.seats[0].deck if c.suit is Suit.CLUBS and c.value < 7)]
    await p.wait(48)
    table = await p.table()
    (part,) = table.rounds[0].parts
    assert (part.actions[0].bought, table.story.seats[0].fortune > held) == (0, True)
    assert (part.habit, part.defends) == (was.habit, None)


async def test_repeat_passes_when_the_target_has_gone(p, fight):
    await give(p, "repeat", p.ada)
    await fight.open("the ghul: nobody\nthug 1: nobody", who="Ada")
    await fight.act(p.ada, opponent="thug 1")
    await fight.next_round(foes="thug 1")
    assert "**Ada** passes" in (await p.wait(48))[0].content


async def test_a_call_left_open_and_a_hand_left_unplayed_are_finished(p):
    await p.edit(p.ada, qualities="6 6 9 6")
    await give(p, "defend", p.ada)
    await p.do(p.ada, "test", quality="clubs", rank=2)
    await p.do(p.narrator, "call", who="Ada")
    (made,) = await p.wait(48)
    table = await p.table()
    assert (table.awaited, table.tests[-1].ask.suit) == ([], Suit.HEARTS)
    assert set(made.ping_user_ids) == {p.ada.id, p.narrator.id}


@pytest.mark.parametrize("in_a_round", [False, True])
async def test_an_undone_one_is_not_made_again(p, fight, in_a_round):
    await give(p, "defend", p.ada)
    await (
        fight.open(who="Ada") if in_a_round else p.do(p.narrator, "call", who="Ada", skill="Dodge")
    )
    (made,) = automatic(await p.wait(48))
    assert (await p.confirm(p.narrator, "undo")).pings == {p.ada.id}
    assert "undone" in p.env.backend.get_message(made.channel_id, made.id).content
    await p.restart()
    assert await p.wait(47) == []
    assert pinged(await p.wait(1)) == [{p.narrator.id}]
    assert await p.wait(500) == []


async def test_an_undone_one_is_not_made_again_when_the_others_reminder_is_retried(p, fight):
    await give(p, "defend", p.ada)
    await fight.open()
    p.env.inject_error("POST", "/channels/*/messages", status=503, times=4)
    await p.wait(48)
    assert "Automatic" in (await p.confirm(p.narrator, "undo")).text
    assert [automatic(await p.wait(hours)) for hours in (1, 48, 48)] == [[], [], []]


@pytest.mark.logs_errors
@pytest.mark.parametrize("committed", [False, True])
async def test_a_crash_never_makes_one_twice(p, monkeypatch, committed):
    async def crash(*_, **__):
        raise RuntimeError("the power went")

    await give(p, "defend", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    with monkeypatch.context() as patch:
        patch.setattr("bot.store.schedule.due", crash)
        if committed:
            patch.setattr("bot.chat.publishing.tell", crash)
        else:
            patch.setattr("bot.store.standing_orders._count", crash)
        await p.wait(48)
    await p.restart()
    await p.wait(7)
    assert await p.sql("SELECT count(*) FROM actions WHERE instr(events, 'FollowedOrders')") == [
        (1,)
    ]


async def test_a_wait_that_is_reopened_late_gets_its_time(p, fight):
    await give(p, "repeat", p.ada)
    await fight.open("the ghul: nobody", who="Ada")
    await fight.act(p.ada)
    await p.wait(60)
    await p.do(p.narrator, "call", who="Ada", skill="Dodge")
    assert [len(automatic(await p.wait(hours))) for hours in (1, 47)] == [0, 1]


async def test_a_player_whose_own_draw_is_undone_late_draws_again_themselves(p):
    await give(p, "defend", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.do(p.ada, "draw")
    await p.wait(60)
    await p.confirm(p.narrator, "undo")
    assert automatic(await p.wait(1)) == []


async def test_three_in_a_row_mark_the_player_away_and_acting_starts_the_count_again(p):
    async def ignore_a_call():
        await p.do(p.narrator, "call", who="Ada", quality="clubs")
        return "marked away" in "".join(each.content for each in await p.wait(48))

    await give(p, "defend", p.ada)
    assert [await ignore_a_call() for _ in range(2)] == [False, False]
    await p.do(p.ada, "test", quality="hearts")
    assert [await ignore_a_call() for _ in range(3)] == [False, False, True]
    called = await p.do(p.narrator, "call", who="everyone", quality="clubs")
    assert "Away, so skipped: Ada" in called.text
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    assert automatic(await p.wait(48)) == []


async def test_waits_that_began_before_the_last_ping_count_once(p):
    await give(p, "defend", p.ada)
    for name in "abc":
        await p.do(p.narrator, "call", at=await p.thread(name), who="Ada", quality="clubs")
    assert len(automatic(await p.wait(48))) == 3
    assert "away" not in (await p.ask(p.ada, "status")).text


async def test_a_private_call_is_answered_in_private_and_none_where_reminders_are_off(p):
    await give(p, "defend", p.ada)
    cellar = await p.thread("cellar", private=True)
    await p.do(p.narrator, "call", at=cellar, who="Ada", quality="clubs")
    await p.do(p.narrator, "table settings", remind_after="off")
    assert await p.wait(500) == []
    await p.do(p.narrator, "table settings", remind_after="48")
    assert [each.channel_id for each in await p.wait(1)] == [cellar.id]
    for command in ("log", "my turns", "status"):
        assert "utomatic" not in (await p.ask(p.basil, command)).text


async def test_a_fall_of_doom_does_not_leave_a_turn_half_made(p, fight):
    await give(p, "repeat", p.ada)
    await fight.open(who="Ada")
    p.rng.barren = True
    await fight.act(p.ada)
    await fight.turn(p.ada, "Defend: the ghul")
    await fight.next_round()
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=(await p.pools())[0] - 1)
    p.rng.stack("2C")
    sent = await p.wait(48)
    assert ("Doom falls" in sent[0].content, "Round 2 is done" in sent[-1].content) == (True, True)


async def test_orders_are_exported_as_played_and_erased_with_their_player(p):
    await give(p, "defend", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.wait(48)
    assert b"Automatic" in (await p.ask(p.narrator, "table export")).file(".txt")
    await p.confirm(p.ada, "my forget")
    assert str(p.ada.id).encode() not in p.bytes_on_disk()


async def test_several_calls_are_answered_in_one_message(p):
    await give(p, "defend", p.ada)
    for suit in Suit:
        await p.do(p.narrator, "call", who="Ada", quality=suit.value)
    p.rng.barren = True
    (made,) = await p.wait(48)
    assert (made.content.count("Testing"), made.content.count("Back to the narrator")) == (4, 1)


async def test_a_newer_call_is_given_its_own_time(p):
    await give(p, "defend", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.wait(47)
    await p.do(p.narrator, "call", who="Ada", quality="hearts")
    made = [[each.content.count("Testing") for each in await p.wait(n)] for n in (1, 46, 1)]
    assert made == [[1], [], [1]]


async def set_locked(p, thread, locked):
    await (await p.env.bot.fetch_channel(thread.id)).edit(locked=locked)
    await p.env.settle()


@pytest.mark.parametrize("when", ["at the end", "in the middle"])
async def test_after_the_bot_was_off_players_are_reminded_instead(p, fight, when):
    await give(p, "repeat", *fight.players)
    await second_round(p, fight)
    sent = await p.wait(60 if when == "at the end" else 2, asleep=True) or await p.wait(46)
    assert automatic(sent) == []
    assert pinged(sent) == [{each.id for each in fight.players}]
    assert pinged(await p.wait(48)) == [{p.narrator.id}]
    await p.do(p.narrator, "round")
    assert len(automatic(await p.wait(48))) == 3


async def test_an_hour_off_does_not_stop_orders(p):
    await give(p, "defend", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.wait(47)
    assert len(automatic(await p.wait(1, asleep=True))) == 1


@pytest.mark.parametrize("change", ["turned on", "shortened", "by undo", "another setting"])
async def test_after_the_period_changes_the_player_is_reminded_instead(p, change):
    await give(p, "defend", p.ada)
    await p.do(p.narrator, "table settings", remind_after="off" if change == "turned on" else "72")
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.wait(50)
    if change == "another setting":
        await p.do(p.narrator, "table settings", pictures=False, remind_after="72")
    else:
        await p.do(p.narrator, "table settings", remind_after="24")
    if change == "by undo":
        await p.confirm(p.narrator, "undo")
    (sent,) = await p.wait(22)
    assert set(sent.ping_user_ids) >= {p.ada.id}
    assert bool(automatic([sent])) == (change == "another setting")


@pytest.mark.parametrize("unlocked_after", [10, 100])
async def test_a_locked_thread_takes_no_turn_and_unlocking_it_resumes_reminders(p, unlocked_after):
    await give(p, "defend", p.ada)
    yard = await p.thread("yard")
    await p.do(p.narrator, "call", at=yard, who="Ada", quality="clubs")
    await set_locked(p, yard, True)
    assert await p.wait(unlocked_after) == []
    await set_locked(p, yard, False)
    sent = await p.wait(40)
    assert (automatic(sent), pinged(sent)) == ([], [{p.ada.id}])
    await p.do(p.ada, "draw", at=yard)
    await p.do(p.narrator, "call", at=yard, who="Ada", quality="clubs")
    assert len(automatic(await p.wait(48))) == 1


@pytest.mark.parametrize("orders", ["wait", "defend"])
@pytest.mark.parametrize("wait", ["call", "round", "round with others"])
async def test_a_player_who_has_left_the_server_goes_straight_to_the_narrator(p, wait, orders):
    await give(p, orders, p.ada)
    if wait == "call":
        await p.do(p.narrator, "call", who="Ada", quality="clubs")
    else:
        await p.do(p.narrator, "round", who="Ada, Basil" if "others" in wait else "Ada")
    p.env.backend.remove_member(p.guild.id, p.ada.id)
    (sent,) = await p.wait(48)
    assert "**Ada**'s player has left the server" in sent.content
    assert set(sent.ping_user_ids) == {p.narrator.id, *[p.basil.id] * ("others" in wait)}
    assert "**My turn** has **Skip**" in sent.content
    assert pinged(await p.wait(48)) == [{p.narrator.id}] * ("others" in wait)
    panel = await p.press(p.narrator, sent, "My turn")
    if "others" in wait:
        panel = await p.press(p.narrator, panel, "Skip…")
    await p.press(p.narrator, panel, "Skip: Ada")
    table = await p.table()
    assert not table.awaited
    assert all(round.parts[0].passed for round in table.rounds)


async def test_being_cut_off_from_discord_counts_as_being_off(p, monkeypatch):
    await give(p, "defend", p.ada)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.wait(47)
    with monkeypatch.context() as patch:
        patch.setattr(Bot, "shards", {0: SimpleNamespace(is_closed=lambda: True)})
        for _ in range(3):
            assert await p.wait(0.5, asleep=True) == []
    (sent,) = await p.wait(0.1, asleep=True)
    assert "The story is waiting" in sent.content
