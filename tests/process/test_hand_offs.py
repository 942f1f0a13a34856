"""A hand-off is never lost, and shows twice only if the process dies before it can record it."""

import asyncio
import random
from collections import Counter

import pytest

from tests.helpers import FIXTURES
from tests.process.host import PROMPT, sql, stop, until
from tests.process.loopback import NARRATOR, PLAYERS, SEND

ADA, BASIL = 101, 102
CALLBACK, EDIT = "POST /interactions/", "PATCH /channels/"
POST = "POST /(channels|webhooks)/"  # any message but a first answer
HAND_OFFS = {"RoundOpened": "message", "FollowedOrders": "message", "RoundFinished": "report"}


@pytest.fixture
async def bot(discord, path):
    process = await discord.start(path, PROMPT)
    await discord.seat(1)
    return process


def saying(discord, words, channel=1):
    """The public messages that have these words."""
    there = (each for each in discord.messages.values() if each["channel_id"] == str(channel))
    return [each for each in there if words in each["content"] and not each["flags"] & 64]


def pings(discord, words):
    return [discord.pings[each["id"]] for each in saying(discord, words)]


def logged(path, event):
    return sql(path, "SELECT channel, message FROM actions WHERE instr(events, ?)", f'"{event}"')


async def make_overdue(path):
    """First let the bot look at the last action, or it would write over this."""
    await until(lambda: not sql(path, "SELECT 1 FROM tables WHERE wake <= strftime('%s') + 0"))
    sql(path, "UPDATE actions SET time = 0")
    sql(path, "UPDATE tables SET wake = 0")


async def kill(bot):
    bot.kill()
    await bot.communicate()


async def all_told(path):
    await until(lambda: not sql(path, "SELECT 1 FROM untold"))


async def killed_before_it_posts(discord, bot, path, attempt, hung=f"{CALLBACK}|{POST}"):
    """Kill the bot as it sends, and start it again."""
    discord.faulted.clear()
    discord.broken[hung] = "silence"
    pending = asyncio.create_task(attempt)
    await discord.faulted.wait()
    await kill(bot)
    pending.cancel()
    discord.broken.clear()
    bot = await discord.start(path, PROMPT)
    await all_told(path)
    return bot


async def test_a_board_is_posted_after_the_restart_and_kept_up_to_date(discord, bot, path):
    await killed_before_it_posts(discord, bot, path, discord.slash(NARRATOR, 1, "round"))
    assert pings(discord, "### Round 1") == [set(PLAYERS)]
    await discord.press(ADA, await discord.slash(ADA, 1, "status"), "Pass")
    await until(lambda: saying(discord, "**Ada** · passed"))


async def test_a_call_is_posted_after_the_restart(discord, bot, path):
    call = discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs", note="Listen")
    await killed_before_it_posts(discord, bot, path, call)
    assert pings(discord, "Listen") == [{ADA}]


async def test_a_hand_for_the_narrator_is_posted_after_the_restart(discord, bot, path):
    test = discord.slash(ADA, 1, "test", quality="clubs", against="narrator", play="keep-fortune")
    await killed_before_it_posts(discord, bot, path, test)
    assert pings(discord, "Narrator, answer Ada") == [{NARRATOR}]


async def test_a_summary_is_posted_after_the_restart_and_its_turn_is_not_again(discord, bot, path):
    await discord.slash(NARRATOR, 1, "round", who="Ada")
    test = discord.slash(ADA, 1, "test", quality="clubs", rank=1, play="keep-fortune", note="Hah")
    await killed_before_it_posts(discord, bot, path, test, POST)
    assert pings(discord, "Round 1 is done") == [{NARRATOR}]
    assert len(saying(discord, "Hah")) == 1


async def test_an_automatic_turn_is_posted_after_the_restart(discord, bot, path):
    await discord.slash(ADA, 1, "my orders", late="defend")
    await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
    await killed_before_it_posts(discord, bot, path, make_overdue(path))
    assert pings(discord, "Automatic") == [{ADA, NARRATOR}]


async def test_a_reminder_is_posted_after_the_restart(discord, bot, path):
    await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
    await killed_before_it_posts(discord, bot, path, make_overdue(path))
    await until(lambda: sql(path, "SELECT 1 FROM reminders WHERE sent"))
    assert pings(discord, "is waiting") == [{ADA}]


async def test_a_secret_test_is_not_posted_after_the_restart(discord, bot, path):
    call = discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs", secret=True)
    await killed_before_it_posts(discord, bot, path, call)
    assert discord.posts == []


async def test_an_upgrade_leaves_nothing_old_to_post(discord, path):
    path.parent.mkdir()
    path.write_bytes((FIXTURES / "format-3.sqlite3").read_bytes())
    sql(path, "UPDATE actions SET message = '', report = ''")
    await discord.start(path)
    assert (sql(path, "SELECT * FROM untold"), discord.posts) == ([], [])


@pytest.mark.parametrize("way", ["drop", "lose the receipt", "fail late"])
async def test_a_summary_that_fails_shows_once_though_others_chat(discord, bot, way):
    board = await discord.slash(NARRATOR, 1, "round", who="Ada")
    discord.broken[POST] = [way]
    await discord.turn(ADA, board, "Pass")
    await stop(bot)
    assert discord.broken[POST] == []
    assert pings(discord, "Round 1 is done") == [{NARRATOR}]


@pytest.mark.parametrize("failures", [1, 3])
async def test_a_reminder_whose_receipt_is_lost_shows_once(discord, bot, path, failures):
    await discord.slash(NARRATOR, 1, "call", who="Ada", quality="clubs")
    discord.broken[POST] = ["lose the receipt"] * failures
    await make_overdue(path)

    def is_recorded():
        sql(path, "UPDATE tables SET wake = 0")
        return sql(path, "SELECT 1 FROM live_messages WHERE instr(messages, 'is waiting')")

    await until(is_recorded)
    assert pings(discord, "is waiting") == [{ADA}]


