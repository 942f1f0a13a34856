"""The journal: who writes it, who reads it, and what it tells a newcomer."""

from bot.rules import limits
from tests.keepsakes import keep


async def add(p, person, title, text="", **options):
    answer = await p.ask(person, "journal add", title=title, text=text or " ", **options)
    assert answer.private
    return answer


async def titles(p, person, **options):
    shown = await p.ask(person, "journal show", **options)
    return [label for label in shown.labels if label not in ("Add", "Older", "Newer")]


async def test_an_entry_is_quiet_is_no_action_and_outlasts_the_story(p):
    posted, before = len(p.public()), await p.dump()
    added = await add(p, p.ada, "The *key*", f"Wet. Ask {p.basil.mention} @everyone")
    assert r"**The \*key\***" in added.text
    assert r"> Wet. Ask \@Basil \@everyone" in added.text
    assert (len(p.public()), await p.dump()) == (posted, before)
    await p.confirm(p.narrator, "story end")
    await p.restart()
    assert await titles(p, p.cora) == ["The *key*"]
    shared = await p.press(p.ada, added, "Share")
    assert not shared.private
    assert not shared.pings


async def test_with_no_title_it_opens_a_form_with_what_was_typed(p):
    form = await p.ask(p.narrator, "journal add", text="He lied", secret=True)
    refused = await p.fill(p.narrator, form, title="\u200b")
    again = await p.press(p.narrator, refused, "Back to my form")
    saved = await p.fill(p.narrator, again, title="The sexton")
    assert "**The sexton** · secret\n> He lied" in saved.text
    assert len((await p.ask(p.ada, "journal add")).fields) == 2


async def test_a_message_is_kept_with_its_link_for_only_a_title(p):
    post = await p.narrator.send(p.channel, "The key is wet.\nIt has not rained.")
    opened = await p.ada.context_menu(p.channel, "Add to journal", post)
    assert len(opened.modal["components"]) == 1
    kept = await keep(p, p.ada, post, "The key")
    assert "> The key is wet.\n> It has not rained." in kept.text
    assert f"{p.channel.id}/{post.id}>) by the narrator" in kept.text
    proxied = await p.guild.create_webhook(p.channel).send("Begone.", username="Lady Vey")
    assert "by Lady Vey" in (await keep(p, p.basil, proxied, "A warning")).text


async def test_a_posts_spoiler_stays_hidden(p):
    post = await p.ada.send(p.channel, "Hush. ||The heir\n\nis Basil||, she says")
    kept = await keep(p, p.cora, post, "A whisper")
    assert "> Hush. ||The heir||\n> \n> ||is Basil||, she says" in kept.text
    assert "heir" not in (await p.ask(p.basil, "journal show")).text


async def test_a_form_opened_on_a_secret_does_not_publish_what_is_typed_in_it(p):
    secret = await add(p, p.narrator, "The heir", secret=True)
    form = await p.press(p.narrator, secret, "Edit")
    await p.press(p.narrator, secret, "Reveal")
    assert "which players can read" in (await p.fill(p.narrator, form, text="Basil")).text
    assert await titles(p, p.ada, search="Basil") == []


async def test_a_private_reply_is_not_kept(p):
    await p.prepare("the ghul", 3)
    reply = await p.ask(p.narrator, "antagonist list")
    assert "only yours to see" in (await keep(p, p.narrator, reply.message, "Foes")).text
    assert await titles(p, p.narrator) == []


async def test_only_the_table_adds_and_only_an_author_or_a_narrator_changes(p):
    stranger = p.member("stranger")
    assert "`/join` first" in (await add(p, stranger, "Hello")).text
    assert "Only a narrator" in (await add(p, p.ada, "Mine", secret=True)).text
    added = await add(p, p.ada, "The key", "Wet")
    assert (await p.ask(p.basil, "journal show", search="key")).labels == ["Share", "Journal"]
    ours = await p.press(p.ada, added, "Edit")
    theirs = await p.ask(p.narrator, "journal show", search="key")
    await p.fill(p.narrator, await p.press(p.narrator, theirs, "Edit"), text="Rusty")
    refused = await p.fill(p.ada, ours, text="Dry")
    assert "> Rusty" in refused.text
    assert "> Dry" in (await p.fill(p.ada, await p.press(p.ada, refused, "Back to my"))).text
    question = await p.press(p.narrator, theirs, "Remove")
    assert await titles(p, p.ada) == ["The key"]
    await p.press(p.narrator, question, "Remove it")
    assert await titles(p, p.ada) == []
    assert "no longer in the journal" in (await p.press(p.ada, added, "Edit")).text


