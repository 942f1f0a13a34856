"""The narrator's form, and how scenes keep to themselves."""

import re

import pytest

from bot.rules import limits
from bot.store import codec
from tests.chat.test_limits import long
from tests.fight import field


async def attacks(p):
    table = await p.table()
    return [
        f"{t.ask.opponent.name} > {table.protagonist(t.who).name}: {t.ask.skill or t.ask.suit}"
        for t in table.awaited
    ]


async def test_the_form_comes_with_all_that_would_repeat(p, fight):
    typed = "the ghul: everyone (Dodge)\nthug 1: Ada, Basil (spades)\nthug 2: nobody"
    board = await fight.open(typed)
    assert (len(p.public()[-1:]), board.pings) == (1, {each.id for each in fight.players})
    assert field(await fight.next_form(), "Attacks") == typed
    odd = {"skill": "Weaponry 3", "quality": "hearts", "extra": -1, "risk": 2, "rank": 4}
    await p.do(p.narrator, "call", who="Cora", against="thug 2", **odd)
    asked, form = (await p.table()).awaited[-1].ask, await fight.next_form()
    line = "thug 2: Cora (Weaponry 3, hearts, 1 card fewer, Risk 2, rank 4)"
    assert field(form, "Attacks").endswith(line)
    for text in (line, line.lower()):  # as it was written, and as it is parsed
        await p.fill(p.narrator, await fight.next_form(), attacks=text)
        assert [test.ask for test in (await p.table()).awaited] == [asked]


async def test_a_leaving_foe_does_not_come_back_by_its_line_and_its_number_is_not_reused(p, fight):
    await fight.open("the ghul: Ada (Dodge)\n2 thugs: Basil")
    await p.fill(p.narrator, await fight.next_form(), foes=["the ghul", "thug 2"])
    assert await attacks(p) == ["thug 1 > Basil: Dodge"]
    again = p.fill(p.narrator, await fight.next_form(), attacks="thug 2: Ada (Dodge)")
    await p.unchanged(again, "new number")
    assert "thug 3" in (await p.do(p.narrator, "antagonist enter", name="thug", count=1)).text


async def test_a_second_wave_takes_the_place_of_one_that_leaves(p, fight):
    await fight.open("2 thugs: Ada (Dodge)")
    form = await fight.next_form()
    wave = field(form, "Attacks") + "\n2 thugs: Cora"
    await p.fill(p.narrator, form, attacks=wave, foes=["thug 1", "thug 2"])
    assert await attacks(p) == ["thug 3 > Cora: Dodge", "thug 4 > Cora: Dodge"]


async def test_a_fights_copies_leave_with_it_so_the_next_fight_has_fresh_ones(p, fight):
    await fight.open("the ghul: nobody\n2 thugs: Ada (Dodge)")
    await p.fill(p.narrator, await fight.next_form(), damage="thugs, ghul: 1")
    form = await p.ask(p.narrator, "round", end=True, plan=True)
    ended = await p.fill(p.narrator, form, damage="Ada: 1")
    assert ended.text.startswith("**The fight is over**")
    assert ended.pings == {p.ada.id}
    await fight.open("2 thugs: Ada (Dodge)")
    staged = [foe for foe in (await p.table()).antagonists if foe.on_stage()]
    hurt = {foe.name: bool(foe.conditions) for foe in staged}
    assert hurt == {"the ghul": True, "thug 1": False, "thug 2": False}


async def test_a_copy_that_is_unpicked_stays_after_the_fight(p, fight):
    await fight.open("2 thugs: Ada (Dodge)")
    await p.fill(p.narrator, await p.ask(p.narrator, "round", end=True, plan=True), foes=["thug 2"])
    assert [foe.name for foe in (await p.table()).antagonists if foe.on_stage()] == ["thug 1"]


async def test_one_who_is_excused_after_a_hit_can_still_be_wounded(p, fight):
    await fight.open()
    p.rng.stack("KD QD JD", "KS QS 5H")
    await fight.turn(p.basil, "Defend:")
    await p.do(p.narrator, "table player", who="Basil", away=True)
    assert "Basil: 0 (defence lost by 2 to the ghul)" in field(await fight.next_form(), "Damage")


