"""A call answered in the player's own way: typed, with another skill, or with a pass."""

import pytest
import pytest_asyncio

from bot.rules.cards import Suit
from bot.rules.hands import Stage
from tests.fight import field
from tests.parlour import labels


@pytest_asyncio.fixture
async def call(p):
    await p.edit(p.ada, skills="Lore 2 diamonds\nWeaponry 1 clubs\nCooking 1")
    return await p.do(p.narrator, "call", who="Ada", skill="Lore", risk=2)


async def last_test(p):
    return (await p.table()).tests[-1]


@pytest.mark.parametrize(
    "typed", [{"skill": "Lore"}, {"skill": "lo", "risk": 4}, {"quality": "diamonds"}]
)
async def test_a_typed_test_that_is_the_call_answers_it_at_its_risk(p, call, typed):
    answer = await p.do(p.ada, "test", **typed)
    test = await last_test(p)
    assert (test.ask.skill, test.ask.risk, len(test.hand)) == ("Lore", 2, 4)
    assert (answer.pings, "in place of" in answer.text) == ({p.narrator.id}, False)
    assert ((await p.table()).awaited, await p.wait(48)) == ([], [])


@pytest.mark.parametrize(
    ("called", "typed", "cards", "suit"),
    [
        ({"skill": "Riding", "quality": "hearts"}, {"skill": "riding"}, 2, Suit.HEARTS),
        ({"skill": "Weaponry", "quality": "hearts"}, {"skill": "Weaponry"}, 4, Suit.HEARTS),
        ({"skill": "Weaponry", "extra": -1}, {"skill": "Weaponry", "extra": -1}, 3, Suit.CLUBS),
        ({"skill": "Weaponry", "extra": -1}, {"skill": "Weaponry", "extra": 2}, 5, Suit.CLUBS),
        ({"skill": "Weaponry 4"}, {"skill": "Weaponry"}, 6, Suit.CLUBS),
        ({"skill": "Dodge", "against": "a rat", "rank": 1},
         {"skill": "Dodge", "against": "rat"}, 3, Suit.SPADES),
        ({"skill": "Dodge", "against": "the ghul"}, {"skill": "Dodge"}, 3, Suit.SPADES),
        ({"risk": 2}, {"skill": "Dodge"}, 3, Suit.SPADES),
    ],
)  # fmt: skip
async def test_the_call_supplies_what_was_not_typed(p, fight, called, typed, cards, suit):
    await p.do(p.narrator, "call", who="Ada", **called)
    await p.do(p.ada, "test", play="keep-fortune", **typed)
    (test,) = (await p.table()).tests
    assert (len(test.hand), test.ask.suit, test.stage) == (cards, suit, Stage.CLOSED)
    assert (test.answer is not None) == ("against" in called)


@pytest.mark.parametrize(("said", "risk", "waiting"), [("Yes", 2, 0), ("No", 1, 1)])
async def test_another_skill_typed_asks_whether_it_is_the_answer(p, call, said, risk, waiting):
    question = await p.refused(p.ada, "test", "Is this test the answer", skill="Weaponry")
    await p.restart()
    answer = await p.press(p.ada, question, said)
    assert ((await last_test(p)).ask.risk, len((await p.table()).awaited)) == (risk, waiting)
    assert ("with Weaponry, in place of Lore" in answer.text) == (said == "Yes")
    await p.unchanged(p.press(p.ada, question, "Yes"), "")


async def test_the_form_of_a_bare_test_answers_or_asks_too(p, call):
    asked = await p.fill(p.ada, await p.ask(p.ada, "test"), skill="Weaponry")
    assert "Is this test the answer" in asked.text
    await p.fill(p.ada, await p.ask(p.ada, "test"), skill="Lore")
    assert (await p.table()).awaited == []


async def test_a_call_in_another_scene_is_asked_about_only_if_it_agrees(p, call):
    attic = await p.thread("attic")
    await p.do(p.ada, "test", at=attic, skill="Weaponry")
    await p.refused(p.ada, "test", "Is this test the answer", at=attic, skill="Lore")
    await p.do(p.ada, "test", at=await p.thread("cellar", private=True), skill="Lore")
    assert len((await p.table()).awaited) == 1


