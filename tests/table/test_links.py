"""A linked channel is private unless every seated player can see it."""

import discord
import pytest

from tests.fight import field
from tests.parlour import readable

SHUT = discord.PermissionOverwrite(view_channel=False)


def hidden_from(p, *people):
    return p.guild.create_text_channel("attic", overwrites=dict.fromkeys(people, SHUT))


async def is_private(p, at, reader=None):
    """Call for a test there, and say whether that is kept from a player's look-ups."""
    await p.prepare("the wight", 2)
    call = {"who": "Ada", "quality": "clubs", "against": "the wight", "note": "a cold hand"}
    await p.do(p.narrator, "call", at=at, **call)
    status = (await p.ask(reader or p.basil, "status")).text
    transcript = (await p.ask(p.narrator, "table export")).file(".txt").decode()
    assert ("wight" in status) == ("a cold hand" in transcript)
    return "wight" not in status


@pytest.mark.parametrize("what", ["channel", "thread in it", "linked thread"])
async def test_one_that_a_player_cannot_see_is_private_and_the_reply_says_so(p, what):
    attic = hidden_from(p, p.basil)
    at = attic if what == "channel" else await p.thread("loft", parent=attic)
    linked = await p.do(p.narrator, "table link", channel=at if what == "linked thread" else attic)
    assert "It is private, since not every player can see it" in linked.text
    assert "Basil" not in linked.text
    assert await is_private(p, at)


async def test_one_hidden_by_a_role_is_private(p):
    role = p.guild.create_role("the living")
    dunstan = p.guild.add_member(p.env.create_user("dunstan"), roles=[role])
    await p.join(dunstan, "Dunstan")
    attic = hidden_from(p, role)
    await p.do(p.narrator, "table link", channel=attic)
    assert await is_private(p, attic, dunstan)


async def test_one_that_all_who_are_seated_can_see_is_open(p):
    attic = hidden_from(p, p.member("stranger"))
    assert "It is open" in (await p.do(p.narrator, "table link", channel=attic)).text
    assert not await is_private(p, attic)


async def test_it_is_private_if_discord_will_not_say(p):
    attic = hidden_from(p, p.member("stranger"))
    p.env.inject_error("GET", "/guilds/*/members/*", status=503, times=None)
    assert "I cannot tell" in (await p.do(p.narrator, "table link", channel=attic)).text
    assert await is_private(p, attic)


async def test_the_button_that_links_a_channel_decides_too(p):
    attic = hidden_from(p, p.basil)
    await p.press(p.narrator, await p.ask(p.narrator, "status", at=attic), "Link this channel")
    assert await is_private(p, attic)


@pytest.mark.parametrize("how", ["join", "hand over", "come back", "undo a leaving", "import"])
async def test_seating_one_who_cannot_see_it_makes_it_private(p, how):
    dunstan = p.member("dunstan")
    if how not in ("join", "hand over"):
        await p.join(dunstan, "Dunstan")
        file = await p.export()
        await p.do(dunstan, "leave")
    attic = hidden_from(p, dunstan)
    await p.do(p.narrator, "table link", channel=attic)
    if how == "undo a leaving":
        await p.confirm(p.narrator, "undo")
    elif how == "hand over":
        await p.do(p.narrator, "table player", who="Cora", user=dunstan)
    elif how == "import":
        await p.confirm(p.narrator, "table import", file=("table.json", file))
    else:
        await p.join(dunstan, "Dunstan")
    assert f"<#{attic.id}> is now private" in p.public()[-1].content
    assert await is_private(p, attic, dunstan)


async def test_only_a_narrator_opens_it_again_and_then_it_stays_open(p):
    attic = hidden_from(p, p.basil)
    await p.do(p.narrator, "table link", channel=attic)
    await p.do(p.basil, "leave")
    await p.wait(1)
    await p.refused(p.narrator, "table link", "and is private", channel=attic)
    await p.join(p.basil, "Basil")
    await p.refused(p.ada, "table link", "Only a narrator", channel=attic, private=False)
    await p.do(p.narrator, "table link", channel=attic, private=False)
    await p.join(p.member("dunstan"), "Dunstan")
    await p.restart()
    await p.wait(1)
    assert not await is_private(p, attic)


@pytest.mark.parametrize("hidden", [True, False])
async def test_a_link_from_before_the_upgrade_is_decided_once(p, hidden):
    attic = hidden_from(p, p.basil if hidden else p.member("stranger"))
    await p.do(p.narrator, "table link", channel=attic, private=False)
    await p.do(p.ada, "test", at=attic, quality="hearts", note="an old whisper")
    await p.sql("UPDATE places SET cleared = ''")  # as the migration leaves it
    before = len(p.public())
    for _ in range(2):
        await p.restart()
    assert ["is now private" in x.content for x in p.public()[before:]] == [True] * hidden
    assert await is_private(p, attic) == hidden
    assert (b"whisper" in (await p.ask(p.narrator, "table export")).file(".txt")) != hidden


async def test_one_that_is_yet_to_be_decided_is_private_meanwhile(p):
    attic = hidden_from(p, p.basil)
    await p.do(p.narrator, "table link", channel=attic, private=False)
    await p.sql("UPDATE places SET cleared = ''")
    assert await is_private(p, attic)


async def test_shutting_a_player_out_later_makes_it_private(p):
    attic = hidden_from(p)
    await p.do(p.narrator, "table link", channel=attic)
    channel = p.env.bot.get_channel(attic.id)
    for person, is_told in ((p.member("stranger"), False), (p.basil, True)):
        await channel.set_permissions(await channel.guild.fetch_member(person.id), overwrite=SHUT)
        await p.env.settle()
        assert ("is now private" in p.public()[-1].content) == is_told
    assert await is_private(p, attic)


