"""Replies, edits and reminders, when Discord drops, refuses or delays them."""

import asyncio
import random
from copy import deepcopy
from dataclasses import replace

import pytest

from bot.chat.responder import CROWDED
from bot.store import import_file
from tests.campaign import campaign
from tests.helpers import as_file
from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import NARRATOR, PLAYERS

ADA = 101
CALLBACK, ORIGINAL = "POST /interactions/", "PATCH /webhooks/"
POST = "POST /channels/"


@pytest.fixture
async def bot(discord, path):
    process = await discord.start(path)
    await discord.seat(1)
    return process


async def remind(discord, bot, path):
    """Let every wait fall due, and have the bot look."""
    await stop(bot)
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET wake = 0")
    return await discord.start(path, PROMPT)


def reminded(discord):
    return [int(each["channel_id"]) for each in discord.posts if "is waiting" in each["content"]]


@pytest.mark.parametrize("way", ["drop", "lose the receipt"])
async def test_a_text_reply_whose_connection_drops_is_shown_once(discord, bot, path, way):
    discord.broken[CALLBACK] = [way]
    answer = await discord.slash(ADA, 1, "fortune time")
    await stop(bot)
    assert "Doom 5" in answer.text
    assert (discord.broken[CALLBACK], discord.posts, answer.followups) == ([], [], [])
    saved = sql(path, "SELECT message FROM actions WHERE interaction = ?", answer.interaction)
    assert saved == [(answer.message["id"],)]


@pytest.mark.parametrize("way", ["drop", "lose the receipt"])
async def test_slow_work_is_written_over_its_defer_even_if_that_drops(discord, bot, way):
    discord.broken |= {CALLBACK: [way], ORIGINAL: [way]}
    answer = await discord.slash(NARRATOR, 1, "table export")
    await stop(bot)
    assert (answer.private, answer.followups) == (True, [])
    assert import_file.load(discord.file(answer, ".json")).counter == 5


@pytest.mark.parametrize("way", ["drop", "lose the receipt"])
async def test_a_posted_result_whose_connection_drops_is_shown_once(discord, bot, way):
    await discord.slash(NARRATOR, 1, "table link", channel=2)
    await discord.slash(NARRATOR, 2, "call", who="Ada", quality="clubs")
    turns = await discord.finished(await discord.slash(ADA, 1, "my turns"))
    discord.broken[POST] = [way]
    await discord.press(ADA, turns, "Draw")
    await stop(bot)
    assert (discord.broken[POST], len(discord.posts)) == ([], 1)


@pytest.mark.parametrize("way", ["drop", "lose the receipt"])
async def test_a_form_whose_connection_drops_is_sent_again(discord, bot, way):
    discord.broken[CALLBACK] = [way]
    opened = await discord.slash(ADA, 1, "sheet edit")
    assert not (await discord.submit(ADA, opened, Name="Adah")).private
    assert ("WARNING" in await stop(bot), opened.followups) == (False, [])


async def test_a_phone_shows_a_reopened_form_with_what_was_typed(discord, bot):
    for typed in ("clubs raven", "clubs crow"):
        opened = await discord.slash(ADA, 1, "sheet edit")
        refused = await discord.submit(ADA, opened, Qualities=typed)
        assert typed in str((await discord.press(ADA, refused, "Back to my form")).form)


@pytest.mark.parametrize("gone", ["from the message", "from the store"])
async def test_replacing_a_table_with_a_file_that_has_gone_says_what_to_do(
    discord, bot, path, gone
):
    asked = await discord.slash(NARRATOR, 1, "table import", file=as_file(campaign(20)))
    await discord.finished(asked)
    (asked.message["attachments"] if gone == "from the message" else discord.files).clear()
    answer = await discord.finished(await discord.press(NARRATOR, asked, "Replace"))
    assert "no longer has that file" in answer.text
    assert sql(path, "SELECT counter FROM tables") == [(5,)]


@pytest.mark.parametrize("failures", [1, 9])
async def test_a_delete_is_reported_though_its_answer_fails(discord, bot, path, failures):
    question = await discord.slash(NARRATOR, 1, "table delete")
    discord.broken[CALLBACK] = [400] * failures
    pressed = asyncio.create_task(discord.press(NARRATOR, question, "Erase"))
    await discord.faulted.wait()
    await stop(bot)
    pressed.cancel()
    said = [each["content"] for each in discord.messages.values()]
    assert sum("has erased this table" in each for each in said) == 1
    assert not [each for each in said if "failed" in each]
    assert sql(path, "SELECT * FROM tables") == []


@pytest.mark.parametrize("failures", [1, 9])
async def test_an_import_is_reported_though_its_answer_fails(discord, bot, failures):
    discord.broken[ORIGINAL] = [400] * failures
    answer = await discord.slash(NARRATOR, 2, "table import", file=as_file(campaign(20)))
    await stop(bot)
    assert ("Imported" in answer.text) == (failures == 1)
    said = [each["content"] for each in discord.messages.values()]
    assert [each for each in said if "has been imported" in each]
    assert not [each for each in said if "failed" in each]


