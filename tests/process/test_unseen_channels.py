"""Where commands work but edits and reminders cannot, people are told how to fix it."""

import asyncio
import re

import pytest

from tests.helpers import FIXTURES
from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import GUILD, NARRATOR, PLAYERS, RATED, SEND, SEND_IN_THREADS, VIEW

ADA = 101


@pytest.fixture
async def bot(discord, path):
    return await discord.start(path, PROMPT)


def warnings(answer):
    return [line for line in answer.text.splitlines() if line.startswith("⚠")]


@pytest.mark.parametrize(
    ("at", "denied", "saying"),
    [
        (1, VIEW, "allow View Channel and Send Messages."),
        (1, SEND, "allow Send Messages."),
        (900, SEND_IN_THREADS, "allow Send Messages in Threads."),
        (901, 0, "Mention me in it once"),
        (1, SEND_IN_THREADS, None),
        (900, SEND, None),
    ],
)
async def test_starting_a_round_and_the_status_warn(discord, bot, at, denied, saying):
    discord.threads, discord.shut_out = {900: (1, False), 901: (1, True)}, {901}
    await discord.deny(1, denied)
    started = await discord.slash(NARRATOR, at, "story start", separate=at != 1)
    await discord.slash(ADA, at, "join", name="Ada", **RATED)
    board = await discord.slash(NARRATOR, at, "round")
    for answer in (started, board, await discord.slash(ADA, at, "status")):
        assert [saying in line for line in warnings(answer)] == ([True] if saying else [])


async def test_a_link_warns_of_the_channel_that_is_linked(discord, bot):
    await discord.seat(1)
    discord.denied[2] = VIEW  # as a channel option says, whatever the bot has cached
    (warning,) = warnings(await discord.slash(NARRATOR, 1, "table link", channel=2))
    assert "I cannot see <#2>" in warning
    assert not warnings(await discord.slash(NARRATOR, 1, "table link", channel=3))
    assert not warnings(await discord.slash(NARRATOR, 1, "table link", channel=2, remove=True))


async def test_the_channel_being_edited_is_the_one_checked(discord, bot):
    await discord.seat(1)
    await discord.deny(2, VIEW)
    await discord.slash(NARRATOR, 1, "table link", channel=2, private=False)
    seen, unseen = [await discord.slash(NARRATOR, at, "round") for at in (1, 2)]
    assert "<#2>" in warnings(await discord.slash(ADA, 1, "status"))[0]
    for at, name in ((1, "Cold"), (2, "Shaken")):
        await discord.slash(NARRATOR, at, "condition", who="Ada", name=name, add=1)
        await until(lambda name=name: name in seen.text)
    assert not [each for each in discord.requests if each.startswith("PATCH /channels/2/")]

    await discord.deny(2, 0)
    await discord.slash(NARRATOR, 1, "condition", who="Ada", name="Lost", add=1)
    await until(lambda: "Lost" in unseen.text)
    assert ("Cold" in unseen.text, warnings(unseen)) == (True, [])


async def test_a_refused_reminder_is_sent_once_the_bot_is_let_in(discord, bot, path):
    await discord.seat(1)
    await discord.deny(1, VIEW)
    await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET wake = 0")
    await until(lambda: sql(path, "SELECT 1 FROM refusals"))
    await discord.deny(1, 0)
    await until(lambda: discord.posts)
    await stop(bot)
    assert [f"<@{ADA}>" in each["content"] for each in discord.posts] == [True]


async def test_with_no_bot_member_a_forum_post_has_its_own_table(discord, path):
    discord.guilds.clear()
    discord.forums, discord.threads = {7}, {900: (7, False), 901: (7, False)}
    bot = await discord.start(path)
    for person, post in ((NARRATOR, 900), (ADA, 901)):
        started = await discord.slash(person, post, "story start")
        assert (started.private, "[invite me]" in started.text) == (False, True)
    await stop(bot)
    assert sql(path, "SELECT channel FROM places ORDER BY 1") == [("900",), ("901",)]


async def test_a_channel_hidden_from_the_bot_is_private_and_its_round_has_everyone(discord, bot):
    await discord.seat(1)
    await discord.deny(2, VIEW)
    linked = await discord.slash(NARRATOR, 1, "table link", channel=2)
    assert "It is private, since I cannot tell" in linked.text
    board = await discord.slash(NARRATOR, 2, "round")
    assert not board.private
    assert all(f"<@{player}>" in board.text for player in PLAYERS)
    assert "Round 1" not in (await discord.slash(ADA, 1, "status")).text


