"""`/my turns`: what waits for someone, and what they missed."""

import pytest


async def test_only_a_narrator_dismisses_results_and_one_call_at_a_time(p):
    async def dismissable():
        return [each for each in (await p.ask(p.narrator, "my turns")).labels if "Dismiss" in each]

    for name in ("Ada", "Basil"):
        await p.do(p.narrator, "call", who=name, quality="clubs")
    for player in (p.ada, p.basil):
        await p.do(player, "draw", play="keep-fortune")
    desk, (adas, basils) = await p.ask(p.narrator, "my turns"), await dismissable()

    for person in (p.ada, p.member("manager", manage_channels=True)):
        await p.unchanged(p.press(person, desk, adas), "narrator")
        assert await dismissable() == [adas, basils]

    left = await p.press(p.narrator, desk, adas)
    waiting = left.text.partition("Since you")[0]
    assert ("Ada" in waiting, "Basil" in waiting) == (False, True)
    assert len(await dismissable()) == 1
    await p.press(p.narrator, desk, basils)
    assert await dismissable() == []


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


async def test_coming_back_shows_a_line_a_test_oldest_first(p):
    await p.look_first(False, p.cora)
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
    assert not (await p.press(p.cora, back, "Draw: Corpus")).private
    recap = await p.press(p.cora, await p.ask(p.cora, "log"), "Recap so far")
    assert (recap.private, "4 tests" in recap.text, "luck" in recap.text) == (True, True, True)
    assert not (await p.press(p.cora, recap, "Share")).private


async def play_without_cora(p, fight, rounds):
    """She is wounded, and Doom falls, in the first of them."""
    await p.ask(p.cora, "my away")
    await fight.open()
    await p.do(p.narrator, "condition", who="Cora", name="Burnt", level=2)
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=(await p.pools())[0])
    await p.do(p.narrator, "table settings", pictures=False)
    p.rng.barren = True
    for number in range(2, rounds + 2):
        for player in (p.ada, p.basil):
            await p.do(player, "test", skill="Weaponry", against="ghul", play="keep-fortune")
            await fight.turn(player, "Defend: the ghul")
        await fight.next_round(note="The roof falls" if number == rounds else "")
    await p.do(p.narrator, "call", who="Cora", skill="Dodge", against="a thug")


@pytest.mark.parametrize("overflows", [False, True])
async def test_catching_up_is_one_message_with_what_matters_first(p, fight, overflows, soak):
    rounds = (45 if soak else 24) if overflows else 3
    await play_without_cora(p, fight, rounds)
    turns = await p.ask(p.cora, "my turns")
    assert not turns.posted.attachments
    wanted = ["Dodge, against **a thug**", "Doom fell", "**Cora**: Burnt 2", "The roof falls"]
    places = [turns.text.index(each) for each in (*wanted, f"• **Round {rounds}**: Ada ")]
    assert places == sorted(places)
    assert ("• **Round 1**" in turns.text) != overflows
    assert ("Not all of it fits" in turns.text) == overflows
    assert "is called to defend" in (await p.press(p.cora, turns, "Log")).text
    assert p.text_now(turns) == turns.text


async def test_a_note_written_elsewhere_is_only_linked(p):
    attic = await p.thread("attic")
    await p.do(p.narrator, "call", at=attic, who="Ada", quality="clubs", note="A knock")
    here, there = [(await p.ask(p.cora, "my turns", at=at)).text for at in (None, attic)]
    assert ("A knock" in here, "[note]" in here, "A knock" in there) == (False, True, True)


async def test_waits_that_do_not_fit_are_counted_and_placed(p):
    threads = [await p.thread(f"scene {n}") for n in range(3)]
    for name in ("Ann", "Bea", "Cyd"):
        await p.join(p.ada, name * 16)
        for at in threads:
            await p.do(p.narrator, "call", at=at, who=name, quality="clubs", note="*" * 300)
    turns = await p.ask(p.ada, "my turns", at=threads[0])
    listed = turns.text.count("is to draw")
    assert (f"And {9 - listed} more, at <#" in turns.text, turns.posted.attachments) == (True, [])
