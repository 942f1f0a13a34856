"""Where a command has two readings the bot asks, and a refusal's buttons carry it out."""

import discord
import pytest

from tests.chat.test_bad_input import RATED
from tests.parlour import buttons


@pytest.fixture
async def p(p):
    await p.edit(p.ada, skills="Lore 3 hearts\nReading 1 hearts\nRowing 1", last="2")
    await p.prepare("the ghul", 3)
    await p.do(p.narrator, "antagonist enter", name="the ghul")
    return p


async def test_a_choice_keeps_all_that_was_typed_outlives_a_restart_and_applies_once(p):
    typed = {"skill": "Rowing", "against": "ghoul", "risk": 2, "note": "*ghoul* {0}"}
    which = await p.refused(p.ada, "test", "Which Quality", **typed)
    await p.restart()
    near = await p.unchanged(p.press(p.ada, which, "Spades"), "Did you mean “the ghul”")
    drawn = await p.press(p.ada, near, "the ghul")
    assert "Rowing against **the ghul**" in drawn.text
    assert "*“\\*ghoul\\* {0}”*\n-# Spades ♠ 6, Risk 2" in drawn.text
    for question, label in ((near, "the ghul"), (near, "not on file"), (which, "Hearts")):
        await p.unchanged(p.press(p.ada, question, label), "done already")


async def test_a_draft_goes_with_its_person_and_after_a_month(p):
    first = await p.refused(p.ada, "test", "Which Quality", note="Mandrake")
    await p.wait(31 * 24)
    await p.unchanged(p.press(p.ada, first, "Spades"), "Type it again")
    await p.refused(p.ada, "test", "Which Quality", note="Mandrake")
    await p.confirm(p.ada, "my forget")
    assert b"Mandrake" not in p.bytes_on_disk()


async def test_of_two_protagonists_the_one_with_the_wound_gift_or_skill_is_meant(p):
    await p.edit(p.ada, gifts="Second sight 0")
    await p.join(p.ada, "Meeks")
    await p.do(p.narrator, "condition", who="Ada", name="Wounded", level=2)
    asked = await p.refused(p.ada, "grit damage", "already marked")
    assert "Ada" in (await p.press(p.ada, asked, "Reduce Wounded")).text
    await p.do(p.ada, "test", quality="clubs", as_="Meeks")
    asked = await p.refused(p.ada, "test", "no skill", skill="Lore")
    assert "Ada" in (await p.press(p.ada, asked, "As Ada")).text
    await p.do(p.ada, "test", quality="clubs", as_="Meeks")
    assert "Ada" in (await p.do(p.ada, "fortune gift", name="second sight")).text
    asked = await p.refused(p.narrator, "call", "Which one", who=f"<@{p.ada.id}>", quality="clubs")
    assert "Meeks" in (await p.press(p.narrator, asked, "Meeks")).text


async def test_a_slip_in_a_gift_is_asked_about_even_with_an_amount(p):
    await p.edit(p.ada, gifts="Second sight 2")
    slip = {"name": "Second sihgt", "amount": 1, "borrow": 1}
    asked = await p.refused(p.ada, "fortune gift", "or a new one", **slip)
    assert "**Second sihgt**" in (await p.press(p.ada, asked, "A new Gift")).text


async def test_a_skill_can_be_insisted_on(p):
    drawn = await p.do(p.ada, "test", skill="=Read 0", quality="clubs")
    assert "Read 0" in drawn.text


async def test_borrowing_is_offered_and_warns_first(p):
    asked = await p.refused(p.ada, "fortune time", "borrow:1", amount=2, note="Run")
    assert (asked.labels, "fall" in asked.text) == (["Borrow 1 (2 Doom)"], False)
    assert "less time" in (await p.press(p.ada, asked, "Borrow")).text
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=5)
    asked = await p.refused(p.ada, "fortune survival", "Doom would fall")
    assert "Doom falls for" in (await p.press(p.ada, asked, "⚠ Doom falls: borrow 1")).text


async def test_a_channel_with_no_table_offers_its_link_to_a_narrator(p):
    there = p.guild.create_text_channel("there")
    assert not (await p.refused(p.ada, "status", "no table", at=there)).labels
    asked = await p.refused(p.narrator, "call", "no table", at=there, who="Ada", quality="clubs")
    assert (await p.press(p.narrator, asked, "Link this channel")).pings == {p.ada.id}
    assert "now shares this table" in there.last_message.content


async def test_commands_are_named_as_mentions(p):
    assert "</test:" in (await p.refused(p.ada, "play", "`/test`")).message.content
    await p.restart()
    assert "</story start:" in (await p.ask(p.ada, "help")).message.content
    assert "</" not in (await p.do(p.ada, "fortune time", note="`/test`")).message.content


