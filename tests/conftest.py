import gc
import logging
import os
import sys

import pytest
import pytest_asyncio
import simcord
from hypothesis import is_hypothesis_test, settings

from bot.chat import responder
from bot.client import create_bot
from tests.helpers import Stacked
from tests.process.host import BRISK
from tests.process.loopback import Loopback

pytest.register_assert_rewrite("tests.parlour")

# Many containers turn bytecode off, and then each of a hundred processes compiles the bot again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption(
        "--soak", action="store_true", help="run only the searches, at their full size"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "logs_errors: the test provokes a logged error")
    examples = 100 if config.getoption("soak") else 25
    settings.register_profile(
        "seeded", derandomize=True, database=None, deadline=None, max_examples=examples
    )
    settings.load_profile("seeded")


def soaks(item):
    return "soak" in item.fixturenames or is_hypothesis_test(item.function)


def pytest_collection_modifyitems(config, items):
    if config.getoption("soak"):
        config.hook.pytest_deselected(items=[item for item in items if not soaks(item)])
        items[:] = filter(soaks, items)
    if hasattr(config, "workerinput"):  # the slow ones first, so that the workers end together
        items.sort(key=lambda item: "discord" not in item.fixturenames)
    for item in items:
        item.add_marker(pytest.mark.simcord(shard_count=1, settle_timeout=30))


@pytest.fixture
def soak(pytestconfig):
    """Whether to search at full length. `--soak` runs the tests that ask, and Hypothesis's."""
    return pytestconfig.getoption("soak")


@pytest.fixture(scope="session", autouse=True)
def brisk():
    gc.freeze()  # as the bot does when it connects, which it never does under simcord
    gc.set_threshold(10_000)
    with pytest.MonkeyPatch.context() as patch:
        # simcord sleeps 50 ms between its checks that the bot has finished.
        patch.setitem(simcord.Env._settle_internal.__kwdefaults__, "idle", 0.001)
        patch.setattr(simcord.Env.settle, "__defaults__", (None, 0.001))
        patch.setattr(responder, "LATE", 60)  # or a busy machine would cost a reply its picture
        yield


@pytest.fixture(autouse=True)
def no_errors_logged(caplog, request):
    yield
    records = caplog.get_records("setup") + caplog.get_records("call")
    errors = [record.getMessage() for record in records if record.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """In place of the user's, which holds their real backups. Child processes inherit it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    return home


@pytest.fixture
def rng():
    return Stacked()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "nevermore.sqlite3"


@pytest.fixture
def simcord_bot(path, rng):
    return create_bot(path, rng=rng)


@pytest_asyncio.fixture
async def bare(simcord_env, path, rng):
    """A server with four members and no table."""
    from tests.parlour import Parlour

    yield Parlour(simcord_env, path, rng)
    await simcord_env.bot.close()


@pytest_asyncio.fixture
async def p(bare):
    """A story under way, with Ada, Basil and Cora rated 6 in everything."""
    await bare.seat()
    return bare


@pytest_asyncio.fixture
async def fight(p):
    """That story, with skills and Gifts on the sheets, and a ghul and a thug on file."""
    from tests.fight import Fight

    fight = Fight(p)
    await fight.prepare()
    return fight


@pytest.fixture(name="discord")
async def loopback_discord(monkeypatch):
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    monkeypatch.setenv("SSL_CERT_FILE", os.devnull)  # slow to read, and the loopback needs none
    async with Loopback(module=BRISK) as loopback:
        yield loopback
