import discord

from tests.parlour import labels


async def test_a_month_of_play_with_a_restart_between_every_two_steps(p):
    async def next_day(answer):
        await p.restart()
        assert await p.wait(24) == []
        return answer

    for _ in range(6):
        called = await next_day(
            await p.do(
                p.narrator,
                "call",
                who="Ada",
                quality="clubs",
                against="narrator",
                note="Steps below",
            )
        )
        assert called.pings == {p.ada.id}
        drawn = await next_day(await p.press(p.ada, called, "Draw"))
        bought = await next_day(await p.press(p.ada, drawn, "+1 success"))
        played = await next_day(await p.press(p.ada, bought, "Play hand"))
        assert played.pings == {p.narrator.id}
        foiled = await next_day(await p.do(p.narrator, "foil", rank=3))
        assert ("Steps below" in called.text, "Steps below" in foiled.text) == (True, False)
    summary = await p.summary()
    assert [(test["bought"], len(test["foils"])) for test in summary["tests"]] == [(1, 3)] * 6
    assert "31 days · 6 tests" in (await p.confirm(p.narrator, "story end")).text


async def test_a_party_call_is_one_message_that_shows_who_is_out(p):
    await p.edit(p.ada, skills="Lore 2 hearts")
    await p.ask(p.cora, "my away")
    call = await p.do(p.narrator, "call", who="everyone", skill="lore", doom=1)
    assert "**Ada** and **Basil**: Hearts ♥, Lore, Risk 2" in call.text
    assert (call.pings, call.labels) == ({p.ada.id, p.basil.id}, ["Draw", "My turn"])
    await p.unchanged(p.press(p.cora, call, "Draw"), "not waiting for you")
    assert "48 cards left" in (await p.press(p.ada, call, "Draw")).text
    assert p.text_now(call).endswith(f"Waiting for Basil. {p.basil.mention}")
    await p.unchanged(p.press(p.ada, call, "Draw"), "not waiting for you")
    await p.restart()
    assert "50 cards left" in (await p.do(p.basil, "draw")).text
    assert "Waiting for" not in p.text_now(call)
    assert labels(p.now_showing(call)) == []
    undone = await p.confirm(p.narrator, "undo")
    assert undone.pings == {p.basil.id}
    assert labels(p.now_showing(call)) == ["Draw", "My turn"]
    for _ in range(2):
        await p.confirm(p.narrator, "undo")
    assert "~~ · undone" in p.text_now(call)
    assert labels(p.now_showing(call)) == []


async def test_names_in_a_call(p):
    await p.join(p.cora, "Salt and Pepper")
    for who, called in (
        ("ada and BASIL", {p.ada, p.basil}),
        ("Ada Basil", {p.ada, p.basil}),
        ("salt and pepper, Ada, and ada", {p.cora, p.ada}),
        (p.basil.mention, {p.basil}),
    ):
        answer = await p.do(p.narrator, "call", who=who, quality="clubs", skill="Swimming")
        assert answer.pings == {person.id for person in called}
    assert await p.suggested(p.narrator, "call", "who", "Ada, b") == ["Ada, Basil"]


async def test_two_attackers_make_two_calls(p):
    for name in ("the ghul", "the hound"):
        await p.prepare(name, 2)
        await p.do(p.narrator, "call", who="Ada", quality="clubs", against=name)
    assert await p.suggested(p.ada, "draw", "call", "hound") == [
        "Corpus ♣, against the hound (rank 2)"
    ]
    assert "**the hound**" in (await p.do(p.ada, "draw", call="hound")).text
    await p.refused(p.ada, "draw", "Play it first")
    await p.do(p.ada, "play")
    last = await p.do(p.ada, "draw", call="#6", play="keep-fortune")
    assert "**the ghul**" in last.text
    assert (await p.table()).awaited == []


async def test_the_table_outlives_a_player_and_then_its_only_narrator(p):
    drawn = await p.do(p.ada, "test", quality="clubs", against="narrator")
    p.guild.remove_member(p.ada)
    await p.press(p.narrator, drawn, "Play hand")
    p.guild.remove_member(p.narrator)
    await p.refused(p.basil, "table narrator", "Manage Channels", user=p.basil)
    moderator = p.member("moderator", manage_channels=True)
    await p.do(moderator, "table narrator", user=p.basil)
    await p.do(p.basil, "table narrator", user=p.narrator.user, remove=True)
    await p.refused(p.basil, "table narrator", "needs a narrator", user=p.basil, remove=True)
    assert "Foils:" in (await p.do(p.basil, "foil", rank=2)).text
    await p.do(p.basil, "leave", as_="Ada")
    assert [each.name for each in (await p.table()).seated] == ["Basil", "Cora"]


async def test_nobody_acts_as_the_wrong_protagonist(p):
    async def tester(person, **options):
        return (await p.do(person, "test", quality="clubs", **options)).text.split()[0].strip("*")

    other = p.guild.create_text_channel("other")
    await p.do(p.ada, "story start", at=other)
    await p.join(p.ada, "Elsewhere", at=other)
    await p.join(p.ada, "Twin")
    await p.do(p.narrator, "table narrator", user=p.ada)
    assert [
        await tester(p.ada),
        await tester(p.ada, at=other),
        await tester(p.ada, as_="Ada"),
        await tester(p.ada, as_="Basil"),
        await tester(p.narrator, as_="Twin"),
        await tester(p.ada),
    ] == ["Twin", "Elsewhere", "Ada", "Basil", "Twin", "Ada"]
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs")
    asked = await p.unchanged(p.press(p.ada, call, "Draw"), "For whom")
    assert set(asked.labels) == {"Ada", "Twin"}
    assert (await p.press(p.ada, asked, "Twin")).text.startswith("**Twin ")
    assert (await p.press(p.ada, call, "Draw")).text.startswith("**Ada ")
    panel = await p.unchanged(p.press(p.ada, call, "Draw"), "not waiting for you")
    assert "Act for a player…" in panel.labels


