"""The narrator's ways past a silent player, and going away and coming back."""

import pytest

from bot.rules.hands import Stage
from tests.parlour import labels


async def all_but_cora(p, fight):
    await fight.open()
    for player in (p.ada, p.basil):
        await fight.press(player, "Pass")
        await fight.press(player, "Defend and play")


async def narrators_reminder(p):
    await p.wait(48)
    (reminder,) = await p.wait(48)
    return reminder


async def test_cancel_takes_what_is_waited_on_and_leaves_an_old_result(p, fight):
    await p.do(p.cora, "test", skill="Weaponry", play="keep-fortune")
    (old,) = (await p.table()).tests
    await all_but_cora(p, fight)
    await p.do(p.narrator, "cancel", who="Cora")
    assert ("Round 1 is done" in fight.newest.content, old in (await p.table()).tests) == (
        True,
        True,
    )
    question = await p.refused(p.narrator, "cancel", "finished test of Weaponry", who="Cora")
    assert "test is void" in (await p.press(p.narrator, question, "Cancel Cora")).text


async def test_cancel_takes_a_turn_with_no_test_in_it(p):
    await p.do(p.cora, "test", quality="clubs")
    await p.do(p.narrator, "round", who="Cora")
    await p.refused(p.narrator, "cancel", "Cancel there", at=await p.thread("attic"), who="Cora")
    await p.do(p.narrator, "cancel", who="Cora")
    table = await p.table()
    assert (bool(table.rounds[0].finished), table.tests[0].stage) == (True, Stage.OPEN)


async def test_cancel_asks_which_when_a_hand_is_among_several_things(p, fight):
    await fight.open()
    await fight.form(p.ada, "Act", look="Look")
    assert len((await p.refused(p.narrator, "cancel", "Several", who="Ada")).labels) == 2


async def test_cancel_takes_what_this_scene_waits_for_and_asks_about_any_other(p):
    cellar = await p.thread("cellar", private=True)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.do(p.narrator, "call", at=cellar, who="Ada", quality="hearts")
    await p.do(p.narrator, "cancel", at=cellar, who="Ada")
    assert [test.scene for test in (await p.table()).awaited] == [str(p.channel.id)]
    question = await p.refused(p.narrator, "cancel", f"<#{p.channel.id}>", at=cellar, who="Ada")
    await p.press(p.narrator, question, "the Corpus call")
    assert not (await p.table()).awaited


async def test_skip_passes_the_turn_draws_the_defence_and_works_once(p, fight):
    await all_but_cora(p, fight)
    reminder = await narrators_reminder(p)
    assert labels(reminder)[:2] == ["Cora: Skip", "Cora: Mark away"]
    await p.unchanged(p.press(p.ada, reminder, "Skip"), "Only a narrator")
    await p.restart()
    skipped = await p.press(p.narrator, reminder, "Skip")
    assert all(each in skipped.text for each in ("Cora defends", "passes", "narrator acted"))
    assert "Round 1 is done" in fight.newest.content
    await fight.next_round()
    for label in ("Skip", "Mark away"):
        await p.unchanged(p.press(p.narrator, reminder, label), "no longer waits")


async def test_mark_away_ends_the_wait_and_the_next_round_goes_without_them(p, fight):
    await all_but_cora(p, fight)
    marked = await p.press(p.narrator, await narrators_reminder(p), "Mark away")
    assert all(x in marked.text for x in ("Cora is out of round 1", "Attacks on Cora"))
    assert (await fight.next_round()).pings == {p.ada.id, p.basil.id}


@pytest.mark.parametrize("label", ["Skip", "Mark away"])
async def test_each_silent_player_has_buttons_for_calls_and_open_hands(p, label):
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs", rank=2)
    await p.press(p.basil, call, "Draw")
    await p.press(p.cora, call, "Pass")
    reminder = await narrators_reminder(p)
    await p.press(p.narrator, reminder, f"Ada: {label}")
    left = labels(p.env.backend.get_message(reminder.channel_id, reminder.id))
    assert {each.split(":")[0] for each in left} == {"Basil"}
    await p.press(p.narrator, reminder, f"Basil: {label}")
    assert ((await p.table()).awaited, "The call is answered" in p.public()[-1].content) == (
        [],
        True,
    )
    assert ("away" in (await p.ask(p.ada, "status")).text) == (label == "Mark away")