@pytest.mark.parametrize("command", ["round", "call"])
async def test_everyone_leaves_out_one_who_cannot_see_an_open_place(p, command):
    attic = hidden_from(p, p.basil)
    await p.do(p.narrator, "table link", channel=attic, private=False)
    options = {"who": "everyone", "quality": "clubs"} if command == "call" else {}
    for at in (attic, await p.thread("loft", parent=attic)):
        answer = await p.do(p.narrator, command, at=at, **options)
        assert answer.pings == {p.ada.id, p.cora.id}
        assert "Cannot see this place, so skipped: Basil" in readable(answer.text)
    table = await p.table()
    waited_on = [*table.awaited, *(part for round in table.rounds for part in round.parts)]
    assert {table.protagonist(each.who).name for each in waited_on} == {"Ada", "Cora"}


async def test_a_forgotten_player_is_not_left_among_those_who_could_see_it(p):
    await p.do(p.narrator, "table link", channel=hidden_from(p))
    await p.confirm(p.basil, "my forget")
    assert str(p.basil.id).encode() not in p.bytes_on_disk()


@pytest.mark.parametrize("how", ["command", "test", "button", "a narrator's button"])
async def test_a_call_made_in_private_is_finished_in_private_after_an_opening(p, how):
    await p.look_first(False, p.ada)
    attic = hidden_from(p, p.basil)
    await p.do(p.narrator, "table link", channel=attic)
    assert await is_private(p, attic)
    call = p.public(attic)[-1]
    opened = await p.do(p.narrator, "table link", channel=attic, private=False)
    assert "ends in private" in opened.text
    await p.refused(p.narrator, "draw", "with its buttons", at=attic, as_="Ada")
    await p.do(p.narrator, "call", at=attic, who="Cora", quality="hearts")
    if "button" in how:
        drawn = await p.press(p.narrator if "narrator" in how else p.ada, call, "Draw")
    else:
        asked = {"command": "draw"} if how == "command" else {"command": "test", "quality": "clubs"}
        drawn = await p.do(p.ada, asked.pop("command"), at=attic, play="keep-fortune", **asked)
    assert "the wight" in drawn.text
    read = (await p.ask(p.basil, "status")).text + (await p.ask(p.basil, "log")).text
    assert "wight" not in read
    assert "**Cora** is to draw" in read


@pytest.mark.parametrize("private", [True, False], ids=["closed", "opened"])
async def test_a_round_goes_on_when_its_channel_is_closed_or_opened(p, fight, private):
    attic = hidden_from(p, p.basil)
    await p.do(p.narrator, "table link", channel=attic, private=not private)
    form = await p.ask(p.narrator, "round", at=attic, plan=True)
    board = await p.fill(p.narrator, form, attacks="the ghul: Ada (Dodge)", who="Ada")
    await p.do(p.narrator, "table link", channel=attic, private=private)
    await p.do(p.narrator, "call", at=attic, who="Ada", skill="Dodge", against="a thug")
    assert "**a thug** (rank 1) → Ada" in p.text_now(board)
    for label in ("Pass", "Defend: the ghul", "Defend: a thug"):
        await p.press(p.ada, await p.press(p.ada, p.public(attic)[-1], "My turn"), label)
    form = await p.press(p.narrator, p.public(attic)[-1], "Next round")
    assert field(form, "Attacks") == "the ghul: Ada (Dodge)\na thug: Ada (Dodge)"
    assert "thug" not in (await p.ask(p.basil, "status")).text


async def test_a_wait_for_one_who_was_shut_out_goes_straight_to_the_narrator(p):
    attic = hidden_from(p, p.basil)
    await p.do(p.narrator, "table link", channel=attic)
    asked = await p.ask(p.narrator, "call", at=attic, who="Basil", quality="clubs")
    await p.press(p.narrator, asked, "Call anyway")
    (sent,) = await p.wait(48)
    assert sent.ping_user_ids == [p.narrator.id]


@pytest.mark.parametrize("how", ["an edit", "the upgrade", "a handing over"])
@pytest.mark.parametrize("wait", ["round", "call"])
async def test_what_is_under_way_stops_waiting_for_one_who_is_shut_out(p, wait, how):
    dunstan, attic = p.member("dunstan"), hidden_from(p)
    await p.do(p.narrator, "table link", channel=attic)
    options = {"who": "everyone", "quality": "clubs"} if wait == "call" else {}
    posted = await p.do(p.narrator, wait, at=attic, **options)
    for player in (p.ada, p.cora):
        await p.press(player, await p.press(player, posted, "My turn"), "Pass")
    channel = p.env.bot.get_channel(attic.id)
    shut_out = await channel.guild.fetch_member((dunstan if "hand" in how else p.basil).id)
    if how == "the upgrade":
        await p.env.bot.remove_cog("Upkeep")
        await p.sql("UPDATE places SET cleared = ''")
    await channel.set_permissions(shut_out, overwrite=SHUT)
    await p.env.settle()
    if how == "the upgrade":
        await p.restart()
    elif how == "a handing over":
        await p.do(p.narrator, "table player", who="Basil", user=dunstan)
    handed_back = p.public(attic)[-1]
    assert ("Round 1 is done" if wait == "round" else "call is answered") in handed_back.content
    assert handed_back.ping_user_ids == [p.narrator.id]
    assert not (await p.table()).awaited
    assert (
        "Imported"
        in (await p.confirm(p.narrator, "table import", file=("t.json", await p.export()))).text
    )
