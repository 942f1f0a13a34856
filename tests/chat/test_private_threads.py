"""A mention adds its person to a private thread, so only those in it are mentioned."""

import re

import discord
import pytest

from tests.parlour import readable


@pytest.fixture
async def cellar(p):
    """A private thread of the narrator and Ada."""
    await p.prepare("the ghul", 2)
    return await p.thread("cellar", private=True)


def invited(p, at):
    said = [each.content for each in p.public(at)]
    mentioned = {int(id) for text in said for id in re.findall(r"<@(\d+)>", text)}
    pinged = {id for each in p.public(at) for id in each.ping_user_ids}
    return (mentioned | pinged) - {p.narrator.id, p.ada.id}


async def waited_on(p):
    table = await p.table()
    parts = (part.who for round in table.rounds for part in round.parts)
    return {table.protagonist(who).name for who in (*parts, *(t.who for t in table.awaited))}


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("round", {}),
        ("round", {"against": "the ghul", "defend": "clubs", "who": "everyone but Cora"}),
        ("call", {"who": "everyone", "quality": "clubs"}),
    ],
)
@pytest.mark.parametrize("kind", ["thread", "channel", "thread in a channel"])
async def test_everyone_means_those_who_can_see_the_place(p, cellar, kind, command, options):
    at = cellar
    if kind != "thread":
        shut = dict.fromkeys((p.basil, p.cora), discord.PermissionOverwrite(view_channel=False))
        at = p.guild.create_text_channel("attic", overwrites=shut)
        await p.do(p.narrator, "table link", channel=at, private=True)
        at = at if kind == "channel" else await p.thread("loft", parent=at)
    answer = await p.do(p.narrator, command, at=at, **options)
    assert (answer.pings, await waited_on(p)) == ({p.ada.id}, {"Ada"})
    assert not re.search("Basil|Cora", answer.text)
    await p.refused(p.narrator, "call", "Basil, so nothing", at=at, who="Basil", quality="clubs")


async def test_the_form_a_condition_and_a_secret_test_know_who_everyone_is(p, cellar):
    form = await p.ask(p.narrator, "round", at=cellar, plan=True)
    board = await p.fill(p.narrator, form, attacks="the ghul: everyone (clubs)")
    hurt = await p.do(p.narrator, "condition", at=cellar, who="everyone", name="Cold", add=1)
    secret = await p.ask(p.narrator, "call", at=cellar, who="all", quality="clubs", secret=True)
    for answer in (board, hurt, secret):
        assert re.findall("Ada|Basil|Cora", answer.text)[0] == "Ada"
        assert not re.search("Basil|Cora", answer.text)


async def test_a_bystander_is_named_and_never_mentioned(p, cellar):
    await p.do(p.narrator, "table narrator", at=cellar, user=p.cora)
    hurt = await p.do(p.narrator, "condition", at=cellar, who="Ada, Basil", name="Cold", add=1)
    assert (hurt.pings, "Basil's player (not here)" in hurt.text) == ({p.ada.id}, True)
    await p.confirm(p.narrator, "undo", at=cellar)
    await p.do(p.narrator, "table tokens", at=cellar, from_="pool", to="Doom", amount=9)
    await p.do(p.narrator, "table player", at=cellar, who="Cora", user=p.basil)
    for command in ("status", "log"):
        await p.press(p.ada, await p.ask(p.ada, command, at=cellar), "Share")
    assert "Doom falls" in "".join(each.content for each in p.public(cellar))
    assert not invited(p, cellar)


@pytest.mark.parametrize("adds", [False, True])
@pytest.mark.parametrize("how", ["call", "round", "form"])
async def test_calling_a_bystander_by_name_asks_first(p, cellar, how, adds):
    if how == "form":
        form = await p.ask(p.narrator, "round", at=cellar, plan=True)
        attempt = p.fill(p.narrator, form, attacks="the ghul: Ada, Basil (clubs)")
    else:
        options = {"quality": "clubs"} if how == "call" else {}
        attempt = p.ask(p.narrator, how, at=cellar, who="Ada, Basil", **options)
    asked = await p.unchanged(attempt, "can read all of it")
    await p.restart()
    called = await p.press(p.narrator, asked, "and add Basil" if adds else "add nobody")
    assert called.pings == {p.ada.id, *[p.basil.id] * adds}
    assert (invited(p, cellar), await waited_on(p)) == ({*[p.basil.id] * adds}, {"Ada", "Basil"})


async def test_one_who_leaves_the_thread_is_not_added_back(p, cellar):
    p.env.backend.add_thread_member(cellar.id, p.basil.id)
    board = await p.do(p.narrator, "round", at=cellar, against="the ghul", defend="clubs")
    assert board.pings == {p.ada.id, p.basil.id}
    p.env.backend.remove_thread_member(cellar.id, p.basil.id)
    await p.turn(p.ada, "Pass", "Defend:", "Play hand", at=cellar)
    assert "Basil's player (not here)" in p.text_now(board)
    await p.restart()
    reminders = [*await p.wait(49), *await p.wait(49)]
    assert [set(each.ping_user_ids) for each in reminders] == [set(), {p.narrator.id}]
    await p.confirm(p.narrator, "cancel", who="Basil")  # from outside, so it is told there
    assert "void" in readable(p.public(cellar)[-1].content)
    assert not invited(p, cellar)


@pytest.mark.parametrize("status", [403, 503])
async def test_if_discord_will_not_say_who_is_in_it_nobody_is_added_unasked(p, cellar, status):
    p.env.inject_error("GET", "/channels/*/thread-members/*", status=status, times=None)
    await p.do(p.ada, "test", at=cellar, quality="clubs")
    asked = await p.refused(p.narrator, "round", "players of Basil and Cora", at=cellar)
    assert (await p.press(p.narrator, asked, "add nobody")).pings == {p.ada.id}
    assert not invited(p, cellar)


async def test_an_open_thread_asks_discord_nothing(p):
    p.env.inject_error("GET", "/channels/*/thread-members/*", status=404, code=10007, times=None)
    board = await p.do(p.narrator, "round", at=await p.thread("yard"))
    assert board.pings == {p.ada.id, p.basil.id, p.cora.id}


async def test_one_who_leaves_a_tables_own_idle_thread_is_not_added_back(bare):
    p, den = bare, await bare.thread("den", private=True)
    await p.do(p.narrator, "story start", at=den, separate=True)
    p.env.backend.add_thread_member(den.id, p.basil.id)
    await p.join(p.basil, "Basil", at=den)
    await p.do(p.narrator, "call", at=den, who="Basil", quality="clubs")
    p.env.backend.remove_thread_member(den.id, p.basil.id)
    p.env.bot.get_guild(p.guild.id)._remove_thread(den)
    (reminder,) = await p.wait(49)
    assert "Basil's player (not here)" in reminder.content


@pytest.mark.parametrize("command", ["undo", "cancel"])
async def test_taking_back_an_open_test_from_the_thread_tells_its_player(p, cellar, command):
    await p.do(p.basil, "test", quality="clubs", play="keep-fortune")
    before = len(p.public())
    if command == "undo":
        answer = await p.confirm(p.narrator, "undo", at=cellar)
    else:
        answer = await p.confirm(p.narrator, "cancel", at=cellar, who="Basil")
    assert answer.private
    assert [set(each.ping_user_ids) for each in p.public()[before:]] == [{p.basil.id}]
    assert not p.public(cellar)
    assert not [each for each in p.public() if str(cellar.id) in each.content]
