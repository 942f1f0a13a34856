"""The turn comes back, and the channel stays quiet."""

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
    assert not (await p.do(p.basil, "fortune success")).pings
    assert all("In all: **4" in each.content for each in (p.now_showing(call), p.public()[-2]))


async def test_results_wait_in_my_turns_until_the_caller_acts_or_dismisses(p):
    async def waiting():
        return await p.ask(p.narrator, "my turns")

    for ending in ("dismiss", "act"):
        await p.do(p.narrator, "call", who="Ada", quality="clubs", note="Listen")
        assert (await p.do(p.ada, "draw")).pings == {p.narrator.id}
        await p.do(p.ada, "test", quality="hearts")
        await p.wait(24 * 7)
        turns = await waiting()
        assert "is answered" in turns.text
        assert "Listen" in turns.text
        if ending == "dismiss":
            await p.press(p.narrator, turns, "Dismiss")
        else:
            await p.do(p.narrator, "doom survival")
        assert "Nothing on this server waits" in (await waiting()).text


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


async def test_wounds_ping_and_can_be_paid_for_by_button(p):
    await p.edit(p.ada, last="2")
    hurt = await p.do(p.narrator, "condition", who="Ada and Basil", name="Wounded", add=3)
    assert hurt.pings == {p.ada.id, p.basil.id}
    await p.unchanged(p.press(p.basil, hurt, "Ada's Wounded: Reduce (1 Grit)"), "Only Ada's")
    assert "3 → 2" in (await p.press(p.ada, hurt, "Ada's Wounded: Reduce (1 Grit)")).text
    assert [label.split("'")[0] for label in labels(p.now_showing(hurt))] == ["Basil"]
    panel = await p.press(p.ada, await p.ask(p.ada, "status"), "Spend")
    assert "2 → 1" in (await p.press(p.ada, panel, "Reduce Wounded (1 Fortune)")).text
    healed = await p.do(p.narrator, "condition", who="Ada, Basil", name="wound", add=-2)
    assert ("no longer has Wounded" in healed.text, healed.pings) == (True, set())


async def test_a_new_story_offers_to_restore_grit(p):
    await p.edit(p.ada, last="1/3")
    await p.edit(p.basil, last="1")
    await p.confirm(p.narrator, "story end")
    started = await p.do(p.narrator, "story start")
    await p.unchanged(p.press(p.ada, started, "Restore"), "Only a narrator")
    await p.press(p.narrator, started, "Restore")
    assert [each.sheet.grit for each in (await p.table()).seated] == [3, 1, 0]
    assert "Grit 3/3" in (await p.ask(p.ada, "status")).text
    assert labels(p.now_showing(started)) == []


async def test_a_protagonist_can_be_handed_on_and_undo_leaves_that_alone(p):
    await p.edit(p.ada, skills="Lore 2")
    await p.do(p.ada, "leave")
    await p.do(p.basil, "fortune time")
    await p.do(p.narrator, "table player", who="Ada", user=p.cora)
    await p.do(p.narrator, "table narrator", user=p.basil)
    await p.confirm(p.basil, "undo")
    table = await p.table()
    assert (table.story.doom, len(table.narrators)) == (3, 2)
    await p.refused(p.ada, "join", "You have no protagonist", name="Ada")
    assert "Lore 2" in (await p.do(p.cora, "join", name="ada")).text


async def test_away_ends_with_acting_and_is_one_tables_business(p):
    other = p.guild.create_text_channel("other")
    await p.do(p.basil, "story start", at=other)
    await p.join(p.ada, "Elsewhere", at=other)
    await p.do(p.narrator, "table player", who="Ada", away=True)
    assert "away" not in (await p.ask(p.basil, "status", at=other)).text
    await p.ask(p.cora, "my away")
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs")
    assert (call.pings, "Away, so skipped: Ada and Cora" in call.text) == ({p.basil.id}, True)
    for player in (p.ada, p.cora):
        await p.do(player, "fortune time")
    assert len((await p.do(p.narrator, "call", who="everyone", quality="clubs")).pings) == 3


async def test_a_name_alone_brings_a_sheet_from_another_table(p):
    await p.edit(p.ada, skills="Lore 2")
    await p.prepare("the ghul", 5, gifts="Dread 2")
    await p.do(p.narrator, "condition", who="the ghul", name="Wounded", level=1)
    second, third = map(p.guild.create_text_channel, ("second", "third"))
    await p.do(p.narrator, "story start", at=second)
    await p.do(p.basil, "story start", at=third)
    await p.refused(p.basil, "join", "You have no protagonist", at=second, name="Ada")
    await p.refused(p.basil, "antagonist add", "You have no antagonist", at=third, name="the ghul")
    joined = await p.do(p.ada, "join", at=second, name="Ada")
    assert (await p.ask(p.narrator, "antagonist add", at=second, name="ghul")).private
    (ghul,) = (await p.table(second)).antagonists
    assert (ghul.sheet.gifts[0].name, ghul.known, ghul.conditions) == ("Dread", False, ())
    await p.submit(p.ada, await p.press(p.ada, joined, "Edit the sheet"), skills="Lore 4")
    which = await p.refused(p.ada, "join", "Which one", at=third, name="Ada")
    assert "Lore 4" in (await p.press(p.ada, which, "Sheet 2")).text


async def test_coming_back_shows_a_line_a_test_oldest_first(p):
    away = await p.ask(p.cora, "my away")
    for player, suit in ((p.ada, "clubs"), (p.basil, "hearts"), (p.ada, "spades")):
        await p.do(player, "test", quality=suit, rank=1)
        last = await p.do(player, "play")
    await p.do(p.narrator, "call", who="Cora", quality="clubs", note="A knock")
    back = await p.press(p.cora, away, "I am back")
    missed = back.text.split("Since you last acted")[1].splitlines()[1:]
    assert [line.split("** ")[1].split()[0] for line in missed] == ["Corpus", "Hearts", "Spades"]
    assert missed[-1].endswith(f"/{last.posted.id}>)")
    assert "A knock" in back.text
    assert not (await p.press(p.cora, back, "Draw and play")).private
    recap = await p.press(p.cora, await p.ask(p.cora, "log"), "Recap so far")
    assert (recap.private, "4 tests" in recap.text, "luck" in recap.text) == (True, True, True)
    assert not (await p.press(p.cora, recap, "Share")).private