async def test_threads_share_a_pool_unless_separate(p):
    crypt, attic = await p.thread("crypt"), await p.thread("attic")
    await p.do(p.ada, "fortune time", at=crypt)
    assert "Doom 5" in (await p.do(p.basil, "fortune time", at=attic)).text
    for player, scene in ((p.ada, crypt), (p.basil, attic)):
        await p.do(
            player, "test", at=scene, quality="clubs", against="narrator", play="keep-fortune"
        )
    assert (await p.do(p.narrator, "foil", at=attic, rank=1)).pings == {p.basil.id}
    await p.refused(p.narrator, "foil", "Only other hands are waiting: Ada", at=attic, rank=1)
    await p.do(p.cora, "story start", at=attic, separate=True)
    assert await p.pools(attic) == (0, 0, 0)


async def test_a_story_begun_in_a_thread_belongs_to_its_channel(bare):
    await bare.do(bare.narrator, "story start", at=await bare.thread("scene"))
    assert (await bare.table()).story


async def test_forum_posts_share_only_when_the_forum_is_linked(p):
    forum = p.guild.create_forum_channel("games")
    await p.env.settle()
    one, two = await p.post(forum, "one"), await p.post(forum, "two")
    await p.do(p.cora, "story start", at=one)
    await p.refused(p.ada, "status", "no table", at=two)
    await p.refused(p.ada, "table link", "Only a narrator", channel=forum)
    await p.do(p.narrator, "table link", channel=forum)
    assert "Doom 4" in (await p.do(p.ada, "fortune time", at=two)).text
    assert await p.pools(one) == (0, 0, 0)
    await p.refused(p.narrator, "table link", "another table", channel=one)
    await p.do(p.narrator, "table link", channel=forum, remove=True)
    await p.refused(p.ada, "status", "no table", at=two)


async def test_a_threads_notes_show_nowhere_else(p):
    cellar = await p.thread("cellar")
    called = await p.do(
        p.narrator, "call", at=cellar, who="Ada", quality="clubs", rank=1, note="SECRET"
    )
    assert "SECRET" in called.text
    assert "SECRET" in (await p.ask(p.ada, "log", at=cellar)).text
    elsewhere = [
        await p.ask(p.narrator, "undo"),
        await p.ask(p.ada, "my turns"),
        await p.ask(p.basil, "status"),
        await p.do(p.ada, "draw"),
        await p.ask(p.basil, "log"),
    ]
    for answer in elsewhere:
        assert "SECRET" not in str(answer.posted)
        assert f"/{cellar.id}/{called.posted.id}" in answer.text
    assert "SECRET" not in (await p.do(p.ada, "play")).text
    assert b"SECRET" in await p.export()


async def test_the_log_pages_newest_first_and_filters(p):
    for number in range(10):
        last = await p.do(
            p.ada if number % 2 else p.basil, "test", quality="clubs", note=f"n{number}"
        )
    page = await p.ask(p.cora, "log")
    assert page.text.startswith(f"-# <t:{int(discord.utils.utcnow().timestamp())}:f>")
    assert f"/{p.channel.id}/{last.posted.id}>" in page.text
    seen = page.text
    while "Older" in page.labels:
        page = await p.press(p.cora, page, "Older")
        seen += "\n" + page.text
    assert seen.count("-# <t:") == 14
    notes = [line for line in seen.splitlines() if line.startswith("*“")]
    assert notes == [f"*“n{n}”*" for n in range(9, -1, -1)]
    hers = await p.ask(p.cora, "log", who="ada")
    assert [line for line in hers.text.splitlines() if line.startswith("*“")] == [
        f"*“n{n}”*" for n in (9, 7, 5, 3, 1)
    ]


async def test_undo_goes_ten_deep_and_keeps_the_log(p):
    states = []
    for _ in range(11):
        states.append(await p.table())
        await p.do(p.ada, "test", quality="clubs", skill="5")
    for _ in range(10):
        assert "is undone" in (await p.confirm(p.narrator, "undo")).text
        assert await p.table() == states.pop()
    await p.refused(p.narrator, "undo", "nothing left to undo")
    assert (await p.ask(p.narrator, "table export")).file(".txt").count(b"UNDONE") == 10
    assert len((await p.summary())["tests"]) == 1


async def test_undo_shows_the_hand_it_brings_back_with_its_buttons(p):
    await p.press(p.ada, await p.do(p.ada, "test", quality="clubs", rank=2), "+1 success")
    undone = await p.confirm(p.narrator, "undo")
    assert undone.pings == {p.ada.id}
    assert "bought" not in (await p.press(p.ada, undone, "Play hand")).text


async def test_a_suggestion_sent_as_it_was_shown_still_reads(p):
    await p.edit(p.ada, gifts="Sight 0\nCalm 1")
    await p.do(p.narrator, "call", who="Ada", quality="Corpus ♣\ufe0e", skill="level 2")
    assert "48 cards" in (await p.do(p.ada, "draw", call="Ada #6: Corpus ♣, skill 2 (typed)")).text
    assert "**Sight**" in (await p.do(p.ada, "fortune gift", name="Sight (costs 0)")).text


async def test_questions_are_asked_again_if_someone_acted(p):
    for command in ("undo", "story end", "table delete"):
        question = await p.ask(p.narrator, command)
        await p.do(p.narrator, "call", who="Ada", quality="spades")
        again = await p.unchanged(
            p.press(p.narrator, question, question.labels[0]), "Someone has acted"
        )
        assert again.labels == question.labels
        assert command == "table delete" or "Spades" in again.text
