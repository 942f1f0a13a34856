import logging

import pytest
import pytest_asyncio
from hypothesis import settings

from bot.client import create_bot
from tests.helpers import Stacked

pytest.register_assert_rewrite("tests.parlour")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "logs_errors: the test provokes a logged error")


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.simcord(shard_count=1, settle_timeout=30))


@pytest.fixture(autouse=True)
def no_errors_logged(caplog, request):
    yield
    records = caplog.get_records("setup") + caplog.get_records("call")
    errors = [record.getMessage() for record in records if record.levelno >= logging.ERROR]
    assert bool(errors) == bool(request.node.get_closest_marker("logs_errors")), errors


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