async def test_names(p):
    await p.join(p.basil, "Lee, Jack")
    assert "Ada's deck" in (await p.ask(p.ada, "deck", who="me")).text.replace("*", "")
    assert "**Ada**: Cold" in (await p.do(p.ada, "condition", who="me", name="Cold", level=1)).text
    assert await p.suggested(p.narrator, "call", "who", "Lee, J") == ["Lee, Jack"]
    (both,) = await p.suggested(p.narrator, "call", "who", "Ada, jack")
    call = await p.do(p.narrator, "call", who=both, quality="clubs", skill="Riding")
    assert "**Ada** and **Lee, Jack**: Corpus ♣, Riding" in call.text
    slip = await p.refused(p.narrator, "call", "or a new one", who="Ada", skill="Raeding")
    assert "Reading" in (await p.press(p.narrator, slip, "Reading")).text
    far = await p.refused(p.ada, "test", "no skill", quality="clubs", skill="lockpicking")
    called = await p.press(p.ada, far, "untrained")
    assert "lockpicking 0" in (await p.press(p.ada, called, "separate")).text
    await p.refused(p.cora, "join", "cannot both be called", name="A\u2060da", **RATED)


async def test_what_is_like_a_name_is_asked_about(p):
    await p.do(p.ada, "condition", who="Ada", name="Wounded", level=1)
    wound = await p.refused(p.ada, "condition", "or a new one", who="Ada", name="wound", level=2)
    assert "Wounded 1 → 2" in (await p.press(p.ada, wound, "Wounded")).text
    foe = await p.refused(p.basil, "test", "someone else", quality="clubs", against="ghu", rank=5)
    assert "**ghu** (rank 5)" in (await p.press(p.basil, foe, "not on file")).text
    signed = await p.refused(p.ada, "test", "or a level", skill="Lore +1")
    await p.press(p.ada, signed, "+1 to the cards")
    assert len((await p.table()).tests[-1].hand) == 6
    waiting = await p.do(p.cora, "test", quality="clubs", against="narrator", play="keep-fortune")
    form = await p.press(p.narrator, waiting, "Answer")
    asked = await p.unchanged(p.submit(p.narrator, form, name="Ghoul 2"), "part of a name")
    assert "`" not in asked.text
    assert (await p.press(p.narrator, asked, "Back to my form")).fields == ["Ghoul 2"]


async def test_damage_with_no_name_asks_where_there_is_a_condition(p):
    await p.do(p.narrator, "condition", who="Ada, ghul", name="Wounded", level=3)
    for person, command in (
        (p.ada, "grit damage"),
        (p.ada, "fortune damage"),
        (p.narrator, "doom damage"),
    ):
        asked = await p.refused(person, command, "not yet marked")
        assert " → " in (await p.press(person, asked, "Wounded")).text
    asked = await p.refused(p.ada, "grit damage", "not yet marked")
    assert "Wounded" not in (await p.press(p.ada, asked, "not yet marked")).text
    await p.refused(p.narrator, "doom gift", "is a protagonist", who="Ada", name="Dread")


async def test_foil_never_guesses_at_a_static_hand(p):
    await p.do(p.ada, "test", quality="clubs", against="narrator")
    await p.do(p.basil, "test", quality="clubs")
    await p.refused(p.narrator, "foil", "can change its result", rank=2)
    await p.do(p.ada, "play")
    assert (await p.do(p.narrator, "foil", rank=2)).pings == {p.ada.id}
    asked = await p.refused(p.narrator, "foil", "can change its result", rank=2)
    assert (await p.press(p.narrator, asked, "Basil")).pings == {p.basil.id}


async def test_a_second_cancel_or_undo_does_nothing_more(p):
    await p.do(p.ada, "test", quality="clubs", play="keep-fortune")
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    await p.do(p.narrator, "cancel", who="Ada")
    await p.refused(p.narrator, "cancel", "Nothing waits for Ada", who="Ada")
    question = await p.ask(p.narrator, "undo")
    await p.press(p.narrator, question, "Undo it")
    again = await p.unchanged(p.press(p.narrator, question, "Undo it"), "done already")
    assert again.labels == (await p.my_turn(p.narrator)).labels


