"""A player's turn in a round: what it takes, and what it leaves in the channel."""

import pytest

from tests.fight import field, lines_on_a_phone
from tests.parlour import labels, readable

MOB = "the ghul: everyone (Dodge)\nthug 1: Ada\nthug 2: Basil\nthug 3: Cora"
ROUND_BUTTONS = {"My turn", "Same again", "Spend", "Next round", "End fight"}


def only_the_newest_has_the_round(p):
    posted = p.public()
    first_board = next(n for n, each in enumerate(posted) if "Round 1" in each.content)
    *older, newest = posted[first_board:]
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
        ["My turn", "Next round", "End fight", "Spend"],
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
    acted = await fight.act(p.ada)
    await fight.turn(p.ada, "Defend:")
    assert readable(fight.newest.content).splitlines() == [
        "**Ada's Weaponry ties with the ghul**",
        "-# Corpus ♣ · foil 7♠ covers 4♣✦, foil J♣ covers 5♥",
        "**Ada defends with Dodge: the ghul wins by 1**",
        "-# Spades ♠ · foil 6♣ covers 3♥ · Q♠ left over",
        "-# ✦ 1 Fortune earned · Ada's Fortune 2",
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
    await fight.act(p.ada)
    await fight.turn(p.ada, "Defend:")
    assert (fight.newest.content.count("Hand: "), fight.newest.attachments) == (2, [])


@pytest.mark.parametrize("between", ["an hour", "another's turn"])
async def test_a_turn_that_is_buried_is_not_added_to(p, fight, between):
    await fight.open()
    acted = await fight.act(p.ada)
    await (p.wait(1) if between == "an hour" else fight.act(p.basil))
    defended = await fight.turn(p.ada, "Defend:")
    assert ("Weaponry" in defended.text, "defends" in p.text_now(acted)) == (False, False)
    assert p.now_showing(acted).attachments
    only_the_newest_has_the_round(p)


async def test_an_open_hand_is_played_from_the_newest_message_and_its_turn_keeps_the_rest(p, fight):
    await fight.open()
    turn = await fight.act(p.ada)
    await p.look_first(True, p.ada)
    await fight.turn(p.ada, "Defend:")
    await fight.act(p.basil)
    assert "Ada (to play)" in fight.newest.content
    await fight.turn(p.ada, "Play hand")
    assert "Weaponry against **the ghul**" in p.text_now(turn)
    assert p.text_now(turn).endswith(f"/{fight.newest.id}>)")
    assert "Play hand" not in (await fight.turn(p.ada)).labels


async def test_undoing_a_defence_leaves_the_attack_on_its_message(p, fight):
    await fight.open()
    turn = await fight.act(p.ada)
    await fight.turn(p.ada, "Defend:")
    await p.confirm(p.narrator, "undo")
    first, *_, last = p.text_now(turn).splitlines()
    assert ("Weaponry" in first, "~~" in first, "· undone" in last) == (True, False, True)


@pytest.mark.parametrize("looks_first", [False, True])
async def test_same_again_drops_an_extra_and_defends_only_if_they_do_not_look(
    p, fight, looks_first
):
    p.rng.barren = True
    await fight.open(who="Ada, Basil")
    nothing_yet = await p.unchanged(fight.press(p.ada, "Same again"), "to repeat")
    assert "Act" in nothing_yet.labels
    await p.do(p.ada, "test", skill="Weaponry", against="ghul", extra=3, play="keep-fortune")
    await fight.turn(p.ada, "Defend:")
    await p.do(p.narrator, "round")
    await p.look_first(looks_first, p.ada)
    again = await fight.press(p.ada, "Same again")
    table = await p.table()
    drawn = [(t.ask.skill, len(t.hand)) for t in table.tests_in(table.rounds[0]) if t.hand]
    if looks_first:
        assert drawn == [("Weaponry", 4)]
        assert again.text.startswith("**Not yet played: Ada's Weaponry")
        assert "Waiting for Ada (to play) and Basil" in again.text
        assert "Play hand" in labels(again.panel)
    else:
        assert sorted(drawn) == [("Dodge", 3), ("Weaponry", 4)]
        assert "Waiting for Basil ·" in again.text
        assert again.panel is None


async def test_a_panel_offers_only_what_is_left_and_stays_usable(p, fight):
    await fight.open()
    defences, always = (
        ["Defend: the ghul (Dodge)", "Defend another way"],
        ["Spend", "Look first: off"],
    )
    status = await p.ask(p.ada, "status")
    assert status.labels == ["Act", *defences, "Pass", *always, "Share"]
    acted = await p.fill(p.ada, await p.press(p.ada, status, "Act"))
    assert labels(acted.panel) == [*defences, *always]
    defended = await p.press(p.ada, acted.panel, "Defend:")
    assert labels(defended.panel) == always
    assert "Weaponry" in fight.newest.content and "defends" in fight.newest.content


async def test_an_attack_is_defended_and_a_plain_call_is_drawn(p, fight):
    async def to_draw(player):
        return [x for x in (await fight.turn(player)).labels if x[0] == "D"]

    await fight.open("the ghul: nobody")
    await p.do(p.narrator, "call", who="Ada", skill="Dodge", against="ghul")
    assert await to_draw(p.ada) == ["Defend: the ghul (Dodge)", "Defend another way"]
    await fight.turn(p.ada, "Defend:")
    await p.do(p.narrator, "call", who="everyone", quality="hearts")
    await fight.act(p.basil)
    assert await to_draw(p.cora) == ["Draw: Hearts", "Draw another way"]
    assert "Cora's Hearts" in (await fight.turn(p.cora, "Draw:")).text


async def test_the_panels_switch_says_what_it_does_and_the_act_form_does_not_ask(p, fight):
    await fight.open()
    off = await fight.turn(p.ada)
    assert "played as you draw it" in off.text
    on = await p.press(p.ada, off, "Look first: off")
    assert "lets you spend on a hand" in on.text
    form = await p.press(p.ada, on, "Act")
    asked = [each["label"].split()[0].strip(",") for each in form.modal["components"]]
    assert asked == ["Skill", "Opponent", "Cards", "Note"]
    assert (await p.fill(p.ada, form)).text.startswith("**Not yet played:")


async def test_a_hand_left_open_is_offered_in_the_next_round_in_place_of_what_it_blocks(p, fight):
    await fight.open(who="Ada")
    await fight.act(p.ada)
    await p.look_first(True, p.ada)
    await fight.turn(p.ada, "Defend:")
    board = await p.do(p.narrator, "round")
    assert "Ada (to play)" in board.text
    offered = (await fight.turn(p.ada)).labels
    assert offered[0] == "Play hand"
    assert not [x for x in offered if x.startswith(("Act", "Same again", "Defend"))]
