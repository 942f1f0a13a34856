import io

import pytest
from PIL import Image

from cogs.ui.art import hand as art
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


async def test_a_story_until_doom_has_fallen_twice_with_a_restart_mid_test(p):
    p.rng.stack("2C 3C 4C 9D")
    drawn = await p.do(p.ada, "test", **EXPERT, rank=2)
    assert "3 Fortune earned" in drawn.text
    await p.restart()
    bought = await p.press(p.ada, drawn, "+1 success (fresh Fortune)")
    assert await p.pools() == (7, 3, 0)
    p.rng.stack("2H 3H")
    assert "wins with 4 successes" in (await p.press(p.ada, bought, "Play hand")).text

    await p.do(p.basil, "fortune time", amount=3, borrow=3)
    first = await p.do(p.cora, "fortune survival", borrow=1)
    assert "Doom falls for the first time" in first.text
    assert first.pings == {p.narrator.id}
    assert await p.pools() == (10, 0, 1)
    await p.unchanged(p.press(p.cora, first, "An idea"), "Only a narrator")
    await p.unchanged(p.press(p.narrator, first, "An idea"), "idea for the first fall")

    second = await p.do(p.basil, "fortune follow-up", amount=5, borrow=5)
    assert "Doom falls for the second time" in second.text
    await p.unchanged(p.press(p.narrator, second, "An idea"), "idea for the second fall")
    ended = await p.confirm(p.narrator, "story end")
    assert "Doom fell twice" in ended.text
    assert "**Ada** · won 1 · Fortune 3 earned, 1 spent · luck +0.8" in ended.text
    await p.do(p.narrator, "story start")
    assert await p.pools() == (9, 3, 0)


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
    assert stale.labels == bought.labels == ["Play hand", "+1 success (borrow: 2 Doom)"]
    played = await p.press(p.narrator, bought, "Play hand")
    assert "A narrator acted for Ada" in played.text
    await p.do(p.ada, "test", quality="hearts")
    over = await p.unchanged(p.press(p.ada, bought, "Play hand"), "Foils:")
    assert over.labels == []


async def test_a_press_never_costs_more_than_its_label(p):
    p.rng.stack(HAND)
    drawn = await p.do(p.ada, "test", **EXPERT)
    await p.do(p.ada, "fortune time")
    dearer = await p.unchanged(p.press(p.ada, drawn, "+1 success"), "price has changed")
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=7)
    warned = await p.unchanged(p.press(p.ada, dearer, "(borrow: 2 Doom)"), "price has changed")
    assert warned.labels == ["⚠ Doom falls: +1 success (borrow)"]
    assert "Doom falls for" in (await p.press(p.ada, warned, "⚠ Doom falls")).text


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


async def test_raised_risk_pings_its_player(p):
    p.rng.stack(HAND)
    await p.do(p.ada, "test", **EXPERT)
    assert (await p.do(p.narrator, "doom risk", amount=2)).pings == {p.ada.id}
    turned = await p.do(p.narrator, "doom risk", who="ada")
    assert turned.pings == {p.ada.id}
    assert "fails: 3 successes of the 4 needed" in turned.text
    assert "succeeds with 4" in (await p.do(p.ada, "fortune success")).text
    await p.do(p.ada, "play")
    await p.refused(p.ada, "fortune success", "no open hand", borrow=1)


@pytest.mark.parametrize(
    ("who", "command", "options", "saying", "pools"),
    [
        ("ada", "fortune shuffle", {}, "shuffles the deck: 1 Fortune becomes Doom", (9, 4)),
        ("ada", "fortune damage", {"note": "ow"}, "becomes Doom.\n*“ow”*", (9, 4)),
        ("ada", "fortune gift", {"name": "Sight", "amount": 2, "borrow": 1}, "**Sight**", (7, 6)),
        ("ada", "fortune gift", {"amount": 0}, "it costs nothing", (9, 3)),
        ("ada", "fortune survival", {}, "survives", (9, 4)),
        ("ada", "fortune time", {"borrow": 1}, "moves 2 from the pool to Doom", (7, 5)),
        ("ada", "fortune follow-up", {}, "follow-up action", (9, 4)),
        ("narrator", "doom shuffle", {}, "1 Doom returns to the pool", (10, 2)),
        ("narrator", "doom damage", {"amount": 2}, "An antagonist reduces damage", (11, 1)),
        ("narrator", "doom gift", {"name": "Dread", "who": "a shade"}, "**Dread**", (10, 2)),
        ("narrator", "doom survival", {"who": "a shade"}, "**a shade** survives", (10, 2)),
        ("narrator", "table tokens", {"from_": "Doom", "to": "ada", "amount": 3}, "to Ada", (9, 0)),
        ("ada", "leave", {}, "1 Fortune returns to the pool", (10, 3)),
    ],
)
async def test_every_purpose(p, who, command, options, saying, pools):
    p.rng.stack("KH QH")
    await p.do(p.ada, "test", quality="clubs", rank=1, play="keep-fortune")
    answer = await p.do(getattr(p, who), command, **options)
    assert saying in answer.text
    assert (await p.pools())[:2] == pools
    assert ("-# Pool {} · Doom {}".format(*pools) in answer.text) == ("nothing" not in saying)
    assert not answer.pings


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


