import random

import pytest

from bot.service import Service


@pytest.fixture
async def service(path):
    service = Service(path, random.Random(1))
    await service.open()
    yield service
    await service.close()