async def test_a_link_is_private_once_it_is_hidden_from_the_bot(discord, bot):
    await discord.seat(1)
    await discord.slash(NARRATOR, 1, "table link", channel=2)
    await discord.deny(2, VIEW)
    await until(lambda: discord.posts)
    assert discord.posts[0]["content"].startswith("<#2> is now private")


async def test_a_link_that_an_earlier_release_stored_is_decided_at_the_upgrade(discord, path):
    path.parent.mkdir()
    path.write_bytes((FIXTURES / "format-3.sqlite3").read_bytes())
    sql(path, "UPDATE tables SET guild = ?, channel = '1'", str(GUILD))
    sql(path, "DELETE FROM places")
    sql(
        path,
        "INSERT INTO places SELECT value, NULL, t.id, NULL, 0 FROM tables t, json_each('[1,2,3]')",
    )
    ((player,),) = sql(path, "SELECT json_extract(state, '$.protagonists[0].player') FROM tables")
    discord.hidden_from[2] = [int(player)]
    await discord.start(path, PROMPT)
    await until(lambda: sql(path, "SELECT 1 FROM places WHERE channel = '3' AND cleared != ''"))
    await until(lambda: sql(path, "SELECT channel FROM places WHERE private") == [("2",)])


@pytest.mark.parametrize("seconds", [0.3, 4], ids=["a short limit", "a long one"])
async def test_waiting_for_a_rate_limit_is_not_taken_for_being_shut_out(discord, bot, seconds):
    await discord.seat(1)
    await discord.slash(105, 1, "join", name="Edith", **RATED)
    discord.threads[900], discord.in_threads[900] = (1, True), {NARRATOR, 101, 102, 103, 105}
    discord.lookups = 5, seconds
    answer = await discord.slash(NARRATOR, 900, "round")
    assert answer.seconds < 3
    await until(lambda: any("### Round 1" in each["content"] for each in discord.messages.values()))
    (board,) = (each for each in discord.messages.values() if "### Round 1" in each["content"])
    assert not board["flags"] & 64
    assert re.findall(r"<@(\d+)>", board["content"]) == ["101", "102", "103", "105"]
    assert "Mention me" not in answer.text + board["content"]


async def test_a_slow_answer_costs_no_ping_and_no_edit(discord, bot):
    await discord.seat(1)
    discord.threads[900], discord.in_threads[900] = (1, True), {NARRATOR, ADA}
    drawn = await discord.slash(ADA, 900, "test", quality="clubs", against="narrator")
    discord.broken["thread-members"] = slow = asyncio.Event()
    played = await discord.press(ADA, drawn, "Play hand")
    slow.set()
    await until(lambda: discord.posts and "jump" in drawn.text)
    assert f"<@{NARRATOR}>" in discord.posts[0]["content"]
    assert (played.private, played.text) == (True, "-# Done.")


async def test_orders_wait_in_a_locked_thread_and_unlocking_it_sends_a_reminder(discord, bot, path):
    await discord.seat(1)
    discord.threads[900] = (1, False)
    await discord.slash(ADA, 1, "my orders", late="defend")
    await discord.slash(NARRATOR, 900, "call", who="Ada", quality="clubs")
    discord.locked.add(900)  # with no event, as while the bot was off
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET wake = 0")
    await until(lambda: sql(path, "SELECT 1 FROM refusals"))
    await discord.lock(900, False)
    await until(lambda: discord.posts)
    assert discord.posts[0]["content"].startswith("**The story is waiting.**")
    assert not sql(path, "SELECT 1 FROM actions WHERE instr(events, 'FollowedOrders')")


@pytest.mark.parametrize("hours_off", [0.5, 2])
async def test_orders_are_carried_out_only_after_a_short_stop(discord, bot, path, hours_off):
    await discord.seat(1)
    await discord.slash(ADA, 1, "my orders", late="defend")
    await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
    await until(lambda: sql(path, "SELECT 1 FROM meta WHERE key = 'running'"))
    await stop(bot)
    sql(path, "UPDATE meta SET value = value - ? WHERE key = 'running'", int(hours_off * 3600))
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET wake = 0")
    await discord.start(path, PROMPT)
    await until(lambda: discord.posts)
    assert ("Automatic" in discord.posts[0]["content"]) == (hours_off < 1)


async def test_an_interaction_with_no_channel_is_refused(discord, bot, path):
    refused = await discord.slash(NARRATOR, None, "story start")
    assert refused.private
    assert "did not say which channel" in refused.text
    assert sql(path, "SELECT * FROM tables") == []
