"""A call comes back to whoever made it, and a hand keeps to one message."""

from tests.parlour import labels, readable

HAND = "3D 5H 10C JD"


async def test_a_party_call_reports_once_with_its_total(p):
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs", note="Heave")
    p.rng.stack("2H 3H", "KH QH", "4H KD")
    for player in (p.ada, p.basil):
        drawn = await p.press(player, call, "Draw")
        assert not drawn.pings
        assert "Heave" not in drawn.text
    assert set(p.now_showing(call).ping_user_ids) == {p.cora.id}
    await p.press(p.cora, call, "Draw")
    report = p.public()[-1]
    assert readable(report.content).splitlines() == [
        f"**The call is answered.** Corpus {p.narrator.mention}",
        "• **Ada** succeeds with 2",
        "• **Basil** fails",
        "• **Cora** succeeds with 1",
        "In all: **3 successes**.",
    ]
    assert set(report.ping_user_ids) == {p.narrator.id}
    await p.restart()
    assert (await p.do(p.basil, "fortune success")).pings == {p.narrator.id}  # told of a failure
    assert all("In all: **4" in each.content for each in (p.now_showing(call), p.public()[-2]))


async def test_a_calls_message_stays_true(p):
    await p.join(p.cora, "Twin")
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs")
    assert (await p.do(p.narrator, "doom risk", who="Ada")).pings == {p.ada.id}
    assert "**Ada**: Corpus ♣, Risk 2" in p.text_now(call)
    assert (await p.do(p.narrator, "cancel", who="Basil")).pings == {p.basil.id}
    await p.do(p.cora, "leave", as_="Twin")
    assert "**Basil**: cancelled\n• **Twin** has left the table" in p.text_now(call)
    assert set(p.now_showing(call).ping_user_ids) == {p.ada.id, p.cora.id}
    assert (await p.do(p.narrator, "cancel", who="#6")).pings == {p.ada.id, p.cora.id}
    assert ((await p.table()).awaited, labels(p.now_showing(call))) == ([], [])


async def test_the_caller_hears_when_the_last_one_out_leaves(p):
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.do(p.ada, "leave")
    assert set(p.public()[-1].ping_user_ids) == {p.narrator.id}


async def test_a_hand_is_one_message_while_it_is_recent_and_last(p):
    await p.edit(p.ada, last="2")
    p.rng.stack(HAND, "KD")
    drawn = await p.do(p.ada, "test", quality="clubs", skill="2", rank=2, note="Lunge")
    posted = len(p.public())
    bought = await p.press(p.ada, drawn, "+1 success")
    await p.prepare("the ghul", 1)  # unseen, so the hand is still the last thing here
    await p.restart()
    played = await p.press(p.ada, await p.press(p.ada, bought, "+1 card"), "Play hand")
    assert (len(p.public()), played.posted.id, played.labels) == (posted, drawn.posted.id, [])
    assert played.text.count("Lunge") == 1
    assert played.text.endswith(
        "1 Fortune to Doom · 1 Grit spent · Pool 9 · Doom 4 · Ada's Fortune 0"
    )
    assert len(played.posted.attachments) == 1
    assert "Foils:" in played.posted.attachments[0]["description"]


async def test_an_overtaken_hand_is_posted_anew_and_shrinks(p):
    for overtake in (lambda: p.do(p.basil, "test", quality="clubs"), lambda: p.wait(1)):
        drawn = await p.do(p.ada, "test", quality="clubs", rank=2, note="Lunge")
        await overtake()
        played = await p.press(p.ada, drawn, "Play hand")
        old = p.now_showing(drawn)
        assert "Lunge" in played.text
        assert (len(old.content.splitlines()), old.attachments, labels(old)) == (1, [], [])
        assert old.content.endswith(f"/{played.posted.id}>)")


async def test_a_closed_undone_or_cancelled_hand_loses_its_buttons(p):
    first = await p.do(p.ada, "test", quality="clubs")
    second = await p.do(p.ada, "test", quality="hearts")
    assert (labels(p.now_showing(first)), p.text_now(first)) == ([], first.text)
    assert (await p.confirm(p.narrator, "undo")).pings == {p.ada.id}
    assert ("~~ · undone" in p.text_now(second), labels(p.now_showing(second))) == (True, [])
    third = await p.do(p.basil, "test", quality="clubs", rank=1)
    assert (await p.do(p.narrator, "cancel", who="Basil")).pings == {p.basil.id}
    assert ("~~ · cancelled" in p.text_now(third), labels(p.now_showing(third))) == (True, [])


async def test_whatever_a_narrator_does_for_a_player_says_so(p):
    await p.edit(p.ada, last="2")
    for command in ("fortune time", "grit damage", "leave"):
        assert "A narrator acted for Ada" in (await p.do(p.narrator, command, as_="Ada")).text
    assert "A narrator acted for Basil" in (await p.edit(p.narrator, as_="Basil", last="1")).text
    hurt = await p.do(p.narrator, "condition", who="Basil", name="Cold", level=1)
    assert "acted for" not in hurt.text
