"""No default spends a turn or a token on something else than the player meant."""

import pytest

from tests.fight import field
from tests.panel.screens import text
from tests.parlour import as_it_comes, labels

LOSING = ("KH QD JH", "6C 7S 8S")  # a Dodge with no success, and three foils
SKILLS = "Weaponry 2 clubs\nDodge 1 spades"


async def last_hand(p, who=0):
    table = await p.table()
    return table.story.tests_of(table.protagonists[who].id)[-1]


async def damage_buttons(fight, person):
    return [each for each in (await fight.spend(person)).labels if "damage" in each]


@pytest.mark.parametrize("earlier", [{}, {"rank": 4}, {"against": "a thug"}])
async def test_a_fights_first_act_is_at_a_foe_of_the_round(p, fight, earlier):
    await p.do(p.narrator, "antagonist enter", name="a thug")
    await p.do(p.ada, "test", skill="Weaponry", **earlier)
    await p.do(p.narrator, "round", against="the ghul")
    await fight.act(p.ada)
    assert (await last_hand(p)).ask.opponent.name == "the ghul"
    assert len((await p.table()).rounds[0].foes) == 1


async def test_act_starts_at_the_foe_who_attacks_them_and_takes_cards_more_or_fewer(p, fight):
    await fight.open("the ghul: Basil (Dodge)\nthug 1: Ada")
    await fight.act(p.ada, cards="2 cards fewer")
    hand = (await p.table()).rounds[0].parts[0].actions[0]
    assert hand.ask.opponent.name == "thug 1"
    assert len(hand.hand) == 2


async def test_a_skill_with_no_usual_quality_is_asked_about_until_it_has_one(p, fight):
    await p.edit(p.ada, skills=f"{SKILLS}\nLore 1")
    await p.do(p.ada, "test", skill="Weaponry")
    for answer, suit in (("Hearts ♥︎ 6", "hearts"), ("Always Diamonds", "diamonds")):
        form = await p.turn(p.ada, "Act")
        asked = await p.unchanged(p.fill(p.ada, form, skill="Lore"), "Which Quality")
        await p.restart()
        await p.press(p.ada, asked, answer)
        assert (await last_hand(p)).ask.suit == suit
    await p.fill(p.ada, await p.turn(p.ada, "Act"), skill="Lore")
    assert (await last_hand(p)).ask.suit == "diamonds"


async def again(p, fight, how):
    if how == "by orders":
        await p.ask(p.ada, "my orders", late="repeat")
        return text((await p.wait(49))[0])
    return (await fight.press(p.ada, "Same again")).text


@pytest.mark.parametrize("how", ["by button", "by orders"])
async def test_the_same_again_follows_renamed_skills(p, fight, how):
    p.rng.barren = True
    await fight.open()
    await fight.first_turns()
    await fight.next_round()
    await p.edit(p.ada, skills="Swordplay 2 clubs\nEvasion 1 spades")
    told = await again(p, fight, how)
    table = await p.table()
    tests = [test for test in table.tests_in(table.rounds[0]) if test.hand]
    assert [(test.ask.skill, test.level) for test in tests] == [("Swordplay", 2), ("Evasion", 1)]
    assert "Ada's Swordplay" in told
    assert "Ada defends with Evasion" in told


async def test_a_skill_that_is_gone_is_not_drawn_at_level_0(p, fight):
    await fight.open()
    await fight.first_turns()
    await fight.next_round()
    await p.edit(p.ada, skills="Swordplay 3 clubs\nDodge 1 spades")
    panel = await p.unchanged(fight.press(p.ada, "Same again"), "Nothing changed")
    assert panel.labels[0] == "Act"
    await p.edit(p.basil, skills="Weaponry 2 clubs\nEvasion 3 spades")
    turn = await fight.press(p.basil, "Same again")
    assert "defends" not in turn.text
    assert (await p.press(p.basil, turn.panel, "Defend: the ghul")).modal


@pytest.mark.parametrize("how", ["by button", "by orders"])
async def test_the_same_again_defends_with_the_skill_last_used(p, fight, how):
    p.rng.barren = True
    await fight.open()
    await fight.fill(p.ada, await fight.turn(p.ada, "Defend another way"), skill="Weaponry")
    await fight.first_turns()
    await fight.next_round()
    assert "Defend: the ghul (Weaponry)" in (await fight.turn(p.ada)).labels
    told = await again(p, fight, how)
    assert "Ada defends with Weaponry" in told
    assert told.count("Corpus ♣") == 2