async def test_a_masked_foe_keeps_its_mask_in_the_form(p, fight):
    await p.prepare("Dr Crane", 4)
    await p.prepare("Changeling", 2)
    await p.apart(p.narrator, "antagonist enter", name="Dr Crane", as_="the Doctor")
    await p.apart(p.narrator, "antagonist enter", name="Changeling", as_="a nun", count=2)
    more = "Changeling 3: Cora\n1 more nun: Cora\nnun 7: nobody\n2 more Changelings: nobody"
    board = await fight.open(f"Dr Crane: Ada (Dodge)\nChangeling 1, nun 2: Basil\n{more}")
    assert re.findall(r"\*\*nun (\d)", board.text) == list("1234756")
    assert [each for each in ("Crane", "Changeling") if each in board.text] == []
    assert len(await attacks(p)) == 5


async def test_plan_carries_its_other_options_into_the_form(p, fight):
    options = {"against": "the ghul, a thug", "defend": "Dodge", "who": "Ada", "note": "Run"}
    form = await p.ask(p.narrator, "round", plan=True, **options)
    planned = "(On file: the ghul, a thug)\nthe ghul: everyone (Dodge)\na thug: nobody"
    assert form.fields == [planned, "Ada", "Run"]
    await p.refused(p.ada, "round", "Only a narrator", plan=True)
    other = await p.ask(p.narrator, "round", plan=True)
    await p.fill(p.narrator, form)
    assert await attacks(p) == ["the ghul > Ada: Dodge"]
    await p.unchanged(p.fill(p.narrator, other), "since this form was")


async def test_damage_lines_show_conditions_losses_and_tracks(p, fight):
    await fight.open(who="Ada")
    await p.do(p.narrator, "condition", who="Ada", name="=Cut (arm)", level=2)
    await p.do(p.narrator, "track", name="The ritual", add=2, of=5)
    p.rng.stack("KH QH JH 9H", "AS 2H 3H", "KD QD JD", "KS QS 5H")
    await fight.act(p.ada)
    await fight.turn(p.ada, "Defend:")
    await fight.spend(p.ada, "Less damage (Grit)…", "what is coming")
    form = await fight.next_form()
    assert field(form, "Damage").splitlines() == [
        "Ada: 0 (has Cut arm 2; attack lost by 1 to the ghul; defence lost by 2 to the ghul; "
        "paid to reduce 1)",
        "the ghul: 0",
        "The ritual: 0 (track at 2 of 5)",
    ]
    await p.unchanged(p.fill(p.narrator, form, damage="ritual: 1 Stunned"), "about a track")
    form = await fight.next_form()
    await fight.spend(p.ada, "Less damage (Grit)…", "Cut (arm)")  # so the brackets are out of date
    board = await p.fill(p.narrator, form, damage=field(form, "Damage").replace(": 0 (", ": 1 ("))
    assert "**Ada** (Cut (arm) 1, Wounded 1)" in board.text
    assert "The ritual **3** of 5" in board.text


@pytest.mark.parametrize("meanwhile", ["paid to reduce 1", "the ghul: Ada (clubs)"])
async def test_a_form_that_hid_a_payment_or_an_attack_asks_once(p, fight, meanwhile):
    await fight.open(who="Ada")
    p.rng.stack("KD QD JD", "KS QS 5H")
    await fight.turn(p.ada, "Defend:")
    form = await fight.next_form()
    if "paid" in meanwhile:
        await fight.spend(p.ada, "Less damage (1 Grit)")
    else:
        await p.do(p.narrator, "call", who="Ada", quality="clubs", against="ghul")
    asked = await p.unchanged(p.fill(p.narrator, form, damage="Ada: 2"), meanwhile)
    board = await p.fill(p.narrator, await p.press(p.narrator, asked, "Back to my form"))
    assert "**Ada** (Wounded 2)" in board.text


async def test_a_hand_that_outlasts_the_fight_is_pointed_out(p, fight):
    await fight.open(who="Ada")
    await p.look_first(True, p.ada)
    await fight.turn(p.ada, "Defend:")
    ended = await p.do(p.narrator, "round", end=True)
    assert "is to play the hand" in ended.text
    assert ended.labels[0] == "Play hand"


async def test_the_form_fits_at_every_limit(p):
    await p.prepare(long(20), 20)
    for _ in range(2):
        await p.do(p.narrator, "antagonist enter", name=long(20), count=12)
    await p.do(p.narrator, "round")
    foes = (await p.table()).antagonists[1:]
    for n in range(limits.CONDITIONS):
        for half in (foes[:12], foes[12:]):
            who = ", ".join(each.name for each in half)
            await p.do(p.narrator, "condition", who=who, name="=" + long(30 + n), level=20)
    form = await p.ask(p.narrator, "round", plan=True)
    assert len(field(form, "Damage").splitlines()) == 3 + limits.COPIES
    assert not (await p.fill(p.narrator, form)).private


