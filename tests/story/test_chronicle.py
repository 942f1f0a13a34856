"""The chronicle: what is in the book, what never is, and what happens when Discord will not say."""

import asyncio
import re

import discord
import pytest
import simcord

from bot.client import create_bot
from cogs.story.chronicle import making, passages, posts
from tests.keepsakes import Chronicle, chronicle, keep, photo, write_notes
from tests.parlour import Parlour

HISTORY = "/channels/*/messages"


async def draw(p, person, **options):
    return await p.do(person, "test", quality="clubs", play="keep-fortune", **options)


async def test_it_tells_the_story_in_order_and_leaves_out_the_rest(p):
    await write_notes(p, p.ada, "A widow\nCarries: rope", portrait=photo())
    await p.narrator.send(p.channel, "Fog in the lane. ((brb)) A door opens.")
    await p.ada.send(p.channel, "I go in.")
    await p.basil.send(p.channel, "[[sorry, late]]", attachments=[("meme.png", b"x")])
    await p.member("lurker").send(p.channel, "Great game!")
    p.rng.stack("3D 5H 10C JD 2C 4C 9S 10H QD")
    await draw(p, p.ada, skill="2", rank=5, note="She lunges.")
    await p.guild.create_webhook(p.channel).send("Who calls?", username="Lady Vey")
    await draw(p, p.cora, note="Never happened.")
    await p.confirm(p.narrator, "undo")
    await p.do(p.narrator, "condition", who="Ada", name="Sprained", level=1)
    await p.do(p.narrator, "table tokens", from_="pool", to="Doom", amount=(await p.pools())[0])
    await keep(p, p.basil, await p.cora.send(p.channel, "A wet key."), "The key")
    book = await chronicle(p, p.basil)
    book.has_in_order(
        *("The Ghul", "The cast", "Ada A widow", "Basil", "Contents", "Chapter I parlour"),
        *("The narrator Fog in the lane. A door opens.", "Ada I go in. She lunges."),
        *("Ada's Corpus beats the opposition by 1. 3 ♦", "against 4 ♣", "Lady Vey Who calls?"),
        *("Doom falls for the first time", "Cora A wet key.", "The journal The key"),
        *("The recap", "1 test", "To be continued"),
    )
    for left_out in ("brb", "sorry", "meme", "Great game", "happened", "Sprained", "rope", "Pool"):
        assert left_out not in book.text
    assert [each["alt"] for tag, each in book.tags if tag == "img"] == ["A portrait of Ada"]
    assert b"Fog in the lane" not in p.bytes_on_disk()
    assert "⚠" not in book.answer.text


async def test_whatever_is_typed_it_runs_and_fetches_nothing(bare):
    p, evil = bare, "<script>x</script><img src=//e.vil>"
    await p.do(p.narrator, "story start", title=f"</title>{evil}")
    await p.join(p.ada, f'"{evil}')
    await write_notes(p, p.ada, evil, portrait=photo())
    thread = await p.thread(f'"{evil}')
    await p.ada.send(thread, evil, attachments=[(f"{evil}.png", b"x")])
    await p.ada.send(thread, "![a](https://e.vil/a.png) [b](javascript:x) {{ 7*7 }} &amp;")
    await p.guild.create_webhook(p.channel).send("Hello", username=evil)
    await draw(p, p.ada, against=evil, rank=1, note=evil)
    await p.ask(p.ada, "journal add", title=evil, text=evil)
    book = await chronicle(p, p.ada)
    assert "{{ 7*7 }} &amp;" in book.text
    assert book.text.count(evil) >= 12
    assert not {tag for tag, _ in book.tags} & {"script", "link", "iframe", "object"}
    for _, attributes in book.tags:
        assert attributes.get("src", "data:").startswith("data:")
        assert attributes.get("href", "#").startswith(("#", "https://"))
    assert set(re.findall(r"url\((\w+)", book.html)) == {"data"}


