import os
import sys

import pytest

from tests.process.host import BRISK
from tests.process.loopback import Loopback


@pytest.fixture
async def discord(monkeypatch):
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    monkeypatch.setenv("SSL_CERT_FILE", os.devnull)  # slow to read, and the loopback needs none
    async with Loopback(module=BRISK) as loopback:
        yield loopback