async def test_the_protagonist_and_the_call_that_are_waiting_are_meant(p):
    crypt, attic = await p.thread("crypt"), await p.thread("attic")
    await p.do(p.narrator, "call", at=crypt, who="Ada", quality="clubs", rank=1)
    await p.do(p.narrator, "call", at=attic, who="Ada", quality="hearts", rank=1)
    await p.refused(p.ada, "draw", "several other places")
    for command in ("draw", "fortune success", "grit card", "play"):
        await p.join(p.ada, f"Twin of {command}")
        answer = await p.do(p.ada, command, at=attic)
        assert answer.text.startswith("**Ada " if command == "play" else "**Not yet played: Ada ")
        assert "Hearts against" in answer.text


async def test_a_player_undoes_their_own_last_action_if_it_drew_no_card(p):
    await p.do(p.ada, "test", quality="clubs", rank=1)
    await p.refused(p.ada, "undo", "drew no card")
    before = await p.table()
    left = await p.do(p.ada, "leave")
    await p.unchanged(p.press(p.basil, left, "Undo"), "Only a narrator")
    await p.prepare("the hound", 1)
    assert (await p.press(p.ada, left, "Undo")).labels[0] == "Play hand"
    table = await p.table()
    assert (table.story, table.protagonists) == (before.story, before.protagonists)
    assert len(table.antagonists) == 2
    await p.do(p.ada, "fortune time")
    await p.do(p.basil, "fortune time")
    await p.refused(p.ada, "undo", "table's last")


async def test_link_cannot_take_a_thread_from_another_table(p):
    thread, other = await p.thread("crypt"), p.guild.create_text_channel("other")
    await p.do(p.cora, "story start", at=other)
    await p.refused(p.cora, "table link", "another table", at=other, channel=thread)


async def test_odds_say_what_they_are_for(p):
    waiting = await p.ask(p.ada, "odds", skill="Lore", against="narrator")
    assert ("unopposed" in waiting.text, "Rank 10" in waiting.text) == (False, True)
    p.rng.stack("KC 2C")
    await p.do(p.ada, "test", quality="clubs")
    beside = (await p.ask(p.ada, "odds", skill="Lore")).text
    assert "for the next draw" in beside
    assert "by less than 1%" in beside


@pytest.mark.parametrize(
    ("command", "options", "saying"),
    [
        ("call", {"who": "everyone except Cora", "quality": "clubs"}, "**Ada** and **Basil**: "),
        ("call", {"who": "not Basil and Cora", "skill": "clubs"}, "**Ada** is called to test Corp"),
        ("call", {"who": "Ada, Cora", "skill": "Lore, spades"}, "**Cora**: Spades ♠, Lore"),
        ("test", {"as_": "Ada", "skill": "lore (spades)"}, "Testing Lore\n-# Spades"),
        ("test", {"as_": "Ada", "quality": "Lore"}, "Testing Lore\n-# Hearts"),
        ("test", {"as_": "Ada", "skill": "clubs", "against": "GM"}, "against the narrator"),
    ],
)
async def test_what_is_plain_acts_at_once(p, command, options, saying):
    assert saying in (await p.do(p.narrator, command, **options)).text


@pytest.mark.parametrize(
    ("command", "options", "label", "saying"),
    [
        ("call", {"who": "Ada", "skill": "Lore", "against": "5"}, "Rank 5", "against rank 5"),
        ("call", {"who": "Ada", "skill": "Lore", "against": "ghul rank 5"}, "ghul", "5, typed"),
        ("condition", {"who": "Ada", "name": "wounded 3"}, "Set it to 3", "Wounded 1 → 3"),
        ("condition", {"who": "Ada", "name": "Wounds", "add": 1}, "Wounded", "Wounded 1 → 2"),
        ("condition", {"who": "Ada", "name": "cut, cold", "add": 1}, "its name", "cut, cold 1"),
        ("track", {"name": "Gate 2"}, "its name", "**Gate 2**: 0"),
        ("antagonist remove", {"name": "gh"}, "Remove the ghul", "removed"),
    ],
)
async def test_what_is_not_plain_is_asked(p, command, options, label, saying):
    await p.do(p.ada, "condition", who="Ada", name="Wounded", level=1)
    asked = await p.refused(p.narrator, command, "", **options)
    assert saying in (await p.press(p.narrator, asked, label)).text


async def test_a_fix_is_red_for_what_it_does_and_not_for_how_it_reads(p):
    def styles(answer):
        return [discord.ButtonStyle(button["style"]) for button in buttons(answer.posted)]

    await p.edit(p.ada, gifts='"⚠ Dread" 1\nWard 6')
    which = await p.refused(p.ada, "fortune gift", "Which Gift?")
    assert which.labels[0].startswith("⚠")
    assert discord.ButtonStyle.danger not in styles(which)
    falls = await p.refused(p.ada, "fortune gift", "Doom would fall", name="Ward")
    assert styles(falls) == [discord.ButtonStyle.danger]