async def test_another_skill_is_not_carried_to_a_different_defence(p, fight):
    await fight.open()
    await fight.fill(p.ada, await fight.turn(p.ada, "Defend another way"), skill="Weaponry")
    await fight.first_turns()
    await fight.next_round(attacks="the ghul: everyone (hearts)")
    assert "Ada defends with Hearts" in (await fight.press(p.ada, "Same again")).text


async def test_less_damage_is_paid_ahead_and_then_off_the_wound_and_then_not_sold(p, fight):
    await fight.open()
    p.rng.stack(*LOSING)
    await fight.turn(p.ada, "Defend: the ghul")
    early = await fight.spend(p.ada)
    assert await damage_buttons(fight, p.ada) == ["Less damage (1 Fortune)", "Less damage (1 Grit)"]
    await p.press(p.ada, early, "Less damage (1 Grit)")
    assert "paid to reduce 1" in field(await fight.next_form(), "Damage")
    await p.do(p.narrator, "condition", who="Ada", name="Wounded", add=1)
    late = await p.unchanged(p.press(p.ada, early, "Less damage (1 Fortune)"), "cannot be bought")
    assert [each for each in late.labels if "damage" in each] == [
        "Less damage: Wounded (1 Fortune)",
        "Less damage: Wounded (1 Grit)",
    ]
    await p.press(p.ada, late, "Less damage: Wounded (1 Fortune)")
    assert not (await p.table()).protagonists[0].conditions
    assert await damage_buttons(fight, p.ada) == []


async def test_less_damage_is_not_sold_for_a_fight_that_is_over_or_a_foe_that_is_marked(p, fight):
    await fight.open()
    p.rng.stack("2D 3D 4D 5D", "2H 3H 4H", *LOSING)
    await p.press(p.ada, (await fight.act(p.ada)).panel, "Defend: the ghul")
    assert await damage_buttons(fight, p.narrator) == ["Less damage: the ghul (1 Doom)"]
    await p.do(p.narrator, "condition", who="the ghul", name="Cut", add=1)
    assert await damage_buttons(fight, p.narrator) == ["Less damage: the ghul, Cut (1 Doom)"]
    await p.do(p.narrator, "round", end=True)
    assert not [each for each in (await p.turn(p.ada, "Spend")).labels if "damage" in each]


@pytest.mark.parametrize("gifts", ["", "Iron Hide 1"])
async def test_a_gift_that_is_not_on_the_sheet_is_asked_about(p, gifts):
    await p.edit(p.ada, gifts=gifts)
    asked = await p.refused(p.ada, "fortune gift", "no Gift", name="Luck")
    assert "**Luck**" in (await p.press(p.ada, asked, "Use it anyway")).text
    assert (await p.table()).story.seats[0].fortune == 0


@pytest.mark.parametrize("when", ["while the form is open", "after they moved on"])
async def test_a_defence_lost_late_reaches_the_next_damage_line_and_no_other(p, fight, when):
    await fight.open()
    await p.look_first(True, p.ada)
    p.rng.stack(*LOSING)
    await fight.turn(p.ada, "Defend: the ghul")
    form = await fight.next_form()
    assert "lost" not in field(form, "Damage")
    steps = [fight.turn(p.ada, "Play hand"), p.fill(p.narrator, form)]
    for step in steps if "open" in when else reversed(steps):
        await step
        await p.restart()
    form = await fight.next_form()
    assert "Ada: 0 (earlier defence lost by 3 to the ghul)" in field(form, "Damage")
    await p.fill(p.narrator, form, damage=field(form, "Damage").replace("Ada: 0", "Ada: 2"))
    assert field(await fight.next_form(), "Damage").startswith("Ada: 0 (has Wounded 2)\n")


async def test_a_defence_lost_while_the_last_form_is_open_stops_it(p, fight):
    await fight.open()
    form = await fight.turn(p.narrator, "End fight")
    p.rng.stack(*LOSING)
    await fight.turn(p.ada, "Defend: the ghul")
    await p.unchanged(p.fill(p.narrator, form), "Ada: defence lost by 3 to the ghul")


