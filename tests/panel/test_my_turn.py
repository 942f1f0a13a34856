"""The panel: what it shows, where it ends up, and that no press is a dead end."""

import pytest

from tests.panel.screens import actions, is_panel, last_seen, screen, text
from tests.parlour import buttons, labels

ROUND = ["My turn", "Same again", "Spend"]


async def test_a_turn_with_a_look_a_success_and_a_defence_takes_seven_inputs_and_one_message(
    p, fight
):
    p.rng.barren = True
    await fight.open("the ghul: everyone (Dodge)\nthug 1: nobody")
    await p.look_first(True, p.ada)
    await p.do(p.narrator, "track", name="The bell")
    before, fight.inputs, fight.restarts = len(p.public()), 0, True

    async def press(label):
        return await fight.press(p.ada, label, last_seen(p, p.ada))

    await press("My turn")
    await fight.fill(p.ada, await press("Act"), opponent="thug 1")
    for label in ("+1 success", "Play hand", "Defend: the ghul (Dodge)", "Play hand"):
        await press(label)
    (turn,) = p.public()[before:]
    assert fight.inputs == 7
    assert "thug 1" in text(turn)
    assert "bought +1" in text(turn)
    assert "Ada defends with Dodge" in text(turn)
    assert labels(turn) == ROUND
    assert [text(each) for each in screen(p, p.ada)[-3:-1]] == ["-# Continued below.", text(turn)]
    assert labels(last_seen(p, p.ada)) == ["Spend", "Look first: on"]


async def test_a_player_goes_from_the_opening_message_to_a_result_with_no_command(bare):
    p = bare
    await p.do(p.narrator, "story start")

    async def press(label):
        await p.restart()
        return await p.press(p.ada, last_seen(p, p.ada), label)

    await p.fill(
        p.ada, await press("Join"), name="Ada", qualities="6 8 9 5", skills="Lore 2 hearts"
    )
    await press("My turn")
    form = await press("Act")
    await p.fill(p.ada, form, opponent="Nobody")
    (test,) = (await p.table()).tests
    assert (test.ask.skill, len(test.hand), test.rating) == ("Lore", 4, 9)
    assert not test.awaited


async def test_the_panel_says_what_is_held_what_is_owed_and_by_when(p, fight):
    await fight.open()
    ((opened,),) = await p.sql("SELECT max(time) FROM actions")
    panel = await fight.turn(p.cora)
    assert panel.text.splitlines()[:2] == [
        "**Cora** · Fortune 1 · Grit 2/3",
        f"Act, and defend against the ghul, by <t:{opened + 48 * 3600}:f>.",
    ]
    assert panel.labels == [
        "Act",
        "Defend: the ghul (Dodge)",
        "Defend another way",
        "Pass",
        "Spend",
        "Look first: off",
    ]
    assert (await p.ask(p.cora, "status")).labels == [*panel.labels, "Share"]
    assert (await p.ask(p.cora, "my turns")).labels == panel.labels
    await p.wait(49)
    assert f"That was due <t:{opened + 48 * 3600}:R>" in (await fight.turn(p.cora)).text


async def test_chances_are_on_the_panel_alone_and_follow_the_narrators_deck(p):
    p.rng.stack("4D 5H")
    hand = await p.do(p.ada, "test", quality="clubs", rank=1)
    assert hand.text.startswith("**Not yet played:")
    assert "%" not in hand.text
    await p.do(p.narrator, "doom risk", who="Ada")
    # One foil must be black and at least a 4: 22 of 52 cards, and then of the 32 that are left.
    assert "**58%** to win" in (await p.my_turn(p.ada)).text
    p.rng.stack("KH QH", *(f"{value}{suit}" for value in range(2, 7) for suit in "CSHD"))
    await p.do(p.basil, "test", quality="clubs", rank=20, play="keep-fortune")
    assert "**50%** to win" in (await p.my_turn(p.ada)).text


async def test_look_first_is_on_until_switched_and_the_play_option_decides_one_test(p):
    async def is_left_open(**options):
        await p.do(p.ada, "test", quality="clubs", rank=1, **options)
        is_open = bool((await p.table()).awaited)
        if is_open:
            await p.do(p.ada, "play")
        return is_open

    p.rng.barren = True
    assert not await is_left_open(play="keep-fortune")
    assert await is_left_open()
    panel = await p.my_turn(p.ada)
    for _ in range(2):  # a double tap
        assert "Look first: off" in (await p.press(p.ada, panel, "Look first: on")).labels
    await p.restart()
    assert await is_left_open(play="look-first")
    p.rng.stack("2C 3H")
    held = (await p.table()).story.seats[0].fortune
    assert not await is_left_open()
    assert (await p.table()).story.seats[0].fortune == held + 1
    assert "Look first: on" in (await p.my_turn(p.basil)).labels
    await p.confirm(p.ada, "my forget")
    assert not await p.sql("SELECT * FROM plays_at_once")


@pytest.mark.parametrize("looks", [True, False])
async def test_same_again_and_draw_bring_a_panel_only_if_something_is_owed(p, fight, looks):
    await fight.open()
    await fight.first_turns()
    await fight.next_round()
    await p.look_first(looks, p.ada)
    await fight.press(p.ada, "Same again")
    assert is_panel(last_seen(p, p.ada)) == looks
    await p.do(p.narrator, "round", end=True)
    await p.look_first(looks, p.basil)
    call = await p.do(p.narrator, "call", who="Basil, Cora", quality="clubs", rank=2)
    assert call.labels == ["Draw", "My turn"]
    await p.press(p.basil, call, "Draw")
    assert is_panel(last_seen(p, p.basil)) == looks


