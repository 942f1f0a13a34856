"""Settings, look-ups, help, and changing who plays."""

from tests.draws.test_tests import EXPERT, HAND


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


async def test_a_protagonist_can_be_handed_on_and_undo_leaves_that_alone(p):
    await p.edit(p.ada, skills="Lore 2")
    await p.do(p.ada, "leave")
    await p.do(p.basil, "fortune time")
    await p.do(p.narrator, "table player", who="Ada", user=p.cora)
    await p.do(p.narrator, "table narrator", user=p.basil)
    await p.confirm(p.basil, "undo")
    table = await p.table()
    assert (table.story.doom, len(table.narrators)) == (3, 2)
    await p.refused(p.ada, "join", "Ada is another player's sheet", name="Ada")
    assert "Lore 2" in (await p.do(p.cora, "join", name="ada")).text


async def test_a_static_hand_leaves_the_status_after_a_week(p):
    hand = await p.do(p.ada, "test", quality="clubs")
    for hours, shown in ((160, True), (10, False)):
        await p.wait(hours)
        status = await p.ask(p.ada, "status")
        assert ("is open" in status.text, "+1 success" in str(status.labels)) == (shown, shown)
    assert not (await p.press(p.ada, hand, "+1 success")).private


async def test_a_newcomers_help_tells_of_a_fight_but_not_of_a_private_one(p, fight):
    newcomer = p.member("newcomer")
    await p.do(p.narrator, "round", at=await p.thread("cellar", private=True), who="Ada")
    assert "in progress" not in (await p.ask(newcomer, "help")).text
    await fight.open()
    assert "A fight is in progress: round 1" in (await p.ask(newcomer, "help")).text
