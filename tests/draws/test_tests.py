"""A test from its call to its result, by command and by button."""

import io

from PIL import Image

from tests.parlour import labels

HAND = "3D 5H 10C JD"
EXPERT = {"quality": "Corpus", "skill": "expert"}


async def test_published_example_1(p):
    p.rng.stack(HAND)
    drawn = await p.do(p.ada, "test", **EXPERT)
    assert drawn.text == (
        "**Ada succeeds with 3 successes.** Testing Corpus\n"
        "-# Corpus ♣ 6, skill 2 (typed) · Hand: **3♦** **5♥** **10♣** · missed: J♦ · 48 cards left"
    )
    assert not drawn.pings
    assert Image.open(io.BytesIO(drawn.file(".png"))).width == 640
    assert "Hand: 3♦ 5♥ 10♣" in drawn.posted.attachments[0]["description"]


async def test_published_example_2(p):
    p.rng.stack(HAND, "2C 4C 9S 10H QD")
    await p.do(p.ada, "test", **EXPERT)
    foiled = await p.do(p.narrator, "foil", rank=5)
    assert foiled.text.splitlines()[:3] == [
        "**Ada wins with 1 success.** Corpus against rank 5",
        "-# Corpus ♣ 6, skill 2 (typed) · Hand: ~~3♦~~ ~~5♥~~ **10♣** · missed: J♦",
        "-# Foils: 4♣ covers 3♦, 9♠ covers 5♥ · too low: 2♣ · wrong colour: 10♥ Q♦",
    ]
    assert foiled.pings == {p.ada.id}
    summary = await p.summary()
    assert (summary["pool"], summary["doom"], len(summary["narrator_deck"])) == (9, 3, 47)
    assert summary["tests"] == [
        {"who": "Ada", "suit": "clubs", "rating": 6, "risk": 1, "hand": HAND.split(), "bought": 0}
        | {"foils": ["2C", "4C", "9S", "10H", "QD"], "net": 1, "outcome": "success"}
    ]


async def test_published_example_3_by_buttons(p):
    p.rng.stack(HAND, "4D 4C 7C 9S JC")
    drawn = await p.do(p.ada, "test", **EXPERT, against="narrator")
    assert not drawn.pings
    await p.refused(p.narrator, "foil", "the player goes first", rank=5)
    played = await p.press(p.ada, drawn, "Play hand")
    assert played.pings == {p.narrator.id}
    assert labels(p.now_showing(drawn)) == []
    await p.unchanged(p.press(p.basil, played, "Answer"), "Only a narrator")
    form = await p.press(p.narrator, played, "Answer")
    foiled = await p.submit(p.narrator, form, name="rank 5")
    assert "4♣ covers 3♦, 7♣ covers 5♥, J♣ covers 10♣ · left over: 9♠" in foiled.text
    assert "**Ada loses: the opposition has 1 success.**" in foiled.text
    assert foiled.pings == {p.ada.id}


async def test_an_old_button_works_16_minutes_after_a_private_reply(p):
    drawn = await p.do(p.ada, "test", quality="clubs", rank=1)
    status = await p.ask(p.ada, "status")
    assert status.private
    assert any("Play hand" in label for label in status.labels)
    await p.env.advance_time(16 * 60)
    result = await p.ada.click(drawn.message, label="Play hand")
    assert "Foils:" in result.response.content


async def test_wrong_double_and_stale_presses(p):
    p.rng.stack(HAND)
    drawn = await p.do(p.ada, "test", **EXPERT, rank=5)
    await p.unchanged(p.press(p.basil, drawn, "Play hand"), "Only Ada's player or a narrator")
    bought = await p.press(p.ada, drawn, "+1 success (1 Fortune, becomes Doom)")
    stale = await p.unchanged(p.press(p.ada, drawn, "+1 success"), "bought: +1")
    assert bought.labels == ["Play hand", "+1 success (borrow: 2 Doom)", "My turn"]
    assert stale.labels == [*bought.labels[:2], "Spend", "Look first: on"]
    played = await p.press(p.narrator, bought, "Play hand")
    assert "A narrator acted for Ada" in played.text
    await p.do(p.ada, "test", quality="hearts")
    over = await p.unchanged(p.press(p.ada, bought, "Play hand"), "Nothing changed")
    assert "Testing Hearts" in over.text
    assert "Play hand" not in over.labels


async def test_playing_decided_in_advance(p):
    p.rng.stack("2C 9D", "AS KS")
    spent = await p.do(p.ada, "test", quality="clubs", rank=2, play="spend-fortune")
    assert "1 bought success cancelled" in spent.text
    assert "Ada ties" in spent.text
    assert await p.pools() == (9, 3, 0)
    p.rng.stack("3C 9H", "2H")
    kept = await p.do(p.ada, "test", quality="clubs", rank=1, play="keep-fortune")
    assert "Ada's Fortune 2" in kept.text
    assert kept.labels == []


async def test_cancel_lists_what_stays_moved(p):
    p.rng.stack("2C 9D")
    await p.do(p.ada, "test", quality="clubs", rank=3)
    await p.do(p.ada, "fortune success", amount=2)
    void = await p.do(p.narrator, "cancel", who="Ada")
    assert "1 Fortune earned · 1 fresh Fortune back to the pool · 1 Fortune to Doom" in void.text
    assert await p.pools() == (9, 4, 0)
    assert (await p.summary())["tests"][0]["outcome"] == "void"


async def test_foil_asks_when_several_wait(p):
    for player in (p.ada, p.basil):
        await p.do(player, "test", quality="spades", against="narrator", play="keep-fortune")
    await p.refused(p.narrator, "foil", r"Ada \#5, Basil \#6", rank=2)
    assert await p.suggested(p.narrator, "foil", "who") == ["Ada #5", "Basil #6"]
    assert (await p.do(p.narrator, "foil", rank=2, who="Basil #6")).pings == {p.basil.id}
    assert (await p.do(p.narrator, "foil", rank=2)).pings == {p.ada.id}
    await p.refused(p.narrator, "foil", "No hand is waiting", rank=2)
