"""What a narrator hides, and each way to show it on purpose."""

import re

import pytest

from tests.parlour import labels
from tests.players_eye import posted, what_a_player_can_look_up

HOLT = "Guard Captain Holt, the traitor"


@pytest.fixture
async def p(p):
    await p.prepare(HOLT, 7, qualities="clubs 9", gifts="Honeyed lie 2")
    return p


NEAR_MISSES = [
    ("call", {"who": "Ada", "quality": "clubs", "against": "a guard"}),
    ("call", {"who": "Ada", "quality": "clubs", "against": "a guard", "rank": 2}),
    ("test", {"as_": "Ada", "quality": "clubs", "against": "holt"}),
    ("test", {"as_": "captain", "quality": "clubs"}),
    ("foil", {"against": "guard"}),
    ("foil", {"against": f"a man ({HOLT})", "rank": 3}),
    ("contest", {"against": "a guard", "rating": "5"}),
    ("condition", {"who": "guard", "name": "Hurt", "level": 1}),
    ("doom survival", {"who": "a guard"}),
    ("doom damage", {"who": "the traitor"}),
    ("doom gift", {"name": "Honeyed lie"}),
    ("antagonist enter", {"name": "guard"}),
    ("round", {"against": "a guard"}),
]


async def test_a_near_match_asks_in_every_command_and_each_answer_is_carried_out(p):
    await p.do(p.cora, "test", quality="clubs", against="narrator", play="keep-fortune")
    for command, options in NEAR_MISSES:
        asked = await p.refused(p.narrator, command, "othing was posted", **options)
        assert "Holt" in (await p.press(p.narrator, asked, "Reveal")).text
        await p.confirm(p.narrator, "undo")
        asked = await p.refused(p.narrator, command, "othing was posted", **options)
        if asked.labels[1:]:
            nameless = await p.press(p.narrator, asked, asked.labels[1])
            assert "Holt" not in nameless.text or nameless.private or HOLT in str(options)
            if not nameless.private:
                await p.confirm(p.narrator, "undo")
        assert not (await p.table()).antagonists[0].known


async def test_the_answer_form_asks_too(p):
    waiting = await p.do(p.ada, "test", quality="clubs", against="narrator", play="keep-fortune")
    form = await p.press(p.narrator, waiting, "Answer")
    asked = await p.unchanged(p.submit(p.narrator, form, name="a guard, rank 2"), "othing was")
    assert "**a guard** (rank 2)" in (await p.press(p.narrator, asked, "not on file")).text


async def test_a_private_edit_stays_private_until_the_narrator_shows_it(p):
    await p.prepare("the stranger", 2)
    await p.do(p.narrator, "call", who="Cora", quality="clubs", against="the stranger")
    odds = (await p.ask(p.ada, "odds", quality="clubs", against="stranger")).text
    form = await p.ask(p.narrator, "antagonist edit", name="the stranger")
    saved = await p.submit(p.narrator, form, name="Lord Ashby", last="9")
    assert "**the stranger** is **Lord Ashby**" in saved.text
    assert (await p.ask(p.ada, "odds", quality="clubs", against="stranger")).text == odds
    assert "Ashby" not in (await p.ask(p.ada, "odds", quality="clubs", against="Lord Ashbe")).text
    assert "(rank 2)" in (await p.do(p.ada, "test", quality="clubs", against="stranger")).text
    await p.do(p.narrator, "condition", who="stranger", name="Hurt", level=1)
    _, called = await p.apart(p.narrator, "call", who="Basil", quality="clubs", against="Ashby")
    assert "**the stranger** (rank 9)" in called.content
    assert "Ashby" not in posted(p) + await what_a_player_can_look_up(p)
    await p.press(p.narrator, saved, "Unmask the stranger")
    assert await p.suggested(p.ada, "test", "against") == ["narrator", "Lord Ashby"]


