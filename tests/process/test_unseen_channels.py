"""Where commands work but edits and reminders cannot, people are told how to fix it."""

import pytest

from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import NARRATOR, RATED, SEND, SEND_IN_THREADS, VIEW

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
    await discord.slash(NARRATOR, 1, "table link", channel=2)
    await discord.deny(2, VIEW)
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
