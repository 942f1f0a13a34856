import discord
import pytest


def sends(p):
    return [r for r in p.env.http_requests if r.method == "POST" and r.path.endswith("/messages")]


async def test_one_ping_then_the_narrator_once_then_silence(p):
    await p.look_first(False, p.basil)
    await p.do(p.narrator, "call", who="Ada, Basil", quality="clubs")
    await p.do(p.cora, "test", quality="clubs")
    assert await p.wait(47) == []
    await p.restart()
    (first,) = await p.wait(1)
    assert set(first.ping_user_ids) == {p.ada.id, p.basil.id}
    await p.press(p.basil, first, "Draw")
    await p.restart()
    assert await p.wait(47) == []
    (second,) = await p.wait(1)
    assert set(second.ping_user_ids) == {p.narrator.id}
    assert await p.wait(500) == []
    answer = await p.press(p.narrator, second, "My turn")
    for label in ("Act for a player…", "Act for Ada", "Draw: Corpus"):
        answer = await p.press(p.narrator, answer.panel, label)
    assert "A narrator acted for Ada" in answer.text


async def test_the_loop_itself_sends_them(p):
    await p.do(p.narrator, "table settings", remind_after="1h")
    await p.do(p.ada, "test", quality="clubs", rank=2)
    await p.env.advance_time(3700)
    assert "The story is waiting" in p.channel.last_message.content


async def test_a_narrator_who_is_waited_on_is_told_once(p):
    await p.do(p.ada, "test", quality="clubs", against="narrator", play="keep-fortune")
    (only,) = await p.wait(48)
    assert set(only.ping_user_ids) == {p.narrator.id}
    assert await p.wait(48) == []


async def test_a_solo_player_is_not_told_about_themselves(p):
    await p.join(p.narrator, "Self")
    await p.do(p.narrator, "test", quality="clubs", rank=1)
    assert [len(await p.wait(48)) for _ in range(2)] == [1, 0]


async def test_downtime_ends_in_a_trickle(p, monkeypatch):
    monkeypatch.setattr("cogs.waiting.reminders.MESSAGES_PER_CHECK", 2)
    for number in range(3):
        channel = p.guild.create_text_channel(f"table-{number}")
        await p.do(p.narrator, "story start", at=channel)
        await p.join(p.ada, "Ada", at=channel)
        for _ in range(2):
            await p.do(p.narrator, "call", at=channel, who="Ada", quality="clubs")
    assert [len(await p.wait(hours)) for hours in (1000, 0.02, 0.02)] == [2, 1, 0]


async def test_away_and_off(p):
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    away = await p.ask(p.ada, "my away")
    assert "away" in (await p.ask(p.basil, "status")).text
    assert await p.wait(48) == []
    (told,) = await p.wait(48)
    assert set(told.ping_user_ids) == {p.narrator.id}
    assert "is to draw" in (await p.press(p.ada, away, "I am back")).text
    await p.do(p.narrator, "call", who="Ada", quality="hearts")
    await p.do(p.narrator, "table settings", remind_after="off")
    assert await p.wait(500) == []


async def test_undo_does_not_rewind_reminders(p):
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    assert len(await p.wait(48)) == 1
    await p.do(p.ada, "draw")
    await p.confirm(p.narrator, "undo")
    assert await p.wait(1) == []


async def test_my_turns_spans_the_server(p):
    other = p.guild.create_text_channel("other")
    await p.do(p.ada, "story start", at=other)
    await p.join(p.basil, "Bram", at=other)
    waiting = await p.do(
        p.basil, "test", at=other, quality="clubs", against="narrator", play="keep-fortune"
    )
    called = await p.do(p.narrator, "call", who="Ada", quality="clubs")
    turns = (await p.ask(p.ada, "my turns")).text
    assert f"/{other.id}/{waiting.posted.id}>" in turns
    assert f"/{p.channel.id}/{called.posted.id}>" in turns
    assert "Nothing" in (await p.ask(p.basil, "my turns")).text


async def test_an_archived_thread_gets_its_reminder(p):
    scene = await p.thread("scene")
    await p.do(p.narrator, "call", at=scene, who="Ada", quality="clubs")
    await p.env.bot.get_channel(scene.id).edit(archived=True)
    (sent,) = await p.wait(48)
    assert sent.channel_id == scene.id
    p.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083)
    assert "Hand:" in (await p.press(p.ada, sent, "Draw")).text