async def test_a_cancel_or_undo_from_outside_is_told_in_the_private_place(p):
    cellar = await p.thread("cellar", private=True)
    await p.do(p.narrator, "call", at=cellar, who="Ada", quality="spades", against=HOLT)
    outside = posted(p)
    for step in (p.confirm(p.narrator, "cancel", who="Ada"), p.confirm(p.narrator, "undo")):
        before = len(p.public(cellar))
        assert (await step).private
        assert [set(each.ping_user_ids) for each in p.public(cellar)[before:]] == [{p.ada.id}]
    assert posted(p) == outside


async def test_a_private_track_does_not_touch_the_open_board(p):
    cellar = await p.thread("cellar", private=True)
    board = await p.do(p.narrator, "round")
    await p.do(p.narrator, "track", at=cellar, name="Ritual", add=1)
    assert p.now_showing(board).edited_timestamp is None


async def test_a_secret_test_takes_a_mask_to_mean_its_wearer(p):
    await p.prepare("the stranger", 2)
    await p.apart(p.narrator, "antagonist enter", name="holt", as_="the stranger")
    asked = {"who": "Ada", "quality": "clubs", "against": "the stranger", "secret": True}
    assert "(rank 7)" in (await p.ask(p.narrator, "call", **asked)).text


async def test_undoing_a_reveal_hides_it_again(p):
    await p.do(p.narrator, "round", against=HOLT, defend="clubs")
    assert (await p.confirm(p.narrator, "undo")).pings == {p.ada.id, p.basil.id, p.cora.id}
    assert "Holt" not in posted(p) + await what_a_player_can_look_up(p)


async def test_copies_have_their_own_conditions_and_go_when_they_exit(p):
    async def staged():
        return (await p.suggested(p.ada, "test", "against"))[1:]

    await p.prepare("a thug", 2)
    await p.do(p.narrator, "antagonist enter", name="thug", count=3)
    await p.do(p.narrator, "condition", who="thug 2", name="Hurt", level=1)
    await p.do(p.narrator, "call", who="Ada", quality="clubs", against=HOLT)
    assert await staged() == [HOLT, "thug 1", "thug 2", "thug 3"]
    assert "**thug 1**\n• **thug 2** · Hurt 1\n" in (await p.ask(p.ada, "status")).text
    await p.do(p.narrator, "antagonist exit", name=f"thug 1, {HOLT} and thug 3")
    assert await staged() == ["thug 2"]
    await p.refused(p.basil, "test", "no antagonist", quality="clubs", against="thug 1")
    await p.do(p.basil, "test", quality="clubs", against="holt")
    assert await staged() == [HOLT, "thug 2"]
    await p.confirm(p.narrator, "story end")
    assert await staged() == []
    assert [each.name for each in (await p.table()).antagonists] == [HOLT, "a thug"]


async def test_a_secret_test_moves_nothing_and_is_revealed_once(p):
    before, looked_up = await p.table(), await what_a_player_can_look_up(p)
    p.rng.stack("2C 3C", "AC KC QC JC 10C 9C 8C")
    secret = await p.ask(
        p.narrator,
        "call",
        who="Ada, Basil",
        quality="clubs",
        against="holt",
        secret=True,
        note="Sly",
    )
    assert (secret.private, secret.pings, await p.table()) == (True, set(), before)
    assert await what_a_player_can_look_up(p) == looked_up
    await p.restart()
    log = await p.ask(p.narrator, "log")
    asked = await p.unchanged(p.press(p.narrator, log, "Reveal"), "Sly")
    revealed = await p.press(p.narrator, asked, "Reveal with the note")
    assert not revealed.private
    assert revealed.text.splitlines()[:-1] == secret.text.splitlines()[:-1]
    assert (await p.table()).story == before.story
    await p.unchanged(p.press(p.narrator, secret, "Reveal"), "already revealed")
    assert "Holt" in await what_a_player_can_look_up(p)


async def test_a_reveal_keeps_a_mask_put_on_since(p):
    secrets = [
        await p.ask(p.narrator, "test", as_="holt", quality="clubs", secret=True),
        await p.ask(p.narrator, "call", who="Ada", quality="clubs", against=HOLT, secret=True),
    ]
    await p.apart(p.narrator, "antagonist enter", name=HOLT, as_="the stranger")
    for secret in secrets:
        assert "the stranger" in (await p.press(p.narrator, secret, "Reveal")).text
    assert "Holt" not in posted(p) + await what_a_player_can_look_up(p)


