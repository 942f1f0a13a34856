"""From no token to a first story, with no file edited by hand."""

import pytest

from tests.process.host import PROMPT, refusal, sql, stop, until
from tests.process.loopback import NARRATOR, SEND, TOKEN, VIEW, Answer
from tests.process.terminal import terminal


async def test_from_no_token_to_a_story(discord, tmp_path):
    discord.guilds.clear()
    (env := tmp_path / ".env").write_text("# mine\nDISCORD_TOKEN=\nNEVERMORE_DATABASE=games.db\n")
    async with terminal(discord, tmp_path) as host:
        await host.expect("https://discord.com/developers/applications")
        for slip in ("", "the client secret", TOKEN * 2):
            await host.answer(f"{slip}\n")
        await host.expect(f"had {len(TOKEN) * 2} characters")
        assert "DISCORD_TOKEN=\n" in env.read_text()
        await host.answer(f' "Bot {TOKEN}" \n')
        await host.expect("in no server. Invite the bot: https://discord.com/oauth2/authorize")
        await host.expect("client_id=1&")
        await until(lambda: discord.syncs)
        await discord.add_bot()
        await until(lambda: discord.posts)
        started = await discord.press(NARRATOR, Answer("", discord.posts[0], 0, 0, 0), "Start")
    assert (started.private, started.message["channel_id"]) == (False, "1")
    assert TOKEN not in host.shown
    assert env.read_text() == f"# mine\nDISCORD_TOKEN={TOKEN}\nNEVERMORE_DATABASE=games.db\n"
    assert (env.stat().st_mode & 0o777, (tmp_path / "games.db").exists()) == (0o600, True)


async def test_a_token_that_was_reset_is_asked_for_again(discord, tmp_path):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=old.token")
    async with terminal(discord, tmp_path) as host:
        await host.expect("does not work")
        await host.answer(f"{TOKEN}\n")
        await host.expect("Running as")
    assert (tmp_path / ".env").read_text() == f"DISCORD_TOKEN={TOKEN}"


@pytest.mark.parametrize(
    ("keys", "code", "saying"),
    [("\x03", 130, "Stopped."), ("\x04", 1, "No token"), (f"{TOKEN}\n", 1, "Could not connect")],
    ids=["Ctrl+C", "Ctrl+D", "Discord is down"],
)
async def test_a_first_run_that_is_cut_short_saves_nothing(discord, tmp_path, keys, code, saying):
    discord.broken["GET /users/@me"] = 503
    async with terminal(discord, tmp_path) as host:
        await host.answer(keys)
        await host.expect(saying)
        assert await host.process.wait() == code
    assert ("Traceback" in host.shown, list(tmp_path.iterdir())) == (False, [])


async def test_nobody_is_asked_without_a_terminal_or_for_the_environments_token(discord, path):
    assert "DISCORD_TOKEN is not set" in await refusal(await discord.spawn(path, DISCORD_TOKEN=""))
    path.parent.mkdir()
    async with terminal(discord, path.parent, DISCORD_TOKEN="old.token") as host:
        await host.expect("Discord refused")
        assert await host.process.wait() == 1


async def test_a_start_tells_of_a_wrong_portal_setting_and_serves_once_it_is_fixed(discord, path):
    discord.app["interactions_endpoint_url"] = "https://example.com/hook"
    bot = await discord.start(path)
    with pytest.raises(TimeoutError):
        await discord.slash(NARRATOR, 1, "help")
    discord.app["interactions_endpoint_url"] = None
    await discord.slash(NARRATOR, 1, "help")
    (warning,) = (line for line in (await stop(bot)).splitlines() if "WARNING" in line)
    assert "Interactions Endpoint URL" in warning
    assert warning.endswith("https://discord.com/developers/applications/1/information")


@pytest.mark.parametrize(
    ("system", "denied", "where"),
    [
        ("3", {}, ["3"]),
        ("3", {3: SEND, 1: VIEW}, ["2"]),
        (None, dict.fromkeys((1, 2, 3), SEND), []),
    ],
)
async def test_hello_is_said_once_where_it_may_be(discord, path, system, denied, where):
    discord.guilds.clear()
    discord.system_channel, discord.denied = system, denied
    bot = await discord.start(path, PROMPT)
    await discord.add_bot([1, 2, 3])
    await until(lambda: sql(path, "SELECT 1 FROM meta WHERE value = 'member'"))
    await discord.add_bot([1, 2, 3])  # Discord may tell of it again
    await discord.slash(NARRATOR, 1, "help")
    assert (await stop(bot)).count("Joined the server") == 1
    await stop(await discord.start(path, PROMPT))
    assert [each["channel_id"] for each in discord.posts] == where


@pytest.mark.parametrize("invited", [True, False], ids=["while it was off", "long ago"])
async def test_a_start_says_hello_only_to_a_server_just_joined(discord, path, invited):
    if invited:
        await discord.add_bot()
    bot = await discord.start(path, PROMPT)
    await until(lambda: sql(path, "SELECT 1 FROM meta WHERE value = 'member'"))
    await discord.slash(NARRATOR, 1, "help")
    await stop(bot)
    assert len(discord.posts) == invited
