"""Spending by command, and by the buttons on a hand or a wound."""

import pytest

from tests.draws.test_tests import EXPERT, HAND
from tests.parlour import labels


async def test_a_press_never_costs_more_than_its_label(p):
    p.rng.stack(HAND)
    drawn = await p.do(p.ada, "test", **EXPERT)
    await p.do(p.ada, "fortune time")
    dearer = await p.unchanged(p.press(p.ada, drawn, "+1 success"), "price has changed")
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=7)
    warned = await p.unchanged(p.press(p.ada, dearer, "(borrow: 2 Doom)"), "price has changed")
    assert [x for x in warned.labels if "success" in x] == ["⚠ Doom falls: +1 success (borrow)"]
    assert "Doom falls for" in (await p.press(p.ada, warned, "⚠ Doom falls")).text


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


async def test_wounds_ping_and_can_be_paid_for_by_button(p):
    await p.edit(p.ada, last="2")
    hurt = await p.do(p.narrator, "condition", who="Ada and Basil", name="Wounded", add=3)
    assert hurt.pings == {p.ada.id, p.basil.id}
    assert hurt.labels == ["Spend"]
    assert not [x for x in (await p.press(p.basil, hurt, "Spend")).labels if "Grit" in x]
    panel = await p.press(p.ada, hurt, "Spend")
    assert "3 → 2" in (await p.press(p.ada, panel, "Less damage: Wounded (1 Grit)")).text
    assert labels(p.now_showing(hurt)) == ["Spend"]  # for Basil
    panel = await p.press(p.ada, await p.ask(p.ada, "status"), "Spend")
    assert "2 → 1" in (await p.press(p.ada, panel, "Less damage: Wounded (1 Fortune)")).text
    healed = await p.do(p.narrator, "condition", who="Ada, Basil", name="wound", add=-2)
    assert ("no longer has Wounded" in healed.text, healed.pings) == (True, set())