async def test_mentions_read_as_names_and_an_attachment_is_a_link_to_its_post(p):
    shut = {p.basil: discord.PermissionOverwrite(view_channel=False)}
    lair, lobby = (
        p.guild.create_text_channel("lair", overwrites=shut),
        p.guild.create_text_channel("lobby"),
    )
    text = f"{p.ada.mention}, {p.narrator.mention}, {lobby.mention} and {lair.mention}"
    post = await p.cora.send(p.channel, text, attachments=[("map.png", b"x")])
    book = await chronicle(p, p.basil)
    assert "Ada, the narrator, lobby and another channel map.png" in book.text
    assert ("a", {"href": post.jump_url}) in book.tags


async def test_no_secret_is_in_it_and_no_true_name_before_its_unmasking(p):
    await p.prepare("Dr Crane", 3, gifts="Fever 1\n> Burns within")
    await write_notes(p, p.narrator, "Poisoner", who="Dr Crane")
    await p.ask(p.narrator, "journal add", title="The heir", secret=True)
    await p.ask(p.narrator, "call", who="Ada", quality="hearts", secret=True, note="Is he lying?")
    await p.ask(p.narrator, "antagonist enter", name="Dr Crane", as_="the Stranger")
    await draw(p, p.ada, against="the Stranger")
    await p.ask(p.narrator, "doom gift", who="the Stranger", name="Fever")
    for person in (p.ada, p.narrator):
        html = (await chronicle(p, person)).html
        assert not re.search("Crane|Poisoner|heir|lying|Burns|Hearts", html)
    await p.turn(p.narrator, "Unmask")
    await draw(p, p.basil, against="Dr Crane")
    book = await chronicle(p, p.ada)
    book.has_in_order("the Stranger", "calls on Fever", "Unmasked", "really Dr Crane", "Dr Crane")
    assert "Crane" not in book.text.partition("Unmasked")[0]


async def test_no_chapter_runs_on_past_an_unmasking_in_a_later_one(p):
    await p.prepare("Dr Crane", 3)
    await p.ada.send(p.channel, "I follow him.")
    lane = await p.thread("The lane")
    await p.ask(p.narrator, "antagonist enter", at=lane, name="Dr Crane", as_="the Stranger")
    await p.turn(p.narrator, "Unmask", at=lane)
    await p.ada.send(p.channel, "It was Crane!")
    book = await chronicle(p, p.basil)
    book.has_in_order("I follow", "Chapter II The lane", "Unmasked", "III parlour", "was Crane!")


async def test_threads_are_chapters_archived_or_not_and_private_ones_are_their_members(p):
    lane, cellar = await p.thread("The lane"), await p.thread("The cellar", private=True)
    other = await p.thread("Another game")
    await p.do(p.narrator, "story start", at=other, separate=True)
    for thread in (lane, cellar, other):
        await p.ada.send(thread, f"Words in {thread.name}")
    await draw(p, p.ada, at=cellar, against="a mole", rank=1, note="Hush")
    await p.ask(p.ada, "journal add", at=cellar, title="The pact")
    for thread in (lane, cellar):
        await p.env.bot.get_channel(thread.id).edit(archived=True)
    await p.env.settle()
    hers, his = await chronicle(p, p.ada), await chronicle(p, p.basil)
    hers.has_in_order("Chapter I The lane", "Chapter II The cellar", "Hush", "mole", "The pact")
    assert "private scene" in hers.answer.text
    assert "Words in The lane" in his.text
    assert not re.search(f"cellar|Hush|mole|pact|{cellar.id}", his.html)
    assert "private" not in his.answer.text
    assert "Another game" not in hers.html