@pytest.mark.parametrize("label", ["Pass", "Defend and play", "Act", "Another skill"])
async def test_a_narrator_is_not_asked_for_whom_with_one_answer(p, fight, label):
    await all_but_cora(p, fight)
    answer = await fight.press(p.narrator, label)
    assert "Cora" in (answer.modal["title"] if answer.modal else answer.text)
    assert answer.modal or not answer.private


async def test_nor_in_a_party_call_unless_it_may_be_a_double_tap(p):
    call = await p.do(p.narrator, "call", who="Ada, Basil", quality="clubs")
    await p.press(p.ada, call, "Draw")
    assert "acted for Basil" in (await p.press(p.narrator, call, "Draw and play")).text
    await p.join(p.narrator, "Self")
    call = await p.do(p.narrator, "call", who="Self, Basil", quality="clubs")
    await p.press(p.narrator, call, "Pass")
    await p.unchanged(p.press(p.narrator, call, "Pass"), "Stand in")


async def test_going_away_leaves_open_rounds_on_the_whole_server(p, fight):
    await all_but_cora(p, fight)
    other = p.guild.create_text_channel("other")
    await p.do(p.narrator, "story start", at=other)
    await p.join(p.cora, "Cass", at=other)
    await p.do(p.narrator, "round", at=other)
    assert (await p.ask(p.cora, "my away", at=p.guild.create_text_channel("chat"))).private
    for at in (None, other):
        left, summary = p.public(at)[-2:]
        assert "is out of round 1" in left.content
        assert set(summary.ping_user_ids) == {p.narrator.id}
    assert "· away" in (await p.ask(p.ada, "status")).text


async def test_a_round_of_named_protagonists_goes_on_without_one_who_is_away(p):
    board = await p.do(p.narrator, "round", who="Ada, Cora")
    await p.press(p.cora, board, "Pass")
    await p.ask(p.cora, "my away")
    board = await p.do(p.narrator, "round")
    assert (board.pings, "Away, so skipped: Cora" in board.text) == ({p.ada.id}, True)


async def test_one_who_comes_back_is_told_of_the_round_and_is_in_the_next(p):
    await p.do(p.narrator, "round", who="Ada, Basil")
    away = await p.ask(p.ada, "my away")
    assert away.labels == ["I am back"]
    assert "Away, so skipped: Ada" in (await p.do(p.narrator, "round")).text
    back = await p.press(p.ada, away, "I am back")
    assert ("goes on without you" in back.text, back.labels[0]) == (True, "Act")
    assert "goes on" not in (await p.ask(p.cora, "my turns")).text
    assert (await p.do(p.narrator, "round")).pings == {p.ada.id, p.basil.id}


async def test_going_away_leaves_ones_results_in_the_summary(p, fight):
    await fight.open(who="Ada")
    await fight.press(p.ada, "Defend and play")
    await p.ask(p.ada, "my away")
    assert "is done" in fight.newest.content
    assert "**Ada** · passed · " in fight.newest.content


async def test_the_narrator_can_go_on_when_all_are_away(p, fight):
    await fight.open()
    for player in fight.players:
        await p.ask(player, "my away")
    board = await fight.next_round()
    assert (len(board.pings), "skipped" in board.text) == (3, False)


async def test_an_attack_on_all_outlasts_their_all_being_away(p, fight):
    await fight.open()
    for player in fight.players:
        await p.ask(player, "my away")
    board = await p.do(p.narrator, "round")
    assert ("→ all (Dodge)" in board.text, "will not be reminded" in board.text) == (True, True)


async def test_undoing_mark_away_has_the_player_back_and_reminded(p, fight):
    await fight.open(who="Cora")
    await p.do(p.narrator, "table player", who="Cora", away=True)
    await p.confirm(p.narrator, "undo")
    assert [set(each.ping_user_ids) for each in await p.wait(48)] == [{p.cora.id}]


async def test_away_ends_with_acting_and_is_one_tables_business(p):
    other = p.guild.create_text_channel("other")
    await p.do(p.basil, "story start", at=other)
    await p.join(p.ada, "Elsewhere", at=other)
    await p.do(p.narrator, "table player", who="Ada", away=True)
    assert "away" not in (await p.ask(p.basil, "status", at=other)).text
    await p.ask(p.cora, "my away")
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs")
    assert (call.pings, "Away, so skipped: Ada and Cora" in call.text) == ({p.basil.id}, True)
    for player in (p.ada, p.cora):
        await p.do(player, "fortune time")
    assert len((await p.do(p.narrator, "call", who="everyone", quality="clubs")).pings) == 3