async def test_in_a_round_the_defence_is_typed_and_another_skill_is_the_action(p, fight):
    await fight.open("the ghul: everyone (Dodge)\nthug 1: Ada (Dodge)")
    await p.do(p.ada, "test", skill="Dodge", against="thug 1", play="keep-fortune")
    assert "**Ada** · to act · " in (await p.ask(p.ada, "status")).text
    assert "Ada defends" in (await p.do(p.ada, "test", skill="Dodge", play="keep-fortune")).text
    await p.do(p.basil, "test", skill="Weaponry", against="ghul", play="keep-fortune")
    await p.do(p.cora, "test", quality="spades", against="ghul", play="keep-fortune")
    assert "Waiting for Ada, Basil (to defend) and Cora (to defend)" in fight.newest.content


async def test_another_skill_and_pass_count_in_a_partys_results(p, fight):
    call = await p.do(p.narrator, "call", who="everyone", skill="Dodge", risk=2)
    assert call.labels == ["Draw", "My turn"]
    posted = len(p.public())
    panel = await p.press(p.basil, call, "My turn")
    await p.press(p.basil, panel, "Pass")
    assert (len(p.public()), "**Basil** passes" in p.text_now(call)) == (posted, True)
    await p.unchanged(p.press(p.basil, panel, "Pass"), "no longer waiting")
    p.rng.stack("2H 3H 4H KH", "KD QD JD")
    form, second = [await p.turn(p.ada, "Draw another way") for _ in range(2)]
    await p.restart()
    assert "with Weaponry, in place of Dodge" in (await p.fill(p.ada, form, skill="Weaponry")).text
    await p.unchanged(p.fill(p.ada, second, skill="Weaponry"), "no longer waiting")
    await p.press(p.cora, call, "Draw")
    assert fight.newest.content.splitlines()[1:] == [
        "• **Ada** succeeds with 3, using Weaponry",
        "• **Basil** passes",
        "• **Cora** fails",
        "In all: **3 successes**.",
    ]
    assert "**Ada**, **Basil** and **Cora**: Spades ♠, Dodge, Risk 2" in p.text_now(call)


async def test_a_lone_pass_hands_back_in_one_message_and_can_be_undone(p, call):
    before = len(p.public())
    panel = await p.press(p.ada, call, "My turn")
    passed = await p.press(p.ada, panel, "Pass")
    assert (len(p.public()) - before, passed.pings) == (1, {p.narrator.id})
    assert labels(p.now_showing(call)) == []
    await p.confirm(p.ada, "undo")
    assert labels(p.now_showing(call)) == ["Draw", "My turn"]
    panel = await p.press(p.ada, call, "My turn")
    assert "Pass: Lore" in panel.labels
    await p.unchanged(p.press(p.basil, call, "Draw"), "Only Ada's player")


async def test_an_attack_takes_another_skill_but_no_pass_and_repeats_as_it_was_called(p, fight):
    await fight.open(who="Ada")
    offered = (await p.ask(p.ada, "my turns")).labels
    assert [label for label in offered if "Pass" in label] == ["Pass"]  # the turn's
    form = await fight.turn(p.ada, "Defend another way")
    defended = await fight.fill(p.ada, form, skill="Weaponry", quality="Hearts")
    assert "with Weaponry, in place of Dodge" in defended.text
    assert (await last_test(p)).ask.suit is Suit.HEARTS
    assert field(await fight.next_form(), "Attacks") == "the ghul: everyone (Dodge)"


async def test_a_plain_call_in_a_round_has_buttons_that_are_told_from_the_rounds(p, fight):
    await fight.open()
    await p.do(p.narrator, "call", who="Ada", skill="Weaponry")
    panel = await fight.turn(p.ada)
    assert len(set(panel.labels)) == len(panel.labels)
    await p.press(p.ada, panel, "Pass: Weaponry")
    assert "**Ada** · Weaponry: passes · to act" in (await p.ask(p.ada, "status")).text


