"""A player's turn in a round: what it takes, and what it leaves in the channel."""

import pytest

from tests.fight import field, lines_on_a_phone
from tests.parlour import labels, readable

MOB = "the ghul: everyone (Dodge)\nthug 1: Ada\nthug 2: Basil\nthug 3: Cora"
ROUND_BUTTONS = {"Act", "Same again", "Pass", "Defend", "Defend and play", "Spend", "Next round"}


def only_the_newest_has_the_round(p):
    *older, newest = p.public()
    assert not [
        m.content for m in older if ROUND_BUTTONS & set(labels(m)) or "Waiting" in m.content
    ]
    assert "Spend" in labels(newest)
    assert newest.content.splitlines()[-1].startswith("-# Waiting for ")


@pytest.mark.parametrize("seed", range(3))
async def test_an_unchanged_second_round_takes_five_inputs_and_five_messages(p, fight, seed):
    p.rng.seed(seed)
    await fight.open()
    await fight.first_turns()
    before, fight.inputs, fight.restarts = len(p.public()), 0, True
    await fight.next_round()
    for player in fight.players:
        only_the_newest_has_the_round(p)
        await fight.press(player, "Same again")
    left = p.public()[before:]
    assert (fight.inputs, len(left)) == (5, 5)
    assert lines_on_a_phone(left) <= 45
    assert [len(each.attachments) for each in left] == [0, 1, 1, 1, 0]
    assert (labels(left[-1]), set(left[-1].ping_user_ids)) == (
        ["Next round", "End fight", "Spend"],
        {p.narrator.id},
    )


async def test_a_boss_and_three_minions_take_nine_inputs_and_six_messages(p, fight):
    p.rng.barren = True
    await fight.open(MOB)
    await fight.first_turns()
    before, fight.inputs, fight.restarts = len(p.public()), 0, True
    form = await fight.press(p.narrator, "Next round")
    moved = field(form, "Attacks").replace("1: Ada", "1: Cora").replace("2: Basil", "2: Ada")
    board = await p.fill(p.narrator, form, attacks=moved)
    assert board.pings == {each.id for each in fight.players}
    assert "**thug 1** (rank 1) → Cora (Dodge)\n**thug 2** (rank 1) → Ada (Dodge)" in board.text
    await fight.press(p.ada, "Same again")
    await fight.spend(p.ada, "Iron Hide")
    await fight.spend(p.narrator, "Charnel breath")
    for player in (p.basil, p.cora):
        only_the_newest_has_the_round(p)
        await fight.press(player, "Same again")
    left = p.public()[before:]
    assert (fight.inputs + 1, len(left)) == (9, 6)
    assert "Iron Hide" in left[1].content
    for message in (left[0], left[-1]):
        lines = message.content.splitlines()
        assert [x for x in lines if x.startswith("**Ada**") and x.endswith("Iron Hide")]
        assert [x for x in lines if x.startswith("**the ghul**") and x.endswith("Charnel breath")]
        assert lines[-1].endswith("Pool {} · Doom {}".format(*await p.pools()))


async def test_a_turn_is_one_message_that_gives_only_what_decided_it(p, fight):
    await fight.open()
    p.rng.stack("4C 5H KH QD", "7S JC 2H", "3H KD QH", "6C QS 2D")
    acted = await fight.form(p.ada, "Act")
    await fight.press(p.ada, "Defend and play")
    assert readable(fight.newest.content).splitlines() == [
        "**Ada's Weaponry ties with the ghul**",
        "-# 4♣✦ 5♥ covered by 7♠ J♣",
        "**Ada defends: the ghul wins by 1**",
        "-# 3♥ covered by 6♣ · Q♠ left over",
        "-# ✦ 1 Fortune earned · holds 2",
        "-# Waiting for Basil and Cora · Pool 8 · Doom 3",
    ]
    (picture,) = fight.newest.attachments
    assert fight.newest.id == acted.posted.id
    assert all(
        each in picture["description"] for each in ("missed: Q♦ K♥", "Dodge", "wrong colour")
    )
    exported = await p.ask(p.narrator, "table export")
    transcript = exported.file(".txt").decode().splitlines()
    assert [line.split()[1] for line in transcript if line.startswith("Ada ")][-2:] == [
        "ties:",
        "defends,",
    ]


async def test_with_pictures_off_a_turn_gives_every_card(p, fight):
    await p.do(p.narrator, "table settings", pictures=False)
    await fight.open()
    await fight.form(p.ada, "Act")
    await fight.press(p.ada, "Defend and play")
    assert (fight.newest.content.count("Hand: "), fight.newest.attachments) == (2, [])


