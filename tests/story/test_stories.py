"""A story from its start to its recap."""

from tests.draws.test_tests import EXPERT
from tests.parlour import labels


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


async def test_a_new_story_offers_to_restore_grit(p):
    await p.edit(p.ada, last="1/3")
    await p.edit(p.basil, last="1")
    await p.confirm(p.narrator, "story end")
    started = await p.do(p.narrator, "story start")
    await p.unchanged(p.press(p.ada, started, "Restore"), "Only a narrator")
    await p.press(p.narrator, started, "Restore")
    assert [each.sheet.grit for each in (await p.table()).seated] == [3, 1, 0]
    assert "Grit 3/3" in (await p.ask(p.ada, "status")).text
    assert labels(p.now_showing(started)) == ["Join", "My turn"]


async def test_the_end_of_a_story_names_its_tracks_and_the_recap_keeps_them(p):
    await p.do(p.narrator, "track", name="The ritual", add=3, of=6)
    await p.do(p.narrator, "track", at=await p.thread("cellar", private=True), name="Rot", add=2)
    question = await p.ask(p.narrator, "story end")
    assert "These tracks will end: The ritual **3** of 6 · Rot **2**" in question.text
    ended = await p.press(p.narrator, question, "End")
    assert "The ritual **3** of 6" in ended.text
    await p.do(p.narrator, "story start")
    await p.do(p.narrator, "track", name="The chase", add=1)
    transcript = (await p.ask(p.narrator, "table export")).file(".txt").decode()
    first, second = transcript.split("has ended")[1].split("A new story")
    assert "The ritual 3 of 6" in first
    assert "chase" not in first
    assert "ritual" not in second
    assert "Rot" not in ended.text + transcript


async def test_a_recap_counts_days_to_the_end(p):
    await p.wait(24 * 9)
    assert "10 days" in (await p.confirm(p.narrator, "story end")).text
