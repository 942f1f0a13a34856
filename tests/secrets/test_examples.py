"""Small promises that a careless change would break unnoticed."""


async def test_a_call_closes_the_static_hand_of_whoever_is_called(p):
    hands = [await p.do(player, "test", quality="clubs") for player in (p.ada, p.basil)]
    await p.do(p.narrator, "call", who="Ada", quality="hearts")
    await p.refused(p.ada, "fortune success", "no open hand")
    assert not (await p.press(p.basil, hands[1], "+1 success")).private


async def test_someone_who_no_longer_narrates_cannot_confirm_a_deletion(p):
    await p.do(p.narrator, "table narrator", user=p.ada)
    question = await p.ask(p.narrator, "table delete")
    await p.unchanged(p.press(p.basil, question, "Erase the table"), "nothing changed")
    await p.do(p.ada, "table narrator", user=p.narrator, remove=True)
    await p.unchanged(p.press(p.narrator, question, "Erase the table"), "Only a narrator")
    assert "erased" in (await p.confirm(p.ada, "table delete")).text


async def test_the_recap_leaves_out_spending_that_was_undone(p):
    await p.prepare("the ghul", 5)
    await p.do(p.narrator, "table tokens", from_="pool", to="Ada", amount=3)
    await p.do(p.ada, "fortune time")
    await p.do(p.narrator, "doom survival", who="the ghul")
    await p.do(p.ada, "fortune time", amount=2)
    await p.do(p.narrator, "doom survival", who="the ghul")
    for _ in range(2):
        await p.confirm(p.narrator, "undo")
    recap = (await p.confirm(p.narrator, "story end")).text
    assert "Fortune 1 spent" in recap
    assert "· 1 Doom spent" in recap


async def test_an_antagonist_contests_with_its_best_skill_in_the_quality(p):
    skills = "Claws 1 clubs\nMaul 3 clubs\nBite 2 clubs\nLeer 5 hearts"
    await p.prepare("the ghul", 2, qualities="clubs 8", skills=skills)
    await p.do(p.ada, "test", quality="clubs")
    await p.do(p.narrator, "contest", against="the ghul")
    table = await p.table()
    assert len(table.tests[-1].answer) == table.settings.base_cards + 3


async def test_only_a_protagonists_sheet_offers_share(p):
    await p.prepare("the ghul", 5)
    assert (await p.ask(p.narrator, "sheet show", who="Ada")).labels[-1] == "Share"
    hidden = await p.ask(p.narrator, "sheet show", who="the ghul")
    await p.do(p.narrator, "antagonist enter", name="the ghul")
    for shown in (hidden, await p.ask(p.narrator, "sheet show", who="the ghul")):
        assert shown.private
        assert "rank 5" in shown.text
        assert "Share" not in shown.labels