@pytest.mark.parametrize("asked", ["alone", "in a party", "in a round"])
async def test_a_static_result_that_is_bought_up_pings_the_narrator_who_was_told(p, asked):
    if asked == "in a round":
        await p.do(p.narrator, "round", who="Ada")
    await p.do(p.narrator, "call", who="Ada, Basil" if "party" in asked else "Ada", quality="clubs")
    p.rng.stack("KH QD")
    await p.do(p.ada, "draw")
    if "party" in asked:
        await p.do(p.basil, "draw")
    await p.wait(30)
    bought = await p.turn(p.ada, "+1 success")
    assert bought.pings == {p.narrator.id}
    assert "This changes the result." in bought.text


async def test_a_static_result_that_nobody_was_told_of_is_bought_up_quietly(p):
    await p.do(p.narrator, "call", who="Ada, Basil", quality="clubs")
    p.rng.stack("KH QD")
    hand = await p.do(p.ada, "draw")
    assert not (await p.press(p.ada, hand, "+1 success")).pings


async def test_a_wound_given_in_a_private_thread_reaches_only_a_player_outside_it(p):
    crypt, before = await p.thread("crypt", private=True), len(p.public())
    await p.do(p.narrator, "condition", at=crypt, who="Ada", name="Cursed", add=1)
    assert len(p.public()) == before
    await p.do(p.narrator, "condition", at=crypt, who="Ada, Basil", name="Wounded", add=2)
    (told,) = p.public()[before:]
    assert text(told) == f"**Basil**: Wounded 2\n<@{p.basil.id}>"
    assert told.ping_user_ids == [p.basil.id]
    assert labels(told) == ["Spend"]
    assert "Wounded 2" in (await p.ask(p.basil, "my turns")).text
    await p.confirm(p.narrator, "undo", at=crypt)
    assert "~~Basil: Wounded 2~~" in text(p.public()[-1])
    assert "Ada" not in text(p.public()[-1])


async def test_the_answer_form_opens_on_the_calls_own_skill(p, fight):
    await fight.open()
    form = await fight.turn(p.ada, "Defend another way")
    assert as_it_comes(form.modal["components"][0]["component"]) == ["skill Dodge"]


@pytest.mark.parametrize("button", ["Next round", "End fight"])
async def test_a_follow_up_bought_while_the_narrators_form_is_open_stops_it(p, fight, button):
    await fight.open()
    await fight.first_turns()
    form = await fight.press(p.narrator, button)
    await fight.spend(p.cora, "Follow-up")
    await p.unchanged(p.fill(p.narrator, form), "Cora: paid for a follow-up")


async def test_a_form_opened_before_a_fight_does_not_take_its_first_action(p, fight):
    form = await p.turn(p.cora, "Act")
    await fight.open()
    refused = await p.unchanged(p.fill(p.cora, form, note="The desk"), "A round has begun")
    form = await p.press(p.cora, refused, "Back to my form")
    assert "The desk" in (await p.fill(p.cora, form, opponent="the ghul")).text


async def test_a_defence_renamed_before_it_was_ever_drawn_keeps_its_level(p, fight):
    await fight.open()
    await p.edit(p.ada, skills="Weaponry 2 clubs\nEvasion 1 spades")
    await fight.turn(p.ada, "Defend: the ghul (Evasion)")
    assert (await last_hand(p)).level == 1


async def test_a_narrator_who_also_plays_spends_nothing_by_a_players_public_button(p):
    await p.join(p.narrator, "Nemo")
    hand = await p.do(p.ada, "test", quality="clubs", rank=2)
    panel = await p.unchanged(p.press(p.narrator, hand, "+1 success"), "That button is Ada's")
    await p.press(p.narrator, panel, "Play hand")
    assert "A narrator acted for Ada" in p.text_now(hand)


async def test_a_hand_left_open_in_private_is_named_in_place_of_buttons_that_it_blocks(p, fight):
    crypt = await p.thread("crypt", private=True)
    await p.do(p.ada, "test", at=crypt, quality="clubs", rank=2, play="look-first")
    await fight.open()
    panel = await fight.turn(p.ada)
    assert f"First play the hand that is open in <#{crypt.id}>" in panel.text
    assert panel.labels == ["Pass", "Spend", "Look first: off"]
    assert str(crypt.id) not in (await fight.turn(p.basil)).text
