import sys

import pytest

from tests.process.loopback import Loopback


@pytest.fixture
async def discord():
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    async with Loopback() as loopback:
        yield loopback