async def test_a_private_round_leaves_its_foes_behind_when_its_channel_is_opened(p):
    cellar = p.guild.create_text_channel("cellar")
    await p.do(p.narrator, "table link", channel=cellar, private=True)
    await p.do(p.narrator, "round", at=cellar, against=HOLT, defend="clubs")
    await p.do(p.narrator, "table link", channel=cellar, private=False)
    await p.do(p.narrator, "round", at=cellar)
    assert "Holt" not in await what_a_player_can_look_up(p)


async def test_a_secret_test_made_in_private_is_revealed_only_there(p):
    cellar = await p.thread("cellar", private=True)
    secret = await p.ask(p.narrator, "test", at=cellar, as_="holt", quality="clubs", secret=True)
    await p.unchanged(p.press(p.narrator, await p.ask(p.narrator, "log"), "Reveal"), "in private")
    assert "Holt" in (await p.press(p.narrator, secret, "Reveal")).text
    assert not any("Reveal" in label for label in (await p.ask(p.narrator, "log")).labels)
    assert "Holt" not in await what_a_player_can_look_up(p)


async def test_an_antagonist_tests_in_secret(p):
    secret = await p.ask(p.narrator, "test", as_="holt", quality="clubs", secret=True)
    assert (secret.private, len((await p.table()).story.deck)) == (True, 52)
    assert (await p.press(p.narrator, secret, "Reveal")).text.startswith(f"**{HOLT} ")


@pytest.mark.parametrize("kind", ["thread", "channel"])
async def test_what_happens_in_private_stays_there(p, kind):
    if kind == "thread":
        cellar = await p.thread("cellar", private=True)
    else:
        cellar = p.guild.create_text_channel("cellar")
        await p.do(p.narrator, "table link", channel=cellar, private=True)
    await p.do(
        p.narrator, "call", at=cellar, who="Ada", quality="spades", against=HOLT, note="Psst"
    )
    await p.refused(p.ada, "draw", f"in private, at <#{cellar.id}>")
    assert "Something waits for you in private" in (await p.ask(p.ada, "my turns")).text
    await p.do(p.ada, "draw", at=cellar)
    hurt = await p.do(p.narrator, "condition", at=cellar, who="Ada", name="Shaken", level=1)
    assert "others can see this change" in hurt.text
    assert "Holt" in (await p.ask(p.ada, "status", at=cellar)).text
    (reminder,) = await p.wait(48)
    assert (reminder.channel_id, "Holt" in reminder.content) == (cellar.id, True)
    await p.press(p.narrator, await p.ask(p.narrator, "log", who="Ada"), "Share")
    await p.press(p.narrator, await p.ask(p.narrator, "status"), "Share")
    assert (await p.confirm(p.narrator, "cancel", who="Ada")).private
    assert (await p.confirm(p.narrator, "undo")).private
    outside = await what_a_player_can_look_up(p)
    await p.confirm(p.narrator, "story end")
    assert not re.search("Holt|Psst|Spades ♠(?! 6 ·|( 6)?\n)|Dropped", outside + posted(p))
    assert ("Something happened in private" in outside, "Shaken 1" in outside) == (True, True)


async def test_share_words_the_public_view_as_it_is_now(p):
    await p.do(p.narrator, "call", who="Cora", quality="clubs", against=HOLT)
    odds = await p.ask(p.ada, "odds", quality="clubs", against="holt")
    log, deck = await p.ask(p.ada, "log"), await p.ask(p.ada, "deck")
    assert (await p.press(p.ada, odds, "Share")).text == odds.text
    await p.confirm(p.narrator, "undo")
    await p.unchanged(p.press(p.ada, odds, "Share"), "do not know that opponent")
    await p.do(p.ada, "test", quality="clubs")
    assert "50 cards left" in (await p.press(p.ada, deck, "Share")).text
    assert "Hand:" in (await p.press(p.ada, log, "Share")).text