async def test_a_board_that_discord_py_sent_twice_is_still_edited(discord, bot, path):
    discord.broken[CALLBACK] = ["fail late"]
    board = await discord.slash(NARRATOR, 1, "round")
    await until(lambda: logged(path, "RoundOpened") == [("1", board.message["id"])])
    await discord.slash(NARRATOR, 1, "condition", who="Ada", name="Cold", add=1)
    await until(lambda: "Cold" in board.text)
    assert len(saying(discord, "### Round 1")) == 1


async def test_an_edit_that_an_archived_thread_refused_is_made_when_it_opens(discord, bot):
    discord.threads[900] = (1, False)
    call = await discord.slash(NARRATOR, 900, "call", who="Ada", quality="clubs")
    discord.archived.add(900)
    assert not (await discord.slash(NARRATOR, 1, "cancel", who="Ada #6")).private
    await until(lambda: any(each.startswith(f"{EDIT}900") for each in discord.requests))
    await discord.slash(BASIL, 1, "fortune time")
    assert call.message["components"]
    await discord.unarchive(900)
    await until(lambda: not call.message["components"])


@pytest.mark.parametrize("may_post", [True, False])
async def test_a_panels_result_is_an_ordinary_message_where_the_bot_may(discord, bot, may_post):
    await discord.deny(1, 0 if may_post else SEND)
    panel = await discord.press(ADA, await discord.slash(ADA, 1, "status"), "Spend")
    bought = await discord.press(ADA, panel, "time")
    await stop(bot)
    *results, next_panel = bought.followups
    assert (len(discord.posts), len(results)) == (may_post, not may_post)
    assert saying(discord, "less time: 1 Fortune") == [*discord.posts, *results]
    assert next_panel["flags"] & 64


async def test_a_first_answer_does_not_wait_for_an_edit_of_the_pressed_message(discord, bot):
    board = await discord.slash(NARRATOR, 1, "round")
    discord.broken[EDIT] = slow = asyncio.Event()
    await discord.press(ADA, await discord.slash(ADA, 1, "status"), "Pass")
    await until(lambda: any(each.startswith(EDIT) for each in discord.requests))
    await discord.turn(BASIL, board, "Pass")
    assert sum(each.startswith(EDIT) for each in discord.requests) == 1
    slow.set()
    await until(lambda: board.text.count("passed") == 2)


async def test_kill_9_during_next_round_and_orders_loses_no_hand_off(discord, bot, path, soak):
    rng, channels, tally = random.Random(27), range(1, 7), Counter()
    await asyncio.gather(*map(discord.seat, channels[1:]))
    for channel in channels:
        await discord.slash(NARRATOR, channel, "antagonist add", name="ghul", rank=2)
        await discord.slash(NARRATOR, channel, "round", against="ghul", defend="clubs")
    unrecorded = set()  # hand-offs that Discord had taken at a kill, unknown to the database

    def owed():
        """Each hand-off in the log: its event, and its message's id."""
        query = "SELECT {} FROM actions WHERE instr(events, '\"{}\"')"
        return [
            (event, id)
            for event, column in HAND_OFFS.items()
            for (id,) in sql(path, query.format(column, event))
        ]

    def hand_offs():
        words = ("### Round", "Automatic", " is done.**")
        return [each for c in channels for word in words for each in saying(discord, word, c)]

    async def kill_once_one_is_logged(bot, event, before, most_seconds):
        await until(lambda: len(logged(path, event)) > before)
        await asyncio.sleep(rng.uniform(0, most_seconds))
        await kill(bot)
        await asyncio.sleep(0.05)  # for requests that had left
        known = {id for row in sql(path, "SELECT message, report FROM actions") for id in row}
        unrecorded.update({each["id"] for each in hand_offs()} - known)
        tally["kills"] += 1
        tally["unposted or unrecorded at a kill"] += sum(not id for _, id in owed())
        discord.nonces.clear()  # as if the restart took too long for Discord to know them
        return await discord.start(path, PROMPT)

    for _ in range(15 if soak else 1):
        for player in PLAYERS:  # given again, so that nobody is marked away
            await discord.slash(player, 1, "my orders", late="defend")
        before = len(logged(path, "FollowedOrders")), len(logged(path, "RoundFinished"))
        await make_overdue(path)
        bot = await kill_once_one_is_logged(bot, "FollowedOrders", before[0], 0.6)
        await until(lambda b=before: len(logged(path, "RoundFinished")) == b[1] + len(channels))
        await all_told(path)

        forms = [
            await discord.press(NARRATOR, await discord.slash(NARRATOR, at, "status"), "Next round")
            for at in channels
        ]
        opened = len(logged(path, "RoundOpened"))
        load = [asyncio.create_task(discord.submit(NARRATOR, form)) for form in forms]
        bot = await kill_once_one_is_logged(bot, "RoundOpened", opened, 0.02)
        await all_told(path)
        for task in load:
            task.cancel()
        for form in forms:  # it is refused as stale, unless the kill came first
            await discord.submit(NARRATOR, form)
        await all_told(path)

    await stop(bot)
    for event, id in owed():
        assert id in discord.messages, f"a {event} was never posted"
        assert discord.pings[id] & ({NARRATOR} if event == "RoundFinished" else PLAYERS.keys())
        tally[event] += 1
    twice = {each["id"] for each in hand_offs()} - {id for _, id in owed()}
    print(dict(tally), "shown twice:", len(twice))
    assert twice <= unrecorded