@pytest.mark.parametrize("between", ["an hour", "another's turn"])
async def test_a_turn_that_is_buried_is_not_added_to(p, fight, between):
    await fight.open()
    acted = await fight.form(p.ada, "Act")
    await (p.wait(1) if between == "an hour" else fight.form(p.basil, "Act"))
    defended = await fight.press(p.ada, "Defend and play")
    assert ("Weaponry" in defended.text, "defends" in p.text_now(acted)) == (False, False)
    assert p.now_showing(acted).attachments
    only_the_newest_has_the_round(p)


async def test_an_open_hand_is_played_from_the_newest_message_and_its_turn_keeps_the_rest(p, fight):
    await fight.open()
    turn = await fight.form(p.ada, "Act")
    await fight.press(p.ada, "Defend")
    await fight.form(p.basil, "Act")
    assert "Ada (to play)" in fight.newest.content
    await fight.press(p.ada, "Ada: Play hand")
    assert "Weaponry against **the ghul**" in p.text_now(turn)
    assert p.text_now(turn).endswith(f"/{fight.newest.id}>)")
    assert "Ada: Play hand" not in fight.labels


async def test_undoing_a_defence_leaves_the_attack_on_its_message(p, fight):
    await fight.open()
    turn = await fight.form(p.ada, "Act")
    await fight.press(p.ada, "Defend and play")
    await p.confirm(p.narrator, "undo")
    first, *_, last = p.text_now(turn).splitlines()
    assert ("Weaponry" in first, "~~" in first, "· undone" in last) == (True, False, True)


async def test_same_again_drops_an_extra_and_defends_only_as_they_last_did(p, fight):
    p.rng.barren = True
    await fight.open(who="Ada, Basil")
    assert "Same again" not in fight.labels
    await p.do(p.ada, "test", skill="Weaponry", against="ghul", extra=3, play="keep-fortune")
    await fight.press(p.ada, "Defend")
    await fight.press(p.ada, "Play hand")
    await fight.form(p.basil, "Act", look="Look")
    await fight.press(p.basil, "Play hand")
    await fight.press(p.basil, "Defend and play")
    await fight.next_round()
    await fight.press(p.ada, "Same again")
    assert len((await p.table()).tests[-1].hand) == 4
    again = await fight.press(p.basil, "Same again")
    assert (again.text.startswith("**Basil defends"), "Play hand" in again.labels) == (True, True)
    assert "Waiting for Ada (to defend) and Basil (to play)" in again.text


async def test_a_panel_offers_only_what_is_left_and_stays_usable(p, fight):
    await fight.open()
    status = await p.ask(p.ada, "status")
    assert status.labels == [
        "Act",
        "Pass",
        "Defend",
        "Defend and play",
        "Another skill",
        "Spend",
        "Share",
    ]
    await p.fill(p.ada, await p.press(p.ada, status, "Act"))
    assert labels(p.now_showing(status)) == [
        "Defend",
        "Defend and play",
        "Another skill",
        "Spend",
        "Share",
    ]
    await p.press(p.ada, p.now_showing(status), "Defend and play")
    assert labels(p.now_showing(status)) == ["Spend", "Share"]
    assert "Weaponry" in fight.newest.content and "defends" in fight.newest.content


async def test_an_attack_is_defended_and_a_plain_call_is_drawn(p, fight):
    await fight.open("the ghul: nobody")
    await p.do(p.narrator, "call", who="Ada", skill="Dodge", against="ghul")
    assert [x for x in fight.labels if x[0] == "D"] == ["Defend", "Defend and play"]
    await fight.press(p.ada, "Defend and play")
    await p.do(p.narrator, "call", who="everyone", quality="hearts")
    await fight.form(p.basil, "Act")
    assert [x for x in fight.labels if x[0] == "D"] == ["Draw", "Draw and play"]
    assert "Cora's Hearts" in (await fight.press(p.cora, "Draw and play")).text


async def test_the_act_form_has_a_radio_group_that_warns_of_playing_at_once(p, fight):
    await fight.open()
    look = (await fight.press(p.ada, "Act")).modal["components"][2]
    assert (look["component"]["type"], len(look["component"]["options"])) == (21, 3)
    assert "gives up the chance to spend" in look["description"]
    assert "gives up the chance to spend" in fight.newest.content


async def test_a_hand_left_open_is_offered_in_the_next_round_in_place_of_what_it_blocks(p, fight):
    await fight.open(who="Ada")
    await fight.form(p.ada, "Act")
    await fight.press(p.ada, "Defend")
    board = await p.do(p.narrator, "round")
    assert (board.labels, "Ada (to play)" in board.text) == (
        ["Pass", "Ada: Play hand", "Spend"],
        True,
    )