@pytest.mark.parametrize("fate", ["locked", "deleted"])
async def test_a_thread_that_refuses_is_tried_once_and_harms_nothing(p, fate):
    scene = await p.thread("scene")
    await p.do(p.narrator, "call", at=scene, who="Ada", quality="clubs")
    await p.do(p.narrator, "call", who="Basil", quality="clubs")
    if fate == "deleted":
        p.env.backend.delete_channel(scene.id)
    else:
        p.env.inject_error(
            "POST", f"/channels/{scene.id}/messages", status=403, code=160005, times=None
        )
    for _ in range(2):
        assert [message.channel_id for message in await p.wait(48)] == [p.channel.id]
    tries = int(fate != "deleted")  # Discord says beforehand that a thread is gone
    assert len([r for r in sends(p) if str(scene.id) in r.path]) == tries
    assert "Reminders stopped" in (await p.ask(p.ada, "status")).text
    await p.do(p.narrator, "table settings", remind_after="48")
    assert "Reminders stopped" not in (await p.ask(p.ada, "status")).text
    await p.wait(0.1)
    tried = [r for r in sends(p) if str(scene.id) in r.path]
    assert [p.ada.mention in each.json["content"] for each in tried] == [True] * 2 * tries
    await p.do(p.ada, "draw")


async def test_a_reminder_is_tried_again_after_an_outage(p):
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    p.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    assert await p.wait(48) == []
    (sent,) = await p.wait(1)
    assert set(sent.ping_user_ids) == {p.ada.id}


async def test_story_start_says_when_reminders_cannot_be_posted(bare):
    mute = {bare.env.bot.user: discord.PermissionOverwrite(send_messages=False)}
    for role in bare.env.backend.get_guild(bare.guild.id).roles.values():
        role.permissions &= ~discord.Permissions(administrator=True).value
    channel = bare.guild.create_text_channel("mute", overwrites=mute)
    assert "cannot post reminders" in (await bare.do(bare.narrator, "story start", at=channel)).text
    assert "reminders" not in (await bare.do(bare.narrator, "story start")).text


async def test_a_call_soon_after_a_round_opens_shares_its_reminders(p):
    await p.do(p.narrator, "round", who="Ada")
    await p.wait(1)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    assert [len(await p.wait(hours)) for hours in (47, 47, 1, 500)] == [1, 0, 1, 0]


@pytest.mark.parametrize("finished", [False, True])
async def test_a_call_that_joins_a_round_late_has_its_own_reminders(p, finished):
    await p.do(p.narrator, "round", who="Ada")
    if finished:
        await p.turn(p.ada, "Pass")
    for _ in range(3):
        await p.wait(48)
    await p.do(p.narrator, "call", who="Ada", quality="clubs")
    assert await p.wait(47) == []
    (first,) = await p.wait(1)
    (second,) = await p.wait(48)
    assert set(first.ping_user_ids) == {p.ada.id}
    assert set(second.ping_user_ids) == {p.narrator.id}


async def test_a_narrator_who_is_late_too_is_still_told_of_the_others(p):
    await p.join(p.narrator, "Self")
    await p.do(p.narrator, "round", who="Ada, Self")
    await p.wait(48)
    (second,) = await p.wait(48)
    assert set(second.ping_user_ids) == {p.narrator.id}


async def test_the_waiting_line_names_a_narrator_who_has_a_hand_to_answer(p):
    await p.do(p.narrator, "round", who="Ada, Basil")
    played = await p.do(p.ada, "test", quality="clubs", against="narrator", play="keep-fortune")
    assert "Waiting for Basil and the narrator" in played.text
    (reminder,) = await p.wait(48)
    assert set(reminder.ping_user_ids) == {p.basil.id, p.narrator.id}


async def test_rows_that_earlier_formats_stored_keep_their_meaning(p):
    """A round's is under its id and 0. A test's has the channel in which it is reminded."""
    attic, yard = await p.thread("attic"), await p.thread("yard")
    await p.do(p.narrator, "round", who="Ada")
    await p.do(p.narrator, "call", at=attic, who="Basil", quality="clubs")
    table = await p.table()
    (round,), (test,) = table.rounds, table.tests
    await p.sql(
        f"INSERT INTO reminders VALUES (1, {round.id}, 0, '{p.channel.id}', 1, 0),"
        f" (1, {test.since}, {test.who}, '{yard.id}', 0, 0)"
    )
    sent = {each.channel_id: set(each.ping_user_ids) for each in await p.wait(1)}
    assert sent == {p.channel.id: {p.narrator.id}, yard.id: {p.basil.id}}


async def test_a_follow_up_has_its_own_reminders(p):
    await p.do(p.narrator, "round", who="Ada")
    for _ in range(2):
        await p.wait(49)
    await p.turn(p.ada, "Pass")
    await p.do(p.ada, "fortune follow-up")
    assert await p.wait(47) == []
    (reminder,) = await p.wait(2)
    assert set(reminder.ping_user_ids) == {p.ada.id}


async def test_orders_give_a_follow_up_its_full_time(p):
    await p.ask(p.ada, "my orders", late="defend")
    await p.do(p.narrator, "round", who="Ada")
    await p.turn(p.ada, "Pass")
    await p.wait(47)
    await p.do(p.ada, "fortune follow-up")
    await p.wait(2)
    assert not (await p.table()).rounds[0].finished