async def test_a_round_with_no_foes_never_says_fight(p, fight):
    await p.do(p.narrator, "round", who="Ada")
    await p.do(p.narrator, "call", who="Ada", quality="hearts", rank=2)
    await fight.turn(p.ada, "Draw:")
    said = [*fight.labels, str((await fight.press(p.narrator, "Next round")).modal)]
    form = await fight.press(p.narrator, "End rounds")
    await p.fill(p.narrator, form)
    said += [str(form.modal), *(each.content for each in p.public())]
    assert "fight" not in " ".join(said).lower()


@pytest.fixture
async def scenes(p, fight):
    """Ada fights thugs 1 and 2 in the crypt, and Basil the ghul in the attic."""
    crypt, attic = await p.thread("crypt"), await p.thread("attic")
    await p.do(p.narrator, "antagonist enter", at=crypt, name="a thug", count=2)
    one = await p.do(p.narrator, "round", at=crypt, who="Ada", against="thugs", defend="Dodge")
    two = await p.do(p.narrator, "round", at=attic, who="Basil", against="the ghul")
    return crypt, one, attic, two


async def test_scenes_keep_their_foes_and_tracks_to_themselves(p, scenes):
    crypt, one, attic, two = scenes
    await p.refused(
        p.narrator, "condition", "another scene", at=attic, who="thugs", name="Cut", add=1
    )
    await p.do(p.narrator, "condition", at=attic, who="everyone", name="Cold", add=1)
    await p.do(p.narrator, "track", at=attic, name="Fire", add=1)
    await p.refused(p.narrator, "track", "another channel", at=crypt, name="Fire", add=1)
    form = await p.ask(p.narrator, "round", at=attic, plan=True)
    await p.unchanged(p.fill(p.narrator, form, attacks="thug 1: Basil (Dodge)"), "another scene")
    form = await p.turn(p.basil, "Act", at=attic)
    assert "the ghul" in str(form.modal)
    assert "thug" not in str(form.modal)
    await p.do(p.narrator, "antagonist exit", at=attic, name="everyone")
    assert p.text_now(one) == one.text
    await p.do(p.narrator, "condition", at=attic, who="thug 1", name="Cut", add=1)
    assert ("Cut 1" in p.text_now(one), "thug" in p.text_now(two)) == (True, False)


async def test_a_round_whose_thread_is_gone_can_be_ended(p, scenes):
    crypt, *_ = scenes
    await p.env.bot.get_channel(crypt.id).delete()
    asked = await p.refused(p.narrator, "round", "No round is open here", end=True)
    await p.press(p.narrator, asked, "1: End fight")
    assert [len(each.foes) for each in (await p.table()).rounds] == [1]
    assert (await p.table()).awaited == []
    await p.unchanged(p.press(p.narrator, asked, "1: End fight"), "That round is over")


async def test_a_round_left_open_does_not_grow(p, fight):
    p.rng.barren = True
    await p.do(p.narrator, "table settings", pictures=False)
    await fight.open(who="Ada")
    await fight.turn(p.ada, "Pass")
    await fight.turn(p.ada, "Defend:")
    sizes = []
    for n in range(24):
        await p.do(
            p.narrator, "call", who="Ada", quality="clubs", **({"against": "ghul"} if n % 2 else {})
        )
        await p.do(p.ada, "draw", play="keep-fortune")
        table = await p.table()
        sizes.append((len(table.calls), len(codec.dump_table(table))))
    assert sizes[-1][0] == sizes[-9][0] <= 2 * limits.PENDING + 3
    assert sizes[-1][1] < 1.1 * sizes[-9][1]
    async with p.env.bot.store.live_messages.at(1) as messages:
        assert len(messages) <= sizes[-1][0] + 2
    assert not (await p.do(p.narrator, "round")).private


async def test_a_foe_stays_in_the_scene_where_it_fought(p, fight):
    crypt = await p.thread("crypt")
    await p.do(p.narrator, "antagonist enter", name="the ghul")
    await p.do(p.narrator, "round", at=crypt, against="the ghul")
    await p.do(p.narrator, "round", at=crypt, end=True)
    assert "ghul" in (await p.do(p.narrator, "antagonist exit", at=crypt, name="everyone")).text
