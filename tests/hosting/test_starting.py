"""A start either works, or ends in one sentence and exit 1."""

import shutil
import ssl
import subprocess

import pytest

from tests.process.host import HASTY, PROMPT, doctor, refusal, sql, stop, until
from tests.process.loopback import GUILD, NARRATOR, Loopback
from tests.store.damage import zero_a_page


@pytest.mark.parametrize(
    ("request_", "way", "saying"),
    [
        ("GET /users/@me", "silence", "did not answer in time"),
        ("PUT .*/commands", 503, "Could not connect"),
        ("GET /gateway/bot", 503, "Could not connect"),
        ("GET /ws", 403, "Could not connect to Discord (403"),
    ],
)
async def test_discord_failing_at_each_step(discord, path, request_, way, saying):
    discord.broken[request_] = way
    assert saying in await refusal(await discord.spawn(path, HASTY))


@pytest.fixture
def self_signed(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    pem = tmp_path / "loopback.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(pem)
    return context


async def test_an_untrusted_certificate_is_named_with_its_mend(path, self_signed):
    async with Loopback(tls=self_signed) as discord:
        said = await refusal(await discord.spawn(path))
    assert "Install Certificates.command" in said
    assert "try again later" not in said


async def test_a_zeroed_page_troubles_neither_a_delete_nor_the_next_start(discord, path):
    bot = await discord.start(path)
    await discord.seat(1)
    for _ in range(20):  # so that the first pages of the log are this table's alone
        await discord.slash(101, 1, "test", quality="clubs")
    await discord.seat(2)
    await stop(bot)
    zero_a_page(path, "actions")

    bot = await discord.start(path)
    question = await discord.slash(NARRATOR, 2, "table delete")
    assert "went wrong" not in (await discord.press(NARRATOR, question, "Erase")).text
    await until(lambda: sql(path, "SELECT channel FROM tables") == [("1",)])
    log = await stop(bot)
    assert "malformed" in log
    assert "Traceback" not in log

    await discord.start(path)
    await discord.seat(3)


async def test_a_database_too_damaged_to_open(discord, path):
    await stop(await discord.start(path))
    data = path.read_bytes()
    path.write_bytes(data[:100] + bytes(3996) + data[4096:])
    assert "restore a backup" in await refusal(await discord.spawn(path))


@pytest.mark.parametrize("scopes", [(str(GUILD), ""), ("", str(GUILD))])
async def test_commands_show_once_after_the_scope_changes_with_a_new_database(
    discord, path, scopes
):
    await stop(await discord.start(path, NEVERMORE_GUILD=scopes[0]))
    shutil.rmtree(path.parent)
    await discord.start(path, PROMPT, NEVERMORE_GUILD=scopes[1])
    await until(lambda: discord.syncs == 3)
    assert discord.shown("test") == 1


async def test_a_failed_withdrawal_is_tried_again(discord, path):
    discord.guilds.clear()  # so that only the database can tell where the commands were
    await stop(await discord.start(path, NEVERMORE_GUILD=str(GUILD)))
    discord.broken[f"PUT .*/guilds/{GUILD}/commands"] = 503
    await stop(await discord.start(path))
    assert discord.shown("test") == 2
    discord.broken.clear()
    await discord.start(path)
    assert discord.shown("test") == 1


async def test_commands_are_for_server_installs_and_the_bots_own_dms(discord, path):
    await discord.start(path)
    declared = {(*c["integration_types"], "in", *c["contexts"]) for c in discord.commands[None]}
    assert declared == {(0, "in", 0, 1)}


async def test_refused_commands_are_logged_whole_and_the_old_ones_are_served(discord, path):
    discord.command_error = "Far too gloomy, " * 20 + "to the very end"
    failed = await discord.spawn(path)
    said = (await failed.communicate())[1].decode()
    assert (failed.returncode, discord.command_error in said) == (1, True)
    assert "try again later" not in said
    discord.commands[None] = [{"id": "7", "application_id": "1", "name": "help", "description": ""}]
    bot = await discord.start(path)
    assert "Nevermore" in (await discord.slash(NARRATOR, 1, "help")).text
    (failure,) = (await doctor(discord, path))[1]
    assert discord.command_error in failure
    assert discord.command_error in await stop(bot)
    discord.command_error = None
    await discord.start(path)
    assert (await doctor(discord, path))[1] == []