async def test_a_private_thread_without_the_bot_says_how_to_add_it(discord, bot, path):
    discord.threads[900], discord.shut_out = (1, True), {900}
    call = await discord.slash(NARRATOR, 900, "call", who="Ada", quality="clubs")
    assert (call.private, "Mention me here" in call.text) == (True, True)
    called = await discord.press(NARRATOR, call, "Call, but add nobody")
    drawn = await discord.slash(ADA, 900, "draw")
    assert f"<@{NARRATOR}>" in drawn.text  # who has acted there, and so is in it
    await until(lambda: called.followups + drawn.followups)  # whichever of them made the edit
    told, *_ = called.followups + drawn.followups
    assert "Mention me in it once" in told["content"]
    assert told["flags"] & 64
    again = await discord.slash(NARRATOR, 900, "call", who="Ada", quality="clubs")
    assert f"<@{ADA}>" in again.text
    bot = await remind(discord, bot, path)
    await until(lambda: sql(path, "SELECT 1 FROM refusals"))
    assert "mention me there" in (await discord.slash(ADA, 900, "status")).text

    discord.shut_out.clear()
    await discord.slash(NARRATOR, 900, "table settings", remind_after="24")
    await until(lambda: reminded(discord) == [900])
    before, drawn = again.text, await discord.slash(ADA, 900, "draw")
    await stop(bot)
    assert (again.text != before, drawn.followups) == (True, [])


async def test_no_reminder_goes_to_an_unlinked_channel_or_its_threads(discord, bot, path):
    discord.threads |= {901: (1, False), 902: (2, False), 903: (3, False), 904: (4, False)}
    for channel in (2, 3, 4):
        await discord.slash(NARRATOR, 1, "table link", channel=channel)
    for place, name in zip((1, 2, 3, 4, 901, 902, 903, 904), [*PLAYERS.values()] * 2, strict=True):
        assert not (await discord.slash(NARRATOR, place, "call", who=name, quality="clubs")).private
    for channel in (3, 4):
        await discord.slash(NARRATOR, 1, "table link", channel=channel, remove=True)
    await discord.slash(NARRATOR, 4, "story start")
    bot = await remind(discord, bot, path)
    await until(lambda: len(reminded(discord)) >= 4)
    await stop(bot)
    assert sorted(reminded(discord)) == [1, 2, 901, 902]


async def test_a_hung_reminder_holds_up_no_other(discord, bot, path):
    for channel in (2, 3):
        await discord.seat(channel)
    for channel in (1, 2, 3):
        await discord.slash(NARRATOR, channel, "call", who="Ada", quality="clubs")
    discord.broken["POST /channels/1/"] = "silence"
    await remind(discord, bot, path)
    await until(lambda: sorted(reminded(discord)) == [2, 3])
    assert sql(path, "SELECT sent FROM reminders WHERE table_id = 1") == []  # it is still due


async def test_hung_edits_cost_nobody_a_picture(discord, bot):
    discord.broken["PATCH /channels/"] = "silence"
    for channel in range(2, CROWDED + 4):
        await discord.seat(channel)
        await discord.slash(NARRATOR, channel, "call", who="everyone", quality="clubs")
        await discord.slash(ADA, channel, "draw")
    assert discord.faulted.is_set()
    assert (await discord.slash(ADA, 1, "test", quality="clubs")).picture


async def test_simultaneous_presses_leave_the_board_true(discord, bot):
    rng, channels = random.Random(9), range(2, 32)
    discord.edit_delay = lambda: rng.choice([0, 0.02, 0.15])

    async def move(person, board):
        await asyncio.sleep(rng.choice([0, 0, 0.01, 0.03]))
        if person % 2:
            await discord.turn(person, board, "Pass")
        else:
            channel = board.message["channel_id"]
            await discord.slash(
                person, channel, "test", quality="clubs", rank=2, play="keep-fortune"
            )
        await discord.turn(person, board, "Defend:")

    call = await discord.slash(NARRATOR, 1, "call", who="everyone", quality="clubs")
    for person in PLAYERS:  # it holds at all the server's tables
        await discord.turn(person, call, "Look first: on")
    expected = []
    for channel in channels:
        await discord.seat(channel)
        await discord.slash(NARRATOR, channel, "antagonist add", name="ghul", rank=2)
        board = await discord.slash(NARRATOR, channel, "round", against="ghul", defend="clubs")
        as_seen = replace(board, message=deepcopy(board.message))
        movers = rng.sample(list(PLAYERS), rng.choice([3, 4]))
        await asyncio.gather(*(move(person, as_seen) for person in movers))
        expected.append((board, set(PLAYERS) - set(movers)))
    await stop(bot)
    for board, out in expected:
        for person, name in PLAYERS.items():
            (line,) = (each for each in board.text.splitlines() if each.startswith(f"**{name}**"))
            assert ("to act" in line, "to defend" in line) == (person in out,) * 2, board.text
    for channel, (_, out) in zip(channels, expected, strict=True):
        here = [m for m in discord.messages.values() if int(m["channel_id"]) == channel]
        *older, newest = sorted(
            (m for m in here if not m["flags"] & 64), key=lambda m: int(m["id"])
        )
        assert [m["content"] for m in older if "n1:spend" in str(m["components"])] == []
        assert [m["content"] for m in older if "Waiting for" in m["content"]] == []
        waited = [PLAYERS[person] for person in out] or ["the narrator"]
        assert f"Waiting for {waited[0]} · " in newest["content"]
        assert "n1:spend" in str(newest["components"])


@pytest.mark.parametrize("fault", [503, "drop"])
async def test_an_edit_that_fails_in_passing_is_made_again(discord, bot, fault):
    call = await discord.slash(NARRATOR, 1, "call", who="everyone", quality="clubs")
    discord.broken["PATCH /channels/"] = [fault, fault]
    await discord.slash(ADA, 1, "draw", play="keep-fortune")
    await until(lambda: "• **Ada**" in call.text)
    assert discord.broken["PATCH /channels/"] == []
