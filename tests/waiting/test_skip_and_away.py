"""The narrator's ways past a silent player, and going away and coming back."""

import pytest

from bot.rules.hands import Stage
from tests.parlour import labels


async def all_but_cora(p, fight):
    await fight.open()
    for player in (p.ada, p.basil):
        await fight.turn(player, "Pass", "Defend: the ghul")


async def panel_from_the_narrators_reminder(p):
    await p.wait(48)
    (reminder,) = await p.wait(48)
    assert "**My turn** has **Skip** and **Mark away**" in reminder.content
    return await p.press(p.narrator, reminder, "My turn")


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
    await p.look_first(True, p.ada)
    await fight.act(p.ada)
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
    panel = await panel_from_the_narrators_reminder(p)
    assert {"Skip: Cora", "Mark away: Cora"} <= set(panel.labels)
    await p.unchanged(p.press(p.ada, panel, "Skip"), "Only a narrator")
    await p.restart()
    skipped = await p.press(p.narrator, panel, "Skip")
    assert all(each in skipped.text for each in ("Cora defends", "passes", "narrator acted"))
    assert "Round 1 is done" in fight.newest.content
    await fight.next_round()
    for label in ("Skip", "Mark away"):
        await p.unchanged(p.press(p.narrator, panel, label), "no longer waits")


async def test_mark_away_ends_the_wait_and_the_next_round_goes_without_them(p, fight):
    await all_but_cora(p, fight)
    marked = await p.press(p.narrator, await panel_from_the_narrators_reminder(p), "Mark away")
    assert all(x in marked.text for x in ("Cora is out of round 1", "Attacks on Cora"))
    assert (await fight.next_round()).pings == {p.ada.id, p.basil.id}


@pytest.mark.parametrize("label", ["Skip", "Mark away"])
async def test_each_silent_player_has_buttons_for_calls_and_open_hands(p, label):
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs", rank=2)
    await p.press(p.basil, call, "Draw")
    await p.turn(p.cora, "Pass")
    menu = await p.press(p.narrator, await panel_from_the_narrators_reminder(p), f"{label}…")
    assert menu.labels == [f"{label}: Ada", f"{label}: Basil", "Back"]
    left = (await p.press(p.narrator, menu, f"{label}: Ada")).panel
    assert [each for each in labels(left) if label in each] == [f"{label}: Basil"]
    await p.press(p.narrator, left, f"{label}: Basil")
    assert ((await p.table()).awaited, "The call is answered" in p.public()[-1].content) == (
        [],
        True,
    )
    assert ("away" in (await p.ask(p.ada, "status")).text) == (label == "Mark away")


@pytest.mark.parametrize("label", ["Pass", "Defend: the ghul", "Act", "Defend another way"])
async def test_a_narrator_who_acts_for_a_player_has_their_buttons(p, fight, label):
    await all_but_cora(p, fight)
    answer = await fight.turn(p.narrator, "Act for a player…", "Act for Cora", label)
    assert "Cora" in (answer.modal["title"] if answer.modal else answer.text)
    assert answer.modal or "A narrator acted for Cora" in p.public()[-1].content


async def test_a_narrator_stands_in_at_a_party_call_only_from_the_panel(p):
    call = await p.do(p.narrator, "call", who="Ada, Basil", quality="clubs")
    await p.press(p.ada, call, "Draw")
    answer = await p.unchanged(p.press(p.narrator, call, "Draw"), "Waiting for Basil")
    for label in ("Act for a player…", "Act for Basil", "Draw: Corpus"):
        answer = await p.press(p.narrator, answer.panel, label)
    assert "acted for Basil" in answer.text


async def test_a_narrators_double_tap_in_a_party_call_draws_only_for_their_own(p):
    await p.join(p.narrator, "Self")
    await p.look_first(False, p.narrator)
    call = await p.do(p.narrator, "call", who="Self, Basil", quality="clubs")
    assert (await p.press(p.narrator, call, "Draw")).text.startswith("**Self ")
    await p.unchanged(p.press(p.narrator, call, "Draw"), "Waiting for Basil")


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
    await p.do(p.narrator, "round", who="Ada, Cora")
    await p.turn(p.cora, "Pass")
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
    await fight.turn(p.ada, "Defend: the ghul")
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