async def test_a_double_tap_plays_one_defence(p, fight):
    await fight.open("the ghul: Ada (Dodge)\nthug 1: Ada")
    panel = await fight.turn(p.ada)
    await p.press(p.ada, panel, "Defend: the ghul")
    second = await p.unchanged(p.press(p.ada, panel, "Defend: the ghul"), "no longer waiting")
    assert "Defend: thug 1 (Dodge)" in second.labels


@pytest.mark.parametrize("label", ["Same again", "Pass"])
async def test_a_double_tap_uses_up_no_follow_up(p, fight, label):
    p.rng.barren = True
    await fight.open("the ghul: nobody")
    await fight.first_turns()
    await fight.next_round()
    await p.do(p.ada, "fortune follow-up")
    panel = await fight.turn(p.ada)
    shown = fight.newest if label == "Same again" else panel
    await p.press(p.ada, shown, "Same again")
    second = await p.unchanged(p.press(p.ada, shown, label), "out of date")
    assert "Act" in second.labels


async def test_a_button_that_is_anothers_or_unknown_brings_the_pressers_own_panel(p, fight):
    hand = await p.do(p.ada, "test", quality="clubs", rank=2, play="look-first")
    await p.do(p.narrator, "call", who="Basil", quality="hearts")
    refused = await p.unchanged(p.press(p.basil, hand, "Play hand"), "Only Ada's player")
    assert refused.labels[:2] == ["Act", "Draw: Hearts"]
    buttons(hand.posted)[0]["custom_id"] = "n1:defend:1:2:0:1"
    old = await p.unchanged(p.press(p.basil, hand, "Play hand"), "another version")
    assert old.labels == refused.labels
    stranger = await p.unchanged(p.press(p.member("dora"), hand, "+1 card"), "Only Ada's player")
    assert stranger.labels == ["Join"]


async def test_the_narrator_moves_past_players_and_acts_for_one(p, fight):
    await fight.open()
    panel = await fight.turn(p.narrator)
    assert panel.labels == [
        "Next round",
        "End fight",
        "Skip…",
        "Mark away…",
        "Act for a player…",
        "Spend",
    ]
    refused = await p.unchanged(fight.press(p.narrator, "Same again"), "for the players")
    assert refused.labels == panel.labels
    await fight.turn(p.narrator, "Skip…", "Skip: Ada")
    left = (await fight.turn(p.narrator, "Mark away…", "Mark away: Basil")).panel
    assert labels(left)[2:4] == ["Skip: Cora", "Mark away: Cora"]
    held = await fight.turn(p.narrator, "Act for a player…", "Act for Cora", "Defend: the ghul")
    assert "A narrator acted for Cora" in held.text
    assert labels(held.panel)[0] == "Play hand"


async def test_the_narrator_unmasks_and_reveals_from_the_panel_after_a_restart(p, fight):
    await p.ask(p.narrator, "antagonist enter", name="the ghul", as_="the Widow")
    await p.ask(p.narrator, "call", who="Ada", skill="Dodge", secret=True)
    await p.restart()
    assert not [each for each in (await p.my_turn(p.ada)).labels if each[0] in "UR"]
    unmasked = await p.turn(p.narrator, "Unmask the Widow")
    assert unmasked.text == "**Unmasked!** the Widow is really **the ghul**."
    revealed = await p.press(p.narrator, unmasked.panel, "Ada's Dodge")
    assert "reveals a test" in revealed.text
    assert labels(revealed.panel) == ["Act for a player…", "Spend"]


async def test_a_crowded_spend_asks_what_and_then_for_whom(p, fight):
    await p.edit(p.ada, gifts="\n".join(f"Charm{letter} 0" for letter in "abcdefghijklmnopqrst"))
    await p.prepare("a rat", 1, gifts="Swarm 1")
    await fight.open("12 rats: nobody\n12 thugs: nobody")
    doom = await fight.spend(p.narrator)
    assert doom.labels == ["Swarm (Doom)…", "Survive (Doom)…", "My turn"]
    assert "**Survive**: escape death" in doom.text
    assert "**thug 12** survives" in (await fight.spend(p.narrator, "Survive", "thug 12")).text
    assert len((await fight.spend(p.ada)).labels) == 4
    assert "Charmt" in (await fight.spend(p.ada, "Use a Gift", "Charmt (free)")).text


async def test_my_turns_keeps_its_list_and_a_press_from_afar_brings_that_scenes_panel(p, fight):
    cellar = await p.thread("cellar")
    await p.do(p.narrator, "round", at=cellar, against="the ghul", defend="Dodge")
    listed = await p.ask(p.ada, "my turns")
    before = await actions(p)
    await p.press(p.ada, listed, "1: Defend: the ghul")
    assert p.text_now(listed) == listed.text
    assert "Ada defends" in text(p.public(cellar)[-1])
    await p.press(p.ada, last_seen(p, p.ada), "Pass")
    assert await actions(p) == before + 2
    assert "**Ada** · passed" in text(p.public(cellar)[0])