async def test_a_search_keeps_its_words_from_page_to_page(p):
    for number in range(15):
        await add(p, p.ada, f"Clue {number}", "Café Royal" if number % 2 else "The docks")
    first = await p.ask(p.basil, "journal show", search="royal CAFE")
    assert first.labels == [*(f"Clue {n}" for n in range(13, 2, -2)), "Older", "Add"]
    await p.restart()
    second = await p.press(p.basil, first, "Older")
    assert second.labels == ["Clue 1", "Newer", "Add"]
    assert "> Café Royal" in (await p.press(p.basil, second, "Clue 1")).text
    assert "Nothing in the journal" in (await p.ask(p.basil, "journal show", search="ghul")).text


async def test_the_longest_entries_fit_a_page_and_can_be_read_whole(p):
    for _ in range(7):
        added = await add(p, p.ada, "*" * 100, "_" * 4000)
    assert added.whole.count("_") == 4000
    page = await p.ask(p.basil, "journal show")
    assert not page.posted.attachments
    assert "page 1 of 2" in page.text


async def test_a_secret_is_new_when_it_is_revealed(p):
    secret = await add(p, p.narrator, "The heir", "Basil's brother", secret=True)
    await add(p, p.ada, "The key")
    await p.do(p.basil, "test", quality="clubs")
    assert await titles(p, p.basil) == ["The key"]
    assert await titles(p, p.basil, search="heir") == []
    assert "journal" not in (await p.ask(p.basil, "my turns")).text
    assert secret.labels == ["Reveal", "Edit", "Remove", "Journal"]
    await p.press(p.narrator, secret, "Reveal")
    assert "Basil's brother" in p.public()[-1].content
    assert await titles(p, p.basil) == ["The heir", "The key"]
    turns = await p.ask(p.basil, "my turns")
    assert "In the journal: **The heir**" in turns.text
    assert "The key" in (await p.press(p.basil, turns, "Journal")).text
    assert "already revealed" in (await p.press(p.narrator, secret, "Reveal")).text


async def test_an_entry_made_in_private_stays_there(p):
    cellar, attic = [await p.thread(name, private=True) for name in ("cellar", "attic")]
    added = await add(p, p.ada, "The pact", at=cellar)
    await keep(p, p.narrator, await p.ada.send(cellar, "I did it."), "A confession", at=cellar)
    assert await titles(p, p.narrator, at=cellar) == ["A confession", "The pact"]
    assert "Mark as the story so far" not in added.labels
    for person, at in ((p.ada, None), (p.narrator, None), (p.ada, attic)):
        assert await titles(p, person, at=at) == []
        assert "pact" not in (await p.ask(person, "my turns", at=at)).text


async def test_a_newcomer_is_shown_the_one_story_so_far(p):
    for title in ("Week one", "Week two"):
        await p.press(p.narrator, await add(p, p.narrator, title, "Three graves"), "Mark as")
    await add(p, p.ada, "The key")
    assert await titles(p, p.ada) == ["Week two", "The key", "Week one"]
    joined = await p.join(p.member("dunstan"), "Dunstan")
    assert "**Week two** · the story so far\n> Three graves" in joined.panel.content
    assert "Three graves" not in joined.text
    await p.press(p.narrator, await p.ask(p.narrator, "journal show", search="two"), "Unmark")
    assert (await p.join(p.member("edith"), "Edith")).panel is None


async def test_secrets_take_no_room_from_the_players(p, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL", 1)
    secret = await add(p, p.narrator, "The heir", secret=True)
    assert "Added" in (await add(p, p.ada, "The key")).text
    assert "Remove one first" in (await add(p, p.ada, "The lock")).text
    assert "Remove one first" in (await p.press(p.narrator, secret, "Reveal")).text
    assert await titles(p, p.narrator) == ["The key", "The heir"]
