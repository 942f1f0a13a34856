"""The Spend panel, and what a round remembers of spending and of falls of Doom."""

import pytest

from tests.fight import field
from tests.parlour import labels


@pytest.fixture(autouse=True)
def no_fortune_is_drawn(rng):
    rng.barren = True


async def drain(p, to):
    await p.do(
        p.narrator, "table tokens", from_="pool", to="doom", amount=(await p.pools())[0] - to
    )


async def test_a_player_is_offered_what_they_can_buy_by_name_and_price(p, fight):
    await fight.open()
    assert (await fight.press(p.ada, "Spend")).labels == [
        "Iron Hide (1 Fortune)",
        "Raven's ear (1 Fortune, borrow 1)",
        "Survive (1 Fortune)",
        "Take less time (1 Fortune)",
        "My turn",
    ]
    await p.do(p.narrator, "condition", who="Ada", name="Cut", level=2)
    p.rng.stack("KH QH JH 9H", "AS KS QS")
    await fight.act(p.ada)
    assert (await fight.press(p.ada, "Spend")).labels[2:-3] == [
        "Follow-up action (1 Fortune)",
        "Less damage (Fortune)…",
        "Less damage (Grit)…",
        "Shuffle (1 Fortune)",
    ]
    for currency in ("Fortune", "Grit"):
        assert (await fight.spend(p.ada, f"Less damage ({currency})")).labels == [
            f"Less damage: what is coming (1 {currency})",
            f"Less damage: Cut (1 {currency})",
            "Back",
        ]
    stranger = await p.unchanged(fight.press(p.member("stranger"), "Spend"), "no protagonist")
    assert stranger.labels == ["Join"]


async def test_the_panel_stays_usable_and_each_button_buys_once(p, fight):
    await fight.open()
    await p.do(p.narrator, "condition", who="Ada", name="Cut", level=3)
    panel = await fight.press(p.ada, "Spend")
    await p.press(p.ada, panel, "Less damage: Cut (1 Grit)")
    await p.restart()
    await p.unchanged(p.press(p.ada, panel, "Less damage: Cut (1 Grit)"), "done already")
    await p.press(p.ada, p.now_showing(panel), "Less damage: Cut (1 Grit)")
    await p.press(p.ada, panel, "Iron Hide")
    assert "Less damage: Cut (1 Grit)" not in labels(p.now_showing(panel))
    await p.unchanged(p.press(p.ada, panel, "Survive"), "price has changed")
    await p.unchanged(p.press(p.basil, p.now_showing(panel), "Survive"), "cannot be bought")
    assert [
        each for each in ("3 → 2", "2 → 1", "Iron Hide") if each not in fight.newest.content
    ] == []
    assert "**Ada** (Cut 1) · to act · to defend · Iron Hide, Cut −2" in p.public()[-3].content


async def test_a_purchase_is_posted_anew_if_the_turn_cannot_be_edited(p, fight):
    await fight.open()
    await fight.act(p.ada)
    p.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001, times=None)
    await fight.spend(p.ada, "Iron Hide")
    assert fight.newest.content.startswith("Ada uses the Cabal Gift")


async def test_a_follow_up_lets_act_work_again_and_the_round_waits_for_it(p, fight):
    await fight.open("the ghul: nobody", who="Ada")
    await fight.act(p.ada)
    summary = fight.newest
    await fight.spend(p.ada, "Follow-up")
    assert "reopened" in fight.newest.content
    assert "Next round" not in fight.labels
    await fight.act(p.ada, skill="Dodge")
    assert (fight.newest.id > summary.id, "follow-up" in fight.newest.content) == (True, True)
    assert "Act" not in (await fight.turn(p.ada)).labels
    await p.confirm(p.narrator, "cancel", who="Ada")
    assert "Act" in (await fight.turn(p.ada)).labels


async def test_a_narrator_buys_for_the_foes_here_and_raises_a_whole_call(p, fight):
    await p.prepare("the sexton", 2, gifts="Passing bell 1")
    await fight.open()
    panel = await fight.press(p.narrator, "Spend")
    assert panel.labels[:2] == ["Charnel breath: the ghul (2 Doom)", "Risk +1 (Doom)…"]
    assert "bell" not in " ".join(panel.labels)
    risks = await p.press(p.narrator, panel, "Risk +1")
    assert risks.labels[:2] == [
        "Risk +1: all against the ghul (3 Doom)",
        "Risk +1: Ada against the ghul (1 Doom)",
    ]
    raised = await p.press(p.narrator, risks, "Risk +1: all")
    assert raised.pings == {each.id for each in fight.players}
    assert [test.ask.risk for test in (await p.table()).awaited] == [2, 2, 2]
    assert labels(raised.panel) == ["My turn"]
    assert raised.labels == ["My turn", "Same again", "Spend"]
    assert field(await fight.next_form(), "Attacks") == "the ghul: everyone (Dodge)"


async def test_doom_risk_takes_a_whole_call(p):
    await p.do(p.narrator, "call", who="Ada, Basil", quality="clubs")
    raised = await p.do(p.narrator, "doom risk", who="everyone")
    assert ((await p.pools())[1], raised.labels) == (1, ["Draw", "My turn"])


@pytest.mark.parametrize("button", ["on a panel", "on a refusal", "on a wound"])
async def test_an_old_borrow_button_warns_before_it_brings_doom_down(p, fight, button):
    await p.do(p.ada, "fortune time")
    if button == "on a panel":
        shown = await p.press(p.ada, await p.ask(p.ada, "status"), "Spend")
    elif button == "on a refusal":
        shown = await p.ask(p.ada, "fortune time")
    else:
        hurt = await p.do(p.narrator, "condition", who="Ada", name="Cut", level=1)
        shown = await p.press(p.ada, hurt, "Spend")
    label = "Less damage: Cut (borrow 1)" if button == "on a wound" else shown.labels[0]
    await drain(p, 2)
    warned = await p.unchanged(p.press(p.ada, shown, label), "Doom would fall")
    assert warned.labels[0].startswith("⚠ Doom falls")
    await p.press(p.ada, warned, label if button == "on a wound" else warned.labels[0])
    assert (await p.pools())[2] == 1


async def test_a_fall_stays_in_the_channel_and_leads_the_summary(p, fight):
    await p.do(p.ada, "fortune time")
    await fight.open("the ghul: nobody", who="Ada")
    await drain(p, 2)
    await p.look_first(True, p.ada)
    await fight.act(p.ada)
    fell = await fight.turn(p.ada, "+1 success")
    await fight.turn(p.ada, "Play hand")
    assert "Doom falls for the first time" in p.text_now(fell)
    assert labels(p.now_showing(fell)) == []
    assert "An idea for the narrator" in (await fight.turn(p.narrator)).labels
    assert fight.newest.content.startswith("**Doom fell for the first time.**\n**Round 1 is done")
    assert "bought 1" in fight.newest.content


async def test_a_fall_waits_in_the_narrators_turns_until_they_act(p):
    await p.do(p.ada, "fortune time")
    await drain(p, 2)
    fell = await p.press(p.ada, await p.do(p.ada, "test", quality="clubs", rank=1), "+1 success")
    await p.press(p.ada, fell, "Play hand")
    assert "Doom falls" in p.text_now(fell)
    assert "Say what happens" not in (await p.ask(p.basil, "my turns")).text
    assert "Doom fell for the first time" in (await p.ask(p.narrator, "my turns")).text
    await p.do(p.narrator, "track", name="Ritual")
    assert "Doom fell" not in (await p.ask(p.narrator, "my turns")).text