@pytest.mark.parametrize(
    "left_open", [{}, {"quality": "any"}, {"quality": "Any.", "skill": "Dodge"}]
)
async def test_a_call_may_leave_the_quality_to_the_player(p, fight, left_open):
    call = await p.do(p.narrator, "call", who="Ada, Basil", risk=2, **left_open)
    assert ("any Quality" in call.text, call.labels) == (True, ["Draw", "My turn"])
    assert [x.split(":")[0] for x in (await fight.turn(p.ada)).labels[1:3]] == ["Draw", "Pass"]
    await p.fill(p.ada, await p.press(p.ada, call, "Draw"), skill="Dodge", quality="Hearts")
    await p.fill(p.basil, await p.ask(p.basil, "draw"), skill="Dodge")
    tests = (await p.table()).tests
    assert [(t.ask.suit, t.ask.risk) for t in tests] == [(Suit.HEARTS, 2), (Suit.SPADES, 2)]
    await p.refused(p.narrator, "call", "Which Quality", who="Ada", secret=True)


async def test_an_open_attack_repeats_and_shows_no_rank_under_contests(p, fight):
    await p.do(p.narrator, "table settings", opposition="contest")
    await p.prepare("the sexton", 7, qualities="6 6 6 6")
    board = await fight.open("the sexton: Ada (any)", who="Ada")
    assert "rank 7" not in board.text + (await p.ask(p.ada, "my turns")).text
    defended = await fight.fill(p.ada, await fight.turn(p.ada, "Defend:"))
    assert "Opposing hand" in defended.posted.attachments[0]["description"]
    assert field(await fight.next_form(), "Attacks") == "the sexton: Ada (any)"


@pytest.mark.parametrize(
    ("label", "remembered"), [("Hearts", None), ("Always Hearts", Suit.HEARTS)]
)
@pytest.mark.parametrize("asked_of", ["player", "narrator", "form"])
async def test_a_skills_quality_is_remembered_only_if_asked(p, asked_of, label, remembered):
    await p.edit(p.ada, skills="Cooking 1")
    if asked_of == "form":
        question = await p.fill(p.ada, await p.ask(p.ada, "test"))
        await p.press(p.ada, question, f"{label} ♥\ufe0e 6")
    elif asked_of == "player":
        await p.press(p.ada, await p.ask(p.ada, "test", skill="cook"), label)
    else:
        await p.press(p.narrator, await p.ask(p.narrator, "call", who="Ada", skill="cook"), label)
    table = await p.table()
    assert (table.tests[0].ask.suit, table.seated[0].sheet.skills[0].suit) == (
        Suit.HEARTS,
        remembered,
    )


async def test_two_questions_about_one_test_keep_both_answers(p, call):
    quality = await p.refused(p.ada, "test", "Which Quality", skill="Cooking")
    await p.press(p.ada, await p.press(p.ada, quality, "Always Hearts"), "Yes")
    table = await p.table()
    assert (table.awaited, table.seated[0].sheet.skill("Cooking").suit) == ([], Suit.HEARTS)


@pytest.mark.parametrize("first", [{"quality": "any", "risk": 3}, {"skill": "Dodge", "risk": 2}])
async def test_of_several_calls_that_agree_the_closest_is_answered(p, fight, first):
    await p.do(p.narrator, "call", who="Ada", **first)
    await p.do(p.narrator, "call", who="Ada", skill="Dodge", risk=3)
    await p.do(p.ada, "test", skill="Dodge", risk=3)
    left, drawn = (await p.table()).tests
    assert (left.id < drawn.id, left.stage) == (True, Stage.CALLED)


async def test_the_skill_of_a_defence_in_another_quality_is_asked_about(p, fight):
    await fight.open()
    asked = await p.refused(p.ada, "test", "the answer", skill="Dodge", quality="hearts")
    assert "Dodge in Hearts ♥, in place of Dodge in" in (await p.press(p.ada, asked, "Yes")).text