async def test_the_transcript_is_for_the_players(p):
    p.rng.stack("2C KH")
    await p.do(p.narrator, "call", who="Ada", quality="clubs", rank=1, note="The door")
    for command in ("draw", "fortune success", "play"):
        await p.do(p.ada, command)
    await p.do(p.narrator, "table narrator", user=p.ada)
    await p.confirm(p.narrator, "story end")
    await p.do(p.narrator, "story start", title="Next")
    text = (await p.ask(p.narrator, "table export")).file(".txt").decode()
    (test,) = (block for block in text.split("\n\n") if "Hand:" in block)
    assert "“The door”" in test
    assert test.endswith("1 fresh Fortune back to the pool\nPool 9 · Doom 3")
    assert "1 day · 1 test · Doom never fell\n• Ada · won 1" in text
    assert not re.search(r"Holt|\d{9}|is called", text)


async def test_a_gift_that_would_point_to_its_owner_names_both_as_they_would_be_posted(p):
    saying = f"Only {HOLT} has “Honeyed lie”, and the players have not met them"
    await p.refused(p.narrator, "doom gift", saying, name="honey")
    await p.apart(p.narrator, "antagonist enter", name=HOLT, as_="a masked man")
    await p.do(p.narrator, "antagonist exit", name="everyone")
    saying = "Only a masked man has “Honeyed lie”, and they are not on stage"
    await p.refused(p.narrator, "doom gift", saying, name="honey")


async def test_revealing_an_old_test_changes_no_fight_and_keeps_the_note_unless_told(p):
    await p.prepare("the ghul", 2)
    await p.do(p.narrator, "antagonist enter", name="the ghul", at=await p.thread("crypt"))
    asked = {"who": "Ada", "quality": "clubs", "secret": True, "note": "He lies"}
    secrets = [await p.ask(p.narrator, "call", against=x, **asked) for x in (HOLT, "the ghul")]
    await p.do(p.narrator, "round")
    story = (await p.table()).story
    for secret in secrets:
        question = await p.unchanged(p.press(p.narrator, secret, "Reveal"), "Post your note")
        assert "It moved nothing" in (await p.press(p.narrator, question, "without")).text
        await p.unchanged(p.press(p.narrator, question, "with the note"), "done already")
    assert (await p.table()).story == story
    assert await p.suggested(p.ada, "test", "against") == ["narrator", "the ghul"]
    assert "He lies" not in posted(p) + await what_a_player_can_look_up(p)


@pytest.mark.parametrize("count", [{}, {"count": 2}])
@pytest.mark.parametrize("shown_by", ["test", "round", "next round"])
async def test_an_entrance_shows_no_rank_and_a_test_or_a_round_does(p, count, shown_by):
    if shown_by == "next round":
        await p.do(p.narrator, "round")
    await p.do(p.narrator, "antagonist enter", name=HOLT, **count)
    foe = (await p.suggested(p.ada, "test", "against"))[1]
    odds = await p.ask(p.ada, "odds", quality="clubs", against=foe)
    assert "rank 7" not in posted(p) + odds.text + await what_a_player_can_look_up(p)
    if shown_by == "test":
        shown = await p.do(p.ada, "test", quality="clubs", against=foe)
    else:
        shown = await p.do(p.narrator, "round", **({"against": foe} if shown_by == "round" else {}))
    assert "rank 7" in shown.text