async def test_settings_apply_to_new_tests_only(p):
    p.rng.stack(HAND, "2C 4C 7C JC QH")
    await p.do(p.ada, "test", **EXPERT, rank=5)
    changed = await p.do(
        p.narrator,
        "table settings",
        low_foils="count",
        base_cards=0,
        hearts="Anima",
        pictures=False,
        remind_after="2 weeks",
    )
    assert "`remind_after` 48 hours → 336 hours" in changed.text
    assert "Ada ties" in (await p.do(p.ada, "play")).text
    drawn = await p.do(p.ada, "test", quality="anima")
    assert "Anima ♥ 6" in drawn.text
    assert "47 cards left" in drawn.text
    assert not drawn.posted.attachments
    assert "`hearts` Anima" in (await p.ask(p.basil, "table settings")).text


async def test_lookups_are_private_and_can_be_shared(p):
    p.rng.stack("2C AS")
    await p.do(p.ada, "test", quality="hearts")
    deck = await p.ask(p.basil, "deck", who="ada")
    assert deck.private
    assert "♣ 3 4 5 6 7 8 9 10 J Q K A\n" in deck.text
    assert "narrator**'s deck: 52" in (await p.ask(p.narrator, "deck")).text
    judged = await p.ask(
        p.cora,
        "judge",
        quality="club",
        rating="six",
        hand="3d, 5♥️ TC jack of diamonds",
        foils="2c 4c 9s 10h qd",
    )
    assert "wins with 1 success" in judged.text
    for private in (deck, judged, await p.ask(p.ada, "status")):
        shared = await p.press(p.ada if "Pool" in private.text else p.basil, private, "Share")
        assert (shared.text, shared.private, shared.pings) == (private.text, False, set())
        assert len(shared.posted.attachments) == len(private.posted.attachments)


async def test_help_knows_the_next_step(bare):
    async def step(person):
        return (await bare.ask(person, "help")).text.split("Next, here:")[1]

    assert "/story start" in await step(bare.ada)
    await bare.do(bare.narrator, "story start")
    assert "/join" in await step(bare.ada)
    await bare.join(bare.ada, "Ada")
    await bare.do(bare.narrator, "call", who="Ada", quality="clubs")
    assert "/draw" in await step(bare.ada)
    for page in ("Rules", "Commands", "Privacy"):
        turned = await bare.press(bare.ada, await bare.ask(bare.ada, "help"), page)
        assert turned.private
        assert turned.text.startswith("### ")
        assert "Next, here" not in turned.text


async def test_the_text_goes_out_when_the_upload_fails(p):
    p.env.inject_error("POST", "/interactions/*/callback", status=413, code=40005)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


@pytest.mark.logs_errors
async def test_the_text_goes_out_when_drawing_fails(p, monkeypatch):
    monkeypatch.setattr(art, "of_test", lambda test: 1 / 0)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


async def test_the_text_goes_out_alone_when_time_is_short(p, monkeypatch):
    monkeypatch.setattr("cogs.ui.responder.LATE", -1)
    drawn = await p.do(p.ada, "test", quality="clubs")
    assert "Hand:" in drawn.text
    assert not drawn.posted.attachments


async def test_a_reply_that_comes_too_late_still_hands_off(p):
    p.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await p.narrator.slash(p.channel, "call", who="Ada", quality="clubs")
    assert p.ada.mention in p.channel.last_message.content
    assert "is called to test" in (await p.ask(p.ada, "status")).text
