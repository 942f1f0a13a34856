"""What is told late reads as it would have on time, less whatever play has overtaken."""

import asyncio

import pytest

from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import NARRATOR, PLAYERS, SEND
from tests.process.test_hand_offs import (
    ADA,
    BASIL,
    CALLBACK,
    POST,
    all_told,
    killed_before_it_posts,
    logged,
    make_overdue,
    pings,
    saying,
)


@pytest.fixture
async def bot(discord, path):
    process = await discord.start(path, PROMPT)
    await discord.seat(1)
    return process


async def in_an_outage(discord, attempt):
    """Both tries of the answer fail, and both of the post that takes its place."""
    discord.broken |= {CALLBACK: ["drop"] * 2, POST: ["drop"] * 2}
    pending = asyncio.create_task(attempt)
    await until(lambda: not discord.broken[POST])
    pending.cancel()


async def catch_up(path):
    sql(path, "UPDATE untold SET time = 0")
    await all_told(path)


async def undo(discord):
    await discord.press(NARRATOR, await discord.slash(NARRATOR, 1, "undo"), "Undo it")


async def unmask(discord):
    await discord.slash(NARRATOR, 1, "antagonist add", name="Dr Crane", rank=2)
    entered = await discord.slash(NARRATOR, 1, "antagonist enter", name="Dr Crane", as_="a leech")
    await discord.press(NARRATOR, entered, "Unmask")
    await until(lambda: saying(discord, "Dr Crane"))
    return saying(discord, "Dr Crane")[0]["id"]


async def test_an_undo_that_is_killed_still_deletes_a_reveal(discord, bot, path):
    id = await unmask(discord)
    await all_told(path)
    question = await discord.slash(NARRATOR, 1, "undo")
    await killed_before_it_posts(discord, bot, path, discord.press(NARRATOR, question, "Undo it"))
    await until(lambda: f"DELETE /channels/1/messages/{id}" in discord.requests)


async def test_an_undo_that_is_killed_still_strikes_a_board(discord, bot, path):
    board = await discord.slash(NARRATOR, 1, "round")
    await all_told(path)
    question = await discord.slash(NARRATOR, 1, "undo")
    await killed_before_it_posts(discord, bot, path, discord.press(NARRATOR, question, "Undo it"))
    await until(lambda: "~~ · undone" in board.text)


async def test_a_late_undo_hands_off_as_a_timely_one_does(discord, bot, path):
    await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
    await discord.slash(NARRATOR, 1, "cancel", who="Ada")
    await undo(discord)
    await discord.slash(NARRATOR, 1, "cancel", who="Ada")
    await all_told(path)
    question = await discord.slash(NARRATOR, 1, "undo")
    await killed_before_it_posts(discord, bot, path, discord.press(NARRATOR, question, "Undo it"))
    timely, late = saying(discord, "Ada, draw your cards.")
    assert late["content"] == timely["content"]
    assert (discord.pings[late["id"]], bool(late["components"])) == ({ADA}, True)


async def test_a_cancelled_call_and_a_healed_wound_are_not_posted_late(discord, bot, path):
    call = discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs", doom=1)
    await in_an_outage(discord, call)
    await discord.slash(NARRATOR, 1, "cancel", who="Ada")
    for who, level in (("Basil", 0), ("Cora", 1)):
        wound = discord.slash(NARRATOR, 1, "condition", who=who, name="Wounded", level=2)
        await in_an_outage(discord, wound)
        await discord.slash(NARRATOR, 1, "condition", who=who, name="Wounded", level=level)
    await catch_up(path)
    assert [each["content"] for each in discord.posts] == ["**Cora**: Wounded 1\n<@103>"]


async def test_a_late_board_pings_only_those_who_must_still_act(discord, bot, path):
    await in_an_outage(discord, discord.slash(NARRATOR, 1, "round"))
    await discord.press(ADA, await discord.slash(ADA, 1, "status"), "Pass")
    await catch_up(path)
    assert pings(discord, "### Round 1") == [PLAYERS.keys() - {ADA}]


@pytest.mark.parametrize(("scene", "is_linked"), [(2, False), (900, False), (900, True)])
async def test_a_late_post_goes_only_where_the_table_still_is(discord, bot, path, scene, is_linked):
    discord.threads[900] = (2, False)
    await discord.slash(NARRATOR, 1, "table link", channel=2)
    await in_an_outage(discord, discord.slash(NARRATOR, scene, "call", who="Ada", quality="clubs"))
    if not is_linked:
        await discord.slash(NARRATOR, 1, "table link", channel=2, remove=True)
    await catch_up(path)
    assert len(saying(discord, "is called", scene)) == is_linked


@pytest.mark.parametrize("is_back", [False, True])
async def test_being_marked_away_is_told_late_unless_they_are_back(discord, bot, path, is_back):
    await discord.slash(ADA, 1, "my orders", late="defend")
    for turn in range(1, 4):
        await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
        await all_told(path)
        discord.broken[POST] = ["drop"] * 4 if turn == 3 else []
        await make_overdue(path)
        await until(lambda turn=turn: len(logged(path, "FollowedOrders")) == turn)
    await until(lambda: not discord.broken[POST])
    if is_back:
        await discord.slash(ADA, 1, "fortune time")
    await catch_up(path)
    assert pings(discord, "is marked away") == ([] if is_back else [{ADA}])


@pytest.mark.parametrize("way", ["lose the receipt", "fail late", 503])
async def test_a_public_follow_up_shows_once(discord, bot, way):
    await discord.deny(1, SEND)
    board = await discord.slash(NARRATOR, 1, "round", who="Ada")
    discord.broken["POST /webhooks/"] = [way]
    await discord.turn(ADA, board, "Pass")
    await stop(bot)
    assert pings(discord, "Round 1 is done") == [{NARRATOR}]


@pytest.mark.parametrize(("fetching", "boards"), [(["drop"] * 2, 1), ("drop", 2)])
async def test_a_board_whose_id_is_lost_is_found_or_replaced(discord, bot, path, fetching, boards):
    discord.broken |= {CALLBACK: ["lose the receipt"], "GET /webhooks/": fetching}
    await discord.slash(NARRATOR, 1, "round")
    await all_told(path)
    await discord.press(BASIL, await discord.slash(BASIL, 1, "status"), "Pass")
    await until(lambda: saying(discord, "**Basil** · passed"))
    assert pings(discord, "### Round 1") == [set(PLAYERS), set()][:boards]


async def test_a_deleted_board_is_still_owed_after_a_refusal(discord, bot, path):
    board = await discord.slash(NARRATOR, 1, "round")
    await all_told(path)
    del discord.messages[board.message["id"]]
    discord.broken[POST] = [403]
    await discord.press(ADA, await discord.slash(ADA, 1, "status"), "Pass")
    await until(lambda: not discord.broken[POST])
    await discord.slash(BASIL, 1, "fortune time")
    await stop(bot)
    assert pings(discord, "### Round 1") == [set()]