async def test_no_player_is_shown_a_number_that_they_need_not_type(p):
    await p.do(p.narrator, "call", who="everyone", quality="clubs", rank=1)
    for player in (p.ada, p.basil, p.cora):
        await p.do(player, "draw", play="keep-fortune")
    await p.do(p.narrator, "round")
    for quality in ("hearts", "spades"):
        await p.do(p.narrator, "call", who="Ada, Cora", quality=quality)
    await p.do(p.narrator, "call", who="Basil", quality="clubs")
    await p.do(p.narrator, "cancel", who="Basil")
    await p.confirm(p.narrator, "undo")
    await p.wait(49)
    await p.press(p.narrator, await p.ask(p.narrator, "status"), "Share")
    looked_up = [await p.ask(p.ada, each) for each in ("status", "log", "my turns")]
    looked_up.append(await p.my_turn(p.ada))
    (call,) = await p.suggested(p.basil, "draw", "call")
    read = [
        posted(p),
        call,
        *(x.text for x in looked_up),
        *(y for x in looked_up for y in x.labels),
    ]
    read += (label for each in p.public() for label in labels(each))
    assert not re.findall(r"(?<!<)#\d", "\n".join(read))
    assert "Draw: Hearts" in looked_up[0].labels
    await p.do(p.basil, "draw", call=call)
    await p.do(p.narrator, "round", end=True)  # the calls that were its turns lapse
    for quality in ("hearts", "spades"):
        await p.do(p.narrator, "call", who="Ada, Cora", quality=quality)
    number = re.search(r"Ada\*\* (#\d+)", (await p.ask(p.narrator, "status")).text)[1]
    assert "Hearts" in (await p.do(p.narrator, "cancel", who=f"Ada {number}")).text


async def test_revealing_an_old_test_does_not_bring_back_an_old_rank(p):
    secret = await p.ask(p.narrator, "call", who="Ada", quality="clubs", against=HOLT, secret=True)
    await p.submit(p.narrator, await p.ask(p.narrator, "antagonist edit", name=HOLT), last="9")
    await p.do(p.narrator, "antagonist enter", name=HOLT)
    await p.press(p.narrator, secret, "Reveal")
    assert "(rank 9)" in (await p.do(p.ada, "test", quality="clubs", against="holt")).text


async def test_a_player_picks_among_calls_by_what_they_are(p):
    for skill, quality in (("Dodge 1", "spades"), ("Parry 1", "clubs"), ("Lore 1", "clubs")):
        await p.do(p.narrator, "call", who="Ada", skill=skill, quality=quality, against=HOLT)
    assert "Dodge" in (await p.do(p.ada, "draw", call="dodge", play="keep-fortune")).text
    asked = await p.refused(p.ada, "draw", "Which one", call="holt")
    assert "#" not in asked.text + "".join(asked.labels)
    assert "Lore" in (await p.press(p.ada, asked, "Lore")).text


async def test_undoing_a_reveal_hides_the_test_again(p):
    secret = await p.ask(
        p.narrator, "call", who="Basil", quality="clubs", secret=True, note="the tea is poisoned"
    )
    await p.press(p.narrator, await p.press(p.narrator, secret, "Reveal"), "with the note")
    assert "poisoned" in posted(p)
    before = len(p.public())
    undone = await p.confirm(p.narrator, "undo")
    assert not undone.pings
    assert "Basil" not in undone.text
    assert len(p.public()) == before  # the reveal's message is gone
    read = posted(p) + await what_a_player_can_look_up(p)
    read += (await p.ask(p.narrator, "table export")).file(".txt").decode()
    assert "poisoned" not in read
    assert "Hand:" not in read


async def test_calls_are_suggested_by_what_they_are_and_each_draws_its_own(p):
    for quality in ("clubs", "hearts", "clubs"):
        await p.do(p.narrator, "call", who="Ada", quality=quality)
        await p.ask(p.narrator, "call", who="Ada", quality="spades", secret=True)
    suggested = await p.suggested(p.ada, "draw", "call")
    assert suggested == ["Corpus ♣", "Hearts ♥", "Corpus ♣ (second)"]
    first, _, _ = (await p.table()).awaited
    await p.do(p.ada, "draw", call=suggested[2])
    await p.do(p.ada, "draw", call=suggested[1])
    assert (await p.table()).awaited == [first]


async def test_the_question_of_which_scenes_call_shows_no_numbers(p):
    for name in ("yard", "stair"):
        await p.do(p.narrator, "call", at=await p.thread(name), who="Ada", quality="clubs")
    asked = await p.refused(p.ada, "draw", "several other places")
    assert asked.labels == ["1: Corpus", "2: Corpus"]
    first, _ = (await p.table()).awaited
    await p.press(p.ada, asked, "2:")
    assert (await p.table()).awaited == [first]