@pytest.mark.parametrize("denied", ["view_channel", "read_message_history"])
async def test_a_linked_channel_is_read_only_for_one_who_may_read_it(p, denied):
    shut = {p.basil: discord.PermissionOverwrite(**{denied: False})}
    attic = p.guild.create_text_channel("attic", overwrites=shut)
    await p.do(p.narrator, "table link", channel=attic, private=False)
    await p.ada.send(attic, "Up here")
    await p.ada.send(await p.thread("eaves", parent=attic), "Higher still")
    (await chronicle(p, p.ada)).has_in_order("Up here", "Higher still")
    assert not re.search("attic|eaves|Up here|Higher", (await chronicle(p, p.basil)).html)
    await p.do(p.narrator, "table link", channel=attic, remove=True)
    assert "Up here" not in (await chronicle(p, p.ada)).html


async def test_a_linked_forums_posts_are_chapters(p):
    forum = p.guild.create_forum_channel("scenes")
    await p.do(p.narrator, "table link", channel=forum)
    await p.ada.send(await p.post(forum, "The docks"), "Gulls.")
    (await chronicle(p, p.basil)).has_in_order("Chapter I The docks", "Ada Gulls.")


async def test_an_imported_log_opens_no_old_channel(p):
    cellar = await p.thread("cellar", private=True)
    await p.ada.send(p.channel, "Old words")
    await draw(p, p.ada, note="An open note")
    await draw(p, p.ada, at=cellar, note="A private note")
    there = p.guild.create_text_channel("crypt")
    await p.ask(p.narrator, "table import", at=there, file=("table.json", await p.export()))
    book = await chronicle(p, p.ada, at=there)
    book.has_in_order("Chapter I crypt", "Ada An open note", "Ada's Corpus")
    assert not re.search("Old words|private|parlour|cellar", book.text)


async def test_each_story_has_its_own_book_with_its_own_players(p):
    await p.ada.send(p.channel, "First words")
    await draw(p, p.ada)
    await p.do(p.narrator, "table player", who="Ada", user=(dunstan := p.member("dunstan")))
    await dunstan.send(p.channel, "In her stead")
    await p.ada.send(p.channel, "Good game, all")
    ended = await p.confirm(p.narrator, "story end")
    await p.basil.send(p.channel, "Good game")
    await p.do(p.narrator, "story start", title="The Sequel")
    await p.basil.send(p.channel, "Later words")
    await p.ask(p.basil, "journal add", title="A later clue")
    latest = await chronicle(p, p.basil)
    assert "Later words" in latest.text
    assert "First words" not in latest.text
    for answer in (
        await p.press(p.basil, ended, "Chronicle"),
        await p.press(p.basil, latest.answer, "The Ghul"),
        await p.ask(p.basil, "story chronicle", story="ghul"),
    ):
        assert answer.private
        (book := Chronicle(answer)).has_in_order("Ada First words", "Ada In her stead", "The end")
        assert not re.search("Good game|[Ll]ater", book.text)


async def test_a_player_keeps_their_name_until_they_use_another(p):
    await p.do(p.narrator, "table player", who="Ada", user=p.cora)
    await p.do(p.narrator, "table narrator", user=p.basil)
    await p.join(p.narrator, "Dog")
    for person in (p.cora, p.basil, p.narrator):
        await person.send(p.channel, "speaks")
    await draw(p, p.cora, as_="Ada")
    await p.cora.send(p.channel, "speaks")
    book = await chronicle(p, p.cora)
    book.has_in_order("Cora speaks Basil speaks The narrator speaks", "Ada speaks")


async def test_it_is_for_those_at_the_table_and_leaves_out_the_forgotten(p):
    await p.refused(p.member("lurker"), "story chronicle", "for those at this table")
    await p.ada.send(p.channel, "My words")
    await draw(p, p.ada, note="My note")
    await p.confirm(p.ada, "my forget")
    book = await chronicle(p, p.basil)
    assert "Someone's Corpus" in book.text
    assert not re.search("Ada|My words|My note", book.text)


