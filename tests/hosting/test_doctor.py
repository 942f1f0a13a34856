"""`nevermore doctor` finds each fault alone, names its fix, and changes nothing."""

import pytest

from tests.helpers import FIXTURES
from tests.process.host import PROMPT, doctor, sql, stop, until
from tests.process.loopback import ATTACH, GUILD, HISTORY, NARRATOR, SEND, TOKEN, VIEW
from tests.store.damage import zero_a_page

PORTAL = "https://discord.com/developers/applications"


@pytest.fixture
async def bot(discord, path):
    process = await discord.start(path)
    await discord.slash(NARRATOR, 1, "story start")
    return process


def files_in(folder):
    return {each: (each.stat().st_mtime_ns, each.read_bytes()) for each in folder.iterdir()}


async def test_all_is_well_beside_a_running_bot_and_a_stopped_one(discord, bot, path):
    printed, failed = await doctor(discord, path)
    names = [line[6:].partition(":")[0] for line in printed.splitlines()[1:-1]]
    assert names == [
        *("Settings", "SQLite", "Database", "Backups", "Token", "Interactions Endpoint URL"),
        *("Require OAuth2 Code Grant", "Install types", "Servers", "Message Content Intent"),
        "Commands",
        "Channel #c1 in s5000",
    ]
    assert (failed, "has 1 table" in printed) == ([], True)
    assert not (await discord.slash(NARRATOR, 1, "table settings", pictures=False)).private
    await stop(bot)
    before, discord.requests = files_in(path.parent), []
    stopped = set((await doctor(discord, path))[0].splitlines()) - set(printed.splitlines())
    assert [line.partition(",")[0] for line in stopped] == ["note  The bot is not running"]
    assert files_in(path.parent) == before
    assert not [each for each in discord.requests if each[:3] != "GET" or "/ws" in each]


async def test_it_says_what_the_chronicle_lacks_and_does_not_fail_for_it(discord, bot, path):
    discord.denied[1] = HISTORY
    printed, failed = await doctor(discord, path)
    assert failed == []
    assert f"turn it on at {PORTAL}/1/bot" in printed
    assert "until you allow Read Message History" in printed
    discord.denied, discord.app["flags"] = {}, 1 << 19
    printed, _ = await doctor(discord, path)
    assert "Message Content Intent: on" in printed
    assert "Read Message History" not in printed


async def test_before_a_first_start_nothing_is_made(discord, path):
    discord.guilds.clear()
    _, (servers, commands) = await doctor(discord, path, NEVERMORE_BACKUPS=str(path.parent / "b"))
    assert "Invite the bot: https://discord.com/oauth2/authorize?client_id=1&" in servers
    assert "Start the bot" in commands
    assert not path.parent.exists()


@pytest.mark.parametrize("installs", [{"0": {}, "1": {}}, {"1": {}}])
async def test_each_portal_setting_names_its_page(discord, bot, path, installs):
    discord.app = {
        "interactions_endpoint_url": "https://example.com/private-hook",
        "bot_require_code_grant": True,
        "integration_types_config": installs,
    }
    printed, failed = await doctor(discord, path)
    pages = [f"{PORTAL}/1/{page}" for page in ("information", "bot", "installation")]
    assert [line.split()[-1] for line in failed] == pages
    assert "private-hook" not in printed


@pytest.mark.parametrize(
    ("settings", "saying"),
    [
        (
            {"DISCORD_TOKEN": "wrong.token"},
            f"Reset Token on the Bot page of your application at {PORTAL}",
        ),
        ({"DISCORD_TOKEN": ""}, "Token: DISCORD_TOKEN is not set"),
        ({"NEVERMORE_GUILD": "mine"}, "Settings: NEVERMORE_GUILD must be"),
        ({"NEVERMORE_BACKUPS": f"copies {'A' * 24}.{'B' * 6}.{'C' * 38}"}, "holds a token"),
        ({"NEVERMORE_GUILD": "7"}, "not in server 7"),
        ({"NEVERMORE_BACKUPS": f"{__file__}/{TOKEN}"}, "Backups: "),
    ],
)
async def test_a_wrong_setting(discord, path, settings, saying):
    _, failed = await doctor(discord, path, **settings)
    assert saying in failed[0]


async def test_discord_failing_is_not_blamed_on_the_token(discord, path):
    discord.broken["GET /users/@me"] = 503
    _, (failed,) = await doctor(discord, path)
    assert ("Could not connect" in failed, "Reset" in failed) == (True, False)


async def test_each_channel_of_a_table_is_checked(discord, bot, path):
    discord.threads |= {900: (5, False), 901: (6, True), 902: (1, True)}
    await discord.seat(1)
    await discord.slash(101, 902, "test", quality="clubs", rank=2)
    discord.forums = {7}
    for channel in (2, 3, 4, 900, 901, 7):
        await discord.slash(NARRATOR, 1, "table link", channel=channel)
    discord.denied, discord.shut_out = (
        {2: VIEW, 3: SEND | ATTACH, 5: SEND, 7: SEND, 8: VIEW},
        {901, 902},
    )
    _, failed = await doctor(discord, path)
    links = [f"https://discord.com/channels/{GUILD}/{channel}" for channel in (2, 3, 901, 902)]
    assert [line.split()[-1] for line in failed] == links
    assert "lacks Send Messages and Attach Files" in failed[1]
    discord.guilds = {6000: []}
    _, (failed,) = await doctor(discord, path)
    assert f"not in server {GUILD}" in failed


@pytest.mark.parametrize(
    ("harm", "saying"),
    [
        (lambda path: zero_a_page(path, "actions"), "restore a backup"),
        (lambda path: sql(path, "UPDATE tables SET state = '{'"), "one table cannot be read"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "Upgrade the bot"),
        (lambda path: path.write_text("shopping list" * 99), "not a database"),
        (lambda path: path.unlink(), "though there was one"),
    ],
)
async def test_a_database_in_trouble(discord, bot, path, harm, saying):
    await stop(bot)
    harm(path)
    _, (failed,) = await doctor(discord, path)
    assert ("Database" in failed, saying in failed) == (True, True)


@pytest.mark.parametrize("format", [1, 2])
async def test_an_older_database_is_read_and_not_upgraded(discord, path, format):
    path.parent.mkdir()
    path.write_bytes((FIXTURES / f"format-{format}.sqlite3").read_bytes())
    before = files_in(path.parent)
    printed, _ = await doctor(discord, path)
    assert f"ok    Database: {path} has 1 table, in format {format}, upgraded at" in printed
    assert files_in(path.parent) == before


async def test_backups_that_have_stopped_or_are_damaged(discord, path, tmp_path):
    setting = {"NEVERMORE_BACKUPS": str(folder := tmp_path / "backups")}
    bot = await discord.start(path, PROMPT, **setting)
    await discord.slash(NARRATOR, 1, "story start")
    await until(lambda: list(folder.glob("nevermore-*")))
    await stop(bot)
    assert (await doctor(discord, path, **setting))[1] == []
    (copy,) = folder.iterdir()
    zero_a_page(copy, "actions")
    assert "is damaged" in (await doctor(discord, path, **setting))[1][0]
    copy.rename(folder / f"nevermore-2020-01-01{copy.name[20:]}")
    assert "though there was play" in (await doctor(discord, path, **setting))[1][0]