async def test_without_message_content_it_has_the_notes_and_says_what_to_turn_on(path, rng):
    bot = create_bot(path, rng=rng)
    assert bot.intents == discord.Intents(guilds=True)
    async with simcord.run(bot, shard_count=1, approved_intents=discord.Intents.default()) as env:
        try:
            await (p := Parlour(env, path, rng)).seat()
            await keep(p, p.ada, await p.basil.send(p.channel, "A wet key."), "The key")
            await draw(p, p.ada, note="She lunges.")
            book = await chronicle(p, p.ada)
        finally:
            await bot.close()
    book.has_in_order("She lunges.", "The key A wet key.")
    assert "Message Content" in book.answer.text


async def test_without_read_message_history_it_says_so_and_does_not_try(p):
    await p.ada.send(p.channel, "I go in.")
    await draw(p, p.ada, note="She lunges.")
    channel = p.env.bot.get_channel(p.channel.id)
    await channel.set_permissions(channel.guild.me, read_message_history=False)
    await p.env.settle()
    book = await chronicle(p, p.ada)
    assert "She lunges." in book.text
    assert "I go in." not in book.text
    assert "Read Message History" in book.answer.text


@pytest.mark.parametrize(
    ("module", "limit", "most"),
    [(posts, "MOST_POSTS", 4), (passages, "MOST", 3), (making, "MOST_BYTES", 1500)],
)
async def test_a_long_story_comes_in_volumes_that_lose_and_repeat_nothing(
    p, monkeypatch, module, limit, most
):
    monkeypatch.setattr(module, limit, most)
    monkeypatch.setattr(posts, "_PAGE", 2)
    places, p.rng.barren = (p.channel, await p.thread("lane")), True
    for number in range(6):
        await p.ada.send(places[number % 2], f"post-{number}")
        await draw(p, p.basil, note=f"note-{number}")
    books = [await chronicle(p, p.ada)]
    while "Earlier volume" in books[-1].answer.labels:
        assert "This volume is full" in books[-1].answer.text
        books.append(Chronicle(await p.press(p.ada, books[-1].answer, "Earlier volume")))
    assert len(books) > 1
    whole = " ".join(book.text for book in books)
    assert sorted(re.findall(r"\w+-\d", whole)) == [
        f"{kind}-{number}" for kind in ("note", "post") for number in range(6)
    ]
    assert whole.count("Basil's Corpus") == 6


async def test_a_slow_discord_holds_nothing_up_and_what_was_read_is_given(p, monkeypatch):
    for number in range(4):
        await p.ada.send(p.channel, f"post-{number}")
    real, told, clock = posts._page, [], making.now()

    async def slow(ctx, scene, moment):
        """The page that has the last posts takes a quarter of an hour."""
        page = await real(ctx, scene, moment)
        assert not ctx.bot.jobs.lock.locked()
        assert not ctx.bot.chronicles.lock.locked()
        async with asyncio.timeout(5), ctx.store.database.session() as db:
            assert await db.run("PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)]
        for module in (posts, making):
            monkeypatch.setattr(module, "now", lambda: clock + 900)
        return page

    monkeypatch.setattr(posts, "_page", slow)
    monkeypatch.setattr(posts, "_PAGE", 2)
    monkeypatch.setattr(making.text, "read_so_far", lambda count: told.append(count) or "…")
    book = await chronicle(p, p.ada)
    assert re.findall(r"post-\d", book.text) == ["post-2", "post-3"]
    assert told == [2]
    assert "the posts stop at" in book.answer.text
    assert "The recap" in book.text


async def test_a_story_of_many_pages_is_read_whole(p):
    for number in range(230):
        p.env.backend.create_message(p.channel.id, p.ada.id, f"post-{number}", broadcast=False)
    book = await chronicle(p, p.ada)
    assert re.findall(r"post-(\d+)", book.text) == list(map(str, range(230)))
    assert book.answer.labels == []


async def test_a_fault_of_discords_is_no_refusal(p):
    await p.ada.send(p.channel, "I go in.")
    p.env.inject_error("GET", HISTORY, status=503)
    book = await chronicle(p, p.ada)
    assert "the posts stop at" in book.answer.text
    assert "I go in." in Chronicle(await p.press(p.ada, book.answer, "Earlier volume")).text
